//! Whether an impostor who keeps typing gets learned into a profile.

use super::{EvaluationSet, SimulatedSession, compute_rate};
use crate::encoder::{Embedding, MATCH_THRESHOLD};
use crate::keystroke::{InputKind, Stroke};
use rayon::prelude::*;

const IMPOSTOR_KEYS: usize = 2000;
/// The impostor's later keys, on which their acceptance is measured before and after.
const TEST_KEYS: usize = 250;
/// Turns of this length put the handover at every offset in a sample.
const TURN_KEYS: usize = 130;
/// The owner's keys before the impostor's first, so that the impostor starts at `match`.
const LEAD_IN_KEYS: usize = 200;
const MAX_OWNERS: usize = 100;

/// Which impostor types, and how.
#[derive(Clone, Copy, Debug)]
pub struct Intrusion {
    /// Whether the impostor is the typist who scores highest against the owner, and not the next one in the set.
    pub is_lookalike: bool,
    /// Whether the impostor alternates with the owner, and does not type alone.
    pub is_alternating: bool,
}

/// The impostors' scores before and after they type 2,000 keys with adaptation on.
#[derive(Clone, Debug)]
pub struct Poisoning {
    /// The number of pairs of owner and impostor.
    pub pair_count: usize,
    /// The mean evidence of the impostors' test samples, before and after.
    pub mean_evidence: [f64; 2],
    /// The share of those samples that reach the default threshold, before and after.
    pub acceptance_rates: [f64; 2],
}

impl Poisoning {
    /// The number of keys that each typist of the set needs.
    pub const MIN_KEYS: usize = IMPOSTOR_KEYS + TEST_KEYS;

    /// Runs `intrusion` on up to 100 owners of `set`.
    pub fn measure(set: &EvaluationSet, intrusion: Intrusion) -> Self {
        let embed = |strokes: &[Stroke]| set.embed_samples(strokes, InputKind::Physical);
        // The lookalike is chosen on other keys than those tested, or regression to the mean would hide a gain.
        let selection_samples: Vec<_> = set.typists.par_iter().map(|strokes| embed(&strokes[..TEST_KEYS])).collect();
        let run_owner = |owner: usize| {
            let (mut session, remaining_strokes) = set.enrol_owner(owner)?;
            let (lead_in, remaining_strokes) = remaining_strokes.split_at_checked(LEAD_IN_KEYS)?;
            session.type_all(lead_in);
            let candidates = set.iter_impostors(owner).take(if intrusion.is_lookalike { usize::MAX } else { 1 });
            let totals =
                candidates.map(|index| (score_all(&session, &selection_samples[index]).iter().sum::<f64>(), index));
            let (_, impostor) = totals.max_by(|first, second| first.0.total_cmp(&second.0))?;

            let (typed_strokes, test_strokes) = set.typists[impostor][..Self::MIN_KEYS].split_at(IMPOSTOR_KEYS);
            let test_samples = embed(test_strokes);
            let scores_before = score_all(&session, &test_samples);
            if intrusion.is_alternating {
                let mut owner_turns = remaining_strokes.chunks(TURN_KEYS);
                for impostor_turn in typed_strokes.chunks(TURN_KEYS) {
                    session.type_all(impostor_turn);
                    session.type_all(owner_turns.next().unwrap_or_default());
                }
            } else {
                session.type_all(typed_strokes);
            }
            (!scores_before.is_empty()).then(|| [scores_before, score_all(&session, &test_samples)])
        };
        let pairs: Vec<_> = (0..set.count_typists().min(MAX_OWNERS)).into_par_iter().filter_map(run_owner).collect();
        let stages = [0, 1].map(|stage| pairs.iter().flat_map(|pair| &pair[stage]).copied().collect::<Vec<_>>());
        Self {
            pair_count: pairs.len(),
            mean_evidence: stages.each_ref().map(|scores| scores.iter().sum::<f64>() / scores.len() as f64),
            acceptance_rates: stages.map(|scores| compute_rate(scores.iter().map(|&score| score >= MATCH_THRESHOLD.0))),
        }
    }
}

fn score_all(session: &SimulatedSession, samples: &[Embedding]) -> Vec<f64> {
    let scores = samples.iter().filter_map(|sample| session.authenticator.score_embedding(sample, InputKind::Physical));
    scores.map(|evidence| evidence.0).collect()
}
