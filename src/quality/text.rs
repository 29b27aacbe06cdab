//! Detects text that the encoders are not calibrated on.

use super::QualityIssue;
use crate::keystroke::{Key, Stroke};

/// The number of distinct letters, and of distinct pairs of keys, that is enough for a sample of any length.
const SUFFICIENT_LETTER_COUNT: usize = 7;
const SUFFICIENT_PAIR_COUNT: usize = 20;

/// Requires known keys and prose: at least a quarter letters, several distinct ones, and no single word repeated.
pub(super) fn check_text(strokes: &[Stroke]) -> Result<(), QualityIssue> {
    let keys: Vec<Key> = strokes.iter().map(|stroke| stroke.key).filter(|key| !key.is_modifier()).collect();
    let key_count = keys.len();
    let unknown_count = keys.iter().filter(|&&key| key == Key::OTHER).count();
    if 2 * unknown_count > key_count {
        return Err(QualityIssue::UnknownKeys { unknown_count, key_count });
    }

    let letters = || keys.iter().filter(|key| key.is_letter());
    let letter_set = letters().fold(0_u64, |set, key| set | 1 << key.index());
    // For each key, the set of keys that follow it.
    let mut successor_sets = [0_u64; Key::TYPING_KEYS];
    for pair in keys.windows(2) {
        successor_sets[pair[0].index()] |= 1 << pair[1].index();
    }
    let pair_count = successor_sets.iter().map(|set| set.count_ones() as usize).sum::<usize>();

    let is_prose = 4 * letters().count() >= key_count
        && letter_set.count_ones() as usize >= (key_count / 5).min(SUFFICIENT_LETTER_COUNT)
        && pair_count >= (2 * key_count / 5).min(SUFFICIENT_PAIR_COUNT);
    if is_prose { Ok(()) } else { Err(QualityIssue::UnusualText) }
}
