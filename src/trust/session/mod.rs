//! The session state machine: from probe scores, pauses and the host's calls to a verdict.
//!
//! | From | To | When |
//! |---|---|---|
//! | `Undecided`, `Mismatch` | `Match` | A probe brings the evidence to [`MATCH_EVIDENCE`], on 40 keys or more |
//! | `Undecided`, `Match` | `Mismatch` | The evidence falls to [`MISMATCH_EVIDENCE`] |
//! | `Match` | `Undecided` | The evidence falls below [`MATCH_HOLD_EVIDENCE`], is withdrawn, or is [`MATCH_TIMEOUT`] old |
//! | `Mismatch` | `Undecided` | [`Session::vouch`] |

#[cfg(test)]
mod tests;

use super::cusum::{Cusums, compute_same_typist_probability};
use super::drift::DriftSchedule;
use super::keystroke_buffer::{HOP_KEYS, MIN_PAUSE, ProbeSpan};
use super::{State, Strictness, fuse_with_typing};
use crate::encoder::SAMPLE_KEYS;
use crate::{Evidence, Millis};
use serde::{Deserialize, Serialize};

/// The evidence at which the state becomes [`State::Match`].
pub const MATCH_EVIDENCE: Evidence = Evidence(3.55);
/// The evidence at which the state becomes [`State::Mismatch`].
pub const MISMATCH_EVIDENCE: Evidence = Evidence(-4.65);
/// A match holds down to this evidence, so that it does not flicker.
const MATCH_HOLD_EVIDENCE: Evidence = Evidence(1.2);
/// The highest evidence that is reported during a mismatch, which outlasts the evidence that caused it.
const MAX_MISMATCH_EVIDENCE: Evidence = Evidence(-3.0);
/// A match expires this long after the last scored probe. With the SDK's polling interval, that is within a minute.
const MATCH_TIMEOUT: Millis = Millis(50_000.0);
/// Keys beyond this many add no confidence.
const MAX_COUNTED_KEYS: f64 = 4.0 * SAMPLE_KEYS as f64;
/// The share of the evidence for the owner that remains after `HOP_KEYS` keys that can't be scored.
const UNSCORED_RETENTION: f64 = 0.85;

