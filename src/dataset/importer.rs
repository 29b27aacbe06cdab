//! The entry point of an import: it reads files and zip archives within the limits, and builds a data set.

use super::binding::{Binding, diagnose_partial_match};
use super::layout::TableDefinition;
use super::parse::{MAX_ROW_BYTES, RowReader, TimeParser};
use super::path::{compare_naturally, get_extension, is_hidden, split_components};
use super::proposal::create_preview;
use super::read::{FieldParser, ParsedFile, read_rows};
use super::{
    Dataset, FileError, FileReport, ImportError, LimitError, Mapping, Options, Preview, decode_text, sessions,
    studentlife,
};
use jiff::tz::TimeZone;
use std::io::{Cursor, ErrorKind, Read, Seek};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use zip::ZipArchive;
use zip::result::ZipError;

/// A nested zip is not seekable, so it is held in memory.
const MAX_NESTED_ZIP_BYTES: u64 = 500_000_000;
/// Tables compress by up to about 50 times.
const MAX_COMPRESSION_RATIO: u64 = 300;
/// Smaller archives count as this size in the compression ratio, since they can't expand to a harmful size.
const MIN_COMPRESSED_BYTES: u64 = 100_000;
const MAX_PREVIEW_COUNT: usize = 20;

/// Reads files sequentially or from several threads. The result does not depend on their order.
pub struct Importer {
    options: Options,
    time_zone: Option<TimeZone>,
    window_seconds: i64,
    custom_tables: Vec<TableDefinition>,
    file_count: AtomicU64,
    byte_count: AtomicU64,
    row_count: AtomicU64,
    results: Mutex<FileResults>,
}

/// The results of the files read so far.
#[derive(Default)]
struct FileResults {
    parsed_files: Vec<ParsedFile>,
    unmatched_files: Vec<FileReport>,
    previews: Vec<Preview>,
}

/// A visible file in a zip archive.
struct ZipEntry {
    index: usize,
    /// The archive's path, followed by the entry's name.
    path: String,
    uncompressed_bytes: u64,
}

impl Importer {
    /// Creates an importer that applies `options` to every file.
    ///
    /// # Errors
    ///
    /// [`ImportError::InvalidOption`] or [`ImportError::InvalidMapping`].
    pub fn new(options: Options) -> Result<Self, ImportError> {
        options.mappings.iter().try_for_each(Mapping::validate)?;
        Ok(Self {
            time_zone: options.parse_time_zone()?,
            window_seconds: options.get_window_seconds()?,
            custom_tables: options.mappings.iter().cloned().map(TableDefinition::from).collect(),
            options,
            file_count: AtomicU64::default(),
            byte_count: AtomicU64::default(),
            row_count: AtomicU64::default(),
            results: Mutex::default(),
        })
    }

    /// Counts the file at `path`, of `size_bytes`, against the limits. Register all files before reading any, so that
    /// an oversized import fails early.
    ///
    /// # Errors
    ///
    /// [`ImportError::LimitExceeded`] for the directory depth, the file count or the total size.
    pub fn register_file(&self, path: &str, size_bytes: u64) -> Result<(), ImportError> {
        let limits = self.options.limits;
        if split_components(path).count() > limits.max_directory_depth + 1 {
            return Err(LimitError::DirectoryDepth { max_depth: limits.max_directory_depth }.into());
        }
        if add_to_counter(&self.file_count, 1) > limits.max_files {
            return Err(LimitError::FileCount { max_count: limits.max_files }.into());
        }
        // The clamp prevents a forged size from overflowing the counter.
        if add_to_counter(&self.byte_count, size_bytes.min(limits.max_bytes.saturating_add(1))) > limits.max_bytes {
            return Err(LimitError::TotalSize { max_bytes: limits.max_bytes }.into());
        }
        Ok(())
    }

    /// Streams `file`: a zip archive if `path` ends in `.zip`, and otherwise a table. A layout or a mapping may take
    /// user and session names from `path`.
    ///
    /// # Errors
    ///
    /// An [`ImportError`] if reading fails, a limit is exceeded or the data could be misread. A file that matches no
    /// layout is not an error here: it gets a [`FileError`] in the report.
    pub fn read(&self, path: &str, mut file: impl Read + Seek) -> Result<(), ImportError> {
        if get_extension(path) == "zip" { self.read_zip(path, file, 1) } else { self.read_table(path, &mut file) }
    }

    /// Streams a table from `stream`, which need not be seekable. `name` serves as its path.
    ///
    /// # Errors
    ///
    /// As for [`Importer::read`].
    pub fn read_stream(&self, name: &str, mut stream: impl Read) -> Result<(), ImportError> {
        self.read_table(name, &mut stream)
    }

