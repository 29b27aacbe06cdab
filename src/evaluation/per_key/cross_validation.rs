//! The paper's protocol for one user: five-fold cross-validation of seven classifiers on balanced classes.

use super::PerKeyDataset;
use super::dataset::create_user_rng;
use crate::classifiers::{Classifier, FEATURE_COUNT, FEATURE_NAMES, LabelledRows, TrainedClassifier, TrainingConfig};
use crate::metrics::{ConfusionMatrix, Trials};
use crate::row;
use crate::table::{Cell, Table};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

const FOLD_COUNT: usize = 5;
/// The minimum L1 distance between consecutive points of a downsampled ROC curve.
const MIN_ROC_STEP: f64 = 0.02;

/// How rows are assigned to folds. Each fold is balanced, and is tested once by models trained on the other folds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FoldStrategy {
    /// Random assignment. Keys adjacent in time to a test key are then in the training set.
    #[default]
    Shuffled,
    /// Chronological assignment: a fold is one segment of the owner's typing, and the same segment of each impostor's.
    Time,
}

/// The parameters of a cross-validation. With the data set, they determine the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protocol {
    /// How rows are assigned to folds.
    pub fold_strategy: FoldStrategy,
    /// The classifiers' parameters. Its seed also determines the impostor sample and the folds.
    pub training: TrainingConfig,
}

/// A classification metric, with genuine as the positive class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Metric {
    /// The fraction of predictions that are correct.
    Accuracy,
    /// The fraction of accepted keys that are genuine.
    Precision,
    /// The fraction of genuine keys that are accepted.
    Recall,
    /// The harmonic mean of precision and recall.
    F1,
    /// The area under the ROC curve.
    Auc,
    /// The Matthews correlation coefficient, from −1 to 1.
    Mcc,
}

impl Metric {
    /// All metrics, in the order of the paper's table 3.
    pub const ALL: [Self; 6] = [Self::Accuracy, Self::Precision, Self::Recall, Self::F1, Self::Auc, Self::Mcc];

    /// The identifier in exported tables, such as `auc`.
    pub fn code(self) -> &'static str {
        ["accuracy", "precision", "recall", "f1", "auc", "mcc"][self as usize]
    }

    /// The metric's conventional name, such as `AUC`.
    pub fn name(self) -> &'static str {
        ["Accuracy", "Precision", "Recall", "F1", "AUC", "MCC"][self as usize]
    }
}

/// The cross-validation result of one classifier for one user.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassifierResult {
    /// The mean over folds of each of [`Metric::ALL`].
    pub metrics: [f64; Metric::ALL.len()],
    /// The mean over folds of each feature's importance, or `None` if the classifier is not tree-based.
    pub feature_importances: Option<[f64; FEATURE_COUNT]>,
    /// `(false positive rate, true positive rate)` points in ascending order, over the test rows of all folds.
    pub roc: Vec<(f64, f64)>,
}

/// The cross-validation results of all classifiers for one user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserResult {
    /// The user's name in the data set.
    pub name: String,
    /// The result of each of [`Classifier::ALL`].
    pub results: [ClassifierResult; Classifier::ALL.len()],
}

struct Fold {
    training: LabelledRows,
    test: LabelledRows,
}

impl PerKeyDataset {
    /// Prepares the cross-validation of every classifier under `protocol`, with the user at `owner_index` as genuine.
    ///
    /// # Panics
    ///
    /// Panics unless `owner_index < self.user_count()`.
    pub fn create_cross_validation(&self, owner_index: usize, protocol: Protocol) -> CrossValidation {
        CrossValidation {
            folds: self.create_folds(owner_index, protocol),
            config: protocol.training,
            completed_fit_count: 0,
            test_scores: Vec::new(),
            user_result: UserResult { name: self.users[owner_index].name.clone(), results: Default::default() },
        }
    }

    /// Returns the paper's table 2: every owner's labelled rows under `protocol`, with the index of the fold that
    /// tests each. It reveals the typed text.
    pub fn tabulate_rows(&self, protocol: Protocol) -> Table {
        let mut table = Table::new(["user", "fold"].into_iter().chain(FEATURE_NAMES).chain(["genuine"]));
        for (owner_index, user) in self.users.iter().enumerate() {
            for (fold_index, fold) in self.create_folds(owner_index, protocol).iter().enumerate() {
                for (features, &is_genuine) in fold.test.rows.iter().zip(&fold.test.labels) {
                    let mut row = row![user.name.as_str(), fold_index];
                    row.extend(features.map(|value| Cell::from(f64::from(value))));
                    row.push(is_genuine.into());
                    table.push(row);
                }
            }
        }
        table
    }

