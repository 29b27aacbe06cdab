//! One student's samples, and the class file that stores them.

use super::ClassError;
use crate::comparator::{AdaptiveFeatures, Comparator};
use crate::encoder::{Embedding, Encoder, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke, samples};
use crate::profile::{ENROLMENT_SAMPLES, is_valid_embedding};
use crate::quality::{QualityIssue, ReplayTrace, check_sample_quality};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
/// The JSON key that identifies a class file. Its value is the format version.
const SIGNATURE_KEY: &str = "keyprint_class_file";

/// A name and embeddings, without text or key order. The first [`ENROLMENT_SAMPLES`] samples are the enrolment, and
/// the rest are probes.
///
/// The serialised field names, here and in [`Embedding`], are the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    #[serde(rename = "keyprint_class_file")]
    format_version: u32,
    name: String,
    simulated: bool,
    /// The id of the encoder that embedded `samples`.
    model: String,
    /// The kind of the first sample, and so of all.
    keyboard: InputKind,
    samples: Vec<Embedding>,
    /// The traces of the samples added since this value was created or parsed. They are never stored.
    #[serde(skip)]
    replay_traces: Vec<ReplayTrace>,
}

/// Students are equal if their class files are.
impl PartialEq for Student {
    fn eq(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }
}

/// Whether a student can be scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudentStatus {
    /// The student lacks a complete enrolment or a probe.
    Incomplete,
    /// The student is included in the round.
    Ready,
    /// Another model embedded the samples. They are kept, but never compared.
    ModelMismatch,
}

impl Student {
    /// Number of samples requested from each student: an enrolment and three probes.
    pub const TARGET_SAMPLES: usize = ENROLMENT_SAMPLES + 3;
    /// Maximum number of samples of one student.
    pub const MAX_SAMPLES: usize = 20;
    /// Maximum length of a name, in characters.
    pub const MAX_NAME_CHARS: usize = 40;
    /// Maximum size of a class file. It is several times that of a file with [`Student::MAX_SAMPLES`].
    pub const MAX_FILE_BYTES: usize = 256 << 10;

    /// Creates a student called `name`, without samples, for `encoder`.
    ///
    /// # Errors
    ///
    /// [`ClassError::InvalidNameLength`] if `name` is blank or longer than [`Student::MAX_NAME_CHARS`].
    pub fn new(name: &str, encoder: &Encoder) -> Result<Self, ClassError> {
        Ok(Self {
            format_version: FORMAT_VERSION,
            name: normalise_name(name)?,
            simulated: false,
            model: encoder.id().to_owned(),
            keyboard: InputKind::Physical,
            samples: Vec::new(),
            replay_traces: Vec::new(),
        })
    }

