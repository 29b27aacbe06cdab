//! The seven classifiers of de-Marcos et al. (2021), behind one interface.

use super::naive_bayes::NaiveBayes;
use super::nearest_neighbours::NearestNeighbours;
use super::row::{FEATURE_COUNT, KeyRow, LabelledRows, TIMING_FEATURES};
use super::scaler::StandardScaler;
use super::svm::{Kernel, Svm};
use super::tree::TreeEnsemble;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// Latency in milliseconds around which the asinh transform changes from linear to logarithmic.
const ASINH_SCALE_MS: f32 = 50.0;

/// A learning algorithm that classifies a key as genuine or impostor. Hyperparameters are scikit-learn's defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Classifier {
    /// Random forest of 100 trees.
    RandomForest,
    /// 100 extremely randomised trees.
    ExtraTrees,
    /// Gradient boosting with 100 trees of depth 3.
    GradientBoosting,
    /// k-nearest neighbours with k = 5.
    Neighbours,
    /// Support vector machine with C = 1.
    Svm,
    /// Gaussian naive Bayes.
    NaiveBayes,
    /// One unpruned decision tree.
    Cart,
}

impl Classifier {
    /// All classifiers, in the order of the paper's table 3.
    pub const ALL: [Self; 7] = [
        Self::RandomForest,
        Self::ExtraTrees,
        Self::GradientBoosting,
        Self::Neighbours,
        Self::Svm,
        Self::NaiveBayes,
        Self::Cart,
    ];

    /// The identifier in exported tables, such as `rfc`.
    pub fn code(self) -> &'static str {
        ["rfc", "etc", "gbc", "knn", "svm", "nb", "cart"][self as usize]
    }

    /// The algorithm's full name, such as `Random forest`.
    pub fn name(self) -> &'static str {
        ["Random forest", "Extra trees", "Gradient boosting", "k-NN", "SVM", "Naive Bayes", "CART"][self as usize]
    }
}

/// The preprocessing of features before training and prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeatureScaling {
    /// Milliseconds and key indices, as in the paper. Outlying latencies then dominate the SVM and naive Bayes.
    #[default]
    Raw,
    /// Each latency t becomes asinh(t / 50 ms), and then every feature is standardised.
    Scaled,
}

/// The training parameters that all classifiers share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainingConfig {
    /// The preprocessing of features.
    pub scaling: FeatureScaling,
    /// The SVM's kernel. Kernels other than RBF always use scaled features, since they do not converge on raw ones.
    pub kernel: Kernel,
    /// The seed of every random number generator in training.
    pub seed: u64,
}

/// A fitted [`Classifier`] with its feature scaler.
#[derive(Clone, Debug)]
pub struct TrainedClassifier {
    scaler: Option<StandardScaler<FEATURE_COUNT>>,
    estimator: Estimator,
}

#[derive(Clone, Debug)]
enum Estimator {
    Trees(TreeEnsemble),
    NearestNeighbours(NearestNeighbours),
    Svm(Svm<FEATURE_COUNT>),
    NaiveBayes(NaiveBayes),
}

impl TrainedClassifier {
    /// Fits `classifier` to `data` with `config`. Returns `None` if `data` lacks either class.
    pub fn fit(classifier: Classifier, data: &LabelledRows, config: TrainingConfig) -> Option<Self> {
        if !(data.labels.contains(&true) && data.labels.contains(&false)) {
            return None;
        }
        let kernel_needs_scaling = classifier == Classifier::Svm && config.kernel != Kernel::Rbf;
        let is_scaled = kernel_needs_scaling || config.scaling == FeatureScaling::Scaled;
        let scaler = is_scaled.then(|| StandardScaler::fit(&compress_latencies(&data.rows)));
        let data = &LabelledRows { rows: preprocess_rows(scaler.as_ref(), &data.rows), labels: data.labels.clone() };
        let rng = &mut ChaCha8Rng::seed_from_u64(config.seed);
        let estimator = match classifier {
            Classifier::RandomForest => Estimator::Trees(TreeEnsemble::fit_random_forest(data, rng)),
            Classifier::ExtraTrees => Estimator::Trees(TreeEnsemble::fit_extra_trees(data, rng)),
            Classifier::GradientBoosting => Estimator::Trees(TreeEnsemble::fit_gradient_boosting(data, rng)),
            Classifier::Neighbours => Estimator::NearestNeighbours(NearestNeighbours::fit(data)),
            Classifier::Svm => Estimator::Svm(Svm::fit(&data.rows, &data.labels, config.kernel)),
            Classifier::NaiveBayes => Estimator::NaiveBayes(NaiveBayes::fit(data)),
            Classifier::Cart => Estimator::Trees(TreeEnsemble::fit_cart(data, rng)),
        };
        Some(Self { scaler, estimator })
    }

    /// Returns a decision score for each of `rows`, on the classifier's own scale. A positive score means genuine.
    pub fn compute_scores(&self, rows: &[KeyRow]) -> Vec<f32> {
        let rows = &preprocess_rows(self.scaler.as_ref(), rows);
        match &self.estimator {
            Estimator::Trees(trees) => trees.compute_scores(rows),
            Estimator::NearestNeighbours(neighbours) => neighbours.compute_scores(rows),
            Estimator::Svm(svm) => svm.compute_scores(rows),
            Estimator::NaiveBayes(naive_bayes) => naive_bayes.compute_scores(rows),
        }
    }

    /// Each feature's fraction of the total impurity decrease, or `None` if the classifier is not tree-based.
    pub fn feature_importances(&self) -> Option<[f64; FEATURE_COUNT]> {
        match &self.estimator {
            Estimator::Trees(trees) => Some(trees.feature_importances()),
            _ => None,
        }
    }
}

fn preprocess_rows(scaler: Option<&StandardScaler<FEATURE_COUNT>>, rows: &[KeyRow]) -> Vec<KeyRow> {
    scaler.map_or_else(|| rows.to_vec(), |scaler| scaler.transform(&compress_latencies(rows)))
}

/// Applies asinh, which is logarithmic for long latencies and defined for the negative ones of overlapping keys.
fn compress_latencies(rows: &[KeyRow]) -> Vec<KeyRow> {
    let mut rows = rows.to_vec();
    for latency in rows.iter_mut().flat_map(|row| &mut row[TIMING_FEATURES]) {
        *latency = (*latency / ASINH_SCALE_MS).asinh();
    }
    rows
}
