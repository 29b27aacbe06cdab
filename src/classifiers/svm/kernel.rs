//! The SVM's kernel functions.

use crate::classifiers::column_matrix::{ColumnMatrix, square_difference};
use serde::{Deserialize, Serialize};

/// An SVM kernel function, with scikit-learn's default `degree` (3) and `coef0` (0).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    /// exp(−γ‖a − b‖²)
    #[default]
    Rbf,
    /// a·b
    Linear,
    /// (γ a·b)³
    Polynomial,
    /// tanh(γ a·b)
    Sigmoid,
}

impl Kernel {
    /// Sets `output[r]` to K(`query`, row `r` of `matrix`).
    #[inline(always)]
    pub(super) fn compute_row<const N: usize>(
        self,
        gamma: f32,
        matrix: &ColumnMatrix<N>,
        query: &[f32; N],
        output: &mut [f32],
    ) {
        let multiply = |a: f32, b: f32| a * b;
        // Each arm names its variant, so that the inner loop is monomorphised without a branch.
        match self {
            Self::Rbf => {
                matrix.compute_pairwise(query, output, square_difference, |sum| Self::Rbf.evaluate(gamma, sum))
            }
            Self::Linear => matrix.compute_pairwise(query, output, multiply, |sum| Self::Linear.evaluate(gamma, sum)),
            Self::Polynomial => {
                matrix.compute_pairwise(query, output, multiply, |sum| Self::Polynomial.evaluate(gamma, sum))
            }
            Self::Sigmoid => matrix.compute_pairwise(query, output, multiply, |sum| Self::Sigmoid.evaluate(gamma, sum)),
        }
    }

    /// Returns K(`row`, `row`), a diagonal element of the kernel matrix.
    pub(super) fn compute_diagonal(self, gamma: f32, row: &[f32]) -> f32 {
        self.evaluate(gamma, if self == Self::Rbf { 0.0 } else { row.iter().map(|value| value * value).sum() })
    }

    /// Evaluates the kernel from `sum`: the squared distance for RBF, and the dot product otherwise.
    #[inline(always)]
    fn evaluate(self, gamma: f32, sum: f32) -> f32 {
        let scaled = gamma * sum;
        match self {
            Self::Rbf => exp_negative(scaled),
            Self::Linear => sum,
            Self::Polynomial => scaled * scaled * scaled,
            Self::Sigmoid => {
                let exponential = exp_negative(2.0 * scaled.abs());
                ((1.0 - exponential) / (1.0 + exponential)).copysign(scaled)
            }
        }
    }
}

/// exp(−x) for x ≥ 0. It dominates training time, and a loop that calls `f32::exp` cannot be vectorised.
#[inline(always)]
fn exp_negative(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to an integer, and leaves that integer in the low mantissa bits.
    const ROUNDING_BIAS: f32 = 12_582_912.0;
    // The result is negligible above this, and clamping avoids slow subnormal arithmetic.
    const MAX_ARGUMENT: f32 = 40.0;
    let x = if x < MAX_ARGUMENT { x } else { MAX_ARGUMENT };
    let biased_exponent = ROUNDING_BIAS - x * std::f32::consts::LOG2_E;
    // exp(−x) = 2ⁿ exp(r), where |r| ≤ ln 2 / 2 is small enough for seven terms of the Taylor series.
    let r = (ROUNDING_BIAS - biased_exponent) * std::f32::consts::LN_2 - x;
    let high_order_terms = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * high_order_terms));
    f32::from_bits(series.to_bits().wrapping_add(biased_exponent.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_negative_matches_the_standard_library() {
        for x in (0..10_000).map(|step| step as f32 / 100.0) {
            assert!((exp_negative(x) - (-x).exp()).abs() < 3e-7, "x = {x}");
        }
        assert_eq!(exp_negative(0.0), 1.0);
    }
}
