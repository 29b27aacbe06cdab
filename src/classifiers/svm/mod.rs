//! A support vector classifier with the defaults of scikit-learn's `SVC`.

mod kernel;
mod solver;

pub use kernel::Kernel;

use super::column_matrix::ColumnMatrix;
use crate::metrics::compute_mean_and_variance;

#[derive(Clone, Debug)]
pub(super) struct Svm<const N: usize> {
    kernel: Kernel,
    gamma: f32,
    support_vectors: ColumnMatrix<N>,
    /// The signed dual coefficient of each support vector.
    coefficients: Vec<f32>,
    bias: f32,
}

impl<const N: usize> Svm<N> {
    /// Trains on `rows`. `labels` must contain both classes, with `true` for genuine.
    pub(crate) fn fit(rows: &[[f32; N]], labels: &[bool], kernel: Kernel) -> Self {
        // scikit-learn's gamma="scale": 1 / (feature count × variance of all values).
        let (_, variance) = compute_mean_and_variance(rows.as_flattened().iter().map(|&value| f64::from(value)));
        let gamma = if variance > 0.0 { (1.0 / (N as f64 * variance)) as f32 } else { 1.0 };
        let (coefficients, bias) = solver::solve_dual(rows, labels, kernel, gamma);
        let (support_vectors, coefficients): (Vec<_>, _) =
            rows.iter().copied().zip(coefficients).filter(|(_, coefficient)| *coefficient != 0.0).unzip();
        Self { kernel, gamma, support_vectors: ColumnMatrix::from_rows(&support_vectors), coefficients, bias }
    }

    /// Returns the decision value of each of `rows`. A positive value means genuine, and the margins are at ±1.
    pub(crate) fn compute_scores(&self, rows: &[[f32; N]]) -> Vec<f32> {
        let mut kernel_row = vec![0.0; self.coefficients.len()];
        let mut scores = Vec::with_capacity(rows.len());
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for row in rows {
                    self.kernel.compute_row(self.gamma, &self.support_vectors, row, &mut kernel_row);
                    scores.push(compute_dot_product(&kernel_row, &self.coefficients) + self.bias);
                }
            },
        );
        scores
    }
}

/// Accumulates in separate lanes, because the compiler cannot vectorise a single floating-point accumulator.
#[inline(always)]
fn compute_dot_product(a: &[f32], b: &[f32]) -> f32 {
    const LANE_COUNT: usize = 16;
    let (a_blocks, a_remainder) = a.as_chunks::<LANE_COUNT>();
    let (b_blocks, b_remainder) = b.as_chunks::<LANE_COUNT>();
    let mut lanes = [0.0; LANE_COUNT];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANE_COUNT {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.into_iter().chain(a_remainder.iter().zip(b_remainder).map(|(a, b)| a * b)).sum()
}
