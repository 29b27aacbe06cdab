//! Parses times in any unit or format, and converts Unix time to local time.

use super::dates::{infer_date_order, parse_date};
use super::numbers::NumberParser;
use crate::context::LocalTime;
use crate::dataset::{DateOrder, DecimalMark, TimeUnit, ValueError};
use jiff::Timestamp;
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::TimeZone;
use std::ops::Range;

/// Differences between larger times would overflow the encoders' floats.
const MAX_TIME: f64 = 1e19;
/// About 3,000 years.
const MAX_UNIX_MILLIS: f64 = 1e14;
/// 1970-01-01 as a spreadsheet serial date.
const UNIX_EPOCH_SERIAL_DAY: f64 = 25_569.0;

/// Parses the times of one file.
pub struct TimeParser {
    pub number_parser: NumberParser,
    /// The file's date order, if known.
    pub date_order: Option<DateOrder>,
    /// The date order option. A date that contradicts it is an error.
    explicit_date_order: Option<DateOrder>,
    pub converter: LocalTimeConverter,
    /// The last date parsed, which the next row often repeats.
    cached_date_field: Vec<u8>,
    cached_date_millis: f64,
}

impl TimeParser {
    /// Dates with no offset are local to `time_zone`.
    pub(crate) fn new(time_zone: TimeZone, date_order: Option<DateOrder>, decimal_mark: Option<DecimalMark>) -> Self {
        Self {
            number_parser: NumberParser {
                decimal_mark,
                is_mark_explicit: decimal_mark.is_some(),
                ..NumberParser::default()
            },
            date_order,
            explicit_date_order: date_order,
            converter: LocalTimeConverter::new(time_zone),
            cached_date_field: Vec::new(),
            cached_date_millis: 0.0,
        }
    }

    /// Parses a number, which stays in the file's unit, or a date, which becomes Unix milliseconds.
    #[inline(always)]
    pub(crate) fn parse_time(&mut self, field: &[u8]) -> Result<f64, ValueError> {
        match self.number_parser.parse_ungrouped(field) {
            Some(time) if time.abs() < MAX_TIME => Ok(time),
            _ => self.parse_formatted_time(field),
        }
    }

    fn parse_formatted_time(&mut self, field: &[u8]) -> Result<f64, ValueError> {
        if !is_date(field) {
            let time = self.number_parser.parse(field)?;
            return if time.abs() < MAX_TIME { Ok(time) } else { Err(ValueError::TimeTooLarge) };
        }
        if field != self.cached_date_field {
            let result = parse_date(field, self.date_order, &self.converter.time_zone);
            self.cached_date_millis = result.map_err(|error| match self.explicit_date_order {
                Some(setting) if infer_date_order(field).is_some_and(|order| order != setting) => {
                    ValueError::DateOrderConflict { setting }
                }
                _ => error,
            })?;
            field.clone_into(&mut self.cached_date_field);
        }
        Ok(self.cached_date_millis)
    }

    /// Parses a date or a numeric timestamp to local time. If `unit` is `None`, it is inferred from the magnitude.
    #[inline(always)]
    pub(crate) fn parse_local_time(&mut self, field: &[u8], unit: Option<TimeUnit>) -> Result<LocalTime, ValueError> {
        let time = self.parse_time(field)?;
        // A spreadsheet saves a long number as displayed, such as 1.70413E+12, with an error of up to hours.
        if field.len() <= 11 && matches!(field, [.., b'E', b'+', _, _]) && time % 1e4 == 0.0 {
            return Err(ValueError::RoundedTimestamp);
        }
        let unit = if is_date(field) { Some(TimeUnit::Milliseconds) } else { unit };
        let unit = unit.or_else(|| infer_unix_time_unit(time)).ok_or(ValueError::UnknownTimeUnit)?;
        let is_serial_date = unit == TimeUnit::Days;
        let millis = unit.to_millis(if is_serial_date { time - UNIX_EPOCH_SERIAL_DAY } else { time });
        if millis.abs() > MAX_UNIX_MILLIS {
            Err(ValueError::TimestampOutOfRange)
        } else if is_serial_date {
            Ok(LocalTime((millis / 1e3).round() as i64))
        } else {
            Ok(self.converter.convert_unix_millis(millis))
        }
    }
}

