//! Detects times that are reversed, in the wrong unit or too coarse.

use super::{QualityIssue, Timings};
use crate::Millis;
use crate::keystroke::Stroke;
use std::ops::Range;

/// Median intervals outside this range are in another unit: seconds give about 0.2, and microseconds 200,000.
const PLAUSIBLE_MEDIAN_INTERVAL_MS: Range<f64> = 2.0..20_000.0;
/// On a coarse clock, two durations are equal or a whole step apart, so no difference lies in this range.
const FINE_DIFFERENCE_MS: Range<f64> = 1.0..40.0;

pub(super) fn check_time_order(strokes: &[Stroke]) -> Result<(), QualityIssue> {
    let is_finite =
        |stroke: &Stroke| stroke.press.0.is_finite() && stroke.release.is_none_or(|time| time.0.is_finite());
    if !strokes.iter().all(is_finite) {
        return Err(QualityIssue::NonFiniteTime);
    }
    let released = || strokes.iter().filter(|stroke| stroke.release.is_some());
    let release_count = released().count();
    let reversed_count = released().filter(|stroke| stroke.hold().is_none()).count();
    if 2 * reversed_count > release_count {
        return Err(QualityIssue::ReleaseBeforePress { reversed_count, release_count });
    }
    Ok(())
}

pub(super) fn check_time_unit(timings: &Timings) -> Result<(), QualityIssue> {
    match timings.median_interval() {
        Some(0.0) => Err(QualityIssue::CoarseClock),
        Some(median) if !PLAUSIBLE_MEDIAN_INTERVAL_MS.contains(&median) => {
            Err(QualityIssue::WrongTimeUnit { median_interval: Millis(median) })
        }
        _ => Ok(()),
    }
}

pub(super) fn check_resolution(timings: &Timings) -> Result<(), QualityIssue> {
    // A few intervals alone can lie far apart by chance. Holds lie close together on any fine clock.
    let has_holds = timings.holds.len() >= Timings::MIN_COUNT && timings.holds.last() >= Some(&FINE_DIFFERENCE_MS.end);
    if timings.intervals.len() < Timings::RELIABLE_COUNT && !has_holds {
        return Ok(());
    }
    let mut durations = [&timings.intervals[..], &timings.holds].concat();
    durations.sort_unstable_by(f64::total_cmp);
    let is_fine = durations.windows(2).any(|pair| FINE_DIFFERENCE_MS.contains(&(pair[1] - pair[0])));
    if is_fine { Ok(()) } else { Err(QualityIssue::CoarseClock) }
}
