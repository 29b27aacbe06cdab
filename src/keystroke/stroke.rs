//! One press and release of a key.

use super::Key;
use crate::Millis;
use serde::{Deserialize, Serialize};

/// One press of a key. A run of strokes is always in press order.
///
/// Strokes spell out the text, so they are never stored or logged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// The position of the key.
    pub key: Key,
    /// The time of the press, on any clock.
    pub press: Millis,
    /// The time of the release, or `None` if the keyboard reported none.
    pub release: Option<Millis>,
    /// From 0 to 1, on touch screens that report it.
    pub pressure: Option<f32>,
    /// Whether the time since the previous stroke is no latency: focus left, a shortcut ran, or a session began.
    pub after_break: bool,
}

impl Stroke {
    /// Creates a stroke with no pressure and no break before it.
    pub fn new(key: Key, press: Millis, release: Option<Millis>) -> Self {
        Self { key, press, release, pressure: None, after_break: false }
    }

    /// Returns the time from press to release, or `None` if the release is missing or precedes the press.
    pub fn hold(&self) -> Option<Millis> {
        self.release.filter(|&release| release >= self.press).map(|release| release - self.press)
    }
}

/// The kind of keyboard. Samples of different kinds are never compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    /// Keys with measured holds.
    Physical,
    /// No releases, or holds near zero: only the intervals between presses count.
    Soft,
}

impl InputKind {
    pub(crate) const ALL: [Self; 2] = [Self::Physical, Self::Soft];

    /// A shorter hold is synthesised by the keyboard's software.
    const MIN_PHYSICAL_HOLD: Millis = Millis(20.0);

    /// Classifies `strokes`: physical if at least half of the non-modifier keys have a measured hold.
    pub fn of(strokes: &[Stroke]) -> Self {
        let iter_typing_keys = || strokes.iter().filter(|stroke| !stroke.key.is_modifier());
        let held_count = iter_typing_keys().filter(|stroke| stroke.hold() >= Some(Self::MIN_PHYSICAL_HOLD)).count();
        if 2 * held_count >= iter_typing_keys().count() { Self::Physical } else { Self::Soft }
    }
}
