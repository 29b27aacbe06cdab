//! The quality gate that stands before every comparison score.
//!
//! [`check_sample_quality`] runs one detector for each cause on a run of strokes. Replays need earlier typing to compare
//! with, so [`is_copied_from`] detects those in recordings, and stored traces in live typing.

mod automation;
mod clock;
mod replay;
mod text;

pub use replay::is_copied_from;
pub(crate) use replay::{ReplayTrace, ReplayVerdict, STEP_KEYS};

use crate::Millis;
use crate::keystroke::{Stroke, latencies};

/// Why a sample must not count for the owner. No variant holds typed text.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum QualityIssue {
    /// A press or release time is infinite or NaN.
    #[error("a press or release time is not a finite number")]
    NonFiniteTime,
    /// Most releases come before their presses, as when two columns are swapped.
    #[error("releases come before their presses in {reversed_count} of {release_count} strokes")]
    ReleaseBeforePress {
        /// The number of strokes whose release precedes their press.
        reversed_count: usize,
        /// The number of strokes that have a release.
        release_count: usize,
    },
    /// The times are in another unit than milliseconds.
    #[error("times must be in milliseconds, but the median interval between presses is {:.3}", .median_interval.0)]
    WrongTimeUnit {
        /// The median time between consecutive presses, as given.
        median_interval: Millis,
    },
    /// The clock has steps of 40 ms or more, or does not advance.
    #[error("the clock is too coarse to time keys, or does not advance")]
    CoarseClock,
    /// Most keys have no known position.
    #[error("{unknown_count} of {key_count} keys have no known position on a keyboard")]
    UnknownKeys {
        /// The number of strokes of [`Key::OTHER`](crate::keystroke::Key::OTHER).
        unknown_count: usize,
        /// The number of strokes, without modifiers.
        key_count: usize,
    },
    /// The text is mostly digits or symbols, or repeats one key or word.
    #[error("the text is too unlike prose to be judged: it is mostly not letters, or repeats one key or word")]
    UnusualText,
    /// The intervals are too regular or too short for a person.
    #[error("the intervals between presses are too regular or too short for a person")]
    MachineRegular,
    /// The timings repeat earlier typing, such as the enrolment.
    #[error("the timings repeat earlier typing")]
    ReplayedTiming,
}

impl QualityIssue {
    /// Returns the stable kebab-case code of the cause.
    pub fn code(self) -> &'static str {
        match self {
            Self::NonFiniteTime => "non-finite-time",
            Self::ReleaseBeforePress { .. } => "release-before-press",
            Self::WrongTimeUnit { .. } => "wrong-time-unit",
            Self::CoarseClock => "coarse-clock",
            Self::UnknownKeys { .. } => "unknown-keys",
            Self::UnusualText => "unusual-text",
            Self::MachineRegular => "machine-regular",
            Self::ReplayedTiming => "replayed-timing",
        }
    }

    /// Returns whether the recording itself is faulty. The other issues also occur, rarely, in real people's typing.
    pub(crate) fn is_recording_fault(self) -> bool {
        !matches!(self, Self::UnusualText | Self::MachineRegular | Self::ReplayedTiming)
    }
}

/// Checks that `strokes`, a sample of any length in press order, can be scored. Modifiers are ignored.
///
/// # Errors
///
/// Returns the first [`QualityIssue`] found. It is never [`QualityIssue::ReplayedTiming`].
pub fn check_sample_quality(strokes: &[Stroke]) -> Result<(), QualityIssue> {
    let timings = Timings::new(strokes);
    clock::check_time_order(strokes)?;
    clock::check_time_unit(&timings)?;
    // Text comes before regularity: people too are regular when they repeat one key.
    text::check_text(strokes)?;
    automation::check_regularity(&timings)?;
    clock::check_resolution(&timings)
}

/// A sample's durations in milliseconds, each list in ascending order.
struct Timings {
    /// From press to press, between different keys only: auto-repeat and tapping say nothing of the clock or typist.
    intervals: Vec<f64>,
    holds: Vec<f64>,
}

impl Timings {
    /// The number of intervals from which their distribution is tested with the usual tolerances.
    const RELIABLE_COUNT: usize = 16;
    /// The number of intervals in the shortest sample that is scored.
    const MIN_COUNT: usize = 7;

    fn new(strokes: &[Stroke]) -> Self {
        let (mut intervals, mut holds) = (Vec::new(), Vec::new());
        for key in latencies(strokes) {
            if key.previous != Some(key.key) {
                intervals.extend(key.press.map(|interval| interval.0));
            }
            holds.extend(key.hold.map(|hold| hold.0));
        }
        intervals.sort_unstable_by(f64::total_cmp);
        holds.sort_unstable_by(f64::total_cmp);
        Self { intervals, holds }
    }

    fn median_interval(&self) -> Option<f64> {
        self.intervals.get(self.intervals.len() / 2).copied()
    }
}
