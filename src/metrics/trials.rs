//! Error rates from genuine and impostor comparison scores.
//!
//! Scores are similarities: a score at or above the threshold is a match. Rates are fractions from 0 to 1.

use super::Interval;
use serde::{Deserialize, Serialize};

/// An error from [`Trials::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrialsError {
    /// The list of genuine scores is empty.
    #[error("error rates require at least one genuine score")]
    NoGenuine,
    /// The list of impostor scores is empty.
    #[error("error rates require at least one impostor score")]
    NoImpostor,
    /// A score is NaN.
    #[error("a comparison score is NaN")]
    NotANumber,
}

/// The two error rates at one threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    /// The minimum score of a match.
    pub threshold: f64,
    /// The false match rate: the fraction of impostor trials that match.
    pub fmr: f64,
    /// The false non-match rate: the fraction of genuine trials that do not match.
    pub fnmr: f64,
}

impl Rates {
    /// Returns the rate at which FMR = FNMR on the line from `self`, where FMR > FNMR, to `next`, where FMR ≤ FNMR.
    pub(super) fn interpolate_eer(self, next: Self) -> f64 {
        let (gap_before, gap_after) = (self.fmr - self.fnmr, next.fnmr - next.fmr);
        (self.fnmr * gap_after + next.fnmr * gap_before) / (gap_before + gap_after)
    }
}

/// An equal error rate, with its threshold, confidence interval and trial counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eer {
    /// The equal error rate, from 0 to 1.
    pub rate: f64,
    /// The midpoint of the two scores between which FMR and FNMR cross, in the unit of the scores.
    pub threshold: f64,
    /// The 95% confidence interval of `rate`.
    pub interval: Interval,
    /// The number of genuine trials.
    pub genuine_count: usize,
    /// The number of impostor trials.
    pub impostor_count: usize,
}

/// Genuine and impostor scores, at least one of each. Confidence intervals assume independent trials, so the scores
/// must not come from overlapping windows.
#[derive(Clone, Debug, PartialEq)]
pub struct Trials {
    genuine: Vec<f64>,
    impostor: Vec<f64>,
}

impl Trials {
    /// Validates and sorts the `genuine` and `impostor` similarity scores. Distances must be negated first.
    ///
    /// # Errors
    ///
    /// Returns a [`TrialsError`] if either list is empty or contains NaN.
    pub fn new(genuine: Vec<f64>, impostor: Vec<f64>) -> Result<Self, TrialsError> {
        if genuine.is_empty() {
            return Err(TrialsError::NoGenuine);
        }
        if impostor.is_empty() {
            return Err(TrialsError::NoImpostor);
        }
        if genuine.iter().chain(&impostor).any(|score| score.is_nan()) {
            return Err(TrialsError::NotANumber);
        }
        Ok(Self { genuine: sort_scores(genuine), impostor: sort_scores(impostor) })
    }

    /// The genuine scores, in ascending order.
    pub fn genuine(&self) -> &[f64] {
        &self.genuine
    }

    /// The impostor scores, in ascending order.
    pub fn impostor(&self) -> &[f64] {
        &self.impostor
    }

    /// The error rates when scores at or above `threshold` match.
    pub fn rates_at(&self, threshold: f64) -> Rates {
        self.compute_rates(threshold, |score| score < threshold)
    }

    /// The equal error rate: the point of the linearly interpolated DET curve at which FMR = FNMR.
    ///
    /// Interpolation is equivalent to breaking ties at random, so all-equal scores give 0.5.
    pub fn eer(&self) -> Eer {
        let (before, after) = self.find_transition(|rates| rates.fmr > rates.fnmr);
        let rate = before.interpolate_eer(after);
        Eer {
            rate,
            threshold: after.threshold,
            interval: self.compute_eer_interval().extend_to(rate),
            genuine_count: self.genuine.len(),
            impostor_count: self.impostor.len(),
        }
    }

    /// The error rates at the lowest threshold whose FMR is at most `max_fmr` (0 to 1).
    pub fn fnmr_at(&self, max_fmr: f64) -> Rates {
        if max_fmr >= 1.0 {
            return self.rates_at(self.min_score());
        }
        let (_, after) = self.find_transition(|rates| rates.fmr > max_fmr);
        after
    }

