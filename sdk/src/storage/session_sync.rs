//! Shares one session between a user's pages and tabs. Each page reads the entry before it acts, and the last write wins.

use super::Storage;
use super::session_entry::{SessionEntry, SessionRecord};
use crate::clock::compute_elapsed_since;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use keyprint::profile::Profile;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The delay from a key to the write that covers it. A change of state, or the page's unloading, writes at once.
const WRITE_DELAY_MS: u32 = 250;

pub(super) struct SessionSyncState {
    /// Whether the session in memory has changed since it was last read or written.
    pub is_dirty: Cell<bool>,
    entry: Option<SessionEntry>,
    /// Whether the session had a mismatch when it was last read or written.
    had_mismatch: Cell<bool>,
    has_write_failed: Cell<bool>,
    write_timer: RefCell<Option<Timeout>>,
}

impl SessionSyncState {
    pub fn new(user: &str) -> Self {
        Self {
            is_dirty: Cell::default(),
            entry: SessionEntry::open(user),
            had_mismatch: Cell::default(),
            has_write_failed: Cell::default(),
            write_timer: RefCell::default(),
        }
    }
}

impl Storage {
    /// Takes in what other pages have written to the session. Returns false if the stored profile must be read first.
    pub fn refresh_session(self: &Rc<Self>) -> bool {
        if !self.profile.is_loaded.get() || self.get_profile_error().is_some() {
            return false;
        }
        let Some(entry) = &self.session.entry else { return true };
        let Some(change) = entry.read_change() else { return true };
        let lineage = self.profile.lineage.get();
        if change.record.as_ref().and_then(|record| record.lineage) != lineage {
            if !self.has_sync_failed() {
                self.queue_sync();
            }
            return false;
        }
        match entry.acknowledge(change) {
            Some(record) => self.restore_session(record),
            // Another tab has forgotten an enrolment that had stored no sample yet.
            None => self.authenticator.borrow_mut().replace_profile(Profile::default()),
        }
        if self.profile.has_uncommitted_changes.get() {
            self.queue_sync();
        }
        true
    }

    /// Writes the session now, as after a call of the host's or a change of state.
    pub fn write_session(self: &Rc<Self>) {
        self.session.is_dirty.set(true);
        self.flush_session();
    }

    /// Writes the session after `WRITE_DELAY_MS`.
    pub fn schedule_session_write(self: &Rc<Self>) {
        self.session.is_dirty.set(true);
        let storage = Rc::downgrade(self);
        let flush = move || drop(storage.upgrade().inspect(Self::flush_session));
        self.session.write_timer.borrow_mut().get_or_insert_with(|| Timeout::new(WRITE_DELAY_MS, flush));
    }

    /// Writes the session if it has changed.
    pub fn flush_session(self: &Rc<Self>) {
        self.session.write_timer.take();
        if !self.session.is_dirty.get() || !self.refresh_session() || !self.session.is_dirty.take() {
            return;
        }
        let authenticator = self.authenticator.borrow_mut();
        let has_mismatch = authenticator.has_mismatch();
        if self.session.had_mismatch.replace(has_mismatch) != has_mismatch {
            self.queue_sync();
        }
        let Some(entry) = &self.session.entry else { return };
        let Some(snapshot) = authenticator.create_snapshot() else { return entry.remove() };
        let record = SessionRecord {
            lineage: self.profile.lineage.get(),
            wall_time: Date::now(),
            snapshot,
            uncommitted_profile: self.profile.has_uncommitted_changes.get().then(|| authenticator.profile().to_bytes()),
        };
        let has_failed = entry.write(&record).is_err();
        self.session.has_write_failed.set(has_failed);
        self.session.is_dirty.set(has_failed);
    }

    pub(super) fn is_session_write_scheduled(&self) -> bool {
        self.session.write_timer.borrow().is_some()
    }

    pub(super) fn has_session_write_failed(&self) -> bool {
        self.session.has_write_failed.get()
    }

    pub(super) fn remove_session(&self) {
        self.session.entry.iter().for_each(SessionEntry::remove);
        self.session.had_mismatch.set(false);
    }

    /// Reads the entry just after the stored profile, and returns whether it held a newer session of that profile.
    /// `is_profile_new` says that the profile in memory was replaced, and its session with it.
    pub(super) fn load_session(&self, is_profile_new: bool) -> bool {
        let Some(entry) = &self.session.entry else { return false };
        if is_profile_new {
            entry.invalidate();
        }
        let Some(change) = entry.read_change() else { return false };
        let lineage = self.profile.lineage.get();
        match entry.acknowledge(change) {
            Some(record) if record.lineage.is_none() || record.lineage == lineage => {
                self.restore_session(record);
                true
            }
            // The entry was removed or is of another profile, so the session in memory replaces it.
            _ => {
                self.session.is_dirty.set(true);
                false
            }
        }
    }

    fn restore_session(&self, record: SessionRecord) {
        let mut authenticator = self.authenticator.borrow_mut();
        let has_unwritten_mismatch = authenticator.has_mismatch() && !self.session.had_mismatch.get();
        let may_merge = record.lineage.is_some() || !authenticator.profile().is_enrolled();
        let uncommitted_bytes = record.uncommitted_profile.filter(|_| may_merge);
        if let Some(profile) = uncommitted_bytes.and_then(|bytes| Profile::open(&bytes, authenticator.encoder()).ok()) {
            authenticator.merge_profile(&profile);
            self.profile.has_uncommitted_changes.set(true);
        }
        authenticator.restore_snapshot(record.snapshot, compute_elapsed_since(record.wall_time));
        self.session.had_mismatch.set(authenticator.has_mismatch());
        if has_unwritten_mismatch {
            authenticator.restore_mismatch();
        }
        self.session.is_dirty.set(has_unwritten_mismatch);
    }
}
