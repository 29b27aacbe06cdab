//! The enrolment state machine: the host's permission to enrol, and the check that all samples are one person's.
//!
//! | From | To | When |
//! |---|---|---|
//! | `Inactive` | `First` | [`Enrolment::start_first`], which needs a profile that is not complete |
//! | any | `AddingKeyboard` | [`Enrolment::start_adding_keyboard`] |
//! | `First`, `AddingKeyboard` | `Inactive` | The last sample passes; a sample fails; the timeout; [`Enrolment::cancel`] |

#[cfg(test)]
mod tests;

use super::Reason;
use crate::profile::ENROLMENT_SAMPLES;
use crate::{Evidence, Millis};
use serde::{Deserialize, Serialize};

/// The permission for a first enrolment expires after this long with neither a key nor a renewal.
const FIRST_ENROLMENT_TIMEOUT: Millis = Millis(15.0 * 60_000.0);
/// The same for another keyboard. It is short, because this permission admits anyone to a complete profile.
const ADD_KEYBOARD_TIMEOUT: Millis = Millis(60_000.0);
/// After a gap between keys of this length, a change of typist is likely enough for the strict check.
const MIN_INTERRUPTION: Millis = Millis(2.0 * 60_000.0);
/// Samples that later typing keeps contradicting are discarded after this long, so that they can't block enrolment.
const CONFLICT_TIMEOUT: Millis = Millis(60.0 * 60_000.0);
/// The lowest split score that passes before the last sample, at the last sample, and there under the strict check.
const MIN_EARLY_SCORE: Evidence = Evidence(-3.0);
const MIN_FINAL_SCORE: Evidence = Evidence(-1.5);
const MIN_STRICT_FINAL_SCORE: Evidence = Evidence(0.0);

/// What the host permits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Inactive,
    First,
    AddingKeyboard,
}

/// What to do with a new sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SampleOutcome {
    /// Append it to the earlier samples.
    Accepted,
    /// Append it: the samples are now a complete gallery.
    Completed,
    /// Drop it, and keep only the first `retained_count` of the earlier samples.
    Rejected { retained_count: usize },
}

/// The state of enrolment. The samples themselves are kept by the caller.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Enrolment {
    phase: Phase,
    /// The time since the last key or the host's last call.
    idle_time: Millis,
    is_strict: bool,
    /// The reason that enrolment stopped, or that it skipped its last sample.
    reason: Option<Reason>,
    /// The time since the earlier samples were first contradicted.
    conflict_age: Option<Millis>,
    /// The highest number of keys reached. It holds the progress where a sample or a few keys had to be dropped.
    progress_key_count: usize,
}

impl Enrolment {
    pub(crate) fn phase(&self) -> Phase {
        self.phase
    }

    pub(crate) fn is_active(&self) -> bool {
        self.phase != Phase::Inactive
    }

    /// Returns whether the host has permitted an enrolment of which anything remains.
    pub(crate) fn has_started(&self) -> bool {
        self.is_active() || self.progress_key_count > 0 || self.reason.is_some()
    }

    pub(crate) fn reason(&self) -> Option<Reason> {
        self.reason
    }

    pub(crate) fn progress_key_count(&self) -> usize {
        self.progress_key_count
    }

    /// Starts, resumes or renews a first enrolment that has `sample_count` samples so far.
    pub(crate) fn start_first(&mut self, sample_count: usize) {
        if self.phase != Phase::First && sample_count > 0 {
            self.is_strict = true;
        }
        self.phase = Phase::First;
        self.idle_time = Millis(0.0);
        self.reason = self.reason.filter(|&reason| reason != Reason::EnrolmentExpired);
    }

    /// Starts the enrolment of another keyboard, or renews the permission for one that is under way.
    pub(crate) fn start_adding_keyboard(&mut self) {
        if self.phase != Phase::AddingKeyboard {
            *self = Self { phase: Phase::AddingKeyboard, is_strict: true, ..Self::default() };
        }
        self.idle_time = Millis(0.0);
    }

    /// Withdraws the permission. The progress of a first enrolment stays.
    pub(crate) fn cancel(&mut self) {
        self.phase = Phase::Inactive;
    }

    /// Clears the reason that the last enrolment stopped.
    pub(crate) fn clear_reason(&mut self) {
        self.reason = None;
    }

    /// Records a key that came `gap` after the previous one.
    pub(crate) fn record_key(&mut self, gap: Millis) {
        self.idle_time = Millis(0.0);
        if self.progress_key_count > 0 && gap >= MIN_INTERRUPTION {
            self.is_strict = true;
        }
    }

    /// Records that the samples so far, the partial one included, have `key_count` keys.
    pub(crate) fn record_progress(&mut self, key_count: usize) {
        self.progress_key_count = self.progress_key_count.max(key_count);
    }

    /// Sets the progress back to `key_count` keys, after samples were dropped for [`Enrolment::reason`].
    pub(crate) fn reset_progress(&mut self, key_count: usize) {
        self.progress_key_count = key_count;
    }

    /// Accounts for `elapsed` time without a key.
    pub(crate) fn advance_time(&mut self, elapsed: Millis) {
        self.idle_time = self.idle_time + elapsed;
        self.conflict_age = self.conflict_age.map(|age| age + elapsed);
        let timeout = if self.phase == Phase::First { FIRST_ENROLMENT_TIMEOUT } else { ADD_KEYBOARD_TIMEOUT };
        if self.is_active() && self.idle_time >= timeout {
            self.phase = Phase::Inactive;
            self.reason.get_or_insert(Reason::EnrolmentExpired);
        }
    }

    /// Decides on a new sample. `split_scores[i]` compares the first `i + 1` samples with the rest, the new one
    /// included, so there is one score for each earlier sample. The lowest marks the likeliest change of typist.
    pub(crate) fn process_sample(&mut self, split_scores: &[Evidence]) -> SampleOutcome {
        let is_last = split_scores.len() + 1 >= ENROLMENT_SAMPLES;
        let min_score = match (is_last, self.is_strict) {
            (false, _) => MIN_EARLY_SCORE,
            (true, false) => MIN_FINAL_SCORE,
            (true, true) => MIN_STRICT_FINAL_SCORE,
        };
        let lowest = split_scores.iter().enumerate().min_by(|(_, first), (_, second)| first.0.total_cmp(&second.0));
        if let Some((index, _)) = lowest.filter(|&(_, &score)| score < min_score) {
            let retained_count = if self.phase == Phase::First { index + 1 } else { 0 };
            self.phase = Phase::Inactive;
            return self.reject_sample(Reason::InconsistentEnrolment, retained_count);
        }
        if is_last {
            *self = Self::default();
            return SampleOutcome::Completed;
        }
        self.reason = None;
        SampleOutcome::Accepted
    }

    /// Decides on a sample of another kind of input than the `sample_count` earlier ones, with which it can't be compared.
    pub(crate) fn process_incomparable_sample(&mut self, sample_count: usize) -> SampleOutcome {
        self.reject_sample(Reason::OtherKeyboard, sample_count)
    }

    fn reject_sample(&mut self, reason: Reason, retained_count: usize) -> SampleOutcome {
        self.reason = Some(reason);
        self.is_strict = true;
        if *self.conflict_age.get_or_insert(Millis(0.0)) >= CONFLICT_TIMEOUT {
            self.conflict_age = None;
            return SampleOutcome::Rejected { retained_count: 0 };
        }
        SampleOutcome::Rejected { retained_count }
    }
}
