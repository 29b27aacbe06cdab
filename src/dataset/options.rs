//! Import options and limits.

use super::Mapping;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// How to read a data set. The defaults read every known layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// An IANA name such as `Europe/Madrid`, or an offset such as `+05:30`. The default is `America/New_York` for
    /// StudentLife and UTC otherwise.
    pub time_zone: Option<String>,
    /// Length of the fixed time windows that serve as sessions where the files define none, from 1 to 1440.
    pub window_minutes: u32,
    /// If `None`, the order is inferred from each file's dates.
    pub date_order: Option<DateOrder>,
    /// If `None`, the mark is inferred from each file's numbers.
    pub decimal_mark: Option<DecimalMark>,
    /// Tried in order on each table, before the known layouts.
    pub mappings: Vec<Mapping>,
    /// Limits on the size of the import.
    pub limits: Limits,
}

/// The order of the day and the month in a numeric date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    /// `dmy`: `01/02/2024` is 1 February.
    DayFirst,
    /// `mdy`: `01/02/2024` is 2 January.
    MonthFirst,
}

/// The decimal separator. The other mark may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DecimalMark {
    /// `point`, as in `1,234.5`.
    Point,
    /// `comma`, as in `1.234,5`.
    Comma,
}

/// The unit of a numeric time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeUnit {
    /// `s`
    Seconds,
    /// `ms`
    Milliseconds,
    /// `us`
    Microseconds,
    /// `ns`
    Nanoseconds,
    /// `days`: spreadsheet serial dates, which count days since 1899-12-30 in local time.
    Days,
}

/// An import that exceeds any of these fails with a [`LimitError`](super::LimitError).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Maximum number of files, including zip entries.
    pub max_files: u64,
    /// Maximum total size of all files, with zip entries uncompressed.
    pub max_bytes: u64,
    /// Maximum nesting depth of zip archives. The outermost archive has depth 1.
    pub max_zip_depth: u32,
    /// Maximum number of directories in a path.
    pub max_directory_depth: usize,
    /// Maximum number of data rows. Each stays in memory as a stroke or an event of up to 40 bytes.
    pub max_rows: u64,
}

/// Why a value in [`Options`] is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OptionError {
    /// [`Options::window_minutes`] is out of range.
    #[error("the session window must be from 1 to 1440 minutes, found {minutes}")]
    WindowOutOfRange {
        /// The rejected value.
        minutes: u32,
    },
    /// [`Options::time_zone`] is neither an IANA name nor an offset.
    #[error("unknown time zone \"{name}\": expected a name such as Europe/Madrid or an offset such as +05:30")]
    UnknownTimeZone {
        /// The rejected value.
        name: String,
    },
    /// The text is not a [`DateOrder`].
    #[error("unknown date order \"{name}\": expected dmy or mdy")]
    UnknownDateOrder {
        /// The rejected value.
        name: String,
    },
    /// The text is not a [`DecimalMark`].
    #[error("unknown decimal mark \"{name}\": expected point or comma")]
    UnknownDecimalMark {
        /// The rejected value.
        name: String,
    },
}

impl Default for Limits {
    fn default() -> Self {
        // WebAssembly can address 4 GB.
        let max_rows = if cfg!(target_pointer_width = "32") { 40_000_000 } else { 200_000_000 };
        Self { max_files: 250_000, max_bytes: 50_000_000_000, max_zip_depth: 3, max_directory_depth: 64, max_rows }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time_zone: None,
            window_minutes: 30,
            date_order: None,
            decimal_mark: None,
            mappings: Vec::new(),
            limits: Limits::default(),
        }
    }
}

impl Options {
    /// `window_minutes` in seconds, after a range check.
    pub(super) fn get_window_seconds(&self) -> Result<i64, OptionError> {
        match self.window_minutes {
            minutes @ 1..=1440 => Ok(i64::from(minutes) * 60),
            minutes => Err(OptionError::WindowOutOfRange { minutes }),
        }
    }

    /// Resolves `time_zone`, if it is set.
    pub(super) fn parse_time_zone(&self) -> Result<Option<TimeZone>, OptionError> {
        let Some(name) = self.time_zone.as_deref().map(str::trim) else { return Ok(None) };
        let parse_offset = || jiff::fmt::strtime::parse("%:z", name).ok()?.offset().map(Offset::to_time_zone);
        let time_zone = TimeZone::get(name).ok().or_else(parse_offset);
        time_zone.map(Some).ok_or_else(|| OptionError::UnknownTimeZone { name: name.into() })
    }
}

impl TimeUnit {
    /// All units, in declaration order.
    pub const ALL: [Self; 5] = [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds, Self::Days];

    /// The unit whose [`TimeUnit::symbol`] is `symbol`.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.symbol() == symbol)
    }

    /// The value of `unit=` in a mapping, such as `ms`.
    pub fn symbol(self) -> &'static str {
        ["s", "ms", "us", "ns", "days"][self as usize]
    }

    /// The unit's name in the plural, such as `milliseconds`.
    pub fn name(self) -> &'static str {
        ["seconds", "milliseconds", "microseconds", "nanoseconds", "spreadsheet days"][self as usize]
    }

    /// Converts `value` from this unit to milliseconds.
    #[inline]
    pub(super) fn to_millis(self, value: f64) -> f64 {
        value * [1e3, 1.0, 1e-3, 1e-6, 864e5][self as usize]
    }
}

impl fmt::Display for DateOrder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::DayFirst { "dmy" } else { "mdy" })
    }
}

impl fmt::Display for DecimalMark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Point { "point" } else { "comma" })
    }
}

impl FromStr for DateOrder {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        match name {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(OptionError::UnknownDateOrder { name: name.into() }),
        }
    }
}

impl FromStr for DecimalMark {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        match name {
            "point" => Ok(Self::Point),
            "comma" => Ok(Self::Comma),
            _ => Err(OptionError::UnknownDecimalMark { name: name.into() }),
        }
    }
}
