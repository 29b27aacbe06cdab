//! The session's entry in `localStorage`. Unlike IndexedDB, that can be written as a page unloads.

use keyprint::trust::SessionSnapshot;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// Changes with the serialised form of [`SessionRecord`]. An entry of another version is ignored.
const VERSION: u8 = 1;

/// What the entry holds.
#[derive(Serialize, Deserialize)]
pub(super) struct SessionRecord {
    /// The lineage of the stored profile that the session is about, or `None` if none was stored yet.
    pub lineage: Option<u32>,
    /// `Date.now()` when the snapshot was taken.
    pub wall_time: f64,
    pub snapshot: SessionSnapshot,
    /// The profile's bytes while IndexedDB has not committed them, so that a navigation loses no sample.
    pub uncommitted_profile: Option<Vec<u8>>,
}

/// A value of the entry that this page has neither written nor acknowledged.
pub(super) struct EntryChange {
    value: JsValue,
    /// `None` if the entry was removed, or does not decode.
    pub record: Option<SessionRecord>,
}

pub(super) struct SessionEntry {
    key: String,
    storage: web_sys::Storage,
    /// Kept in JavaScript, so that the check before each key copies nothing.
    acknowledged_value: RefCell<JsValue>,
}

#[wasm_bindgen]
extern "C" {
    type RawStorage;
    #[wasm_bindgen(method, catch, js_name = getItem)]
    fn get_item(this: &RawStorage, key: &str) -> Result<JsValue, JsValue>;
}

impl SessionEntry {
    /// Returns `None` where there is no `localStorage`, or it is blocked.
    pub fn open(user: &str) -> Option<Self> {
        let storage = web_sys::window()?.local_storage().ok().flatten()?;
        Some(Self { key: format!("keyprint:session:{user}"), storage, acknowledged_value: RefCell::new(JsValue::NULL) })
    }

    pub fn read_change(&self) -> Option<EntryChange> {
        let value = self.read_value()?;
        (value != *self.acknowledged_value.borrow()).then(|| EntryChange { record: decode_record(&value), value })
    }

    /// Marks `change` as handled, and returns its record.
    pub fn acknowledge(&self, change: EntryChange) -> Option<SessionRecord> {
        self.acknowledged_value.replace(change.value);
        change.record
    }

    /// Makes the next [`SessionEntry::read_change`] return the entry, if there is one.
    pub fn invalidate(&self) {
        self.acknowledged_value.replace(JsValue::NULL);
    }

    /// Writes `record`. If that fails, the outdated entry is removed.
    pub fn write(&self, record: &SessionRecord) -> Result<(), JsValue> {
        let bytes = postcard::to_extend(record, vec![VERSION]).expect("a vector has room, and every length is known");
        let text: String = bytes.into_iter().map(char::from).collect();
        self.storage.set_item(&self.key, &text).inspect_err(|_| self.remove())?;
        self.acknowledged_value.replace(text.into());
        Ok(())
    }

    pub fn remove(&self) {
        drop(self.storage.remove_item(&self.key));
        self.invalidate();
    }

    fn read_value(&self) -> Option<JsValue> {
        self.storage.unchecked_ref::<RawStorage>().get_item(&self.key).ok()
    }
}

/// The entry has one Latin-1 character for each byte.
fn decode_record(value: &JsValue) -> Option<SessionRecord> {
    let bytes: Vec<u8> =
        value.as_string()?.chars().map(|character| u8::try_from(character).ok()).collect::<Option<_>>()?;
    postcard::from_bytes(bytes.strip_prefix(&[VERSION])?).ok()
}
