//! Export of a data set in the plain layouts, which the importer reads back.

use super::parse::format_local_time;
use super::{Dataset, Session, User};
use crate::context::Observation;
use crate::row;
use crate::table::Cell;

impl Dataset {
    /// The column names and rows of the plain keystroke CSV. `pressure` is included if any stroke has one.
    pub fn export_keystrokes(&self) -> (&'static [&'static str], impl Iterator<Item = Vec<Cell>>) {
        const COLUMNS: &[&str] = &["user", "session", "key", "press_ms", "release_ms", "pressure"];
        let has_pressure = self.users.iter().flat_map(User::strokes).any(|stroke| stroke.pressure.is_some());
        let rows = self.iter_user_sessions().flat_map(move |(user_name, session)| {
            session.strokes.iter().map(move |stroke| {
                let release_ms = stroke.release.map(|release| release.0);
                let mut row = row![user_name, session.name.as_str(), stroke.key.code(), stroke.press.0, release_ms];
                if has_pressure {
                    row.push(stroke.pressure.map(|pressure| Cell::fixed(pressure.into(), 4)).into());
                }
                row
            })
        });
        (if has_pressure { COLUMNS } else { &COLUMNS[..COLUMNS.len() - 1] }, rows)
    }

    /// The column names and rows of the plain context CSV. Times are local, with no offset.
    pub fn export_events(&self) -> (&'static [&'static str], impl Iterator<Item = Vec<Cell>>) {
        let to_degrees = |microdegrees: i32| Cell::fixed(f64::from(microdegrees) / 1e6, 6);
        let rows = self.iter_user_sessions().flat_map(move |(user_name, session)| {
            session.events.iter().map(move |event| {
                let (wifi, position, app) = match event.observation {
                    Observation::Wifi(name) => (self.names.resolve(name), None, None),
                    Observation::Gps(position) => (None, Some(position), None),
                    Observation::App(name) => (None, None, self.names.resolve(name)),
                };
                let latitude = position.map(|position| to_degrees(position.latitude));
                let longitude = position.map(|position| to_degrees(position.longitude));
                row![user_name, session.name.as_str(), format_local_time(event.time), wifi, latitude, longitude, app]
            })
        });
        (&["user", "session", "time", "wifi", "latitude", "longitude", "app"], rows)
    }

    /// Iterates over all sessions, each with its user's name.
    fn iter_user_sessions(&self) -> impl Iterator<Item = (&str, &Session)> {
        self.users.iter().flat_map(|user| user.sessions.iter().map(|session| (user.name.as_str(), session)))
    }
}
