//! The typists who are held out of training, for the calibration, the threshold and the cohort.

use super::typist::select_typists;
use super::{CorpusPartition, TrainError, TrainingTypist};
use crate::encoder::cohort::SAMPLES_PER_TYPIST;
use crate::keystroke::Stroke;

/// Maximum number of typists in a cohort.
const MAX_COHORT_SIZE: usize = 150;

/// At least two held-out typists.
pub struct HeldOutSet<'a> {
    pub typists: Vec<&'a TrainingTypist>,
}

impl<'a> HeldOutSet<'a> {
    /// Selects the `typists` with at least `min_keys` keys.
    pub fn new(typists: impl IntoIterator<Item = &'a TrainingTypist>, min_keys: usize) -> Result<Self, TrainError> {
        Ok(Self { typists: select_typists(typists, CorpusPartition::HeldOut, 2, min_keys)? })
    }

    /// [`SAMPLES_PER_TYPIST`] evenly spaced samples of `key_count` keys from each cohort typist, grouped by typist.
    pub fn select_cohort_samples(&self, key_count: usize) -> Vec<&'a [Stroke]> {
        let select_samples = |typist: &&'a TrainingTypist| {
            let strokes = &typist.strokes;
            (0..SAMPLES_PER_TYPIST)
                .map(move |index| &strokes[index * strokes.len() / SAMPLES_PER_TYPIST..][..key_count])
        };
        self.typists.iter().take(MAX_COHORT_SIZE).flat_map(select_samples).collect()
    }
}
