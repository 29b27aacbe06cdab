//! Error rates by window length: measured for voting, predicted for independent errors, and measured for the encoder.
//!
//! The ensemble and the encoder's template are both built from the start of the owner's typing. They are tested in
//! non-overlapping windows on the remainder, and on contiguous sequences from the remainder of other users' typing.

use super::PerKeyDataset;
use super::dataset::create_user_rng;
use crate::classifiers::{TrainingConfig, Vote, VotingEnsemble, extract_key_rows};
use crate::encoder::{Embedding, Encoder, EncoderError, MIN_KEYS, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke};
use crate::metrics::Trials;
use crate::row;
use crate::table::{Cell, Table};
use crate::trust::voting::RejectionRule;
use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, DiscreteCDF};

/// The window lengths evaluated, in keys.
const WINDOW_LENGTHS: [usize; 9] = [1, 2, 3, 4, 6, 10, 20, 50, 100];
/// The fraction of each user's rows that is used for training.
const TRAINING_FRACTION: f64 = 0.7;
/// The maximum number of the owner's keys that are tested.
const MAX_GENUINE_KEYS: usize = 1000;
/// The maximum number of impostors per owner.
const MAX_IMPOSTORS: usize = 10;
/// The maximum number of each impostor's keys that are tested.
const MAX_IMPOSTOR_KEYS: usize = 120;

/// The results for all windows of one length and one class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ClassResults {
    /// Each window's trust T, where Tᵢ is the fraction of the window's keys that model i accepts.
    trust_scores: Vec<f64>,
    /// The number of windows that the majority rule misclassifies.
    majority_error_count: usize,
    /// The number of windows in which every key is misclassified.
    consecutive_error_count: usize,
    /// Each window's log-likelihood ratio from the encoder.
    encoder_scores: Vec<f64>,
}

impl ClassResults {
    fn add_votes(&mut self, votes: &[Vote], window_keys: usize, is_genuine: bool) {
        let majority_rule = RejectionRule::FailureRate { window_keys, min_failure_rate: 0.5 };
        for window in votes.chunks_exact(window_keys) {
            let accepted: Vec<bool> = window.iter().map(Vote::is_accepted).collect();
            self.trust_scores.push(window.iter().map(|vote| vote.trust).sum::<f64>() / window_keys as f64);
            // Rejecting a genuine window is an error, and so is not rejecting an impostor window.
            self.majority_error_count += usize::from(majority_rule.should_reject(&accepted) == Some(is_genuine));
            self.consecutive_error_count += usize::from(!accepted.contains(&is_genuine));
        }
    }

    fn merge(&mut self, other: Self) {
        self.trust_scores.extend(other.trust_scores);
        self.encoder_scores.extend(other.encoder_scores);
        self.majority_error_count += other.majority_error_count;
        self.consecutive_error_count += other.consecutive_error_count;
    }

    fn window_count(&self) -> usize {
        self.trust_scores.len()
    }

    fn majority_error_rate(&self) -> f64 {
        self.majority_error_count as f64 / self.window_count() as f64
    }

    fn consecutive_error_rate(&self) -> f64 {
        self.consecutive_error_count as f64 / self.window_count() as f64
    }
}

/// The results for all windows of one length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct WindowResults {
    genuine: ClassResults,
    impostor: ClassResults,
}

/// The genuine and impostor results of one or more owners, for every window length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VotingTrials([WindowResults; WINDOW_LENGTHS.len()]);

/// The error rates for one window length, from 0 to 1. A rate that is not an EER is the mean of FMR and FNMR.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VotingErrorRates {
    /// The window length in keys.
    pub window_keys: usize,
    /// The error rate of rejecting a window when at least half of its keys are rejected.
    pub majority: f64,
    /// `majority` as predicted from the single-key error rates, assuming independent errors.
    pub majority_if_independent: f64,
    /// The rate of windows in which every key is misclassified.
    pub consecutive: f64,
    /// `consecutive` as predicted from the single-key error rates, assuming independent errors.
    pub consecutive_if_independent: f64,
    /// The global EER of the weighted trust T.
    pub trust_eer: f64,
    /// The global EER of the Siamese encoder, or `None` if the window is too short for it.
    pub encoder_eer: Option<f64>,
    /// The number of genuine windows that the ensemble classified.
    pub genuine_window_count: usize,
    /// The number of impostor windows that the ensemble classified.
    pub impostor_window_count: usize,
}

