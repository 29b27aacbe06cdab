//! What rare impostors do to alarms.

use super::VIEW;
use super::cohort::Cohort;
use super::lesson::{Built, Lesson, Plan, percent};
use crate::plot::{Axis, Chart, Layer, Tone};
use crate::ui::Control;
use keyprint::metrics::Rates;
use std::rc::Rc;

pub const PLAN: Plan = Plan {
    name: "base-rate",
    title: "Base rates",
    question: "The alarm rings. Is it an intruder?",
    background: "An alarm rings when a score falls under the threshold. Error rates don't say how common intruders \
                 are, and on a real site nearly everyone is the owner.",
    task: "Make intruders rarer until 9 in 10 alarms are false. Can the threshold repair that?",
    answer: "Probably not. A small share of very many owners outnumbers nearly all of a few intruders; forgetting \
             this is the base-rate fallacy. A lower threshold quiets the alarms only by missing intruders. So an alarm \
             should ask for a second factor, which costs an owner seconds, and should never accuse anyone.",
    build,
};

const SESSIONS: f64 = 100_000.0;
/// One session in this many is an intruder's.
const ODDS: [f64; 12] = [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0, 10_000.0];

/// The intruders caught, the owners alarmed and the intruders missed.
fn outcomes(rates: Rates, odds: f64) -> [f64; 3] {
    let intruders = SESSIONS / odds;
    [intruders * (1.0 - rates.fmr), (SESSIONS - intruders) * rates.fnmr, intruders * rates.fmr]
}

/// Bayes' rule.
fn share_of_real_alarms(rates: Rates, odds: f64) -> f64 {
    let [caught, alarmed, _] = outcomes(rates, odds);
    caught / (caught + alarmed)
}

fn build(lesson: &Lesson) -> Built {
    let cohort = Cohort::shared()?;
    let (counts, curve) = (lesson.plot("What happens in 100,000 sessions"), lesson.plot("Alarms that are real"));
    curve.set_summary(&cohort.provenance());
    let one_in = |index: f64| format!("1 in {}", ODDS[index as usize]);
    let rarity = Control::slider("Sessions that are an intruder's", 0.0..=(ODDS.len() - 1) as f64, 1.0, 0.0, one_in);
    let threshold = Control::slider("Threshold", -6.0..=6.0, 0.1, 0.0, |score| format!("{score:.1}"));
    let sliders = [rarity.in_address(VIEW, "rarity"), threshold.in_address(VIEW, "alarm")];
    sliders.iter().for_each(|slider| lesson.control(&slider.el));
    let stats = ["Alarms that are false", "Intruders caught", "Owners alarmed"].map(|label| lesson.stat(label));

    let (lesson, read) = (lesson.clone(), sliders.clone());
    let show = Rc::new(move || {
        let (odds, rates) = (ODDS[read[0].value() as usize], cohort.trials.rates_at(read[1].value()));
        let names = Axis::categories("Outcome", ["Real alarms", "False alarms", "Missed intruders"]);
        let bars = Layer::bars("Sessions", Tone::Genuine, outcomes(rates, odds).map(f64::round));
        counts.show(Chart::new(Axis::linear("Sessions").starting_at_zero(), names).with(bars));
        let point = |odds: f64| (odds, 100.0 * share_of_real_alarms(rates, odds));
        curve.show(
            Chart::new(Axis::log("Sessions for each intruder"), Axis::linear("Real alarms (%)").range(0.0, 100.0))
                .with(Layer::line("At this threshold", Tone::Genuine, ODDS.map(point)))
                .with(Layer::marker("Your site", Tone::Ink, point(odds))),
        );
        let false_share = 1.0 - share_of_real_alarms(rates, odds);
        stats
            .iter()
            .zip([false_share, 1.0 - rates.fmr, rates.fnmr])
            .for_each(|(stat, it)| drop(stat.text(&percent(it))));
        let finding = format!("With one intruder in {odds} sessions, {} of alarms are false.", percent(false_share));
        lesson.check(false_share >= 0.9, &finding);
    });
    show();
    for slider in sliders {
        let show = show.clone();
        slider.on_input(move |_| show());
    }
    Ok(())
}
