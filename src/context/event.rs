//! Context events: timestamped observations of WiFi networks, GPS positions and apps.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A biometric modality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    /// Keystroke dynamics.
    Keystroke,
    /// WiFi networks in range.
    Wifi,
    /// GPS positions.
    Gps,
    /// App usage.
    App,
}

impl Channel {
    /// Every channel, in the order of [`Channel::index`].
    pub const ALL: [Self; 4] = [Self::Keystroke, Self::Wifi, Self::Gps, Self::App];
    /// The channels whose data are [`Event`]s.
    pub const CONTEXT: [Self; 3] = [Self::Wifi, Self::Gps, Self::App];

    /// The channel's index in [`Channel::ALL`].
    pub fn index(self) -> usize {
        self as usize
    }

    /// The channel's identifier in files and tables.
    pub fn name(self) -> &'static str {
        ["keystroke", "wifi", "gps", "app"][self.index()]
    }
}

/// Seconds since 1970-01-01 00:00 in the user's time zone: Unix time plus the UTC offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LocalTime(pub i64);

impl LocalTime {
    /// The number of seconds in a day.
    pub const SECONDS_PER_DAY: i64 = 86_400;

    /// The zero-based index of this time's slot, in a day of `slot_count` equal slots.
    pub fn slot(self, slot_count: usize) -> usize {
        (self.0.rem_euclid(Self::SECONDS_PER_DAY) * slot_count as i64 / Self::SECONDS_PER_DAY) as usize
    }

    /// The number of whole days since 1970-01-01.
    pub fn day(self) -> i64 {
        self.0.div_euclid(Self::SECONDS_PER_DAY)
    }
}

/// The hash of the name of a network, a location or an app. Profiles store values derived from it, so the hash
/// function must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NameHash(pub u64);

impl NameHash {
    /// The 64-bit FNV-1a hash of `text`.
    pub(crate) fn from_text(text: &str) -> Self {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        const PRIME: u64 = 0x100_0000_01b3;
        Self(text.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME)))
    }
}

/// A map from each [`NameHash`] to its original string, for display and export. Scoring does not use it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NameTable(HashMap<NameHash, Box<str>>);

impl NameTable {
    /// Stores `text` and returns its hash.
    pub fn intern(&mut self, text: &str) -> NameHash {
        let name = NameHash::from_text(text);
        self.0.entry(name).or_insert_with(|| text.into());
        name
    }

    /// The string that `name` was interned from, or `None` if it is not in the map.
    #[cfg(feature = "study")]
    pub(crate) fn resolve(&self, name: NameHash) -> Option<&str> {
        self.0.get(&name).map(AsRef::as_ref)
    }

    /// Formats `observation` as its original string, or as `latitude, longitude` in degrees.
    #[cfg(feature = "study")]
    pub(crate) fn format_observation(&self, observation: Observation) -> String {
        match observation {
            Observation::Wifi(name) | Observation::App(name) => self.resolve(name).unwrap_or("unnamed").to_owned(),
            Observation::Gps(position) => {
                format!("{:.4}, {:.4}", f64::from(position.latitude) / 1e6, f64::from(position.longitude) / 1e6)
            }
        }
    }

    /// Inserts every entry of `other`.
    #[cfg(feature = "study")]
    pub(crate) fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

/// Geographic coordinates in microdegrees (about 0.1 m).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    /// Microdegrees north of the equator.
    pub latitude: i32,
    /// Microdegrees east of the prime meridian.
    pub longitude: i32,
}

impl Position {
    /// Converts from degrees. Returns `None` unless `latitude` is within ±90 and `longitude` is within ±180.
    #[cfg(feature = "study")]
    pub(crate) fn from_degrees(latitude: f64, longitude: f64) -> Option<Self> {
        let to_microdegrees = |degrees: f64| (degrees * 1e6).round() as i32;
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0)
            .then(|| Self { latitude: to_microdegrees(latitude), longitude: to_microdegrees(longitude) })
    }

    /// The south-west corner of the square cell with side `cell_microdegrees` that contains this position.
    #[cfg(feature = "study")]
    pub(super) fn floor_to_cell(self, cell_microdegrees: i32) -> Self {
        let floor = |coordinate: i32| coordinate - coordinate.rem_euclid(cell_microdegrees);
        Self { latitude: floor(self.latitude), longitude: floor(self.longitude) }
    }
}

/// One reading from a context channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Observation {
    /// An access point, or a location name derived from access points.
    Wifi(NameHash),
    /// A GPS fix.
    Gps(Position),
    /// An app in use.
    App(NameHash),
}

impl Observation {
    /// The channel that this observation belongs to.
    #[cfg(feature = "study")]
    pub(crate) fn channel(self) -> Channel {
        match self {
            Self::Wifi(_) => Channel::Wifi,
            Self::Gps(_) => Channel::Gps,
            Self::App(_) => Channel::App,
        }
    }
}

/// An observation and its timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Event {
    /// The time of the observation.
    pub time: LocalTime,
    /// The observed value.
    pub observation: Observation,
}