    /// The DET curve: the error rates at each distinct score in ascending order, then just above the maximum score.
    pub fn det(&self) -> impl Iterator<Item = Rates> + '_ {
        let (mut genuine_index, mut impostor_index) = (0, 0);
        let max_score = self.genuine[self.genuine.len() - 1].max(self.impostor[self.impostor.len() - 1]);
        let points = std::iter::from_fn(move || {
            let threshold = select_min(self.genuine.get(genuine_index), self.impostor.get(impostor_index))?;
            let rates = self.compute_rates_from_counts(threshold, genuine_index, impostor_index);
            genuine_index += self.genuine[genuine_index..].iter().take_while(|&&score| score == threshold).count();
            impostor_index += self.impostor[impostor_index..].iter().take_while(|&&score| score == threshold).count();
            Some(rates)
        });
        points.chain([Rates { threshold: max_score.next_up(), fmr: 0.0, fnmr: 1.0 }])
    }

    /// The log-likelihood-ratio cost in bits (Brümmer and du Preez, 2006), for scores that are natural log-likelihood
    /// ratios. It is 0 for perfect scores, and 1 if every score is 0.
    pub fn cllr(&self) -> f64 {
        let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
        let compute_cost = |scores: &[f64], sign: f64| {
            scores.iter().map(|score| softplus(sign * score)).sum::<f64>() / scores.len() as f64
        };
        (compute_cost(&self.genuine, -1.0) + compute_cost(&self.impostor, 1.0)) / (2.0 * std::f64::consts::LN_2)
    }

    /// At any threshold the true EER lies between the true FMR and FNMR, so it lies between the crossing of their
    /// lower bounds and the crossing of their upper bounds. The interval stays wide for a small sample with no errors.
    fn compute_eer_interval(&self) -> Interval {
        let find_crossing = |select_bound: fn(Interval) -> f64| {
            let to_bounds = |rates: Rates| Rates {
                fmr: select_bound(Interval::from_proportion(rates.fmr, self.impostor.len())),
                fnmr: select_bound(Interval::from_proportion(rates.fnmr, self.genuine.len())),
                ..rates
            };
            let (before, after) = self.find_transition(|rates| to_bounds(rates).fmr > to_bounds(rates).fnmr);
            to_bounds(before).interpolate_eer(to_bounds(after))
        };
        Interval { low: find_crossing(|interval| interval.low), high: find_crossing(|interval| interval.high) }
    }

    /// Returns the rates at the highest score whose rates satisfy `predicate`, and the rates just above that score.
    /// `predicate` must be monotonic: true at low thresholds and false at high ones.
    fn find_transition(&self, predicate: impl Fn(Rates) -> bool) -> (Rates, Rates) {
        let classes = [&self.genuine, &self.impostor];
        let last_scores = classes.map(|scores| {
            let end = scores.partition_point(|&score| predicate(self.rates_at(score)));
            scores[..end].last().copied()
        });
        let last_score = last_scores.into_iter().flatten().fold(self.min_score(), f64::max);
        let [next_genuine, next_impostor] =
            classes.map(|scores| scores.get(scores.partition_point(|&score| score <= last_score)));
        let midpoint = select_min(next_genuine, next_impostor).map(|next_score| last_score.midpoint(next_score));
        let threshold =
            midpoint.filter(|midpoint| midpoint.is_finite()).unwrap_or(last_score).max(last_score.next_up());
        (self.rates_at(last_score), self.compute_rates(threshold, |score| score <= last_score))
    }

    fn min_score(&self) -> f64 {
        self.genuine[0].min(self.impostor[0])
    }

    fn compute_rates(&self, threshold: f64, is_rejected: impl Fn(f64) -> bool) -> Rates {
        let count_rejected = |scores: &[f64]| scores.partition_point(|&score| is_rejected(score));
        self.compute_rates_from_counts(threshold, count_rejected(&self.genuine), count_rejected(&self.impostor))
    }

    fn compute_rates_from_counts(&self, threshold: f64, genuine_rejected: usize, impostor_rejected: usize) -> Rates {
        Rates {
            threshold,
            fmr: (self.impostor.len() - impostor_rejected) as f64 / self.impostor.len() as f64,
            fnmr: genuine_rejected as f64 / self.genuine.len() as f64,
        }
    }
}

/// Returns the minimum of the values that are present.
fn select_min(a: Option<&f64>, b: Option<&f64>) -> Option<f64> {
    a.into_iter().chain(b).copied().reduce(f64::min)
}

/// Sorts `scores` as integers with the same ordering, which is faster than comparing floats.
fn sort_scores(mut scores: Vec<f64>) -> Vec<f64> {
    let flip_negatives = |keys: &mut [i64]| keys.iter_mut().for_each(|key| *key ^= (*key >> 63) & i64::MAX);
    let keys: &mut [i64] = bytemuck::cast_slice_mut(&mut scores);
    flip_negatives(keys);
    keys.sort_unstable();
    flip_negatives(keys);
    scores
}
