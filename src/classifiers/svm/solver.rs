//! Sequential minimal optimisation with second-order working set selection (Fan, Chen and Lin, JMLR 6, 2005).
//!
//! It maximises Σ yᵢβᵢ − ½ Σ βᵢβⱼKᵢⱼ subject to Σ βᵢ = 0 and 0 ≤ yᵢβᵢ ≤ C. With so few features, computing a kernel
//! row costs about as much as a cache lookup, so there is no cache and memory is linear in the row count.

use super::Kernel;
use crate::classifiers::column_matrix::ColumnMatrix;

/// The penalty of a margin violation: scikit-learn's default.
const C: f32 = 1.0;
/// The gradient gap at which the solver stops: scikit-learn's default.
const TOLERANCE: f32 = 1e-3;
/// Replaces a non-positive curvature, which occurs between equal rows or with the sigmoid kernel.
const MIN_CURVATURE: f32 = 1e-12;
/// Bounds the work on an ill-conditioned problem. An RBF problem takes about one iteration per row.
const MAX_ITERATIONS_PER_ROW: usize = 100;

/// Returns each row's signed dual coefficient β, and the bias.
pub(super) fn solve_dual<const N: usize>(
    rows: &[[f32; N]],
    labels: &[bool],
    kernel: Kernel,
    gamma: f32,
) -> (Vec<f32>, f32) {
    let matrix = ColumnMatrix::from_rows(rows);
    let diagonal: Vec<f32> = rows.iter().map(|row| kernel.compute_diagonal(gamma, row)).collect();
    let mut problem = DualProblem::new(labels);
    let (mut kernel_i, mut kernel_j) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
    let mut sort_keys = vec![0; rows.len()];
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            for _ in 0..MAX_ITERATIONS_PER_ROW * rows.len() {
                let Some(i) = problem.select_first_index(&mut sort_keys) else { break };
                kernel.compute_row(gamma, &matrix, &rows[i], &mut kernel_i);
                let j = problem.select_second_index(i, &diagonal, &kernel_i, &mut sort_keys);
                kernel.compute_row(gamma, &matrix, &rows[j], &mut kernel_j);
                let curvature = compute_curvature(diagonal[i], diagonal[j], kernel_i[j]);
                problem.update_pair(i, j, curvature, &kernel_i, &kernel_j);
            }
        },
    );
    let bias = problem.compute_bias();
    (problem.coefficients, bias)
}

#[inline(always)]
fn compute_curvature(k_ii: f32, k_jj: f32, k_ij: f32) -> f32 {
    let curvature = k_ii + k_jj - 2.0 * k_ij;
    if curvature > MIN_CURVATURE { curvature } else { MIN_CURVATURE }
}

struct DualProblem {
    coefficients: Vec<f32>,
    /// Each coefficient's upper bound. Its lower bound is the upper bound minus C.
    upper_bounds: Vec<f32>,
    /// The objective's gradient: gᵢ = yᵢ − Σ βⱼKᵢⱼ.
    gradients: Vec<f32>,
}

impl DualProblem {
    fn new(labels: &[bool]) -> Self {
        let map_labels = |genuine_value: f32, impostor_value: f32| {
            labels.iter().map(|&is_genuine| if is_genuine { genuine_value } else { impostor_value }).collect()
        };
        Self {
            coefficients: vec![0.0; labels.len()],
            upper_bounds: map_labels(C, 0.0),
            gradients: map_labels(1.0, -1.0),
        }
    }

    /// Yields `(up_gradient, down_gradient)` for each row. Each is the row's gradient if its coefficient can move in
    /// that direction (the paper's sets I_up and I_low), and otherwise −∞ and +∞ respectively.
    #[inline(always)]
    fn iter_feasible_gradients(&self) -> impl Iterator<Item = (f32, f32)> {
        let variables = self.gradients.iter().zip(&self.coefficients).zip(&self.upper_bounds);
        variables.map(|((&gradient, &coefficient), &upper_bound)| {
            let up_gradient = if coefficient < upper_bound { gradient } else { f32::NEG_INFINITY };
            let down_gradient = if coefficient > upper_bound - C { gradient } else { f32::INFINITY };
            (up_gradient, down_gradient)
        })
    }

