//! Converts the rows of one file to strokes and events, grouped by user and session.

mod context;
mod fields;
mod group;
mod group_index;
mod key_times;
mod keystrokes;
mod latencies;

pub use fields::FieldParser;
pub use group::{RecordGroup, ScreenState};

use super::binding::Binding;
use super::layout::Layout;
use super::parse::{MAX_ROW_BYTES, ReadError, Row, RowReader};
use super::path::get_stem;
use super::{FileError, FileReport, ImportError, LimitError, Role, RowError};
use crate::context::NameTable;
use context::ContextReader;
use group_index::{GroupIndex, create_name_error};
use keystrokes::KeystrokeReader;
use latencies::LatencyReader;

/// Number of rows between checks of the row limit.
const LIMIT_CHECK_INTERVAL: u64 = 1 << 16;

/// The contents of one file.
pub struct ParsedFile {
    pub layout: Layout,
    pub report: FileReport,
    pub groups: Vec<RecordGroup>,
    pub names: NameTable,
}

/// Dispatches each row of a table to the reader of its channel.
struct TableReader<'a> {
    field_parser: FieldParser<'a>,
    group_index: GroupIndex,
    keystroke_reader: Option<KeystrokeReader<'a>>,
    latency_reader: Option<LatencyReader<'a>>,
    context_reader: Option<ContextReader>,
}

/// Reads all rows of the file at `path`. `register_rows` is called with the size of each batch of rows, and its error
/// aborts the read.
pub(crate) fn read_rows(
    path: &str,
    binding: &Binding,
    mut row_reader: RowReader,
    field_parser: FieldParser,
    register_rows: impl Fn(u64) -> Result<(), LimitError>,
) -> Result<ParsedFile, ImportError> {
    validate_columns(path, binding)?;
    let mut reader = TableReader {
        field_parser,
        group_index: GroupIndex::new(path, binding)?,
        keystroke_reader: KeystrokeReader::new(binding),
        latency_reader: LatencyReader::new(binding),
        context_reader: ContextReader::new(binding),
    };
    let mut report = FileReport { path: path.into(), layout: Some(binding.layout.name().into()), ..Default::default() };
    let to_import_error = |error| match error {
        ReadError::Io(error) => ImportError::from_io(path, error),
        ReadError::RowTooLong { line } => ImportError::RowTooLong { path: path.into(), line, max_bytes: MAX_ROW_BYTES },
    };
    while let Some(row) = row_reader.read_row().map_err(to_import_error)? {
        if row.line <= binding.schema.header_line {
            continue;
        }
        if let Err(cause) = reader.add_row(row) {
            if cause.is_fatal() {
                return Err(ImportError::InvalidRow { path: path.into(), line: row.line, cause });
            }
            report.add_skipped_row(row.line, cause);
            if let Some(latency_reader) = &mut reader.latency_reader {
                latency_reader.skip_row();
            }
        }
        report.row_count += 1;
        if report.row_count.is_multiple_of(LIMIT_CHECK_INTERVAL) {
            register_rows(LIMIT_CHECK_INTERVAL)?;
        }
    }
    register_rows(report.row_count % LIMIT_CHECK_INTERVAL)?;

    if binding.layout.is_plain() {
        reader.group_index.unescape_names();
    }
    let mut groups = reader.group_index.into_groups();
    if let Some(latency_reader) = reader.latency_reader {
        latency_reader.finish(&mut groups, get_stem(path));
    } else if let Some(keystroke_reader) = reader.keystroke_reader {
        keystroke_reader
            .finish(&mut groups, &mut reader.field_parser.time_parser.converter, get_stem(path))
            .map_err(|cause| ImportError::InvalidKeyTimes { path: path.into(), cause })?;
    }
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.events.shrink_to_fit());
    report.error = groups.is_empty().then(|| diagnose_empty_result(&report));
    let names = reader.context_reader.map(ContextReader::into_names).unwrap_or_default();
    Ok(ParsedFile { layout: binding.layout, report, groups, names })
}

impl TableReader<'_> {
    #[inline(always)]
    fn add_row(&mut self, row: Row) -> Result<(), RowError> {
        let fields = &mut self.field_parser;
        fields.check_field_count(row)?;
        let group = self.group_index.get_group(row, fields)?;
        match (&mut self.latency_reader, &mut self.keystroke_reader, &mut self.context_reader) {
            (Some(latencies), ..) => latencies.add_row(row, fields, group)?,
            // In a table with several channels, a row with no key is a context event.
            (_, Some(keystrokes), Some(context)) if !keystrokes.has_key(row, fields) => {
                context.add_row(row, fields, group)?
            }
            (_, Some(keystrokes), _) => keystrokes.add_row(row, fields, group)?,
            (_, None, Some(context)) => context.add_row(row, fields, group)?,
            (None, None, None) => {}
        }
        // This check is last, so that a corrupt row with stray bytes in the user column is only skipped.
        if group.has_invalid_name { Err(create_name_error(group)) } else { Ok(()) }
    }
}

/// Checks the mapped columns against the header of the file at `path`.
fn validate_columns(path: &str, binding: &Binding) -> Result<(), ImportError> {
    let path = path.into();
    if let Some(column) = binding.find_duplicate_column() {
        Err(ImportError::DuplicateColumn { path, line: binding.schema.header_line, column: column.into() })
    } else if let Some(column) = binding.find_latency_mapped_as_time() {
        Err(ImportError::LatencyMappedAsTime { path, column })
    } else if binding.mapping.has_role(Role::LatencyColumns) && binding.list_wide_columns().is_empty() {
        Err(ImportError::InvalidLatencyColumns { path, column: binding.get_column_label(Role::LatencyColumns) })
    } else {
        Ok(())
    }
}

/// Why a table that matched a layout gave no data.
fn diagnose_empty_result(report: &FileReport) -> FileError {
    match report.skipped_rows.first() {
        Some(first) => FileError::NoValidRows { line: first.line, cause: first.error.clone() },
        None if report.row_count == 0 => FileError::NoRows,
        None => FileError::NoTypingKeys,
    }
}
