//! Parses numbers with either decimal mark, with or without thousands separators.

use super::to_text;
use crate::dataset::DecimalMark::{self, Comma, Point};
use crate::dataset::ValueError;

/// Parses the numbers of one file.
#[derive(Clone, Copy, Default)]
pub struct NumberParser {
    /// The file's decimal mark, if known.
    pub decimal_mark: Option<DecimalMark>,
    /// Whether `decimal_mark` is an option and was not inferred. A number that contradicts it is then an error.
    pub is_mark_explicit: bool,
    /// Semicolons delimit fields in locales with a decimal comma, so there a point may separate thousands.
    pub has_semicolon_delimiter: bool,
}

impl NumberParser {
    /// Parses `field` as a finite number.
    #[inline(always)]
    pub(crate) fn parse(self, field: &[u8]) -> Result<f64, ValueError> {
        self.parse_ungrouped(field).map_or_else(|| self.parse_grouped(field), Ok)
    }

    /// The fast path of [`Self::parse`], for a number with no thousands separator and the expected decimal mark.
    #[inline(always)]
    pub(crate) fn parse_ungrouped(self, field: &[u8]) -> Option<f64> {
        let expects_point = self.decimal_mark.map_or(!self.has_semicolon_delimiter, |mark| mark == Point);
        if expects_point || !field.iter().any(|byte| matches!(byte, b'.' | b',')) {
            parse_float(field)
        } else if self.decimal_mark == Some(Comma) {
            parse_decimal_comma(field)
        } else {
            None
        }
    }

    #[cold]
    fn parse_grouped(self, field: &[u8]) -> Result<f64, ValueError> {
        match (parse_with_mark(field, Point), parse_with_mark(field, Comma)) {
            (Some(with_point), Some(with_comma)) if with_point != with_comma => match self.decimal_mark {
                Some(Point) => Ok(with_point),
                Some(Comma) => Ok(with_comma),
                None => Err(ValueError::AmbiguousNumber { with_point, with_comma }),
            },
            (Some(_), None) if self.is_mark_explicit && self.decimal_mark == Some(Comma) => {
                Err(ValueError::DecimalMarkConflict { setting: Comma })
            }
            (None, Some(_)) if self.is_mark_explicit && self.decimal_mark == Some(Point) => {
                Err(ValueError::DecimalMarkConflict { setting: Point })
            }
            (Some(value), _) | (_, Some(value)) => Ok(value),
            (None, None) => Err(ValueError::InvalidNumber),
        }
    }
}

/// The decimal mark of `field`, if it is a valid number under exactly one mark.
pub(crate) fn infer_decimal_mark(field: &[u8]) -> Option<DecimalMark> {
    match (parse_with_mark(field, Point), parse_with_mark(field, Comma)) {
        (Some(_), None) => Some(Point),
        (None, Some(_)) => Some(Comma),
        _ => None,
    }
}

/// Whether `field` is a valid number under either decimal mark.
pub(crate) fn is_number(field: &[u8]) -> bool {
    parse_with_mark(field, Point).or_else(|| parse_with_mark(field, Comma)).is_some()
}

/// Parses an angle. It is below 1,000, so either mark is a decimal mark.
pub(crate) fn parse_degrees(field: &[u8]) -> Result<f64, ValueError> {
    let comma_parser = NumberParser { decimal_mark: Some(Comma), ..NumberParser::default() };
    parse_float(field).map_or_else(|| comma_parser.parse(field), Ok)
}

/// Whether `field` is empty, or a missing-value marker of R, pandas, a spreadsheet or SQL.
#[inline(always)]
pub(crate) fn is_missing(field: &[u8]) -> bool {
    const MARKERS: [&[u8]; 7] = [b"na", b"n/a", b"#n/a", b"nan", b"null", b"none", b"\\n"];
    let is_marker = || MARKERS.iter().any(|marker| field.eq_ignore_ascii_case(marker));
    field.is_empty() || field.len() <= 4 && !field[0].is_ascii_digit() && is_marker()
}

#[inline(always)]
fn parse_float(field: &[u8]) -> Option<f64> {
    fast_float2::parse(field).ok().filter(|value: &f64| value.is_finite())
}

/// Parses a number such as `-0,25` without allocating.
fn parse_decimal_comma(field: &[u8]) -> Option<f64> {
    let comma_index = field.iter().position(|&byte| byte == b',')?;
    let mut buffer = [0; 32];
    let copy = buffer.get_mut(..field.len())?;
    copy.copy_from_slice(field);
    copy[comma_index] = b'.';
    parse_float(copy)
}

/// Parses `field` with the given decimal `mark`. Thousands separators must delimit groups of three digits.
fn parse_with_mark(field: &[u8], mark: DecimalMark) -> Option<f64> {
    let (decimal_separator, group_separator) = if mark == Point { ('.', ',') } else { (',', '.') };
    let text = to_text(field).replace('−', "-");
    let (integer, fraction) = match text.split_once(decimal_separator) {
        Some((integer, fraction)) => (integer, format!(".{fraction}")),
        None => (text.as_str(), String::new()),
    };
    let groups: Vec<_> = integer.split([group_separator, ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let leading_group = groups[0].trim_start_matches(['-', '+']);
    let has_valid_groups = (1..=3).contains(&leading_group.len())
        && !leading_group.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
    if groups.len() > 1 && !has_valid_groups {
        return None;
    }
    parse_float((groups.concat() + &fraction).as_bytes())
}
