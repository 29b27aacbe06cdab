//! The verification protocol: every probe against every enrolled user.

use super::split::Split;
use crate::comparator::{ReplayCheck, Scorer};
use crate::encoder::EncoderError;
use crate::metrics::UserScores;
use rayon::prelude::*;

/// The score of a trial that gives none. It is a rejection at any threshold.
pub const FAILURE_TO_ACQUIRE_SCORE: f64 = -1e6;

/// For each user in `splits`, the scores of their own probes and of all other users' probes against their enrolment.
///
/// # Errors
///
/// As [`Scorer::prepare_pairs`].
pub fn run_trials(scorer: &Scorer, splits: &[Split]) -> Result<Vec<UserScores>, EncoderError> {
    let enrolments: Vec<_> = splits.iter().map(|split| split.enrolment.iter().map(Vec::as_slice).collect()).collect();
    let (typist_indices, probes): (Vec<_>, Vec<_>) = splits
        .iter()
        .enumerate()
        .flat_map(|(typist_index, split)| split.probes.iter().map(move |probe| (typist_index, &probe[..])))
        .unzip();
    let pair_scorer = scorer.prepare_pairs(&enrolments, &probes)?;
    let score_user = |claimed_index: usize| {
        let mut scores = UserScores::default();
        for (probe_index, &typist_index) in typist_indices.iter().enumerate() {
            // Without the costly replay check, an impostor's score can only be higher than the command's.
            let (class, replay_check) = if typist_index == claimed_index {
                (&mut scores.genuine, ReplayCheck::Always)
            } else {
                (&mut scores.impostor, ReplayCheck::Never)
            };
            let verification = pair_scorer.verify(claimed_index, probe_index, replay_check);
            class.push(verification.score.unwrap_or(FAILURE_TO_ACQUIRE_SCORE));
        }
        scores
    };
    Ok((0..splits.len()).into_par_iter().map(score_user).collect())
}
