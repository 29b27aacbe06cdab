//! Confidence intervals for rates.

use serde::{Deserialize, Serialize};

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The lower bound, inclusive.
    pub low: f64,
    /// The upper bound, inclusive.
    pub high: f64,
}

impl Interval {
    /// Returns the interval of a `proportion` (0 to 1) observed in `trial_count` independent trials.
    ///
    /// It is the Wilson score interval with continuity correction (Newcombe, 1998), which keeps its coverage with few
    /// trials or no errors.
    pub fn from_proportion(proportion: f64, trial_count: usize) -> Self {
        /// The standard normal quantile at 0.975.
        const Z: f64 = 1.959_963_984_540_054;
        let n = trial_count as f64;
        let compute_lower_bound = |p: f64| {
            let margin = Z * (Z * Z - 2.0 - 1.0 / n + 4.0 * p * (n * (1.0 - p) + 1.0)).sqrt();
            if p > 0.0 { ((2.0 * n * p + Z * Z - 1.0 - margin) / (2.0 * (n + Z * Z))).max(0.0) } else { 0.0 }
        };
        Self { low: compute_lower_bound(proportion), high: 1.0 - compute_lower_bound(1.0 - proportion) }
    }

    /// Whether `low <= value <= high`.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Returns the smallest interval that contains both `self` and `value`.
    pub(super) fn extend_to(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }
}
