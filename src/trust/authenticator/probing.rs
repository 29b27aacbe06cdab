//! Passes the latest keys through the quality gate and the comparator into the session.

use super::Authenticator;
use crate::comparator::{AdaptiveFeatures, Comparator};
use crate::encoder::{MIN_KEYS, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke};
use crate::quality::{QualityIssue, ReplayTrace, ReplayVerdict, STEP_KEYS, check_sample_quality};
use crate::trust::keystroke_buffer::{PROBE_KEYS, ProbeSpan};
use crate::trust::template_update::TemplateUpdater;
use crate::trust::{Reason, State};

impl Authenticator {
    pub(super) fn detect_replay(&mut self) {
        let window = self.buffer.get_last(ReplayTrace::WINDOW_KEYS);
        let traces = self.profile().iter_traces().chain(&self.state.recent_traces);
        match ReplayTrace::detect_replay(window, traces) {
            ReplayVerdict::New => {}
            // A replay lines up with its trace only at every `STEP_KEYS`th key, and may stray from it for a step.
            ReplayVerdict::Suspected => self.state.session.defer_match(2 * STEP_KEYS),
            // Repeating one key gives regular timings, which resemble any earlier run of that kind.
            ReplayVerdict::Detected if self.has_repeated_keys() => {}
            ReplayVerdict::Detected => self.raise_flag(Reason::ReplayedTiming),
        }
    }

    /// Scores the probe that the last key completed, if any.
    pub(super) fn score_due_probe(&mut self) {
        let Some((probe, span)) = self.buffer.get_due_probe() else { return };
        let probe = probe.to_vec();
        let issue = check_sample_quality(&probe).err();
        if let Some(issue) = issue {
            self.report_issue(issue);
        }
        // Machine-regular keys are still scored, since they may count against the owner.
        let is_scorable = matches!(issue, None | Some(QualityIssue::MachineRegular));
        let latest_kind = InputKind::of(self.buffer.get_last(MIN_KEYS));
        let kind = if is_scorable { *self.state.kind.get_or_insert(latest_kind) } else { self.get_input_kind() };
        if is_scorable && latest_kind != kind && InputKind::of(self.buffer.get_last(SAMPLE_KEYS)) != kind {
            return self.switch_input_kind(latest_kind);
        }
        if self.state.enrolment.is_active() {
            return;
        }
        if is_scorable && latest_kind == kind && self.matcher.has_template(kind) {
            self.score_probe(&probe, span);
        } else {
            self.state.session.skip_probe(span);
        }
        if self.state.session.state() == State::Mismatch {
            self.state.updater = TemplateUpdater::default();
        } else if self.state.session.compute_evidence().0 <= 0.0 {
            self.state.updater.clear_pending_samples();
        }
    }

    /// Extracts the features of `strokes`, or returns `None` if there are too few or the encoder fails.
    pub(super) fn extract_features(&self, strokes: &[Stroke]) -> Option<AdaptiveFeatures> {
        let features = self.encoder().extract_features(&[strokes]).ok()?.pop().flatten()?;
        features.embedding.values.iter().all(|value| value.is_finite()).then_some(features)
    }

    fn has_repeated_keys(&self) -> bool {
        check_sample_quality(self.buffer.get_last(PROBE_KEYS)) == Err(QualityIssue::UnusualText)
    }

    fn score_probe(&mut self, probe: &[Stroke], span: ProbeSpan) {
        let Some(features) = self.extract_features(probe) else { return self.raise_flag(Reason::EncoderFailed) };
        let score = self.matcher.compare(&features).filter(|_| features.kind == self.get_input_kind());
        match score {
            Some(score) if self.state.flags.blocks_match() => {
                self.state.session.add_suspect_score(score.evidence, span)
            }
            Some(score) => self.state.session.add_score(score.evidence, span),
            None => self.state.session.skip_probe(span),
        }
    }

    fn report_issue(&mut self, issue: QualityIssue) {
        match issue {
            // A burst of Backspace is left unscored, but it is ordinary and needs no reason.
            QualityIssue::UnusualText if check_sample_quality(self.buffer.get_last(SAMPLE_KEYS)).is_ok() => return,
            // A tool that types with no delay can't be told from a recording in seconds.
            QualityIssue::WrongTimeUnit { median_interval } if median_interval.0 < 1000.0 => {
                self.raise_flag(Reason::MachineRegular);
            }
            _ => {}
        }
        self.raise_flag(issue.into());
    }

    /// Samples of different kinds are never compared, so no evidence for the owner carries over. A mismatch does.
    fn switch_input_kind(&mut self, kind: InputKind) {
        self.state.kind = Some(kind);
        self.state.session.withdraw_match();
        self.discard_keys();
    }
}
