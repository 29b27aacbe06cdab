//! Builds one regression tree by least squares. On labels of 0 and 1, this selects the same splits as Gini impurity.
//!
//! Row indices are sorted by each feature once. A node is the same range of each sorted list, and a split partitions
//! the lists stably, so no node sorts again.

use crate::classifiers::column_matrix::ColumnMatrix;
use crate::classifiers::row::{FEATURE_COUNT, KeyRow};
use rand::Rng;
use std::ops::Range;

/// How a node selects a feature's threshold.
#[derive(Clone, Copy)]
pub(super) enum SplitStrategy {
    /// The best midpoint between two adjacent values.
    Best,
    /// One value, sampled uniformly from the feature's range in the node.
    Random,
}

#[derive(Clone, Copy)]
pub(super) struct TreeParameters {
    pub max_depth: usize,
    /// The number of features that a node evaluates. It evaluates more if all of those are constant.
    pub max_features: usize,
    pub split_strategy: SplitStrategy,
}

/// The sufficient statistics of a set of rows.
#[derive(Clone, Copy, Default)]
pub(super) struct NodeStatistics {
    /// The sum of the sample weights.
    pub weight: f64,
    /// The weighted sum of the targets.
    pub target_sum: f64,
}

impl std::ops::Add for NodeStatistics {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, target_sum: self.target_sum + other.target_sum }
    }
}

impl std::ops::Sub for NodeStatistics {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { weight: self.weight - other.weight, target_sum: self.target_sum - other.target_sum }
    }
}

