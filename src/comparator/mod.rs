//! The interface of every keystroke verification method, and its implementations.
//!
//! | [`Method`] | [`Comparator`] | Score |
//! |---|---|---|
//! | `adaptive` | [`Encoder`](crate::encoder::Encoder) | [`Evidence`] |
//! | `paper` | [`PaperEncoder`](crate::encoder::paper::PaperEncoder) | [`Distance`] |
//!
//! A [`Comparator`] checks no input. Recordings go through [`verify_recording`], [`Enrolment`] or [`Scorer`], which apply
//! the [quality gate](crate::quality) first.

mod adaptive;
mod gate;
mod method;
mod paper;
mod paper_stream;
mod recorded;
mod scorer;
mod verification;

pub use adaptive::{AdaptiveFeatures, AdaptiveTemplate};
pub use method::{Method, ParseMethodError};
pub use paper::PaperFeatures;
pub use paper_stream::{PaperStreamVerifier, WindowOutcome};
pub use recorded::{Enrolment, RecordedProbe, verify_recording};
pub use scorer::{PairScorer, Scorer};
pub use verification::{ComparisonFailure, ReplayCheck, Verification};

use crate::encoder::EncoderError;
use crate::keystroke::Stroke;
use crate::{Distance, Evidence};

/// A keystroke verification method: feature extraction, template creation and comparison.
pub trait Comparator {
    /// What the method extracts from one sample. It holds no text and no key order.
    type Features;
    /// One user's biometric reference.
    type Template;
    /// The comparison score, in the method's own unit.
    type Score: ComparisonScore;

    /// Extracts the features of each of `samples`, in order. An entry is `None` if that sample is too short.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if a forward pass fails.
    fn extract_features(&self, samples: &[&[Stroke]]) -> Result<Vec<Option<Self::Features>>, EncoderError>;

    /// Extracts the references of one user's enrolment `sessions`. By default each session is one reference.
    ///
    /// # Errors
    ///
    /// As [`Comparator::extract_features`].
    fn extract_reference_features(&self, sessions: &[&[Stroke]]) -> Result<Vec<Self::Features>, EncoderError> {
        Ok(self.extract_features(sessions)?.into_iter().flatten().collect())
    }

    /// Creates a template from the features of one user's enrolment samples. `None` if `references` is empty.
    fn create_template(&self, references: &[&Self::Features]) -> Option<Self::Template>;

    /// Scores `probe` against `template`. `None` if they are not comparable, such as different kinds of keyboard.
    fn compare(&self, template: &Self::Template, probe: &Self::Features) -> Option<Self::Score>;

    /// The default decision threshold for a single probe. A score equal to it is a match.
    fn match_threshold(&self) -> Self::Score;
}

/// A comparison score with a known direction.
pub trait ComparisonScore: Copy {
    /// The score as a number that is higher for a more similar probe.
    fn to_similarity(self) -> f64;

    /// A strictly increasing map of the similarity into the range below `threshold`. Scores far below it barely change.
    fn limit_below_threshold(self, threshold: Self) -> Self;

    /// As [`ComparisonScore::limit_below_threshold`], into the range that also gives no support to the claimed user. A
    /// score without a neutral value has no such further limit.
    fn limit_below_neutral(self, threshold: Self) -> Self {
        self.limit_below_threshold(threshold)
    }
}

/// The soft minimum `−ln(e^−evidence + e^−upper_bound)`.
fn compute_soft_minimum(evidence: Evidence, upper_bound: f64) -> Evidence {
    Evidence(upper_bound - libm::log1p(libm::exp(upper_bound - evidence.0)))
}

impl ComparisonScore for Evidence {
    fn to_similarity(self) -> f64 {
        self.0
    }

    /// The bound is 0.1 below `threshold`, so that no rounding of the result reaches it.
    fn limit_below_threshold(self, threshold: Self) -> Self {
        compute_soft_minimum(self, threshold.0 - 0.1)
    }

    /// Maps a likelihood ratio `r` to `r / (1 + r)`.
    fn limit_below_neutral(self, _threshold: Self) -> Self {
        compute_soft_minimum(self, 0.0)
    }
}

impl ComparisonScore for Distance {
    fn to_similarity(self) -> f64 {
        -self.0
    }

    /// A smooth maximum of this distance and 1.01 × `threshold`: their 8-norm.
    fn limit_below_threshold(self, threshold: Self) -> Self {
        let lower_bound = 1.01 * threshold.0;
        Self(libm::pow(self.0.powi(8) + lower_bound.powi(8), 1.0 / 8.0))
    }
}
