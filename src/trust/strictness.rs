//! The host's target false-match rate.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const SUPPORTED_RATES: RangeInclusive<f64> = 0.0001..=0.1;
const DEFAULT_RATE: f64 = 0.01;
/// The added drift for each factor of e by which the rate is below the default.
pub(super) const DRIFT_PER_LOG_RATE: f64 = 0.45;
/// Detecting a replay takes almost this many keys, so no fewer can make a match.
const DEFAULT_MIN_KEYS: f64 = 40.0;
/// The added keys for each factor of e by which the rate is below the default.
const KEYS_PER_LOG_RATE: f64 = 8.0;

/// The share of impostors that may ever reach [`State::Match`](super::State::Match), however long they type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strictness {
    false_match_rate: f64,
}

/// A target false-match rate outside the supported range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the false-match rate must be from 0.0001 to 0.1, not {false_match_rate}")]
pub struct StrictnessError {
    false_match_rate: f64,
}

impl Default for Strictness {
    fn default() -> Self {
        Self { false_match_rate: DEFAULT_RATE }
    }
}

impl Strictness {
    /// Creates a target of `false_match_rate`. The default is 0.01.
    ///
    /// # Errors
    ///
    /// Fails unless `false_match_rate` is from 0.0001 to 0.1.
    pub fn new(false_match_rate: f64) -> Result<Self, StrictnessError> {
        if SUPPORTED_RATES.contains(&false_match_rate) {
            Ok(Self { false_match_rate })
        } else {
            Err(StrictnessError { false_match_rate })
        }
    }

    pub(super) fn is_stricter_than(self, other: Self) -> bool {
        self.false_match_rate < other.false_match_rate
    }

    /// Returns what this target adds to the drift of the genuine CUSUM. An impostor's likelihood ratio exceeds `r` with
    /// a probability of at most `1 / r`, so the drift rises with the logarithm of the rate.
    pub(super) fn compute_extra_drift(self) -> f64 {
        DRIFT_PER_LOG_RATE * self.compute_log_ratio()
    }

    /// Returns the number of keys that a match must rest on.
    pub(super) fn compute_min_key_count(self) -> f64 {
        DEFAULT_MIN_KEYS + KEYS_PER_LOG_RATE * self.compute_log_ratio().max(0.0)
    }

    fn compute_log_ratio(self) -> f64 {
        libm::log(DEFAULT_RATE / self.false_match_rate)
    }
}
