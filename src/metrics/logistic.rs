//! Logistic regression, which calibrates scores to log-likelihood ratios.

use std::array::from_fn;

/// Precision of the Gaussian prior on the weights. It determines the fit when trials are few or linearly separable.
const PRIOR_PRECISION: f64 = 4.0;
const MAX_ITERATIONS: usize = 25;
/// The iteration stops when no weight changes by this much.
const TOLERANCE: f64 = 1e-3;

/// Fits ridge logistic regression by Newton's method, and returns the weights.
///
/// `classes` is `[genuine rows, impostor rows]`. Both classes get the same total weight, so the model's output is a
/// log-likelihood ratio, independent of the base rate. The result is `prior_weights` if either class is empty.
pub(crate) fn logistic<const N: usize>(classes: [Vec<[f64; N]>; 2], prior_weights: [f64; N]) -> [f64; N] {
    let min_class_size = classes[0].len().min(classes[1].len()) as f64;
    if min_class_size == 0.0 {
        return prior_weights;
    }
    // The curvature is maximal at zero, so Newton steps from there do not overshoot the optimum.
    let mut weights = [0.0; N];
    for _ in 0..MAX_ITERATIONS {
        let mut gradient: [f64; N] = from_fn(|i| PRIOR_PRECISION * (weights[i] - prior_weights[i]));
        let mut hessian: [[f64; N]; N] = from_fn(|i| from_fn(|j| if i == j { PRIOR_PRECISION } else { 0.0 }));
        for (rows, label) in classes.iter().zip([1.0, 0.0]) {
            let row_weight = min_class_size / rows.len() as f64;
            for row in rows {
                let logit: f64 = row.iter().zip(weights).map(|(value, weight)| value * weight).sum();
                let probability = 1.0 / (1.0 + (-logit).exp());
                let curvature = row_weight * probability * (1.0 - probability);
                for i in 0..N {
                    gradient[i] += row_weight * (probability - label) * row[i];
                    (0..N).for_each(|j| hessian[i][j] += curvature * row[i] * row[j]);
                }
            }
        }
        let step = solve_linear_system(hessian, gradient);
        weights = from_fn(|i| weights[i] - step[i]);
        if step.iter().all(|change| change.abs() < TOLERANCE) {
            break;
        }
    }
    weights
}

/// Solves `matrix` · x = `rhs` by Gauss-Jordan elimination. `matrix` is positive definite, so it needs no pivoting.
fn solve_linear_system<const N: usize>(mut matrix: [[f64; N]; N], mut rhs: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            rhs[row] -= factor * rhs[pivot];
        }
    }
    from_fn(|i| rhs[i] / matrix[i][i])
}
