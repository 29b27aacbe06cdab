//! Gaussian naive Bayes.

use super::row::{FEATURE_COUNT, KeyRow, LabelledRows};
use crate::metrics::compute_mean_and_variance;

/// Fraction of the largest feature variance that is added to every variance: scikit-learn's `var_smoothing`.
const VARIANCE_SMOOTHING: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(super) struct NaiveBayes {
    genuine: ClassDistribution,
    impostor: ClassDistribution,
}

#[derive(Clone, Debug)]
struct ClassDistribution {
    row_count: usize,
    /// `(mean, variance)` of each feature.
    gaussians: [(f64, f64); FEATURE_COUNT],
}

impl ClassDistribution {
    fn fit<'a>(rows: impl Iterator<Item = &'a KeyRow> + Clone, added_variance: f64) -> Self {
        let gaussians = std::array::from_fn(|feature| {
            let (mean, variance) = compute_mean_and_variance(rows.clone().map(|row| f64::from(row[feature])));
            (mean, variance + added_variance)
        });
        Self { row_count: rows.count(), gaussians }
    }

    /// ln P(class) + ln p(`row` | class), up to a constant that is common to both classes.
    fn compute_joint_log_likelihood(&self, row: &KeyRow) -> f64 {
        let compute_deviance = |(&value, &(mean, variance)): (&f32, &(f64, f64))| {
            variance.ln() + (f64::from(value) - mean).powi(2) / variance
        };
        (self.row_count as f64).ln() - 0.5 * row.iter().zip(&self.gaussians).map(compute_deviance).sum::<f64>()
    }
}

impl NaiveBayes {
    pub(crate) fn fit(data: &LabelledRows) -> Self {
        let pooled = ClassDistribution::fit(data.rows.iter(), 0.0);
        let max_variance = pooled.gaussians.iter().map(|&(_, variance)| variance).fold(1.0, f64::max);
        let fit_class = |class_label: bool| {
            let class_rows = data.rows.iter().zip(&data.labels).filter(move |&(_, &label)| label == class_label);
            ClassDistribution::fit(class_rows.map(|(row, _)| row), VARIANCE_SMOOTHING * max_variance)
        };
        Self { genuine: fit_class(true), impostor: fit_class(false) }
    }

    /// Returns the posterior log odds of the genuine class for each of `rows`.
    pub(crate) fn compute_scores(&self, rows: &[KeyRow]) -> Vec<f32> {
        let compute_log_odds =
            |row| self.genuine.compute_joint_log_likelihood(row) - self.impostor.compute_joint_log_likelihood(row);
        rows.iter().map(|row| compute_log_odds(row) as f32).collect()
    }
}
