//! Error against the number of enrolment sessions: the paper's figures 5 and 6.

use super::jobs::{ExportScores, Exported, MeasureCurves, Survey};
use super::{VIEW, button, series};
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::ui::{self, Control, El, download};
use crate::worker::Runner;
use keyprint::context::{Channel, Grid};
use keyprint::evaluation::multimodal::{ChannelResult, DataOrigin, Method, Protocol, tabulate_results};
use keyprint::metrics::Eer;
use keyprint::table::Table;
use std::cell::RefCell;
use std::rc::Rc;

const SLOTS: [(&str, &str); 5] =
    [("48", "48, half an hour each"), ("96", "96"), ("24", "24"), ("6", "6"), ("1", "1, ignoring the time")];

pub(super) struct Curves {
    root: El,
    survey: RefCell<Rc<Survey>>,
    outcomes: RefCell<Vec<ChannelResult>>,
    method: Control<String>,
    slots: Control<String>,
    updating: Control<bool>,
    strangers: Control<bool>,
    channels: Plot,
    typing: Plot,
    again: El,
    runner: Runner,
    exporter: Runner,
}

impl Curves {
    pub fn mount(root: &El) -> Rc<Self> {
        let methods = [("adaptive", "Adaptive"), ("paper", "The paper's")];
        let curves = Rc::new(Self {
            root: root.clone(),
            survey: RefCell::default(),
            outcomes: RefCell::default(),
            method: Control::segments("Method", &methods).in_address(VIEW, "method"),
            slots: Control::select("The paper's time slots a day", &SLOTS).in_address(VIEW, "slots"),
            updating: Control::switch("Templates keep learning", false).in_address(VIEW, "update"),
            strangers: Control::switch("Impostors are strangers", false).in_address(VIEW, "strangers"),
            channels: Plot::new("Each channel, and all of them fused"),
            typing: Plot::new("Typing alone: encoders against an SVM"),
            again: ui::el("div"),
            runner: Runner::default(),
            exporter: Runner::default(),
        });
        let (redrawn, measured) = (curves.clone(), curves.clone());
        let measure = move || measured.measure();
        let (on_slots, on_switch) = (measure.clone(), move |_: bool| measure());
        root.find(".controls").children([
            curves.method.on_change(move |_| redrawn.draw()).el,
            curves.slots.on_change(move |_| on_slots()).el,
            curves.updating.on_change(on_switch.clone()).el,
            curves.strangers.on_change(on_switch).el,
        ]);
        curves.again.child(&button("Finish the curves", &curves, Self::measure)).visible(false);
        root.find(".progress").child(&curves.runner.status.el).child(&curves.again);
        root.find(".grid").children([&curves.channels, &curves.typing].map(|plot| plot.el.class("tall", true)));
        root.find(":scope > .actions").children([
            button("Save the results as CSV", &curves, |it| download::csv(&it.file_name("results"), &it.table())),
            button("Save every score as CSV", &curves, Self::export_scores),
        ]);
        root.child(&curves.exporter.status.el);
        curves.draw();
        curves
    }

    pub fn show(self: &Rc<Self>, survey: Rc<Survey>) {
        [&self.channels, &self.typing].iter().for_each(|plot| plot.set_simulated(survey.simulated));
        self.survey.replace(survey);
        self.exporter.stop();
        self.measure();
    }

    fn protocol(&self) -> Protocol {
        let slots = self.slots.value().parse().ok();
        let grid = slots.and_then(|slots| Grid::new(slots, Grid::default().cell_degrees()).ok()).unwrap_or_default();
        Protocol {
            grid,
            update_templates: self.updating.value(),
            exclude_impostors: self.strangers.value(),
            ..Protocol::default()
        }
    }

    fn method(&self) -> Method {
        if self.method.value() == Method::PAPER.name() { Method::PAPER } else { Method::ADAPTIVE }
    }

    fn measure(self: &Rc<Self>) {
        self.outcomes.borrow_mut().clear();
        self.set_state("running");
        self.draw();
        let (updated, finished) = (self.clone(), self.clone());
        self.runner.start(
            &MeasureCurves { protocol: self.protocol(), sizes: self.survey.borrow().sizes.clone() },
            move |outcomes| {
                updated.outcomes.borrow_mut().extend(outcomes);
                updated.draw();
            },
            move |result| {
                finished.set_state(if result.is_ok() { "done" } else { "stopped" });
                finished.root.find(".results").child(&ui::table("All results", &finished.table()));
            },
        );
    }

    fn set_state(&self, state: &str) {
        self.root.attr("data-state", state).find(".results").clear();
        self.again.visible(state == "stopped");
    }

