//! Inference of the unit of a file's key times, and checks of their plausibility.

use super::group::RecordGroup;
use crate::Millis;
use crate::dataset::binding::Binding;
use crate::dataset::layout::Layout;
use crate::dataset::parse::infer_unix_time_unit;
use crate::dataset::{KeyTimeError, Role, TimeUnit};
use crate::keystroke::Stroke;

/// Number of leading key times from which the unit is inferred and the order is checked.
const SAMPLE_SIZE: usize = 500;
/// A median interval or hold is from 5 ms to this, a range of 1,000 times that admits one unit.
const MAX_MEDIAN_DURATION_MS: f64 = 5e3;
/// With times in whole seconds, more simultaneous presses than this indicate rounding.
const MAX_SIMULTANEOUS_PRESSES: usize = 2;
/// Fewer strokes than this don't show that a whole file is in the wrong unit or reversed.
const MIN_CHECKED_STROKES: usize = 4;

/// The unit of the times in the column of `press_role`. The strokes and key events of `groups` must be sorted.
pub(crate) fn infer_time_unit(
    binding: &Binding,
    press_role: Role,
    groups: &[RecordGroup],
) -> Result<TimeUnit, KeyTimeError> {
    use TimeUnit::{Microseconds, Milliseconds, Nanoseconds, Seconds};
    let (mut times, mut intervals) = (Vec::new(), Vec::new());
    for group in groups {
        let start = times.len();
        let press_times = group.strokes.iter().map(|stroke| stroke.press.0);
        times.extend(press_times.chain(group.key_events.iter().map(|event| event.time)).take(SAMPLE_SIZE - start));
        intervals.extend(times[start..].windows(2).map(|pair| pair[1] - pair[0]));
    }
    let unit_by_magnitude = compute_positive_median(&mut times).and_then(infer_unix_time_unit);
    let unit_by_intervals = infer_duration_unit(&mut intervals);
    let unit = binding.mapping.unit.unwrap_or(match (unit_by_magnitude, unit_by_intervals) {
        (Some(Seconds), Some(Seconds)) => Seconds,
        (Some(unit @ (Microseconds | Nanoseconds)), _) if unit_by_intervals.is_none_or(|other| other == unit) => unit,
        // Sparse rows also have long intervals, so these don't override a Unix time in milliseconds.
        (Some(Milliseconds), Some(Microseconds)) => Milliseconds,
        (_, Some(unit)) if binding.layout == Layout::Mapped => unit,
        _ => Milliseconds,
    });

    let has_whole_seconds = times.iter().all(|&time| unit.to_millis(time) % 1e3 == 0.0);
    if has_whole_seconds && intervals.iter().filter(|&&interval| interval == 0.0).count() > MAX_SIMULTANEOUS_PRESSES {
        return Err(KeyTimeError::Rounded { column: binding.get_column_label(press_role) });
    }
    if binding.mapping.unit.is_none()
        && !binding.layout.is_crowdsourced()
        && unit == Milliseconds
        && times.len() >= MIN_CHECKED_STROKES
        && let Some(apparent_unit) = unit_by_intervals.filter(|&other| is_unit_confirmed(other, &times, groups))
    {
        return Err(KeyTimeError::WrongUnit { column: binding.get_column_label(press_role), apparent_unit });
    }
    Ok(unit)
}

/// Whether `times` and the holds in `groups` agree with the intervals on a `unit` other than milliseconds. Intervals
/// alone don't suffice, since those of sparse rows are long and those of a script are short.
fn is_unit_confirmed(unit: TimeUnit, times: &[f64], groups: &[RecordGroup]) -> bool {
    let holds = groups.iter().flat_map(|group| &group.strokes).take(SAMPLE_SIZE).filter_map(Stroke::hold);
    let unit_by_holds = infer_duration_unit(&mut holds.map(|hold| hold.0).collect::<Vec<_>>());
    match unit {
        TimeUnit::Milliseconds => false,
        TimeUnit::Seconds => {
            times.iter().any(|time| time.fract() != 0.0) && unit_by_holds.is_none_or(|other| other == unit)
        }
        _ => unit_by_holds == Some(unit),
    }
}

/// Rejects a file in which most releases precede their presses. A few such strokes are logging faults, and are kept.
pub(crate) fn check_release_order(
    binding: &Binding,
    press_role: Role,
    groups: &[RecordGroup],
) -> Result<(), KeyTimeError> {
    let (mut stroke_count, mut reversed_count) = (0, 0);
    for stroke in groups.iter().flat_map(|group| &group.strokes).take(SAMPLE_SIZE) {
        // Loggers write 0 or -1 for a missing release.
        if let Some(release) = stroke.release.filter(|release| release.0 > 0.0) {
            stroke_count += 1;
            reversed_count += usize::from(release < stroke.press);
        }
    }
    if stroke_count < MIN_CHECKED_STROKES || 2 * reversed_count <= stroke_count {
        return Ok(());
    }
    let (press_column, release_column) =
        (binding.get_column_label(press_role), binding.get_column_label(Role::Release));
    Err(KeyTimeError::Reversed { press_column, release_column, reversed_count, stroke_count })
}

/// The unit in which the median of the positive `durations` is a plausible interval or hold. Reorders `durations`.
pub(crate) fn infer_duration_unit(durations: &mut [f64]) -> Option<TimeUnit> {
    let median = compute_positive_median(durations)?;
    let units = [TimeUnit::Seconds, TimeUnit::Milliseconds, TimeUnit::Microseconds];
    let unit = units.into_iter().find(|unit| unit.to_millis(median) < MAX_MEDIAN_DURATION_MS);
    Some(unit.unwrap_or(TimeUnit::Nanoseconds))
}

/// Converts `value` from `unit`. Rounding to 0.01 ms removes the floating-point error of a Unix time in seconds.
pub(crate) fn convert_to_millis(value: f64, unit: TimeUnit) -> Millis {
    Millis(if unit == TimeUnit::Milliseconds { value } else { (unit.to_millis(value) * 100.0).round() / 100.0 })
}

/// The median of the positive `values`, or `None` if there are none. Reorders `values`.
fn compute_positive_median(values: &mut [f64]) -> Option<f64> {
    let non_positive_count = values.iter().filter(|&&value| value <= 0.0).count();
    if non_positive_count == values.len() {
        return None;
    }
    let (_, median, _) = values.select_nth_unstable_by(non_positive_count.midpoint(values.len()), f64::total_cmp);
    Some(*median)
}