    /// Both fold strategies partition the same sample of rows.
    fn create_folds(&self, owner_index: usize, protocol: Protocol) -> [Fold; FOLD_COUNT] {
        let rng = &mut create_user_rng(owner_index, protocol.training.seed);
        let (mut genuine, mut impostor) = self.sample_balanced_rows(owner_index, 1.0, rng);
        if protocol.fold_strategy == FoldStrategy::Shuffled {
            genuine.shuffle(rng);
            impostor.shuffle(rng);
        }
        std::array::from_fn(|fold_index| {
            let (training, test) = LabelledRows::split_fold(&genuine, &impostor, fold_index, FOLD_COUNT);
            Fold { training, test }
        })
    }
}

/// One user's cross-validation, which can run one fit at a time.
pub struct CrossValidation {
    folds: [Fold; FOLD_COUNT],
    config: TrainingConfig,
    completed_fit_count: usize,
    /// The current classifier's scores on the folds completed so far.
    test_scores: Vec<f32>,
    user_result: UserResult,
}

impl CrossValidation {
    /// Trains and tests one classifier on one fold. Returns the progress from 0 to 1, or `None` if no fit remained.
    pub fn run_next_fit(&mut self) -> Option<f64> {
        let classifier = *Classifier::ALL.get(self.completed_fit_count / FOLD_COUNT)?;
        let Fold { training, test } = &self.folds[self.completed_fit_count % FOLD_COUNT];
        let model =
            TrainedClassifier::fit(classifier, training, self.config).expect("every fold contains both classes");
        let scores = model.compute_scores(&test.rows);
        let matrix = ConfusionMatrix::from_scores(&test.labels, &scores);
        let auc = create_trials(&test.labels, &scores).auc();
        let metrics = [matrix.accuracy(), matrix.precision(), matrix.recall(), matrix.f1(), auc, matrix.mcc()];

        let result = &mut self.user_result.results[classifier as usize];
        accumulate_fold_means(&mut result.metrics, &metrics);
        if let Some(importances) = model.feature_importances() {
            accumulate_fold_means(result.feature_importances.get_or_insert_default(), &importances);
        }
        self.test_scores.extend(scores);
        self.completed_fit_count += 1;
        if self.completed_fit_count.is_multiple_of(FOLD_COUNT) {
            let labels: Vec<bool> = self.folds.iter().flat_map(|fold| &fold.test.labels).copied().collect();
            result.roc = compute_roc(&create_trials(&labels, &std::mem::take(&mut self.test_scores)));
        }
        Some(self.completed_fit_count as f64 / (FOLD_COUNT * Classifier::ALL.len()) as f64)
    }

    /// Runs the remaining fits and returns the result.
    pub fn finish(mut self) -> UserResult {
        while self.run_next_fit().is_some() {}
        self.user_result
    }
}

fn accumulate_fold_means(means: &mut [f64], fold_values: &[f64]) {
    means.iter_mut().zip(fold_values).for_each(|(mean, value)| *mean += value / FOLD_COUNT as f64);
}

fn create_trials(labels: &[bool], scores: &[f32]) -> Trials {
    let select_scores = |class_label: bool| {
        let class_scores = labels.iter().zip(scores).filter(|&(&label, _)| label == class_label);
        class_scores.map(|(_, &score)| f64::from(score)).collect()
    };
    Trials::new(select_scores(true), select_scores(false))
        .expect("every fold contains both classes, and finite rows give finite scores")
}

fn compute_roc(trials: &Trials) -> Vec<(f64, f64)> {
    let mut points: Vec<_> = trials.det().map(|rates| (rates.fmr, 1.0 - rates.fnmr)).collect();
    points.dedup_by(|next, previous| previous.0 - next.0 + previous.1 - next.1 < MIN_ROC_STEP && *next != (0.0, 0.0));
    points.reverse();
    points.shrink_to_fit();
    points
}
