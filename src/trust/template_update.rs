//! Selects the samples of matching typing that update a complete gallery.

use crate::encoder::Embedding;
use crate::{Evidence, Millis};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A sample is learned once this many later ones have also matched.
const CONFIRMATION_COUNT: usize = 6;
/// The same for the first sample after `vouch()`.
const VOUCHED_CONFIRMATION_COUNT: usize = 2;
/// The lowest score of a sample that is learned, or that confirms another.
const MIN_SAMPLE_SCORE: Evidence = Evidence(2.0);
/// The lowest mean score of a sample and its confirmations, unless the sample is vouched for.
const MIN_MEAN_SCORE: Evidence = Evidence(4.0);
/// After this long without a key, `vouch()` no longer applies to the next sample.
const VOUCH_TIMEOUT: Millis = Millis(5.0 * 60_000.0);

/// A sample that matched, and awaits confirmation by later typing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingSample {
    pub embedding: Embedding,
    /// The number of the gallery that it matched best.
    pub keyboard: u32,
    pub is_vouched: bool,
    score: Evidence,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TemplateUpdater {
    pending_samples: VecDeque<PendingSample>,
    /// The time since the last key or `vouch()`, while the permission of that call is unused.
    vouch_idle_time: Option<Millis>,
}

impl TemplateUpdater {
    /// Lets the next matching sample be learned with fewer confirmations, and however ordinary its score.
    pub(crate) fn vouch(&mut self) {
        self.vouch_idle_time = Some(Millis(0.0));
    }

    pub(crate) fn record_key(&mut self) {
        self.vouch_idle_time = self.vouch_idle_time.map(|_| Millis(0.0));
    }

    pub(crate) fn advance_time(&mut self, elapsed: Millis) {
        self.vouch_idle_time = self.vouch_idle_time.map(|time| time + elapsed).filter(|&time| time < VOUCH_TIMEOUT);
    }

    /// Drops the unconfirmed samples, since the typist may have changed.
    pub(crate) fn clear_pending_samples(&mut self) {
        self.pending_samples.clear();
    }

    pub(crate) fn iter_embeddings(&self) -> impl Iterator<Item = &Embedding> {
        self.pending_samples.iter().map(|sample| &sample.embedding)
    }

    /// Takes a sample that ended in `Match` with `score` against the gallery `keyboard`, and returns an earlier sample
    /// if this one completes its confirmation.
    pub(crate) fn process_sample(
        &mut self,
        embedding: Embedding,
        score: Evidence,
        keyboard: u32,
    ) -> Option<PendingSample> {
        if score < MIN_SAMPLE_SCORE {
            self.clear_pending_samples();
            return None;
        }
        let is_vouched = self.vouch_idle_time.take().is_some();
        if is_vouched {
            self.clear_pending_samples();
        }
        self.pending_samples.push_back(PendingSample { embedding, keyboard, is_vouched, score });

        let sample_count = self.pending_samples.len();
        let mean_score = self.pending_samples.iter().map(|sample| sample.score.0).sum::<f64>() / sample_count as f64;
        let oldest = self.pending_samples.pop_front_if(|oldest| {
            sample_count > if oldest.is_vouched { VOUCHED_CONFIRMATION_COUNT } else { CONFIRMATION_COUNT }
        })?;
        // A similar typist who alternates with the owner is carried by the owner's scores, but stays below their mean.
        let is_strong = mean_score >= MIN_MEAN_SCORE.0 && oldest.score.0 >= mean_score;
        (oldest.is_vouched || is_strong).then_some(oldest)
    }
}
