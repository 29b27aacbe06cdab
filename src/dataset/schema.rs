//! Detection of a table's delimiter and header.

use super::Source;
use super::parse::{Row, RowReader, is_number, to_text};
use super::path::normalise_name;
use std::cmp::Reverse;

/// Number of leading rows that are searched for the header, which may follow titles and notes.
const MAX_HEADER_SEARCH_ROWS: usize = 50;
/// Number of leading bytes in which delimiters are counted.
const DELIMITER_SAMPLE_BYTES: usize = 8192;

/// The delimiter and the columns of a table.
#[derive(Clone)]
pub struct Schema {
    pub delimiter: u8,
    /// Line number of the header, or of the last line before the data. Zero if the data starts on line 1.
    pub header_line: u64,
    /// All empty if the table has no header.
    pub column_names: Vec<String>,
}

/// How well a delimiter fits a table. Greater is better, and fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DelimiterScore {
    /// Prose also contains spaces, so any other delimiter is preferred.
    is_not_space: bool,
    has_header: bool,
    data_row_count: usize,
}

impl Schema {
    /// Infers the schema of an unknown table from `head`, the start of its file. Returns `None` if no delimiter gives
    /// most rows the same field count and a number or a time.
    pub(crate) fn infer(head: &[u8]) -> Option<Self> {
        let candidates = rank_delimiters(head).into_iter().filter_map(|delimiter| Self::infer_with(head, delimiter));
        candidates.min_by_key(|(score, _)| Reverse(*score)).map(|(_, schema)| schema)
    }

    fn infer_with(head: &[u8], delimiter: u8) -> Option<(DelimiterScore, Self)> {
        let rows: Vec<_> = read_leading_rows(head, delimiter).collect();
        let (mut data_rows, text_rows): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_data_row());
        let count_rows = |width: &usize| data_rows.iter().filter(|row| row.column_count() == *width).count();
        let width = data_rows.iter().map(|row| row.column_count()).max_by_key(count_rows)?;
        data_rows.retain(|row| row.column_count() == width);
        let (first_data_line, last_data_line) = (data_rows.first()?.header_line, data_rows.last()?.header_line);

        let count_names = |row: &Self| row.column_names.iter().filter(|name| !name.is_empty()).count();
        let header = text_rows
            .into_iter()
            .filter(|row| row.header_line < last_data_line && 2 * count_names(row) > width)
            // A row with a trailing delimiter has one field more than its header.
            .filter(|row| (width - 1..=width).contains(&row.column_count()))
            .min_by_key(|row| Reverse(count_names(row)));
        let score = DelimiterScore {
            is_not_space: delimiter != b' ',
            has_header: header.is_some(),
            data_row_count: data_rows.len(),
        };
        let schema = header.cloned().unwrap_or_else(|| Self {
            delimiter,
            header_line: first_data_line - 1,
            column_names: vec![String::new(); width],
        });

        // Most rows must be data. Rows above the header are exempt, unless the delimiter is a space.
        let exempts_titles = score.has_header && score.is_not_space;
        let row_count = rows.iter().filter(|row| !exempts_titles || row.header_line > schema.header_line).count();
        (2 * score.data_row_count > row_count).then_some((score, schema))
    }

    /// One schema for each leading row of `head` taken as the header, under each plausible delimiter.
    pub(crate) fn list_candidates(head: &[u8]) -> impl Iterator<Item = Self> {
        rank_delimiters(head).into_iter().flat_map(|delimiter| read_leading_rows(head, delimiter))
    }

    pub(crate) fn column_count(&self) -> usize {
        self.column_names.len()
    }

    /// Whether the row that was taken as the header has several fields, including a number or a time.
    fn is_data_row(&self) -> bool {
        let is_time = |field: &str| field.contains(':') && field.starts_with(|first: char| first.is_ascii_digit());
        self.column_count() > 1 && self.column_names.iter().any(|field| is_number(field.as_bytes()) || is_time(field))
    }

    /// The index of the column that `source` refers to.
    pub(crate) fn find_column(&self, source: &Source) -> Option<usize> {
        match source {
            Source::ColumnName(name) => self.find_columns_named(name).next(),
            Source::ColumnNumber(number) => number.checked_sub(1).filter(|&index| index < self.column_count()),
            _ => None,
        }
    }

    /// The indices of the columns whose normalised name equals that of `name`.
    pub(crate) fn find_columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.column_count())
            .filter(move |&index| normalise_name(&self.column_names[index]).eq(normalise_name(name)))
    }

    /// Calls `visitor` on each data row in `head`, until it returns `false`.
    pub(crate) fn visit_rows(&self, head: &[u8], mut visitor: impl FnMut(Row) -> bool) {
        let mut reader = RowReader::new(head, None, self.delimiter, Some(self.column_count()));
        while let Ok(Some(row)) = reader.read_row() {
            if row.line > self.header_line && !visitor(row) {
                break;
            }
        }
    }
}

/// The delimiters that occur at the start of `head`, by descending frequency, with the space last.
fn rank_delimiters(head: &[u8]) -> Vec<u8> {
    let sample = &head[..head.len().min(DELIMITER_SAMPLE_BYTES)];
    let count_occurrences = |delimiter| memchr::memchr_iter(delimiter, sample).count();
    let mut delimiters: Vec<_> = b",;\t| ".iter().copied().filter(|&byte| count_occurrences(byte) > 0).collect();
    delimiters.sort_by_cached_key(|&delimiter| (delimiter == b' ', Reverse(count_occurrences(delimiter))));
    delimiters
}

/// The leading rows of `head`, each as the schema that has it as the header.
fn read_leading_rows(head: &[u8], delimiter: u8) -> impl Iterator<Item = Schema> {
    let mut reader = RowReader::new(head, None, delimiter, None);
    std::iter::from_fn(move || {
        let Ok(Some(row)) = reader.read_row() else { return None };
        let column_names = row.fields().map(|field| to_text(field).into()).collect();
        Some(Schema { delimiter, header_line: row.line, column_names })
    })
    .take(MAX_HEADER_SEARCH_ROWS)
}
