//! Errors that abort an import, and errors that exclude one file or one row from it.

use super::{DateOrder, DecimalMark, MappingError, OptionError, Role, TimeUnit};
use serde::{Deserialize, Serialize};
use std::io;
use zip::result::ZipError;

/// An error that aborts an import, because continuing would give a wrong or partial result.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A row has an error for which [`RowError::is_fatal`] is true.
    #[error("{path}, line {line}: {cause}")]
    InvalidRow {
        /// Path of the file.
        path: String,
        /// Line number, from 1.
        line: u64,
        /// The error in the row.
        cause: RowError,
    },
    /// The header has two columns with the name of a mapped column.
    #[error("{path}, line {line}: two columns are named \"{column}\": rename or remove one")]
    DuplicateColumn {
        /// Path of the file.
        path: String,
        /// Line number of the header, from 1.
        line: u64,
        /// The duplicated name.
        column: String,
    },
    /// A column that is named as a latency is mapped as a key time, which would reorder the keys.
    #[error(
        "{path}: the column {column} is a latency, not a time: map it as dd_next, ud_next, dd_previous or ud_previous"
    )]
    LatencyMappedAsTime {
        /// Path of the file.
        path: String,
        /// Name of the column.
        column: String,
    },
    /// The columns from [`Role::LatencyColumns`] on are not holds with a latency between each two.
    #[error(
        "{path}: the columns from {column} on must be H.KEY for each key, and DD.KEY.KEY or UD.KEY.KEY between keys"
    )]
    InvalidLatencyColumns {
        /// Path of the file.
        path: String,
        /// Name of the first column.
        column: String,
    },
    /// The key times of a file are valid one by one, but not as a whole.
    #[error("{path}: {cause}")]
    InvalidKeyTimes {
        /// Path of the file.
        path: String,
        /// The error in its times.
        cause: KeyTimeError,
    },
    /// Opening or reading a file failed.
    #[error("{path} can't be read: {cause}")]
    Io {
        /// Path of the file.
        path: String,
        /// The underlying error.
        cause: io::Error,
    },
    /// A row exceeds the maximum row length.
    #[error("{path} can't be read: line {line} is over {} kB long", max_bytes / 1024)]
    RowTooLong {
        /// Path of the file.
        path: String,
        /// Line number, from 1.
        line: u64,
        /// The maximum length of a row.
        max_bytes: usize,
    },
    /// A zip archive, or one of its entries, can't be decoded.
    #[error("{path} can't be read: {}", describe_zip_error(cause))]
    InvalidArchive {
        /// Path of the archive or the entry.
        path: String,
        /// The decoder's error.
        cause: ZipError,
    },
    /// A zip entry is encrypted.
    #[error("{path} can't be read: the entry is password-protected, so extract the zip first")]
    EncryptedEntry {
        /// Path of the entry, including that of its archive.
        path: String,
    },
    /// A zip entry decompresses to more bytes than its header declares.
    #[error("{path} can't be read: the entry exceeds its declared size of {declared_bytes} bytes")]
    EntrySizeMismatch {
        /// Path of the entry, including that of its archive.
        path: String,
        /// The size in the entry's header.
        declared_bytes: u64,
    },
    /// A mapping takes a role from a directory that the file's path does not include.
    #[error("{path} can't be read: its {role} is the name of a directory, so import that directory")]
    MissingDirectory {
        /// Path of the file.
        path: String,
        /// [`Role::User`] or [`Role::Session`].
        role: Role,
    },
    /// A mapping takes a role from a part of a file or directory name that has fewer parts.
    #[error("{path} can't be read: its {role} is part {number} of \"{name}\", which has no such part")]
    MissingNamePart {
        /// Path of the file.
        path: String,
        /// [`Role::User`] or [`Role::Session`].
        role: Role,
        /// The file or directory name.
        name: String,
        /// Number of the part, from 1.
        number: usize,
    },
    /// The import exceeds a limit.
    #[error("the import is too large: {0}")]
    LimitExceeded(LimitError),
    /// A mapping is invalid.
    #[error(transparent)]
    InvalidMapping(#[from] MappingError),
    /// An option is invalid.
    #[error(transparent)]
    InvalidOption(#[from] OptionError),
}

impl ImportError {
    /// An [`ImportError::Io`] for the file at `path`.
    pub fn from_io(path: &str, cause: io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }
}

/// The cause of `error` in terms of the file, since the decoder's messages name its internal records.
fn describe_zip_error(error: &ZipError) -> String {
    match error {
        ZipError::Io(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => cause.to_string(),
        ZipError::Io(_) | ZipError::InvalidArchive(_) => "the file is not a zip, or is truncated or corrupt".into(),
        _ => "the zip uses an unsupported compression method or feature, so extract it first".into(),
    }
}

impl From<LimitError> for ImportError {
    fn from(error: LimitError) -> Self {
        Self::LimitExceeded(error)
    }
}

/// The limit that an import exceeded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LimitError {
    /// Too many files, counting zip entries.
    #[error("more than {max_count} files")]
    FileCount {
        /// The limit.
        max_count: u64,
    },
    /// Too many bytes, counting zip entries at their uncompressed size.
    #[error("more than {max_bytes} bytes uncompressed")]
    TotalSize {
        /// The limit.
        max_bytes: u64,
    },
    /// Too many data rows.
    #[error("more than {max_count} rows of keys and events")]
    RowCount {
        /// The limit.
        max_count: u64,
    },
    /// Directories are nested too deeply.
    #[error("directories are nested more than {max_depth} deep")]
    DirectoryDepth {
        /// The limit.
        max_depth: usize,
    },
    /// Zip archives are nested too deeply.
    #[error("zips are nested more than {max_depth} deep at {path}")]
    ZipDepth {
        /// Path of the innermost archive.
        path: String,
        /// The limit.
        max_depth: u32,
    },
    /// An archive has the compression ratio of a zip bomb.
    #[error("{path} decompresses to more than {max_ratio} times its size")]
    CompressionRatio {
        /// Path of the archive.
        path: String,
        /// The limit on uncompressed size over compressed size.
        max_ratio: u64,
    },
    /// A nested archive is too large to hold in memory.
    #[error("{path} is a nested zip of over {} MB", max_bytes / 1_000_000)]
    NestedZipSize {
        /// Path of the nested archive.
        path: String,
        /// The limit.
        max_bytes: u64,
    },
}

/// Why the key times of a file can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum KeyTimeError {
    /// The times have a resolution of one second or coarser.
    #[error("the times in {column} are rounded to seconds or coarser, as by a spreadsheet: save all their digits")]
    Rounded {
        /// Name of the press column.
        column: String,
    },
    /// The layout specifies milliseconds, but the intervals and holds are plausible only in another unit.
    #[error("the times in {column} appear to be in {}, not milliseconds: convert them, or map the table with unit={}",
        apparent_unit.name(), apparent_unit.symbol())]
    WrongUnit {
        /// Name of the press column.
        column: String,
        /// The unit in which the times are plausible.
        apparent_unit: TimeUnit,
    },
    /// Most releases precede their presses.
    #[error(
        "releases come before their presses in {reversed_count} of {stroke_count} strokes: swap {press_column} and \
        {release_column}, or map {release_column} as hold if it is a duration"
    )]
    Reversed {
        /// Name of the press column.
        press_column: String,
        /// Name of the release column.
        release_column: String,
        /// Number of strokes whose release precedes their press.
        reversed_count: usize,
        /// Number of strokes that were checked.
        stroke_count: usize,
    },
}

