//! Descriptive statistics.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// Returns the mean and the population variance of `values`. Both are NaN if `values` is empty.
pub(crate) fn compute_mean_and_variance(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let (count, sum) = values.clone().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    let mean = sum / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / count)
}

/// Returns the quantile of `sorted_values` at `probability` (0 to 1), with NumPy's linear interpolation.
/// `sorted_values` must not be empty.
pub(crate) fn compute_quantile(sorted_values: &[f64], probability: f64) -> f64 {
    let index = probability * (sorted_values.len() - 1) as f64;
    let (lower, upper) = (sorted_values[index.floor() as usize], sorted_values[index.ceil() as usize]);
    lower + (upper - lower) * index.fract()
}

/// Summary statistics of a sample, in the unit of its values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The number of values.
    pub count: usize,
    /// The arithmetic mean.
    pub mean: f64,
    /// The sample standard deviation, or 0 for a single value.
    pub std_dev: f64,
    /// The five-number summary: minimum, lower quartile, median, upper quartile and maximum.
    pub quartiles: [f64; 5],
}

impl Summary {
    /// Summarises `values`. Returns `None` if `values` is empty.
    pub fn from_values(values: &[f64]) -> Option<Self> {
        let count = values.len();
        let degrees_of_freedom = count.checked_sub(1)?.max(1);
        let (mean, variance) = compute_mean_and_variance(values.iter().copied());
        let mut sorted_values = values.to_vec();
        sorted_values.sort_unstable_by(f64::total_cmp);
        let quartiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|probability| compute_quantile(&sorted_values, probability));
        Some(Self { count, mean, std_dev: (variance * count as f64 / degrees_of_freedom as f64).sqrt(), quartiles })
    }

    /// The median.
    pub fn median(&self) -> f64 {
        self.quartiles[2]
    }

    /// The standard error of the mean.
    pub(crate) fn standard_error(&self) -> f64 {
        self.std_dev / (self.count as f64).sqrt()
    }

    /// The half-width of the mean's 95% confidence interval, by Student's t, or `None` for a single value.
    pub fn margin_of_error(&self) -> Option<f64> {
        let distribution = StudentsT::new(0.0, 1.0, self.count as f64 - 1.0).ok()?;
        Some(distribution.inverse_cdf(0.975) * self.standard_error())
    }
}
