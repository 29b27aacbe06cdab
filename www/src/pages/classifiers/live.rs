//! The ensemble, trained on the visitor's typing and voting on each new key. Rows spell out the text, so they are only
//! ever in the memory of this page and of its worker.

use super::charts::classifier_axis;
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::ui::{self, Control, El, Status};
use crate::worker::{Job, JobError, Reporter, Runner, keep, kept};
use keyprint::classifiers::{Classifier, KeyRow, Vote, VotingEnsemble, extract_key_rows};
use keyprint::dataset::Dataset;
use keyprint::dataset::simulate::Population;
use keyprint::evaluation::per_key::PerKeyDataset;
use keyprint::keystroke::{InputKind, Stroke};
use keyprint::trust::voting::RejectionRule;
use keyprint_sdk::{Capture, Captured};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// The ensemble is first trained on this many of the visitor's keys, and again after each few more.
const FIRST_LESSON: usize = 100;
const LESSON_EVERY: usize = 50;
/// It learns from the latest keys, up to this many, which keeps a lesson short.
const MAX_ROWS: usize = 2000;
/// The most people whose keys are drawn as impostors.
const MAX_IMPOSTORS: usize = 200;
const VOTES_SHOWN: usize = 150;

/// Votes on `judge` with the ensemble that the worker has, and only then trains a new one, so that no key is judged by
/// a model that has seen it.
#[derive(Serialize, Deserialize)]
pub struct Hearing {
    judge: Vec<KeyRow>,
    lesson: Option<(Vec<KeyRow>, InputKind)>,
    forget: bool,
}

/// Each model's held-out accuracy, and whether the impostors that it learned from were simulated.
type Trained = ([f64; Classifier::ALL.len()], bool);

impl Job for Hearing {
    type Update = ();
    type Output = (Vec<Vote>, Option<Trained>);

    async fn run(self, _: &Reporter<()>) -> Result<Self::Output, JobError> {
        if self.forget {
            keep(None::<VotingEnsemble>);
        }
        let votes =
            kept::<Option<VotingEnsemble>>().and_then(|ensemble| Some(Option::as_ref(&ensemble)?.predict(&self.judge)));
        let Some((own, kind)) = self.lesson else { return Ok((votes.unwrap_or_default(), None)) };
        let people = |dataset: &Dataset| {
            PerKeyDataset::from_dataset(dataset, MAX_IMPOSTORS).map(|typists| (typists, dataset.simulated))
        };
        // An imported set may have no typing in it.
        let (typists, simulated) =
            people(&kept::<Dataset>().unwrap_or_default()).or_else(|_| people(&Population::default().generate()))?;
        let ensemble = keep(typists.train_ensemble(&own, kind));
        Ok((votes.unwrap_or_default(), Option::as_ref(&ensemble).map(|ensemble| (ensemble.accuracies(), simulated))))
    }
}

#[derive(Default)]
struct Heard {
    /// The latest strokes, to tell the kind of keyboard by.
    recent: Vec<Stroke>,
    own: Vec<KeyRow>,
    /// How many of `own` the ensemble has yet to learn from.
    unlearned: usize,
    waiting: Vec<KeyRow>,
    /// Whether the worker is busy with a hearing. Keys then wait for the next.
    busy: bool,
    trained: Option<Trained>,
    votes: Vec<Vote>,
    judged: usize,
}

pub struct Live {
    root: El,
    heard: RefCell<Heard>,
    runner: Runner,
    status: Status,
    someone_else: Control<bool>,
    in_a_row: Control<f64>,
    window: Control<f64>,
    share: Control<f64>,
    trust: Plot,
    models: Plot,
}

