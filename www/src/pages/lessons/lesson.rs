//! What every lesson has: a question, a task that the page checks, and an answer.

use crate::plot::Plot;
use crate::ui::{self, El, Status, el};
use std::error::Error;

pub type Built = Result<(), Box<dyn Error>>;

/// A lesson's words, and how to build its controls and plots.
pub struct Plan {
    /// In the address bar.
    pub name: &'static str,
    pub title: &'static str,
    pub question: &'static str,
    pub background: &'static str,
    pub task: &'static str,
    pub answer: &'static str,
    pub build: fn(&Lesson) -> Built,
}

/// A lesson in the page. Clones are handles on the same one.
#[derive(Clone)]
pub struct Lesson {
    pub el: El,
    /// Its entry in the list of lessons.
    step: El,
}

impl Lesson {
    pub fn build(plan: &Plan, stage: &El, step: El, next: Option<El>) -> Self {
        let el = el("section.lesson").attr("data-lesson", plan.name).markup(include_str!("lesson.html"));
        el.find("h2").text(plan.question);
        el.find(".lesson-background").text(plan.background);
        el.find(".lesson-task span").text(plan.task);
        el.find(".lesson-answer p").text(plan.answer);
        el.find(".lesson-end").children(next);
        stage.child(&el);
        let lesson = Self { el, step };
        if let Err(error) = (plan.build)(&lesson) {
            let status = Status::default();
            lesson.control(&status.el);
            status.error(&format!("This lesson can't start: {error}"));
        }
        lesson
    }

    /// Adds something to operate, under the task.
    pub fn control(&self, control: &El) {
        self.el.find(".lesson-controls").child(control);
    }

    /// Adds a figure under the controls, and gives the element that holds its value.
    pub fn stat(&self, label: &str) -> El {
        let stat = ui::stat(label, "–");
        self.el.find(".stats").child(&stat);
        stat.find("dd")
    }

    pub fn plot(&self, title: &str) -> Plot {
        let plot = Plot::new(title);
        self.el.find(".lesson-plots").child(&el("div.card").child(&plot.el));
        plot
    }

    /// Once the task is `done`, says what the learner has found and opens the answer.
    pub fn check(&self, done: bool, finding: &str) {
        if done && !self.el.has_attribute("data-done") {
            self.el.flag("data-done", true).find(".lesson-finding").text(finding);
            self.el.find(".lesson-answer").flag("open", true);
            self.step.flag("data-done", true);
        }
    }
}

/// A share as a percentage, with a second decimal where it is small.
pub fn percent(share: f64) -> String {
    format!("{:.*}%", if share > 0.0 && share < 0.01 { 2 } else { 1 }, 100.0 * share)
}
