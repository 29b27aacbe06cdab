//! The visitor's own typing, fused with the context of recorded sessions.

use super::calling;
use super::jobs::Survey;
use super::replay_plots::when_and_where;
use crate::pages::verify::{USER, enrol_on_first_key};
use crate::ui::{self, Control, El, Status, el};
use keyprint::Evidence;
use keyprint::evaluation::multimodal::{ChannelGains, Replay, ScoredSession};
use keyprint::trust::{Authenticator, MATCH_EVIDENCE, MISMATCH_EVIDENCE, State, fuse_with_typing};
use keyprint_sdk::{Error, Event, Keyprint, Options};
use std::cell::Cell;
use std::rc::Rc;

/// The sessions on offer come from this many of the replay's last steps, when the templates know most.
const RECENT_STEPS: usize = 20;
const CONTEXT_ONLY: ChannelGains = [0.0, 1.0, 1.0, 1.0];
const SCENES: [&str; 3] = ["Me, at home", "Me, somewhere strange", "A stranger, at my home"];

pub(super) struct Live {
    root: El,
    /// The owner's sessions and other people's. Each option's value is the session's context evidence.
    places: [Control<String>; 2],
    /// The evidence of the visitor's typing, and of a stranger's against the visitor's profile.
    typing: Cell<Option<[f64; 2]>>,
    simulated: Cell<bool>,
    status: Status,
}

impl Live {
    pub fn mount(root: &El) -> Rc<Self> {
        let labels = ["At home: one of their sessions", "Somewhere strange: someone else's"];
        let live = Rc::new(Self {
            root: root.clone(),
            places: labels.map(|label| Control::select(label, &[("", "")])),
            typing: Cell::default(),
            simulated: Cell::default(),
            status: Status::default(),
        });
        let field = root.find("#study-typing");
        field.before_with_node_1(&ui::prompt(&field)).ok();
        root.find(".typing").child(&live.status.el);
        root.find(".controls").children(live.places.iter().map(|it| it.on_change(calling(&live, Self::draw)).el));
        let listening = live.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if let Err(error) = listening.clone().listen(field).await {
                listening.status.error(&error.to_string());
            }
        });
        live.draw();
        live
    }

    /// Offers the sessions of a new replay, the most and the least familiar first.
    pub fn show(&self, survey: &Survey, replay: Option<&Replay>) {
        self.simulated.set(survey.simulated);
        for (place, at_home) in self.places.iter().zip([true, false]) {
            let options = replay.map_or_else(Vec::new, |replay| sessions(replay, at_home));
            place.set_options(&options);
            place.el.visible(!options.is_empty());
        }
        self.draw();
    }

    async fn listen(self: Rc<Self>, field: El) -> Result<(), Error> {
        let keyprint = Keyprint::load(Options::new(USER)).await?;
        let (watch, mut stranger) = (keyprint.watch(&field), None);
        enrol_on_first_key(&field, &keyprint);
        let subscription = keyprint.clone().subscribe(move |event| {
            let Event::Assessment(assessment) = event else { return };
            let enrolled = !matches!(assessment.state, State::Unenrolled | State::Enrolling);
            if enrolled {
                self.status.clear();
            } else {
                stranger = None;
                let done = (100.0 * assessment.progress).floor();
                self.status.notice(&format!("Keep typing: your profile is {done}% made."));
            }
            let judged = enrolled && assessment.confidence > 0.0;
            let other = judged.then(|| *stranger.get_or_insert_with(|| keyprint.inspect(typical_stranger))).flatten();
            self.typing.set(other.map(|other| [assessment.evidence.0, other]));
            self.draw();
        });
        // The page is never taken down.
        std::mem::forget((watch, subscription));
        Ok(())
    }

    fn draw(&self) {
        let [home, away] = self.places.each_ref().map(|place| place.value().parse::<f64>().ok());
        let [own, other] = self.typing.get().map_or([None; 2], |typing| typing.map(Some));
        let scenes = SCENES.iter().zip([(own, home), (own, away), (other, home)]);
        let cards = scenes.map(|(title, (typing, context))| scene(title, typing, context, self.simulated.get()));
        self.root.find(".study-scenes").clear().children(cards);
    }
}

/// The recent sessions of the owner, or of others, as options for a list.
fn sessions(replay: &Replay, at_home: bool) -> Vec<(String, String)> {
    let recent = replay.steps.iter().rev().take(RECENT_STEPS);
    let moments = recent.filter_map(|step| if at_home { Some(&step.active) } else { step.impostors.first() });
    let mut judged: Vec<(f64, &ScoredSession)> =
        moments.filter_map(|it| Some((replay.fuse_evidence(it, CONTEXT_ONLY)?, it))).collect();
    judged.sort_by(|a, b| if at_home { b.0.total_cmp(&a.0) } else { a.0.total_cmp(&b.0) });
    judged.dedup_by(|a, b| a.0 == b.0);
    judged.into_iter().map(|(evidence, moment)| (evidence.to_string(), when_and_where(moment))).collect()
}

/// The median evidence of the shipped cohort's real typists, one sample each, against the visitor's profile.
fn typical_stranger(authenticator: &Authenticator) -> Option<f64> {
    let kind = authenticator.get_input_kind();
    let cohort = authenticator.encoder().cohort(kind).ok()?;
    let scores = cohort.iter().filter_map(|samples| authenticator.score_embedding(samples.first()?, kind));
    let mut scores: Vec<f64> = scores.map(|evidence| evidence.0).collect();
    scores.sort_by(f64::total_cmp);
    scores.get(scores.len() / 2).copied()
}

/// One case: its typing and its context, fused by the SDK's rule, and the verdict.
fn scene(title: &str, typing: Option<f64>, context: Option<f64>, simulated: bool) -> El {
    let fused = typing.map(|typing| fuse_with_typing(Evidence(typing), context.map(Evidence)).0);
    let (state, verdict) = match fused {
        None => (State::Undecided, "Waiting for your typing"),
        Some(fused) if fused >= MATCH_EVIDENCE.0 => (State::Match, "Let in"),
        Some(fused) if fused <= MISMATCH_EVIDENCE.0 => (State::Mismatch, "Locked out"),
        Some(_) => (State::Undecided, "Not sure yet"),
    };
    let term =
        |label: &str, evidence: Option<f64>| ui::stat(label, &evidence.map_or("–".into(), |it| format!("{it:+.1}")));
    let context = term(if simulated { "Context, simulated" } else { "Context" }, context);
    let sum = el("div.stats").children([term("Typing", typing), context, term("Fused", fused)]);
    let scene = el("div.study-scene").attr("data-state", state.code());
    scene.child(&el("h4").text(title)).child(&el("p").text(verdict)).child(&sum)
}
