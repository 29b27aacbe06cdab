//! Imports class files, singly or in a zip such as a learning platform exports.

use super::{AddOutcome, Class, ClassError, Student};
use crate::dataset::{decode_text, is_hidden};
use crate::encoder::Encoder;
use std::io::{Cursor, Read};
use zip::ZipArchive;
use zip::result::ZipError;

/// One imported file's path, and its outcome.
pub type FileOutcome = (String, Result<AddOutcome, ClassError>);

impl Class {
    /// Maximum number of files in one import, and of entries in one zip.
    pub const MAX_FILES: usize = 5 * Self::MAX_STUDENTS;
    /// Maximum size of a file or zip that a caller should read for [`Class::import_submission`].
    pub const MAX_UPLOAD_BYTES: usize = 20 << 20;

    /// Adds the student in the class file `bytes`, or each student if it is a zip. `path` labels the outcomes. An
    /// invalid file does not affect the others.
    pub fn import_submission(&mut self, path: &str, bytes: &[u8], encoder: &Encoder) -> Vec<FileOutcome> {
        if !bytes.starts_with(b"PK") {
            return vec![(path.to_owned(), self.import_file(bytes, encoder))];
        }
        let mut zip = match open_zip(bytes) {
            Ok(zip) => zip,
            Err(error) => return vec![(path.to_owned(), Err(error))],
        };
        let indices = 0..zip.len();
        let import_entry = |index| match read_entry(&mut zip, index) {
            Ok(entry) => entry.map(|(name, bytes)| (format!("{path}/{name}"), self.import_file(&bytes, encoder))),
            Err(error) => Some((path.to_owned(), Err(error.into()))),
        };
        indices.filter_map(import_entry).collect()
    }

    fn import_file(&mut self, bytes: &[u8], encoder: &Encoder) -> Result<AddOutcome, ClassError> {
        if bytes.len() > Student::MAX_FILE_BYTES {
            return Err(ClassError::FileTooLarge { max_bytes: Student::MAX_FILE_BYTES });
        }
        let json = std::io::read_to_string(decode_text(bytes)).expect("a slice always decodes to valid UTF-8");
        self.add_student(Student::from_json(&json, encoder)?)
    }
}

fn open_zip(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, ClassError> {
    let zip = ZipArchive::new(Cursor::new(bytes))?;
    if zip.len() > Class::MAX_FILES {
        return Err(ClassError::TooManyFiles { max_files: Class::MAX_FILES, actual: zip.len() });
    }
    Ok(zip)
}

/// The name and bytes of the entry at `index`, or `None` for a directory or hidden file. It reads one byte more than
/// [`Student::MAX_FILE_BYTES`] at most.
fn read_entry(zip: &mut ZipArchive<Cursor<&[u8]>>, index: usize) -> Result<Option<(String, Vec<u8>)>, ZipError> {
    let entry = zip.by_index(index)?;
    let name = entry.name()?.into_owned();
    if !entry.is_file() || name.split('/').any(is_hidden) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    entry.take(Student::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Some((name, bytes)))
}