/// Why a file contributed no data. The import continues with the other files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum FileError {
    /// The file is empty or all whitespace.
    #[error("the file is empty")]
    Empty,
    /// The file is a spreadsheet workbook.
    #[error("the file is a workbook: save the sheet as CSV")]
    Workbook,
    /// The file is an archive in a format other than zip.
    #[error("the file is a .{extension} archive, and only zip is supported: extract it first")]
    UnsupportedArchive {
        /// The file's extension.
        extension: String,
    },
    /// The file is in a structured format that is not delimited text.
    #[error("the file is {format}, which is not supported: convert it to CSV")]
    UnsupportedFormat {
        /// Name of the format, such as `JSON`.
        format: String,
    },
    /// The file contains null bytes.
    #[error("the file is not text in UTF-8, or in UTF-16 with a byte order mark")]
    Binary,
    /// The file is text, but has no delimited rows with a number or a time.
    #[error("it is not a table with times in it")]
    NotATable,
    /// The header has only some of the columns of a mapping in [`Options::mappings`](super::Options::mappings).
    #[error("the header has no column {} for the mapping", columns.join(" or "))]
    MissingMappedColumns {
        /// Names of the missing columns.
        columns: Vec<String>,
    },
    /// The header has only some of the columns of a known layout.
    #[error("the header resembles the layout \"{layout}\" but has no column {}", columns.join(" or "))]
    MissingLayoutColumns {
        /// Name of the layout.
        layout: String,
        /// Names of the missing columns.
        columns: Vec<String>,
    },
    /// The file is a table that matches no layout and no mapping.
    #[error("the columns match no known layout, so the file needs a mapping")]
    UnknownLayout,
    /// The table has no data rows.
    #[error("the file has a header but no rows")]
    NoRows,
    /// Rows were skipped, and no other row gave data.
    #[error("no row is usable (line {line}: {cause})")]
    NoValidRows {
        /// Line number of the first skipped row, from 1.
        line: u64,
        /// The error in that row.
        cause: RowError,
    },
    /// Every row is a mouse button or another key that is not part of typing.
    #[error("no row is a typed key")]
    NoTypingKeys,
}