impl NodeStatistics {
    /// Returns the decrease in squared error from splitting `left` off these rows, as `(numerator, denominator)`.
    fn compute_gain(self, left: Self) -> (f64, f64) {
        let difference = left.target_sum * self.weight - self.target_sum * left.weight;
        (difference * difference, left.weight * (self.weight - left.weight) * self.weight)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The threshold of an internal node, or the output of a leaf.
    value: f32,
    /// Index of the child for values at or below the threshold. The right child is at the next index. 0 marks a leaf.
    left_child: u32,
    feature: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Tree(Vec<Node>);

impl Tree {
    /// Adds the tree's output for each of `rows` to the corresponding element of `scores`.
    pub(crate) fn accumulate_scores(&self, scores: &mut [f32], rows: &[KeyRow]) {
        for (score, row) in scores.iter_mut().zip(rows) {
            let mut node = self.0[0];
            while node.left_child != 0 {
                let is_right = row[usize::from(node.feature)] > node.value;
                node = self.0[node.left_child as usize + usize::from(is_right)];
            }
            *score += node.value;
        }
    }
}

struct Split {
    feature: usize,
    threshold: f32,
    left_count: usize,
    left_statistics: NodeStatistics,
    gain: f64,
}

/// A node that has not yet been split or made a leaf.
struct PendingNode {
    node_index: usize,
    /// The node's range in each list of [`TreeBuilder::partitioned_rows`].
    range: Range<usize>,
    depth: usize,
    statistics: NodeStatistics,
}

pub(super) struct TreeBuilder {
    matrix: ColumnMatrix<FEATURE_COUNT>,
    /// For each feature, all row indices sorted by that feature.
    sorted_rows: [Vec<u32>; FEATURE_COUNT],
    /// For each feature, the current tree's row indices, grouped by node and sorted by that feature within each node.
    partitioned_rows: [Vec<u32>; FEATURE_COUNT],
    row_statistics: Vec<NodeStatistics>,
    is_left: Vec<bool>,
    scratch: Vec<u32>,
    /// Each feature's total gain over all trees built.
    pub feature_gains: [f64; FEATURE_COUNT],
}

impl TreeBuilder {
    pub(crate) fn new(rows: &[KeyRow]) -> Self {
        let matrix = ColumnMatrix::from_rows(rows);
        let sorted_rows = matrix.0.each_ref().map(|column| {
            let mut row_indices: Vec<u32> = (0..rows.len() as u32).collect();
            row_indices.sort_by(|&a, &b| column[a as usize].total_cmp(&column[b as usize]));
            row_indices
        });
        Self {
            matrix,
            partitioned_rows: sorted_rows.clone(),
            sorted_rows,
            row_statistics: Vec::new(),
            is_left: vec![false; rows.len()],
            scratch: vec![0; rows.len()],
            feature_gains: [0.0; FEATURE_COUNT],
        }
    }

    /// Fits a tree to `targets`, excluding rows whose element of `weights` is 0. `compute_leaf_value` receives a
    /// leaf's row indices and statistics.
    pub(crate) fn build_tree(
        &mut self,
        targets: &[f32],
        weights: &[f32],
        parameters: TreeParameters,
        rng: &mut impl Rng,
        mut compute_leaf_value: impl FnMut(&[u32], NodeStatistics) -> f32,
    ) -> Tree {
        let mut stack = vec![self.initialise_root(targets, weights)];
        let mut nodes = vec![Node::default()];
        while let Some(parent) = stack.pop() {
            let Some(split) = self.select_split(&parent, parameters, rng) else {
                let rows = &self.partitioned_rows[0][parent.range];
                nodes[parent.node_index].value = compute_leaf_value(rows, parent.statistics);
                continue;
            };
            self.feature_gains[split.feature] += split.gain;
            nodes[parent.node_index] =
                Node { value: split.threshold, left_child: nodes.len() as u32, feature: split.feature as u8 };

            let boundary = parent.range.start + split.left_count;
            let children = [
                (parent.range.start..boundary, split.left_statistics),
                (boundary..parent.range.end, parent.statistics - split.left_statistics),
            ];
            let depth = parent.depth + 1;
            let mut has_pending_child = false;
            for (range, statistics) in children {
                let rows = &self.partitioned_rows[split.feature][range.clone()];
                let is_pure = || rows.iter().all(|&row| targets[row as usize] == targets[rows[0] as usize]);
                let mut node = Node::default();
                if depth == parameters.max_depth || is_pure() {
                    node.value = compute_leaf_value(rows, statistics);
                } else {
                    stack.push(PendingNode { node_index: nodes.len(), range, depth, statistics });
                    has_pending_child = true;
                }
                nodes.push(node);
            }
            if has_pending_child {
                self.partition_rows(parent.range, &split);
            }
        }
        Tree(nodes)
    }

    fn initialise_root(&mut self, targets: &[f32], weights: &[f32]) -> PendingNode {
        self.row_statistics.clear();
        self.row_statistics.extend(targets.iter().zip(weights).map(|(&target, &weight)| NodeStatistics {
            weight: f64::from(weight),
            target_sum: f64::from(weight) * f64::from(target),
        }));
        let mut row_count = 0;
        for (rows, sorted_rows) in self.partitioned_rows.iter_mut().zip(&self.sorted_rows) {
            rows.copy_from_slice(sorted_rows);
            row_count = partition_stable(rows, &mut self.scratch, |row| weights[row] > 0.0);
        }
        let statistics = self.row_statistics.iter().fold(NodeStatistics::default(), |sum, &row| sum + row);
        PendingNode { node_index: 0, range: 0..row_count, depth: 0, statistics }
    }

    /// Returns the best split among randomly selected features, or `None` if every feature is constant in `node`.
    fn select_split(&self, node: &PendingNode, parameters: TreeParameters, rng: &mut impl Rng) -> Option<Split> {
        let mut features: [usize; FEATURE_COUNT] = std::array::from_fn(|feature| feature);
        let mut best_split: Option<Split> = None;
        for evaluated_count in 0..FEATURE_COUNT {
            if evaluated_count >= parameters.max_features && best_split.is_some() {
                break;
            }
            // One step of a Fisher-Yates shuffle.
            features.swap(evaluated_count, rng.random_range(evaluated_count as u32..FEATURE_COUNT as u32) as usize);
            let feature = features[evaluated_count];
            let rows = &self.partitioned_rows[feature][node.range.clone()];
            let get_value = |index: usize| self.matrix.0[feature][rows[index] as usize];
            let (min_value, max_value) = (get_value(0), get_value(rows.len() - 1));
            if min_value >= max_value {
                continue;
            }
            let (threshold, left_count, left_statistics) = match parameters.split_strategy {
                SplitStrategy::Best => {
                    let (left_count, left_statistics) = self.find_best_boundary(feature, rows, node.statistics);
                    let threshold = interpolate_threshold(get_value(left_count - 1), get_value(left_count), 0.5);
                    (threshold, left_count, left_statistics)
                }
                SplitStrategy::Random => {
                    let threshold = interpolate_threshold(min_value, max_value, rng.random());
                    let left_count = rows.partition_point(|&row| self.matrix.0[feature][row as usize] <= threshold);
                    // Only the smaller side is summed.
                    let left_statistics = if 2 * left_count < rows.len() {
                        self.sum_statistics(&rows[..left_count])
                    } else {
                        node.statistics - self.sum_statistics(&rows[left_count..])
                    };
                    (threshold, left_count, left_statistics)
                }
            };
            let (numerator, denominator) = node.statistics.compute_gain(left_statistics);
            let gain = numerator / denominator;
            if best_split.as_ref().is_none_or(|best_split| gain > best_split.gain) {
                best_split = Some(Split { feature, threshold, left_count, left_statistics, gain });
            }
        }
        best_split
    }

    fn sum_statistics(&self, rows: &[u32]) -> NodeStatistics {
        rows.iter().fold(NodeStatistics::default(), |sum, &row| sum + self.row_statistics[row as usize])
    }

    /// Returns the row count and statistics of the left side of the best split of `rows`, sorted by `feature`.
    fn find_best_boundary(&self, feature: usize, rows: &[u32], total: NodeStatistics) -> (usize, NodeStatistics) {
        let column = &self.matrix.0[feature];
        let mut left = NodeStatistics::default();
        let (mut best_boundary, mut best_gain) = ((0, left), -1.0);
        let mut previous_value = column[rows[0] as usize];
        for (index, &row) in rows.iter().enumerate() {
            let value = column[row as usize];
            let (numerator, denominator) = total.compute_gain(left);
            // `&` gives one rarely taken branch. A separate branch on `value > previous_value` is often mispredicted.
            if (value > previous_value) & (numerator > best_gain * denominator) {
                best_boundary = (index, left);
                best_gain = numerator / denominator;
            }
            previous_value = value;
            left = left + self.row_statistics[row as usize];
        }
        best_boundary
    }

    /// Partitions `range` of every other feature's list by `split`. The split feature's list is already partitioned.
    fn partition_rows(&mut self, range: Range<usize>, split: &Split) {
        for (index, &row) in self.partitioned_rows[split.feature][range.clone()].iter().enumerate() {
            self.is_left[row as usize] = index < split.left_count;
        }
        for feature in (0..FEATURE_COUNT).filter(|&feature| feature != split.feature) {
            let is_left = &self.is_left[..];
            partition_stable(&mut self.partitioned_rows[feature][range.clone()], &mut self.scratch, |row| is_left[row]);
        }
    }
}

/// Interpolates from `low` to `high` by `fraction`. The result is below `high` even after rounding.
fn interpolate_threshold(low: f32, high: f32, fraction: f32) -> f32 {
    (low + (high - low) * fraction).min(high.next_down())
}

/// Moves the `rows` that satisfy `predicate` to the front, preserving order on both sides, and returns their count.
/// Each row is written to both sides, which is faster than an unpredictable branch.
#[inline(always)]
fn partition_stable(rows: &mut [u32], scratch: &mut [u32], predicate: impl Fn(usize) -> bool) -> usize {
    let mut match_count = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        (rows[match_count], scratch[index - match_count]) = (row, row);
        match_count += usize::from(predicate(row as usize));
    }
    let remainder = &mut rows[match_count..];
    remainder.copy_from_slice(&scratch[..remainder.len()]);
    match_count
}
