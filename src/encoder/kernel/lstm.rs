//! A bidirectional LSTM layer as one fused operation.

use super::lanes::Lanes;
use super::matrix::add_in_place;
use super::{Kernel, KernelInput};
use pulp::Simd;

/// The first matrix maps the input, and the second the hidden state. Their columns are the forward direction's
/// input, forget, cell and output gates, then the backward direction's. The output is both directions' states.
pub struct BiLstm {
    /// Adds the input to the output. Their widths must be equal.
    pub residual: bool,
}

/// Activations for the backward pass, indexed `[key, sample, direction, unit]`.
#[cfg_attr(not(feature = "train"), expect(dead_code, reason = "only the backward pass reads the cache"))]
pub struct Cache {
    gates: Vec<f32>,
    cells: Vec<f32>,
    states: Vec<f32>,
}

/// Index of the key that `direction` (0 forward, 1 backward) reads at time step `step`.
fn get_key_index(step: usize, direction: usize, key_count: usize) -> usize {
    if direction == 0 { step } else { key_count - 1 - step }
}

impl Kernel for BiLstm {
    const NAME: &'static str = "bidirectional LSTM";
    type Cache = Cache;

    fn compute_output_shape(&self, input: KernelInput) -> Vec<usize> {
        vec![input.dims[0], input.dims[1], 2 * input.weights[1].input_count()]
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, input: KernelInput) -> (Vec<f32>, Cache) {
        let [input_weights, recurrent_weights] = input.weights;
        let (key_count, sample_count, unit_count) = (input.dims[0], input.dims[1], recurrent_weights.input_count());
        let mut bias = input_weights.bias().to_vec();
        add_in_place(&mut bias, recurrent_weights.bias());
        let mut gates = bias.repeat(key_count * sample_count);
        input_weights.multiply_add(input.values, 0..8 * unit_count, &mut gates, 8 * unit_count);
        let mut cells = vec![0.0; key_count * sample_count * 2 * unit_count];
        let mut states = vec![0.0; cells.len()];

        for direction in 0..2 {
            let columns = direction * 4 * unit_count..(direction + 1) * 4 * unit_count;
            let (mut cell, mut state) = (vec![0.0; sample_count * unit_count], vec![0.0; sample_count * unit_count]);
            for step in 0..key_count {
                let first_row = get_key_index(step, direction, key_count) * sample_count * 2 + direction;
                recurrent_weights.multiply_add(
                    &state,
                    columns.clone(),
                    &mut gates[first_row * 4 * unit_count..],
                    8 * unit_count,
                );
                for sample in 0..sample_count {
                    let offset = (first_row + 2 * sample) * unit_count;
                    let gates = &mut gates[4 * offset..][..4 * unit_count];
                    let (cell, state) = (
                        &mut cell[sample * unit_count..][..unit_count],
                        &mut state[sample * unit_count..][..unit_count],
                    );
                    for unit in (0..unit_count).step_by(S::F32_LANES) {
                        let i = Lanes::load(simd, gates, unit).sigmoid();
                        let f = Lanes::load(simd, gates, unit_count + unit).sigmoid();
                        let g = Lanes::load(simd, gates, 2 * unit_count + unit).tanh();
                        let o = Lanes::load(simd, gates, 3 * unit_count + unit).sigmoid();
                        let c = f * Lanes::load(simd, cell, unit) + i * g;
                        let h = o * c.tanh();
                        c.store(cell, unit);
                        h.store(state, unit);
                        h.store(&mut states, offset + unit);
                        if cfg!(feature = "train") {
                            c.store(&mut cells, offset + unit);
                            for (gate, value) in [i, f, g, o].into_iter().enumerate() {
                                value.store(gates, gate * unit_count + unit);
                            }
                        }
                    }
                }
            }
        }

        let mut output = states.clone();
        if self.residual {
            add_in_place(&mut output, input.values);
        }
        (output, Cache { gates, cells, states })
    }

    /// Backpropagation through time. Each cached gate is overwritten by the gradient of its pre-activation.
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
        use super::{StridedMatrix, multiply_add};

