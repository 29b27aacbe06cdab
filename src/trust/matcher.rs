//! A profile with a template for each of its galleries.

use super::strictness::DRIFT_PER_LOG_RATE;
use crate::Evidence;
use crate::comparator::{AdaptiveFeatures, AdaptiveTemplate, Comparator};
use crate::encoder::{Embedding, Encoder};
use crate::keystroke::InputKind;
use crate::profile::{Gallery, Profile};
use std::sync::Arc;

/// The limit of what is subtracted from the scores of an adapted gallery. Its samples were selected because they matched,
/// so they raise the scores of similar typists as well as the owner's.
const MAX_ADAPTATION_BIAS: f64 = 0.5;

/// Keeps the templates in step with the profile. Only complete galleries of the encoder's own model are compared.
#[derive(Clone)]
pub(super) struct TemplateMatcher {
    encoder: Arc<Encoder>,
    profile: Profile,
    templates: Vec<KeyboardTemplate>,
    has_changed: bool,
}

#[derive(Clone)]
struct KeyboardTemplate {
    kind: InputKind,
    keyboard: u32,
    template: AdaptiveTemplate,
    adaptation_bias: f64,
}

/// The result of comparing a probe with a profile.
#[derive(Clone, Copy)]
pub(super) struct ProfileScore {
    /// The evidence that the owner typed the probe on one of their keyboards.
    pub evidence: Evidence,
    /// The number of the gallery with the highest score.
    pub keyboard: u32,
}

impl TemplateMatcher {
    pub(crate) fn new(encoder: Arc<Encoder>, profile: Profile) -> Self {
        let mut matcher = Self { encoder, profile, templates: Vec::new(), has_changed: false };
        matcher.rebuild_templates();
        matcher
    }

    pub(crate) fn encoder(&self) -> &Arc<Encoder> {
        &self.encoder
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Returns the galleries that the encoder can use, complete or not, the most recently updated first.
    pub(crate) fn iter_galleries(&self) -> impl Iterator<Item = &Gallery> {
        self.profile.galleries().iter().filter(|gallery| gallery.is_compatible_with(&self.encoder))
    }

    pub(crate) fn has_template(&self, kind: InputKind) -> bool {
        self.templates.iter().any(|template| template.kind == kind)
    }

    /// Compares `probe` with every gallery of its kind, or returns `None` if there is none.
    pub(crate) fn compare(&self, probe: &AdaptiveFeatures) -> Option<ProfileScore> {
        let compare = |entry: &KeyboardTemplate| {
            Some((self.encoder.compare(&entry.template, probe)?.0 - entry.adaptation_bias, entry.keyboard))
        };
        let scores: Vec<_> = self.templates.iter().filter_map(compare).collect();
        let &(max_score, keyboard) = scores.iter().max_by(|first, second| first.0.total_cmp(&second.0))?;
        // Each gallery is another chance for an impostor. This is the drift that divides the false-match rate among them.
        let evidence = Evidence(max_score - DRIFT_PER_LOG_RATE * libm::log(scores.len() as f64));
        evidence.0.is_finite().then_some(ProfileScore { evidence, keyboard })
    }

    /// For each way to cut `samples` in two, returns the evidence that one person typed both parts.
    pub(crate) fn compute_split_scores(&self, samples: &[Embedding], kind: InputKind) -> Vec<Evidence> {
        let compare = |references: &[Embedding], probes: &[Embedding]| {
            let probe = AdaptiveFeatures { embedding: Embedding::merge(probes)?, kind };
            self.encoder.compare(&self.create_template(references, kind)?, &probe).filter(|score| score.0.is_finite())
        };
        let score_split = |index| {
            let (earlier, later) = samples.split_at(index);
            match (compare(earlier, later), compare(later, earlier)) {
                (Some(forward), Some(backward)) => Evidence(f64::midpoint(forward.0, backward.0)),
                _ => Evidence(f64::NEG_INFINITY),
            }
        };
        (1..samples.len()).map(score_split).collect()
    }

    /// Applies `update` to the profile. It is given the encoder's id.
    pub(crate) fn update_profile(&mut self, update: impl FnOnce(&mut Profile, &str)) {
        update(&mut self.profile, self.encoder.id());
        self.has_changed = true;
        self.rebuild_templates();
    }

    /// Merges a stored copy of the profile. That is no change that needs storing.
    pub(crate) fn merge(&mut self, stored: &Profile) {
        self.profile.merge(stored);
        self.rebuild_templates();
    }

    /// Returns whether the profile was updated since the last call.
    pub(crate) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    fn create_template(&self, samples: &[Embedding], kind: InputKind) -> Option<AdaptiveTemplate> {
        self.encoder.create_template(&[&AdaptiveFeatures { embedding: Embedding::merge(samples)?, kind }])
    }

    fn rebuild_templates(&mut self) {
        let create_entry = |gallery: &Gallery| {
            let template = self.create_template(&gallery.embeddings(), gallery.kind())?;
            let adapted_count = gallery.count_adapted_samples() as f64;
            let adaptation_bias = MAX_ADAPTATION_BIAS * adapted_count / (adapted_count + 1.0);
            Some(KeyboardTemplate { kind: gallery.kind(), keyboard: gallery.keyboard(), template, adaptation_bias })
        };
        self.templates =
            self.iter_galleries().filter(|gallery| gallery.is_complete()).filter_map(create_entry).collect();
    }
}
