//! `f32` matrix multiplication.
//!
//! An LSTM multiplies by the same small matrix at every step. General GEMM libraries repack it on each call, which
//! costs about as much as the multiplication, so this kernel reads both operands in place.

use super::lanes::MAX_LANES;
use pulp::{Arch, Simd, WithSimd};

/// The left operand: element (i, j) is `values[i * row_stride + j * column_stride]`.
#[derive(Clone, Copy)]
pub struct StridedMatrix<'a> {
    values: &'a [f32],
    row_stride: usize,
    column_stride: usize,
}

impl<'a> StridedMatrix<'a> {
    /// A matrix whose rows start `stride` values apart.
    pub fn row_major(values: &'a [f32], stride: usize) -> Self {
        Self { values, row_stride: stride, column_stride: 1 }
    }

    /// A matrix whose columns start `stride` values apart.
    #[cfg(feature = "train")]
    pub fn column_major(values: &'a [f32], stride: usize) -> Self {
        Self { values, row_stride: 1, column_stride: stride }
    }
}

/// Adds the product of `left` (`row_count × depth`) and `right` (`depth × column_count`) to `output`. `right` and
/// `output` are each a slice and its row stride.
pub fn multiply_add(
    left: StridedMatrix,
    right: (&[f32], usize),
    output: (&mut [f32], usize),
    [row_count, depth, column_count]: [usize; 3],
) {
    if row_count == 0 || depth == 0 {
        return;
    }
    // The unsafe block of `Matmul::multiply_tile` relies on these bounds.
    assert!(column_count.is_multiple_of(MAX_LANES));
    assert!((row_count - 1) * left.row_stride + (depth - 1) * left.column_stride < left.values.len());
    assert!((depth - 1) * right.1 + column_count <= right.0.len());
    assert!((row_count - 1) * output.1 + column_count <= output.0.len());
    Arch::new().dispatch(Matmul { left, right, output, row_count, depth, column_count });
}

struct Matmul<'a> {
    left: StridedMatrix<'a>,
    right: (&'a [f32], usize),
    output: (&'a mut [f32], usize),
    row_count: usize,
    depth: usize,
    column_count: usize,
}

/// Depth of one block: this many rows of a column panel of `right` fit in the L1 cache.
const BLOCK_DEPTH: usize = 96;

impl WithSimd for Matmul<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let has_32_registers = S::REGISTER_COUNT >= 32 && !cfg!(target_arch = "wasm32");
        for depth_start in (0..self.depth).step_by(BLOCK_DEPTH) {
            let mut column = 0;
            while column < self.column_count {
                column += match (self.column_count - column) / S::F32_LANES {
                    3 | 6 if has_32_registers => self.multiply_panel::<S, 3>(simd, depth_start, column),
                    4.. if has_32_registers => self.multiply_panel::<S, 4>(simd, depth_start, column),
                    2.. => self.multiply_panel::<S, 2>(simd, depth_start, column),
                    _ => self.multiply_panel::<S, 1>(simd, depth_start, column),
                };
            }
        }
    }
}

impl Matmul<'_> {
    /// Computes all rows of a panel that is `VECTORS` SIMD vectors wide. Returns the number of columns computed.
    #[inline(always)]
    fn multiply_panel<S: Simd, const VECTORS: usize>(&mut self, simd: S, depth_start: usize, column: usize) -> usize {
        let mut row = 0;
        while row < self.row_count {
            row += match self.row_count - row {
                6.. => self.multiply_tile::<S, 6, VECTORS>(simd, row, depth_start, column),
                2.. => self.multiply_tile::<S, 2, VECTORS>(simd, row, depth_start, column),
                _ => self.multiply_tile::<S, 1, VECTORS>(simd, row, depth_start, column),
            };
        }
        VECTORS * S::F32_LANES
    }

    /// Accumulates one output tile in registers over one depth block. Returns the number of rows computed.
    #[inline(always)]
    fn multiply_tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        row: usize,
        depth_start: usize,
        column: usize,
    ) -> usize {
        let StridedMatrix { values, row_stride, column_stride } = self.left;
        let (left, right, output) = (values.as_ptr(), self.right.0.as_ptr(), self.output.0.as_mut_ptr());
        // SAFETY: the tile lies within row_count × depth × column_count, and `multiply_add` checked that all three slices hold
        // that much. Any bits are a valid vector of floats, and no access assumes alignment.
        unsafe {
            let mut sums = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
            for k in depth_start..self.depth.min(depth_start + BLOCK_DEPTH) {
                let weights = right.add(k * self.right.1 + column).cast::<[S::f32s; VECTORS]>().read_unaligned();
                for (tile_row, sums) in sums.iter_mut().enumerate() {
                    let value = simd.splat_f32s(*left.add((row + tile_row) * row_stride + k * column_stride));
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum = simd.mul_add_e_f32s(value, weights, *sum);
                    }
                }
            }
            for (tile_row, sums) in sums.into_iter().enumerate() {
                for (tile_vector, sum) in sums.into_iter().enumerate() {
                    let target =
                        output.add((row + tile_row) * self.output.1 + column).cast::<S::f32s>().add(tile_vector);
                    target.write_unaligned(simd.add_f32s(target.read_unaligned(), sum));
                }
            }
        }
        ROWS
    }
}
