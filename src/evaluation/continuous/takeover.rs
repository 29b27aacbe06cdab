//! The owner types on after enrolment, with adaptation; then impostors take over.

use super::{EvaluationSet, compute_rate};
use crate::encoder::Embedding;
use crate::keystroke::{InputKind, Stroke};
use crate::metrics::Trials;
use crate::trust::{Authenticator, State};
use rayon::prelude::*;

/// The number of keys that each impostor types, on a copy of the owner's last state.
const IMPOSTOR_KEYS: usize = 200;
/// The number of keys at the end of each text on which the profile is tested as enrolled and as adapted.
const HELD_OUT_KEYS: usize = 250;

/// The error rates of the continuous decision. Rates are shares from 0 to 1.
#[derive(Clone, Debug)]
pub struct Takeovers {
    /// The number of typists who enrolled.
    pub owner_count: usize,
    /// The number of the owners' keys after enrolment.
    pub owner_key_count: usize,
    /// The number of times that an owner's state became `mismatch`. No host calls `vouch()` after one.
    pub false_alarm_count: usize,
    /// The share of the owners' keys after which the state was `match`.
    pub owner_match_rate: f64,
    /// The share of the owners' keys after which the state was `mismatch`.
    pub owner_mismatch_rate: f64,
    /// The number of takeovers from an owner who was not in `mismatch` already.
    pub takeover_count: usize,
    /// The median number of keys from a takeover to `mismatch`. Infinite if half go undetected.
    pub median_detection_keys: f64,
    /// The share of takeovers that are detected within 200 keys.
    pub detection_rate: f64,
    /// The global EER of each text's last 250 keys against the profiles as enrolled.
    pub enrolled_eer: Option<f64>,
    /// The same against the profiles as adapted before those keys.
    pub adapted_eer: Option<f64>,
}

struct OwnerOutcome {
    states: Vec<State>,
    detection_keys: Vec<f64>,
    enrolled: Authenticator,
    adapted: Authenticator,
    held_out: Vec<Embedding>,
    kind: InputKind,
}

impl Takeovers {
    /// Runs the protocol on `set`.
    pub fn measure(set: &EvaluationSet) -> Self {
        let outcomes: Vec<_> =
            (0..set.count_typists()).into_par_iter().filter_map(|owner| run_owner(set, owner)).collect();
        let iter_states = || outcomes.iter().flat_map(|outcome| &outcome.states);
        let count_alarms = |outcome: &OwnerOutcome| {
            outcome.states.chunk_by(|first, second| first == second).filter(|run| run[0] == State::Mismatch).count()
        };
        let mut detection_keys: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.detection_keys).copied().collect();
        detection_keys.sort_by(f64::total_cmp);
        Self {
            owner_count: outcomes.len(),
            owner_key_count: iter_states().count(),
            false_alarm_count: outcomes.iter().map(count_alarms).sum(),
            owner_match_rate: compute_rate(iter_states().map(|&state| state == State::Match)),
            owner_mismatch_rate: compute_rate(iter_states().map(|&state| state == State::Mismatch)),
            takeover_count: detection_keys.len(),
            median_detection_keys: detection_keys.get(detection_keys.len() / 2).copied().unwrap_or(f64::NAN),
            detection_rate: compute_rate(detection_keys.iter().map(|key_count| key_count.is_finite())),
            enrolled_eer: compute_eer(&outcomes, |outcome| &outcome.enrolled),
            adapted_eer: compute_eer(&outcomes, |outcome| &outcome.adapted),
        }
    }

    /// Returns the owners' keys for each false alarm. Infinite if there was none.
    pub fn compute_keys_per_false_alarm(&self) -> f64 {
        self.owner_key_count as f64 / self.false_alarm_count as f64
    }
}

fn run_owner(set: &EvaluationSet, owner: usize) -> Option<OwnerOutcome> {
    let (mut session, remaining_strokes) = set.enrol_owner(owner)?;
    let (body, held_out) = remaining_strokes.split_at(remaining_strokes.len().saturating_sub(HELD_OUT_KEYS));
    let enrolled = session.authenticator.clone();
    let mut states: Vec<_> = body.iter().map(|stroke| session.press(stroke)).collect();
    let adapted = session.authenticator.clone();
    states.extend(held_out.iter().map(|stroke| session.press(stroke)));

    let count_detection_keys = |strokes: &[Stroke]| {
        let index = session.clone().iter_states(strokes).position(|state| state == State::Mismatch);
        index.map_or(f64::INFINITY, |index| index as f64 + 1.0)
    };
    let detection_keys = match states.last() {
        Some(State::Mismatch) => Vec::new(),
        _ => set.iter_impostor_excerpts(owner, IMPOSTOR_KEYS).map(count_detection_keys).collect(),
    };
    let kind = enrolled.get_input_kind();
    Some(OwnerOutcome { states, detection_keys, enrolled, adapted, held_out: set.embed_samples(held_out, kind), kind })
}

fn compute_eer(outcomes: &[OwnerOutcome], select: fn(&OwnerOutcome) -> &Authenticator) -> Option<f64> {
    let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
    for (owner_index, owner) in outcomes.iter().enumerate() {
        for (typist_index, typist) in outcomes.iter().enumerate() {
            let scores = typist.held_out.iter().filter_map(|probe| select(owner).score_embedding(probe, typist.kind));
            let class = if owner_index == typist_index { &mut genuine } else { &mut impostor };
            class.extend(scores.map(|evidence| evidence.0));
        }
    }
    Some(Trials::new(genuine, impostor).ok()?.eer().rate)
}
