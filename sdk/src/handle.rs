//! The authenticator as a page holds it.

use crate::capture::Recorder;
use crate::clock::ClockedAuthenticator;
use crate::events::Subscribers;
use crate::storage::{Storage, request_persistence};
use crate::{Capture, Error, Event, Subscription};
use gloo_timers::callback::Interval;
use keyprint::context::HostEvent;
use keyprint::encoder::Encoder;
use keyprint::keystroke::{BrowserEvent, Stroke};
use keyprint::profile::Profile;
use keyprint::trust::{Assessment, Authenticator, State, Strictness, Update};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Arc, OnceLock};
use web_sys::Element;

/// How often a page reports what has expired, and retries failed writes.
const POLL_INTERVAL_MS: u32 = 5000;

/// The options of [`Keyprint::load`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The host's identifier of the person. Each user has a separate profile and session.
    pub user: String,
    /// The target false-match rate.
    pub strictness: Strictness,
    /// Whether the profile and the session are stored in the browser, or kept only in memory.
    pub persist: bool,
}

impl Options {
    /// Creates the default options for `user`.
    pub fn new(user: impl Into<String>) -> Self {
        Self { user: user.into(), strictness: Strictness::default(), persist: true }
    }
}

/// Judges one user's typing in the elements that it watches. Clones share one authenticator.
#[derive(Clone)]
pub struct Keyprint(Rc<Inner>);

struct Inner {
    authenticator: Rc<ClockedAuthenticator>,
    storage: Option<Rc<Storage>>,
    recorder: Rc<Recorder>,
    subscribers: Subscribers,
    last_published: RefCell<Option<Assessment>>,
    has_requested_persistence: Cell<bool>,
    _poll_timer: Option<Interval>,
}

impl Keyprint {
    /// Opens the user's stored profile and session. A storage fault is a reason in the assessment, and no error.
    ///
    /// # Errors
    ///
    /// Fails if [`Options::user`] is empty, or the model can't be loaded.
    pub async fn load(options: Options) -> Result<Self, Error> {
        if options.user.is_empty() {
            return Err(Error::EmptyUser);
        }
        let authenticator = Authenticator::new(load_shipped_encoder()?, Profile::default(), options.strictness);
        let authenticator = Rc::new(ClockedAuthenticator::new(authenticator));
        let keyprint = Self(Rc::new_cyclic(|inner: &Weak<Inner>| {
            let bind = |method: fn(&Self)| {
                let inner = inner.clone();
                move || drop(inner.upgrade().map(Self).inspect(method))
            };
            let on_storage_change = bind(Self::refresh_and_publish);
            let weak_inner = inner.clone();
            Inner {
                storage: options
                    .persist
                    .then(|| Storage::new(&options.user, Rc::clone(&authenticator), on_storage_change)),
                authenticator,
                recorder: Recorder::new(move |event| {
                    weak_inner.upgrade().map(Self).inspect(|keyprint| keyprint.handle_event(event));
                }),
                subscribers: Subscribers::default(),
                last_published: RefCell::default(),
                has_requested_persistence: Cell::default(),
                // A timer would keep a Node process alive.
                _poll_timer: web_sys::window().map(|_| Interval::new(POLL_INTERVAL_MS, bind(Self::poll))),
            }
        }));
        keyprint.synchronise().await;
        Ok(keyprint)
    }

    /// Listens to `root` and the fields inside it, now or later, until the result is dropped.
    pub fn watch(&self, root: &Element) -> Capture {
        self.0.recorder.capture(root)
    }

    /// Processes recorded `strokes` as if they had just been typed.
    pub fn feed(&self, strokes: &[Stroke]) {
        self.refresh_session();
        let mut events = Vec::new();
        let mut authenticator = self.0.authenticator.borrow_mut();
        for &stroke in strokes {
            let previous_state = authenticator.get_state();
            let updates = authenticator.push(stroke);
            events.extend(self.convert_updates(updates, &authenticator));
            if authenticator.get_state() != previous_state {
                events.extend(self.create_assessment_event(&authenticator));
            }
        }
        drop(authenticator);
        self.0.storage.iter().for_each(Storage::write_session);
        self.publish(events);
    }

