//! The input layer: projects a key's timing features and its identity into one vector.

use super::lanes::Lanes;
use super::{Kernel, KernelInput, TableIndices};
use pulp::Simd;

/// `tanh(timings · W + table[key] + table[previous key])`, where the matrices are `W` and the table.
pub struct InputProjection(pub TableIndices);

impl Kernel for InputProjection {
    const NAME: &'static str = "projection";
    /// The output.
    type Cache = Vec<f32>;

    fn compute_output_shape(&self, input: KernelInput) -> Vec<usize> {
        vec![input.dims[0], input.dims[1], input.weights[0].column_count]
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, input: KernelInput) -> (Vec<f32>, Vec<f32>) {
        let [dense, table] = input.weights;
        let mut output = dense.apply_affine(input.values);
        for (output, rows) in output.chunks_mut(dense.column_count).zip(self.0.iter()) {
            let [key, previous] = rows.map(|row| table.row(row.into()));
            for offset in (0..dense.column_count).step_by(S::F32_LANES) {
                let sum = Lanes::load(simd, output, offset)
                    + Lanes::load(simd, key, offset)
                    + Lanes::load(simd, previous, offset);
                sum.tanh().store(output, offset);
            }
        }
        (output.clone(), output)
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        input: KernelInput,
        cache: Vec<f32>,
        gradient: &[f32],
        needs_input_gradient: bool,
    ) -> super::Gradients {
        let [dense, table] = input.weights;
        let (width, mut d_sums) = (dense.column_count, cache);
        let mut d_table = vec![0.0; table.values.len()];
        for (index, rows) in self.0.iter().enumerate() {
            for column in (0..width).step_by(S::F32_LANES) {
                let offset = index * width + column;
                let d_sum = Lanes::load(simd, gradient, offset) * Lanes::load(simd, &d_sums, offset).tanh_derivative();
                d_sum.store(&mut d_sums, offset);
                for &row in rows {
                    d_sum.add_to(&mut d_table, usize::from(row) * width + column);
                }
            }
        }
        let weights = [dense.compute_weight_gradient(input.values, &d_sums), d_table];
        super::Gradients { input: needs_input_gradient.then(|| dense.compute_input_gradient(&d_sums)), weights }
    }
}
