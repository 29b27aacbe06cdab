//! Checks every value of a deserialised profile against what Keyprint writes.

use super::{ENROLMENT_SAMPLES, Gallery, MAX_GALLERIES, MAX_VISIT_EVENTS, Profile, ProfileError};
use crate::encoder::{Embedding, Encoder, SAMPLE_KEYS};

const MAX_MODEL_ID_BYTES: usize = 64;
const MAX_SAMPLE_KEYS: u32 = 2 * SAMPLE_KEYS as u32;
/// No encoder gives a value near this, and scores of smaller values stay finite.
const MAX_EMBEDDING_MAGNITUDE: f32 = 1e4;

/// Returns whether `embedding` is a plausible sample of `dimensions` values.
pub(crate) fn is_valid_embedding(embedding: &Embedding, dimensions: usize) -> bool {
    (1..=MAX_SAMPLE_KEYS).contains(&embedding.keys)
        && embedding.values.len() == dimensions
        && embedding.values.iter().all(|value| value.abs() < MAX_EMBEDDING_MAGNITUDE)
}

fn check_field(field: &'static str, is_valid: bool) -> Result<(), ProfileError> {
    if is_valid { Ok(()) } else { Err(ProfileError::InvalidField { field }) }
}

impl Profile {
    pub(super) fn validate(&self) -> Result<(), ProfileError> {
        check_field("galleries", (1..=MAX_GALLERIES).contains(&self.galleries.len()))?;
        for (index, gallery) in self.galleries.iter().enumerate() {
            check_field("keyboard", self.galleries[..index].iter().all(|earlier| earlier.id() != gallery.id()))?;
            gallery.validate(self.clock)?;
        }
        check_field("traces", self.traces.is_valid(self.clock) && self.traces.iter().all(|trace| trace.is_valid()))?;
        let are_visits_bounded = self.visits.iter().all(|events| events.len() <= MAX_VISIT_EVENTS);
        check_field("visits", self.visits.is_valid(self.clock) && are_visits_bounded)
    }

    pub(super) fn validate_dimensions(&self, encoder: &Encoder) -> Result<(), ProfileError> {
        let mut own_galleries = self.galleries.iter().filter(|gallery| gallery.model == encoder.id());
        check_field("values", own_galleries.all(|gallery| gallery.is_compatible_with(encoder)))
    }
}

impl Gallery {
    fn validate(&self, clock: u32) -> Result<(), ProfileError> {
        check_field("model", (1..=MAX_MODEL_ID_BYTES).contains(&self.model.len()))?;
        check_field("keyboard", self.keyboard < u32::MAX)?;
        check_field("vouched", self.vouched.is_valid(clock))?;
        check_field("adapted", self.adapted.is_valid(clock))?;
        check_field("status", !self.is_complete() || self.samples().count() >= ENROLMENT_SAMPLES)?;
        let dimensions = self.samples().next().map_or(0, |sample| sample.values.len());
        check_field("values", self.samples().all(|sample| dimensions > 0 && is_valid_embedding(sample, dimensions)))
    }
}
