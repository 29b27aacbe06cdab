//! One user's template, as a heat map of events by time of day.

use super::jobs::{MapTemplate, Survey};
use super::{VIEW, clock, series};
use crate::plot::{Axis, Chart, Layer, Plot};
use crate::ui::{Control, El};
use crate::worker::Runner;
use keyprint::context::{Channel, Grid, LocalTime};
use keyprint::evaluation::multimodal::HeatMap;
use std::cell::Cell;
use std::rc::Rc;

/// Slots of an hour still read on a narrow screen.
const HOURS: usize = 24;

pub(super) struct Template {
    /// The user, and how many sessions they have.
    owner: Cell<(usize, usize)>,
    channel: Control<String>,
    sessions: Control<f64>,
    plot: Plot,
    runner: Runner,
}

impl Template {
    pub fn mount(root: &El) -> Rc<Self> {
        let channels = Channel::CONTEXT.map(|channel| (channel.name(), series(Some(channel)).0));
        let template = Rc::new(Self {
            owner: Cell::default(),
            channel: Control::segments("Channel", &channels).in_address(VIEW, "channel"),
            sessions: Control::slider("Built from the first", 5.0..=500.0, 5.0, 150.0, |it| format!("{it} sessions"))
                .in_address(VIEW, "template"),
            plot: Plot::new("Commonest events, by time of day"),
            runner: Runner::default(),
        });
        root.find(".controls").children([
            template.channel.on_change(super::calling(&template, Self::map)).el,
            template.sessions.on_input(super::calling(&template, Self::map)).el,
        ]);
        root.child(&template.plot.el).child(&template.runner.status.el);
        template.plot.empty("Waiting for the data set…");
        template
    }

    pub fn show(&self, survey: Rc<Survey>, owner: usize) {
        self.owner.set((owner, survey.users.get(owner).map_or(0, |&(_, sessions)| sessions)));
        self.plot.set_simulated(survey.simulated);
        self.plot.set_title(&format!("{}: commonest events, by time of day", survey.name(owner)));
        if !survey.channels.contains(&self.channel()) {
            let present = Channel::CONTEXT.into_iter().find(|channel| survey.channels.contains(channel));
            present.inspect(|channel| self.channel.set(channel.name().to_owned()));
        }
        self.map();
    }

    fn channel(&self) -> Channel {
        Channel::CONTEXT.into_iter().find(|channel| channel.name() == self.channel.value()).unwrap_or(Channel::Wifi)
    }

    fn map(&self) {
        let (user, most) = self.owner.get();
        let sessions = (self.sessions.value() as usize).min(most);
        let grid = Grid::new(HOURS, Grid::default().cell_degrees()).unwrap_or_default();
        let job = MapTemplate { user, channel: self.channel(), sessions, grid };
        let (plot, channel) = (self.plot.clone(), job.channel);
        self.runner.start(&job, drop, move |map| map.into_iter().for_each(|map| draw(&plot, map, channel, sessions)));
    }
}

fn draw(plot: &Plot, map: HeatMap, channel: Channel, sessions: usize) {
    let (name, tone) = series(Some(channel));
    let Some(slots) = map.session_counts.first().map(|row| row.len() as i64) else {
        return plot.empty(&format!("This person's first {sessions} sessions have no {name} events."));
    };
    plot.set_summary(&format!(
        "The {} commonest of {} events in {sessions} sessions. A stronger cell is a firmer habit: the paper scores a \
         new session by the squares of the cells that it lands on.",
        map.event_labels.len(),
        map.distinct_event_count
    ));
    let times =
        Axis::slots("Time of day", (0..slots).map(|slot| clock(LocalTime(slot * LocalTime::SECONDS_PER_DAY / slots))));
    let rows = map.session_counts.into_iter().map(|row| row.into_iter().map(f64::from).collect()).collect();
    plot.show(Chart::new(times, Axis::categories(name, map.event_labels)).with(Layer::heat("Sessions", tone, rows)));
}
