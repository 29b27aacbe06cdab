//! The roles that a mapping assigns to columns.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The meaning of a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The user's name.
    User,
    /// The session's name, unique for each user.
    Session,
    /// The timestamp of a context event or a key event.
    Time,
    /// A `KeyboardEvent.code`, a key name or a character.
    Key,
    /// A JavaScript or Windows virtual key code.
    KeyCode,
    /// A Unicode code point.
    CharCode,
    /// The time of a key press.
    Press,
    /// The time of a key release.
    Release,
    /// The duration from press to release.
    Hold,
    /// The down-down latency from this row's press to the next row's press.
    DownDownNext,
    /// The up-down latency from this row's release to the next row's press.
    UpDownNext,
    /// The down-down latency from the previous row's press to this row's press.
    DownDownPrevious,
    /// The up-down latency from the previous row's release to this row's press.
    UpDownPrevious,
    /// The first of the columns `H.KEY`, `DD.KEY.KEY` and `UD.KEY.KEY`, in a table with a row for each sample.
    LatencyColumns,
    /// Whether a key event is a key-down or a key-up.
    Direction,
    /// Touch pressure, from 0 to 1.
    Pressure,
    /// The identifier of a sentence or an attempt. No latency is measured across a change of it.
    Sample,
    /// The name or address of a WiFi network, or the name of a location.
    Wifi,
    /// Latitude in degrees.
    Latitude,
    /// Longitude in degrees.
    Longitude,
    /// The name of the foreground app.
    App,
    /// A screen state: `lock`, `unlock`, `on` or `off`.
    Screen,
    /// The end of a lock that starts at [`Role::Time`].
    LockedUntil,
}

/// Each role with its name and description, in declaration order.
const ROLE_TABLE: &[(Role, &str, &str)] = &[
    (Role::User, "user", "User"),
    (Role::Session, "session", "Session"),
    (Role::Time, "time", "Time of the event"),
    (Role::Key, "key", "Key, as a name or a character"),
    (Role::KeyCode, "key_code", "Key, as a JavaScript or Windows key code"),
    (Role::CharCode, "char_code", "Key, as a character's number"),
    (Role::Press, "press", "Time of the press"),
    (Role::Release, "release", "Time of the release"),
    (Role::Hold, "hold", "How long the key was held"),
    (Role::DownDownNext, "dd_next", "From this press to the next press"),
    (Role::UpDownNext, "ud_next", "From this release to the next press"),
    (Role::DownDownPrevious, "dd_previous", "From the press before to this press"),
    (Role::UpDownPrevious, "ud_previous", "From the release before to this press"),
    (Role::LatencyColumns, "latency_columns", "First hold of a row like H.a, DD.a.b, H.b"),
    (Role::Direction, "direction", "Down or up"),
    (Role::Pressure, "pressure", "Pressure, 0 to 1"),
    (Role::Sample, "sample", "Sentence or attempt within a session"),
    (Role::Wifi, "wifi", "WiFi network or place"),
    (Role::Latitude, "latitude", "Latitude"),
    (Role::Longitude, "longitude", "Longitude"),
    (Role::App, "app", "App"),
    (Role::Screen, "screen", "Lock or unlock"),
    (Role::LockedUntil, "locked_until", "End of a lock"),
];

impl Role {
    pub(super) const COUNT: usize = ROLE_TABLE.len();
    /// The roles that identify a key.
    pub(super) const KEYS: [Self; 3] = [Self::Key, Self::KeyCode, Self::CharCode];
    /// The roles that replace key times by latencies, in order of preference.
    pub(super) const LATENCIES: [Self; 5] =
        [Self::LatencyColumns, Self::DownDownNext, Self::DownDownPrevious, Self::UpDownNext, Self::UpDownPrevious];
    /// The roles that make a table a source of context events.
    pub(super) const CONTEXT: [Self; 5] = [Self::Wifi, Self::Latitude, Self::App, Self::Screen, Self::LockedUntil];

    /// Iterates over all roles in declaration order.
    pub fn iter() -> impl Iterator<Item = Self> {
        ROLE_TABLE.iter().map(|&(role, ..)| role)
    }

    /// The role whose [`Role::name`] is `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::iter().find(|role| role.name() == name)
    }

    /// The role's name in the text form of a mapping, such as `key_code`.
    pub fn name(self) -> &'static str {
        let (_, name, _) = ROLE_TABLE[self as usize];
        name
    }

    /// A label for the role in a user interface.
    pub fn description(self) -> &'static str {
        let (.., description) = ROLE_TABLE[self as usize];
        description
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn role_table_is_indexed_by_discriminant() {
        assert!(Role::iter().map(|role| role as usize).eq(0..Role::COUNT));
    }
}
