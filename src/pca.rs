//! Principal component analysis, for plotting embeddings in few dimensions.

/// Power iterations for each component. Convergence is slower only for nearly equal eigenvalues, where either serves.
const ITERATION_COUNT: usize = 30;

/// A whitening projection onto the first `N` principal components.
pub struct Pca<const N: usize> {
    mean: Vec<f32>,
    /// Eigenvectors of the covariance, each divided by the square root of its eigenvalue.
    components: [Vec<f32>; N],
}

impl<const N: usize> Pca<N> {
    /// Fits the components to `rows`, which must be equally long.
    pub fn fit(rows: &[&[f32]]) -> Self {
        let dimensions = rows.first().map_or(0, |row| row.len());
        let mut mean = vec![0.0; dimensions];
        rows.iter().for_each(|row| add_scaled(&mut mean, row, 1.0 / rows.len() as f32));
        let mut residuals: Vec<Vec<f32>> = rows.iter().map(|row| row.to_vec()).collect();
        residuals.iter_mut().for_each(|row| add_scaled(row, &mean, -1.0));
        Self { components: [(); N].map(|()| extract_component(&mut residuals, dimensions)), mean }
    }

    /// The coordinates of `row` along each component, in standard deviations of the fitted rows.
    pub fn transform(&self, row: &[f32]) -> [f32; N] {
        self.components
            .each_ref()
            .map(|component| compute_dot_product(row, component) - compute_dot_product(&self.mean, component))
    }
}

fn compute_dot_product(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// Finds the dominant component of the centred `rows` by power iteration, and deflates them by it.
fn extract_component(rows: &mut [Vec<f32>], dimensions: usize) -> Vec<f32> {
    let mut eigenvector: Vec<f32> = (1..=dimensions).map(|index| (index as f32).sin()).collect();
    let mut eigenvalue = 0.0;
    for _ in 0..ITERATION_COUNT {
        let mut product = vec![0.0; dimensions];
        rows.iter()
            .for_each(|row| add_scaled(&mut product, row, compute_dot_product(row, &eigenvector) / rows.len() as f32));
        eigenvalue = compute_dot_product(&product, &product).sqrt().max(f32::EPSILON);
        eigenvector = product.iter().map(|value| value / eigenvalue).collect();
    }
    for row in rows {
        let coordinate = compute_dot_product(row, &eigenvector);
        add_scaled(row, &eigenvector, -coordinate);
    }
    eigenvector.iter().map(|value| value / eigenvalue.sqrt()).collect()
}

#[cfg(test)]
mod tests {
    use super::Pca;

    #[test]
    fn transform_whitens_the_two_axes_of_highest_variance_and_drops_the_third() {
        // The corners of a box with half-sides of 1, 9 and 3, centred on (5, 5, 5).
        let get_sign = |index: usize, axis: usize| if index >> axis & 1 == 1 { 1.0 } else { -1.0 };
        let corners: Vec<[f32; 3]> = (0..8)
            .map(|index| [5.0 + get_sign(index, 0), 5.0 + 9.0 * get_sign(index, 1), 5.0 + 3.0 * get_sign(index, 2)])
            .collect();
        let pca = Pca::<2>::fit(&corners.iter().map(|corner| &corner[..]).collect::<Vec<_>>());
        for (point, expected) in
            [([5.0, 23.0, 5.0], (2.0, 0.0)), ([5.0, 5.0, 8.0], (0.0, 1.0)), ([9.0, 5.0, 5.0], (0.0, 0.0))]
        {
            let [x, y] = pca.transform(&point);
            assert!((x.abs() - expected.0).hypot(y.abs() - expected.1) < 1e-3, "{point:?} maps to ({x}, {y})");
        }
    }
}