        let [input_weights, recurrent_weights] = input.weights;
        let (key_count, sample_count, unit_count) = (input.dims[0], input.dims[1], recurrent_weights.input_count());
        let Cache { mut gates, cells, states } = cache;
        let recurrent_transpose = recurrent_weights.transpose_weights();
        let mut d_recurrent_weights = vec![0.0; recurrent_weights.values.len()];

        for direction in 0..2 {
            let recurrent_transpose = &recurrent_transpose[direction * 4 * unit_count * unit_count..];
            let get_first_row = |step| get_key_index(step, direction, key_count) * sample_count * 2 + direction;
            let (mut d_cell, mut d_state) =
                (vec![0.0; sample_count * unit_count], vec![0.0; sample_count * unit_count]);
            for step in (0..key_count).rev() {
                let (first_row, previous_row) = (get_first_row(step), step.checked_sub(1).map(get_first_row));
                for sample in 0..sample_count {
                    let (offset, state_offset) = ((first_row + 2 * sample) * unit_count, sample * unit_count);
                    let gates = &mut gates[4 * offset..][..4 * unit_count];
                    for unit in (0..unit_count).step_by(S::F32_LANES) {
                        let (i, f) = (Lanes::load(simd, gates, unit), Lanes::load(simd, gates, unit_count + unit));
                        let g = Lanes::load(simd, gates, 2 * unit_count + unit);
                        let o = Lanes::load(simd, gates, 3 * unit_count + unit);
                        let tanh_c = Lanes::load(simd, &cells, offset + unit).tanh();
                        let c_previous = match previous_row {
                            Some(previous_row) => {
                                Lanes::load(simd, &cells, (previous_row + 2 * sample) * unit_count + unit)
                            }
                            None => Lanes::splat(simd, 0.0),
                        };
                        let dh = Lanes::load(simd, gradient, offset + unit)
                            + Lanes::load(simd, &d_state, state_offset + unit);
                        let dc = Lanes::load(simd, &d_cell, state_offset + unit) + dh * o * tanh_c.tanh_derivative();
                        (dc * f).store(&mut d_cell, state_offset + unit);
                        (dc * g * i.sigmoid_derivative()).store(gates, unit);
                        (dc * c_previous * f.sigmoid_derivative()).store(gates, unit_count + unit);
                        (dc * i * g.tanh_derivative()).store(gates, 2 * unit_count + unit);
                        (dh * tanh_c * o.sigmoid_derivative()).store(gates, 3 * unit_count + unit);
                    }
                }
                d_state.fill(0.0);
                let d_gates = StridedMatrix::row_major(&gates[first_row * 4 * unit_count..], 8 * unit_count);
                multiply_add(
                    d_gates,
                    (recurrent_transpose, unit_count),
                    (&mut d_state, unit_count),
                    [sample_count, 4 * unit_count, unit_count],
                );
            }
            if key_count > 1 {
                // One matrix product covers all time steps: previous hidden states, transposed, times gate gradients.
                let (state_row, gate_row) =
                    if direction == 0 { (0, 2 * sample_count) } else { (2 * sample_count + 1, 1) };
                multiply_add(
                    StridedMatrix::column_major(&states[state_row * unit_count..], 2 * unit_count),
                    (&gates[gate_row * 4 * unit_count..], 8 * unit_count),
                    (&mut d_recurrent_weights[direction * 4 * unit_count..], 8 * unit_count),
                    [unit_count, (key_count - 1) * sample_count, 4 * unit_count],
                );
            }
        }

        let d_input_weights = input_weights.compute_weight_gradient(input.values, &gates);
        d_recurrent_weights[unit_count * 8 * unit_count..]
            .copy_from_slice(&d_input_weights[input_weights.input_count() * 8 * unit_count..]);
        let mut input = needs_input_gradient.then(|| input_weights.compute_input_gradient(&gates));
        if let Some(input) = input.as_mut().filter(|_| self.residual) {
            add_in_place(input, gradient);
        }
        super::Gradients { input, weights: [d_input_weights, d_recurrent_weights] }
    }
}
