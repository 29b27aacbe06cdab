//! The live path: key events, time and the host's calls in, an assessment out.

mod learning;
mod probing;
mod reporting;

use super::enrolment::Phase;
use super::host_context::HostContext;
use super::keystroke_buffer::{KeystrokeBuffer, MIN_PAUSE};
use super::matcher::TemplateMatcher;
use super::session::Session;
use super::template_update::TemplateUpdater;
use super::{Reason, SessionSnapshot, State, Strictness, Update};
use crate::Millis;
use crate::context::HostEvent;
use crate::encoder::Encoder;
use crate::keystroke::{BrowserEvent, Capture, NonTypingInput, Stroke};
use crate::profile::Profile;
use std::sync::Arc;

/// After this long without a key, samples that await confirmation are dropped, and so is the partial one.
const PENDING_SAMPLE_TIMEOUT: Millis = Millis(15.0 * 60_000.0);
/// Longer gaps have the effect of this one, which keeps sums of time finite.
const MAX_ELAPSED: Millis = Millis(1e12);

/// Judges one user's typing as it arrives, and keeps their profile up to date.
///
/// ```
/// use keyprint::trust::{Authenticator, State, Strictness};
/// use keyprint::{dataset::simulate::Typist, encoder::Encoder, profile::Profile};
///
/// let mut authenticator = Authenticator::new(Encoder::shipped()?.into(), Profile::default(), Strictness::default());
/// authenticator.enrol();
/// for stroke in Typist::new(1).type_keys(250, 0) {
///     authenticator.push(stroke);
/// }
/// assert_eq!(authenticator.assessment().state, State::Undecided);
/// let stored: Vec<u8> = authenticator.profile().to_bytes();
/// # Ok::<(), keyprint::encoder::EncoderError>(())
/// ```
#[derive(Clone)]
pub struct Authenticator {
    matcher: TemplateMatcher,
    /// What outlasts the page. The other fields do not.
    state: SessionSnapshot,
    capture: Capture,
    buffer: KeystrokeBuffer,
    context: HostContext,
    is_learning: bool,
    /// Whether the sample that is being typed had a flag that blocks a match.
    is_sample_invalid: bool,
    key_count: u64,
    last_press: Option<Millis>,
    /// Whether the host gave a permission after the last key. The gap before the next key then came before that call.
    is_permission_fresh: bool,
}

impl Authenticator {
    /// Creates an authenticator on a stored `profile`, or on `Profile::default()`. Nothing enrols until
    /// [`Authenticator::enrol`].
    pub fn new(encoder: Arc<Encoder>, profile: Profile, strictness: Strictness) -> Self {
        let model = encoder.id().to_owned();
        Self {
            matcher: TemplateMatcher::new(encoder, profile),
            state: SessionSnapshot { model, session: Session::new(strictness), ..SessionSnapshot::default() },
            capture: Capture::default(),
            buffer: KeystrokeBuffer::default(),
            context: HostContext::default(),
            is_learning: true,
            is_sample_invalid: false,
            key_count: 0,
            last_press: None,
            is_permission_fresh: false,
        }
    }

    /// Returns the profile as it stands.
    pub fn profile(&self) -> &Profile {
        self.matcher.profile()
    }

    /// Returns the model that scores.
    pub fn encoder(&self) -> &Arc<Encoder> {
        self.matcher.encoder()
    }

    /// Processes an `event` from a watched field.
    pub fn handle_event(&mut self, event: BrowserEvent) -> Vec<Update> {
        match self.capture.handle_event(event) {
            Some(NonTypingInput::Inserted { character_count }) => self.record_insertion(character_count),
            Some(NonTypingInput::Scripted) => self.raise_flag(Reason::ScriptedEvents),
            Some(NonTypingInput::Composed) => self.raise_flag(Reason::InputMethod),
            None => {}
        }
        let mut updates = Vec::new();
        while let Some(stroke) = self.capture.pop() {
            updates.extend(self.push(stroke));
        }
        updates
    }

