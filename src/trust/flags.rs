//! The reasons that recent input raised, until they expire.

use super::Reason;
use crate::Millis;
use crate::encoder::SAMPLE_KEYS;
use serde::{Deserialize, Serialize};

/// A flag expires after this time, or after its number of keys.
const FLAG_TIMEOUT: Millis = Millis(60_000.0);
/// Longer than it takes to detect automation again, so that the flag has no gaps.
const LONG_FLAG_KEYS: usize = SAMPLE_KEYS;
const SHORT_FLAG_KEYS: usize = SAMPLE_KEYS / 4;
/// This many characters that arrive without keys withdraw a match. An account number or a suggested word has fewer.
const LARGE_INSERTION_CHARACTERS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flags {
    flags: Vec<Flag>,
    /// The characters inserted while `Reason::PastedText` has been raised, less one for each key since.
    inserted_character_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flag {
    reason: Reason,
    remaining_key_count: usize,
    age: Millis,
}

impl Flags {
    pub(crate) fn raise(&mut self, reason: Reason) {
        let is_long = reason.is_automation() || reason == Reason::PastedText && self.has_large_insertion();
        let remaining_key_count = if is_long { LONG_FLAG_KEYS } else { SHORT_FLAG_KEYS };
        self.flags.retain(|flag| flag.reason != reason);
        self.flags.push(Flag { reason, remaining_key_count, age: Millis(0.0) });
    }

    /// Records `character_count` characters that arrived without keys. Several small insertions add up.
    pub(crate) fn record_insertion(&mut self, character_count: usize) {
        if !self.iter().any(|reason| reason == Reason::PastedText) {
            self.inserted_character_count = 0;
        }
        self.inserted_character_count = self.inserted_character_count.saturating_add(character_count);
        self.raise(Reason::PastedText);
    }

    pub(crate) fn has_large_insertion(&self) -> bool {
        self.inserted_character_count >= LARGE_INSERTION_CHARACTERS
    }

    pub(crate) fn record_key(&mut self) {
        self.inserted_character_count = self.inserted_character_count.saturating_sub(1);
        self.flags.retain_mut(|flag| {
            flag.remaining_key_count = flag.remaining_key_count.saturating_sub(1);
            flag.remaining_key_count > 0
        });
    }

    pub(crate) fn advance_time(&mut self, elapsed: Millis) {
        self.flags.retain_mut(|flag| {
            flag.age = flag.age + elapsed;
            flag.age < FLAG_TIMEOUT
        });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Reason> {
        self.flags.iter().map(|flag| flag.reason)
    }

    /// Returns whether typing can at present neither count for the owner nor be learned.
    pub(crate) fn blocks_match(&self) -> bool {
        self.iter().any(Reason::blocks_match)
    }

    /// Returns whether the input has no usable timings, so that enrolment can't go on either.
    pub(crate) fn has_unusable_timing(&self) -> bool {
        self.iter().any(Reason::is_unusable_timing)
    }
}