    /// Returns the index with the largest up gradient, or `None` at the optimum. `sort_keys` is scratch space.
    #[inline(always)]
    fn select_first_index(&self, sort_keys: &mut [i32]) -> Option<usize> {
        let (mut max_up_key, mut min_down_key) = (i32::MIN, i32::MAX);
        for (sort_key, (up_gradient, down_gradient)) in sort_keys.iter_mut().zip(self.iter_feasible_gradients()) {
            *sort_key = to_sort_key(up_gradient);
            max_up_key = max_up_key.max(*sort_key);
            min_down_key = min_down_key.min(to_sort_key(down_gradient));
        }
        let i = find_first_index(sort_keys, max_up_key);
        let can_increase = max_up_key > to_sort_key(f32::NEG_INFINITY);
        (can_increase && to_sort_key(self.gradients[i] - TOLERANCE) > min_down_key).then_some(i)
    }

    /// Returns the index `j` that maximises the gain (gᵢ − gⱼ)² / curvature. `sort_keys` is scratch space.
    #[inline(always)]
    fn select_second_index(&self, i: usize, diagonal: &[f32], kernel_i: &[f32], sort_keys: &mut [i32]) -> usize {
        let (gradient_i, k_ii) = (self.gradients[i], diagonal[i]);
        let mut max_key = i32::MIN;
        let candidates = sort_keys.iter_mut().zip(self.iter_feasible_gradients()).zip(diagonal).zip(kernel_i);
        for (((sort_key, (_, down_gradient)), &k_jj), &k_ij) in candidates {
            let gap = if gradient_i > down_gradient { gradient_i - down_gradient } else { 0.0 };
            *sort_key = (gap * gap / compute_curvature(k_ii, k_jj, k_ij)).to_bits() as i32;
            max_key = max_key.max(*sort_key);
        }
        find_first_index(sort_keys, max_key)
    }

    /// Increases coefficient `i` and decreases coefficient `j` equally, to the line optimum or the nearest bound.
    #[inline(always)]
    fn update_pair(&mut self, i: usize, j: usize, curvature: f32, kernel_i: &[f32], kernel_j: &[f32]) {
        let (upper_bound, lower_bound) = (self.upper_bounds[i], self.upper_bounds[j] - C);
        let (max_step_i, max_step_j) = (upper_bound - self.coefficients[i], self.coefficients[j] - lower_bound);
        let step = ((self.gradients[i] - self.gradients[j]) / curvature).min(max_step_i).min(max_step_j);
        self.coefficients[i] = if step == max_step_i { upper_bound } else { self.coefficients[i] + step };
        self.coefficients[j] = if step == max_step_j { lower_bound } else { self.coefficients[j] - step };
        for ((gradient, k_i), k_j) in self.gradients.iter_mut().zip(kernel_i).zip(kernel_j) {
            *gradient -= step * (k_i - k_j);
        }
    }

    /// At the optimum, the bias lies between the maximum up gradient and the minimum down gradient.
    fn compute_bias(&self) -> f32 {
        let max_up = self.iter_feasible_gradients().map(|(up, _)| up).fold(f32::NEG_INFINITY, f32::max);
        let min_down = self.iter_feasible_gradients().map(|(_, down)| down).fold(f32::INFINITY, f32::min);
        max_up.midpoint(min_down)
    }
}

/// Maps `value` to an integer with the same ordering. A maximum search vectorises over integers, but not over floats.
#[inline(always)]
fn to_sort_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

/// Returns the first index of `target`, which must occur in `sort_keys`.
#[inline(always)]
fn find_first_index(sort_keys: &[i32], target: i32) -> usize {
    const BLOCK_SIZE: usize = 64;
    let lacks_target =
        |block: &&[i32; BLOCK_SIZE]| block.iter().fold(true, |is_absent, &key| is_absent & (key != target));
    let start = BLOCK_SIZE * sort_keys.as_chunks().0.iter().take_while(lacks_target).count();
    start + sort_keys[start..].iter().take_while(|&&key| key != target).count()
}
