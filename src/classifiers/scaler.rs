//! Feature standardisation, for the distance-based classifiers.

use crate::metrics::compute_mean_and_variance;

/// `(mean, standard deviation)` of each feature over the training rows, as in scikit-learn's `StandardScaler`.
#[derive(Clone, Debug)]
pub(super) struct StandardScaler<const N: usize>([(f64, f64); N]);

impl<const N: usize> StandardScaler<N> {
    pub(crate) fn fit(rows: &[[f32; N]]) -> Self {
        Self(std::array::from_fn(|feature| {
            let (mean, variance) = compute_mean_and_variance(rows.iter().map(|row| f64::from(row[feature])));
            (mean, if variance > 0.0 { variance.sqrt() } else { 1.0 })
        }))
    }

    pub(crate) fn transform(&self, rows: &[[f32; N]]) -> Vec<[f32; N]> {
        let standardise = |value: f32, (mean, std_dev): (f64, f64)| ((f64::from(value) - mean) / std_dev) as f32;
        rows.iter().map(|row| std::array::from_fn(|feature| standardise(row[feature], self.0[feature]))).collect()
    }
}
