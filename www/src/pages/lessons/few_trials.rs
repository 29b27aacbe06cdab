//! What an EER is worth when it comes from few trials.

use super::VIEW;
use super::cohort::Cohort;
use super::lesson::{Built, Lesson, Plan, percent};
use crate::plot::{Axis, Chart, Layer, Tone};
use crate::ui::{self, Control};
use keyprint::metrics::{Eer, Trials, TrialsError};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::cell::Cell;
use std::rc::Rc;

pub const PLAN: Plan = Plan {
    name: "eer",
    title: "Few trials",
    question: "Should you believe an EER?",
    background: "The equal error rate (EER) is the error at the threshold where FMR and FNMR are equal. Here 100 labs \
                 each test the same system, on their own few genuine trials and 500 impostor trials.",
    task: "See how many labs claim under half of the true EER. Then add trials until 9 in 10 land within 2 points of it.",
    answer: "Not without its trial counts. Errors are rare, so a handful of genuine trials usually holds none, and the \
             system looks far better than it is. It takes about 30 errors to know a rate to within a third: hundreds of \
             trials. An honest report gives an interval, which stays wide while the trials are few.",
    build,
};

const LABS: usize = 100;
const LABS_LISTED: usize = 10;
const IMPOSTOR_TRIALS: usize = 500;
const NEAR: f64 = 0.02;
const AXIS_PERCENT: f64 = 30.0;

/// What each lab finds, drawing its trials from `all` with replacement.
fn experiments(all: &Trials, genuine: usize, seed: u64) -> Result<Vec<Eer>, TrialsError> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut draw = |scores: &[f64], count| (0..count).filter_map(|_| scores.choose(&mut random).copied()).collect();
    (0..LABS)
        .map(|_| Ok(Trials::new(draw(all.genuine(), genuine), draw(all.impostor(), IMPOSTOR_TRIALS))?.eer()))
        .collect()
}

fn build(lesson: &Lesson) -> Built {
    let cohort = Cohort::shared()?;
    let truth = cohort.trials.eer().rate;
    let (spread, intervals) = (lesson.plot("What 100 labs report"), lesson.plot("Ten of them, with 95% intervals"));
    spread.set_summary(&format!("The “true” EER is that of all the trials. {}", cohort.provenance()));
    let slider = Control::slider("Genuine trials in each lab", 5.0..=600.0, 5.0, 5.0, |trials| trials.to_string());
    let slider = slider.in_address(VIEW, "trials");
    lesson.stat("True EER").text(&percent(truth));
    let (rosy, near) = (lesson.stat("Labs claiming under half"), lesson.stat("Labs within 2 points"));

    let round = Rc::new(Cell::new(0));
    let (checked, trials, seed) = (lesson.clone(), slider.clone(), round.clone());
    let show = Rc::new(move || {
        let Ok(labs) = experiments(&cohort.trials, trials.value() as usize, seed.get()) else { return };
        let axis = || Axis::linear("Reported EER (%)").range(0.0, AXIS_PERCENT);
        let true_eer = || Layer::rule_x("True EER", Tone::Ink, 100.0 * truth);
        let reported: Vec<_> = labs.iter().map(|lab| 100.0 * lab.rate).collect();
        spread.show(Chart::histograms(axis(), &[("Labs", Tone::Genuine, &reported)]).with(true_eer()));
        let listed =
            labs[..LABS_LISTED].iter().map(|it| [it.interval.low, it.rate, it.interval.high].map(|x| 100.0 * x));
        let chart = Chart::new(axis(), Axis::categories("Lab", 1..=LABS_LISTED));
        intervals.show(chart.with(Layer::intervals("EER", Tone::Genuine, listed)).with(true_eer()));
        let close = labs.iter().filter(|lab| (lab.rate - truth).abs() <= NEAR).count();
        rosy.text(&labs.iter().filter(|lab| lab.rate < truth / 2.0).count().to_string());
        near.text(&close.to_string());
        let finding = format!("With {} genuine trials each, {close} of 100 labs came near the truth.", trials.value());
        checked.check(10 * close >= 9 * LABS, &finding);
    });
    show();
    let again = show.clone();
    lesson.control(&slider.on_input(move |_| show()).el);
    lesson.control(&ui::button("Run the labs again", move || {
        round.set(round.get() + 1);
        again();
    }));
    Ok(())
}
