//! The records of one user and session in one file.

use crate::Millis;
use crate::context::{Event, LocalTime};
use crate::dataset::parse::Direction;
use crate::keystroke::{Key, Stroke, Switch};

/// The records of one session, or of one user if the file defines no sessions.
#[derive(Default)]
pub struct RecordGroup {
    pub user: String,
    pub session: Option<String>,
    /// Whether the user or the session had bytes that are not valid UTF-8.
    pub(super) has_invalid_name: bool,
    /// The time of the first stroke, if it is dated.
    pub start: Option<LocalTime>,
    pub strokes: Vec<Stroke>,
    pub events: Vec<Event>,
    pub screen_changes: Vec<(LocalTime, ScreenState)>,
    /// The start and end of each interval in which the phone was locked.
    pub lock_intervals: Vec<(LocalTime, LocalTime)>,
    /// Pressures from a table with no keys, to be joined to strokes by press time.
    pub touches: Vec<Touch>,
    /// Key-downs and key-ups that are not yet paired into strokes.
    pub(super) key_events: Vec<RawKeyEvent>,
    /// Keys of a latency table that are not yet converted to strokes, in typing order.
    pub(super) latency_records: Vec<LatencyRecord>,
}

/// The state that a phone's screen changed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenState {
    Off,
    On,
    Locked,
    Unlocked,
}

/// The pressure of a touch, from 0 to 1.
pub struct Touch {
    pub time: Millis,
    pub pressure: f32,
}

/// A key-down or a key-up.
pub(super) struct RawKeyEvent {
    /// In the file's unit.
    pub time: f64,
    pub switch: Switch,
    pub direction: Direction,
    pub pressure: Option<f32>,
    pub after_break: bool,
}

/// One key of a latency table. Durations are in the file's unit.
pub(super) struct LatencyRecord {
    /// `None` for a key that is not part of typing. Its latency still counts.
    pub key: Option<Key>,
    pub hold: Option<f64>,
    /// To the next key or from the previous key, depending on the table's latency role.
    pub latency: Option<Latency>,
    pub pressure: Option<f32>,
    pub after_break: bool,
}

/// The duration from the press or the release of one key to the press of the next.
#[derive(Clone, Copy)]
pub(super) struct Latency {
    pub duration: f64,
    pub is_from_release: bool,
}

impl RecordGroup {
    pub(super) fn is_empty(&self) -> bool {
        self.strokes.is_empty()
            && self.events.is_empty()
            && self.screen_changes.is_empty()
            && self.lock_intervals.is_empty()
            && self.touches.is_empty()
    }

    /// Sets `start` to `time`, if that is earlier.
    pub(crate) fn update_start(&mut self, time: Option<LocalTime>) {
        self.start = self.start.into_iter().chain(time).min();
    }

    /// Sorts the strokes by press time, stably.
    pub(crate) fn sort_strokes(&mut self) {
        if !self.strokes.is_sorted_by_key(|stroke| stroke.press) {
            self.strokes.sort_by(|left, right| left.press.0.total_cmp(&right.press.0));
        }
    }

    /// Moves the records of `other` to the end of this group.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.update_start(other.start);
        self.strokes.append(&mut other.strokes);
        self.events.append(&mut other.events);
        self.screen_changes.append(&mut other.screen_changes);
        self.lock_intervals.append(&mut other.lock_intervals);
        self.touches.append(&mut other.touches);
    }
}