    /// Processes the next `stroke`. The gap since the previous press counts as time, as far as
    /// [`Authenticator::advance_time`] has not reported it.
    pub fn push(&mut self, stroke: Stroke) -> Vec<Update> {
        if stroke.key.is_modifier() || !stroke.press.0.is_finite() {
            return Vec::new();
        }
        self.advance_to_press(stroke.press);
        self.key_count += 1;
        self.state.enrolment.record_key(self.state.session.time_since_key());
        self.state.session.record_key();
        self.state.updater.record_key();
        self.state.flags.record_key();
        self.buffer.push(stroke);

        self.detect_replay();
        self.score_due_probe();
        let sample = self.process_due_sample().map(Update::Sample);
        let profile_changed = self.matcher.take_changed().then_some(Update::ProfileChanged);
        [Some(Update::Stroke(stroke)), sample, profile_changed].into_iter().flatten().collect()
    }

    /// Reports `elapsed` time without a key, so that matches, flags and permissions expire. Several calls have the
    /// effect of one with their sum.
    pub fn advance_time(&mut self, elapsed: Millis) {
        self.advance_session_time(elapsed);
        self.advance_permission_time(elapsed);
    }

    /// Starts or continues a first enrolment. It does nothing to a complete profile.
    pub fn enrol(&mut self) {
        if self.profile().is_enrolled() {
            return;
        }
        self.state.enrolment.start_first(self.count_enrolment_samples());
        self.is_permission_fresh = true;
    }

    /// Reports that the typist has just passed a second factor. That ends a mismatch, and lets matching typing be
    /// learned sooner. It never makes a match, and never admits typing that does not match.
    pub fn vouch(&mut self) {
        if !self.profile().is_enrolled() {
            return;
        }
        if !self.state.enrolment.is_active() {
            self.state.enrolment.clear_reason();
            if self.state.session.state() != State::Match {
                self.discard_keys();
            }
        }
        self.state.session.vouch();
        self.state.updater.vouch();
        self.is_permission_fresh = true;
    }

    /// Enrols the next keys as another keyboard of the owner's, whether or not they match the profile. A mismatch ends
    /// only if that completes. Without a complete profile, this is [`Authenticator::enrol`].
    pub fn add_keyboard(&mut self) {
        if !self.profile().is_enrolled() {
            return self.enrol();
        }
        if !self.state.enrolment.is_active() {
            self.state.session.withdraw_match();
            self.discard_keys();
        }
        self.state.enrolment.start_adding_keyboard();
        self.is_permission_fresh = true;
    }

    /// Withdraws the permission to enrol. A first enrolment keeps its samples, and another keyboard's are dropped.
    pub fn cancel_enrolment(&mut self) {
        let phase = self.state.enrolment.phase();
        self.state.enrolment.cancel();
        self.finish_phase(phase);
    }

    /// Drops the evidence for the owner and every permission. The profile and a mismatch stay.
    pub fn end_session(&mut self) {
        self.cancel_enrolment();
        self.state.session.withdraw_match();
        self.state.updater = TemplateUpdater::default();
        if self.profile().is_enrolled() {
            self.discard_keys();
        }
    }

    /// With `is_learning` off, typing is scored but nothing enrols or adapts. No sample spans a change of this setting.
    pub fn set_learning(&mut self, is_learning: bool) {
        if std::mem::replace(&mut self.is_learning, is_learning) != is_learning {
            self.discard_keys();
        }
    }

    /// Sets the host's context `event`, in place of the last one of its kind.
    pub fn set_context(&mut self, event: HostEvent) {
        self.context.set_event(event, self.matcher.profile());
        self.state.session.set_context_evidence(self.context.evidence());
    }

    /// Merges the `stored` copy of the profile, with what other tabs have learned. The session goes on.
    pub fn merge_profile(&mut self, stored: &Profile) {
        let was_enrolled = self.profile().is_enrolled();
        self.matcher.merge(stored);
        if self.profile().is_enrolled() && !was_enrolled {
            self.end_first_enrolment();
        }
    }

    /// Replaces the profile with an imported one, or with `Profile::default()` to forget. The session starts anew.
    pub fn replace_profile(&mut self, profile: Profile) {
        let replacement = Self::new(Arc::clone(self.encoder()), profile, self.state.session.strictness());
        *self = Self { is_learning: self.is_learning, context: std::mem::take(&mut self.context), ..replacement };
        self.context.update_evidence(self.matcher.profile());
        self.state.session.set_context_evidence(self.context.evidence());
    }

