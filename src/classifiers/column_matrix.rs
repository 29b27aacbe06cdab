//! A column-major feature matrix, so that comparing one row with all rows compiles to SIMD instructions.

/// A matrix with `N` feature columns.
#[derive(Clone, Debug)]
pub(super) struct ColumnMatrix<const N: usize>(pub [Vec<f32>; N]);

impl<const N: usize> ColumnMatrix<N> {
    pub(crate) fn from_rows(rows: &[[f32; N]]) -> Self {
        Self(std::array::from_fn(|feature| rows.iter().map(|row| row[feature]).collect()))
    }

    /// Sets `output[r]` to `transform_sum(Σ compute_term(query[f], self[r][f]))`, summed over the features `f`, for
    /// every row index `r`.
    #[inline(always)]
    pub(crate) fn compute_pairwise(
        &self,
        query: &[f32; N],
        output: &mut [f32],
        compute_term: impl Fn(f32, f32) -> f32,
        transform_sum: impl Fn(f32) -> f32,
    ) {
        // Slices of one known length let the compiler elide the bounds checks.
        let mut columns = [&[][..]; N];
        for (slice, column) in columns.iter_mut().zip(&self.0) {
            *slice = &column[..output.len()];
        }
        for (row_index, result) in output.iter_mut().enumerate() {
            let mut sum = 0.0;
            for feature in 0..N {
                sum += compute_term(query[feature], columns[feature][row_index]);
            }
            *result = transform_sum(sum);
        }
    }
}

/// One term of a squared Euclidean distance.
#[inline(always)]
pub(super) fn square_difference(a: f32, b: f32) -> f32 {
    (a - b) * (a - b)
}