    /// Merges all files into users and sessions. If no file was usable, there are no users and the report has the
    /// errors.
    pub fn finish(self) -> Dataset {
        let FileResults { mut parsed_files, unmatched_files, mut previews } = std::mem::take(&mut *self.lock_results());
        parsed_files.sort_by(|left, right| compare_naturally(&left.report.path, &right.report.path));
        let time_zone = self.time_zone.unwrap_or(TimeZone::UTC);
        let mut dataset = sessions::build_dataset(parsed_files, &time_zone, self.window_seconds);
        dataset.report.files.extend(unmatched_files);
        dataset.report.files.sort_by(|left, right| compare_naturally(&left.path, &right.path));
        previews.sort_by(|left, right| compare_naturally(&left.path, &right.path));
        dataset.report.unmapped_tables = previews;
        dataset
    }

    fn lock_results(&self) -> MutexGuard<'_, FileResults> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads an archive at nesting `depth`, which is 1 for the outermost.
    fn read_zip(&self, path: &str, file: impl Read + Seek, depth: u32) -> Result<(), ImportError> {
        let max_depth = self.options.limits.max_zip_depth;
        if depth > max_depth {
            return Err(LimitError::ZipDepth { path: path.into(), max_depth }.into());
        }
        let mut archive =
            ZipArchive::new(file).map_err(|cause| ImportError::InvalidArchive { path: path.into(), cause })?;
        for ZipEntry { index, path, uncompressed_bytes } in self.register_zip_entries(path, &mut archive)? {
            let entry =
                archive.by_index(index).map_err(|cause| ImportError::InvalidArchive { path: path.clone(), cause })?;
            let mut content = entry.take(uncompressed_bytes + 1);
            if get_extension(&path) != "zip" {
                self.read_table(&path, &mut content).map_err(classify_entry_error)?;
            } else if uncompressed_bytes > MAX_NESTED_ZIP_BYTES {
                return Err(LimitError::NestedZipSize { path, max_bytes: MAX_NESTED_ZIP_BYTES }.into());
            } else {
                let mut nested_zip = Vec::new();
                content
                    .read_to_end(&mut nested_zip)
                    .map_err(|error| classify_entry_error(ImportError::from_io(&path, error)))?;
                self.read_zip(&path, Cursor::new(nested_zip), depth + 1)?;
            }
            if content.limit() == 0 {
                return Err(ImportError::EntrySizeMismatch { path, declared_bytes: uncompressed_bytes });
            }
        }
        Ok(())
    }

    /// Lists the visible files of `archive` and checks them against the limits, without decompressing any.
    fn register_zip_entries(
        &self,
        archive_path: &str,
        archive: &mut ZipArchive<impl Read + Seek>,
    ) -> Result<Vec<ZipEntry>, ImportError> {
        let to_error = |cause| ImportError::InvalidArchive { path: archive_path.into(), cause };
        let mut entries = Vec::new();
        let mut compressed_bytes = 0_u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(to_error)?;
            let name = entry.name().map_err(to_error)?;
            if !entry.is_file() || split_components(&name).any(is_hidden) {
                continue;
            }
            let path = format!("{archive_path}/{name}");
            self.register_file(&path, entry.size())?;
            if entry.encrypted() {
                return Err(ImportError::EncryptedEntry { path });
            }
            compressed_bytes = compressed_bytes.saturating_add(entry.compressed_size());
            entries.push(ZipEntry { index, path, uncompressed_bytes: entry.size() });
        }
        let uncompressed_bytes: u64 = entries.iter().map(|entry| entry.uncompressed_bytes).sum();
        if uncompressed_bytes / MAX_COMPRESSION_RATIO > compressed_bytes.max(MIN_COMPRESSED_BYTES) {
            let path = archive_path.into();
            return Err(LimitError::CompressionRatio { path, max_ratio: MAX_COMPRESSION_RATIO }.into());
        }
        Ok(entries)
    }

    fn read_table(&self, path: &str, file: &mut dyn Read) -> Result<(), ImportError> {
        let mut text = decode_text(file);
        let mut head = Vec::with_capacity(MAX_ROW_BYTES);
        let mut head_reader = (&mut text).take(MAX_ROW_BYTES as u64);
        head_reader.read_to_end(&mut head).map_err(|error| ImportError::from_io(path, error))?;
        let Some(binding) = Binding::find(path, &head, &self.custom_tables) else {
            self.report_unmatched_file(path, &head);
            return Ok(());
        };
        let time_zone = match &self.time_zone {
            Some(time_zone) => time_zone.clone(),
            None if binding.layout.is_studentlife() => studentlife::get_time_zone(),
            None => TimeZone::UTC,
        };
        let time_parser = TimeParser::new(time_zone, self.options.date_order, self.options.decimal_mark);
        let field_parser = FieldParser::new(&binding, time_parser, &head);
        let tail = (head.len() == MAX_ROW_BYTES).then_some(&mut text as &mut dyn Read);
        let row_reader = RowReader::new(&head, tail, binding.schema.delimiter, Some(binding.schema.column_count()));
        let parsed_file = read_rows(path, &binding, row_reader, field_parser, |count| self.register_rows(count))?;
        self.lock_results().parsed_files.push(parsed_file);
        Ok(())
    }

    /// Counts `row_count` more rows against the limit.
    fn register_rows(&self, row_count: u64) -> Result<(), LimitError> {
        let max_count = self.options.limits.max_rows;
        if add_to_counter(&self.row_count, row_count) > max_count {
            return Err(LimitError::RowCount { max_count });
        }
        Ok(())
    }

    /// Records why the file that starts with `head` was not read, with a preview if it is a table.
    fn report_unmatched_file(&self, path: &str, head: &[u8]) {
        let (error, preview) = match diagnose_format(path, head) {
            Some(error) => (error, None),
            None => {
                let preview = create_preview(path, head);
                let default_error = if preview.is_some() { FileError::UnknownLayout } else { FileError::NotATable };
                (diagnose_partial_match(head, &self.custom_tables).unwrap_or(default_error), preview)
            }
        };
        let mut results = self.lock_results();
        results.unmatched_files.push(FileReport::from_error(path, error));
        if let Some(preview) = preview {
            results.add_preview(preview);
        }
    }
}

