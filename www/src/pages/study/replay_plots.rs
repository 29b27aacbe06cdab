//! What the replay shows at one step.

use super::jobs::Survey;
use super::{clock, series};
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::ui::{self, El};
use keyprint::context::{Channel, LocalTime};
use keyprint::evaluation::multimodal::{ChannelGains, Replay, ReplayStep, ScoredSession};
use keyprint::metrics::Eer;

/// The evidence axes end here, so that one strong channel doesn't flatten the rest.
const REACH: f64 = 10.0;
const EVIDENCE: &str = "Evidence (log-likelihood ratio)";

/// A replay under one mix of channels.
pub(super) struct Showing {
    pub replay: Replay,
    mix: ChannelGains,
    eers: Vec<Option<Eer>>,
}

impl Showing {
    pub fn new(replay: Replay, mix: ChannelGains) -> Self {
        Self { eers: replay.compute_running_eer(mix), replay, mix }
    }

    /// A channel's evidence, or the fused evidence, or NaN where there is none.
    fn evidence(&self, moment: &ScoredSession, channel: Option<Channel>) -> f64 {
        channel
            .map_or_else(|| self.replay.fuse_evidence(moment, self.mix), |it| moment.evidence[it])
            .unwrap_or(f64::NAN)
    }

    fn channels(&self, survey: &Survey) -> Vec<Option<Channel>> {
        survey.channels.iter().filter(|channel| self.mix[channel.index()] > 0.0).copied().map(Some).collect()
    }
}

pub(super) struct Plots {
    now: El,
    timeline: Plot,
    bars: Plot,
    eer: Plot,
}

impl Plots {
    pub fn mount(root: &El) -> Self {
        let [timeline, bars, eer] = ["Evidence, session by session", "This session", "Running EER"].map(Plot::new);
        root.find(".timeline").child(&timeline.el);
        root.find(".grid").child(&bars.el).child(&eer.el);
        let plots = Self { now: root.find(".study-now"), timeline, bars, eer };
        plots.wait(false);
        plots
    }

    pub fn wait(&self, simulated: bool) {
        [&self.timeline, &self.bars, &self.eer].iter().for_each(|plot| plot.set_simulated(simulated));
        self.empty("Preparing the replay…");
    }

    pub fn empty(&self, message: &str) {
        self.now.clear().flag("data-holder", false);
        [&self.timeline, &self.bars, &self.eer].iter().for_each(|plot| plot.empty(message));
    }

    pub fn draw(&self, showing: &Showing, at: usize, survey: &Survey) {
        let Some(step) = showing.replay.steps.get(at) else {
            return self.empty("This person has only one session.");
        };
        let sessions = Axis::linear("Session").range(0.0, showing.replay.steps.len() as f64 + 1.0);
        self.draw_now(showing, step, survey);
        self.draw_timeline(showing, at, survey, sessions.clone());
        self.draw_bars(showing, &step.active, survey);
        self.draw_eer(&showing.eers[..=at], sessions);
    }

    fn draw_now(&self, showing: &Showing, step: &ReplayStep, survey: &Survey) {
        let ReplayStep { active: held, enrolment_size: learnt, .. } = step;
        let is_owner = held.user_index == showing.replay.owner_index;
        let guess = match showing.evidence(held, None) {
            evidence if evidence > 1.0 => "The owner",
            evidence if evidence < -1.0 => "Someone else",
            _ => "Can't tell",
        };
        let holder =
            format!("{}, {}", survey.name(held.user_index), if is_owner { "the owner" } else { "an impostor" });
        self.now.attr("data-holder", if is_owner { "owner" } else { "impostor" }).clear().children([
            ui::stat("Holding the phone", &holder),
            ui::stat("When and where", &when_and_where(held)),
            ui::stat("Sessions learnt", &learnt.to_string()),
            ui::stat("The phone's guess", guess),
        ]);
    }

    fn draw_timeline(&self, showing: &Showing, at: usize, survey: &Survey, sessions: Axis) {
        let steps =
            || showing.replay.steps[..=at].iter().zip(1..).map(|(step, number)| (f64::from(number), &step.active));
        let line = |channel| {
            let (name, tone) = series(channel);
            let points = steps().map(|(x, held)| (x, showing.evidence(held, channel)));
            Layer::line(name, tone, points.filter(|point| !point.1.is_nan())).faint()
        };
        let fused = |name, tone, owner: bool| {
            let held = steps().filter(|(_, held)| (held.user_index == showing.replay.owner_index) == owner);
            Layer::points(name, tone, held.map(|(x, held)| (x, showing.evidence(held, None))))
        };
        let chart = Chart::new(sessions, Axis::linear(EVIDENCE).range(-REACH, REACH))
            .with(Layer::line("No evidence", Tone::Muted, [(0.0, 0.0), (at as f64 + 1.0, 0.0)]).dashed())
            .with_all(showing.channels(survey).into_iter().map(line))
            .with(fused("Fused, the owner", Tone::Ink, true))
            .with(fused("Fused, an impostor", Tone::Impostor, false));
        self.timeline.show(chart);
    }

    fn draw_bars(&self, showing: &Showing, held: &ScoredSession, survey: &Survey) {
        let channels = [showing.channels(survey), vec![None]].concat();
        let names = channels.iter().map(|&channel| series(channel).0);
        let evidence = channels.iter().map(|&channel| showing.evidence(held, channel));
        let tone = if held.user_index == showing.replay.owner_index { Tone::Genuine } else { Tone::Impostor };
        let chart = Chart::new(Axis::linear(EVIDENCE).range(-REACH, REACH), Axis::categories("Channel", names));
        self.bars.show(chart.with(Layer::bars("Evidence", tone, evidence)));
        let silent: Vec<_> = channels.iter().flatten().filter(|&&channel| held.evidence[channel].is_none()).collect();
        let silent: Vec<_> = silent.into_iter().map(|&channel| series(Some(channel)).0).collect();
        self.bars.set_summary(&match silent.is_empty() {
            true => "Every channel has data in this session.".to_owned(),
            false => format!("No data, so no say: {}.", silent.join(", ")),
        });
    }

    fn draw_eer(&self, eers: &[Option<Eer>], sessions: Axis) {
        let known = || eers.iter().zip(1..).filter_map(|(eer, number)| Some((f64::from(number), (*eer)?)));
        let spans = known().map(|(x, eer)| (x, 100.0 * eer.interval.low, 100.0 * eer.interval.high));
        let chart = Chart::new(sessions, Axis::linear("EER (%)").range(0.0, 70.0))
            .with(Layer::band("EER", Tone::Ink, spans))
            .with(Layer::line("EER", Tone::Ink, known().map(|(x, eer)| (x, 100.0 * eer.rate))));
        self.eer.show(chart);
        self.eer.set_summary(&known().last().map_or(
            "It takes a session of the owner and one of another.".into(),
            |(_, eer)| {
                format!(
                    "{:.1}% so far, on {} of the owner's sessions and {} of other people's.",
                    100.0 * eer.rate,
                    eer.genuine_count,
                    eer.impostor_count
                )
            },
        ));
    }
}

/// A moment's time and place, as far as the data gives them.
pub(super) fn when_and_where(moment: &ScoredSession) -> String {
    let time = (moment.start != LocalTime(0)).then(|| clock(moment.start));
    let known: Vec<_> = [time, moment.context_label.clone()].into_iter().flatten().collect();
    if known.is_empty() { "Not recorded".to_owned() } else { known.join(", ") }
}