/// Converts Unix time to local time, and caches the UTC offset between time zone transitions.
pub struct LocalTimeConverter {
    time_zone: TimeZone,
    offset_seconds: i64,
    /// The Unix seconds for which `offset_seconds` is valid.
    valid_range: Range<i64>,
}

impl LocalTimeConverter {
    pub(crate) fn new(time_zone: TimeZone) -> Self {
        Self { time_zone, offset_seconds: 0, valid_range: 0..0 }
    }

    #[inline]
    pub(crate) fn convert_unix_millis(&mut self, unix_millis: f64) -> LocalTime {
        let unix_seconds = (unix_millis as i64).div_euclid(1000);
        if !self.valid_range.contains(&unix_seconds) {
            (self.offset_seconds, self.valid_range) = self.find_offset(unix_seconds).unwrap_or((0, 0..0));
        }
        LocalTime(unix_seconds + self.offset_seconds)
    }

    /// The UTC offset in seconds at `unix_seconds`, and the range in which it is valid.
    fn find_offset(&self, unix_seconds: i64) -> Option<(i64, Range<i64>)> {
        let timestamp = Timestamp::from_second(unix_seconds).ok()?;
        // `preceding` and `following` both exclude a transition at their argument.
        let previous = self.time_zone.preceding(Timestamp::from_second(unix_seconds + 1).ok()?).next();
        let next = self.time_zone.following(timestamp).next();
        let start = previous.map_or(i64::MIN, |transition| transition.timestamp().as_second());
        let end = next.map_or(i64::MAX, |transition| transition.timestamp().as_second());
        Some((self.time_zone.to_offset(timestamp).seconds().into(), start..end))
    }
}

/// A date with a time of day has a colon after its date part, and a number has none.
#[inline]
fn is_date(field: &[u8]) -> bool {
    field.len() > 10 && field[8..].contains(&b':')
}

/// Whether `millis` is a Unix time from 1973 to 2099. Other times are relative to the start of a recording.
#[inline]
pub(crate) fn is_unix_millis(millis: f64) -> bool {
    (1e11..4.1e12).contains(&millis)
}

/// The unit in which `time` is a Unix time from 1973 to 2099. At most one unit qualifies.
#[inline]
pub(crate) fn infer_unix_time_unit(time: f64) -> Option<TimeUnit> {
    let units = [TimeUnit::Seconds, TimeUnit::Milliseconds, TimeUnit::Microseconds, TimeUnit::Nanoseconds];
    units.into_iter().find(|unit| is_unix_millis(unit.to_millis(time)))
}

/// Formats `time` as `2013-03-27 16:30:00`.
pub(crate) fn format_local_time(time: LocalTime) -> String {
    let Ok(timestamp) = Timestamp::from_second(time.0) else { return time.0.to_string() };
    let mut text = String::with_capacity(20);
    let printer = DateTimePrinter::new().separator(b' ');
    printer.print_datetime(&TimeZone::UTC.to_datetime(timestamp), &mut text).expect("writing to memory can't fail");
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_offset_changes_at_the_transition_second_in_both_directions() {
        // Daylight saving time started in New York at 2013-03-10 07:00 UTC.
        const TRANSITION: i64 = 1_362_898_800;
        let mut converter = LocalTimeConverter::new(TimeZone::get("America/New_York").unwrap());
        for (delta_seconds, offset_hours) in [(-1, -5), (0, -4), (-1, -5), (1, -4), (0, -4)] {
            let unix_seconds = TRANSITION + delta_seconds;
            assert_eq!(converter.convert_unix_millis(unix_seconds as f64 * 1e3).0, unix_seconds + offset_hours * 3600);
        }
    }
}
