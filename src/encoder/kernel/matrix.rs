//! A borrowed view of a weight matrix, in float or quantised form.

use super::QuantisedMatrix;
use super::matmul::{StridedMatrix, multiply_add};
use std::ops::Range;

/// Row-major, with one row for each input and then a bias row. A lookup table has one input for each table index.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub values: &'a [f32],
    pub column_count: usize,
    quantised: Option<&'a QuantisedMatrix>,
}

impl<'a> Matrix<'a> {
    pub fn from_floats(values: &'a [f32], column_count: usize) -> Self {
        Self { values, column_count, quantised: None }
    }

    pub fn from_quantised(weights: &'a QuantisedMatrix) -> Self {
        Self { values: &weights.values, column_count: weights.column_count, quantised: Some(weights) }
    }

    pub fn input_count(self) -> usize {
        self.values.len() / self.column_count - 1
    }

    pub fn row(self, index: usize) -> &'a [f32] {
        &self.values[index * self.column_count..][..self.column_count]
    }

    pub fn bias(self) -> &'a [f32] {
        self.row(self.input_count())
    }

    /// Each row of `input` times the matrix, plus the bias.
    pub fn apply_affine(self, input: &[f32]) -> Vec<f32> {
        let mut output = self.bias().repeat(input.len() / self.input_count());
        self.multiply_add(input, 0..self.column_count, &mut output, self.column_count);
        output
    }

    /// Adds each row of `input` times the given columns to `output`, whose rows start `stride` values apart.
    pub fn multiply_add(self, input: &[f32], columns: Range<usize>, output: &mut [f32], stride: usize) {
        if let Some(weights) = self.quantised {
            return weights.multiply_add(input, columns, output, stride);
        }
        let input_count = self.input_count();
        let shape = [input.len() / input_count, input_count, columns.len()];
        multiply_add(
            StridedMatrix::row_major(input, input_count),
            (&self.values[columns.start..], self.column_count),
            (output, stride),
            shape,
        );
    }
}

#[cfg(feature = "train")]
impl Matrix<'_> {
    /// The matrix without its bias, transposed.
    pub fn transpose_weights(self) -> Vec<f32> {
        transpose(&self.values[..self.input_count() * self.column_count], self.column_count)
    }

    /// The gradient of [`Matrix::apply_affine`]'s input, from that of its output.
    pub fn compute_input_gradient(self, gradient: &[f32]) -> Vec<f32> {
        let (row_count, input_count) = (gradient.len() / self.column_count, self.input_count());
        let mut output = vec![0.0; row_count * input_count];
        let shape = [row_count, self.column_count, input_count];
        multiply_add(
            StridedMatrix::row_major(gradient, self.column_count),
            (&self.transpose_weights(), input_count),
            (&mut output, input_count),
            shape,
        );
        output
    }

    /// The gradient of the matrix, from [`Matrix::apply_affine`]'s input and the gradient of its output.
    #[inline(always)]
    pub fn compute_weight_gradient(self, input: &[f32], gradient: &[f32]) -> Vec<f32> {
        let (input_count, column_count) = (self.input_count(), self.column_count);
        let mut output = vec![0.0; self.values.len()];
        let shape = [input_count, gradient.len() / column_count, column_count];
        multiply_add(
            StridedMatrix::column_major(input, input_count),
            (gradient, column_count),
            (&mut output, column_count),
            shape,
        );
        for row in gradient.chunks(column_count) {
            add_in_place(&mut output[input_count * column_count..], row);
        }
        output
    }
}

/// Transposes the row-major matrix `values`.
#[cfg(feature = "train")]
pub fn transpose(values: &[f32], column_count: usize) -> Vec<f32> {
    let mut output = Vec::with_capacity(values.len());
    for column in 0..column_count {
        output.extend(values.chunks_exact(column_count).map(|row| row[column]));
    }
    output
}

/// Adds `values` element-wise to the leading elements of `sums`.
#[inline(always)]
pub fn add_in_place(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
