//! The network's head: a multilayer perceptron from pooled features to an embedding.

use super::{Kernel, KernelInput};
use pulp::Simd;

/// Two affine maps with a ReLU between them.
pub struct Mlp;

impl Kernel for Mlp {
    const NAME: &'static str = "multilayer perceptron";
    /// The hidden layer's activations.
    type Cache = Vec<f32>;

    fn compute_output_shape(&self, input: KernelInput) -> Vec<usize> {
        vec![input.dims[0], input.weights[1].column_count]
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, _simd: S, input: KernelInput) -> (Vec<f32>, Vec<f32>) {
        let mut hidden = input.weights[0].apply_affine(input.values);
        for value in &mut hidden {
            *value = value.max(0.0);
        }
        (input.weights[1].apply_affine(&hidden), hidden)
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        _: S,
        input: KernelInput,
        hidden: Vec<f32>,
        gradient: &[f32],
        needs_input_gradient: bool,
    ) -> super::Gradients {
        let [hidden_layer, output_layer] = input.weights;
        let mut d_hidden = output_layer.compute_input_gradient(gradient);
        for (derivative, &value) in d_hidden.iter_mut().zip(&hidden) {
            *derivative = if value > 0.0 { *derivative } else { 0.0 };
        }
        let weights = [
            hidden_layer.compute_weight_gradient(input.values, &d_hidden),
            output_layer.compute_weight_gradient(&hidden, gradient),
        ];
        super::Gradients {
            input: needs_input_gradient.then(|| hidden_layer.compute_input_gradient(&d_hidden)),
            weights,
        }
    }
}
