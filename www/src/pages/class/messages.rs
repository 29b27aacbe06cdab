//! The plain-language text of each class error.

use keyprint::classroom::{Class, ClassError, Student};
use keyprint::quality::QualityIssue;

pub const MODEL_MISMATCH: &str =
    "this person's samples were made by another release's model, and new ones can't be compared with them";

/// Returns a clause in lower case, for use after a colon.
pub fn describe_error(error: &ClassError) -> String {
    match error {
        ClassError::InvalidNameLength { max_chars, .. } => format!("a name needs from 1 to {max_chars} characters"),
        ClassError::TooManyStudents { max_students } => {
            format!("the class is full: the limit is {max_students} people")
        }
        ClassError::TooManySamples { max_samples } => format!("the limit is {max_samples} samples for each person"),
        ClassError::KeyboardMismatch { .. } => {
            "this person began on another kind of keyboard, and touch and physical keyboards can't be compared".into()
        }
        ClassError::Quality(issue) => describe_quality_issue(*issue).into(),
        ClassError::ModelMismatch { .. } => MODEL_MISMATCH.into(),
        ClassError::FileTooLarge { .. } => format!(
            "it is too large to be a class file: the limit is {} kB, or {} MB for a zip",
            Student::MAX_FILE_BYTES >> 10,
            Class::MAX_UPLOAD_BYTES >> 20
        ),
        ClassError::TooManyFiles { max_files, .. } => format!("there are more than {max_files} files"),
        ClassError::MissingSignature => {
            "it is not a class file: those come from the button “Save my file” of the class round".into()
        }
        ClassError::UnsupportedFormat { actual, .. } => {
            format!("it is in format {actual}, which needs a newer release of Keyprint")
        }
        ClassError::InvalidJson(cause) => format!("it is damaged: {cause}"),
        ClassError::InvalidZip(cause) => format!("it is damaged: {cause}"),
        ClassError::InvalidSample { index } => {
            format!("it is damaged: sample {} is not as Keyprint writes it", index + 1)
        }
        ClassError::Encoder(cause) => cause.to_string(),
    }
}

fn describe_quality_issue(issue: QualityIssue) -> &'static str {
    match issue {
        QualityIssue::NonFiniteTime | QualityIssue::ReleaseBeforePress { .. } => {
            "the browser gave impossible times for them. Try another browser"
        }
        QualityIssue::WrongTimeUnit { .. } => "they came far too quickly or too slowly to be typing",
        QualityIssue::CoarseClock => {
            "this browser's clock is too coarse to time keys. Turn off its fingerprinting protection, or try another \
             browser"
        }
        QualityIssue::UnknownKeys { .. } => "the browser did not say which keys most of them were",
        QualityIssue::UnusualText => "they were mostly digits, or one key or word repeated. Type ordinary sentences",
        QualityIssue::MachineRegular => "they came as evenly or as fast as a machine's. Type as you usually do",
        QualityIssue::ReplayedTiming => "their timing is a copy of this person's earlier typing",
    }
}
