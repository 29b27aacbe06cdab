//! Two one-sided CUSUM statistics (Page, Biometrika 41, 1954) over one stream of probe scores.
//!
//! One person's probes all err in the same direction, so a similar typist's small positive scores would add up to any
//! threshold. Each statistic therefore subtracts a drift. These constants and the session's were chosen together on the
//! tables `continuous`, `false-matches` and `bursts` of `keyprint accuracy`.

use super::keystroke_buffer::{HOP_KEYS, PROBE_KEYS};
use crate::{Evidence, Millis};
use serde::{Deserialize, Serialize};

/// The drift of the impostor CUSUM for a probe that holds all the keys since a pause.
const OPENING_IMPOSTOR_DRIFT: f64 = 0.08;
/// The same for each `PROBE_KEYS` keys of uninterrupted typing.
const SLIDING_IMPOSTOR_DRIFT: f64 = 1.72;
/// A lower score counts as this in the genuine CUSUM, so that one poor probe does not undo the owner's evidence.
const MIN_GENUINE_SCORE: f64 = -1.5;
/// The bounds limit what a long history is worth, so that it delays neither an alarm nor the owner's return.
const GENUINE_BOUNDS: (f64, f64) = (-1.2, 4.05);
const IMPOSTOR_BOUNDS: (f64, f64) = (-0.8, 6.45);
/// The mean time until the typist changes during a pause.
const TYPIST_CHANGE_TIME: Millis = Millis(2_600_000.0);
/// The time constant with which evidence against the owner decays.
const IMPOSTOR_DECAY_TIME: Millis = Millis(6.0 * 3_600_000.0);

/// The two statistics, in natural log units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cusums {
    /// Rises with evidence for the owner.
    genuine_cusum: f64,
    /// Rises with evidence against the owner.
    impostor_cusum: f64,
}

impl Cusums {
    /// Adds the `score` of a probe that shares no keys with earlier ones.
    pub(crate) fn add_opening_probe(self, score: Evidence, genuine_drift: f64) -> Self {
        self.add(score.0.max(MIN_GENUINE_SCORE) - genuine_drift, OPENING_IMPOSTOR_DRIFT - score.0)
    }

    /// Adds the `score` of a probe that overlaps the previous one, weighted by its share of new keys.
    pub(crate) fn add_sliding_probe(self, score: Evidence, genuine_drift: f64) -> Self {
        let weight = HOP_KEYS as f64 / PROBE_KEYS as f64;
        let genuine_step = score.0.max(MIN_GENUINE_SCORE) - genuine_drift;
        self.add(weight * genuine_step, weight * (SLIDING_IMPOSTOR_DRIFT - score.0))
    }

    /// Multiplies the evidence for the owner by `factor`, and keeps the evidence against them.
    pub(crate) fn scale_genuine_evidence(self, factor: f64) -> Self {
        self.map(|log_odds| if log_odds > 0.0 { factor * log_odds } else { log_odds })
    }

    /// Weakens the evidence for a pause of `duration`. Two pauses have the effect of their sum.
    ///
    /// Odds for the owner take the prediction step of a two-state filter, in which the typist stays the same with
    /// probability `exp(-duration / TYPIST_CHANGE_TIME)`. A pause alone never turns them against the owner.
    pub(crate) fn decay(self, duration: Millis) -> Self {
        self.map(|log_odds| {
            if log_odds <= 0.0 {
                return log_odds * compute_impostor_decay(duration);
            }
            let owner_probability = compute_same_typist_probability(duration) / (1.0 + libm::exp(-log_odds));
            libm::log(owner_probability / (1.0 - owner_probability)).max(0.0)
        })
    }

    /// Returns the positive part of the genuine CUSUM less that of the impostor CUSUM.
    pub(crate) fn compute_evidence(self) -> Evidence {
        Evidence(self.genuine_cusum.max(0.0) - self.impostor_cusum.max(0.0))
    }

    fn add(self, genuine_step: f64, impostor_step: f64) -> Self {
        Self {
            genuine_cusum: (self.genuine_cusum + genuine_step).clamp(GENUINE_BOUNDS.0, GENUINE_BOUNDS.1),
            impostor_cusum: (self.impostor_cusum + impostor_step).clamp(IMPOSTOR_BOUNDS.0, IMPOSTOR_BOUNDS.1),
        }
    }

    /// Applies `transform` to each statistic as log odds for the owner.
    fn map(self, transform: impl Fn(f64) -> f64) -> Self {
        Self { genuine_cusum: transform(self.genuine_cusum), impostor_cusum: -transform(-self.impostor_cusum) }
    }
}

/// Returns the probability that the typist is the same after a pause of `duration`.
pub(super) fn compute_same_typist_probability(duration: Millis) -> f64 {
    libm::exp(-duration.0 / TYPIST_CHANGE_TIME.0)
}

/// Returns the share of the evidence against the owner that remains after a pause of `duration`.
pub(super) fn compute_impostor_decay(duration: Millis) -> f64 {
    libm::exp(-duration.0 / IMPOSTOR_DECAY_TIME.0)
}
