//! Trading false matches against false non-matches.

use super::VIEW;
use super::cohort::{Cohort, SCORES};
use super::lesson::{Built, Lesson, Plan, percent};
use crate::plot::{Chart, Layer, Tone, eer_sentence};
use crate::ui::Control;
use std::cell::Cell;
use std::rc::Rc;

pub const PLAN: Plan = Plan {
    name: "threshold",
    title: "The threshold",
    question: "Where would you draw the line?",
    background: "Scores above the threshold are let in. The false match rate (FMR) is the share of impostors let in. \
                 The false non-match rate (FNMR) is the share of owners turned away.",
    task: "Drag the threshold. Get the FMR under 1%, then get the FNMR under 1%. Can you have both?",
    answer: "Not with these scores: each rate falls only as the other rises. Moving the threshold slides along one \
             curve, the detection error trade-off (DET). A bank picks one end and a note-taking app the other. Only \
             better evidence moves the curve itself, and the point where the two rates are equal, the EER, sums it up.",
    build,
};

const GOAL: f64 = 0.01;

fn build(lesson: &Lesson) -> Built {
    let cohort = Cohort::shared()?;
    let (scores, trade_off) = (lesson.plot("Scores: drag the threshold"), lesson.plot("The trade-off (DET curve)"));
    let eer = cohort.trials.eer();
    scores.set_summary(&cohort.provenance());
    trade_off.set_summary(&eer_sentence(&eer));
    let (histograms, det) = (cohort.histograms(), Chart::det_of(&cohort.trials, &eer));

    let slider = Control::slider("Threshold", SCORES.0..=SCORES.1, 0.1, 0.0, |score| format!("{score:.1}"));
    let slider = slider.in_address(VIEW, "threshold");
    lesson.control(&slider.el);
    let (fmr, fnmr) = (lesson.stat("Impostors let in (FMR)"), lesson.stat("Owners turned away (FNMR)"));
    // What each goal cost in the other rate, when it was last met.
    let costs = Cell::new([None, None]);
    let (lesson, dragged) = (lesson.clone(), scores.clone());
    let show = Rc::new(move |threshold: f64| {
        let rates = cohort.trials.rates_at(threshold);
        scores.show(histograms.clone().with(Layer::rule_x("Threshold", Tone::Ink, threshold).draggable()));
        let here = Layer::marker("Your threshold", Tone::Impostor, (100.0 * rates.fmr, 100.0 * rates.fnmr));
        trade_off.show(det.clone().with(here));
        fmr.text(&percent(rates.fmr));
        fnmr.text(&percent(rates.fnmr));
        let [strict, lenient] = costs.get();
        let least =
            |cost: Option<f64>, met: bool, now: f64| cost.into_iter().chain(met.then_some(now)).reduce(f64::min);
        costs.set([least(strict, rates.fmr < GOAL, rates.fnmr), least(lenient, rates.fnmr < GOAL, rates.fmr)]);
        if let [Some(strict), Some(lenient)] = costs.get().map(|cost| cost.map(percent)) {
            lesson.check(
                true,
                &format!("A low FMR cost you {strict} of owners. A low FNMR let in {lenient} of impostors."),
            );
        }
    });
    show(slider.value());
    let (moved, follower) = (show.clone(), slider.clone());
    dragged.on_drag(move |threshold| {
        follower.set(threshold);
        moved(follower.value());
    });
    slider.on_input(move |threshold| show(threshold));
    Ok(())
}
