//! Whether the target false-match rate holds for impostors who keep typing.

use super::{EvaluationSet, SimulatedSession, compute_rate};
use crate::keystroke::Stroke;
use crate::trust::{State, Strictness};
use rayon::prelude::*;
use std::sync::Arc;

const IMPOSTOR_KEYS: usize = 2000;

/// For each of `targets`, returns the share of impostors who reach `match` at any of 2,000 keys in a new session, on a
/// profile that has adapted to the owner's whole text.
///
/// `targets` must be in order from the loosest to the strictest. An impostor who never matches under one target can't
/// under a stricter one, and is not run again.
pub fn measure_false_match_rates(set: &EvaluationSet, targets: &[Strictness]) -> Vec<f64> {
    let count_targets_passed = |owner: usize| {
        let (mut owner_session, remaining_strokes) = set.enrol_owner(owner)?;
        remaining_strokes.iter().map(|stroke| owner_session.press(stroke)).for_each(drop);
        let reaches_match = |strokes: &[Stroke], target: Strictness| {
            let profile = owner_session.authenticator.profile().clone();
            SimulatedSession::new(Arc::clone(&set.encoder), profile, target)
                .iter_states(strokes)
                .any(|state| state == State::Match)
        };
        let count = |strokes| targets.iter().take_while(|&&target| reaches_match(strokes, target)).count();
        Some(set.iter_impostor_excerpts(owner, IMPOSTOR_KEYS).map(count).collect::<Vec<_>>())
    };
    let counts: Vec<_> = (0..set.count_typists()).into_par_iter().filter_map(count_targets_passed).flatten().collect();
    (0..targets.len()).map(|index| compute_rate(counts.iter().map(|&count| count > index))).collect()
}
