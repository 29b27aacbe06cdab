//! Binary classification metrics, with genuine as the positive class.

use super::Trials;

/// The counts of a binary confusion matrix. A metric whose denominator is 0 is 0, as in scikit-learn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ConfusionMatrix {
    true_positives: f64,
    false_positives: f64,
    true_negatives: f64,
    false_negatives: f64,
}

impl ConfusionMatrix {
    /// Counts `scores` against `labels`, in which `true` is genuine. A positive score predicts genuine.
    pub fn from_scores(labels: &[bool], scores: &[f32]) -> Self {
        let mut matrix = Self::default();
        for (&is_genuine, &score) in labels.iter().zip(scores) {
            match (is_genuine, score > 0.0) {
                (true, true) => matrix.true_positives += 1.0,
                (false, true) => matrix.false_positives += 1.0,
                (false, false) => matrix.true_negatives += 1.0,
                (true, false) => matrix.false_negatives += 1.0,
            }
        }
        matrix
    }

    /// The fraction of predictions that are correct.
    pub fn accuracy(self) -> f64 {
        let correct_count = self.true_positives + self.true_negatives;
        divide_or_zero(correct_count, correct_count + self.false_positives + self.false_negatives)
    }

    /// TP / (TP + FP).
    pub fn precision(self) -> f64 {
        divide_or_zero(self.true_positives, self.true_positives + self.false_positives)
    }

    /// TP / (TP + FN).
    pub fn recall(self) -> f64 {
        divide_or_zero(self.true_positives, self.true_positives + self.false_negatives)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        divide_or_zero(
            2.0 * self.true_positives,
            2.0 * self.true_positives + self.false_positives + self.false_negatives,
        )
    }

    /// The Matthews correlation coefficient, from −1 to 1.
    pub fn mcc(self) -> f64 {
        let Self { true_positives: tp, false_positives: fp, true_negatives: tn, false_negatives: fn_ } = self;
        divide_or_zero(tp * tn - fp * fn_, ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt())
    }
}

fn divide_or_zero(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}

impl Trials {
    /// The area under the ROC curve: the probability that a genuine score exceeds an impostor score, with ties
    /// counted as 0.5.
    pub fn auc(&self) -> f64 {
        let segments = self.det().zip(self.det().skip(1));
        segments.map(|(start, end)| (start.fmr - end.fmr) * (1.0 - start.fnmr.midpoint(end.fnmr))).sum()
    }
}
