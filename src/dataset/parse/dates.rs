//! Parses dates with a time of day, in ISO 8601 or in the formats that spreadsheets write.

use super::to_text;
use crate::dataset::DateOrder::{self, DayFirst, MonthFirst};
use crate::dataset::ValueError;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};

/// `strptime` formats of dates that don't depend on the date order. A space matches any amount of whitespace.
#[rustfmt::skip]
const UNAMBIGUOUS_FORMATS: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y %m %d", "%Y-%b-%d", "%Y/%b/%d", "%Y %b %d",
    "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%B-%Y", "%d/%b/%Y", "%d. %b %Y", "%d. %B %Y", "%d %b. %Y", "%d %b, %Y",
    "%d %B, %Y", "%b %d, %Y", "%B %d, %Y", "%b. %d, %Y", "%b %d %Y", "%B %d %Y", "%b-%d-%Y", "%b/%d/%Y",
    "%d-%b-%y", "%d %b %y",
];
/// `%y` is a year from 1969 to 2068. It is not combined with hyphens, since `24-03-27` may have the year first.
const DAY_FIRST_FORMATS: &[&str] = &["%d/%m/%Y", "%d. %m. %Y", "%d-%m-%Y", "%d %m %Y", "%d/%m/%y", "%d. %m. %y"];
const MONTH_FIRST_FORMATS: &[&str] = &["%m/%d/%Y", "%m. %d. %Y", "%m-%d-%Y", "%m %d %Y", "%m/%d/%y", "%m. %d. %y"];
/// Longer formats precede their prefixes.
const TIME_FORMATS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// A date and time as written, with its UTC offset if it has one.
#[derive(Clone, Copy, PartialEq)]
struct ParsedDateTime {
    datetime: DateTime,
    offset: Option<Offset>,
}

/// Parses `field` to Unix milliseconds. A time with no offset is local to `time_zone`.
pub(crate) fn parse_date(field: &[u8], order: Option<DateOrder>, time_zone: &TimeZone) -> Result<f64, ValueError> {
    let parsed = match (parse_iso_8601(field), order) {
        (Some(parsed), _) => Some(parsed),
        (None, Some(order)) => parse_with_order(field, order),
        // Every locale that separates dates with dots puts the day first.
        (None, None) if is_dotted_date(field) => parse_with_order(field, DayFirst),
        (None, None) => match (parse_with_order(field, DayFirst), parse_with_order(field, MonthFirst)) {
            (Some(day_first), Some(month_first)) if day_first != month_first => return Err(ValueError::AmbiguousDate),
            (day_first, month_first) => day_first.or(month_first),
        },
    };
    let ParsedDateTime { datetime, offset } = parsed.ok_or(ValueError::InvalidDate)?;
    let timestamp = offset.map_or_else(|| time_zone.to_timestamp(datetime), |offset| offset.to_timestamp(datetime));
    timestamp.map(|timestamp| timestamp.as_microsecond() as f64 / 1e3).or(Err(ValueError::InvalidDate))
}

/// The date order of `field`, if it is a valid date in exactly one order.
pub(crate) fn infer_date_order(field: &[u8]) -> Option<DateOrder> {
    match (parse_with_order(field, DayFirst), parse_with_order(field, MonthFirst)) {
        (Some(_), None) => Some(DayFirst),
        (None, Some(_)) => Some(MonthFirst),
        _ => None,
    }
}

fn is_dotted_date(field: &[u8]) -> bool {
    field.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'.')
}

fn parse_iso_8601(field: &[u8]) -> Option<ParsedDateTime> {
    let pieces = Pieces::parse(field).ok()?;
    Some(ParsedDateTime { datetime: pieces.date().to_datetime(pieces.time()?), offset: pieces.to_numeric_offset() })
}

/// Parses a date, a time of day and an optional offset, as in `3/27/2013 4:05 PM`.
fn parse_with_order(field: &[u8], order: DateOrder) -> Option<ParsedDateTime> {
    // Browsers and spreadsheets write a no-break space before AM and PM.
    let text = to_text(field).replace(char::is_whitespace, " ");
    let numeric_formats = if order == DayFirst { DAY_FIRST_FORMATS } else { MONTH_FIRST_FORMATS };
    numeric_formats.iter().chain(UNAMBIGUOUS_FORMATS).find_map(|date_format| {
        let (date, remainder) = parse_date_prefix(date_format, &text)?;
        let (time, remainder) = parse_time_prefix(remainder.trim_start_matches([' ', ',', '-', 'T']))?;
        let offset = if remainder.is_empty() { None } else { Some(parse_offset(remainder)?) };
        Some(ParsedDateTime { datetime: date.to_datetime(time), offset })
    })
}

/// Returns the date at the start of `text`, and the text after it.
fn parse_date_prefix<'a>(format: &str, text: &'a str) -> Option<(Date, &'a str)> {
    let (parsed, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    let (date, remainder) = (parsed.to_date().ok()?, text.get(length..)?);
    // `%Y` also matches fewer than four digits, and any numeric directive can match a prefix of a longer number.
    let is_complete = date.year() >= 1000 && !remainder.starts_with(|next: char| next.is_ascii_digit());
    is_complete.then_some((date, remainder))
}

/// Returns the time of day at the start of `text`, and the text after it.
fn parse_time_prefix(text: &str) -> Option<(Time, &str)> {
    TIME_FORMATS.iter().find_map(|format| {
        let (parsed, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        Some((parsed.to_time().ok()?, text.get(length..)?.trim_start()))
    })
}

fn parse_offset(text: &str) -> Option<Offset> {
    if ["Z", "UTC", "GMT"].iter().any(|name| text.eq_ignore_ascii_case(name)) {
        return Some(Offset::UTC);
    }
    ["%:z", "%z", "%:::z"].iter().find_map(|format| BrokenDownTime::parse(format, text).ok()?.offset())
}
