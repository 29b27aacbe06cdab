//! Integer-quantised weights, for inference.
//!
//! Inputs are rounded to 16-bit fixed point, so the sums are integers and identical on every target: WebAssembly
//! computes them with `i32x4.dot_i16x8_s`, and native code with floats, which hold integers below 2²⁴ exactly.

use super::lanes::MAX_LANES;
use std::ops::Range;

/// Scale of the fixed-point inputs, which gives them a range of ±16.
const FIXED_POINT_SCALE: f32 = 2048.0;
/// 1.5 × 2²³. Adding it rounds an `f32` to an integer, and leaves that integer in the low mantissa bits.
const ROUNDING_CONSTANT: f32 = 12_582_912.0;

/// A matrix whose last row is a float bias, and whose other rows are integers with a scale for each column.
pub struct QuantisedMatrix {
    /// The dequantised matrix, including the bias row.
    pub(super) values: Vec<f32>,
    pub(super) column_count: usize,
    /// For each column, the factor that converts an integer sum to a float.
    output_scales: Vec<f32>,
    packed: backend::PackedWeights,
}

impl QuantisedMatrix {
    /// `integers` has one row for each input. The row count must be even, and the column count a multiple of 16.
    pub fn new(integers: &[i8], scales: &[f32], bias: &[f32]) -> Self {
        let column_count = scales.len();
        assert!(column_count.is_multiple_of(MAX_LANES) && bias.len() == column_count);
        assert!(integers.len().is_multiple_of(2 * column_count));
        let mut values = Vec::with_capacity(integers.len() + column_count);
        for row in integers.chunks(column_count) {
            values.extend(row.iter().zip(scales).map(|(&integer, scale)| f32::from(integer) * scale));
        }
        values.extend(bias);
        let output_scales = scales.iter().map(|scale| scale / FIXED_POINT_SCALE).collect();
        Self { values, column_count, output_scales, packed: backend::PackedWeights::new(integers, column_count) }
    }

    /// Adds `input` times the given columns to `output`, whose rows start `stride` values apart.
    pub(super) fn multiply_add(&self, input: &[f32], columns: Range<usize>, output: &mut [f32], stride: usize) {
        let input_count = self.values.len() / self.column_count - 1;
        self.packed.multiply_add(input, input_count, &self.output_scales, columns, (output, stride));
    }
}

#[inline(always)]
fn to_fixed_point(value: f32) -> f32 {
    (value * FIXED_POINT_SCALE).clamp(-32767.0, 32767.0) + ROUNDING_CONSTANT
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod backend {
    use super::super::matmul::{StridedMatrix, multiply_add};
    use super::{ROUNDING_CONSTANT, Range, to_fixed_point};

    pub struct PackedWeights(Vec<f32>);

    impl PackedWeights {
        pub fn new(integers: &[i8], _column_count: usize) -> Self {
            Self(integers.iter().copied().map(f32::from).collect())
        }

        #[inline(always)]
        pub fn multiply_add(
            &self,
            input: &[f32],
            input_count: usize,
            output_scales: &[f32],
            columns: Range<usize>,
            (output, stride): (&mut [f32], usize),
        ) {
            let fixed_point: Vec<f32> = input.iter().map(|&value| to_fixed_point(value) - ROUNDING_CONSTANT).collect();
            let (row_count, width) = (input.len() / input_count, columns.len());
            let mut sums = vec![0.0; row_count * width];
            let weights = (&self.0[columns.start..], output_scales.len());
            multiply_add(
                StridedMatrix::row_major(&fixed_point, input_count),
                weights,
                (&mut sums, width),
                [row_count, input_count, width],
            );
            for (output, sums) in output.chunks_mut(stride).zip(sums.chunks(width)) {
                for ((output, sum), scale) in output.iter_mut().zip(sums).zip(&output_scales[columns.clone()]) {
                    *output += sum * scale;
                }
            }
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod backend {
    use super::{MAX_LANES, Range, to_fixed_point};
    use std::arch::wasm32::*;

    /// Panels of 16 columns. An entry holds a panel's weights for two adjacent inputs, interleaved.
    pub struct PackedWeights(Vec<[v128; 4]>);

    impl PackedWeights {
        pub fn new(integers: &[i8], column_count: usize) -> Self {
            let pack_entry = |pair: &[i8], panel: usize| {
                std::array::from_fn(|vector| {
                    let lanes: [i16; 8] = std::array::from_fn(|lane| {
                        i16::from(pair[lane % 2 * column_count + panel + 4 * vector + lane / 2])
                    });
                    i16x8(lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5], lanes[6], lanes[7])
                })
            };
            let panels = (0..column_count).step_by(MAX_LANES);
            Self(
                panels
                    .flat_map(|panel| integers.chunks(2 * column_count).map(move |pair| pack_entry(pair, panel)))
                    .collect(),
            )
        }

        pub fn multiply_add(
            &self,
            input: &[f32],
            input_count: usize,
            output_scales: &[f32],
            columns: Range<usize>,
            (output, stride): (&mut [f32], usize),
        ) {
            let fixed_point: Vec<u16> = input.iter().map(|&value| to_fixed_point(value).to_bits() as u16).collect();
            let (fixed_point, pair_count) = (fixed_point.as_chunks::<2>().0, input_count / 2);
            for column in columns.clone().step_by(MAX_LANES) {
                let (panel, output_scales) =
                    (&self.0[column / MAX_LANES * pair_count..][..pair_count], &output_scales[column..][..MAX_LANES]);
                for (index, rows) in fixed_point.chunks(2 * pair_count).enumerate() {
                    let output = &mut output[2 * index * stride + column - columns.start..];
                    match rows.split_at(pair_count) {
                        (only, []) => multiply_tile([only], panel, output_scales, output, stride),
                        (first, second) => multiply_tile([first, second], panel, output_scales, output, stride),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn multiply_tile<const ROWS: usize>(
        rows: [&[[u16; 2]]; ROWS],
        panel: &[[v128; 4]],
        output_scales: &[f32],
        output: &mut [f32],
        stride: usize,
    ) {
        let rows = rows.map(|row| &row[..panel.len()]);
        let mut sums = [[i32x4_splat(0); 4]; ROWS];
        for (pair, &weights) in panel.iter().enumerate() {
            for (sums, row) in sums.iter_mut().zip(rows) {
                let input_pair = i32x4_splat(bytemuck::cast(row[pair]));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(input_pair, weights));
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let output = output[row * stride..][..MAX_LANES].as_chunks_mut::<4>().0;
            for ((output, sum), scale) in output.iter_mut().zip(sums).zip(output_scales.as_chunks::<4>().0) {
                let (output, scale) = (output.as_mut_ptr().cast(), scale.as_ptr().cast());
                // SAFETY: both point at four floats, and these intrinsics need no alignment.
                unsafe {
                    v128_store(
                        output,
                        f32x4_add(v128_load(output), f32x4_mul(f32x4_convert_i32x4(sum), v128_load(scale))),
                    );
                }
            }
        }
    }
}