impl PerKeyDataset {
    /// Evaluates an ensemble trained with `config`, and `encoder`, with the user at `owner_index` as genuine.
    ///
    /// # Errors
    ///
    /// Returns an [`EncoderError`] if `encoder` fails to embed a window.
    ///
    /// # Panics
    ///
    /// Panics unless `owner_index < self.user_count()`.
    pub fn evaluate_voting(
        &self,
        owner_index: usize,
        config: TrainingConfig,
        encoder: &Encoder,
    ) -> Result<VotingTrials, EncoderError> {
        let rng = &mut create_user_rng(owner_index, config.seed);
        let (genuine_rows, impostor_rows) = self.sample_balanced_rows(owner_index, TRAINING_FRACTION, rng);
        let (enrolment_strokes, genuine_strokes) = self.users[owner_index].split_strokes(TRAINING_FRACTION);
        let input_kind = InputKind::of(enrolment_strokes);
        let ensemble = VotingEnsemble::train(&genuine_rows, &impostor_rows, input_kind, config)
            .expect("MIN_ROWS_PER_USER rows suffice to train an ensemble");
        let embed_samples = |samples: Vec<&[Stroke]>| -> Result<Vec<Embedding>, EncoderError> {
            Ok(encoder.embed_all(&samples, input_kind)?.into_iter().flatten().collect())
        };
        let template = encoder.template(&embed_samples(enrolment_strokes.chunks(SAMPLE_KEYS).collect())?, input_kind);

        let impostor_sequences = (1..self.user_count())
            .map(|offset| self.users[(owner_index + offset) % self.user_count()].split_strokes(TRAINING_FRACTION).1)
            .filter(|strokes| InputKind::of(strokes) == input_kind)
            .take(MAX_IMPOSTORS)
            .map(|strokes| (strokes, MAX_IMPOSTOR_KEYS, false));
        let mut trials = VotingTrials::default();
        for (strokes, max_keys, is_genuine) in impostor_sequences.chain([(genuine_strokes, MAX_GENUINE_KEYS, true)]) {
            let strokes = &strokes[..strokes.len().min(max_keys)];
            let votes = ensemble.predict(&extract_key_rows(strokes).collect::<Vec<_>>());
            for (window_keys, results) in WINDOW_LENGTHS.into_iter().zip(&mut trials.0) {
                let results = if is_genuine { &mut results.genuine } else { &mut results.impostor };
                results.add_votes(&votes, window_keys, is_genuine);
                if let Some(template) = template.as_ref().filter(|_| window_keys >= MIN_KEYS) {
                    let probes = embed_samples(strokes.chunks_exact(window_keys).collect())?;
                    results.encoder_scores.extend(probes.iter().map(|probe| template.evidence(probe).0));
                }
            }
        }
        Ok(trials)
    }
}

impl VotingTrials {
    /// Pools the trials of `other` with these.
    pub fn merge(&mut self, other: Self) {
        for (results, other_results) in self.0.iter_mut().zip(other.0) {
            results.genuine.merge(other_results.genuine);
            results.impostor.merge(other_results.impostor);
        }
    }

    /// Returns the error rates of each window length that has both genuine and impostor windows, in ascending order.
    pub fn compute_error_rates(&self) -> Vec<VotingErrorRates> {
        let single_key = &self.0[0];
        let (key_fnmr, key_fmr) = (single_key.genuine.majority_error_rate(), single_key.impostor.majority_error_rate());
        let compute_rates = |(window_keys, WindowResults { genuine, impostor }): (usize, &WindowResults)| {
            let trust_eer = compute_eer(&genuine.trust_scores, &impostor.trust_scores)?;
            let independent_fnmr = 1.0 - compute_majority_accept_probability(key_fnmr, window_keys)?;
            let independent_fmr = compute_majority_accept_probability(1.0 - key_fmr, window_keys)?;
            Some(VotingErrorRates {
                window_keys,
                majority: genuine.majority_error_rate().midpoint(impostor.majority_error_rate()),
                majority_if_independent: independent_fnmr.midpoint(independent_fmr),
                consecutive: genuine.consecutive_error_rate().midpoint(impostor.consecutive_error_rate()),
                consecutive_if_independent: key_fnmr
                    .powi(window_keys as i32)
                    .midpoint(key_fmr.powi(window_keys as i32)),
                trust_eer,
                encoder_eer: compute_eer(&genuine.encoder_scores, &impostor.encoder_scores),
                genuine_window_count: genuine.window_count(),
                impostor_window_count: impostor.window_count(),
            })
        };
        WINDOW_LENGTHS.into_iter().zip(&self.0).filter_map(compute_rates).collect()
    }
}

fn compute_eer(genuine_scores: &[f64], impostor_scores: &[f64]) -> Option<f64> {
    let trials = Trials::new(genuine_scores.to_vec(), impostor_scores.to_vec()).ok()?;
    Some(trials.eer().rate)
}

/// The probability that fewer than half of `window_keys` keys are rejected, if each is rejected independently with
/// `reject_probability`. Returns `None` if that is not a probability.
fn compute_majority_accept_probability(reject_probability: f64, window_keys: usize) -> Option<f64> {
    let distribution = Binomial::new(reject_probability, window_keys as u64).ok()?;
    Some(distribution.cdf((window_keys as u64 - 1) / 2))
}

/// Returns one row per element of `error_rates`, with the rates in percent.
pub fn tabulate_voting_errors(error_rates: &[VotingErrorRates]) -> Table {
    let mut table = Table::new([
        "keys",
        "majority_percent",
        "majority_independent_percent",
        "in_a_row_percent",
        "in_a_row_independent_percent",
        "trust_eer_percent",
        "encoder_eer_percent",
        "genuine_windows",
        "impostor_windows",
    ]);
    let format_percent = |rate: f64| Cell::fixed(100.0 * rate, 2);
    for rates in error_rates {
        table.push(row![
            rates.window_keys,
            format_percent(rates.majority),
            format_percent(rates.majority_if_independent),
            format_percent(rates.consecutive),
            format_percent(rates.consecutive_if_independent),
            format_percent(rates.trust_eer),
            rates.encoder_eer.map(format_percent),
            rates.genuine_window_count,
            rates.impostor_window_count,
        ]);
    }
    table
}