/// An error in one row. Unless it [is fatal](Self::is_fatal), the row is skipped and reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum RowError {
    /// A required field is empty.
    #[error("{column} is empty")]
    EmptyValue {
        /// Name of the column, or of its role if the table has no header.
        column: String,
    },
    /// A field can't be parsed.
    #[error("{column} \"{value}\" {cause}")]
    InvalidValue {
        /// Name of the column, or of its role if the table has no header.
        column: String,
        /// The field's text, truncated.
        value: String,
        /// The parser's error.
        cause: ValueError,
    },
    /// The row has more fields than the header, so a field contains an unquoted delimiter.
    #[error("the row has {field_count} fields for {column_count} columns")]
    TooManyFields {
        /// Number of fields in the row.
        field_count: usize,
        /// Number of columns in the header.
        column_count: usize,
    },
    /// The user field is empty.
    #[error("the user is empty")]
    EmptyUser,
    /// The user field marks a spreadsheet's totals row.
    #[error("the row is a totals row")]
    TotalsRow,
    /// A context row has a time and no other value.
    #[error("the row has a time but no event")]
    MissingEvent,
    /// Latitude and longitude are both zero.
    #[error("the position is 0, 0, which a receiver gives when it has no fix")]
    NoGpsFix,
    /// The latitude is beyond ±90° or the longitude beyond ±180°.
    #[error("the position {latitude}, {longitude} is out of range")]
    PositionOutOfRange {
        /// In degrees.
        latitude: f64,
        /// In degrees.
        longitude: f64,
    },
}

impl RowError {
    /// Whether the error aborts the import, because other rows could be misread for the same reason.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::InvalidValue { cause, .. } if cause.is_fatal())
    }
}

/// Why a field can't be parsed. Each message is a predicate that follows the column name and the value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ValueError {
    /// The field is not a finite number.
    #[error("is not a number")]
    InvalidNumber,
    /// The field is not a date and time in a supported format.
    #[error("is not a number, or a date with a time of day")]
    InvalidDate,
    /// The magnitude of a time is 10¹⁹ or more.
    #[error("is too large")]
    TimeTooLarge,
    /// A timestamp in scientific notation has lost its low digits.
    #[error("has been rounded, as by a spreadsheet: save all its digits")]
    RoundedTimestamp,
    /// A numeric timestamp has no unit, and none can be inferred.
    #[error("is not a Unix time from 1973 to 2099: map the table and give its unit")]
    UnknownTimeUnit,
    /// A timestamp is over 3,000 years from 1970 in the mapping's unit.
    #[error("is out of range for a date in the given unit")]
    TimestampOutOfRange,
    /// A pressure is negative, or far above 1.
    #[error("is not from 0 to 1")]
    PressureOutOfRange,
    /// The field is not a key direction.
    #[error("is neither down nor up")]
    InvalidDirection,
    /// The field is not a screen state.
    #[error("is not lock, unlock, on or off")]
    InvalidScreenState,
    /// Fatal: the number has a different value under each decimal mark.
    #[error("could be {with_point} or {with_comma}: set the decimal mark to point or comma")]
    AmbiguousNumber {
        /// The value if the decimal mark is a point.
        with_point: f64,
        /// The value if the decimal mark is a comma.
        with_comma: f64,
    },
    /// Fatal: the date has a different value in each date order.
    #[error("could have the day or the month first: set the date order to dmy or mdy")]
    AmbiguousDate,
    /// Fatal: the number is valid only under the other decimal mark, so the option would misread other numbers.
    #[error("contradicts the setting that the decimal mark is {setting}: change or remove that setting")]
    DecimalMarkConflict {
        /// The value of [`Options::decimal_mark`](super::Options::decimal_mark).
        setting: DecimalMark,
    },
    /// Fatal: the date is valid only in the other order, so the option would misread other dates.
    #[error("contradicts the setting that the date order is {setting}: change or remove that setting")]
    DateOrderConflict {
        /// The value of [`Options::date_order`](super::Options::date_order).
        setting: DateOrder,
    },
    /// Fatal: the direction is a digit, and the mapping has no `down=` setting.
    #[error("could mean down or up: say which value means down, as in down=0")]
    AmbiguousDirection,
    /// Fatal: a user or session name contains U+FFFD, so two different names may have been decoded as one.
    #[error("is not valid UTF-8, so different names could be merged: save the file, or its name, as UTF-8")]
    InvalidEncoding,
}

impl ValueError {
    fn is_fatal(self) -> bool {
        matches!(
            self,
            Self::AmbiguousNumber { .. }
                | Self::AmbiguousDate
                | Self::DecimalMarkConflict { .. }
                | Self::DateOrderConflict { .. }
                | Self::AmbiguousDirection
                | Self::InvalidEncoding
        )
    }
}
