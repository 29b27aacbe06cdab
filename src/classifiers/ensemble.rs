//! An accuracy-weighted voting ensemble of all seven classifiers.

use super::model::{Classifier, TrainedClassifier, TrainingConfig};
use super::row::{KeyRow, LabelledRows};
use crate::keystroke::InputKind;
use crate::metrics::ConfusionMatrix;
use crate::trust::voting::{WeightedVote, compute_weighted_trust};

/// The rows are split into this many consecutive folds, and the last is held out to measure each model's accuracy.
const VALIDATION_FOLD_COUNT: usize = 5;

/// One trained model per [`Classifier`], each with the held-out accuracy that weights its vote.
#[derive(Clone, Debug)]
pub struct VotingEnsemble {
    input_kind: InputKind,
    models: Vec<TrainedClassifier>,
    accuracies: [f64; Classifier::ALL.len()],
}

/// The ensemble's prediction for one key.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vote {
    /// Whether each of [`Classifier::ALL`] classifies the key as genuine.
    pub accepts: [bool; Classifier::ALL.len()],
    /// The accuracy-weighted mean of `accepts`, from 0 to 1.
    pub trust: f64,
}

impl Vote {
    /// Whether the weighted majority classifies the key as genuine, that is, `trust > 0.5`.
    pub fn is_accepted(&self) -> bool {
        self.trust > 0.5
    }
}

impl VotingEnsemble {
    /// Trains on `genuine` rows, in chronological order, against `impostor` rows. `input_kind` is the owner's keyboard.
    /// Returns `None` if either class has fewer than two rows.
    ///
    /// Accuracy is measured on the last fold by models trained without it. The voting models train on all rows.
    pub(crate) fn train(
        genuine: &[KeyRow],
        impostor: &[KeyRow],
        input_kind: InputKind,
        config: TrainingConfig,
    ) -> Option<Self> {
        let genuine = &mask_unavailable_features(genuine, input_kind);
        let impostor = &mask_unavailable_features(impostor, input_kind);
        let (training_rows, validation_rows) =
            LabelledRows::split_fold(genuine, impostor, VALIDATION_FOLD_COUNT - 1, VALIDATION_FOLD_COUNT);
        let all_rows = LabelledRows::from_classes(genuine, impostor);
        let mut ensemble = Self { input_kind, models: Vec::new(), accuracies: Default::default() };
        for (classifier, accuracy) in Classifier::ALL.into_iter().zip(&mut ensemble.accuracies) {
            let validation_model = TrainedClassifier::fit(classifier, &training_rows, config)?;
            let scores = validation_model.compute_scores(&validation_rows.rows);
            *accuracy = ConfusionMatrix::from_scores(&validation_rows.labels, &scores).accuracy();
            ensemble.models.push(TrainedClassifier::fit(classifier, &all_rows, config)?);
        }
        Some(ensemble)
    }

    /// The held-out accuracy of each of [`Classifier::ALL`], from 0 to 1.
    pub fn accuracies(&self) -> [f64; Classifier::ALL.len()] {
        self.accuracies
    }

    /// Returns the vote on each of `rows`.
    pub fn predict(&self, rows: &[KeyRow]) -> Vec<Vote> {
        let rows = &mask_unavailable_features(rows, self.input_kind);
        let scores: Vec<_> = self.models.iter().map(|model| model.compute_scores(rows)).collect();
        let predict_row = |row_index: usize| {
            let accepts: [bool; _] = std::array::from_fn(|model_index| scores[model_index][row_index] > 0.0);
            let weigh_vote = |(accepted, accuracy): (bool, f64)| WeightedVote { trust: f64::from(accepted), accuracy };
            Vote { accepts, trust: compute_weighted_trust(accepts.into_iter().zip(self.accuracies).map(weigh_vote)) }
        };
        (0..rows.len()).map(predict_row).collect()
    }
}

/// Removes the hold latency from every row if the owner uses a soft keyboard, which reports none. Otherwise the
/// models would classify the keyboard instead of the typist.
fn mask_unavailable_features(rows: &[KeyRow], input_kind: InputKind) -> Vec<KeyRow> {
    let remove_hold =
        |&[key, _, press_to_press, _, next_key]: &KeyRow| [key, 0.0, press_to_press, press_to_press, next_key];
    if input_kind == InputKind::Soft { rows.iter().map(remove_hold).collect() } else { rows.to_vec() }
}