    /// Creates a student who is marked as simulated, with a sample for each [`SAMPLE_KEYS`] keys of `strokes` that
    /// passes the quality gate.
    ///
    /// # Errors
    ///
    /// As [`Student::new`] and [`Student::add_sample`], except for [`ClassError::Quality`].
    pub fn new_simulated(name: &str, strokes: &[Stroke], encoder: &Encoder) -> Result<Self, ClassError> {
        let mut student = Self { simulated: true, ..Self::new(name, encoder)? };
        for sample in samples(strokes, SAMPLE_KEYS) {
            match student.add_sample(sample, encoder) {
                Ok(()) | Err(ClassError::Quality(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(student)
    }

    /// The name, with its whitespace normalised.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the samples come from a simulated typist.
    pub fn is_simulated(&self) -> bool {
        self.simulated
    }

    /// Number of samples, enrolment and probes together.
    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    /// Whether `encoder` can score this student.
    pub fn get_status(&self, encoder: &Encoder) -> StudentStatus {
        if self.model != encoder.id() {
            StudentStatus::ModelMismatch
        } else if self.samples.len() <= ENROLMENT_SAMPLES {
            StudentStatus::Incomplete
        } else {
            StudentStatus::Ready
        }
    }

    /// Embeds `strokes`, a sample of about [`SAMPLE_KEYS`] keys, and stores it. A sample of fewer than
    /// [`MIN_KEYS`](crate::encoder::MIN_KEYS) keys is ignored.
    ///
    /// # Errors
    ///
    /// [`ClassError::ModelMismatch`], [`ClassError::TooManySamples`], [`ClassError::Quality`],
    /// [`ClassError::KeyboardMismatch`] or [`ClassError::Encoder`]. The student is then unchanged.
    pub fn add_sample(&mut self, strokes: &[Stroke], encoder: &Encoder) -> Result<(), ClassError> {
        if self.model != encoder.id() {
            return Err(ClassError::ModelMismatch { expected: encoder.id().to_owned(), actual: self.model.clone() });
        }
        if self.samples.len() == Self::MAX_SAMPLES {
            return Err(ClassError::TooManySamples { max_samples: Self::MAX_SAMPLES });
        }
        let Some(features) = encoder.extract_features(&[strokes])?.pop().flatten() else { return Ok(()) };
        check_sample_quality(strokes)?;
        let keys: Vec<_> = strokes.iter().copied().filter(|stroke| !stroke.key.is_modifier()).collect();
        if self.is_replay(&keys, &features.embedding) {
            return Err(QualityIssue::ReplayedTiming.into());
        }
        if features.kind != self.keyboard && !self.samples.is_empty() {
            return Err(ClassError::KeyboardMismatch { expected: self.keyboard, actual: features.kind });
        }
        self.keyboard = features.kind;
        self.samples.push(features.embedding);
        self.replay_traces.push(ReplayTrace::new(&keys));
        Ok(())
    }

    /// Whether a sample with the non-modifier strokes `keys` repeats an earlier one. Parsed samples have no trace, so
    /// only an equal `embedding` shows a copy of those.
    fn is_replay(&self, keys: &[Stroke], embedding: &Embedding) -> bool {
        self.samples.contains(embedding) || ReplayTrace::contains_replay(keys, &self.replay_traces)
    }

    /// Serialises the class file. It is JSON, so that a student can inspect what they submit.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every map key is a string")
    }

    /// Parses and validates the class file `json`, from any model. Dimensions are checked if the model is `encoder`'s.
    ///
    /// # Errors
    ///
    /// [`ClassError::MissingSignature`], [`ClassError::UnsupportedFormat`], [`ClassError::InvalidJson`],
    /// [`ClassError::TooManySamples`], [`ClassError::InvalidSample`] or [`ClassError::InvalidNameLength`].
    pub fn from_json(json: &str, encoder: &Encoder) -> Result<Self, ClassError> {
        #[derive(Deserialize)]
        struct Header {
            keyprint_class_file: u32,
        }
        if !json.contains(SIGNATURE_KEY) {
            return Err(ClassError::MissingSignature);
        }
        let version = serde_json::from_str::<Header>(json)?.keyprint_class_file;
        if version > FORMAT_VERSION {
            return Err(ClassError::UnsupportedFormat { max_version: FORMAT_VERSION, actual: version });
        }
        let student: Self = serde_json::from_str(json)?;
        if student.samples.len() > Self::MAX_SAMPLES {
            return Err(ClassError::TooManySamples { max_samples: Self::MAX_SAMPLES });
        }
        let is_valid = |sample: &Embedding| {
            let dimensions = if student.model == encoder.id() { encoder.dimensions() } else { sample.values.len() };
            is_valid_embedding(sample, dimensions)
        };
        if let Some(index) = student.samples.iter().position(|sample| !is_valid(sample)) {
            return Err(ClassError::InvalidSample { index });
        }
        Ok(Self { name: normalise_name(&student.name)?, ..student })
    }

    /// The features of each sample, in typing order.
    pub(super) fn to_features(&self) -> Vec<AdaptiveFeatures> {
        self.samples.iter().cloned().map(|embedding| AdaptiveFeatures { embedding, kind: self.keyboard }).collect()
    }

    /// Compares the first embeddings, which are never equal for different typing.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        !self.samples.is_empty() && self.samples.first() == other.samples.first()
    }

    /// Takes the samples of `copy` if it has more.
    pub(super) fn merge_copy(&mut self, copy: Self) {
        if copy.samples.len() > self.samples.len() {
            self.samples = copy.samples;
        }
    }

    /// Sets the name to `"{base_name} ({number})"`, with `base_name` truncated to fit [`Student::MAX_NAME_CHARS`].
    pub(super) fn set_numbered_name(&mut self, base_name: &str, number: usize) {
        let suffix = format!(" ({number})");
        self.name = base_name.chars().take(Self::MAX_NAME_CHARS - suffix.len()).chain(suffix.chars()).collect();
    }
}

/// Trims `name`, collapses its inner whitespace, and checks its length.
fn normalise_name(name: &str) -> Result<String, ClassError> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let char_count = name.chars().count();
    if !(1..=Student::MAX_NAME_CHARS).contains(&char_count) {
        return Err(ClassError::InvalidNameLength { max_chars: Student::MAX_NAME_CHARS, actual: char_count });
    }
    Ok(name)
}
