//! Divides a user's timeline into sessions, by unlocks or by fixed time windows. All times are local, in seconds.

use crate::dataset::read::{RecordGroup, ScreenState};
use std::ops::Range;

/// The rule that divides one user's timeline into sessions.
pub enum Segmentation {
    /// Each interval from an unlock to the next lock is a session. The intervals are sorted and disjoint.
    UnlockIntervals(Vec<Range<i64>>),
    /// Each window that is not entirely inside one of the sorted `lock_intervals` is a session.
    FixedWindows { window_seconds: i64, lock_intervals: Vec<Range<i64>> },
}

/// A session, or a gap between sessions.
pub struct Segment {
    /// `None` for a gap.
    pub session_start: Option<i64>,
    /// Exclusive.
    pub end: i64,
}

impl Segmentation {
    /// Uses unlock intervals if `group` has an unlock or a screen-on event, and fixed windows otherwise.
    pub(crate) fn new(group: &mut RecordGroup, window_seconds: i64) -> Self {
        group.screen_changes.sort_by_key(|&(time, _)| time);
        let has_state = |expected: &ScreenState| group.screen_changes.iter().any(|(_, state)| state == expected);
        // A phone with no lock screen is in use whenever its screen is on.
        match [ScreenState::Unlocked, ScreenState::On].into_iter().find(has_state) {
            Some(start_state) => Self::UnlockIntervals(find_unlock_intervals(group, start_state)),
            None => {
                let mut lock_intervals: Vec<_> =
                    group.lock_intervals.iter().map(|(start, end)| start.0..end.0).collect();
                lock_intervals.sort_unstable_by_key(|interval| (interval.start, interval.end));
                lock_intervals.dedup_by(|interval, previous| interval.end <= previous.end);
                Self::FixedWindows { window_seconds, lock_intervals }
            }
        }
    }

    /// The segment that contains `time`.
    pub(crate) fn find_segment(&self, time: i64) -> Segment {
        match self {
            Self::UnlockIntervals(intervals) => match split_intervals(intervals, time) {
                ([.., current], _) if time < current.end => {
                    Segment { session_start: Some(current.start), end: current.end }
                }
                (_, later) => Segment { session_start: None, end: later.first().map_or(i64::MAX, |next| next.start) },
            },
            Self::FixedWindows { window_seconds, lock_intervals } => {
                let start = time - time.rem_euclid(*window_seconds);
                let end = start + window_seconds;
                let (earlier_locks, _) = split_intervals(lock_intervals, start);
                let is_locked = earlier_locks.last().is_some_and(|lock| lock.end >= end);
                Segment { session_start: (!is_locked).then_some(start), end }
            }
        }
    }
}

/// Splits sorted `intervals` into those that start at or before `time` and those that start after it.
fn split_intervals(intervals: &[Range<i64>], time: i64) -> (&[Range<i64>], &[Range<i64>]) {
    intervals.split_at(intervals.partition_point(|interval| interval.start <= time))
}

/// The intervals from each `start_state` to the next screen change that is not just the screen turning on.
fn find_unlock_intervals(group: &RecordGroup, start_state: ScreenState) -> Vec<Range<i64>> {
    let mut intervals: Vec<Range<i64>> = Vec::new();
    for &(time, state) in &group.screen_changes {
        if state != start_state && state == ScreenState::On {
            continue;
        }
        // A session includes the second of its lock, but not the second in which the next session starts.
        let end = if state == start_state { time.0 } else { time.0 + 1 };
        if let Some(previous) = intervals.last_mut() {
            previous.end = previous.end.min(end);
        }
        if state == start_state {
            intervals.push(time.0..i64::MAX);
        }
    }
    intervals
}
