//! The DET curve of a set of trials, and its EER in words.

use super::{Chart, Layer, Tone};
use keyprint::metrics::{Eer, Trials};

/// With fewer genuine trials than this, an EER tends to read low.
const FEW_TRIALS: usize = 30;

fn percentages(eer: &Eer) -> [f64; 3] {
    [eer.rate, eer.interval.low, eer.interval.high].map(|share| 100.0 * share)
}

impl Chart {
    /// The DET curve of `trials`, with `eer` and its interval on the diagonal.
    pub fn det_of(trials: &Trials, eer: &Eer) -> Self {
        let [rate, low, high] = percentages(eer);
        let curve = trials.det().map(|rates| (100.0 * rates.fmr, 100.0 * rates.fnmr));
        Self::det()
            .with(Layer::line("DET curve", Tone::Ink, curve))
            .with(Layer::line("95% interval of the EER", Tone::Genuine, [(low, low), (high, high)]).dashed())
            .with(Layer::marker(&format!("EER {rate:.1}%"), Tone::Genuine, (rate, rate)))
    }
}

/// An EER with its interval, its threshold and its trial counts.
pub fn eer_sentence(eer: &Eer) -> String {
    let [rate, low, high] = percentages(eer);
    let Eer { threshold, genuine_count, impostor_count, .. } = eer;
    let caution = if *genuine_count < FEW_TRIALS { " So few tend to read low." } else { "" };
    format!(
        "EER {rate:.1}% (95% interval {low:.1} to {high:.1}%) at a score of {threshold:.2}, \
         from {genuine_count} genuine and {impostor_count} impostor trials.{caution}"
    )
}