impl FileResults {
    /// Adds `preview`, or merges it with one that has the same columns and file filter.
    fn add_preview(&mut self, preview: Preview) {
        let is_same_table = |other: &&mut Preview| {
            other.columns == preview.columns
                && other.proposed_mapping.file_filter == preview.proposed_mapping.file_filter
        };
        if let Some(existing) = self.previews.iter_mut().find(is_same_table) {
            let file_count = existing.file_count + preview.file_count;
            if compare_naturally(&preview.path, &existing.path).is_lt() {
                *existing = preview;
            }
            existing.file_count = file_count;
        } else if self.previews.len() < MAX_PREVIEW_COUNT {
            self.previews.push(preview);
        }
    }
}

/// Converts a checksum or decompression error, which the zip decoder reports as an I/O error, to an archive error.
fn classify_entry_error(error: ImportError) -> ImportError {
    match error {
        ImportError::Io { path, cause }
            if matches!(cause.kind(), ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof) =>
        {
            ImportError::InvalidArchive { path, cause: ZipError::InvalidArchive(cause.to_string().into()) }
        }
        other => other,
    }
}

/// The error for an unmatched file that is not delimited text, classified by its extension and by `head`, its start.
fn diagnose_format(path: &str, head: &[u8]) -> Option<FileError> {
    let is_binary = memchr::memchr_iter(0, head).count() > 1 + head.len() / 1000;
    let extension = get_extension(path);
    let unsupported_format = |format: &str| Some(FileError::UnsupportedFormat { format: format.into() });
    match extension.as_str() {
        _ if head.trim_ascii().is_empty() => Some(FileError::Empty),
        "xlsx" | "xls" | "ods" | "numbers" => Some(FileError::Workbook),
        "gz" | "tgz" | "bz2" | "xz" | "7z" | "rar" | "tar" => Some(FileError::UnsupportedArchive { extension }),
        "json" | "jsonl" | "ndjson" | "geojson" => unsupported_format("JSON"),
        "xml" | "gpx" | "kml" => unsupported_format("XML"),
        "parquet" => unsupported_format("Parquet"),
        _ if head.starts_with(b"SQLite format 3") => unsupported_format("an SQLite database"),
        _ if head.starts_with(b"<?xml") => unsupported_format("XML"),
        _ if starts_like_json(head) => unsupported_format("JSON"),
        _ => is_binary.then_some(FileError::Binary),
    }
}

/// Whether `head` starts with a JSON object, or with an array of objects.
fn starts_like_json(head: &[u8]) -> bool {
    let tokens: Vec<_> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    tokens.starts_with(b"{\"") || tokens.starts_with(b"[{\"")
}

/// Adds `amount` to `counter`, and returns the new total.
fn add_to_counter(counter: &AtomicU64, amount: u64) -> u64 {
    counter.fetch_add(amount, Ordering::Relaxed).saturating_add(amount)
}
