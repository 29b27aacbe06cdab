//! The result of comparing one probe with one enrolment.

use super::ComparisonScore;
use crate::quality::QualityIssue;

/// A comparison score `S`, the decision at the default threshold, and every cause that overrides them.
///
/// A timing fault (the unit, clock or order of times) on either side gives no score. Any other [`QualityIssue`] gives a
/// score that is limited to below the threshold, with the order of scores preserved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verification<S> {
    /// `None` with a timing fault or a `failure`.
    pub score: Option<S>,
    /// Whether `score` reaches the default threshold. It is never true with an issue or a `failure`.
    pub is_match: bool,
    /// The issue of the enrolment as a whole, for the probe's kind of keyboard.
    pub enrolment_issue: Option<QualityIssue>,
    /// The issue of the probe.
    pub probe_issue: Option<QualityIssue>,
    /// Why there is no score, if the cause is not a timing fault.
    pub failure: Option<ComparisonFailure>,
}

impl<S: ComparisonScore> Verification<S> {
    /// The enrolment's issue, then the probe's.
    pub fn iter_issues(&self) -> impl Iterator<Item = QualityIssue> + use<S> {
        self.enrolment_issue.into_iter().chain(self.probe_issue)
    }

    /// The same result, with the score as [`ComparisonScore::to_similarity`] gives it.
    pub(super) fn to_similarity(self) -> Verification<f64> {
        let Self { score, is_match, enrolment_issue, probe_issue, failure } = self;
        Verification { score: score.map(S::to_similarity), is_match, enrolment_issue, probe_issue, failure }
    }
}

/// Why a probe and an enrolment without timing faults can't be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComparisonFailure {
    /// The enrolment has too few keys for a template.
    EnrolmentTooShort,
    /// The probe has too few keys for feature extraction.
    ProbeTooShort,
    /// The enrolment has no samples from the probe's kind of keyboard.
    KeyboardMismatch,
}

/// When to search the enrolment for a copy of the probe. The search costs far more than the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayCheck {
    /// For every scored pair, so that a copy is reported even if it would not match.
    Always,
    /// Only if the pair would otherwise match. The decision is the same as with [`ReplayCheck::Always`].
    IfMatch,
    /// Not at all, so a copy can match. For the zero-effort impostor trials of an evaluation.
    Never,
}
