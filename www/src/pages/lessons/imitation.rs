//! Trying to type like someone else.

use super::cohort::SCORES;
use super::keystroke::{milliseconds, text_box};
use super::lesson::{Built, Lesson, Plan};
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::reasons::describe_reason;
use crate::ui::{self, El, Status, el};
use keyprint::Millis;
use keyprint::dataset::simulate::Typist;
use keyprint::encoder::{Encoder, MATCH_THRESHOLD};
use keyprint::keystroke::{Latencies, Stroke, latencies};
use keyprint::metrics::Summary;
use keyprint::profile::Profile;
use keyprint::trust::{Authenticator, Reason, Strictness, Update};
use keyprint_sdk::load_shipped_encoder;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub const PLAN: Plan = Plan {
    name: "imitation",
    title: "Imitation",
    question: "Can you type like your friend?",
    background: "Your friend types about 250 keys while you watch. Then every 50 keys of yours are scored as theirs. \
                 Nothing here is stored.",
    task: "Make three tries. Match your friend's pace and holds as closely as you can: does it get you in?",
    answer: "Seldom. Pace is easy to copy, but the model also weighs how each pair of keys overlaps, in differences \
             of a few hundredths of a second that nobody can watch or control. It is not impossible: a shared keyboard \
             helps, and so do practice and feedback like these plots. That is why a real system hides its scores.",
    build,
};

const TRIES: usize = 3;
/// The keys over which each person's pace is taken.
const RECENT_KEYS: usize = 50;
const SIMULATED_KEYS: usize = 300;

/// One friend, and the tries at being them.
struct Game {
    authenticator: Authenticator,
    friend: Vec<Stroke>,
    imitator: Vec<Stroke>,
    scores: Vec<f64>,
    simulated: bool,
}

impl Game {
    fn new(encoder: Arc<Encoder>) -> Self {
        let authenticator = Authenticator::new(encoder, Profile::default(), Strictness::default());
        Self { authenticator, friend: Vec::new(), imitator: Vec::new(), scores: Vec::new(), simulated: false }
    }

    fn has_friend(&self) -> bool {
        self.authenticator.profile().is_enrolled()
    }

    fn friend_types(&mut self, stroke: Stroke) {
        if !self.has_friend() {
            self.authenticator.enrol();
            self.authenticator.push(stroke);
            self.friend.push(stroke);
            self.authenticator.set_learning(!self.has_friend());
        }
    }

    fn imitator_types(&mut self, stroke: Stroke) {
        self.imitator.drain(..self.imitator.len().saturating_sub(RECENT_KEYS - 1));
        self.imitator.push(stroke);
        for update in self.authenticator.push(stroke) {
            if let Update::Sample(sample) = update {
                self.scores.extend(sample.evidence.map(|evidence| evidence.0));
            }
        }
    }
}

struct View {
    lesson: Lesson,
    status: Status,
    /// The friend's text box and the imitator's, each with its prompt.
    turns: [El; 2],
    tries: Plot,
    pace: Plot,
}

impl View {
    fn show(&self, game: &Game) {
        let assessment = game.authenticator.assessment();
        self.turns[0].visible(!game.has_friend());
        self.turns[1].visible(game.has_friend());
        match assessment.reasons.iter().find(|&&reason| reason < Reason::Idle) {
            Some(reason) => self.status.notice(describe_reason(*reason)),
            None if game.has_friend() => self.status.notice("Your friend is enrolled. Now take the keyboard."),
            None => self.status.loading("Learning your friend's typing", Some(assessment.progress)),
        }
        [&self.tries, &self.pace].into_iter().for_each(|plot| plot.set_simulated(game.simulated));
        self.show_tries(&game.scores);
        self.show_pace(game);
        let passed = game.scores.iter().filter(|&&score| score >= MATCH_THRESHOLD.0).count();
        self.lesson.check(game.scores.len() >= TRIES, &format!("{passed} of your first {TRIES} tries got in."));
    }

