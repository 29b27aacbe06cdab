//! Verification of finished recordings by any [`Comparator`], behind the quality gate.
//!
//! Probes and enrolments keep strokes in memory for the replay check, so neither implements `Debug` or `Serialize`.

use super::gate::{check_enrolment, check_probe, find_majority_issue, is_timing_fault, select_replay_excerpts};
use super::{Comparator, ComparisonFailure, ComparisonScore, ReplayCheck, Verification};
use crate::encoder::EncoderError;
use crate::keystroke::{InputKind, Stroke, concatenate};
use crate::quality::{QualityIssue, is_copied_from};

/// Enrols one user on `enrolment_sessions` and verifies `probe` against them, with [`ReplayCheck::Always`].
///
/// # Errors
///
/// As [`Comparator::extract_features`]. A quality issue is part of the [`Verification`], not an error.
pub fn verify_recording<C: Comparator>(
    comparator: &C,
    enrolment_sessions: &[&[Stroke]],
    probe: &[Stroke],
) -> Result<Verification<C::Score>, EncoderError> {
    let enrolment = Enrolment::from_sessions(comparator, enrolment_sessions)?;
    let probes = RecordedProbe::from_sessions(comparator, &[probe])?;
    Ok(enrolment.verify(comparator, &probes[0], ReplayCheck::Always))
}

/// One recorded session, checked for quality and ready for comparison by `C`.
pub struct RecordedProbe<C: Comparator> {
    /// `None` if the session is too short.
    pub(crate) features: Option<C::Features>,
    kind: InputKind,
    issue: Option<QualityIssue>,
    replay_excerpts: Vec<Vec<Stroke>>,
}

impl<C: Comparator> RecordedProbe<C> {
    /// Creates a probe from each of `sessions`, in order.
    ///
    /// # Errors
    ///
    /// As [`Comparator::extract_features`].
    pub fn from_sessions(comparator: &C, sessions: &[&[Stroke]]) -> Result<Vec<Self>, EncoderError> {
        let create_probe = |(features, session): (_, &&[Stroke])| Self {
            features,
            kind: InputKind::of(session),
            issue: check_probe(session),
            replay_excerpts: select_replay_excerpts(session),
        };
        Ok(comparator.extract_features(sessions)?.into_iter().zip(sessions).map(create_probe).collect())
    }

    /// Creates a probe from stored `features` of input of `kind`, such as the cohort's. They have no times to check.
    pub(super) fn from_features(features: C::Features, kind: InputKind) -> Self {
        Self { features: Some(features), kind, issue: None, replay_excerpts: Vec::new() }
    }

    /// Frees the strokes, which disables the replay check for this probe.
    pub(crate) fn without_strokes(self) -> Self {
        Self { replay_excerpts: Vec::new(), ..self }
    }

    /// The issue with the unit, clock or order of this probe's times, if there is one.
    pub(crate) fn get_timing_fault(&self) -> Option<QualityIssue> {
        self.issue.filter(|&issue| is_timing_fault(issue))
    }
}

/// One user's template, created by `C` from the recorded samples that have no timing fault.
pub struct Enrolment<C: Comparator> {
    template: Option<C::Template>,
    threshold: C::Score,
    /// For each [`InputKind`] that the enrolment has, the result of its quality checks.
    quality_results: [Option<Result<(), QualityIssue>>; 2],
    /// All sessions, concatenated, for the replay check.
    strokes: Vec<Stroke>,
}

impl<C: Comparator> Enrolment<C> {
    /// Enrols one user on `sessions`. Samples with a timing fault are left out. Any other issue applies to the
    /// enrolment only if it affects the whole, or most samples, of one kind of keyboard.
    ///
    /// # Errors
    ///
    /// As [`Comparator::extract_reference_features`]. Quality issues are reported by [`Enrolment::verify`].
    pub fn from_sessions(comparator: &C, sessions: &[&[Stroke]]) -> Result<Self, EncoderError> {
        let checked = check_enrolment(sessions);
        let usable_sessions: Vec<_> = checked.sessions.iter().map(Vec::as_slice).collect();
        let references = comparator.extract_reference_features(&usable_sessions)?;
        Ok(Self {
            template: comparator.create_template(&references.iter().collect::<Vec<_>>()),
            threshold: comparator.match_threshold(),
            quality_results: checked.results,
            strokes: concatenate(sessions),
        })
    }

