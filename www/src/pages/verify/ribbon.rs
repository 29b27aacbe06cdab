//! The ribbon of holds and flights. It shows how keys were pressed, and never which.

use crate::ui::{El, el};
use keyprint::Millis;
use keyprint::keystroke::Latencies;

/// More than fill the widest screen.
const KEYS_SHOWN: u32 = 80;
const MS_PER_REM: f64 = 150.0;
/// Longer holds and pauses are drawn at this length.
const LONGEST: Millis = Millis(700.0);

pub struct Ribbon {
    root: El,
    lower_lane: bool,
}

fn width(time: Option<Millis>) -> String {
    format!("{:.2}rem", time.map_or(0.0, |time| time.0.clamp(-LONGEST.0, LONGEST.0)) / MS_PER_REM)
}

fn words(time: Option<Millis>) -> String {
    time.map_or("–".to_owned(), |time| format!("{:.0} ms", time.0))
}

impl Ribbon {
    pub fn new(root: El) -> Self {
        Self { root, lower_lane: false }
    }

    /// Adds a key at the right.
    pub fn push(&mut self, key: &Latencies, by_someone_else: bool) {
        // Without releases, the whole time between presses is flight.
        let flight = key.inter_key.or(key.press);
        // A key that goes down before the last is up changes lane, so that both show.
        self.lower_lane = flight.is_some_and(|flight| flight < Millis(0.0)) && !self.lower_lane;
        let mark = el("i").class("lower", self.lower_lane).class("impostor", by_someone_else);
        let track = self.root.find(".ribbon-track");
        track.child(&mark.css("width", &width(key.hold)).css("margin-left", &width(flight.or(Some(LONGEST)))));
        if let Some(oldest) = track.first_element_child().filter(|_| track.child_element_count() > KEYS_SHOWN) {
            oldest.remove();
        }
        self.root.find(".ribbon-hold b").text(&words(key.hold));
        self.root.find(".ribbon-flight b").text(&words(flight));
    }

    pub fn clear(&self) {
        self.root.find(".ribbon-track").clear();
        for reading in [".ribbon-hold b", ".ribbon-flight b"] {
            self.root.find(reading).text(&words(None));
        }
    }
}
