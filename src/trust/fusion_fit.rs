//! Fits a [`Fusion`] to labelled trials.

use super::weighted_fusion::{AffineTransform, CHANNEL_COUNT, Fusion, compute_channel_mask};
use crate::context::{Channel, Scores};
use crate::metrics::{Trials, compute_mean_and_variance, logistic};

/// The weight of an uninformative or unfitted channel. It is positive so that the channel still ranks the trials in
/// which it is the only one.
const MIN_WEIGHT: f64 = 0.001;

impl Fusion {
    /// Fits the `adaptive` fusion to the raw scores of `genuine` and `impostor` trials. Its normalised and fused scores
    /// are log-likelihood ratios. Logistic regression calibrates each channel, then weights each set of channels.
    pub(crate) fn fit_logistic(genuine: &[Scores], impostor: &[Scores]) -> Self {
        let transforms = Channel::ALL.map(|channel| {
            let create_rows =
                |trials: &[Scores]| trials.iter().filter_map(|trial| Some([trial[channel]?, 1.0])).collect();
            let [slope, offset] = logistic([genuine, impostor].map(create_rows), [1.0, 0.0]);
            // A channel with a non-positive slope is treated as uninformative.
            if slope > 0.0 { AffineTransform { slope, offset } } else { AffineTransform { slope: 0.0, offset: 0.0 } }
        });
        let mut fusion = Self { transforms, ..Self::default() };
        for mask in (0..fusion.weights.len()).filter(|mask| mask.count_ones() > 1) {
            let create_rows = |trials: &[Scores]| {
                let matching_trials = trials.iter().filter(|&&trial| compute_channel_mask(trial) == mask);
                matching_trials.map(|&trial| fusion.normalise(trial).0.map(Option::unwrap_or_default)).collect()
            };
            let weights = logistic([genuine, impostor].map(create_rows), [1.0; CHANNEL_COUNT]);
            fusion.weights[mask] = weights.map(|weight| weight.max(0.0));
        }
        fusion
    }

    /// Fits the `paper` fusion (Acien et al., section 4.3) to the raw scores of `genuine` and `impostor` trials.
    ///
    /// The paper weights the more accurate channels higher, but gives no formula. Here each score is divided by the
    /// impostor standard deviation, and a channel's weight is 0.5 − EER. Only keystroke scores are centred on the
    /// impostor mean, because a context score of 0 already means that nothing matched.
    pub(crate) fn fit_eer_weighted(genuine: &[Scores], impostor: &[Scores]) -> Self {
        let mut transforms = [AffineTransform::IDENTITY; CHANNEL_COUNT];
        let mut weights = [MIN_WEIGHT; CHANNEL_COUNT];
        for channel in Channel::ALL {
            let select_scores = |trials: &[Scores]| trials.iter().filter_map(|trial| trial[channel]).collect();
            let Ok(trials) = Trials::new(select_scores(genuine), select_scores(impostor)) else { continue };
            let (mean, variance) = compute_mean_and_variance(trials.impostor().iter().copied());
            let slope = if variance > 0.0 { variance.sqrt().recip() } else { 1.0 };
            let offset = if channel == Channel::Keystroke { -mean * slope } else { 0.0 };
            transforms[channel.index()] = AffineTransform { slope, offset };
            weights[channel.index()] = (0.5 - trials.eer().rate).max(MIN_WEIGHT);
        }
        Self { transforms, weights: [weights; 1 << CHANNEL_COUNT] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use rand_distr::StandardNormal;

    /// Calls `fit` on trials from `create_trial(x, noise)`. `x` is unit normal with mean 2 for genuine trials and 0 for
    /// impostor trials, so its true log-likelihood ratio is 2x − 2. `noise` is standard normal in both classes.
    fn fit_gaussian_trials(fit: fn(&[Scores], &[Scores]) -> Fusion, create_trial: fn(f64, f64) -> Scores) -> Fusion {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut sample_trials = |count, mean: f64| -> Vec<Scores> {
            let mut sample_normal = || rng.sample::<f64, _>(StandardNormal);
            (0..count).map(|_| create_trial(mean + sample_normal(), sample_normal())).collect()
        };
        fit(&sample_trials(4_000, 2.0), &sample_trials(20_000, 0.0))
    }

    #[test]
    fn calibration_recovers_the_true_likelihood_ratio_with_imbalanced_classes() {
        let fusion = fit_gaussian_trials(Fusion::fit_logistic, |x, _| Scores([Some(x), None, None, None]));
        for x in [0.0, 1.0, 2.0] {
            let evidence = fusion.fuse(Scores([Some(x), None, None, None])).unwrap();
            assert!((evidence - (2.0 * x - 2.0)).abs() < 0.15, "x = {x}, evidence = {evidence}");
        }
    }

    #[test]
    fn duplicate_channels_are_not_double_counted() {
        let fusion = fit_gaussian_trials(Fusion::fit_logistic, |x, _| Scores([None, Some(x), Some(x), None]));
        let [with_gps, without_gps] =
            [Some(3.0), None].map(|gps| fusion.fuse(Scores([None, Some(3.0), gps, None])).unwrap());
        assert!((with_gps - without_gps).abs() < 0.1, "with_gps = {with_gps}, without_gps = {without_gps}");
    }

    #[test]
    fn noise_channel_gets_negligible_weight_in_both_methods() {
        for fit in [Fusion::fit_logistic, Fusion::fit_eer_weighted] {
            let fusion = fit_gaussian_trials(fit, |x, noise| Scores([None, Some(x), None, Some(noise)]));
            let fuse = |wifi, app| fusion.fuse(Scores([None, Some(wifi), None, Some(app)])).unwrap();
            assert!((fuse(0.0, 1.0) - fuse(0.0, 0.0)).abs() < 0.1 * (fuse(1.0, 0.0) - fuse(0.0, 0.0)));
        }
    }

    #[test]
    fn separable_trials_give_finite_evidence_with_the_correct_sign() {
        let create_trial = |score| Scores([Some(score), Some(score / 10.0), None, None]);
        let fusion = Fusion::fit_logistic(&[40.0, 25.0].map(create_trial), &[-30.0, -60.0].map(create_trial));
        let [genuine, impostor] = [30.0, -30.0].map(|score| fusion.fuse(create_trial(score)).unwrap());
        assert!(genuine.is_finite() && genuine > 0.0 && impostor < 0.0);
    }
}
