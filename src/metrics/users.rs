//! Error rates over many users. Trials against one user are correlated, so intervals resample users, not trials.

use super::{Eer, Rates, Trials, TrialsError};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const BOOTSTRAP_RESAMPLES: usize = 400;
/// Bootstrap rates are evaluated at about this many genuine scores, and interpolated between them.
const THRESHOLD_GRID_SIZE: usize = 48;

/// The comparison scores against one claimed user's reference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserScores {
    /// The scores of that user's probes.
    pub genuine: Vec<f64>,
    /// The scores of other users' probes.
    pub impostor: Vec<f64>,
}

impl Trials {
    /// Pools the scores of all `users`, for error rates at a global threshold.
    ///
    /// # Errors
    ///
    /// As [`Trials::new`], for the pooled scores.
    pub fn pooled(users: &[UserScores]) -> Result<Self, TrialsError> {
        let concatenate =
            |get_scores: fn(&UserScores) -> &[f64]| users.iter().map(get_scores).collect::<Vec<_>>().concat();
        Self::new(concatenate(|user| &user.genuine), concatenate(|user| &user.impostor))
    }
}

/// Computes the global EER of `users`, with one threshold for all. The interval is the union of a seeded bootstrap
/// over users and the interval over trials.
///
/// # Errors
///
/// As [`Trials::pooled`].
pub fn compute_global_eer(users: &[UserScores]) -> Result<Eer, TrialsError> {
    let pooled = Trials::pooled(users)?;
    let eer = pooled.eer();
    let thresholds = create_threshold_grid(&pooled, eer);
    let count_user_rejections = |user: &UserScores| {
        [count_rejections(&user.genuine, &thresholds), count_rejections(&user.impostor, &thresholds)].concat()
    };
    let user_counts: Vec<_> = users.iter().map(count_user_rejections).collect();

    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut resample_eer = || {
        let mut totals = vec![0.0; 2 * (thresholds.len() + 1)];
        for _ in users {
            let sampled_counts = &user_counts[rng.random_range(0..users.len() as u32) as usize];
            totals.iter_mut().zip(sampled_counts).for_each(|(total, count)| *total += count);
        }
        let (genuine_counts, impostor_counts) = totals.split_at(thresholds.len() + 1);
        compute_eer_from_counts(genuine_counts, impostor_counts)
    };
    let mut resampled_eers: Vec<f64> = (0..BOOTSTRAP_RESAMPLES).filter_map(|_| resample_eer()).collect();
    resampled_eers.sort_by(f64::total_cmp);
    // The 2.5th and 97.5th percentiles.
    let tail_count = resampled_eers.len() / 40;
    let bounds = [resampled_eers.get(tail_count), resampled_eers.iter().nth_back(tail_count)];
    let interval = bounds.into_iter().flatten().fold(eer.interval, |interval, &bound| interval.extend_to(bound));
    Ok(Eer { interval, ..eer })
}

/// Computes the mean per-user EER (0 to 1) over those `users` who have both genuine and impostor scores. Returns
/// `None` if there are none.
///
/// As in the literature, a user's EER is the mean of FMR and FNMR where they are closest. It is biased low: each
/// threshold is fitted to the user's test scores, and with few genuine scores the FNMR there is usually 0.
pub fn compute_mean_user_eer(users: &[UserScores]) -> Option<f64> {
    let compute_user_eer = |user: &UserScores| {
        let compute_gap = |rates: &Rates| (rates.fmr - rates.fnmr).abs();
        let trials = Trials::new(user.genuine.clone(), user.impostor.clone()).ok()?;
        let closest = trials.det().min_by(|a, b| compute_gap(a).total_cmp(&compute_gap(b)))?;
        Some((closest.fmr + closest.fnmr) / 2.0)
    };
    let user_eers: Vec<f64> = users.iter().filter_map(compute_user_eer).collect();
    (!user_eers.is_empty()).then(|| user_eers.iter().sum::<f64>() / user_eers.len() as f64)
}

/// Returns ascending thresholds at and just above genuine scores, covering the range of plausible bootstrap EERs.
fn create_threshold_grid(pooled: &Trials, eer: Eer) -> Vec<f64> {
    let score_count =
        ((4.0 * eer.rate * eer.genuine_count as f64) as usize + THRESHOLD_GRID_SIZE).min(eer.genuine_count);
    let scores = pooled.genuine()[..score_count].iter().step_by(score_count.div_ceil(THRESHOLD_GRID_SIZE));
    let mut thresholds: Vec<f64> = scores.flat_map(|&score| [score, score.next_up()]).collect();
    thresholds.sort_by(f64::total_cmp);
    thresholds
}

/// Returns the number of `scores` below each of `thresholds`, followed by the total number of `scores`.
fn count_rejections(scores: &[f64], thresholds: &[f64]) -> Vec<f64> {
    let mut counts = vec![0.0; thresholds.len() + 1];
    for score in scores {
        counts[thresholds.partition_point(|threshold| threshold <= score)] += 1.0;
    }
    for index in 1..counts.len() {
        counts[index] += counts[index - 1];
    }
    counts
}

/// Interpolates the EER from two results of [`count_rejections`]. Returns `None` if either class has no scores.
fn compute_eer_from_counts(genuine_counts: &[f64], impostor_counts: &[f64]) -> Option<f64> {
    let get_total = |counts: &[f64]| counts.last().copied().filter(|&total| total > 0.0);
    let (genuine_total, impostor_total) = (get_total(genuine_counts)?, get_total(impostor_counts)?);
    let mut previous = Rates { threshold: f64::NEG_INFINITY, fmr: 1.0, fnmr: 0.0 };
    for (genuine_rejected, impostor_rejected) in genuine_counts.iter().zip(impostor_counts) {
        let rates =
            Rates { fmr: 1.0 - impostor_rejected / impostor_total, fnmr: genuine_rejected / genuine_total, ..previous };
        if rates.fmr <= rates.fnmr {
            return Some(previous.interpolate_eer(rates));
        }
        previous = rates;
    }
    None
}
