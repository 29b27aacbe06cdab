//! Genuine and impostor scores.

use super::VIEW;
use super::cohort::{Cohort, score_axis};
use super::lesson::{Built, Lesson, Plan};
use crate::plot::{Chart, Layer, Tone};
use crate::ui::Control;
use keyprint::metrics::UserScores;

pub const PLAN: Plan = Plan {
    name: "scores",
    title: "Scores",
    question: "Can a stranger be more like you than you are?",
    background: "A score says how much 50 new keys look like a typist's stored samples. It is a genuine score when the \
                 same person typed them, and an impostor score when someone else did.",
    task: "Go through these real typists. Find one whose worst score is beaten by 30 strangers' tries or more.",
    answer: "Yes. Nobody types the same way twice, and among many people some type alike, so the two kinds of score \
             overlap. A password is right or wrong; a biometric is only more or less alike. Some people are hard to \
             recognise (“goats”), and some are easy to pass for (“lambs”).",
    build,
};

const MANY: usize = 30;

fn worst(typist: &UserScores) -> f64 {
    typist.genuine.iter().copied().fold(f64::INFINITY, f64::min)
}

fn beaten_by(typist: &UserScores) -> usize {
    let worst = worst(typist);
    typist.impostor.iter().filter(|&&score| score > worst).count()
}

fn build(lesson: &Lesson) -> Built {
    let cohort = Cohort::shared()?;
    let (one, everyone) = (lesson.plot("One typist's scores"), lesson.plot("Everyone's scores"));
    everyone.show(cohort.histograms());
    everyone.set_summary(&cohort.provenance());

    // The lesson opens on a typist whom nobody beats.
    let first = cohort.typists.iter().position(|typist| beaten_by(typist) == 0).unwrap_or_default() as f64 + 1.0;
    let count = cohort.typists.len() as f64;
    let picker = Control::slider("Typist", 1.0..=count, 1.0, first, move |number| format!("{number} of {count}"));
    let picker = picker.in_address(VIEW, "typist");
    lesson.control(&picker.el);
    let (lowest, beaten) = (lesson.stat("Their worst score"), lesson.stat("Strangers' tries above it"));
    let lesson = lesson.clone();
    let show = move |number: f64| {
        let Some(typist) = cohort.typists.get(number as usize - 1) else { return };
        let sets =
            [("Strangers", Tone::Impostor, &typist.impostor[..]), ("The typist", Tone::Genuine, &typist.genuine)];
        one.show(Chart::histograms(score_axis(), &sets).with(Layer::rule_x("Their worst", Tone::Ink, worst(typist))));
        let above = beaten_by(typist);
        lowest.text(&format!("{:.1}", worst(typist)));
        beaten.text(&format!("{above} of {}", typist.impostor.len()));
        lesson.check(above >= MANY, &format!("Typist {number}'s worst score is beaten by {above} strangers' tries."));
    };
    show(picker.value());
    picker.on_input(show);
    Ok(())
}
