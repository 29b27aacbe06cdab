//! The paper's figures, and those that check its claims.

use crate::plot::{Axis, Chart, Layer, Tone};
use keyprint::classifiers::{Classifier, FEATURE_COUNT};
use keyprint::evaluation::per_key::{ClassifierComparison, Metric, UserResult, VotingErrorRates, get_paper_result};
use keyprint::metrics::Summary;

/// In the order of a [`keyprint::classifiers::KeyRow`].
const FEATURE_NAMES: [&str; FEATURE_COUNT] = ["Key", "Hold", "Press to press", "Release to press", "Next key"];

pub fn classifier_axis() -> Axis {
    Axis::categories("Classifier", Classifier::ALL.map(Classifier::name))
}

fn metric_axis(metric: Metric) -> Axis {
    Axis::linear(&format!("{} ({} to 1)", metric.name(), if metric == Metric::Mcc { "−1" } else { "0" }))
}

fn tone(classifier: Classifier) -> Tone {
    Tone::Series(classifier as usize)
}

/// `[low, mean, high]`, times `scale`.
fn interval(summary: Option<Summary>, scale: f64) -> [f64; 3] {
    let (mean, margin) = summary.map_or((f64::NAN, 0.0), |all| (all.mean, all.margin_of_error().unwrap_or(0.0)));
    [mean - margin, mean, mean + margin].map(|value| value * scale)
}

/// Figures 2 and 4.
pub fn boxes(comparison: &ClassifierComparison, metric: Metric) -> Chart {
    let quartiles =
        Classifier::ALL.map(|one| comparison.summarise_metric(one, metric).map_or([f64::NAN; 5], |all| all.quartiles));
    Chart::new(metric_axis(metric), classifier_axis()).with(Layer::boxes("People", Tone::Genuine, quartiles))
}

/// Figure 3, with the paper's means beside ours.
pub fn intervals(comparison: &ClassifierComparison, metric: Metric) -> Chart {
    let ours = Classifier::ALL.map(|classifier| interval(comparison.summarise_metric(classifier, metric), 1.0));
    let papers = Classifier::ALL.map(|classifier| {
        let (mean, std_dev) = get_paper_result(classifier, metric);
        interval(Some(Summary { count: 100, mean, std_dev, quartiles: [f64::NAN; 5] }), 1.0)
    });
    Chart::new(metric_axis(metric), classifier_axis())
        .with(Layer::intervals("Here", Tone::Genuine, ours))
        .with(Layer::intervals("The paper, on HMOG", Tone::Muted, papers))
}

/// Figure 5.
pub fn roc(user: &UserResult) -> Chart {
    let curves = Classifier::ALL.into_iter().zip(&user.results).map(|(classifier, outcome)| {
        let name = format!("{} {:.2}", classifier.name(), outcome.metrics[Metric::Auc as usize]);
        Layer::line(&name, tone(classifier), outcome.roc.iter().map(|&(x, y)| (100.0 * x, 100.0 * y)))
    });
    let axis = |label| Axis::linear(label).range(0.0, 100.0);
    Chart::new(axis("Others' keys accepted (%)"), axis("Own keys accepted (%)"))
        .with(Layer::line("Chance", Tone::Muted, [(0.0, 0.0), (100.0, 100.0)]).dashed())
        .with_all(curves)
}

pub fn importances(comparison: &ClassifierComparison) -> Chart {
    let bars = Classifier::ALL.into_iter().filter_map(|classifier| {
        let shares = comparison.compute_mean_importances(classifier)?;
        Some(Layer::bars(classifier.name(), tone(classifier), shares.map(|share| 100.0 * share)))
    });
    Chart::new(Axis::linear("Importance (%)").starting_at_zero(), Axis::categories("Feature", FEATURE_NAMES))
        .with_all(bars)
}

pub fn leakage_bias(shuffled: &ClassifierComparison, in_time: &ClassifierComparison, metric: Metric) -> Chart {
    let gaps =
        Classifier::ALL.map(|classifier| interval(shuffled.compute_leakage_bias(in_time, classifier, metric), 100.0));
    Chart::new(Axis::linear(&format!("{} added by shuffling (points)", metric.name())), classifier_axis())
        .with(Layer::rule_x("None", Tone::Muted, 0.0))
        .with(Layer::intervals("Shuffled less time order", Tone::Genuine, gaps))
}

fn error_line(
    name: &str,
    tone: Tone,
    points: &[VotingErrorRates],
    error: fn(&VotingErrorRates) -> Option<f64>,
) -> Layer {
    Layer::line(name, tone, points.iter().filter_map(|point| Some((point.window_keys as f64, 100.0 * error(point)?))))
}

pub fn voting(points: &[VotingErrorRates]) -> Chart {
    Chart::new(Axis::log("Keys combined"), Axis::linear("Error (%)").starting_at_zero()).with_all([
        error_line("Majority of keys", Tone::Series(0), points, |point| Some(point.majority)).dotted(),
        error_line("If independent", Tone::Muted, points, |point| Some(point.majority_if_independent)).dashed(),
        error_line("Trust T, EER", Tone::Series(1), points, |point| Some(point.trust_eer)).dotted(),
        error_line("Siamese encoder, EER", Tone::Ink, points, |point| point.encoder_eer).dotted(),
    ])
}

pub fn in_a_row(points: &[VotingErrorRates]) -> Chart {
    let short = &points[..points.partition_point(|point| point.window_keys <= 10)];
    Chart::new(Axis::linear("Keys in a row"), Axis::log("All judged wrongly (%)")).with_all([
        error_line("Measured", Tone::Series(0), short, |point| Some(point.consecutive)).dotted(),
        error_line("If independent", Tone::Muted, short, |point| Some(point.consecutive_if_independent)).dashed(),
    ])
}
