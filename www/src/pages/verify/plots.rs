//! The live plots: the score over time, the two histograms, the DET curve with its EER, and the map.

use super::record::{Record, SampleLabel};
use crate::plot::{Axis, Chart, Layer, Plot, Tone, eer_sentence};
use crate::ui::{El, el};
use keyprint::Evidence;
use keyprint::metrics::Eer;
use keyprint::trust::{MATCH_EVIDENCE, MISMATCH_EVIDENCE};
use std::collections::VecDeque;

/// How far back the plot over time reaches.
pub const KEYS_SHOWN: u64 = 600;
const SAMPLES_MAPPED: usize = 40;
const TYPISTS: [(bool, &str, Tone); 2] = [(false, "You", Tone::Genuine), (true, "Someone else", Tone::Impostor)];

pub struct Plots {
    time: Plot,
    histograms: Plot,
    det: Plot,
    map: Plot,
}

/// The last [`KEYS_SHOWN`] keys, with room to grow into at first.
fn keys_axis(mut keys: impl DoubleEndedIterator<Item = u64>) -> Axis {
    let first = keys.next().unwrap_or(0);
    let last = keys.next_back().unwrap_or(first).max(first + KEYS_SHOWN / 4);
    Axis::linear("Keys typed").range(first.max(last.saturating_sub(KEYS_SHOWN)) as f64, last as f64 + 5.0)
}

impl Plots {
    pub fn new(root: &El) -> Self {
        let titles = ["Score over time", "Your scores and other people's", "Error trade-off (DET)", "Map of typists"];
        let [time, histograms, det, map] = titles.map(Plot::new);
        let card = |plot: &Plot| el("div.card").child(&plot.el);
        root.find("#verify-plots").children([&time, &histograms, &det].map(card));
        map.el.class("tall", true);
        root.find("#verify-profile").before(&card(&map));
        det.el.attr("id", "verify-det");
        Self { time, histograms, det, map }
    }

    /// Shows the running evidence that the verdict follows.
    pub fn show_evidence(&self, history: &VecDeque<(SampleLabel, Evidence)>) {
        if history.is_empty() {
            return self.time.empty("Once your print is taken, your keys push a line toward match or mismatch.");
        }
        let y =
            Axis::linear("Evidence (log-likelihood ratio)").range(MISMATCH_EVIDENCE.0 - 3.0, MATCH_EVIDENCE.0 + 3.0);
        let lines = TYPISTS.iter().filter(|it| history.iter().any(|(moment, _)| moment.is_impostor == it.0));
        let lines = lines.map(|&(someone_else, name, tone)| {
            let height = |moment: &SampleLabel, evidence: f64| {
                if moment.is_impostor == someone_else { evidence } else { f64::NAN }
            };
            Layer::line(name, tone, history.iter().map(|(moment, it)| (moment.keys as f64, height(moment, it.0))))
        });
        let chart = Chart::new(keys_axis(history.iter().map(|(moment, _)| moment.keys)), y)
            .with(Layer::rule_y("Match", Tone::Muted, MATCH_EVIDENCE.0))
            .with(Layer::rule_y("Mismatch", Tone::Muted, MISMATCH_EVIDENCE.0));
        self.time.show(chart.with_all(lines));
        self.time.set_summary("Evidence adds up as keys arrive. The verdict turns when it crosses a threshold.");
    }

    /// Shows each sample's score, for an encoder that has no running evidence.
    pub fn show_samples(&self, record: &Record) {
        let Some(latest) = record.trials.back().map(|trial| trial.moment.keys) else {
            return self.time.empty("Once this encoder has enrolled you, each sample adds a point.");
        };
        let points = TYPISTS.map(|(someone_else, name, tone)| {
            let recent = record.iter_trials(someone_else).filter(|trial| trial.moment.keys + KEYS_SHOWN >= latest);
            Layer::points(name, tone, recent.map(|trial| (trial.moment.keys as f64, trial.score)))
        });
        let x = keys_axis(record.trials.iter().map(|trial| trial.moment.keys));
        let threshold = Layer::rule_y("Threshold", Tone::Muted, record.scale.threshold);
        self.time
            .show(Chart::new(x, Axis::linear(record.scale.label).starting_at_zero()).with(threshold).with_all(points));
        self.time.set_summary("A sample matches when it lies below the threshold.");
    }

