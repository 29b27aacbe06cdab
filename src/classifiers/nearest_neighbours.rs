//! k-nearest neighbours with scikit-learn's defaults: k = 5, Euclidean distance and uniform weights.

use super::column_matrix::{ColumnMatrix, square_difference};
use super::row::{FEATURE_COUNT, KeyRow, LabelledRows};

const NEIGHBOUR_COUNT: usize = 5;
/// Distances are scanned in blocks of this size, so that a block with no nearer row is skipped by one SIMD test.
const BLOCK_SIZE: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct NearestNeighbours {
    matrix: ColumnMatrix<FEATURE_COUNT>,
    labels: Vec<bool>,
}

impl NearestNeighbours {
    pub(crate) fn fit(data: &LabelledRows) -> Self {
        Self { matrix: ColumnMatrix::from_rows(&data.rows), labels: data.labels.clone() }
    }

    /// Returns, for each of `rows`, the fraction of its neighbours that are genuine, minus 0.5.
    pub(crate) fn compute_scores(&self, rows: &[KeyRow]) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.labels.len().next_multiple_of(BLOCK_SIZE)];
        let mut scores = Vec::with_capacity(rows.len());
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for row in rows {
                    self.matrix
                        .compute_pairwise(row, &mut distances[..self.labels.len()], square_difference, |sum| sum);
                    scores.push(self.score_distances(&distances));
                }
            },
        );
        scores
    }

    #[inline(always)]
    fn score_distances(&self, distances: &[f32]) -> f32 {
        // `(distance, label)` pairs in ascending order.
        let mut nearest = [(f32::INFINITY, false); NEIGHBOUR_COUNT];
        for (block, labels) in distances.as_chunks::<BLOCK_SIZE>().0.iter().zip(self.labels.chunks(BLOCK_SIZE)) {
            let max_distance = nearest[NEIGHBOUR_COUNT - 1].0;
            let has_candidate = block.iter().fold(false, |found, &distance| found | (distance <= max_distance));
            if !has_candidate {
                continue;
            }
            for (&distance, &label) in block.iter().zip(labels) {
                // At equal distance an impostor row sorts first, so a tie never favours the genuine class.
                let candidate = (distance, label);
                if candidate < nearest[NEIGHBOUR_COUNT - 1] {
                    let index = nearest.iter().take_while(|&&neighbour| neighbour <= candidate).count();
                    nearest.copy_within(index..NEIGHBOUR_COUNT - 1, index + 1);
                    nearest[index] = candidate;
                }
            }
        }
        nearest.iter().filter(|(_, is_genuine)| *is_genuine).count() as f32 / NEIGHBOUR_COUNT as f32 - 0.5
    }
}
