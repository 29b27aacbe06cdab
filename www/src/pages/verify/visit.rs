//! The state of one visit, and how each event changes what the page shows.

use super::encoders::{Adaptive, Paper};
use super::plots::{KEYS_SHOWN, Plots};
use super::record::{Record, SampleLabel, relabel_as_impostor};
use super::ribbon::Ribbon;
use super::verdict::Verdict;
use crate::ui::{Control, El, Status};
use keyprint::Evidence;
use keyprint::encoder::{Embedding, EncoderError};
use keyprint::keystroke::{Stroke, latencies};
use keyprint::metrics::Trials;
use keyprint::trust::{Assessment, Authenticator, Reason, State};
use keyprint_sdk::{Event, Keyprint};
use std::collections::VecDeque;

pub struct Visit {
    root: El,
    keyprint: Keyprint,
    someone_else: Control<bool>,
    encoder: Control<String>,
    verdict: Verdict,
    ribbon: Ribbon,
    plots: Plots,
    status: Status,
    adaptive: Adaptive,
    paper: Paper,
    assessment: Assessment,
    /// The running evidence, at each of its recent changes.
    history: VecDeque<(SampleLabel, Evidence)>,
    last_stroke: Option<Stroke>,
    keys: u64,
    /// The member of the cohort whose verdict shows, until the next key.
    stranger: Option<usize>,
}

fn has_verdict(state: State) -> bool {
    !matches!(state, State::Unenrolled | State::Enrolling)
}

impl Visit {
    pub fn new(
        root: &El,
        keyprint: &Keyprint,
        someone_else: &Control<bool>,
        encoder: &Control<String>,
    ) -> Result<Self, EncoderError> {
        let status = Status::default();
        root.find("#verify-plots").before(&status.el);
        Ok(Self {
            root: root.clone(),
            keyprint: keyprint.clone(),
            someone_else: someone_else.clone(),
            encoder: encoder.clone(),
            verdict: Verdict::new(root.find("#verdict")),
            ribbon: Ribbon::new(root.find(".ribbon")),
            plots: Plots::new(root),
            status,
            adaptive: keyprint.inspect(Adaptive::new)?,
            paper: Paper::new()?,
            assessment: keyprint.assessment(),
            history: VecDeque::new(),
            last_stroke: None,
            keys: 0,
            stranger: None,
        })
    }

    pub fn handle(&mut self, event: &Event) {
        match event {
            Event::Stroke(stroke, _) => self.add_stroke(*stroke),
            Event::Sample(sample) => {
                self.adaptive.add(sample, self.moment());
                self.draw();
            }
            Event::Assessment(assessment) => self.assess(assessment),
        }
    }

    /// Follows the "someone else" switch. A friend often types first, so a standing mismatch is put down to them.
    pub fn change_typist(&mut self) {
        self.paper.interrupt();
        if self.someone_else.value() && self.assessment.state == State::Mismatch {
            relabel_as_impostor(self.history.iter_mut().rev().map(|(moment, _)| moment));
            for record in [&mut self.adaptive.record, &mut self.paper.record] {
                relabel_as_impostor(record.trials.iter_mut().rev().map(|trial| &mut trial.moment));
            }
        }
        self.show_assessment();
        self.draw();
    }

    /// Scores a random member of the cohort against the profile, which it leaves as it is.
    pub fn try_stranger(&mut self) {
        let Adaptive { cohort, kind, .. } = &self.adaptive;
        let index = (js_sys::Math::random() * cohort.len() as f64) as usize;
        let Some(probe) = cohort.get(index).and_then(Embedding::merge) else { return };
        if let Some(evidence) = self.keyprint.inspect(|authenticator| authenticator.score_embedding(&probe, *kind)) {
            self.stranger = Some(index);
            self.verdict.show_stranger(index + 1, probe.keys, evidence);
            let card = self.root.find("#verdict");
            if card.get_bounding_client_rect().top() < 0.0 {
                card.scroll_into_view();
            }
            self.draw();
        }
    }