    /// Shows everything that changes with a sample. `stranger` picks out a member of the cohort.
    pub fn show_record(&self, record: &Record, stranger: Option<usize>) {
        self.show_histograms(record);
        self.show_det(record);
        self.show_map(record, stranger);
    }

    fn show_histograms(&self, record: &Record) {
        let (scale, cohort) = (&record.scale, record.cohort_scores.len());
        if cohort == 0 {
            return self.histograms.empty("Once your print is taken, real typists are scored against it.");
        }
        let (genuine, impostor) = (record.genuine(), record.impostor());
        let sets = [("Impostor: others", Tone::Impostor, &impostor[..]), ("Genuine: you", Tone::Genuine, &genuine[..])];
        let chart = Chart::histograms(Axis::linear(scale.label), &sets);
        self.histograms.show(chart.with(Layer::rule_x("Threshold", Tone::Muted, scale.threshold)));
        let matching =
            |scores: &[f64]| scores.iter().filter(|&score| scale.sign * (score - scale.threshold) >= 0.0).count();
        self.histograms.set_summary(&format!(
            "Judged alone, {} of your {} samples of {} keys pass, and {} of {} from {cohort} recorded typists{}.",
            matching(&genuine),
            genuine.len(),
            scale.sample_keys,
            matching(&impostor),
            impostor.len(),
            if record.iter_trials(true).next().is_some() { " and your guest" } else { "" },
        ));
    }

    fn show_det(&self, record: &Record) {
        let Some(trials) = record.error_rates() else {
            return self.det.empty("Keep typing after your print is taken to see your live equal error rate (EER).");
        };
        let eer = trials.eer();
        self.det.show(Chart::det_of(&trials, &eer));
        let as_shown = Eer { threshold: record.scale.sign * eer.threshold, ..eer };
        self.det.set_summary(&format!("Live {}", eer_sentence(&as_shown)));
    }

    fn show_map(&self, record: &Record, stranger: Option<usize>) {
        let cohort = &record.cohort_points;
        let [x, y] = ["First", "Second"].map(|nth| Axis::linear(&format!("{nth} principal component (SD)")));
        let latest = |someone_else| {
            let places: Vec<_> = record.iter_trials(someone_else).map(|trial| trial.point).collect();
            places[places.len().saturating_sub(SAMPLES_MAPPED)..].to_vec()
        };
        let sets = [
            ("The stranger", Tone::Series(3), stranger.and_then(|it| cohort.get(it)).cloned().unwrap_or_default()),
            ("Your profile", Tone::Ink, record.gallery.clone()),
            ("You", Tone::Genuine, latest(false)),
            ("Someone else", Tone::Impostor, latest(true)),
        ];
        let layers = sets.into_iter().filter(|set| !set.2.is_empty()).map(|set| Layer::points(set.0, set.1, set.2));
        let newest = record.trials.back().map(|trial| {
            Layer::marker("Latest", if trial.moment.is_impostor { Tone::Impostor } else { Tone::Genuine }, trial.point)
        });
        let background = Layer::points("Recorded typists", Tone::Muted, cohort.concat()).faint();
        self.map.show(Chart::new(x, y).with(background).with_all(layers).with_all(newest));
        self.map.set_summary(&format!(
            "Each dot is {} keys. Yours land among those of {} real typists from the KLiCKe corpus. The map is a flat \
             view of many dimensions, so neighbours here can still be far apart.",
            record.scale.sample_keys,
            cohort.len(),
        ));
    }
}
