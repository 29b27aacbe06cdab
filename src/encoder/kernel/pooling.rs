//! Pools a sequence into one vector: a weighted mean over time, with a learned gate for each channel and key.

use super::lanes::{Lanes, MAX_LANES};
use super::{Kernel, KernelInput, TableIndices};
use pulp::Simd;

/// `Σ gate · value / (1 + Σ gate)` for each channel, so a channel whose keys were not typed stays near zero.
///
/// The first matrix produces the values and [`MAX_LANES`] shared gate logits, through which timing (such as a pause) can
/// close a gate. A gate is the sigmoid of a shared logit plus the second matrix's entries for the key and previous key.
pub struct GatedPooling(pub TableIndices);

/// Activations for the backward pass.
#[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only the backward pass reads the cache"))]
pub struct Cache {
    projected: Vec<f32>,
    means: Vec<f32>,
    gate_sums: Vec<f32>,
}

#[inline(always)]
fn compute_gate<S: Simd>(simd: S, shared_logits: &[f32], [key, previous]: [&[f32]; 2], channel: usize) -> Lanes<S> {
    let key_logits = Lanes::load(simd, key, channel) + Lanes::load(simd, previous, channel);
    (key_logits + Lanes::load(simd, shared_logits, channel % MAX_LANES)).sigmoid()
}

impl Kernel for GatedPooling {
    const NAME: &'static str = "gated pooling";
    type Cache = Cache;

    fn compute_output_shape(&self, input: KernelInput) -> Vec<usize> {
        vec![input.dims[1], input.weights[1].column_count]
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, input: KernelInput) -> (Vec<f32>, Cache) {
        let [dense, table] = input.weights;
        let (sample_count, channel_count) = (input.dims[1], table.column_count);
        let projected = dense.apply_affine(input.values);
        let (mut means, mut gate_sums) =
            (vec![0.0; sample_count * channel_count], vec![1.0; sample_count * channel_count]);
        for (index, (projected, rows)) in projected.chunks(dense.column_count).zip(self.0.iter()).enumerate() {
            let (values, shared_logits) = projected.split_at(channel_count);
            let (rows, offset) = (rows.map(|row| table.row(row.into())), index % sample_count * channel_count);
            for channel in (0..channel_count).step_by(S::F32_LANES) {
                let gate = compute_gate(simd, shared_logits, rows, channel);
                (gate * Lanes::load(simd, values, channel)).add_to(&mut means, offset + channel);
                gate.add_to(&mut gate_sums, offset + channel);
            }
        }
        for (mean, gate_sum) in means.iter_mut().zip(&gate_sums) {
            *mean /= gate_sum;
        }
        (means.clone(), Cache { projected, means, gate_sums })
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        input: KernelInput,
        cache: Cache,
        gradient: &[f32],
        needs_input_gradient: bool,
    ) -> super::Gradients {
        let [dense, table] = input.weights;
        let (sample_count, channel_count) = (input.dims[1], table.column_count);
        let Cache { projected: mut d_projected, means, gate_sums } = cache;
        let d_sums: Vec<f32> = gradient.iter().zip(gate_sums).map(|(gradient, gate_sum)| gradient / gate_sum).collect();
        let mut d_table = vec![0.0; table.values.len()];
        for (index, (projected, indices)) in d_projected.chunks_mut(dense.column_count).zip(self.0.iter()).enumerate() {
            let (values, shared_logits) = projected.split_at_mut(channel_count);
            let (rows, offset) = (indices.map(|row| table.row(row.into())), index % sample_count * channel_count);
            let mut d_shared_logits = [0.0; MAX_LANES];
            for channel in (0..channel_count).step_by(S::F32_LANES) {
                let (gate, d_sum) =
                    (compute_gate(simd, shared_logits, rows, channel), Lanes::load(simd, &d_sums, offset + channel));
                let deviation = Lanes::load(simd, values, channel) - Lanes::load(simd, &means, offset + channel);
                let d_logit = d_sum * deviation * gate.sigmoid_derivative();
                (d_sum * gate).store(values, channel);
                d_logit.add_to(&mut d_shared_logits, channel % MAX_LANES);
                for &row in indices {
                    d_logit.add_to(&mut d_table, usize::from(row) * channel_count + channel);
                }
            }
            shared_logits.copy_from_slice(&d_shared_logits);
        }
        let weights = [dense.compute_weight_gradient(input.values, &d_projected), d_table];
        super::Gradients { input: needs_input_gradient.then(|| dense.compute_input_gradient(&d_projected)), weights }
    }
}
