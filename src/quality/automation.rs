//! Detects timing that is too regular or too fast for a person.

use super::{QualityIssue, Timings};

const MIN_MEDIAN_INTERVAL_MS: f64 = 30.0;

/// The minimum range of a person's intervals. A busy computer also evens out intervals, but less than this.
struct MinSpread {
    /// The number of intervals from which the rule applies.
    interval_count: usize,
    /// The percentage of intervals left out at each end.
    trimmed_percent: usize,
    /// The minimum range of the remaining intervals, as a share of the median.
    relative_range: f64,
}

const MIN_SPREADS: [MinSpread; 3] = [
    MinSpread { interval_count: Timings::MIN_COUNT, trimmed_percent: 0, relative_range: 0.08 },
    MinSpread { interval_count: Timings::RELIABLE_COUNT, trimmed_percent: 5, relative_range: 0.22 },
    MinSpread { interval_count: Timings::RELIABLE_COUNT, trimmed_percent: 15, relative_range: 0.08 },
];

pub(super) fn check_regularity(timings: &Timings) -> Result<(), QualityIssue> {
    let intervals = &timings.intervals;
    let Some(median) = timings.median_interval() else { return Ok(()) };
    let violates = |rule: &MinSpread| {
        let trimmed_count = intervals.len() * rule.trimmed_percent / 100;
        let range = intervals[intervals.len() - 1 - trimmed_count] - intervals[trimmed_count];
        intervals.len() >= rule.interval_count && range < rule.relative_range * median
    };
    // A stalled computer delivers a few keys at once, so a short sample is too fast only if all of it is.
    let typical_interval =
        if intervals.len() >= Timings::RELIABLE_COUNT { median } else { intervals[intervals.len() - 1] };
    if typical_interval < MIN_MEDIAN_INTERVAL_MS || MIN_SPREADS.iter().any(violates) {
        return Err(QualityIssue::MachineRegular);
    }
    Ok(())
}