    /// Enrols one user on `probes` as samples, and leaves out those with a timing fault. It has no replay check.
    pub(crate) fn from_probes(comparator: &C, probes: &[&RecordedProbe<C>]) -> Self {
        let usable_probes =
            probes.iter().filter(|probe| probe.features.is_some() && probe.get_timing_fault().is_none());
        let quality_results = InputKind::ALL.map(|kind| {
            let probes_of_kind = usable_probes.clone().filter(|probe| probe.kind == kind);
            let issues: Vec<_> = probes_of_kind.map(|probe| probe.issue).collect();
            (!issues.is_empty()).then(|| find_majority_issue(&issues).map_or(Ok(()), Err))
        });
        let references: Vec<_> = usable_probes.filter_map(|probe| probe.features.as_ref()).collect();
        let template = comparator.create_template(&references);
        Self { template, threshold: comparator.match_threshold(), quality_results, strokes: Vec::new() }
    }

    /// Whether any sample was usable.
    pub(super) fn has_template(&self) -> bool {
        self.template.is_some()
    }

    /// The timing fault that made all samples of one kind of keyboard unusable, if there is one.
    pub(super) fn get_timing_fault(&self) -> Option<QualityIssue> {
        let mut issues = self.quality_results.iter().filter_map(|&result| result?.err());
        issues.find(|&issue| is_timing_fault(issue))
    }

    /// Compares `probe` with this enrolment. `comparator` must be the one that created both.
    pub fn verify(
        &self,
        comparator: &C,
        probe: &RecordedProbe<C>,
        replay_check: ReplayCheck,
    ) -> Verification<C::Score> {
        self.verify_with(probe, replay_check, |template, features| comparator.compare(template, features))
    }

    /// As [`Enrolment::verify`], with `compare` instead of [`Comparator::compare`].
    pub(crate) fn verify_with(
        &self,
        probe: &RecordedProbe<C>,
        replay_check: ReplayCheck,
        compare: impl FnOnce(&C::Template, &C::Features) -> Option<C::Score>,
    ) -> Verification<C::Score> {
        let mut verification = Verification {
            score: None,
            is_match: false,
            enrolment_issue: self.get_issue(probe.kind),
            probe_issue: probe.issue,
            failure: None,
        };
        if verification.iter_issues().any(is_timing_fault) {
            return verification;
        }
        let comparison = match (&self.template, &probe.features) {
            (None, _) => Err(ComparisonFailure::EnrolmentTooShort),
            (_, None) => Err(ComparisonFailure::ProbeTooShort),
            (Some(template), Some(features)) => compare(template, features).ok_or(ComparisonFailure::KeyboardMismatch),
        };
        let score = match comparison {
            Ok(score) => score,
            Err(failure) => return Verification { failure: Some(failure), ..verification },
        };

        let reaches_threshold = score.to_similarity() >= self.threshold.to_similarity();
        let needs_replay_check = match replay_check {
            ReplayCheck::Always => true,
            ReplayCheck::IfMatch => reaches_threshold && verification.enrolment_issue.is_none(),
            ReplayCheck::Never => false,
        };
        if needs_replay_check && probe.issue.is_none() && self.contains_copy_of(probe) {
            verification.probe_issue = Some(QualityIssue::ReplayedTiming);
        }
        let score = match (verification.enrolment_issue, verification.probe_issue) {
            (None, None) => return Verification { score: Some(score), is_match: reaches_threshold, ..verification },
            // All typists look alike against a non-prose enrolment, and a copy says nothing about who submitted it.
            (Some(QualityIssue::UnusualText | QualityIssue::UnknownKeys { .. }), _)
            | (_, Some(QualityIssue::ReplayedTiming)) => score.limit_below_neutral(self.threshold),
            // Real typists produce these samples, and their scores still separate genuine from impostor trials.
            _ => score.limit_below_threshold(self.threshold),
        };
        Verification { score: Some(score), ..verification }
    }

    /// The issue of the samples of `kind` or, without any, of the other kind. A fault can make a physical keyboard look
    /// soft, and the paper's method compares across kinds.
    fn get_issue(&self, kind: InputKind) -> Option<QualityIssue> {
        let any_result = self.quality_results.iter().flatten().next().copied();
        self.quality_results[kind as usize].or(any_result)?.err()
    }

    fn contains_copy_of(&self, probe: &RecordedProbe<C>) -> bool {
        probe.replay_excerpts.iter().any(|excerpt| is_copied_from(excerpt, &self.strokes))
    }
}
