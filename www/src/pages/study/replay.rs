//! The replay's controls: play and step, hand the phone over, and mix the channels.

use super::jobs::{RunReplay, Survey};
use super::replay_plots::{Plots, Showing};
use super::{button, calling, series};
use crate::ui::{Control, El, el};
use crate::worker::Runner;
use gloo_timers::callback::Interval;
use keyprint::context::Channel;
use keyprint::evaluation::multimodal::{ChannelGains, Replay, UserSwitch};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const STEP_MS: u32 = 180;
/// Far enough in for the templates to know something, with room left to hand the phone over.
const FIRST_STEP: usize = 99;

type Listener = Box<dyn Fn(&Survey, Option<&Replay>)>;

pub(super) struct Player {
    root: El,
    survey: RefCell<Rc<Survey>>,
    owner: Cell<usize>,
    handovers: RefCell<Vec<UserSwitch>>,
    showing: RefCell<Option<Showing>>,
    /// Counted from 1.
    position: Control<f64>,
    taker: Control<String>,
    mixer: [(Control<bool>, Control<f64>); Channel::ALL.len()],
    playing: RefCell<Option<Interval>>,
    plots: Plots,
    runner: Runner,
    /// Hears of each new owner's replay, before any handover.
    loaded: Listener,
}

impl Player {
    pub fn mount(root: &El, loaded: impl Fn(&Survey, Option<&Replay>) + 'static) -> Rc<Self> {
        let mixer = Channel::ALL.map(|channel| {
            let name = series(Some(channel)).0;
            let weight = Control::slider(&format!("{name} weight"), 0.25..=3.0, 0.25, 1.0, |it| format!("× {it}"));
            (Control::switch(name, true), weight)
        });
        let player = Rc::new(Self {
            root: root.clone(),
            survey: RefCell::default(),
            owner: Cell::default(),
            handovers: RefCell::default(),
            showing: RefCell::default(),
            position: Control::slider("Session", 1.0..=200.0, 1.0, 1.0, |it| it.to_string()),
            taker: Control::select("Someone else", &[("1", "")]),
            mixer,
            playing: RefCell::default(),
            plots: Plots::mount(root),
            runner: Runner::default(),
            loaded: Box::new(loaded),
        });
        root.find(".transport").children([
            button("Play", &player, Self::play).class("primary", true).class("play", true),
            button("Step", &player, |player| player.seek(player.step() + 1)),
            button("Start again", &player, Self::restart),
            player.position.on_input(calling(&player, Self::draw)).el,
        ]);
        root.find(".study-handover").children([
            player.taker.el.clone(),
            button("Hand them the phone", &player, |it| it.hand_to(it.taker.value().parse().unwrap_or(0))),
            button("Give it back", &player, |it| it.hand_to(it.owner.get())),
        ]);
        root.find(".study-mixer").children(player.mixer.iter().map(|(on, weight)| {
            let (on, weight) =
                (on.on_change(calling(&player, Self::remix)), weight.on_input(calling(&player, Self::remix)));
            el("div").child(&on.el).child(&weight.el)
        }));
        root.child(&player.runner.status.el);
        player
    }

    pub fn show(self: &Rc<Self>, survey: Rc<Survey>, owner: usize) {
        self.taker.set_options(&survey.options(|user| user != owner));
        for (channel, (on, weight)) in Channel::ALL.iter().zip(&self.mixer) {
            on.el.visible(survey.channels.contains(channel));
            weight.el.visible(survey.channels.contains(channel));
        }
        (self.loaded)(&survey, None);
        self.plots.wait(survey.simulated);
        self.survey.replace(survey);
        self.owner.set(owner);
        self.showing.take();
        self.pause();
        self.load(Vec::new(), |player, steps| player.seek(FIRST_STEP.min(steps / 2)));
    }

    fn restart(self: &Rc<Self>) {
        self.load(Vec::new(), |player, _| player.seek(0));
    }

    /// From the next session on, `user` holds the phone. Later handovers are undone.
    fn hand_to(self: &Rc<Self>, user: usize) {
        let step = (self.step() + 1).min(self.steps().saturating_sub(1));
        let mut handovers = self.handovers.take();
        handovers.retain(|handover| handover.step_index < step);
        handovers.push(UserSwitch { step_index: step, user_index: user });
        self.pause();
        self.load(handovers, move |player, _| player.seek(step));
    }

    /// Asks the worker for the replay with these handovers. `then` is told how many steps it has.
    fn load(self: &Rc<Self>, handovers: Vec<UserSwitch>, then: impl FnOnce(&Self, usize) + 'static) {
        self.handovers.replace(handovers.clone());
        let (player, is_new) = (self.clone(), self.showing.borrow().is_none());
        self.runner.start(&RunReplay { owner: self.owner.get(), handovers }, drop, move |replay| {
            let Ok(replay) = replay else { return player.plots.empty("There is nothing to replay.") };
            let steps = replay.steps.len();
            if is_new {
                (player.loaded)(&player.survey.borrow(), Some(&replay));
            }
            player.position.el.find("input").attr("max", &steps.max(1).to_string());
            player.showing.replace(Some(Showing::new(replay, player.mix())));
            then(&player, steps);
        });
    }

    fn play(self: &Rc<Self>) {
        if self.playing.borrow().is_some() {
            return self.pause();
        }
        if self.step() + 1 >= self.steps() {
            self.seek(0);
        }
        let player = self.clone();
        self.playing.replace(Some(Interval::new(STEP_MS, move || {
            let in_sight = player.root.offset_parent().is_some();
            if in_sight && player.step() + 1 < player.steps() { player.seek(player.step() + 1) } else { player.pause() }
        })));
        self.root.find(".play").text("Pause");
    }

    fn pause(&self) {
        self.playing.take();
        self.root.find(".play").text("Play");
    }

    fn steps(&self) -> usize {
        self.showing.borrow().as_ref().map_or(0, |showing| showing.replay.steps.len())
    }

    fn step(&self) -> usize {
        self.position.value() as usize - 1
    }

    fn seek(&self, step: usize) {
        self.position.set(step as f64 + 1.0);
        self.draw();
    }

    fn mix(&self) -> ChannelGains {
        self.mixer.each_ref().map(|(on, weight)| if on.value() { weight.value() } else { 0.0 })
    }

    fn remix(&self) {
        let remixed = self.showing.take().map(|showing| Showing::new(showing.replay, self.mix()));
        self.showing.replace(remixed);
        self.draw();
    }

    fn draw(&self) {
        if let Some(showing) = &*self.showing.borrow() {
            self.plots.draw(showing, self.step(), &self.survey.borrow());
        }
    }
}
