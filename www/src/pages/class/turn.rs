//! One person's turn at the keyboard.

use super::Page;
use super::messages::{MODEL_MISMATCH, describe_error};
use crate::ui::{self, download};
use keyprint::classroom::{Student, StudentStatus};
use keyprint::encoder::SAMPLE_KEYS;
use keyprint::keystroke::Stroke;
use keyprint::profile::ENROLMENT_SAMPLES;
use keyprint_sdk::{Capture, Captured};
use std::rc::Rc;

impl Page {
    pub(super) fn mount_turn(self: &Rc<Self>) {
        let [typing, saving, removing] = [(); 3].map(|()| self.clone());
        let text_box = self.root.find("#class-typing");
        self.root.find("#class-prompt").child(&ui::prompt(&text_box));
        self.root.find("#class-turn-status").child(&self.turn_status.el);
        let save = ui::button("Save my file", move || saving.save_file()).attr("id", "class-save");
        let remove = ui::button("Remove from the class", move || removing.remove()).class("quiet", true);
        self.root.find("#class-turn-actions").child(&save).child(&remove);
        // The page lasts as long as the document does.
        std::mem::forget(Capture::on(&text_box, move |captured| match captured {
            Captured::Stroke(stroke) => typing.handle_keystroke(stroke),
            Captured::NonTyping(_) => {
                typing.turn_status.notice("Only keys that you press count, and pasted text doesn't.")
            }
        }));
    }

    /// Starts the turn of the person at `index`, with nothing left of the text before.
    pub(super) fn give_keyboard(self: &Rc<Self>, index: Option<usize>) {
        let text_box = self.root.find("#class-typing");
        // Losing the focus completes keys that are still down, and they belong to the turn that is ending.
        text_box.blur().ok();
        text_box.set_value("").fire("set");
        self.pending.take();
        self.typist.set(index);
        self.turn_status.clear();
        self.show_roster();
        self.show_turn();
        text_box.focus().ok();
    }

    pub(super) fn show_turn(&self) {
        let class = self.class.borrow();
        let student = self.typist.get().map(|index| &class.students()[index]);
        self.root.find("#class-nobody").visible(student.is_none());
        self.root.find("#class-turn").visible(student.is_some());
        let title = student.map_or("Two ways to play".to_owned(), |student| format!("{}'s turn", student.name()));
        self.root.find("#class-turn-title").text(&title);
        self.root.find("#class-step").text(&student.map_or_else(String::new, |student| self.step(student)));
        let Some(student) = student else { return };
        let (samples, status) = (student.sample_count(), student.get_status(&self.encoder));
        let done = (samples * SAMPLE_KEYS + self.pending.borrow().len()) as f64
            / (Student::TARGET_SAMPLES * SAMPLE_KEYS) as f64;
        self.root.find("#class-progress").attr("value", &done.to_string());
        self.root
            .find("#class-typing")
            .flag("disabled", status == StudentStatus::ModelMismatch || student.is_simulated());
        let save = self.root.find("#class-save").flag("disabled", status == StudentStatus::Incomplete);
        save.class("primary", samples >= Student::TARGET_SAMPLES);
    }

    /// Where the person stands, and whom their latest sample is most like.
    fn step(&self, student: &Student) -> String {
        let samples = student.sample_count();
        let advice = match samples {
            _ if student.get_status(&self.encoder) == StudentStatus::ModelMismatch => {
                return format!("Not in the results: {MODEL_MISMATCH}. Remove them, and let them type again.");
            }
            ..ENROLMENT_SAMPLES => "Taking your print. Type as you usually do: slips don't matter.",
            ENROLMENT_SAMPLES..Student::TARGET_SAMPLES => "Your print is taken. Keep going: these keys test it.",
            _ => "Done. Pass the keyboard on, or save your file. More typing gives more trials.",
        };
        let likeness = self.results.likeliest(student.name()).map_or_else(String::new, |name| {
            format!(
                " Your last {SAMPLE_KEYS} keys are most like {}.",
                if name == student.name() { "you" } else { &name }
            )
        });
        format!("{advice}{likeness}")
    }

    fn handle_keystroke(self: &Rc<Self>, stroke: Stroke) {
        let Some(index) = self.typist.get() else { return };
        self.pending.borrow_mut().push(stroke);
        if self.pending.borrow().len() < SAMPLE_KEYS {
            return self.show_turn();
        }
        let sample = self.pending.take();
        let added =
            self.class.borrow_mut().student_mut(index).map(|student| student.add_sample(&sample, &self.encoder));
        match added {
            Some(Err(error)) => self.turn_status.error(&format!("Those keys don't count: {}.", describe_error(&error))),
            _ => self.turn_status.clear(),
        }
        self.changed();
    }

    fn save_file(&self) {
        let class = self.class.borrow();
        let Some(student) = self.typist.get().map(|index| &class.students()[index]) else { return };
        download::bytes(
            &format!("{} keyprint class.json", student.name()),
            "application/json",
            student.to_json().as_bytes(),
        );
        self.turn_status
            .notice("Saved. Hand the file in: it holds your name and your rhythm, and nothing that you wrote.");
    }

    fn remove(self: &Rc<Self>) {
        let Some(index) = self.typist.get() else { return };
        self.give_keyboard(None);
        self.class.borrow_mut().remove_student(index);
        self.status.clear();
        self.changed();
        self.root.find("#class-name").focus().ok();
    }
}
