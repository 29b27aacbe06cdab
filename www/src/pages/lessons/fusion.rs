//! Why two channels beat either.

use super::VIEW;
use super::cohort::{Cohort, SCORES};
use super::lesson::{Built, Lesson, Plan, percent};
use crate::plot::{Axis, Chart, Layer, Tone};
use crate::ui::Control;
use keyprint::metrics::{Trials, TrialsError};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};
use std::rc::Rc;

pub const PLAN: Plan = Plan {
    name: "fusion",
    title: "Fusion",
    question: "Can a worse signal make a better one better?",
    background: "Each dot is a session with two scores: real typing, and a simulated score for the place, which is \
                 less accurate. Fusion weighs the two and adds them, which tilts the line between in and out.",
    task: "Find a weight that takes a fifth off the typing's EER. Then seat the impostor at the owner's desk.",
    answer: "Yes, so long as the two fail independently: an impostor who happens to type like the owner is seldom \
             in the owner's usual place too. Calibrated scores do best at about equal weights, since a weak channel \
             already speaks softly. At the owner's desk the place says nothing, and only adds noise.",
    build,
};

/// The trials of each kind that are scored, and that are drawn.
const TRIALS: usize = 3000;
const DOTS: usize = 150;
const PLACE_SCORES: (f64, f64) = (-10.0, 10.0);

/// Typing scores, each with a standard normal draw from which its place score is made.
fn sessions(scores: &[f64], random: &mut impl Rng) -> Vec<(f64, f64)> {
    let noise = |at: usize| {
        (scores[at * scores.len() / TRIALS], Normal::standard().inverse_cdf(random.random_range(1e-6..1.0)))
    };
    (0..TRIALS).map(noise).collect()
}

/// `(typing, place)`. Scores that are `d` deviations apart have the log-likelihood ratio `±d²/2 + d·z`.
fn with_places(sessions: &[(f64, f64)], place_eer: f64, at_home: bool) -> Vec<(f64, f64)> {
    let d = 2.0 * Normal::standard().inverse_cdf(1.0 - place_eer);
    let centre = if at_home { d * d / 2.0 } else { -d * d / 2.0 };
    sessions.iter().map(|&(typing, z)| (typing, centre + d * z)).collect()
}

fn fused(sides: &[Vec<(f64, f64)>; 2], weight: f64) -> Result<Trials, TrialsError> {
    let fuse =
        |side: &Vec<(f64, f64)>| side.iter().map(|(typing, place)| (1.0 - weight) * typing + weight * place).collect();
    Trials::new(fuse(&sides[0]), fuse(&sides[1]))
}

/// The line on which the fused score is `threshold`, where it lies within the plot.
fn boundary(weight: f64, threshold: f64) -> Vec<(f64, f64)> {
    let by_place = [PLACE_SCORES.0, PLACE_SCORES.1].map(|place| ((threshold - weight * place) / (1.0 - weight), place));
    let by_typing = [SCORES.0, SCORES.1].map(|typing| (typing, (threshold - (1.0 - weight) * typing) / weight));
    let within =
        |(x, y): &(f64, f64)| (SCORES.0..=SCORES.1).contains(x) && (PLACE_SCORES.0..=PLACE_SCORES.1).contains(y);
    by_place.into_iter().chain(by_typing).filter(within).collect()
}

fn build(lesson: &Lesson) -> Built {
    let cohort = Cohort::shared()?;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let [genuine, impostor] = [cohort.trials.genuine(), cohort.trials.impostor()].map(|it| sessions(it, &mut random));
    let (scatter, curves) = (lesson.plot("Sessions, by their two scores"), lesson.plot("Each channel, and both fused"));
    [&scatter, &curves].into_iter().for_each(|plot| plot.set_simulated(true));

    let in_percent = |value: f64| format!("{value}%");
    let weight = Control::slider("Weight of the place", 0.0..=100.0, 5.0, 0.0, in_percent).in_address(VIEW, "weight");
    let quality =
        Control::slider("EER of the place alone", 10.0..=45.0, 5.0, 15.0, in_percent).in_address(VIEW, "place");
    let insider = Control::switch("The impostor is at the owner's desk", false).in_address(VIEW, "desk");
    [&weight.el, &quality.el, &insider.el].into_iter().for_each(|control| lesson.control(control));
    let stats = ["Typing EER", "Place EER", "Fused EER"].map(|label| lesson.stat(label));

    let (lesson, controls) = (lesson.clone(), (weight.clone(), quality.clone(), insider.clone()));
    let show = Rc::new(move || {
        let (weight, place_eer) = (controls.0.value() / 100.0, controls.1.value() / 100.0);
        let sides = [with_places(&genuine, place_eer, true), with_places(&impostor, place_eer, controls.2.value())];
        let [Ok(typing), Ok(place), Ok(both)] = [0.0, 1.0, weight].map(|weight| fused(&sides, weight)) else { return };
        let eers = [&typing, &place, &both].map(Trials::eer);
        stats.iter().zip(eers).for_each(|(stat, eer)| drop(stat.text(&percent(eer.rate))));

        let dots =
            |name, tone, side: usize| Layer::points(name, tone, sides[side].iter().copied().step_by(TRIALS / DOTS));
        let x = Axis::linear("Typing score (log-likelihood ratio)").range(SCORES.0, SCORES.1);
        scatter.show(
            Chart::new(x, Axis::linear("Place score").range(PLACE_SCORES.0, PLACE_SCORES.1))
                .with(dots("Impostor", Tone::Impostor, 1))
                .with(dots("Genuine", Tone::Genuine, 0))
                .with(Layer::line("Threshold at the EER", Tone::Ink, boundary(weight, eers[2].threshold))),
        );
        let det = |name, tone, trials: &Trials| {
            Layer::line(name, tone, trials.det().map(|it| (100.0 * it.fmr, 100.0 * it.fnmr)))
        };
        let alone = [det("Typing", Tone::Series(0), &typing).dashed(), det("Place", Tone::Series(1), &place).dashed()];
        curves.show(Chart::det().with_all(alone).with(det("Fused", Tone::Ink, &both)));
        let [before, _, after] = eers.map(|eer| eer.rate);
        lesson.check(
            after <= 0.8 * before,
            &format!("Fusion took the EER from {} to {}.", percent(before), percent(after)),
        );
    });
    show();
    for slider in [weight, quality] {
        let show = show.clone();
        slider.on_input(move |_| show());
    }
    insider.on_input(move |_| show());
    Ok(())
}