    fn show_tries(&self, scores: &[f64]) {
        if scores.is_empty() {
            return self.tries.empty("Every 50 keys that you type as your friend become a dot here.");
        }
        let tries = Axis::slots("Try", 1..=scores.len().max(TRIES));
        self.tries.show(
            Chart::new(tries, Axis::linear("Score (log-likelihood ratio)").range(SCORES.0, SCORES.1))
                .with(Layer::rule_y("Let in above this", Tone::Ink, MATCH_THRESHOLD.0))
                .with(Layer::line("You", Tone::Impostor, (0..).map(f64::from).zip(scores.iter().copied())).dotted()),
        );
    }

    fn show_pace(&self, game: &Game) {
        if game.friend.is_empty() {
            return self.pace.empty("Your friend's pace appears here, and then yours beside it.");
        }
        let medians = |strokes: &[Stroke]| [median(strokes, |key| key.hold), median(strokes, |key| key.press)];
        let [friend, imitator] = [&game.friend, &game.imitator].map(|strokes| medians(strokes));
        let bars = |name, tone, medians: [Option<Millis>; 2]| {
            Layer::bars(name, tone, medians.map(|median| median.map_or(f64::NAN, |time| time.0)))
        };
        self.pace.show(
            Chart::new(
                Axis::linear("Median (ms)").starting_at_zero(),
                Axis::categories("Timing", ["Hold", "Key to key"]),
            )
            .with(bars("Your friend", Tone::Genuine, friend))
            .with(bars("You", Tone::Impostor, imitator)),
        );
        let [hold, interval] = friend.map(milliseconds);
        self.pace.set_summary(&format!("Your friend holds a key for {hold}, and presses one every {interval}."));
    }
}

fn median(strokes: &[Stroke], timing: fn(Latencies) -> Option<Millis>) -> Option<Millis> {
    let times: Vec<_> = latencies(strokes).filter_map(timing).map(|time| time.0).collect();
    Summary::from_values(&times).map(|summary| Millis(summary.median()))
}

fn build(lesson: &Lesson) -> Built {
    let encoder = load_shipped_encoder()?;
    let game = Rc::new(RefCell::new(Game::new(encoder.clone())));
    let (tries, pace) = (lesson.plot("Your tries"), lesson.plot("Pace and holds"));
    pace.el.class("short", true);
    let turns = [el("div.stack"), el("div.stack")];
    let view = Rc::new(View { lesson: lesson.clone(), status: Status::default(), turns, tries, pace });
    lesson.control(&view.status.el);

    let players = [
        ("Your friend types here", Game::friend_types as fn(&mut Game, Stroke)),
        ("You type here", Game::imitator_types),
    ];
    for (turn, (label, types)) in view.turns.iter().zip(players) {
        let (game, view) = (game.clone(), view.clone());
        let (field, text) = text_box(label, move |stroke| {
            types(&mut game.borrow_mut(), stroke);
            view.show(&game.borrow());
        });
        lesson.control(&turn.child(&ui::prompt(&text)).child(&field));
    }
    let restart = |label, simulated: bool| {
        let (game, view, encoder) = (game.clone(), view.clone(), encoder.clone());
        let mut seed = 0;
        ui::button(label, move || {
            let mut fresh = Game { simulated, ..Game::new(encoder.clone()) };
            seed += 1;
            let strokes = if simulated { Typist::new(seed).type_keys(SIMULATED_KEYS, 0) } else { Vec::new() };
            strokes.into_iter().for_each(|stroke| fresh.friend_types(stroke));
            for turn in &view.turns {
                turn.find("textarea").set_value("").fire("set");
            }
            view.show(&fresh);
            game.replace(fresh);
        })
    };
    let buttons = [restart("Alone? Use a simulated friend", true), restart("Start again", false)];
    lesson.control(&el("div.actions").children(buttons));
    view.show(&game.borrow());
    Ok(())
}
