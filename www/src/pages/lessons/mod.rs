//! Eight short lessons, each a question to answer by doing.

mod base_rate;
mod cohort;
mod few_trials;
mod fusion;
mod imitation;
mod keystroke;
mod length;
mod lesson;
mod scores;
mod threshold;

pub use length::LengthJob;

use crate::ui::{self, Control, El, el};
use lesson::{Lesson, Plan};
use std::cell::OnceCell;
use std::rc::Rc;

const VIEW: &str = "lessons";
const PLANS: [&Plan; 8] = [
    &keystroke::PLAN,
    &scores::PLAN,
    &threshold::PLAN,
    &few_trials::PLAN,
    &length::PLAN,
    &fusion::PLAN,
    &base_rate::PLAN,
    &imitation::PLAN,
];

/// Builds the page. Each lesson is built when it is first shown.
pub fn mount(root: &El) {
    let titles: Vec<_> = (1..).zip(PLANS).map(|(number, plan)| format!("{number}. {}", plan.title)).collect();
    let options: Vec<_> = PLANS.iter().zip(&titles).map(|(plan, title)| (plan.name, title.as_str())).collect();
    let steps = Control::segments("Lesson", &options).in_address(VIEW, "lesson");
    let lead = "How a biometric works, and how it fails: eight questions to answer by doing.";
    let stage = el("div");
    root.child(&ui::page_head("Lessons", lead)).child(&steps.el.class("lesson-steps", true)).child(&stage);

    let lessons: [OnceCell<Lesson>; PLANS.len()] = Default::default();
    let (picker, shown) = (steps.clone(), stage.clone());
    let show = Rc::new(move |name: String| {
        for (index, (plan, lesson)) in PLANS.iter().zip(&lessons).enumerate() {
            if plan.name == name {
                lesson.get_or_init(|| {
                    let step = picker.el.find(&format!("[value='{name}']"));
                    let next = PLANS.get(index + 1).map(|next| next_button(&picker, next, &shown));
                    Lesson::build(plan, &shown, step, next)
                });
            }
            lesson.get().map(|lesson| lesson.el.visible(plan.name == name));
        }
    });
    show(steps.value());
    steps.on_change(move |name| show(name));
}

fn next_button(steps: &Control<String>, next: &Plan, stage: &El) -> El {
    let (step, stage) = (steps.el.find(&format!("[value='{}']", next.name)), stage.clone());
    ui::button(&format!("Next: {}", next.title), move || {
        step.click();
        // The button has just been hidden with its lesson, and would take the focus with it.
        stage.find(".lesson:not([hidden]) h2").focus().ok();
    })
}
