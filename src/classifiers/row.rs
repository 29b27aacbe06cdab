//! The five features of a key (de-Marcos et al., 2021, section 3.1).

use crate::keystroke::{Stroke, latencies};
use std::ops::Range;

/// The number of features in a [`KeyRow`].
pub const FEATURE_COUNT: usize = 5;
/// The column name of each feature of a [`KeyRow`].
pub const FEATURE_NAMES: [&str; FEATURE_COUNT] = ["key", "hold", "press_to_press", "release_to_press", "next_key"];
/// The indices of the features that are latencies in milliseconds. The other two are key indices.
pub const TIMING_FEATURES: Range<usize> = 1..4;

/// Latencies are clamped to one day, so that their squares are finite in single precision.
const MAX_LATENCY_MS: f64 = 86_400_000.0;

/// The feature vector of one key: key index, hold, press-to-press and release-to-press latency in milliseconds, and
/// the next key's index. Rows reveal the typed text, so they must never be stored or logged.
pub type KeyRow = [f32; FEATURE_COUNT];

/// Returns a row for each of `strokes` that another follows without a break. A key with no release has a hold of 0.
pub fn extract_key_rows(strokes: &[Stroke]) -> impl Iterator<Item = KeyRow> + '_ {
    latencies(strokes).filter_map(|next| {
        let (key, press_to_press) = next.previous.zip(next.press)?;
        let release_to_press = next.inter_key.unwrap_or(press_to_press);
        let [hold, press_to_press, release_to_press] =
            [press_to_press - release_to_press, press_to_press, release_to_press]
                .map(|latency| latency.0.clamp(-MAX_LATENCY_MS, MAX_LATENCY_MS) as f32);
        Some([key.index() as f32, hold, press_to_press, release_to_press, next.key.index() as f32])
    })
}

/// Feature vectors with their class labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledRows {
    /// The feature vectors.
    pub rows: Vec<KeyRow>,
    /// For each of `rows`, `true` if it is genuine and `false` if it is an impostor's.
    pub labels: Vec<bool>,
}

impl LabelledRows {
    /// Concatenates the `genuine` rows and the `impostor` rows, in that order.
    pub fn from_classes(genuine: &[KeyRow], impostor: &[KeyRow]) -> Self {
        let labels = (0..genuine.len() + impostor.len()).map(|index| index < genuine.len()).collect();
        Self { rows: [genuine, impostor].concat(), labels }
    }

    /// Divides each of `genuine` and `impostor` into `fold_count` consecutive folds, and returns `(training, test)`,
    /// where the test set is the fold at `fold_index`.
    ///
    /// # Panics
    ///
    /// May panic unless `fold_index < fold_count`.
    pub fn split_fold(genuine: &[KeyRow], impostor: &[KeyRow], fold_index: usize, fold_count: usize) -> (Self, Self) {
        let [(genuine_training, genuine_test), (impostor_training, impostor_test)] = [genuine, impostor].map(|rows| {
            let (start, end) = (rows.len() * fold_index / fold_count, rows.len() * (fold_index + 1) / fold_count);
            ([&rows[..start], &rows[end..]].concat(), &rows[start..end])
        });
        (Self::from_classes(&genuine_training, &impostor_training), Self::from_classes(genuine_test, impostor_test))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Millis;
    use crate::keystroke::Key;

    #[test]
    fn row_contains_both_keys_and_three_latencies_and_never_spans_a_break() {
        let create_stroke =
            |key, press, release| Stroke::new(Key::from_char(key), Millis(press), Some(Millis(release)));
        let after_break = Stroke { after_break: true, ..create_stroke('c', 9000.0, 9100.0) };
        let strokes = [create_stroke('a', 0.0, 108.0), create_stroke('b', 17.0, 90.0), after_break];
        assert_eq!(extract_key_rows(&strokes).collect::<Vec<_>>(), [[1.0, 108.0, 17.0, -91.0, 2.0]]);
    }
}