    /// Returns the session for the next page, or `None` while there is neither a profile nor any enrolment.
    pub fn create_snapshot(&self) -> Option<SessionSnapshot> {
        if self.profile().galleries().is_empty() && !self.state.enrolment.has_started() {
            return None;
        }
        let mut snapshot = self.state.clone();
        snapshot.session.end_opening();
        snapshot.partial_sample = self.embed_partial_sample();
        if let Some(trace) = self.buffer.create_trace() {
            snapshot.add_recent_trace(trace);
        }
        Some(snapshot)
    }

    /// Continues the session of a `snapshot` that was taken on this profile `elapsed` ago. Of another model's snapshot
    /// only a mismatch is kept.
    pub fn restore_snapshot(&mut self, snapshot: SessionSnapshot, elapsed: Millis) {
        if !snapshot.is_compatible_with(self.encoder()) {
            if snapshot.session.state() == State::Mismatch {
                self.restore_mismatch();
            }
            return;
        }
        let strictness = self.state.session.strictness();
        self.state = snapshot;
        self.buffer = KeystrokeBuffer::default();
        self.is_sample_invalid = false;
        self.last_press = None;
        self.state.session.set_strictness(strictness);
        self.state.session.set_context_evidence(self.context.evidence());
        if self.profile().is_enrolled() && self.state.enrolment.phase() == Phase::First {
            self.end_first_enrolment();
        }
        self.advance_time(elapsed);
    }

    /// Returns whether the session has a mismatch, which [`State::Enrolling`] may hide.
    pub fn has_mismatch(&self) -> bool {
        self.state.session.state() == State::Mismatch
    }

    /// Enters a mismatch, for a session of which nothing else was kept.
    pub fn restore_mismatch(&mut self) {
        self.state.session.restore_mismatch();
    }

    fn advance_to_press(&mut self, press: Millis) {
        if let Some(previous_press) = self.last_press.replace(press) {
            let unreported_gap = press - previous_press - self.state.session.time_since_key();
            self.advance_session_time(unreported_gap);
            if !self.is_permission_fresh {
                self.advance_permission_time(unreported_gap);
            }
            // A recording on another clock has begun.
            if press < previous_press - MIN_PAUSE {
                self.end_segment();
            }
        }
        self.is_permission_fresh = false;
    }

    fn advance_session_time(&mut self, elapsed: Millis) {
        let elapsed = clamp_elapsed(elapsed);
        self.state.session.advance_time(elapsed);
        self.state.flags.advance_time(elapsed);
        let time_since_key = self.state.session.time_since_key();
        if time_since_key >= MIN_PAUSE {
            self.buffer.end_segment();
        }
        if time_since_key >= PENDING_SAMPLE_TIMEOUT && self.profile().is_enrolled() {
            self.discard_keys();
        }
    }

    fn advance_permission_time(&mut self, elapsed: Millis) {
        let elapsed = clamp_elapsed(elapsed);
        let phase = self.state.enrolment.phase();
        self.state.enrolment.advance_time(elapsed);
        self.state.updater.advance_time(elapsed);
        if !self.state.enrolment.is_active() {
            self.finish_phase(phase);
        }
    }

    fn record_insertion(&mut self, character_count: usize) {
        self.state.flags.record_insertion(character_count);
        if self.state.flags.has_large_insertion() {
            self.end_segment();
            self.state.session.withdraw_match();
            self.state.updater.clear_pending_samples();
        }
    }

    fn raise_flag(&mut self, reason: Reason) {
        self.state.flags.raise(reason);
        if reason.blocks_match() {
            self.state.session.withdraw_match();
            self.state.updater.clear_pending_samples();
            self.is_sample_invalid = true;
        }
    }

    fn end_segment(&mut self) {
        self.buffer.end_segment();
        self.state.session.end_opening();
    }

    /// Keeps the keys typed so far out of every later probe and sample.
    fn discard_keys(&mut self) {
        self.end_segment();
        self.buffer.end_sample();
        self.is_sample_invalid = false;
        self.state.partial_sample = None;
        self.state.updater.clear_pending_samples();
    }
}

/// Negative and NaN durations count as none.
fn clamp_elapsed(elapsed: Millis) -> Millis {
    if elapsed.0 > 0.0 { Millis(elapsed.0.min(MAX_ELAPSED.0)) } else { Millis(0.0) }
}