    /// The trials behind the last point of the chosen method's curves.
    fn export_scores(self: &Rc<Self>) {
        let Some(&size) = self.survey.borrow().sizes.last() else { return };
        let method = self.method();
        let name = self.file_name(&format!("scores-{}-{size}-sessions", method.name()));
        self.exporter.start(&ExportScores { protocol: self.protocol(), method, size }, drop, move |file| {
            file.into_iter().for_each(|Exported(blob)| download::blob(&name, &blob));
        });
    }

    fn file_name(&self, what: &str) -> String {
        format!("{}study-{what}.csv", if self.survey.borrow().simulated { "simulated-" } else { "" })
    }

    fn table(&self) -> Table {
        tabulate_results(&self.outcomes.borrow(), DataOrigin::from_simulated_flag(self.survey.borrow().simulated))
    }

    fn curve(&self, method: Method, channel: Option<Channel>) -> Vec<ChannelResult> {
        self.outcomes.borrow().iter().filter(|it| (it.method, it.channel) == (method, channel)).copied().collect()
    }

    /// A line with its interval, or nothing if there are no such outcomes.
    fn layers(&self, name: &str, tone: Tone, method: Method, channel: Option<Channel>) -> Vec<Layer> {
        let curve = self.curve(method, channel);
        let spans = curve
            .iter()
            .map(|it| (it.enrolment_size as f64, 100.0 * it.eer.interval.low, 100.0 * it.eer.interval.high));
        let layers = [Layer::band(name, tone, spans), Layer::line(name, tone, curve.iter().map(point)).dotted()];
        if curve.is_empty() { Vec::new() } else { layers.into() }
    }

    fn draw(&self) {
        let (survey, method) = (self.survey.borrow(), self.method());
        self.slots.el.visible(method == Method::PAPER);
        self.strangers.el.visible(method == Method::ADAPTIVE);
        let most = survey.sizes.last().map_or(150.0, |&size| size as f64);
        let unit = if survey.cut { "Enrolment sessions of 20 keys" } else { "Enrolment sessions" };
        let chart =
            || Chart::new(Axis::linear(unit).range(0.0, 1.02 * most), Axis::linear("EER (%)").starting_at_zero());

        let (other, other_name) = match method {
            Method::ADAPTIVE => (Method::PAPER, "Fused, the paper's way"),
            _ => (Method::ADAPTIVE, "Fused, adaptive"),
        };
        let rival = Layer::line(other_name, Tone::Muted, self.curve(other, None).iter().map(point)).dashed();
        let channels = Channel::ALL.map(Some).into_iter().chain([None]).flat_map(|channel| {
            let (name, tone) = series(channel);
            self.layers(name, tone, method, channel)
        });
        self.channels.show(chart().with(rival).with_all(channels));
        self.channels.set_summary(
            "As figure 6 of Acien et al. Bands are 95% intervals over people. A channel is judged on the sessions in \
             which it has data, and the fusion on all of them, so a good but rare channel can lie below it.",
        );

        let models = [
            ("SVM", Tone::Series(4), Method::Svm),
            ("The paper's encoder", Tone::Muted, Method::PAPER),
            ("Default encoder", Tone::Series(0), Method::ADAPTIVE),
        ];
        if survey.channels.contains(&Channel::Keystroke) || survey.users.is_empty() {
            let layers = models.map(|(name, tone, method)| self.layers(name, tone, method, Some(Channel::Keystroke)));
            self.typing.show(chart().with_all(layers.concat()));
            self.typing.set_summary(
                "As figure 5. The encoders learnt from thousands of other typists, so they are useful at once. The SVM \
                 starts from nothing for each person.",
            );
        } else {
            self.typing.empty("This data set has no typing.");
        }
        self.draw_headline(&survey);
    }

    fn draw_headline(&self, survey: &Survey) {
        let [adaptive, paper] = [Method::ADAPTIVE, Method::PAPER].map(|method| self.curve(method, None).pop());
        let stat = |label: &str, outcome: Option<ChannelResult>| {
            let label = outcome.map_or(label.to_owned(), |it| format!("{label}, after {} sessions", it.enrolment_size));
            ui::stat(&label, &outcome.map_or("–".to_owned(), |it| format!("{:.1}%", 100.0 * it.eer.rate)))
        };
        let trials = adaptive.map_or(
            "–".to_owned(),
            |ChannelResult { eer: Eer { genuine_count, impostor_count, .. }, .. }| {
                format!("{genuine_count} / {impostor_count}")
            },
        );
        let stats = [
            stat("Fused EER, adaptive", adaptive),
            stat("The paper's method", paper),
            ui::stat("Owner / impostor trials", &trials),
        ];
        let badge = survey.simulated.then(|| ui::el("div").child(&ui::simulated_badge()));
        self.root.find(".stats").clear().children(stats).children(badge);
    }
}

fn point(outcome: &ChannelResult) -> (f64, f64) {
    (outcome.enrolment_size as f64, 100.0 * outcome.eer.rate)
}
