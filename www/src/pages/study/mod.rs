//! The study page: typing, WiFi, GPS and apps, alone and fused, on imported or simulated people.

mod curves;
pub mod jobs;
mod live;
mod replay;
mod replay_plots;
mod template;

use crate::plot::Tone;
use crate::ui::{self, Control, El};
use crate::worker::Runner;
use curves::Curves;
use jobs::{Survey, TakeSurvey};
use keyprint::context::{Channel, LocalTime};
use live::Live;
use replay::Player;
use std::cell::RefCell;
use std::rc::Rc;
use template::Template;

const VIEW: &str = "study";

/// The page's parts, and the data set that they show.
struct Page {
    survey: RefCell<Rc<Survey>>,
    owner: Control<String>,
    curves: Rc<Curves>,
    template: Rc<Template>,
    player: Rc<Player>,
}

/// Builds the page inside `root`.
pub fn mount(root: &El) {
    let lead = "Typing is one clue. The networks that a phone sees, the places it goes and the apps it opens are \
        three more. See what each is worth, and what they are worth together.";
    root.child(&ui::page_head("Who is holding the phone?", lead)).markup(include_str!("page.html"));

    let live = Live::mount(&root.find("#study-live"));
    let page = Rc::new(Page {
        survey: RefCell::default(),
        owner: Control::select("Whose phone", &[("0", "")]),
        curves: Curves::mount(&root.find("#study-curves")),
        template: Template::mount(&root.find("#study-template")),
        player: Player::mount(&root.find("#study-replay"), move |survey, replay| live.show(survey, replay)),
    });
    root.find("#study-owner").child(&page.owner.on_change(calling(&page, Page::show_owner)).el);

    let runner = Runner::default();
    let status = runner.status.el.clone();
    let data_changed = move || {
        let page = page.clone();
        runner.start(&TakeSurvey, drop, move |survey| survey.into_iter().for_each(|survey| page.show(survey)));
    };
    root.find("#study-data").child(&crate::import::panel(VIEW, data_changed)).child(&status);
}

impl Page {
    fn show(&self, survey: Survey) {
        self.owner.set_options(&survey.options(|_| true));
        let survey = Rc::new(survey);
        self.survey.replace(survey.clone());
        self.show_owner();
        self.curves.show(survey);
    }

    fn show_owner(&self) {
        let (survey, owner) = (self.survey.borrow(), self.owner.value().parse().unwrap_or(0));
        self.template.show(survey.clone(), owner);
        self.player.show(survey.clone(), owner);
    }
}

/// A listener that ignores its value and calls a method of `part`.
fn calling<Part: 'static, Value>(part: &Rc<Part>, method: fn(&Part)) -> impl FnMut(Value) + use<Part, Value> {
    let part = part.clone();
    move |_| method(&part)
}

/// A button that calls a method of `part`.
fn button<Part: 'static>(label: &str, part: &Rc<Part>, method: fn(&Rc<Part>)) -> El {
    let part = part.clone();
    ui::button(label, move || method(&part))
}

/// A channel's name and colour, or those of the fusion.
fn series(channel: Option<Channel>) -> (&'static str, Tone) {
    channel.map_or(("Fused", Tone::Ink), |it| (["Typing", "WiFi", "GPS", "Apps"][it.index()], Tone::Series(it.index())))
}

/// The time of day, as in `09:30`.
fn clock(time: LocalTime) -> String {
    let minutes = time.slot(24 * 60);
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}
