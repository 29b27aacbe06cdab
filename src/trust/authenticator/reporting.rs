//! Reads an authenticator's state, and changes nothing.

use super::Authenticator;
use crate::Evidence;
use crate::comparator::AdaptiveFeatures;
use crate::encoder::{Embedding, SAMPLE_KEYS};
use crate::keystroke::InputKind;
use crate::profile::{ENROLMENT_SAMPLES, Gallery};
use crate::trust::{Assessment, Reason, State};

/// The lowest risk while a flag indicates automation.
const AUTOMATION_RISK: f64 = 0.9;

impl Authenticator {
    /// Returns the verdict on the present typist.
    pub fn assessment(&self) -> Assessment {
        let state = self.get_state();
        let evidence = self.state.session.compute_evidence();
        let reasons = self.collect_reasons(state);
        let min_risk = if reasons.iter().any(|reason| reason.is_automation()) { AUTOMATION_RISK } else { 0.0 };
        Assessment {
            state,
            risk: (1.0 / (1.0 + libm::exp(evidence.0))).max(min_risk),
            confidence: self.state.session.compute_confidence(),
            evidence,
            keys: self.key_count,
            reasons,
            model: self.encoder().id().to_owned(),
            progress: self.compute_progress(),
        }
    }

    /// Returns [`Assessment::state`] alone.
    pub fn get_state(&self) -> State {
        let is_enrolling = self.state.enrolment.is_active();
        if is_enrolling && !self.state.flags.has_unusable_timing() {
            State::Enrolling
        } else if is_enrolling || self.profile().is_enrolled() {
            self.state.session.state()
        } else {
            State::Unenrolled
        }
    }

    /// Returns the kind of input in use. Before the first keys, it is that of the most recently updated gallery.
    pub fn get_input_kind(&self) -> InputKind {
        let latest_kind = || self.profile().galleries().iter().find(|gallery| gallery.is_complete()).map(Gallery::kind);
        self.state.kind.or_else(latest_kind).unwrap_or(InputKind::Physical)
    }

    /// Returns the embeddings of the most recently updated gallery of `kind`, complete or not.
    pub fn get_gallery_embeddings(&self, kind: InputKind) -> Vec<Embedding> {
        self.matcher
            .iter_galleries()
            .find(|gallery| gallery.kind() == kind)
            .map(Gallery::embeddings)
            .unwrap_or_default()
    }

    /// Compares an `embedding` of this model with the profile, or returns `None` if `kind` is not enrolled.
    pub fn score_embedding(&self, embedding: &Embedding, kind: InputKind) -> Option<Evidence> {
        self.matcher.compare(&AdaptiveFeatures { embedding: embedding.clone(), kind }).map(|score| score.evidence)
    }

    fn collect_reasons(&self, state: State) -> Vec<Reason> {
        let session = &self.state.session;
        let kind = self.get_input_kind();
        let has_template = self.matcher.has_template(kind);
        let lacks_template = !has_template && !self.state.enrolment.is_active() && self.profile().is_enrolled();
        let has_gallery =
            self.profile().galleries().iter().any(|gallery| gallery.is_complete() && gallery.kind() == kind);
        let is_undecided = state == State::Undecided;
        let conditions = [
            (Reason::ModelChanged, lacks_template && has_gallery),
            (Reason::OtherKeyboard, lacks_template && !has_gallery),
            (Reason::UnfamiliarContext, self.context.evidence().is_some_and(|evidence| evidence.0 < 0.0)),
            (Reason::Idle, is_undecided && session.is_idle()),
            (Reason::TooFewKeys, state == State::Enrolling || is_undecided && !session.has_enough_keys()),
        ];
        let mut reasons: Vec<_> =
            conditions.into_iter().filter_map(|(reason, holds)| holds.then_some(reason)).collect();
        reasons.extend(self.state.flags.iter());
        reasons.extend(self.state.enrolment.reason().filter(|_| state != State::Match));
        reasons.sort_unstable();
        reasons.dedup();
        reasons
    }

    fn compute_progress(&self) -> f64 {
        if self.profile().is_enrolled() && !self.state.enrolment.is_active() {
            return 1.0;
        }
        let enrolment_key_count = ENROLMENT_SAMPLES * SAMPLE_KEYS;
        let key_count = self.state.enrolment.progress_key_count().max(self.count_enrolment_samples() * SAMPLE_KEYS);
        key_count.min(enrolment_key_count - 1) as f64 / enrolment_key_count as f64
    }
}
