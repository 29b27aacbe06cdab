//! The four tree-based classifiers, on one tree builder and with scikit-learn's defaults.

mod builder;

use super::row::{FEATURE_COUNT, KeyRow, LabelledRows};
use builder::{SplitStrategy, Tree, TreeBuilder, TreeParameters};
use rand::Rng;

const TREE_COUNT: usize = 100;
const LEARNING_RATE: f32 = 0.1;

const CART_PARAMETERS: TreeParameters =
    TreeParameters { max_depth: usize::MAX, max_features: FEATURE_COUNT, split_strategy: SplitStrategy::Best };
const FOREST_PARAMETERS: TreeParameters = TreeParameters { max_features: FEATURE_COUNT.isqrt(), ..CART_PARAMETERS };
const BOOSTING_PARAMETERS: TreeParameters = TreeParameters { max_depth: 3, ..CART_PARAMETERS };

/// An additive tree model. The score is `base_score` plus each tree's output, and is positive for a genuine row.
#[derive(Clone, Debug)]
pub(super) struct TreeEnsemble {
    base_score: f32,
    trees: Vec<Tree>,
    /// Each feature's total impurity decrease.
    feature_gains: [f64; FEATURE_COUNT],
}

impl TreeEnsemble {
    /// Fits one tree, splitting until its leaves are pure (Breiman et al., 1984).
    pub(crate) fn fit_cart(data: &LabelledRows, rng: &mut impl Rng) -> Self {
        Self::fit_averaged(data, 1, CART_PARAMETERS, rng, |_, _| ())
    }

    /// Fits each tree to its own bootstrap sample of the rows (Breiman, 2001).
    pub(crate) fn fit_random_forest(data: &LabelledRows, rng: &mut impl Rng) -> Self {
        Self::fit_averaged(data, TREE_COUNT, FOREST_PARAMETERS, rng, |weights, rng| {
            weights.fill(0.0);
            for _ in 0..weights.len() {
                weights[rng.random_range(0..weights.len() as u32) as usize] += 1.0;
            }
        })
    }

    /// Fits each tree to all rows, with random thresholds (Geurts, Ernst and Wehenkel, 2006).
    pub(crate) fn fit_extra_trees(data: &LabelledRows, rng: &mut impl Rng) -> Self {
        let parameters = TreeParameters { split_strategy: SplitStrategy::Random, ..FOREST_PARAMETERS };
        Self::fit_averaged(data, TREE_COUNT, parameters, rng, |_, _| ())
    }

    /// Fits shallow trees sequentially to the log-loss residuals, with a Newton step in each leaf (Friedman, 2001).
    pub(crate) fn fit_gradient_boosting(data: &LabelledRows, rng: &mut impl Rng) -> Self {
        let targets = encode_labels(data);
        let genuine_count: f32 = targets.iter().sum();
        let base_score = (genuine_count / (targets.len() as f32 - genuine_count)).ln();
        let weights = vec![1.0; targets.len()];
        let mut log_odds = vec![base_score; targets.len()];
        let mut builder = TreeBuilder::new(&data.rows);
        let fit_tree = |_| {
            let probabilities: Vec<f32> = log_odds.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
            let residuals: Vec<f32> = targets.iter().zip(&probabilities).map(|(target, p)| target - p).collect();
            builder.build_tree(&residuals, &weights, BOOSTING_PARAMETERS, rng, |rows, statistics| {
                let hessian: f32 = rows.iter().map(|&row| probabilities[row as usize]).map(|p| p * (1.0 - p)).sum();
                let step = if hessian > 0.0 { LEARNING_RATE * statistics.target_sum as f32 / hessian } else { 0.0 };
                rows.iter().for_each(|&row| log_odds[row as usize] += step);
                step
            })
        };
        let trees = (0..TREE_COUNT).map(fit_tree).collect();
        Self { base_score, trees, feature_gains: builder.feature_gains }
    }

    /// Fits `tree_count` independent trees, calling `resample_weights` before each. A leaf outputs its fraction of
    /// genuine rows minus 0.5, so the sign of the sum is a soft vote.
    fn fit_averaged<R: Rng>(
        data: &LabelledRows,
        tree_count: usize,
        parameters: TreeParameters,
        rng: &mut R,
        resample_weights: fn(&mut [f32], &mut R),
    ) -> Self {
        let targets = encode_labels(data);
        let mut weights = vec![1.0; targets.len()];
        let mut builder = TreeBuilder::new(&data.rows);
        let fit_tree = |_| {
            resample_weights(&mut weights, rng);
            builder.build_tree(&targets, &weights, parameters, rng, |_, statistics| {
                (statistics.target_sum / statistics.weight - 0.5) as f32
            })
        };
        let trees = (0..tree_count).map(fit_tree).collect();
        Self { base_score: 0.0, trees, feature_gains: builder.feature_gains }
    }

    pub(crate) fn compute_scores(&self, rows: &[KeyRow]) -> Vec<f32> {
        let mut scores = vec![self.base_score; rows.len()];
        for tree in &self.trees {
            tree.accumulate_scores(&mut scores, rows);
        }
        scores
    }

    /// Each feature's fraction of the total impurity decrease. All are 0 if no tree has a split.
    pub(crate) fn feature_importances(&self) -> [f64; FEATURE_COUNT] {
        let total_gain = self.feature_gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.feature_gains.map(|gain| gain / total_gain)
    }
}

/// Encodes genuine as 1 and impostor as 0.
fn encode_labels(data: &LabelledRows) -> Vec<f32> {
    data.labels.iter().map(|&is_genuine| f32::from(is_genuine)).collect()
}
