//! Assembles samples, across pages if need be, and passes them to enrolment or to the template update.

use super::Authenticator;
use crate::comparator::AdaptiveFeatures;
use crate::encoder::{Embedding, MATCH_THRESHOLD, MIN_KEYS, SAMPLE_KEYS};
use crate::keystroke::InputKind;
use crate::profile::{Gallery, GalleryId};
use crate::quality::check_sample_quality;
use crate::trust::enrolment::{Enrolment, Phase, SampleOutcome};
use crate::trust::matcher::ProfileScore;
use crate::trust::session::Session;
use crate::trust::{ScoredSample, State};

impl Authenticator {
    /// Processes the sample that the last key completed, if any, and returns it if it passed the quality gate.
    pub(super) fn process_due_sample(&mut self) -> Option<ScoredSample> {
        if !self.state.enrolment.is_active() && !self.profile().is_enrolled() {
            self.buffer.end_sample();
            self.is_sample_invalid = false;
        }
        let is_due =
            self.count_partial_sample_keys() >= SAMPLE_KEYS && self.buffer.get_sample_strokes().len() >= MIN_KEYS;
        let sample = if is_due { self.complete_sample() } else { None };
        if self.buffer.is_trace_due() {
            self.store_trace(false);
        }
        if self.state.enrolment.is_active() && self.is_learning {
            let partial_key_count = self.count_partial_sample_keys().min(SAMPLE_KEYS - 1);
            self.state.enrolment.record_progress(self.count_enrolment_samples() * SAMPLE_KEYS + partial_key_count);
        }
        sample
    }

    /// Returns the embedding of the sample that is being typed. This page's keys are left out if they fail the gate.
    pub(super) fn embed_partial_sample(&self) -> Option<Embedding> {
        let on_this_page = self.embed_sample_strokes();
        Embedding::merge(self.state.partial_sample.iter().chain(&on_this_page))
    }

    /// Returns the samples of the enrolment that is under way or unfinished, in the order typed.
    fn get_enrolment_samples(&self) -> Vec<AdaptiveFeatures> {
        let Some(gallery) = self.find_unfinished_gallery() else { return self.state.keyboard_samples.clone() };
        let samples = gallery.embeddings().into_iter();
        samples.map(|embedding| AdaptiveFeatures { embedding, kind: gallery.kind() }).collect()
    }

    pub(super) fn count_enrolment_samples(&self) -> usize {
        self.find_unfinished_gallery().map_or(self.state.keyboard_samples.len(), |gallery| gallery.samples().count())
    }

    /// Cleans up after the permission for `phase` has ended with its enrolment unfinished.
    pub(super) fn finish_phase(&mut self, phase: Phase) {
        match phase {
            Phase::Inactive => {}
            Phase::First => {
                self.state.partial_sample = self.embed_partial_sample();
                self.buffer.end_sample();
            }
            Phase::AddingKeyboard => {
                self.state.keyboard_samples.clear();
                self.discard_keys();
            }
        }
    }

    /// Another tab has completed the profile, so this one's permission and keys are void.
    pub(super) fn end_first_enrolment(&mut self) {
        self.state.enrolment = Enrolment::default();
        self.discard_keys();
    }

    fn find_unfinished_gallery(&self) -> Option<&Gallery> {
        let is_enrolled = self.profile().is_enrolled();
        self.matcher.iter_galleries().find(|gallery| !is_enrolled && gallery.samples().next().is_some())
    }

    fn count_partial_sample_keys(&self) -> usize {
        let earlier_key_count = self.state.partial_sample.as_ref().map_or(0, |embedding| embedding.keys as usize);
        earlier_key_count + self.buffer.get_sample_strokes().len()
    }

    fn embed_sample_strokes(&self) -> Option<Embedding> {
        let strokes = self.buffer.get_sample_strokes();
        if self.is_sample_invalid || self.state.flags.blocks_match() || check_sample_quality(strokes).is_err() {
            return None;
        }
        let features = self.extract_features(strokes)?;
        (features.kind == self.get_input_kind()).then_some(features.embedding)
    }

    fn complete_sample(&mut self) -> Option<ScoredSample> {
        let on_this_page = self.embed_sample_strokes();
        self.buffer.end_sample();
        self.is_sample_invalid = false;
        let Some(on_this_page) = on_this_page else {
            self.state.updater.clear_pending_samples();
            return None;
        };
        let embedding = match self.state.partial_sample.take() {
            Some(earlier) => Embedding::merge([&earlier, &on_this_page])?,
            None => on_this_page,
        };
        let features = AdaptiveFeatures { embedding, kind: self.get_input_kind() };
        let score = self.matcher.compare(&features);

        let is_match = self.state.session.state() == State::Match;
        let phase = self.state.enrolment.phase();
        self.store_trace(self.is_learning && (is_match || phase == Phase::First));
        match score {
            _ if !self.is_learning => {}
            _ if phase != Phase::Inactive => self.enrol_sample(features.clone(), phase),
            Some(score) if is_match => self.update_template(features.clone(), score),
            _ => self.state.updater.clear_pending_samples(),
        }
        Some(ScoredSample { features, evidence: score.map(|score| score.evidence) })
    }