    /// See [`Authenticator::enrol`]. It does nothing while a stored profile can't be opened, since that must not be lost.
    pub fn enrol(&self) {
        self.permit_enrolment(Authenticator::enrol);
    }

    /// See [`Authenticator::add_keyboard`]. It does nothing while a stored profile can't be opened.
    pub fn add_keyboard(&self) {
        self.permit_enrolment(Authenticator::add_keyboard);
    }

    /// See [`Authenticator::cancel_enrolment`].
    pub fn cancel_enrolment(&self) {
        self.update(Authenticator::cancel_enrolment);
    }

    /// See [`Authenticator::vouch`].
    pub fn vouch(&self) {
        self.update(Authenticator::vouch);
    }

    /// See [`Authenticator::end_session`].
    pub fn end_session(&self) {
        self.update(Authenticator::end_session);
    }

    /// See [`Authenticator::set_learning`].
    pub fn set_learning(&self, is_learning: bool) {
        self.update(|authenticator| authenticator.set_learning(is_learning));
    }

    /// See [`Authenticator::set_context`].
    pub fn set_context(&self, event: HostEvent) {
        self.update(|authenticator| authenticator.set_context(event));
    }

    /// Returns the verdict on the present typist, with the storage's faults among its reasons.
    pub fn assessment(&self) -> Assessment {
        self.refresh_session();
        self.inspect(|authenticator| self.create_assessment(authenticator))
    }

    /// Calls `subscriber` with each event, until the result is dropped.
    pub fn subscribe(&self, subscriber: impl FnMut(&Event) + 'static) -> Subscription {
        self.0.subscribers.add(subscriber)
    }

    /// Calls `read` with the engine's authenticator. `read` must not call this `Keyprint`.
    pub fn inspect<T>(&self, read: impl FnOnce(&Authenticator) -> T) -> T {
        read(&self.0.authenticator.borrow_mut())
    }

    /// Returns the profile, with whatever other tabs have learned, as bytes for [`Keyprint::import`].
    ///
    /// # Errors
    ///
    /// Fails if there is no sample yet, or the stored profile can't be opened.
    pub async fn export(&self) -> Result<Vec<u8>, Error> {
        self.synchronise().await;
        if let Some(error) = self.0.storage.as_ref().and_then(|storage| storage.get_profile_error()) {
            return Err(error.into());
        }
        self.inspect(|authenticator| match authenticator.profile() {
            profile if profile.galleries().is_empty() => Err(Error::NotEnrolled),
            profile => Ok(profile.to_bytes()),
        })
    }

    /// Replaces the profile with the exported `bytes`, and starts a new session.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, unless all of `bytes` is valid.
    pub async fn import(&self, bytes: &[u8]) -> Result<(), Error> {
        let profile = self.inspect(|authenticator| Profile::open(bytes, authenticator.encoder()))?;
        self.request_persistence_once();
        self.replace_profile(profile).await;
        Ok(())
    }

    /// Removes the profile and the session from memory, from storage and from other tabs.
    ///
    /// # Errors
    ///
    /// Fails if storage could not be reached.
    pub async fn forget(&self) -> Result<(), Error> {
        self.replace_profile(Profile::default()).await;
        let has_failed = self.0.storage.as_ref().is_some_and(|storage| storage.has_sync_failed());
        if has_failed { Err(Error::StorageUnavailable) } else { Ok(()) }
    }

    async fn replace_profile(&self, profile: Profile) {
        self.0.storage.iter().for_each(|storage| storage.prepare_overwrite());
        self.update(|authenticator| authenticator.replace_profile(profile));
        self.synchronise().await;
    }

