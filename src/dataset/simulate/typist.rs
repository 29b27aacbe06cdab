//! A generative model of one user's keystroke timing.
//!
//! The logarithm of a hold, and of the interval between two presses, is a sum: the typist's mean, the population's
//! effects of the key and the digraph, the typist's random effects for them, a slow drift, and noise.
//! `scripts/fit-typists.py` fits each term to KLiCKe (Tian, Crossley and Van Waes, 2025).

use super::{create_rng, prose, sample_normal};
use crate::Millis;
use crate::keystroke::{Key, Stroke};
use rand::Rng;

/// The keys in simulated text, in the order of the tables below.
const KEYS: &str = "abcdefghijklmnopqrstuvwxyz \u{8}.,";
const KEY_COUNT: usize = KEYS.len();

/// Population parameters of one log duration, where durations are in milliseconds.
struct PopulationParameters {
    mean: f64,
    typist_std_dev: f64,
    key_effects: [f64; KEY_COUNT],
    previous_key_effects: [f64; KEY_COUNT],
    /// In hundredths, with a line for each previous key and a column for each key.
    digraph_effects: &'static str,
    typist_key_std_dev: f64,
    typist_digraph_std_dev: f64,
    log_noise_mean: f64,
    log_noise_std_dev: f64,
}

#[rustfmt::skip]
const HOLD: PopulationParameters = PopulationParameters {
    mean: 4.56,
    typist_std_dev: 0.23,
    key_effects: [
        0.18, -0.10, 0.03, 0.03, 0.06, 0.00, -0.04, -0.06, 0.00, 0.00, -0.02, -0.04, 0.00, 0.00, 0.02,
        -0.02, 0.09, 0.05, 0.08, -0.02, -0.06, -0.03, 0.10, 0.04, -0.06, 0.12, 0.02, -0.23, -0.04, 0.02,
    ],
    previous_key_effects: [0.0; KEY_COUNT],
    digraph_effects: include_str!("hold-by-pair.txt"),
    typist_key_std_dev: 0.12,
    typist_digraph_std_dev: 0.08,
    log_noise_mean: -1.42,
    log_noise_std_dev: 0.21,
};

#[rustfmt::skip]
const INTERVAL: PopulationParameters = PopulationParameters {
    mean: 5.11,
    typist_std_dev: 0.28,
    key_effects: [
        -0.04, 0.32, 0.24, 0.00, -0.13, 0.08, -0.09, -0.17, 0.03, 0.03, -0.02, 0.07, 0.12, -0.09, -0.09,
        0.17, 0.42, -0.11, 0.04, 0.03, -0.01, 0.15, 0.15, 0.46, 0.10, 0.29, -0.15, 0.36, 0.46, 0.46,
    ],
    previous_key_effects: [
        -0.07, 0.03, 0.03, -0.04, -0.03, -0.04, -0.01, -0.14, -0.05, 0.08, 0.00, -0.02, -0.01, -0.08, -0.09,
        0.06, 0.06, 0.00, 0.00, -0.08, -0.02, 0.06, -0.01, 0.21, 0.05, 0.32, 0.22, -0.04, 0.26, 0.10,
    ],
    digraph_effects: include_str!("interval-by-pair.txt"),
    typist_key_std_dev: 0.13,
    typist_digraph_std_dev: 0.16,
    log_noise_mean: -0.89,
    log_noise_std_dev: 0.13,
};

/// The standard deviation of the drift, and the number of keys after which it is resampled.
const DRIFT_STD_DEV: f64 = 0.06;
const DRIFT_PERIOD_KEYS: usize = 100;
/// Probabilities that an interval is a pause, within a word and elsewhere.
const IN_WORD_PAUSE_PROBABILITY: f64 = 0.02;
const BETWEEN_WORD_PAUSE_PROBABILITY: f64 = 0.19;
/// A pause is `MIN_PAUSE_MS` plus a log-normal duration modulo `PAUSE_RANGE_MS`.
const MIN_PAUSE_MS: f64 = 700.0;
const LOG_PAUSE_MEAN: f64 = 6.47;
const LOG_PAUSE_STD_DEV: f64 = 1.79;
const PAUSE_RANGE_MS: f64 = 10_000.0;
/// Minimum time from the release of a key to its next press.
const MIN_REPRESS_DELAY_MS: f64 = 25.0;

/// The timing model of one simulated user. The variance between seeds is that between real users.
#[derive(Clone)]
pub struct Typist {
    seed: u64,
    hold: DurationModel,
    interval: DurationModel,
}

/// One typist's log-normal distribution of a duration, conditional on the digraph.
#[derive(Clone)]
struct DurationModel {
    /// Indexed by the previous key and then the key.
    log_means: Vec<[f64; KEY_COUNT]>,
    log_std_dev: f64,
}

