//! Reads rows from a stream with `csv_core`, the parser of the `csv` crate.
//!
//! Key logs write the quote key either escaped as in RFC 4180 or bare. `csv::Reader` takes one quoting mode for a whole
//! file, and in the wrong mode a bare quote consumes all rows up to the next quote. This reader chooses the mode for
//! each row, from the header's column count.

use csv_core::{ReadFieldResult, ReadRecordResult, ReaderBuilder};
use memchr::{memchr_iter, memchr2, memchr3};
use std::borrow::Cow;
use std::io::{self, Read};

/// Maximum length of a row.
pub const MAX_ROW_BYTES: usize = 256 * 1024;
/// Number of bytes by which the buffer is refilled.
const REFILL_BYTES: usize = 4 * MAX_ROW_BYTES;

/// Why [`RowReader::read_row`] failed.
#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    RowTooLong { line: u64 },
}

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Number of the line on which the row starts, from 1.
    pub line: u64,
    /// The unquoted fields, concatenated.
    bytes: &'a [u8],
    /// The start of each field in `bytes`, followed by the end of the last.
    offsets: &'a [usize],
}

impl<'a> Row<'a> {
    /// The field at `index` with any surrounding whitespace. It is empty if the row has fewer fields.
    #[inline(always)]
    pub(crate) fn untrimmed_field(self, index: usize) -> &'a [u8] {
        self.offsets.get(index + 1).map_or(&[], |&end| &self.bytes[self.offsets[index]..end])
    }

    /// The field at `index` without surrounding whitespace. It is empty if the row has fewer fields.
    #[inline(always)]
    pub(crate) fn field(self, index: usize) -> &'a [u8] {
        match self.untrimmed_field(index) {
            // Nearly all fields take this branch, which is faster than the loops of `trim_ascii`.
            field @ ([] | [b'!'..=255] | [b'!'..=255, .., b'!'..=255]) => field,
            field => field.trim_ascii(),
        }
    }

    /// Iterates over the trimmed fields, including empty ones.
    pub(crate) fn fields(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.field_count()).map(move |index| self.field(index))
    }

    #[inline(always)]
    pub(crate) fn field_count(self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether all fields from `start_index` on are empty.
    #[inline(always)]
    pub(crate) fn is_empty_from(self, start_index: usize) -> bool {
        (start_index..self.field_count()).all(|index| self.field(index).is_empty())
    }
}

/// A CSV parser in one quoting mode, with the last row that it parsed.
struct RowParser {
    parser: csv_core::Reader,
    bytes: Vec<u8>,
    offsets: Vec<usize>,
    field_count: usize,
}

impl RowParser {
    fn new(delimiter: u8, quoting: bool) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).quoting(quoting).build();
        Self { parser, bytes: Vec::new(), offsets: vec![0], field_count: 0 }
    }

    #[inline(always)]
    fn get_row(&self, line: u64) -> Row<'_> {
        Row { line, bytes: &self.bytes, offsets: &self.offsets[..=self.field_count] }
    }

    /// Parses the first line of `text`, which is `line_length` bytes long. Quoting must be off.
    #[inline(always)]
    fn parse_line(&mut self, text: &[u8], line_length: usize) {
        if self.bytes.len() <= line_length {
            self.bytes.resize(line_length + 1, 0);
            self.offsets.resize(line_length + 3, 0);
        }
        let (result, _, written, field_count) = self.parser.read_record(text, &mut self.bytes, &mut self.offsets[1..]);
        self.field_count = field_count;
        if result == ReadRecordResult::InputEmpty {
            // The last line has no terminator.
            let offsets = &mut self.offsets[1 + field_count..];
            let (.., last_field_count) = self.parser.read_record(b"\n", &mut self.bytes[written..], offsets);
            self.field_count += last_field_count;
        }
    }

    /// Parses the first row of `text`, ignoring spaces before an opening quote. Quoting must be on.
    ///
    /// Returns the row's length without its terminator, or `None` if a quote is not closed within `text`.
    fn parse_quoted_row(&mut self, text: &[u8], delimiter: u8) -> Option<usize> {
        self.parser.reset();
        self.bytes.resize(self.bytes.len().max(text.len() + 1), 0);
        self.offsets.truncate(1);
        let (mut input_offset, mut output_offset) = (0, 0);
        loop {
            let remaining = text.get(input_offset..)?;
            let space_count = remaining.iter().take_while(|&&byte| byte == b' ' && byte != delimiter).count();
            if remaining.get(space_count) == Some(&b'"') {
                input_offset += space_count;
            }
            // The last line may have no terminator.
            let input = if remaining.is_empty() { b"\n" } else { &text[input_offset..] };
            let (result, read, written) = self.parser.read_field(input, &mut self.bytes[output_offset..]);
            input_offset += read;
            output_offset += written;
            if let ReadFieldResult::Field { record_end } = result {
                self.offsets.push(output_offset);
                if record_end {
                    self.field_count = self.offsets.len() - 1;
                    return Some(input_offset - 1);
                }
            }
        }
    }
}

