//! Tests for differences between group means: one-way ANOVA and Tukey's HSD.

use super::{Interval, compute_mean_and_variance};
use serde::{Deserialize, Serialize};
use statrs::distribution::{Continuous, ContinuousCDF, FisherSnedecor, Normal};

/// The family-wise significance level of Tukey's test.
const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// A one-way analysis of variance, equivalent to SciPy's `f_oneway`.
#[derive(Clone, Debug, PartialEq)]
pub struct Anova {
    /// The ratio of the between-group mean square to the within-group mean square.
    pub f_statistic: f64,
    /// The probability of an F statistic at least this large if all groups have the same mean.
    pub p_value: f64,
    /// The between-group degrees of freedom.
    pub df_between: usize,
    /// The within-group degrees of freedom.
    pub df_within: usize,
    /// `(size, mean)` of each group.
    group_statistics: Vec<(f64, f64)>,
    /// The pooled within-group variance.
    mean_square_within: f64,
}

/// Tukey's test of one pair of groups, equivalent to SciPy's `tukey_hsd`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TukeyContrast {
    /// The index of the first group.
    pub first: usize,
    /// The index of the second group, which is greater than `first`.
    pub second: usize,
    /// The first group's mean minus the second group's.
    pub difference: f64,
    /// The simultaneous 95% confidence interval of `difference`.
    pub interval: Interval,
    /// The p-value, adjusted for multiple comparisons.
    pub p_value: f64,
}

impl Anova {
    /// Analyses the observations in `groups`. Returns `None` if there are fewer than two groups, a group is empty, or
    /// the within-group variance is 0.
    pub fn from_groups(groups: &[Vec<f64>]) -> Option<Self> {
        let observation_count: usize = groups.iter().map(Vec::len).sum();
        let df_between = groups.len().checked_sub(1)?;
        let df_within = observation_count.checked_sub(groups.len())?;
        let distribution = FisherSnedecor::new(df_between as f64, df_within as f64).ok()?;
        let (grand_mean, _) = compute_mean_and_variance(groups.iter().flatten().copied());
        let mut group_statistics = Vec::new();
        let (mut mean_square_between, mut mean_square_within) = (0.0, 0.0);
        for group in groups {
            let size = group.len() as f64;
            let (mean, variance) = compute_mean_and_variance(group.iter().copied());
            mean_square_between += size * (mean - grand_mean).powi(2) / df_between as f64;
            mean_square_within += size * variance / df_within as f64;
            group_statistics.push((size, mean));
        }
        let f_statistic = mean_square_between / mean_square_within;
        if !f_statistic.is_finite() {
            return None;
        }
        let p_value = distribution.sf(f_statistic);
        Some(Self { f_statistic, p_value, df_between, df_within, group_statistics, mean_square_within })
    }

    /// Tests every pair of groups by the Tukey-Kramer method.
    pub fn compute_tukey_contrasts(&self) -> Vec<TukeyContrast> {
        let group_count = self.group_statistics.len();
        let distribution = StudentizedRange { group_count, degrees_of_freedom: self.df_within as f64 };
        let critical_value = distribution.inverse_sf(SIGNIFICANCE_LEVEL);
        let compute_contrast = |(first, second): (usize, usize)| {
            let (first_size, first_mean) = self.group_statistics[first];
            let (second_size, second_mean) = self.group_statistics[second];
            let difference = first_mean - second_mean;
            let standard_error = (self.mean_square_within / 2.0 * (1.0 / first_size + 1.0 / second_size)).sqrt();
            let margin = critical_value * standard_error;
            let interval = Interval { low: difference - margin, high: difference + margin };
            let p_value = distribution.sf(difference.abs() / standard_error);
            TukeyContrast { first, second, difference, interval, p_value }
        };
        let pairs = (0..group_count).flat_map(|first| (first + 1..group_count).map(move |second| (first, second)));
        pairs.map(compute_contrast).collect()
    }
}

/// The distribution of the range of `group_count` standard normal values, divided by an independent estimate s of
/// their standard deviation. Both integrands are smooth and decay rapidly, so the trapezoid rule converges quickly.
struct StudentizedRange {
    group_count: usize,
    degrees_of_freedom: f64,
}

impl StudentizedRange {
    /// The survival function P(Q > q) = E[P(range > q·s)], integrated over t = ln s, whose density is proportional to
    /// exp(ν(t − e²ᵗ/2)).
    fn sf(&self, q: f64) -> f64 {
        let std_dev = (2.0 * self.degrees_of_freedom).sqrt().recip();
        let step = (std_dev / 2.0).min(0.1);
        let (start, end) = (-8.0 * std_dev - 20.0 / self.degrees_of_freedom, 8.0 * std_dev);
        let (mut tail_mass, mut total_mass) = (0.0, 0.0);
        for t in (0..).map(|index| start + step * f64::from(index)).take_while(|&t| t < end) {
            let density = (self.degrees_of_freedom * (t - (2.0 * t).exp_m1() / 2.0)).exp();
            tail_mass += density * (1.0 - self.range_cdf(q * t.exp()));
            total_mass += density;
        }
        (tail_mass / total_mass).clamp(0.0, 1.0)
    }

    /// P(range < w) = k ∫ φ(z) (Φ(z) − Φ(z − w))ᵏ⁻¹ dz, where k is `group_count`.
    fn range_cdf(&self, w: f64) -> f64 {
        const STEP: f64 = 0.25;
        let normal = Normal::standard();
        let integrand = |z: f64| normal.pdf(z) * (normal.cdf(z) - normal.cdf(z - w)).powi(self.group_count as i32 - 1);
        self.group_count as f64 * STEP * (-28..=28).map(|index| integrand(STEP * f64::from(index))).sum::<f64>()
    }

    /// Returns the q for which `sf(q)` equals `probability`, by bisection on ln q.
    fn inverse_sf(&self, probability: f64) -> f64 {
        let (mut low, mut high) = (1.0_f64, 1000.0);
        for _ in 0..32 {
            let middle = (low * high).sqrt();
            if self.sf(middle) > probability {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}
