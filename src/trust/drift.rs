//! The drift of the genuine CUSUM, which sets how strong the scores must be to start or keep a match.

use super::Strictness;
use super::cusum::compute_impostor_decay;
use super::keystroke_buffer::{PROBE_KEYS, ProbeSpan};
use crate::{Evidence, Millis};
use serde::{Deserialize, Serialize};

/// The drift for each `PROBE_KEYS` keys outside a match.
const ATTEMPT_DRIFT: f64 = 2.6;
/// The same for bursts during a match, so that scores near zero do not keep it for ever. In uninterrupted typing, the
/// drift of the impostor CUSUM does that.
const MATCH_BURST_DRIFT: f64 = 0.5;
/// Bursts are exempt from `ATTEMPT_DRIFT` up to this many attempt keys, so that a few short ones can make a match.
const MAX_EXEMPT_ATTEMPT_KEYS: f64 = 54.0;
/// The added drift for each factor of e in the number of attempt keys.
const DRIFT_PER_LOG_ATTEMPT: f64 = 0.26;
/// Each key that is typed during a match cancels this many attempt keys.
const ATTEMPT_REFUND_RATE: f64 = 4.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct DriftSchedule {
    /// Attempt keys are those with a positive score outside a match. Each is another chance for an impostor, so the drift
    /// rises with their number, and the false-match rate holds however long they type.
    attempt_key_count: f64,
    /// The keys that were exempt. Uninterrupted typing needs no exemption, so it pays their drift on top of its own.
    exempt_key_count: usize,
}

impl DriftSchedule {
    /// Records a probe outside a match with `score` that covers `span`, and returns its drift under `strictness`.
    pub fn process_attempt(&mut self, score: Evidence, span: ProbeSpan, strictness: Strictness) -> f64 {
        let new_key_count = span.count_new_keys();
        if score.0 > 0.0 {
            self.attempt_key_count += new_key_count as f64;
        }
        let base_drift = if span == ProbeSpan::Sliding {
            let repaid_key_count = self.exempt_key_count.min(new_key_count);
            self.exempt_key_count -= repaid_key_count;
            ATTEMPT_DRIFT * (1.0 + repaid_key_count as f64 / new_key_count as f64)
        } else if self.attempt_key_count <= MAX_EXEMPT_ATTEMPT_KEYS {
            self.exempt_key_count =
                self.exempt_key_count.saturating_add(new_key_count).min(MAX_EXEMPT_ATTEMPT_KEYS as usize);
            0.0
        } else {
            ATTEMPT_DRIFT * compute_probe_share(span)
        };
        let rising_drift = DRIFT_PER_LOG_ATTEMPT * libm::log(1.0 + self.attempt_key_count / PROBE_KEYS as f64);
        (base_drift + rising_drift + strictness.compute_extra_drift()).max(0.0)
    }

    /// Records a probe during a match that covers `span`, and returns its drift.
    pub fn process_matching_probe(&mut self, span: ProbeSpan) -> f64 {
        let refund = ATTEMPT_REFUND_RATE * span.count_new_keys() as f64;
        *self = Self { attempt_key_count: (self.attempt_key_count - refund).max(0.0), exempt_key_count: 0 };
        if span == ProbeSpan::Sliding { 0.0 } else { MATCH_BURST_DRIFT * compute_probe_share(span) }
    }

    /// Forgets attempts during a pause of `duration`, as slowly as evidence against the owner.
    pub fn decay(&mut self, duration: Millis) {
        self.attempt_key_count *= compute_impostor_decay(duration);
    }
}

fn compute_probe_share(span: ProbeSpan) -> f64 {
    span.count_keys() as f64 / PROBE_KEYS as f64
}
