//! Short bursts of typing with pauses between them, as in an app of forms.

use super::{EvaluationSet, IMPOSTORS_PER_OWNER, SimulatedSession, compute_rate};
use crate::Millis;
use crate::keystroke::Stroke;
use crate::profile::Profile;
use crate::trust::State;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::ops::RangeInclusive;

const BURST_KEYS: RangeInclusive<usize> = 10..=30;
const PAUSE_MS: RangeInclusive<f64> = 10_000.0..=180_000.0;
/// The state is read after this many bursts of a new session.
const BURSTS_PER_SESSION: usize = 4;
/// Bursts are cut from this many keys at the end of each text. That is enough for two sessions with a takeover each.
const TEST_KEYS: usize = 300;
const SESSIONS_PER_TYPIST: usize = 2;
/// An enrolment in bursts must complete within this many keys.
const MAX_ENROLMENT_KEYS: usize = 350;

/// Whether each burst is typed on a page of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    /// All bursts are on one page.
    SinglePage,
    /// A new page loads after every burst.
    AfterEachBurst,
}

/// The outcomes at the end of the fourth burst of a new session. Each is a share from 0 to 1.
#[derive(Clone, Debug)]
pub struct BurstRates {
    /// Owners at `match`.
    pub owner_match: f64,
    /// Owners at `mismatch`.
    pub owner_mismatch: f64,
    /// Impostors at `mismatch`.
    pub impostor_mismatch: f64,
    /// Impostors at `match`.
    pub impostor_match: f64,
    /// Of the owners' sessions at `match`, those still at `match` after a further burst by an impostor.
    pub match_after_takeover: f64,
    /// Owners whose enrolment, in bursts from the start of their text, completes within 350 keys.
    pub enrolled: f64,
}

struct Burst<'a> {
    pause: Millis,
    strokes: &'a [Stroke],
}

#[derive(Default)]
struct FinalStates {
    owners: Vec<State>,
    impostors: Vec<State>,
    takeovers: Vec<State>,
}

impl BurstRates {
    /// Runs the protocol on `set`, whose typists need 550 keys each. Both values of `navigation` get the same bursts.
    pub fn measure(set: &EvaluationSet, navigation: Navigation) -> Self {
        let owners = || (0..set.count_typists()).into_par_iter();
        let results: Vec<_> = owners().filter_map(|owner| run_sessions(set, owner, navigation)).collect();
        let compute_state_rate = |select: fn(&FinalStates) -> &Vec<State>, expected| {
            compute_rate(results.iter().flat_map(select).map(|&state| state == expected))
        };
        let enrolled: Vec<_> = owners().map(|owner| enrol_in_bursts(set, owner, navigation)).collect();
        Self {
            owner_match: compute_state_rate(|states| &states.owners, State::Match),
            owner_mismatch: compute_state_rate(|states| &states.owners, State::Mismatch),
            impostor_mismatch: compute_state_rate(|states| &states.impostors, State::Mismatch),
            impostor_match: compute_state_rate(|states| &states.impostors, State::Match),
            match_after_takeover: compute_state_rate(|states| &states.takeovers, State::Match),
            enrolled: compute_rate(enrolled),
        }
    }
}

fn cut_bursts(mut strokes: &[Stroke], seed: usize) -> Vec<Burst<'_>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    let mut bursts = Vec::new();
    while !strokes.is_empty() {
        let (burst, rest) = strokes.split_at(rng.random_range(BURST_KEYS).min(strokes.len()));
        bursts.push(Burst { pause: Millis(rng.random_range(PAUSE_MS)), strokes: burst });
        strokes = rest;
    }
    bursts
}

fn cut_test_bursts(set: &EvaluationSet, typist: usize) -> Vec<Burst<'_>> {
    let strokes = &set.typists[typist];
    cut_bursts(&strokes[strokes.len().saturating_sub(TEST_KEYS)..], typist)
}

fn start_burst(session: &mut SimulatedSession, burst: &Burst, navigation: Navigation) {
    if navigation == Navigation::AfterEachBurst {
        session.navigate();
    }
    session.wait(burst.pause);
}

fn type_bursts(session: &mut SimulatedSession, bursts: &[Burst], navigation: Navigation) -> State {
    for burst in bursts {
        start_burst(session, burst, navigation);
        session.type_all(burst.strokes);
    }
    session.authenticator.get_state()
}

fn run_sessions(set: &EvaluationSet, owner: usize, navigation: Navigation) -> Option<FinalStates> {
    let (enrolled, _) = set.enrol_owner(owner)?;
    let new_session = set.open_session(enrolled.authenticator.profile().clone());
    let owner_bursts = cut_test_bursts(set, owner);
    let mut states = FinalStates::default();
    for session_index in 0..SESSIONS_PER_TYPIST {
        let start = session_index * (BURSTS_PER_SESSION + 1);
        let end = start + BURSTS_PER_SESSION;
        let mut owner_session = new_session.clone();
        let owner_state = type_bursts(&mut owner_session, owner_bursts.get(start..end)?, navigation);
        states.owners.push(owner_state);
        for impostor in set.iter_impostors(owner).take(IMPOSTORS_PER_OWNER) {
            let bursts = cut_test_bursts(set, impostor);
            states.impostors.push(type_bursts(&mut new_session.clone(), bursts.get(start..end)?, navigation));
            if owner_state == State::Match {
                states.takeovers.push(type_bursts(&mut owner_session.clone(), bursts.get(end..=end)?, navigation));
            }
        }
    }
    Some(states)
}

/// The host calls `enrol()` before each burst, as it would on each page.
fn enrol_in_bursts(set: &EvaluationSet, owner: usize, navigation: Navigation) -> bool {
    let strokes = &set.typists[owner];
    let mut session = set.open_session(Profile::default());
    for burst in cut_bursts(&strokes[..MAX_ENROLMENT_KEYS.min(strokes.len())], owner) {
        start_burst(&mut session, &burst, navigation);
        session.authenticator.enrol();
        session.type_all(burst.strokes);
    }
    session.authenticator.profile().is_enrolled()
}
