//! Trainable parameters, and the Adam and Muon optimisers.

use crate::encoder::kernel::{StridedMatrix, add_in_place, multiply_add, transpose};
use crate::encoder::network::MatrixShape;
use crate::encoder::score::dot;
use candle_core::backprop::GradStore;
use candle_core::{Device, Tensor, Var};
use rand::Rng;

/// A trainable row-major matrix, whose last row is the bias, with the optimiser's running moments.
pub struct Parameter {
    pub name: &'static str,
    pub column_count: usize,
    pub values: Vec<f32>,
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
    pub rule: UpdateRule,
}

/// The optimiser of one parameter. Weight decay is decoupled from the gradient.
#[derive(Clone, Copy)]
pub enum UpdateRule {
    /// Adam, with the learning rate multiplied by `rate_multiplier`.
    Adam { rate_multiplier: f32, weight_decay: f32 },
    /// Muon for the weights, and Adam without weight decay for the bias row.
    Muon { weight_decay: f32 },
}

impl Parameter {
    /// Initialises the weights uniformly in `mean ± half_width`, and the bias to zero.
    pub fn new_uniform(rng: &mut impl Rng, shape: MatrixShape, mean: f32, half_width: f32, rule: UpdateRule) -> Self {
        let (name, input_count, column_count) = shape;
        let mut values: Vec<f32> =
            (0..input_count * column_count).map(|_| mean + rng.random_range(-half_width..half_width)).collect();
        values.resize((input_count + 1) * column_count, 0.0);
        let zeros = vec![0.0; values.len()];
        Self { name, column_count, values, momentum: zeros.clone(), variance: zeros, rule }
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.values.len() / self.column_count, self.column_count]
    }

    /// The values without the bias row.
    pub fn weights(&self) -> &[f32] {
        &self.values[..self.values.len() - self.column_count]
    }

    /// Wraps `values` in a tensor of this parameter's shape that tracks its gradient.
    pub fn create_variable(&self, values: Vec<f32>) -> candle_core::Result<Tensor> {
        Ok(Var::from_vec(values, &self.shape(), &Device::Cpu)?.into_inner())
    }

    /// Runs the optimiser on `gradient`. `step` is zero-based, and sets Adam's bias correction.
    pub fn apply_gradient(&mut self, gradient: &[f32], learning_rate: f32, step: usize) {
        match self.rule {
            UpdateRule::Adam { rate_multiplier, weight_decay } => {
                self.apply_adam(0, gradient, learning_rate * rate_multiplier, weight_decay, step)
            }
            UpdateRule::Muon { weight_decay } => {
                let weight_count = self.weights().len();
                self.apply_muon(&gradient[..weight_count], learning_rate, weight_decay);
                self.apply_adam(weight_count, gradient, learning_rate, 0.0, step);
            }
        }
    }

    /// β₁ = 0.9, β₂ = 0.999 and ε = 1e-8, on the values from index `start`.
    fn apply_adam(&mut self, start: usize, gradient: &[f32], learning_rate: f32, weight_decay: f32, step: usize) {
        let [momentum_correction, variance_correction] = [0.9f32, 0.999].map(|beta| 1.0 - beta.powi(step as i32 + 1));
        let moments = self.momentum.iter_mut().zip(&mut self.variance);
        for ((value, gradient), (momentum, variance)) in self.values.iter_mut().zip(gradient).zip(moments).skip(start) {
            *momentum += 0.1 * (gradient - *momentum);
            *variance += 0.001 * (gradient * gradient - *variance);
            *value -= learning_rate
                * (*momentum / momentum_correction / ((*variance / variance_correction).sqrt() + 1e-8)
                    + weight_decay * *value);
        }
    }

    /// Orthogonalised Nesterov momentum, scaled to the RMS of a typical Adam update.
    fn apply_muon(&mut self, gradient: &[f32], learning_rate: f32, weight_decay: f32) {
        let lookahead = self.momentum.iter_mut().zip(gradient).map(|(momentum, gradient)| {
            *momentum = 0.9 * *momentum + gradient;
            0.9 * *momentum + gradient
        });
        let (lookahead, row_count): (Vec<f32>, _) = (lookahead.collect(), gradient.len() / self.column_count);
        let direction = if row_count <= self.column_count {
            orthogonalise(lookahead, self.column_count)
        } else {
            transpose(&orthogonalise(transpose(&lookahead, self.column_count), row_count), row_count)
        };
        let scale = 0.2 * (row_count.max(self.column_count) as f32).sqrt();
        for (value, direction) in self.values.iter_mut().zip(direction) {
            *value -= learning_rate * (scale * direction + weight_decay * *value);
        }
    }
}

/// Each variable's gradient, summed over the `stores` of a batch's backward passes.
pub fn sum_gradients(variables: &[Tensor], stores: &[GradStore]) -> candle_core::Result<Vec<Vec<f32>>> {
    let sum_gradient = |variable: &Tensor| {
        let mut sum = vec![0.0; variable.elem_count()];
        for gradient in stores.iter().filter_map(|store| store.get(variable)) {
            add_in_place(&mut sum, &gradient.flatten_all()?.to_vec1()?);
        }
        Ok(sum)
    };
    variables.iter().map(sum_gradient).collect()
}

/// Five Newton-Schulz steps, X ← aX + (bA + cA²)X with A = XXᵀ, which bring every singular value near 1.
fn orthogonalise(mut x: Vec<f32>, column_count: usize) -> Vec<f32> {
    let (a, b, c) = (3.4445, -4.775, 2.0315);
    let (row_count, norm) = (x.len() / column_count, dot(&x, &x).sqrt() + 1e-12);
    x.iter_mut().for_each(|value| *value /= norm);
    let multiply = |left: &[f32], right: &[f32], column_count: usize| {
        let (depth, mut output) = (left.len() / row_count, vec![0.0; row_count * column_count]);
        multiply_add(
            StridedMatrix::row_major(left, depth),
            (right, column_count),
            (&mut output, column_count),
            [row_count, depth, column_count],
        );
        output
    };
    for _ in 0..5 {
        let gram = multiply(&x, &transpose(&x, column_count), row_count);
        let mut polynomial: Vec<f32> =
            multiply(&gram, &gram, row_count).iter().zip(&gram).map(|(square, value)| b * value + c * square).collect();
        polynomial.iter_mut().step_by(row_count + 1).for_each(|diagonal| *diagonal += a);
        x = multiply(&polynomial, &x, column_count);
    }
    x
}
