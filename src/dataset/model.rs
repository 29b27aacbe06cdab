//! The data model that the readers and the simulation produce: users, sessions, strokes and events.

use super::Report;
use crate::context::{Channel, Event, LocalTime, NameTable};
use crate::keystroke::Stroke;

/// Keystrokes and context events of several users, held in memory only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// In natural order of name, so `u2` precedes `u10`. Each user has at least one session.
    pub users: Vec<User>,
    /// The text of the interned network, location and app names.
    pub names: NameTable,
    /// Whether any user is simulated. Results computed from a simulated set must be labelled as such.
    pub simulated: bool,
    /// What the import read and skipped.
    pub report: Report,
}

/// One subject of a data set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct User {
    /// Unique within the data set.
    pub name: String,
    /// In chronological order. Undated sessions are in numeric order of name, or else in file order.
    pub sessions: Vec<Session>,
}

/// One period of keyboard or phone use, with at least one stroke or event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    /// The name in the files, or the start time for a session formed by the import.
    pub name: String,
    /// Zero if the files have no dates.
    pub start: LocalTime,
    /// In press order, including modifiers if the file has a row for each stroke. The first has `after_break` set.
    pub strokes: Vec<Stroke>,
    /// In chronological order. Each observation occurs at most once in each five-minute window.
    pub events: Vec<Event>,
}

impl Dataset {
    /// Iterates over the sessions of all users.
    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.users.iter().flat_map(|user| &user.sessions)
    }

    /// The channels that have at least one stroke or event.
    pub fn channels(&self) -> Vec<Channel> {
        Channel::ALL
            .into_iter()
            .filter(|&channel| self.sessions().any(|session| session.count_records(channel) > 0))
            .collect()
    }
}

impl User {
    /// Iterates over the strokes of all sessions, in session order.
    pub fn strokes(&self) -> impl DoubleEndedIterator<Item = &Stroke> {
        self.sessions.iter().flat_map(|session| &session.strokes)
    }

    /// One slice of strokes for each session.
    pub fn strokes_by_session(&self) -> Vec<&[Stroke]> {
        self.sessions.iter().map(|session| &session.strokes[..]).collect()
    }
}

impl Session {
    /// The number of strokes or events in `channel`.
    pub(crate) fn count_records(&self, channel: Channel) -> usize {
        match channel {
            Channel::Keystroke => self.strokes.len(),
            _ => self.events.iter().filter(|event| event.observation.channel() == channel).count(),
        }
    }
}