impl Live {
    pub fn mount(root: &El) -> Rc<Self> {
        let keys = |count| format!("{count} keys");
        let live = Rc::new(Self {
            root: root.clone(),
            heard: RefCell::default(),
            runner: Runner::default(),
            status: Status::default(),
            someone_else: Control::switch("Someone else is typing: vote, but don't learn", false),
            in_a_row: Control::slider("Reject on failures in a row", 2.0..=12.0, 1.0, 6.0, keys)
                .in_address(super::VIEW, "row"),
            window: Control::slider("Recent keys", 5.0..=100.0, 5.0, 30.0, keys).in_address(super::VIEW, "recent"),
            share: Control::slider("Reject when failed", 10.0..=100.0, 5.0, 50.0, |share| format!("{share}%"))
                .in_address(super::VIEW, "share"),
            trust: Plot::new("The weighted vote on each key"),
            models: Plot::new("Each classifier's weight and trust"),
        });
        for control in [&live.in_a_row, &live.window, &live.share] {
            let live = live.clone();
            root.find("#classifiers-rules").child(&control.on_input(move |_| live.show()).el);
        }
        let (text_box, forgetting, typing) = (root.find("#classifiers-typing"), live.clone(), live.clone());
        root.find("#classifiers-prompt").child(&ui::prompt(&text_box));
        let start_again = ui::button("Forget my keys", move || forgetting.forget());
        root.find("#classifiers-live-actions").child(&live.someone_else.el).child(&start_again);
        root.find("#classifiers-live-status").child(&live.status.el);
        root.find("#classifiers-live-plots").child(&live.trust.el).child(&live.models.el);
        // The page lasts as long as the document does.
        std::mem::forget(Capture::on(&text_box, move |captured| {
            if let Captured::Stroke(stroke) = captured {
                typing.hear(stroke);
            }
        }));
        live.show();
        live
    }

    /// Trains the ensemble again, against the people of a new data set.
    pub fn relearn(self: &Rc<Self>) {
        self.heard.borrow_mut().unlearned = LESSON_EVERY;
        self.send();
    }

    fn forget(&self) {
        self.heard.take();
        self.root.find("#classifiers-typing").set_value("").fire("set");
        self.runner.start(&Hearing { judge: Vec::new(), lesson: None, forget: true }, |()| (), |_| ());
        self.show();
    }

    fn hear(self: &Rc<Self>, stroke: Stroke) {
        {
            let heard = &mut *self.heard.borrow_mut();
            let row = heard.recent.last().and_then(|&last| extract_key_rows(&[last, stroke]).next());
            heard.recent.push(stroke);
            keep_last(&mut heard.recent, FIRST_LESSON);
            heard.waiting.extend(row);
            if let Some(row) = row.filter(|_| !self.someone_else.value()) {
                heard.own.push(row);
                heard.unlearned += 1;
                keep_last(&mut heard.own, MAX_ROWS);
            }
        }
        self.send();
    }

    fn send(self: &Rc<Self>) {
        let mut heard = self.heard.borrow_mut();
        let due = heard.own.len() >= FIRST_LESSON && heard.unlearned >= LESSON_EVERY;
        if heard.busy || !due && heard.waiting.is_empty() {
            return;
        }
        let lesson = due.then(|| (heard.own.clone(), InputKind::of(&heard.recent)));
        let hearing = Hearing { judge: std::mem::take(&mut heard.waiting), lesson, forget: false };
        heard.busy = true;
        if due {
            heard.unlearned = 0;
        }
        drop(heard);
        let live = self.clone();
        self.runner.start(&hearing, |()| (), move |result| live.take(result));
    }

    fn take(self: &Rc<Self>, result: Result<(Vec<Vote>, Option<Trained>), JobError>) {
        self.heard.borrow_mut().busy = false;
        match result {
            Ok((votes, trained)) => {
                let heard = &mut *self.heard.borrow_mut();
                heard.judged += votes.len();
                heard.votes.extend(votes);
                keep_last(&mut heard.votes, VOTES_SHOWN);
                heard.trained = trained.or(heard.trained);
            }
            Err(error) => {
                // The next key tries the lesson again.
                let heard = &mut *self.heard.borrow_mut();
                heard.unlearned = LESSON_EVERY;
                if let JobError::Failed(cause) = error {
                    self.status.error(&format!("The classifiers can't learn: {cause}"));
                }
                return;
            }
        }
        self.show();
        self.send();
    }

