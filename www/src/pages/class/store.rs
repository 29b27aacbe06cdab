//! Keeps the class through a reload, in the tab's session storage: each person's file, under their index.

use super::messages::describe_error;
use crate::ui::window;
use keyprint::classroom::{Class, Student};
use keyprint::encoder::Encoder;
use wasm_bindgen::JsValue;
use web_sys::Storage;

fn storage() -> Result<Storage, JsValue> {
    window().session_storage()?.ok_or(JsValue::NULL)
}

fn key(index: usize) -> String {
    format!("keyprint-class-{index}")
}

/// The class as it was saved, and the cause for each person who could not be opened.
pub fn load(encoder: &Encoder) -> (Class, Vec<String>) {
    let (mut class, mut errors) = (Class::default(), Vec::new());
    let Ok(storage) = storage() else { return (class, errors) };
    for file in (0..Class::MAX_STUDENTS).filter_map(|index| storage.get_item(&key(index)).ok()?) {
        if let Err(error) = Student::from_json(&file, encoder).and_then(|student| class.add_student(student)) {
            errors.push(format!("A person kept in this tab could not be opened: {}.", describe_error(&error)));
        }
    }
    (class, errors)
}

/// Replaces what is kept. Unused keys are removed first, so that erasing works even where storage is full.
pub fn save(class: &Class) -> Result<(), JsValue> {
    let storage = storage()?;
    (class.students().len()..Class::MAX_STUDENTS).try_for_each(|index| storage.remove_item(&key(index)))?;
    class
        .students()
        .iter()
        .enumerate()
        .try_for_each(|(index, student)| storage.set_item(&key(index), &student.to_json()))
}
