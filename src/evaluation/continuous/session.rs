//! An authenticator at which recorded typists take turns, on one simulated clock.

use crate::Millis;
use crate::encoder::Encoder;
use crate::keystroke::Stroke;
use crate::profile::Profile;
use crate::trust::{Authenticator, State, Strictness};
use std::sync::Arc;

/// The gap before a new typist's first key. It is shorter than a pause, so no evidence decays.
const HANDOVER_GAP: Millis = Millis(3000.0);

#[derive(Clone)]
pub(super) struct SimulatedSession {
    pub authenticator: Authenticator,
    strictness: Strictness,
    now: Millis,
    /// The offset from the present typist's recorded times to the session's clock.
    time_offset: Option<Millis>,
    next_gap: Millis,
}

impl SimulatedSession {
    pub(crate) fn new(encoder: Arc<Encoder>, profile: Profile, strictness: Strictness) -> Self {
        let authenticator = Authenticator::new(encoder, profile, strictness);
        Self { authenticator, strictness, now: Millis(0.0), time_offset: None, next_gap: HANDOVER_GAP }
    }

    /// Types the next `stroke` of the present recording, and returns the state after it.
    pub(crate) fn press(&mut self, stroke: &Stroke) -> State {
        let after_break = stroke.after_break || self.time_offset.is_none();
        let offset = *self.time_offset.get_or_insert(self.now + self.next_gap - stroke.press);
        self.next_gap = HANDOVER_GAP;
        self.now = stroke.press + offset;
        let release = stroke.release.map(|release| release + offset);
        self.authenticator.push(Stroke { press: self.now, release, after_break, ..*stroke });
        self.authenticator.get_state()
    }

    /// Starts another recording. The iterator types one key at each step, and yields the state after it.
    pub(crate) fn iter_states(&mut self, strokes: &[Stroke]) -> impl Iterator<Item = State> {
        self.time_offset = None;
        strokes.iter().map(|stroke| self.press(stroke))
    }

    /// Types all of another recording, and returns the state after it.
    pub(crate) fn type_all(&mut self, strokes: &[Stroke]) -> State {
        self.iter_states(strokes).for_each(drop);
        self.authenticator.get_state()
    }

    /// Lets `duration` pass before the next recording.
    pub(crate) fn wait(&mut self, duration: Millis) {
        self.authenticator.advance_time(duration);
        self.next_gap = duration;
    }

    /// Loads a new page, which gets only what the SDK stores: the profile and the session's snapshot.
    pub(crate) fn navigate(&mut self) {
        let (encoder, profile) = (Arc::clone(self.authenticator.encoder()), self.authenticator.profile().clone());
        let snapshot = self.authenticator.create_snapshot();
        self.authenticator = Authenticator::new(encoder, profile, self.strictness);
        if let Some(snapshot) = snapshot {
            self.authenticator.restore_snapshot(snapshot, Millis(0.0));
        }
    }
}