/// The evidence about the present typist, and the verdict on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Session {
    verdict: Verdict,
    strictness: Strictness,
    /// Excludes `opening_probe`.
    cusums: Cusums,
    /// The probe of all keys since the last pause, while they fit in one. Each longer probe replaces it.
    opening_probe: Option<OpeningProbe>,
    /// The number of keys that the evidence rests on, decayed as the evidence is.
    key_count: f64,
    drift: DriftSchedule,
    /// The number of keys during which no match may start.
    deferred_key_count: usize,
    time_since_key: Millis,
    time_since_probe: Millis,
    /// The evidence of the host's context on this page.
    #[serde(skip)]
    context_evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct OpeningProbe {
    score: Evidence,
    genuine_drift: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Verdict {
    #[default]
    Undecided,
    Match,
    Mismatch,
}

impl Session {
    pub(crate) fn new(strictness: Strictness) -> Self {
        Self { strictness, ..Self::default() }
    }

    /// Returns `Undecided`, `Match` or `Mismatch`.
    pub(crate) fn state(&self) -> State {
        match self.verdict {
            Verdict::Undecided => State::Undecided,
            Verdict::Match => State::Match,
            Verdict::Mismatch => State::Mismatch,
        }
    }

    pub(crate) fn strictness(&self) -> Strictness {
        self.strictness
    }

    pub(crate) fn time_since_key(&self) -> Millis {
        self.time_since_key
    }

    /// Returns the evidence to report: with the context fused in, and never better than the verdict allows.
    pub(crate) fn compute_evidence(&self) -> Evidence {
        let evidence = fuse_with_typing(self.compute_typing_evidence(), self.context_evidence);
        match self.verdict {
            Verdict::Mismatch => Evidence(evidence.0.min(MAX_MISMATCH_EVIDENCE.0)),
            _ if self.is_idle() => Evidence(evidence.0.min(0.0)),
            _ => evidence,
        }
    }

    /// Returns how much recent typing the evidence rests on, from 0 to 1.
    pub(crate) fn compute_confidence(&self) -> f64 {
        if self.is_idle() && self.verdict != Verdict::Mismatch {
            return 0.0;
        }
        1.0 - libm::exp(-self.key_count / SAMPLE_KEYS as f64)
    }

    pub(crate) fn has_enough_keys(&self) -> bool {
        self.key_count >= self.strictness.compute_min_key_count()
    }

    /// Returns whether there is evidence, but none from the last `MATCH_TIMEOUT`.
    pub(crate) fn is_idle(&self) -> bool {
        self.key_count > 0.0 && self.time_since_probe >= MATCH_TIMEOUT
    }

    pub(crate) fn record_key(&mut self) {
        self.time_since_key = Millis(0.0);
        self.deferred_key_count = self.deferred_key_count.saturating_sub(1);
    }

    /// Lets no match start at the last key or the `key_count - 1` after it. One that has started goes on.
    pub(crate) fn defer_match(&mut self, key_count: usize) {
        self.deferred_key_count = key_count;
    }

    /// Adds the `score` of a probe that covers `span`.
    pub(crate) fn add_score(&mut self, score: Evidence, span: ProbeSpan) {
        self.key_count = (self.key_count + span.count_new_keys() as f64).min(MAX_COUNTED_KEYS);
        self.time_since_probe = Millis(0.0);
        let genuine_drift = match self.verdict {
            Verdict::Match => self.drift.process_matching_probe(span),
            _ => self.drift.process_attempt(score, span, self.strictness),
        };
        if span == ProbeSpan::Sliding {
            self.end_opening();
            self.cusums = self.cusums.add_sliding_probe(score, genuine_drift);
        } else {
            self.opening_probe = Some(OpeningProbe { score, genuine_drift });
        }
        let may_match = self.has_enough_keys() && self.deferred_key_count == 0;
        if may_match && self.compute_decision_evidence() >= MATCH_EVIDENCE {
            self.verdict = Verdict::Match;
        }
        self.update_state();
    }

    /// Adds the `score` of a probe that may count against the owner, and never for them.
    pub(crate) fn add_suspect_score(&mut self, score: Evidence, span: ProbeSpan) {
        self.withdraw_match();
        if score.0 < 0.0 {
            self.add_score(score, span);
        }
    }

    /// Accounts for a probe that could not be scored: the typist may have changed meanwhile.
    pub(crate) fn skip_probe(&mut self, span: ProbeSpan) {
        self.scale_genuine_evidence(libm::pow(UNSCORED_RETENTION, span.count_new_keys() as f64 / HOP_KEYS as f64));
    }

    /// Drops all evidence for the owner. A mismatch, and evidence against the owner, stay.
    pub(crate) fn withdraw_match(&mut self) {
        self.scale_genuine_evidence(0.0);
    }

    /// Makes the opening probe final, because the next probe starts on new keys.
    pub(crate) fn end_opening(&mut self) {
        self.cusums = self.compute_cusums();
        self.opening_probe = None;
    }

    /// Accounts for `elapsed` time without a key. Several calls have the effect of one with their sum.
    pub(crate) fn advance_time(&mut self, elapsed: Millis) {
        let was_paused = self.time_since_key >= MIN_PAUSE;
        self.time_since_key = self.time_since_key + elapsed;
        self.time_since_probe = self.time_since_probe + elapsed;
        if self.time_since_key >= MIN_PAUSE {
            let duration = if was_paused { elapsed } else { self.time_since_key };
            self.end_opening();
            self.cusums = self.cusums.decay(duration);
            self.key_count *= compute_same_typist_probability(duration);
            self.drift.decay(duration);
        }
        self.update_state();
    }

    /// The typist has passed a second factor: drops a mismatch and all evidence that falls short of a match.
    pub(crate) fn vouch(&mut self) {
        if self.verdict != Verdict::Match {
            *self = Self { context_evidence: self.context_evidence, ..Self::new(self.strictness) };
        }
    }

    /// Enters `Mismatch`, for a session of which only that verdict was kept.
    pub(crate) fn restore_mismatch(&mut self) {
        self.withdraw_match();
        self.verdict = Verdict::Mismatch;
    }

    /// Sets the target for the probes to come. Evidence gathered under a looser target does not meet it.
    pub(crate) fn set_strictness(&mut self, strictness: Strictness) {
        self.end_opening();
        if strictness.is_stricter_than(self.strictness) {
            self.withdraw_match();
        }
        self.strictness = strictness;
    }

    pub(crate) fn set_context_evidence(&mut self, evidence: Option<Evidence>) {
        self.context_evidence = evidence;
        self.update_state();
    }

    /// Applies the transitions that need no new probe. All of them are for the worse.
    fn update_state(&mut self) {
        let evidence = self.compute_decision_evidence();
        let match_holds = evidence >= MATCH_HOLD_EVIDENCE && !self.is_idle();
        if evidence <= MISMATCH_EVIDENCE {
            self.verdict = Verdict::Mismatch;
        } else if self.verdict == Verdict::Match && !match_holds {
            self.verdict = Verdict::Undecided;
        }
    }

    fn scale_genuine_evidence(&mut self, factor: f64) {
        self.cusums = self.cusums.scale_genuine_evidence(factor);
        if let Some(OpeningProbe { score, .. }) = &mut self.opening_probe {
            score.0 = score.0.min(factor * score.0);
        }
        self.key_count *= factor;
        self.update_state();
    }

    fn compute_cusums(&self) -> Cusums {
        match self.opening_probe {
            Some(probe) => self.cusums.add_opening_probe(probe.score, probe.genuine_drift),
            None => self.cusums,
        }
    }

    fn compute_typing_evidence(&self) -> Evidence {
        self.compute_cusums().compute_evidence()
    }

    /// Context can change a verdict for the worse, and never for the better.
    fn compute_decision_evidence(&self) -> Evidence {
        let penalty = self.context_evidence.map_or(0.0, |evidence| evidence.0.min(0.0));
        self.compute_typing_evidence() + Evidence(penalty)
    }
}
