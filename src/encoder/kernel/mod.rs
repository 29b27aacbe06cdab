//! Fused operations behind candle-nn. Each takes one tensor and two weight matrices, and has a backward pass.
//!
//! Sequences are time-major: `[keys, samples, width]`.

mod lanes;
mod lstm;
mod matmul;
mod matrix;
mod mlp;
mod operation;
mod pooling;
mod projection;
mod quantised;
#[cfg(all(test, feature = "train"))]
mod tests;

pub use lanes::MAX_LANES;
pub use lstm::BiLstm;
#[cfg(feature = "train")]
pub use matmul::{StridedMatrix, multiply_add};
#[cfg(feature = "train")]
pub use matrix::{add_in_place, transpose};
pub use mlp::Mlp;
pub use operation::Weights;
pub use pooling::GatedPooling;
pub use projection::InputProjection;
pub use quantised::QuantisedMatrix;

use matrix::Matrix;
use pulp::Simd;

/// For each key of a batch, two lookup-table row indices: the key's and the previous key's.
pub type TableIndices = std::sync::Arc<[[u8; 2]]>;

/// The operands of a kernel: the input tensor's values and shape, and the weights.
#[derive(Clone, Copy)]
pub struct KernelInput<'a> {
    values: &'a [f32],
    dims: &'a [usize],
    weights: [Matrix<'a>; 2],
}

/// The gradients of a kernel's operands.
#[cfg(feature = "train")]
pub struct Gradients {
    /// `None` where the input is data rather than another layer's output.
    input: Option<Vec<f32>>,
    weights: [Vec<f32>; 2],
}

/// A fused layer. Both passes are inlined into a function that is compiled for the detected SIMD instruction set.
pub trait Kernel: Send + Sync + 'static {
    /// The operation's name in candle's error messages.
    const NAME: &'static str;

    /// Activations that the forward pass saves for the backward pass.
    type Cache: Send;

    /// The shape of the output.
    fn compute_output_shape(&self, input: KernelInput) -> Vec<usize>;

    /// Returns the row-major output and the saved activations.
    fn forward<S: Simd>(&self, simd: S, input: KernelInput) -> (Vec<f32>, Self::Cache);

    /// Backpropagates the output's `gradient` to the weights and, if `needs_input_gradient`, to the input.
    #[cfg(feature = "train")]
    fn backward<S: Simd>(
        &self,
        simd: S,
        input: KernelInput,
        cache: Self::Cache,
        gradient: &[f32],
        needs_input_gradient: bool,
    ) -> Gradients;
}