    async fn synchronise(&self) {
        if let Some(storage) = &self.0.storage {
            storage.synchronise().await;
        }
    }

    fn refresh_session(&self) {
        self.0.storage.as_ref().map(Storage::refresh_session);
    }

    fn poll(&self) {
        self.0.storage.iter().for_each(Storage::retry);
        self.refresh_and_publish();
    }

    fn refresh_and_publish(&self) {
        self.refresh_session();
        self.publish(Vec::new());
    }

    fn permit_enrolment(&self, permit: fn(&mut Authenticator)) {
        if self.0.storage.as_ref().is_some_and(|storage| storage.get_profile_error().is_some()) {
            return;
        }
        if self.assessment().state == State::Unenrolled {
            self.request_persistence_once();
        }
        self.update(permit);
    }

    fn request_persistence_once(&self) {
        if self.0.storage.is_some() && !self.0.has_requested_persistence.replace(true) {
            request_persistence();
        }
    }

    /// Applies a call of the host's, and stores its effect before a redirect can follow.
    fn update(&self, update: impl FnOnce(&mut Authenticator)) {
        self.refresh_session();
        update(&mut self.0.authenticator.borrow_mut());
        self.0.storage.iter().for_each(Storage::write_session);
        self.publish(Vec::new());
    }

    fn handle_event(&self, event: BrowserEvent) {
        self.refresh_session();
        let mut authenticator = self.0.authenticator.borrow_mut();
        let previous_state = authenticator.get_state();
        let updates = authenticator.handle_event(event);
        let events = self.convert_updates(updates, &authenticator);
        let has_state_changed = authenticator.get_state() != previous_state;
        drop(authenticator);
        match &self.0.storage {
            Some(storage) if has_state_changed => storage.write_session(),
            Some(storage) if !events.is_empty() || !matches!(event, BrowserEvent::Blur) => {
                storage.schedule_session_write()
            }
            _ => {}
        }
        self.publish(events);
    }

    fn convert_updates(&self, updates: Vec<Update>, authenticator: &Authenticator) -> Vec<Event> {
        let mut events = Vec::new();
        for update in updates {
            match update {
                Update::Stroke(stroke) => events.push(Event::Stroke(stroke, authenticator.get_input_kind())),
                Update::Sample(sample) => events.push(Event::Sample(sample)),
                Update::ProfileChanged => self.0.storage.iter().for_each(Storage::store_profile),
            }
        }
        events
    }

    fn create_assessment(&self, authenticator: &Authenticator) -> Assessment {
        let mut assessment = authenticator.assessment();
        assessment.reasons.extend(self.0.storage.iter().flat_map(|storage| storage.iter_reasons()));
        assessment.reasons.sort_unstable();
        assessment
    }

    /// Returns an event for the assessment, if it differs from the last one published.
    fn create_assessment_event(&self, authenticator: &Authenticator) -> Option<Event> {
        let assessment = self.create_assessment(authenticator);
        let previous = self.0.last_published.replace(Some(assessment.clone()));
        (previous.as_ref() != Some(&assessment)).then_some(Event::Assessment(assessment))
    }

    /// Dispatches `events`, and then the assessment if it has changed.
    fn publish(&self, mut events: Vec<Event>) {
        events.extend(self.inspect(|authenticator| self.create_assessment_event(authenticator)));
        self.0.subscribers.dispatch(events);
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.storage.iter().for_each(Storage::flush_session);
    }
}

/// Returns the embedded model, which is loaded once for the whole page.
///
/// # Errors
///
/// Fails if the embedded file is damaged.
pub fn load_shipped_encoder() -> Result<Arc<Encoder>, Error> {
    static ENCODER: OnceLock<Arc<Encoder>> = OnceLock::new();
    if let Some(encoder) = ENCODER.get() {
        return Ok(Arc::clone(encoder));
    }
    let encoder = Encoder::shipped()?;
    Ok(Arc::clone(ENCODER.get_or_init(|| encoder.into())))
}
