//! Pairs key-down with key-up events. The browser and the readers of event streams share this state machine.

use super::{Key, Stroke};
use crate::Millis;
use std::collections::VecDeque;

/// Auto-repeat starts within this time. A later key-down of a held key means that its key-up was lost.
const MAX_REPEAT_DELAY: Millis = Millis(2000.0);
/// A key that is still down after this many further presses has lost its key-up, and no longer blocks the queue.
const MAX_PRESSES_PER_HOLD: usize = 10;

/// Identifies a physical key: a [`Key`], with the keys that share [`Key::OTHER`] distinguished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    key: Key,
    variant: u32,
}

impl Switch {
    /// Parses the same names as [`Key::from_name`].
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let key = Key::from_name(name)?;
        let variant = if key == Key::OTHER { crc32fast::hash(name.to_lowercase().as_bytes()) } else { 0 };
        Some(Self { key, variant })
    }

    /// Returns the [`Key`] of this key's strokes.
    pub fn key(self) -> Key {
        self.key
    }
}

impl From<Key> for Switch {
    fn from(key: Key) -> Self {
        Self { key, variant: 0 }
    }
}

#[derive(Clone)]
struct PendingStroke {
    switch: Switch,
    stroke: Stroke,
    /// The time of the last key-down or repeat, while the key-up is outstanding.
    held_at: Option<Millis>,
}

/// Converts key-down and key-up events, given in time order, into strokes in press order.
///
/// Auto-repeat folds into one stroke, orphan key-ups are ignored, a lost key-up gives no hold, and shortcuts are dropped.
/// Modifiers give no strokes.
///
/// ```
/// use keyprint::{Millis, keystroke::{Key, Pairing}};
///
/// let mut pairing = Pairing::default();
/// pairing.down(Key::SPACE.into(), Millis(0.0), None);
/// pairing.up(Key::SPACE.into(), Millis(80.0));
/// assert_eq!(pairing.finish()[0].hold(), Some(Millis(80.0)));
/// ```
#[derive(Clone, Default)]
pub struct Pairing {
    pending: VecDeque<PendingStroke>,
    /// The modifiers that are down, each with the time of its last key-down or repeat.
    modifiers: Vec<(Key, Millis)>,
    has_break: bool,
}

impl Pairing {
    /// Processes a key-down or repeat at `time`, with a `pressure` from 0 to 1.
    pub fn down(&mut self, switch: Switch, time: Millis, pressure: Option<f32>) {
        // A modifier's key-up is easily lost, which must not turn all later typing into shortcuts.
        self.modifiers.retain(|&(key, since)| key != switch.key && time - since <= MAX_REPEAT_DELAY);
        if switch.key.is_modifier() {
            self.modifiers.push((switch.key, time));
        } else if self.is_in_shortcut() {
            self.mark_break();
        } else if !self.absorb_repeat(switch, time) {
            self.push(switch, time, pressure, Some(time));
        }
    }

    /// Processes a key-down that is flagged as a repeat. It starts no stroke, even if the first key-down was missed.
    pub(crate) fn handle_repeat(&mut self, switch: Switch, time: Millis) {
        if switch.key.is_modifier() {
            self.down(switch, time, None);
        } else {
            self.absorb_repeat(switch, time);
        }
    }

    /// Processes a key-up at `time`.
    pub fn up(&mut self, switch: Switch, time: Millis) {
        self.modifiers.retain(|&(key, _)| key != switch.key);
        if switch.key == Key::META {
            // macOS sends no key-up for a key that is released while Cmd is down.
            self.cancel_holds(|_| true);
        }
        if let Some(held) = self.iter_recent().find(|held| held.switch == switch && held.held_at.is_some()) {
            held.stroke.release = Some(time);
            held.held_at = None;
        }
    }

    /// Processes a key at `time` from a keyboard that reports no key-ups.
    pub(crate) fn handle_tap(&mut self, key: Key, time: Millis) {
        self.push(key.into(), time, None, None);
    }

    /// Marks a break: after input other than typing, the time until the next stroke is no latency.
    pub(crate) fn mark_break(&mut self) {
        self.has_break = true;
    }

    /// Marks a loss of focus or the end of a session: no key-up will follow for the keys that are down.
    pub(crate) fn mark_interruption(&mut self) {
        self.cancel_holds(|_| true);
        self.modifiers.clear();
        self.mark_break();
    }

    /// Removes and returns the oldest stroke, once it is complete.
    pub(crate) fn pop(&mut self) -> Option<Stroke> {
        self.pending.pop_front_if(|oldest| oldest.held_at.is_none()).map(|oldest| oldest.stroke)
    }

    /// Returns all strokes not yet popped. Keys that are still down get no release.
    pub fn finish(self) -> Vec<Stroke> {
        self.pending.into_iter().map(|pending| pending.stroke).collect()
    }

    /// Windows reports AltGr as Ctrl with Alt, and that is typing.
    fn is_in_shortcut(&self) -> bool {
        let is_down = |key| self.modifiers.iter().any(|&(modifier, _)| modifier == key);
        is_down(Key::META) || is_down(Key::CONTROL) && !is_down(Key::ALT) && !is_down(Key::ALT_GRAPH)
    }

    /// Returns whether the event repeats the last key, which is the only one that auto-repeats.
    fn absorb_repeat(&mut self, switch: Switch, time: Millis) -> bool {
        let Some(last) = self.pending.back_mut() else { return false };
        let is_repeat = last.switch == switch && last.held_at.is_some_and(|held_at| time - held_at <= MAX_REPEAT_DELAY);
        if is_repeat {
            last.held_at = Some(time);
        }
        is_repeat
    }

    fn push(&mut self, switch: Switch, press: Millis, pressure: Option<f32>, held_at: Option<Millis>) {
        self.cancel_holds(|held| held == switch);
        if let Some(stale) = self.pending.iter_mut().rev().nth(MAX_PRESSES_PER_HOLD) {
            stale.held_at = None;
        }
        let after_break = std::mem::take(&mut self.has_break);
        let stroke = Stroke { key: switch.key, press, release: None, pressure, after_break };
        self.pending.push_back(PendingStroke { switch, stroke, held_at });
    }

    fn cancel_holds(&mut self, is_lost: impl Fn(Switch) -> bool) {
        self.iter_recent().filter(|held| is_lost(held.switch)).for_each(|held| held.held_at = None);
    }

    /// Iterates over the strokes that may still be held, newest first.
    fn iter_recent(&mut self) -> impl Iterator<Item = &mut PendingStroke> {
        self.pending.iter_mut().rev().take(MAX_PRESSES_PER_HOLD + 1)
    }
}