/// A streaming reader of the rows that are not blank.
pub struct RowReader<'a> {
    buffer: Cow<'a, [u8]>,
    /// Start of the unread bytes in `buffer`.
    offset: usize,
    /// The input that follows `buffer`, until it is exhausted.
    tail: Option<&'a mut dyn Read>,
    /// Number of the line at `offset`, from 1.
    line: u64,
    delimiter: u8,
    column_count: Option<usize>,
    /// Treats quotes as ordinary characters.
    literal_parser: RowParser,
    /// Follows RFC 4180. It is created at the first quote.
    quoting_parser: Option<RowParser>,
}

impl<'a> RowReader<'a> {
    /// Reads `head` and then `tail`. `column_count` is `None` until the header is known.
    pub(crate) fn new(
        head: &'a [u8],
        tail: Option<&'a mut dyn Read>,
        delimiter: u8,
        column_count: Option<usize>,
    ) -> Self {
        Self {
            buffer: head.into(),
            offset: 0,
            tail,
            line: 1,
            delimiter,
            column_count,
            literal_parser: RowParser::new(delimiter, false),
            quoting_parser: None,
        }
    }

    /// Returns the next row that is not blank, or `None` at the end of the input.
    #[inline(always)]
    pub(crate) fn read_row(&mut self) -> Result<Option<Row<'_>>, ReadError> {
        loop {
            if self.tail.is_some() && self.buffer.len() - self.offset <= MAX_ROW_BYTES + 1 {
                self.refill_buffer().map_err(ReadError::Io)?;
            }
            if self.offset == self.buffer.len() {
                return Ok(None);
            }
            let line = self.line;
            let is_quoted = self.parse_next_row()?;
            if !self.get_parser(is_quoted).get_row(line).is_empty_from(0) {
                return Ok(Some(self.get_parser(is_quoted).get_row(line)));
            }
        }
    }

    #[inline(always)]
    fn get_parser(&self, is_quoted: bool) -> &RowParser {
        self.quoting_parser.as_ref().filter(|_| is_quoted).unwrap_or(&self.literal_parser)
    }

    #[cold]
    fn refill_buffer(&mut self) -> io::Result<()> {
        let buffer = self.buffer.to_mut();
        buffer.drain(..std::mem::take(&mut self.offset));
        buffer.reserve_exact(REFILL_BYTES);
        if let Some(tail) = &mut self.tail
            && tail.take(REFILL_BYTES as u64).read_to_end(buffer)? < REFILL_BYTES
        {
            self.tail = None;
        }
        Ok(())
    }

    /// Parses the row at `offset` and advances past it. Returns whether the quoting parser holds the row.
    #[inline(always)]
    fn parse_next_row(&mut self) -> Result<bool, ReadError> {
        let unread = &self.buffer[self.offset..];
        let first_special = memchr3(b'\n', b'\r', b'"', unread).unwrap_or(unread.len());
        let has_quote = unread.get(first_special) == Some(&b'"');
        let line_length = if has_quote { memchr2(b'\n', b'\r', unread).unwrap_or(unread.len()) } else { first_special };
        if line_length > MAX_ROW_BYTES {
            return Err(ReadError::RowTooLong { line: self.line });
        }
        let quoted_length = if has_quote { self.try_parse_quoted_row(line_length) } else { None };

        let unread = &self.buffer[self.offset..];
        if let Some(row_length) = quoted_length {
            self.line += memchr_iter(b'\n', &unread[line_length..row_length]).count() as u64;
        } else {
            self.literal_parser.parse_line(&unread[..unread.len().min(line_length + 1)], line_length);
        }
        let row_length = quoted_length.unwrap_or(line_length);
        let terminator_length = if unread[row_length..].starts_with(b"\r\n") { 2 } else { 1 };
        self.offset += unread.len().min(row_length + terminator_length);
        self.line += 1;
        Ok(quoted_length.is_some())
    }

    /// Parses the row at `offset`, whose first line has `line_length` bytes, as RFC 4180. Returns the row's length, or
    /// `None` if its quotes are bare.
    fn try_parse_quoted_row(&mut self, line_length: usize) -> Option<usize> {
        let unread = &self.buffer[self.offset..];
        let text = &unread[..unread.len().min(MAX_ROW_BYTES + 1)];
        let quoting_parser = self.quoting_parser.get_or_insert_with(|| RowParser::new(self.delimiter, true));
        let row_length = quoting_parser.parse_quoted_row(text, self.delimiter).filter(|&end| end <= MAX_ROW_BYTES)?;
        let quoted_row = quoting_parser.get_row(self.line);
        let matches_header =
            |row: Row| self.column_count.is_some_and(|count| row.field_count() >= count && row.is_empty_from(count));
        let is_multiline = row_length > line_length;
        if matches_header(quoted_row) && !is_multiline {
            return Some(row_length);
        }

        self.literal_parser.parse_line(&text[..line_length], line_length);
        let literal_row = self.literal_parser.get_row(self.line);
        // Two bare quotes on different lines enclose at least one row's worth of delimiters.
        let row_width = self.column_count.unwrap_or(literal_row.field_count()).max(2);
        let count_delimiters = |index| memchr_iter(self.delimiter, quoted_row.untrimmed_field(index)).count();
        let enclosed_delimiter_count: usize = (0..quoted_row.field_count()).map(count_delimiters).sum();
        let encloses_row = is_multiline && enclosed_delimiter_count + 1 >= row_width;
        let has_bare_quotes = if matches_header(quoted_row) {
            matches_header(literal_row) && encloses_row
        } else {
            matches_header(literal_row) || encloses_row
        };
        (!has_bare_quotes).then_some(row_length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The line number and the untrimmed fields of each row of comma-separated `text`.
    fn read_all_rows(mut text: &[u8], column_count: usize) -> Vec<(u64, Vec<Vec<u8>>)> {
        let mut reader = RowReader::new(&[], Some(&mut text), b',', Some(column_count));
        let to_fields = |row: Row| (0..row.field_count()).map(|index| row.untrimmed_field(index).to_vec()).collect();
        std::iter::from_fn(|| reader.read_row().unwrap().map(|row| (row.line, to_fields(row)))).collect()
    }

    #[test]
    fn line_numbers_count_blank_rows_and_quoted_line_breaks() {
        let rows = read_all_rows(b"1,a,2\r\n\r\n,,\n3,\"\r\n\",4\r5,b,6", 3);
        assert_eq!(rows.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [1, 4, 6]);
    }

    #[test]
    fn rows_are_intact_across_buffer_refills() {
        let text: String = (1..=300_000).map(|line| format!("{line},\"a,b\"\r\n")).collect();
        let rows = read_all_rows(text.as_bytes(), 2);
        assert_eq!(rows.len(), 300_000);
        assert!(rows.iter().all(|(line, fields)| fields[0] == line.to_string().as_bytes() && fields[1] == b"a,b"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn csv_writer_output_round_trips(fields in prop::collection::vec("[a,\" ]{0,6}|[a\n\r\"]{0,6}", 1..20)) {
            let expected: Vec<_> = fields.into_iter().map(|field| [b"x".to_vec(), field.into(), b"y".to_vec()]).collect();
            let mut writer = csv::Writer::from_writer(Vec::new());
            expected.iter().for_each(|row| writer.write_record(row).unwrap());
            let rows = read_all_rows(&writer.into_inner().unwrap(), 3);
            prop_assert_eq!(rows.into_iter().map(|(_, fields)| fields).collect::<Vec<_>>(), expected);
        }

        #[test]
        fn bare_and_escaped_quote_keys_can_be_mixed(
            keys in prop::collection::vec(
                prop::sample::select(vec![("a", "a"), ("\"", "\""), ("\"\"\"\"", "\""), ("\",\"", ","), (" \",\"", ",")]),
                1..12,
            ),
            key_index in 0..3_usize,
            terminator in "\n|\r|\r\n",
        ) {
            let create_row = |key: &str| {
                let mut fields = vec!["1".to_owned(); 3];
                fields[key_index] = key.into();
                fields
            };
            let lines: Vec<_> = keys.iter().map(|(written, _)| create_row(written).join(",")).collect();
            let rows = read_all_rows(lines.join(&terminator).as_bytes(), 3);
            let actual: Vec<_> = rows.iter().map(|(_, fields)| fields.join(&b'|')).collect();
            let expected: Vec<_> = keys.iter().map(|(_, key)| create_row(key).join("|").into_bytes()).collect();
            prop_assert_eq!(actual, expected);
        }
    }
}
