//! Merges the profile in memory with the one in IndexedDB.

use super::Storage;
use super::database::{Connection, ProfileRecord};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Promise};
use keyprint::profile::{Profile, ProfileError};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

/// A request that is queued behind another tab's blocked upgrade gets no answer, so no caller waits longer than this.
const STORAGE_TIMEOUT_MS: u32 = 5000;

#[derive(Default)]
pub(super) struct ProfileSyncState {
    /// The lineage of the last record that was read or written.
    pub lineage: Cell<Option<u32>>,
    /// Whether the profile in memory is known to descend from the stored one. A session applies only then.
    pub is_loaded: Cell<bool>,
    /// Whether the profile in memory has changes that no transaction has committed.
    pub has_uncommitted_changes: Cell<bool>,
    /// Whether the profile in memory was imported or forgotten, and must replace the stored one.
    must_overwrite: Cell<bool>,
    error: Cell<Option<ProfileError>>,
    has_failed: Cell<bool>,
    /// Resolves when the last queued sync has ended. Syncs run one after another.
    last_sync: RefCell<Option<Promise>>,
    is_sync_queued: Cell<bool>,
}

impl Storage {
    /// Returns why the stored profile can't be opened. It then stays unchanged until `forget()` or `import()`.
    pub fn get_profile_error(&self) -> Option<ProfileError> {
        self.profile.error.get()
    }

    /// Returns whether the last sync failed or timed out.
    pub fn has_sync_failed(&self) -> bool {
        self.profile.has_failed.get()
    }

    /// Makes the next sync replace the stored profile with the one in memory, and removes the stored session.
    pub fn prepare_overwrite(&self) {
        self.profile.must_overwrite.set(true);
        self.profile.is_loaded.set(false);
        self.profile.error.set(None);
        self.remove_session();
    }

    /// Stores what the profile in memory has learned.
    pub fn store_profile(self: &Rc<Self>) {
        self.profile.has_uncommitted_changes.set(true);
        self.queue_sync();
    }

    /// Queues a sync, which reads the stored profile and writes back the merge, unless one is queued already.
    pub fn queue_sync(self: &Rc<Self>) {
        if self.profile.is_sync_queued.replace(true) {
            return;
        }
        let storage = Rc::clone(self);
        let previous_sync = self.profile.last_sync.take();
        self.profile.last_sync.replace(Some(future_to_promise(async move {
            if let Some(previous_sync) = previous_sync {
                JsFuture::from(previous_sync).await?;
            }
            storage.profile.is_sync_queued.set(false);
            storage.profile.has_failed.set(storage.run_sync().await.is_err());
            if !storage.is_session_write_scheduled() {
                storage.flush_session();
            }
            (storage.on_change)();
            Ok(JsValue::TRUE)
        })));
    }

    /// Runs a sync. One that exceeds the timeout counts as failed, but continues and takes effect when it can.
    pub async fn synchronise(self: &Rc<Self>) {
        self.queue_sync();
        let mut timer = None;
        let timeout = Promise::new(&mut |resolve, _| {
            timer = Some(Timeout::new(STORAGE_TIMEOUT_MS, move || drop(resolve.call0(&JsValue::NULL))));
        });
        let race = Promise::race(&self.profile.last_sync.borrow().iter().chain([&timeout]).collect::<Array>());
        if JsFuture::from(race).await != Ok(JsValue::TRUE) {
            self.profile.has_failed.set(true);
            (self.on_change)();
        }
        drop(timer);
    }

    async fn run_sync(self: &Rc<Self>) -> Result<(), JsValue> {
        let has_galleries = || !self.authenticator.borrow_mut().profile().galleries().is_empty();
        let Some(connection) = Connection::open(has_galleries()).await? else {
            // Whatever is to be stored by now needs a database, and the next sync creates it.
            let must_overwrite = self.profile.must_overwrite.get();
            if self.compute_record(None).is_some() {
                self.profile.must_overwrite.set(must_overwrite);
                self.queue_sync();
            }
            self.finish_sync(None);
            return Ok(());
        };
        let must_overwrite = Cell::new(false);
        let mut has_written = false;
        let commit = connection.update_record(&self.user, |stored| {
            must_overwrite.set(self.profile.must_overwrite.get());
            let record = self.compute_record(stored);
            has_written = record.as_ref() != stored;
            record
        });
        let record =
            commit.await.inspect_err(|_| self.profile.must_overwrite.update(|again| again || must_overwrite.get()))?;
        self.finish_sync(record.map(|record| record.lineage));
        match &self.channel {
            Some(channel) if has_written => channel.post_message(&JsValue::NULL),
            _ => Ok(()),
        }
    }

    fn finish_sync(&self, lineage: Option<u32>) {
        let is_current = !self.profile.is_sync_queued.get();
        let had_uncommitted_changes = is_current && self.profile.has_uncommitted_changes.take();
        if self.profile.lineage.replace(lineage) != lineage || had_uncommitted_changes {
            self.session.is_dirty.set(true);
        }
        self.profile.is_loaded.set(!self.profile.must_overwrite.get());
    }

    /// Takes the `stored` record into memory, unless it is to be overwritten, and returns what should be stored.
    fn compute_record(self: &Rc<Self>, stored: Option<&ProfileRecord>) -> Option<ProfileRecord> {
        if self.profile.must_overwrite.take() {
            return self.create_record(None);
        }
        let lineage = stored.map(|record| record.lineage);
        let known_lineage = self.profile.lineage.replace(lineage);
        let mut authenticator = self.authenticator.borrow_mut();
        let opened = stored
            .map_or_else(|| Ok(Profile::default()), |record| Profile::open(&record.profile, authenticator.encoder()));
        self.profile.error.set(opened.as_ref().err().copied());
        let Ok(profile) = opened else {
            authenticator.replace_profile(Profile::default());
            return stored.cloned();
        };
        // Nothing that grew from a forgotten or replaced record is stored again, and an enrolment that did not know of a
        // complete profile never enters it.
        let descends_from_stored = known_lineage == lineage || known_lineage.is_none() && !profile.is_enrolled();
        if descends_from_stored {
            authenticator.merge_profile(&profile);
        } else {
            authenticator.replace_profile(profile);
        }
        drop(authenticator);
        let has_session = self.load_session(!descends_from_stored);
        if !has_session && !descends_from_stored && stored.is_some_and(|record| record.mismatch) {
            self.authenticator.borrow_mut().restore_mismatch();
        }
        self.create_record(lineage)
    }

    /// Serialises the profile in memory under `lineage`, or under a new one. An empty profile has no record.
    fn create_record(&self, lineage: Option<u32>) -> Option<ProfileRecord> {
        let authenticator = self.authenticator.borrow_mut();
        let draw_lineage = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let profile = Some(authenticator.profile()).filter(|profile| !profile.galleries().is_empty())?;
        Some(ProfileRecord {
            lineage: lineage.unwrap_or_else(draw_lineage),
            profile: profile.to_bytes(),
            mismatch: authenticator.has_mismatch(),
        })
    }
}
