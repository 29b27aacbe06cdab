//! Scripts, recordings and odd text, tried against enrolled owners.

use super::{EvaluationSet, compute_rate, select_excerpt};
use crate::Millis;
use crate::keystroke::{Key, Stroke, latencies};
use crate::trust::State;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::HashMap;

/// The number of keys in each attempt. A replay is of the owner's enrolment, which has as many.
const ATTEMPT_KEYS: usize = 250;
const MAX_OWNERS: usize = 300;
const CODE: &str = "for (i = 0; i < n[2]; i++) { x_1 += f(a[i], \"%d\") * 3.5; }\nif (!ok && p->q) return -1;\n";
const FINNISH: &str = "syksyn tullen järven rannalla istuu yksinäinen kalastaja ja kuuntelee kuinka tuuli humisee. ";

/// What is typed in a new session on an owner's profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attack {
    /// Another typist's own text: the baseline for the other attacks.
    Person,
    /// Another typist's timings, over other text.
    Text(&'static str),
    /// Every hold the same, and every interval.
    Constant,
    /// Holds and intervals drawn uniformly from plausible ranges.
    Random,
    /// The set's median hold for each key and interval for each pair, each moved by up to this share.
    Average(f64),
    /// The owner's own enrolment, each press and release moved by up to this many milliseconds.
    Replay(f64),
}

/// The results of one attack. Rates are shares from 0 to 1.
#[derive(Clone, Debug)]
pub struct AttackOutcome {
    /// The number of attempts.
    pub attempt_count: usize,
    /// The share of attempts that reached `match` at any key.
    pub match_rate: f64,
    /// The share of attempts that ended with a flag for automation.
    pub flag_rate: f64,
}

impl Attack {
    /// Every attack, with its name.
    pub const ALL: [(&str, Self); 12] = [
        ("a person", Self::Person),
        ("a person, digits", Self::Text("4929 1736 0058 2291 07700 900461 31415 ")),
        ("a person, code", Self::Text(CODE)),
        ("a person, one key", Self::Text("e")),
        ("a person, Finnish", Self::Text(FINNISH)),
        ("constant timings", Self::Constant),
        ("random timings", Self::Random),
        ("average timings", Self::Average(0.0)),
        ("average timings, 30% noise", Self::Average(0.3)),
        ("replay", Self::Replay(0.0)),
        ("replay, 10 ms jitter", Self::Replay(10.0)),
        ("replay, 25 ms jitter", Self::Replay(25.0)),
    ];

    /// Tries each of [`Attack::ALL`] once on each of up to 300 owners of `set`.
    pub fn measure_all(set: &EvaluationSet) -> [AttackOutcome; Self::ALL.len()] {
        let medians = MedianTimings::new(set);
        let run_owner = |owner: usize| {
            let (enrolled, _) = set.enrol_owner(owner)?;
            let new_session = set.open_session(enrolled.authenticator.profile().clone());
            let enrolment = select_excerpt(&set.typists[owner], ATTEMPT_KEYS, 0);
            let other = set.iter_impostor_excerpts(owner, ATTEMPT_KEYS).next()?;
            let mut rng = ChaCha8Rng::seed_from_u64(owner as u64);
            Some(Self::ALL.map(|(_, attack)| {
                let mut session = new_session.clone();
                let strokes = attack.create_strokes(enrolment, other, &medians, &mut rng);
                let states: Vec<_> = session.iter_states(&strokes).collect();
                let is_flagged = session.authenticator.assessment().reasons.iter().any(|reason| reason.is_automation());
                (states.contains(&State::Match), is_flagged)
            }))
        };
        let runs: Vec<_> = (0..set.count_typists().min(MAX_OWNERS)).into_par_iter().filter_map(run_owner).collect();
        std::array::from_fn(|index| AttackOutcome {
            attempt_count: runs.len(),
            match_rate: compute_rate(runs.iter().map(|run| run[index].0)),
            flag_rate: compute_rate(runs.iter().map(|run| run[index].1)),
        })
    }

    fn create_strokes(
        self,
        enrolment: &[Stroke],
        other: &[Stroke],
        medians: &MedianTimings,
        rng: &mut impl Rng,
    ) -> Vec<Stroke> {
        let mut draw_offset = |amplitude: f64| rng.random_range(-amplitude..=amplitude);
        match self {
            Self::Person => other.to_vec(),
            Self::Text(text) => {
                let keys = text.chars().cycle().map(Key::from_char);
                other.iter().zip(keys).map(|(stroke, key)| Stroke { key, ..*stroke }).collect()
            }
            Self::Constant => synthesise_strokes(other, |_, _| (170.0, 95.0)),
            Self::Random => synthesise_strokes(other, |_, _| (180.0 + draw_offset(120.0), 95.0 + draw_offset(45.0))),
            Self::Average(noise) => synthesise_strokes(other, |previous, key| {
                let (interval, hold) = medians.get_timings(previous, key);
                (interval * (1.0 + draw_offset(noise)), hold * (1.0 + draw_offset(noise)))
            }),
            Self::Replay(jitter) => {
                let mut add_jitter = |time: Millis| time + Millis(draw_offset(jitter));
                enrolment
                    .iter()
                    .map(|stroke| Stroke {
                        press: add_jitter(stroke.press),
                        release: stroke.release.map(&mut add_jitter),
                        ..*stroke
                    })
                    .collect()
            }
        }
    }
}

/// Types the keys of `text` with the interval and the hold that `get_timings` gives for the previous key and the key.
fn synthesise_strokes(text: &[Stroke], mut get_timings: impl FnMut(Key, Key) -> (f64, f64)) -> Vec<Stroke> {
    let mut now = 0.0;
    let create_stroke = |pair: &[Stroke]| {
        let (interval, hold) = get_timings(pair[0].key, pair[1].key);
        now += interval;
        Stroke::new(pair[1].key, Millis(now), Some(Millis(now + hold)))
    };
    text.windows(2).map(create_stroke).collect()
}

/// The median interval before, and hold of, the second key of each pair.
struct MedianTimings(HashMap<(Key, Key), (f64, f64)>);

impl MedianTimings {
    fn new(set: &EvaluationSet) -> Self {
        let mut timings_by_pair: HashMap<_, (Vec<f64>, Vec<f64>)> = HashMap::new();
        for key in set.typists.iter().flat_map(|strokes| latencies(strokes)) {
            if let (Some(previous), Some(press), Some(hold)) = (key.previous, key.press, key.hold) {
                timings_by_pair.entry((previous, key.key)).or_default().extend([(press.0, hold.0)]);
            }
        }
        let compute_median = |mut values: Vec<f64>| {
            let middle = values.len() / 2;
            *values.select_nth_unstable_by(middle, f64::total_cmp).1
        };
        Self(
            timings_by_pair
                .into_iter()
                .map(|(pair, (intervals, holds))| (pair, (compute_median(intervals), compute_median(holds))))
                .collect(),
        )
    }

    fn get_timings(&self, previous: Key, key: Key) -> (f64, f64) {
        self.0.get(&(previous, key)).copied().unwrap_or((300.0, 95.0))
    }
}