    fn show(&self) {
        let heard = self.heard.borrow();
        let passed: Vec<bool> = heard.votes.iter().map(Vote::is_accepted).collect();
        let keys = self.window.value() as usize;
        let rules = [
            ("#classifiers-rule-row", RejectionRule::ConsecutiveFailures(self.in_a_row.value() as usize)),
            (
                "#classifiers-rule-share",
                RejectionRule::FailureRate { window_keys: keys, min_failure_rate: self.share.value() / 100.0 },
            ),
        ];
        for (id, rule) in rules {
            let rejects = rule.should_reject(&passed);
            let words = rejects.map_or("–", |rejects| if rejects { "Rejects" } else { "No alarm" });
            self.root.find(id).text(words).class("impostor", rejects == Some(true));
        }
        let recent = &heard.votes[heard.votes.len().saturating_sub(keys)..];
        let trust =
            if recent.is_empty() { "–".to_owned() } else { format!("{:.2}", mean(recent, |vote| vote.trust)) };
        self.root.find("#classifiers-trust").text(&trust).attr("data-votes", &heard.judged.to_string());
        self.root.find("#classifiers-live-simulated").visible(heard.trained.is_some_and(|(_, simulated)| simulated));

        let Some((accuracies, simulated)) = heard.trained else {
            let (typed, left) = (heard.own.len(), FIRST_LESSON.saturating_sub(heard.own.len()));
            let message =
                if left == 0 { "Learning…".to_owned() } else { format!("Keys to type before they vote: {left}") };
            self.status.loading(&message, Some(typed as f64 / FIRST_LESSON as f64));
            self.trust.empty("Each key that you type is a dot here.");
            return self.models.empty("The more accurate a classifier is, the more its vote weighs.");
        };
        self.status.clear();
        [&self.trust, &self.models].iter().for_each(|plot| plot.set_simulated(simulated));
        self.trust.show(trust_chart(&heard.votes, heard.judged, keys));
        let trusts = Classifier::ALL.map(|one| 100.0 * mean(recent, |vote| f64::from(vote.accepts[one as usize])));
        self.models.show(Chart::new(Axis::linear("Share of keys (%)").range(0.0, 100.0), classifier_axis()).with_all(
            [
                Layer::bars("Accuracy P", Tone::Muted, accuracies.map(|share| 100.0 * share)),
                Layer::bars("Recent keys accepted", Tone::Genuine, trusts),
            ],
        ));
    }
}

/// `judged` counts every vote so far, and `votes` are the latest. The line is T over a window of `keys`.
fn trust_chart(votes: &[Vote], judged: usize, keys: usize) -> Chart {
    let first = (judged - votes.len()) as f64;
    let numbered = || votes.iter().enumerate().map(|(index, vote)| (first + 1.0 + index as f64, vote));
    let dots =
        |passes| numbered().filter(move |(_, vote)| vote.is_accepted() == passes).map(|(key, vote)| (key, vote.trust));
    let line =
        votes.windows(keys).zip(numbered().skip(keys - 1)).map(|(run, (key, _))| (key, mean(run, |vote| vote.trust)));
    let x = Axis::linear("Keys judged").range(first, first + VOTES_SHOWN as f64 + 1.0);
    Chart::new(x, Axis::linear("Trust (0 to 1)").range(-0.04, 1.04)).with_all([
        Layer::rule_y("Half", Tone::Muted, 0.5),
        Layer::points("Passed", Tone::Genuine, dots(true)).faint(),
        Layer::points("Failed", Tone::Impostor, dots(false)),
        Layer::line("T over recent keys", Tone::Ink, line),
    ])
}

fn mean(votes: &[Vote], value: impl Fn(&Vote) -> f64) -> f64 {
    votes.iter().map(value).sum::<f64>() / votes.len() as f64
}

fn keep_last<T>(items: &mut Vec<T>, count: usize) {
    items.drain(..items.len().saturating_sub(count));
}
