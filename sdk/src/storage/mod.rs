//! Keeps an authenticator and the browser's storage in step, across pages and tabs and through failures.

mod database;
mod profile_sync;
mod session_entry;
mod session_sync;

pub(crate) use database::request_persistence;

use crate::clock::ClockedAuthenticator;
use gloo_events::EventListener;
use keyprint::profile::ProfileError;
use keyprint::trust::Reason;
use profile_sync::ProfileSyncState;
use session_sync::SessionSyncState;
use std::rc::{Rc, Weak};
use web_sys::{BroadcastChannel, EventTarget};

/// One user's stored profile and session, as one page knows them.
pub(crate) struct Storage {
    user: String,
    authenticator: Rc<ClockedAuthenticator>,
    /// Called when the assessment may have changed.
    on_change: Box<dyn Fn()>,
    profile: ProfileSyncState,
    session: SessionSyncState,
    /// Tells other tabs that the stored profile has changed.
    channel: Option<BroadcastChannel>,
    _listeners: Vec<EventListener>,
}

impl Storage {
    pub fn new(user: &str, authenticator: Rc<ClockedAuthenticator>, on_change: impl Fn() + 'static) -> Rc<Self> {
        Rc::new_cyclic(|storage: &Weak<Self>| {
            let listen = |target: &EventTarget, event_type, handle: fn(&Rc<Self>)| {
                let storage = storage.clone();
                EventListener::new(target, event_type, move |_| drop(storage.upgrade().inspect(handle)))
            };
            let channel = BroadcastChannel::new(&format!("keyprint:{user}")).ok();
            let mut listeners: Vec<_> =
                channel.iter().map(|channel| listen(channel, "message", Self::queue_sync)).collect();
            if let Some(window) = web_sys::window() {
                listeners.extend([
                    // A page in the back-forward cache may have missed messages.
                    listen(&window, "pageshow", Self::queue_sync),
                    listen(&window, "pagehide", Self::flush_session),
                    listen(&window, "visibilitychange", Self::flush_session),
                    listen(&window, "storage", |storage| (storage.on_change)()),
                ]);
            }
            Self {
                user: user.to_owned(),
                authenticator,
                on_change: Box::new(on_change),
                profile: ProfileSyncState::default(),
                session: SessionSyncState::new(user),
                channel,
                _listeners: listeners,
            }
        })
    }

    /// Iterates over the storage's faults, as reasons for an assessment.
    pub fn iter_reasons(&self) -> impl Iterator<Item = Reason> {
        let profile_reason = self.get_profile_error().map(|error| match error {
            ProfileError::NewerFormat { .. } => Reason::ProfileTooNew,
            _ => Reason::ProfileDamaged,
        });
        let is_unavailable = self.has_sync_failed() || self.has_session_write_failed();
        profile_reason.into_iter().chain(is_unavailable.then_some(Reason::StorageUnavailable))
    }

    /// Tries again to store what could not be stored.
    pub fn retry(self: &Rc<Self>) {
        if self.has_sync_failed() {
            self.queue_sync();
        }
        self.flush_session();
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.channel.iter().for_each(BroadcastChannel::close);
    }
}