impl Typist {
    /// Samples a typist from the population. The same `seed` gives the same typist.
    pub fn new(seed: u64) -> Self {
        Self::with_deviation_scale(seed, 1.0)
    }

    /// `deviation_scale` multiplies every deviation of this typist from the population mean.
    pub(super) fn with_deviation_scale(seed: u64, deviation_scale: f64) -> Self {
        let mut rng = create_rng(seed, 0);
        let [hold, interval] =
            [HOLD, INTERVAL].map(|parameters| DurationModel::from_population(&parameters, deviation_scale, &mut rng));
        Self { seed, hold, interval }
    }

    /// Generates `key_count` strokes of prose, with no modifiers. Times are whole milliseconds from zero. Each value of
    /// `session` gives different text and noise.
    pub fn type_keys(&self, key_count: usize, session: u64) -> Vec<Stroke> {
        let mut rng = create_rng(self.seed, session.wrapping_add(1));
        let text = prose::generate_keys(create_rng(rng.random(), 0));
        let model_keys: Vec<_> = KEYS.chars().map(Key::from_char).collect();
        let find_key_index = |key| model_keys.iter().position(|&model_key| model_key == key).unwrap_or_default();
        let (mut previous_key, mut press) = (Key::SPACE, 0.0_f64);
        let (mut interval_drift, mut hold_drift) = (0.0, 0.0);
        let mut earliest_presses = [0.0; KEY_COUNT];
        let generate_stroke = |(index, key): (usize, Key)| {
            if index.is_multiple_of(DRIFT_PERIOD_KEYS) {
                interval_drift = sample_normal(&mut rng, DRIFT_STD_DEV);
                hold_drift = sample_normal(&mut rng, DRIFT_STD_DEV);
            }
            let key_index = find_key_index(key);
            let digraph = (find_key_index(previous_key), key_index);
            let is_in_word = previous_key.is_letter() && (key.is_letter() || key == Key::SPACE);
            let is_pause =
                rng.random_bool(if is_in_word { IN_WORD_PAUSE_PROBABILITY } else { BETWEEN_WORD_PAUSE_PROBABILITY });
            let interval = if is_pause && (previous_key, key) != (Key::BACKSPACE, Key::BACKSPACE) {
                MIN_PAUSE_MS + (LOG_PAUSE_MEAN + sample_normal(&mut rng, LOG_PAUSE_STD_DEV)).exp() % PAUSE_RANGE_MS
            } else {
                self.interval.sample_millis(digraph, interval_drift, &mut rng)
            };
            press = if index == 0 { 0.0 } else { (press + interval).max(earliest_presses[key_index]).ceil() };
            let release = press + self.hold.sample_millis(digraph, hold_drift, &mut rng).ceil();
            earliest_presses[key_index] = release + MIN_REPRESS_DELAY_MS * (1.0 + rng.random::<f64>());
            previous_key = key;
            Stroke { after_break: index == 0, ..Stroke::new(key, Millis(press), Some(Millis(release))) }
        };
        text.take(key_count).enumerate().map(generate_stroke).collect()
    }
}

impl DurationModel {
    /// Samples one typist's random effects.
    fn from_population(parameters: &PopulationParameters, deviation_scale: f64, rng: &mut impl Rng) -> Self {
        let mut sample_effect = |std_dev: f64| sample_normal(rng, deviation_scale * std_dev);
        let typist_mean = parameters.mean + sample_effect(parameters.typist_std_dev);
        let key_effects = parameters.key_effects.map(|effect| effect + sample_effect(parameters.typist_key_std_dev));
        let mut digraph_effects = parameters.digraph_effects.split_whitespace().flat_map(str::parse::<f64>);
        let sample_row = |previous_key_effect: f64| {
            key_effects.map(|key_effect| {
                let population_effect = digraph_effects.next().unwrap_or(0.0) / 100.0;
                let digraph_effect = population_effect + sample_effect(parameters.typist_digraph_std_dev);
                typist_mean + previous_key_effect + key_effect + digraph_effect
            })
        };
        let log_means = parameters.previous_key_effects.into_iter().map(sample_row).collect();
        Self { log_means, log_std_dev: (parameters.log_noise_mean + sample_effect(parameters.log_noise_std_dev)).exp() }
    }

    /// Samples the duration for a digraph of indices into `KEYS`. `drift` is added to its logarithm.
    fn sample_millis(&self, (previous_index, key_index): (usize, usize), drift: f64, rng: &mut impl Rng) -> f64 {
        (self.log_means[previous_index][key_index] + drift + sample_normal(rng, self.log_std_dev)).exp()
    }
}
