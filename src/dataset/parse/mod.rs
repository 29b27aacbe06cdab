//! Parsers from bytes to rows, and from fields to numbers, times and keys.

mod dates;
mod keys;
mod numbers;
mod rows;
mod timestamps;

pub(crate) use dates::infer_date_order;
pub(crate) use keys::{Direction, KeyNameCache, is_touch_move, parse_char_code, parse_direction};
pub(crate) use numbers::{infer_decimal_mark, is_missing, is_number, parse_degrees};
pub(crate) use rows::{MAX_ROW_BYTES, ReadError, Row, RowReader};
pub(crate) use timestamps::{LocalTimeConverter, TimeParser, format_local_time, infer_unix_time_unit, is_unix_millis};

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// Decodes `bytes` to UTF-8 as the WHATWG Encoding Standard does: a byte order mark selects UTF-8 or UTF-16 and is
/// removed, the default is UTF-8, and each invalid sequence becomes U+FFFD.
pub(crate) fn decode_text(bytes: impl Read) -> impl Read {
    const BUFFER_BYTES: usize = 64 * 1024;
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build_with_buffer(bytes, vec![0; BUFFER_BYTES])
        .expect("the buffer holds at least one character")
}

/// A field of decoded text as a string, without surrounding whitespace.
pub(crate) fn to_text(field: &[u8]) -> &str {
    // The head of a file may end inside a character, which is dropped.
    field.utf8_chunks().next().map_or("", |chunk| chunk.valid().trim())
}

/// The text of `field`, truncated for an error message.
pub(crate) fn to_excerpt(field: &[u8]) -> String {
    const MAX_CHARS: usize = 40;
    let text = to_text(field);
    let ellipsis = if text.chars().count() > MAX_CHARS { "…" } else { "" };
    format!("{text:.MAX_CHARS$}{ellipsis}")
}
