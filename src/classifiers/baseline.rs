//! The keystroke baseline of Acien et al. (2019, section 4.3): one SVM per user, on 24 statistics of a session.

use super::scaler::StandardScaler;
use super::svm::{Kernel, Svm};
use crate::keystroke::{Latencies, Stroke, latencies};
use crate::metrics::{compute_mean_and_variance, compute_quantile};

const STATISTICS_PER_FEATURE: usize = 6;
const STATISTIC_COUNT: usize = 4 * STATISTICS_PER_FEATURE;

/// For each of hold, inter-key and press latency (in milliseconds) and pressure: the mean, median, standard
/// deviation, 1st percentile, 99th percentile and the difference of those percentiles. A missing feature is all zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SessionStatistics([f32; STATISTIC_COUNT]);

impl SessionStatistics {
    /// Computes the statistics of one session's `strokes`. Returns `None` if they contain no press latency.
    pub(crate) fn from_strokes(strokes: &[Stroke]) -> Option<Self> {
        let keys: Vec<Latencies> = latencies(strokes).collect();
        let extractors: [fn(&Latencies) -> Option<f64>; 4] = [
            |key| key.hold.map(|latency| latency.0),
            |key| key.inter_key.map(|latency| latency.0),
            |key| key.press.map(|latency| latency.0),
            |key| key.pressure.map(f64::from),
        ];
        let per_feature = extractors.map(|extract| compute_statistics(keys.iter().filter_map(extract).collect()));
        let statistics = std::array::from_fn(|index| per_feature.as_flattened()[index] as f32);
        keys.iter().any(|key| key.press.is_some()).then_some(Self(statistics))
    }
}

fn compute_statistics(mut values: Vec<f64>) -> [f64; STATISTICS_PER_FEATURE] {
    if values.is_empty() {
        return [0.0; STATISTICS_PER_FEATURE];
    }
    values.sort_unstable_by(f64::total_cmp);
    let (mean, variance) = compute_mean_and_variance(values.iter().copied());
    let [p1, median, p99] = [0.01, 0.5, 0.99].map(|probability| compute_quantile(&values, probability));
    [mean, median, variance.sqrt(), p1, p99, p99 - p1]
}

/// One user's model: an RBF kernel on standardised statistics. The paper specifies neither kernel nor scaling.
#[derive(Clone, Debug)]
pub struct SvmBaseline {
    scaler: StandardScaler<STATISTIC_COUNT>,
    svm: Svm<STATISTIC_COUNT>,
}

impl SvmBaseline {
    /// Trains on `genuine` enrolment sessions against `impostor` sessions. Returns `None` if either is empty.
    pub(crate) fn train(genuine: &[SessionStatistics], impostor: &[SessionStatistics]) -> Option<Self> {
        if genuine.is_empty() || impostor.is_empty() {
            return None;
        }
        let rows: Vec<_> = genuine.iter().chain(impostor).map(|session| session.0).collect();
        let labels: Vec<_> = (0..rows.len()).map(|index| index < genuine.len()).collect();
        let scaler = StandardScaler::fit(&rows);
        Some(Self { svm: Svm::fit(&scaler.transform(&rows), &labels, Kernel::Rbf), scaler })
    }

    /// Returns the SVM's decision value for `session`. A positive value classifies it as genuine.
    pub(crate) fn score_probe(&self, session: &SessionStatistics) -> f64 {
        f64::from(self.svm.compute_scores(&self.scaler.transform(&[session.0]))[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Millis;
    use crate::keystroke::Key;

    fn create_session(hold_ms: f64) -> SessionStatistics {
        let create_stroke = |press_ms| Stroke::new(Key::SPACE, Millis(press_ms), Some(Millis(press_ms + hold_ms)));
        SessionStatistics::from_strokes(&[0.0, 100.0, 300.0, 900.0].map(create_stroke)).unwrap()
    }

    #[test]
    fn session_has_six_statistics_per_feature() {
        let SessionStatistics(values) = create_session(80.0);
        assert_eq!(values[..6], [80.0, 80.0, 0.0, 80.0, 80.0, 0.0]);
        assert_eq!(
            values[12..18].iter().map(|latency_ms| latency_ms.round()).collect::<Vec<_>>(),
            [300., 200., 216., 102., 592., 490.]
        );
        assert_eq!(values[18..], [0.0; 6]);
        assert_eq!(SessionStatistics::from_strokes(&[Stroke::new(Key::SPACE, Millis(0.0), None)]), None);
    }

    #[test]
    fn baseline_separates_short_and_long_hold_latencies() {
        let genuine = [60.0, 65.0, 70.0].map(create_session);
        let impostor = [110.0, 120.0, 140.0].map(create_session);
        let baseline = SvmBaseline::train(&genuine, &impostor).unwrap();
        assert!(
            baseline.score_probe(&create_session(67.0)) > 0.5 && baseline.score_probe(&create_session(125.0)) < -0.5
        );
        assert!(SvmBaseline::train(&genuine, &[]).is_none());
    }
}
