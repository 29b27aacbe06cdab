//! The errors of a class round.

use crate::encoder::EncoderError;
use crate::keystroke::InputKind;
use crate::quality::QualityIssue;

/// A failure to add a student, a sample or a file to a class.
#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    /// A name is empty or too long, after its whitespace is normalised.
    #[error("invalid name length: expected 1 to {max_chars} characters, found {actual}")]
    InvalidNameLength {
        /// The limit, in characters.
        max_chars: usize,
        /// The name's length, in characters.
        actual: usize,
    },
    /// The class is at its size limit.
    #[error("the class has reached the limit of {max_students} students")]
    TooManyStudents {
        /// The limit.
        max_students: usize,
    },
    /// A student is at the sample limit, or a file exceeds it.
    #[error("a student can't have more than {max_samples} samples")]
    TooManySamples {
        /// The limit.
        max_samples: usize,
    },
    /// A sample's kind of keyboard differs from that of the student's earlier samples.
    #[error("keyboard kind mismatch: expected {expected:?}, found {actual:?}")]
    KeyboardMismatch {
        /// The kind of the earlier samples.
        expected: InputKind,
        /// The kind of the new sample.
        actual: InputKind,
    },
    /// A sample failed the quality gate, or repeats the timing of one of the student's earlier samples.
    #[error("sample rejected: {0}")]
    Quality(#[from] QualityIssue),
    /// The student's samples were embedded by another model.
    #[error("model mismatch: expected {expected}, found {actual}")]
    ModelMismatch {
        /// The id of the current encoder.
        expected: String,
        /// The model id in the student's file.
        actual: String,
    },
    /// A file exceeds the size limit.
    #[error("the file exceeds the limit of {max_bytes} bytes")]
    FileTooLarge {
        /// The limit.
        max_bytes: usize,
    },
    /// An import or a zip has too many files.
    #[error("too many files: expected at most {max_files}, found {actual}")]
    TooManyFiles {
        /// The limit.
        max_files: usize,
        /// The number of files.
        actual: usize,
    },
    /// A file lacks the key that identifies a class file.
    #[error("not a class file: the key `keyprint_class_file` is missing")]
    MissingSignature,
    /// A file is from a later release.
    #[error("unsupported class file format: expected at most {max_version}, found {actual}")]
    UnsupportedFormat {
        /// The latest format that this release reads.
        max_version: u32,
        /// The file's format.
        actual: u32,
    },
    /// A file is not JSON of the class file schema.
    #[error("invalid class file: {0}")]
    InvalidJson(#[from] serde_json::Error),
    /// A sample in a file has a key count, a dimension count or a value that the encoder never produces.
    #[error("invalid embedding at index {index} of `samples`")]
    InvalidSample {
        /// Zero-based index of the sample.
        index: usize,
    },
    /// A zip or one of its entries is corrupt.
    #[error("invalid zip: {0}")]
    InvalidZip(#[from] zip::result::ZipError),
    /// The encoder failed on a sample.
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}