    /// Drops all that belonged to a profile that has been forgotten or replaced.
    pub fn start_again(&mut self) {
        self.root.find("#typing").set_value("").fire("set");
        self.ribbon.clear();
        (self.keys, self.last_stroke, self.stranger) = (0, None, None);
        self.history.clear();
        self.adaptive.record.trials.clear();
        self.paper.forget();
        self.show_assessment();
        self.draw();
    }

    /// The scores of the encoder that shows.
    pub fn error_rates(&self) -> Option<Trials> {
        self.record().error_rates()
    }

    pub fn show_assessment(&mut self) {
        let Assessment { state, reasons, .. } = &self.assessment;
        if self.stranger.is_none() {
            self.verdict.show(&self.assessment);
        }
        let guest = self.someone_else.value();
        // While it is on, nothing enrols: it must always be possible to turn it off.
        self.someone_else.el.find("input").flag("disabled", !has_verdict(*state) && !guest);
        self.root.find("#verify-stranger").flag("disabled", self.adaptive.record.cohort_scores.is_empty());
        let unknown = reasons.iter().any(|reason| matches!(reason, Reason::OtherKeyboard | Reason::ModelChanged));
        self.root
            .find("#verify-vouch")
            .visible(!guest && has_verdict(*state) && (unknown || *state == State::Mismatch));

        let step = match state {
            State::Unenrolled | State::Enrolling => 1,
            State::Undecided if !guest => 2,
            _ => 3,
        };
        for number in 1..=3 {
            let item = self.root.find(&format!(".steps :nth-child({number})"));
            item.attr("aria-current", if number == step { "step" } else { "false" });
        }
    }

    /// Brings every plot up to date.
    pub fn draw(&mut self) {
        self.keyprint.inspect(|authenticator| self.adaptive.follow_gallery(authenticator));
        self.root.find("#verify-paper-note").visible(self.shows_paper());
        if self.shows_paper() {
            self.plots.show_samples(self.record());
        } else {
            self.plots.show_evidence(&self.history);
        }
        self.plots.show_record(self.record(), self.stranger);
    }

    fn shows_paper(&self) -> bool {
        self.encoder.value() == "paper"
    }

    fn record(&self) -> &Record {
        if self.shows_paper() { &self.paper.record } else { &self.adaptive.record }
    }

    fn moment(&self) -> SampleLabel {
        let is_mismatch = self.assessment.state == State::Mismatch;
        SampleLabel { keys: self.keys, is_impostor: self.someone_else.value(), is_mismatch }
    }

    fn add_stroke(&mut self, stroke: Stroke) {
        self.keys += 1;
        let pair: Vec<Stroke> = self.last_stroke.replace(stroke).into_iter().chain([stroke]).collect();
        if let Some(key) = latencies(&pair).last() {
            self.ribbon.push(&key, self.someone_else.value());
            self.verdict.print.press(key.press);
        }
        let scored = self.paper.push(stroke, self.moment()).inspect_err(|error| self.status.error(&error.to_string()));
        if self.stranger.take().is_some() || scored.is_ok_and(|scored| scored && self.shows_paper()) {
            self.draw();
        }
    }

    fn assess(&mut self, assessment: &Assessment) {
        let before = std::mem::replace(&mut self.assessment, assessment.clone());
        if assessment.state == State::Unenrolled && has_verdict(before.state) {
            // Perhaps in another tab.
            return self.start_again();
        }
        let other_kind = self.keyprint.inspect(Authenticator::get_input_kind) != self.adaptive.kind;
        if other_kind {
            match self.keyprint.inspect(Adaptive::new) {
                Ok(adaptive) => self.adaptive = adaptive,
                Err(error) => self.status.error(&error.to_string()),
            }
        }
        let moved = self
            .history
            .back()
            .is_none_or(|&(moment, evidence)| evidence != assessment.evidence || moment.keys + 5 <= self.keys);
        if moved && has_verdict(assessment.state) && self.keys > 0 {
            let now = self.moment();
            self.history.retain(|(moment, _)| moment.keys + KEYS_SHOWN >= now.keys && moment.keys != now.keys);
            self.history.push_back((now, assessment.evidence));
            if !self.shows_paper() {
                self.plots.show_evidence(&self.history);
            }
        }
        if other_kind || has_verdict(before.state) != has_verdict(assessment.state) {
            self.draw();
        }
        self.show_assessment();
    }
}