    /// Stores the trace of the latest keys: in the profile if `is_owner`, and otherwise in the session.
    fn store_trace(&mut self, is_owner: bool) {
        let Some(trace) = self.buffer.take_trace() else { return };
        if is_owner {
            self.matcher.update_profile(|profile, _| profile.add_trace(trace));
        } else {
            self.state.add_recent_trace(trace);
        }
    }

    fn enrol_sample(&mut self, sample: AdaptiveFeatures, phase: Phase) {
        let earlier_samples = self.get_enrolment_samples();
        let kind = earlier_samples.first().map_or(sample.kind, |first| first.kind);
        let mut embeddings: Vec<_> = earlier_samples.into_iter().map(|earlier| earlier.embedding).collect();
        embeddings.push(sample.embedding.clone());
        let outcome = if sample.kind == kind {
            self.state.enrolment.process_sample(&self.matcher.compute_split_scores(&embeddings, kind))
        } else {
            self.state.enrolment.process_incomparable_sample(embeddings.len() - 1)
        };

        match (phase, outcome) {
            (Phase::First, SampleOutcome::Rejected { retained_count }) => {
                self.matcher.update_profile(|profile, model| {
                    profile.truncate_enrolment(GalleryId { model, kind, keyboard: 0 }, retained_count);
                })
            }
            (Phase::First, _) => self.matcher.update_profile(|profile, model| {
                let id = GalleryId { model, kind, keyboard: 0 };
                profile.add_sample(id, sample.embedding.clone(), true);
                if outcome == SampleOutcome::Completed {
                    profile.complete_gallery(id);
                }
            }),
            (_, SampleOutcome::Rejected { retained_count }) => self.state.keyboard_samples.truncate(retained_count),
            (_, SampleOutcome::Accepted) => self.state.keyboard_samples.push(sample.clone()),
            (_, SampleOutcome::Completed) => self.add_keyboard_gallery(embeddings, kind),
        }
        match outcome {
            SampleOutcome::Accepted => {}
            SampleOutcome::Rejected { retained_count } => {
                self.state.enrolment.reset_progress(retained_count * SAMPLE_KEYS)
            }
            SampleOutcome::Completed => {
                self.store_visit(&sample.embedding);
                // No probe may share keys with the gallery that was just made of them.
                self.discard_keys();
                self.state.session = Session::new(self.state.session.strictness());
                self.state.session.set_context_evidence(self.context.evidence());
            }
        }
    }

    /// Typing that a gallery already matches joins it, so that repeated calls do not evict the other keyboards.
    fn add_keyboard_gallery(&mut self, embeddings: Vec<Embedding>, kind: InputKind) {
        let score = Embedding::merge(&embeddings)
            .and_then(|embedding| self.matcher.compare(&AdaptiveFeatures { embedding, kind }));
        let matching_keyboard = score.filter(|score| score.evidence >= MATCH_THRESHOLD).map(|score| score.keyboard);
        self.state.keyboard_samples.clear();
        self.matcher.update_profile(|profile, model| {
            let keyboard = matching_keyboard.unwrap_or_else(|| profile.find_unused_keyboard());
            let id = GalleryId { model, kind, keyboard };
            embeddings.into_iter().for_each(|embedding| profile.add_sample(id, embedding, true));
            profile.complete_gallery(id);
        });
    }

    fn update_template(&mut self, sample: AdaptiveFeatures, score: ProfileScore) {
        let AdaptiveFeatures { embedding, kind } = sample;
        let Some(confirmed) = self.state.updater.process_sample(embedding, score.evidence, score.keyboard) else {
            return;
        };
        self.store_visit(&confirmed.embedding);
        self.matcher.update_profile(|profile, model| {
            let id = GalleryId { model, kind, keyboard: confirmed.keyboard };
            profile.add_sample(id, confirmed.embedding, confirmed.is_vouched);
        });
    }

    /// Records the host's context as the owner's, on the evidence of the learned `sample`.
    fn store_visit(&mut self, sample: &Embedding) {
        if let Some(events) = self.context.take_visit() {
            self.matcher.update_profile(|profile, _| profile.add_visit(events, sample));
        }
    }
}
