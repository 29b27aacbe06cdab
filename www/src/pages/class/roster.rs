//! Who is in the class: joining, handing in files, and erasing.

use super::Page;
use super::messages::describe_error;
use crate::ui::{self, Control, Dropped, el};
use js_sys::Uint8Array;
use keyprint::classroom::{AddOutcome, Class, ClassError, Student, StudentStatus};
use keyprint::dataset::simulate::Typist;
use keyprint::encoder::SAMPLE_KEYS;
use std::rc::Rc;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::File;

const SIMULATED_AT_ONCE: usize = 8;
/// How many refused files a message names.
const LISTED: usize = 8;

/// A dropped file's path, and its outcome or the text of its error.
type FileOutcome = (String, Result<AddOutcome, String>);

impl Page {
    pub(super) fn mount_roster(self: &Rc<Self>) {
        let [joining, dropping, simulating, erasing] = [(); 4].map(|()| self.clone());
        let name = Control::text("Name");
        name.el.find("input").attr("id", "class-name").attr("maxlength", &Student::MAX_NAME_CHARS.to_string());
        let form = self.root.find("#class-join");
        form.prepend_with_node_1(&name.el).ok();
        form.on("submit", move |event| {
            event.prevent_default();
            match joining.join(&name.value()) {
                Ok(()) => name.set(String::new()),
                Err(error) => joining.status.error(&format!("Can't join: {}.", describe_error(&error))),
            }
        });
        self.root.find("#class-drop").child(&ui::drop_zone(
            "Or drop everyone's files here, or a folder or zip of them",
            true,
            move |files| {
                spawn_local(dropping.clone().import_submission(files));
            },
        ));
        let simulate = ui::button("Add simulated classmates", move || {
            simulating.status.clear();
            if let Err(error) = simulating.simulate() {
                simulating.status.error(&format!("Can't add more: {}.", describe_error(&error)));
            }
            simulating.changed();
        });
        let erase = ui::button("Erase the class", move || erasing.erase()).class("danger", true);
        self.root.find("#class-actions").child(&simulate).child(&erase);
    }

    pub(super) fn show_roster(self: &Rc<Self>) {
        let class = self.class.borrow();
        let count = class.students().len();
        self.root.find("#class-size").visible(count > 0).text(&count.to_string());
        let buttons = class.students().iter().enumerate().map(|(index, student)| {
            let page = self.clone();
            let button = ui::button(student.name(), move || page.give_keyboard(Some(index)));
            button.attr("aria-pressed", &(self.typist.get() == Some(index)).to_string());
            match student.get_status(&self.encoder) {
                StudentStatus::Ready => button,
                StudentStatus::Incomplete => button.child(&el("span.badge").text("not finished")),
                StudentStatus::ModelMismatch => button.child(&el("span.badge").text("other model")),
            }
        });
        self.root.find("#class-roster").clear().visible(count > 0).children(buttons);
    }

    fn join(self: &Rc<Self>, name: &str) -> Result<(), ClassError> {
        let student = Student::new(name, &self.encoder)?;
        let (AddOutcome::Added(index) | AddOutcome::Merged(index)) = self.class.borrow_mut().add_student(student)?;
        self.status.clear();
        self.changed();
        self.give_keyboard(Some(index));
        Ok(())
    }

    fn simulate(&self) -> Result<(), ClassError> {
        let mut class = self.class.borrow_mut();
        let format_name = |number: u64| format!("Simulated {number}");
        let is_unused = |&number: &u64| class.students().iter().all(|student| student.name() != format_name(number));
        for number in (1..).filter(is_unused).take(SIMULATED_AT_ONCE).collect::<Vec<_>>() {
            let strokes = Typist::new(number).type_keys(Student::TARGET_SAMPLES * SAMPLE_KEYS, number);
            class.add_student(Student::new_simulated(&format_name(number), &strokes, &self.encoder)?)?;
        }
        Ok(())
    }

    fn erase(self: &Rc<Self>) {
        self.erasures.set(self.erasures.get() + 1);
        self.give_keyboard(None);
        self.class.take();
        self.root.find("#class-name").set_value("");
        self.status
            .notice("The class is erased from this browser. Files that people saved are still where they put them.");
        self.changed();
    }

    async fn import_submission(self: Rc<Self>, files: Vec<Dropped>) {
        if files.len() > Class::MAX_FILES {
            let error = ClassError::TooManyFiles { max_files: Class::MAX_FILES, actual: files.len() };
            return self.status.error(&format!("Nothing was added: {}.", describe_error(&error)));
        }
        let erasures = self.erasures.get();
        let mut outcomes = Vec::new();
        for (done, Dropped { path, file }) in files.iter().enumerate() {
            self.status.loading("Reading the files…", Some(done as f64 / files.len() as f64));
            let bytes = read(file).await;
            if self.erasures.get() != erasures {
                return;
            }
            match bytes {
                Ok(bytes) => {
                    let imported = self.class.borrow_mut().import_submission(path, &bytes, &self.encoder).into_iter();
                    outcomes.extend(
                        imported.map(|(path, outcome)| (path, outcome.map_err(|error| describe_error(&error)))),
                    );
                }
                Err(error) => outcomes.push((path.clone(), Err(error))),
            }
        }
        self.report(&outcomes);
        self.changed();
    }

    fn report(&self, outcomes: &[FileOutcome]) {
        let count = |predicate: fn(&AddOutcome) -> bool| {
            outcomes.iter().filter(|(_, it)| it.as_ref().is_ok_and(predicate)).count()
        };
        let mut lines = vec![format!("People added: {}.", count(|outcome| matches!(outcome, AddOutcome::Added(_))))];
        if let copies @ 1.. = count(|outcome| matches!(outcome, AddOutcome::Merged(_))) {
            lines.push(format!("Files of people who were already in, counted once: {copies}."));
        }
        let refuse =
            |(path, outcome): &FileOutcome| Some(format!("{path} was not added: {}.", outcome.as_ref().err()?));
        let refused: Vec<_> = outcomes.iter().filter_map(refuse).collect();
        lines.extend(refused.iter().take(LISTED).cloned());
        if refused.len() > LISTED {
            lines.push(format!("Files not added, in all: {}.", refused.len()));
        }
        let class = self.class.borrow();
        let left_out =
            class.students().iter().filter(|student| student.get_status(&self.encoder) != StudentStatus::Ready).count();
        if left_out > 0 {
            lines
                .push(format!("People marked above who are not in the results: {left_out}. Choose a name to see why."));
        }
        if refused.is_empty() { self.status.notice(&lines.join("\n")) } else { self.status.error(&lines.join("\n")) }
    }
}

async fn read(file: &File) -> Result<Vec<u8>, String> {
    if file.size() > Class::MAX_UPLOAD_BYTES as f64 {
        return Err(describe_error(&ClassError::FileTooLarge { max_bytes: Class::MAX_UPLOAD_BYTES }));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "the browser could not read it")?;
    Ok(Uint8Array::new(&buffer).to_vec())
}
