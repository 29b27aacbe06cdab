//! Results as rows and columns, which the command prints and the site exports.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt::{self, Write};
use std::io;

/// Named columns, and rows with a cell for each.
///
/// ```
/// use keyprint::{row, table::{Cell, Table}};
///
/// let mut table = Table::new(["user", "keys", "eer_percent"]);
/// table.push(row!["=ada", 250_usize, Cell::fixed(2.345, 1)]);
/// assert_eq!(table.to_csv(), "user,keys,eer_percent\n'=ada,250,2.3\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The column names.
    pub columns: Vec<String>,
    /// The rows, each with one cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// One value of a [`Table`]. Text, numbers, booleans and options of them convert with `into`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// A missing value.
    Empty,
    /// Text, whose control characters are escaped on output.
    Text(String),
    /// `true` or `false`.
    Bool(bool),
    /// A finite number, and the number of decimals to print. `None` prints the shortest exact representation.
    Number(f64, Option<u8>),
}

/// A row of [`Cell`](crate::table::Cell)s from values of mixed types.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::table::Cell::from($value)),*] };
}

impl Table {
    /// Creates an empty table with the column names `columns`.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Appends `row`, padded with empty cells or truncated to the column count.
    pub fn push(&mut self, mut row: Vec<Cell>) {
        row.resize(self.columns.len(), Cell::Empty);
        self.rows.push(row);
    }

    /// Serialises the table with [`write_csv`].
    pub fn to_csv(&self) -> String {
        let mut bytes = Vec::new();
        write_csv(&mut bytes, &self.columns, &self.rows).expect("writing to memory can't fail");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Streams `columns` and `rows` to `output` as CSV. Text is escaped so that it can't be interpreted as a spreadsheet
/// formula or a terminal control sequence.
///
/// # Errors
///
/// Any error from writing to `output`.
pub fn write_csv(
    output: impl io::Write,
    columns: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[Cell]>>,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(output);
    let mut buffer = String::new();
    let mut write_row = |row: &[Cell]| {
        row.iter().try_for_each(|cell| writer.write_field(cell.format_csv_field(&mut buffer)))?;
        writer.write_record(None::<&[u8]>)
    };
    let header: Vec<_> = columns.iter().map(|name| name.as_ref().into()).collect();
    let result = write_row(&header).and_then(|()| rows.into_iter().try_for_each(|row| write_row(row.as_ref())));
    result.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}

impl Cell {
    /// A number printed with `decimals` decimals, or an empty cell if `value` is not finite.
    pub fn fixed(value: f64, decimals: u8) -> Self {
        if value.is_finite() { Self::Number(value, Some(decimals)) } else { Self::Empty }
    }

    /// Formats the cell in `buffer`. A leading apostrophe prevents formula injection (OWASP, "CSV Injection").
    fn format_csv_field<'a>(&self, buffer: &'a mut String) -> &'a str {
        buffer.clear();
        write!(buffer, "{self}").expect("writing to memory can't fail");
        if matches!(self, Self::Text(_)) && needs_formula_escape(buffer) {
            buffer.insert(0, '\'');
        }
        buffer
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Text(ref text) => formatter.write_str(&escape_control_characters(text)),
            Self::Bool(value) => write!(formatter, "{value}"),
            Self::Number(value, Some(decimals)) => write!(formatter, "{value:.*}", usize::from(decimals)),
            Self::Number(value, None) => write!(formatter, "{value}"),
        }
    }
}

/// Whether `text` starts like a formula. Leading apostrophes are ignored, so that the escape is reversible.
pub(crate) fn needs_formula_escape(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// Removes the apostrophe that [`write_csv`] puts before text that starts like a formula.
pub(crate) fn unescape_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|unescaped| needs_formula_escape(unescaped)).unwrap_or(text)
}

/// Escapes the control characters in `text`, so that a terminal displays them and does not interpret them.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.to_string() }
    };
    text.chars().map(escape).collect()
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Cell {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Number(value, None) } else { Self::Empty }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, Some(0))
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Number(count as f64, Some(0))
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
