//! Detects timings that repeat earlier typing, from traces that do not identify the text.
//!
//! The durations of a run of keys follow its text closely enough to identify it. A trace therefore keeps each duration
//! of three keys only modulo 256 ms. That residue is close to uniform whatever was typed, and a replay still has it.

use crate::encoder::MIN_KEYS;
use crate::keystroke::{Latencies, Stroke, latencies};
use serde::{Deserialize, Serialize};

/// The number of intervals that are summed into one step of a trace.
pub(crate) const STEP_KEYS: usize = 3;
/// The numbers of consecutive steps that are compared. With fewer, a replay can't be told from a coincidence.
const MIN_STEP_COUNT: usize = 6;
const MAX_STEP_COUNT: usize = 20;
/// The number of steps from which a likely replay is suspected.
const MIN_SUSPECT_STEP_COUNT: usize = 12;
const MAX_STORED_STEP_COUNT: usize = 64;
/// Intervals are clamped to this, since a replay may shorten the recording's pauses.
const MAX_INTERVAL_MS: f64 = 1000.0;
/// The largest circular distance between two steps.
const MAX_DISTANCE_MS: f64 = 128.0;
/// A comparison is abandoned once its total distance exceeds this base, plus this much for each step.
const ABANDON_BASE_MS: u32 = 56;
const ABANDON_PER_STEP_MS: u32 = 24;
/// On a clock with ticks of 16 ms, steps that are equal are as likely by chance as steps this far apart on a fine one.
const CLOCK_TICK_DISTANCE_MS: f64 = 4.0;
/// The expected numbers of coincidences, at one key, below which a replay is detected and suspected.
const MAX_DETECTED_COINCIDENCES: f64 = 2.5e-6;
const MAX_SUSPECTED_COINCIDENCES: f64 = 2e-2;
/// The same as `MAX_DETECTED_COINCIDENCES`, for a whole recorded probe.
const MAX_COPY_COINCIDENCES: f64 = 2e-4;

/// The duration of every three keys of a run, in milliseconds modulo 256.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReplayTrace(Vec<u8>);

/// How closely the latest keys repeat earlier typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReplayVerdict {
    New,
    /// A replay with much jitter looks like this before it is detected, and so does ordinary typing now and then.
    Suspected,
    Detected,
}

/// For each number of steps, the expected number of windows that unrelated typing would match as closely as the probe
/// matches its closest one. It is infinite where no window is close.
type Coincidences = [f64; MAX_STEP_COUNT + 1];

impl ReplayTrace {
    /// The number of keys in the longest window that is compared. Traces must overlap by as many.
    pub const WINDOW_KEYS: usize = STEP_KEYS * MAX_STEP_COUNT + 1;

    /// Creates the trace of `strokes`, which have no modifiers. Overlapping traces must start a whole number of steps
    /// apart, or their differences would reveal single intervals.
    pub(crate) fn new(strokes: &[Stroke]) -> Self {
        let get_interval = |pair: &[Stroke]| (pair[1].press - pair[0].press).0.clamp(0.0, MAX_INTERVAL_MS);
        let steps = strokes.windows(STEP_KEYS + 1).step_by(STEP_KEYS);
        Self::from_durations(steps.map(|step| step.windows(2).map(get_interval).sum::<f64>().round() as u16))
    }

    /// Creates a trace from the `durations` of its steps in milliseconds.
    pub(crate) fn from_durations(durations: impl IntoIterator<Item = u16>) -> Self {
        Self(durations.into_iter().map(|duration| (duration % 256) as u8).collect())
    }

    /// Returns whether the trace is long enough for a replay of it to be detected.
    pub(crate) fn is_usable(&self) -> bool {
        self.0.len() >= MIN_STEP_COUNT
    }

    /// Returns whether a deserialised trace is no longer than those that a profile stores.
    pub(crate) fn is_valid(&self) -> bool {
        self.0.len() <= MAX_STORED_STEP_COUNT
    }

    /// Tests whether the last strokes of `strokes` repeat a part of one of `traces`.
    pub(crate) fn detect_replay<'a>(strokes: &[Stroke], traces: impl Iterator<Item = &'a Self>) -> ReplayVerdict {
        let coincidences = estimate_coincidences(strokes, traces);
        if coincidences.iter().any(|&count| count < MAX_DETECTED_COINCIDENCES) {
            ReplayVerdict::Detected
        } else if coincidences[MIN_SUSPECT_STEP_COUNT..].iter().any(|&count| count < MAX_SUSPECTED_COINCIDENCES) {
            ReplayVerdict::Suspected
        } else {
            ReplayVerdict::New
        }
    }

    /// Returns whether any part of `strokes`, a finished recording, repeats a part of one of `traces`.
    pub(crate) fn contains_replay(strokes: &[Stroke], traces: &[Self]) -> bool {
        let mut coincidences =
            (0..=strokes.len()).flat_map(|end| estimate_coincidences(&strokes[..end], traces.iter()));
        coincidences.any(|count| count * (strokes.len() as f64) < MAX_COPY_COINCIDENCES)
    }

    pub(crate) fn compute_checksum(&self) -> u32 {
        crc32fast::hash(&self.0)
    }
}

/// Compares the last steps of `strokes`, backwards and at every length, with each position in each of `traces`.
fn estimate_coincidences<'a>(strokes: &[Stroke], traces: impl Iterator<Item = &'a ReplayTrace>) -> Coincidences {
    let probe_step_count = (strokes.len().saturating_sub(1) / STEP_KEYS).min(MAX_STEP_COUNT);
    if probe_step_count < MIN_STEP_COUNT {
        return [f64::INFINITY; _];
    }
    let ReplayTrace(probe) = ReplayTrace::new(&strokes[strokes.len() - 1 - STEP_KEYS * probe_step_count..]);
    // The smallest total distance for each number of steps.
    let mut min_distances = [u32::MAX; MAX_STEP_COUNT + 1];
    let mut position_count = 0;
    let probe_suffix: [u8; MIN_STEP_COUNT] =
        *probe.last_chunk().expect("the probe has at least `MIN_STEP_COUNT` steps");
    for ReplayTrace(steps) in traces {
        for (start, window) in steps.array_windows::<MIN_STEP_COUNT>().enumerate() {
            position_count += 1;
            // This sum has no branches, and rules out all but a few positions.
            let suffix_distance: u32 = window.iter().zip(&probe_suffix).map(compute_step_distance).sum();
            if suffix_distance > compute_abandon_distance(MIN_STEP_COUNT) {
                continue;
            }
            let step_pairs = steps[..start + MIN_STEP_COUNT].iter().rev().zip(probe.iter().rev());
            let mut distance = 0;
            for (step_count, step_distance) in (1..).zip(step_pairs.map(compute_step_distance)) {
                distance += step_distance;
                if distance > compute_abandon_distance(step_count) {
                    break;
                }
                min_distances[step_count] = min_distances[step_count].min(distance);
            }
        }
    }
    std::array::from_fn(|step_count| match min_distances[step_count] {
        distance if distance == u32::MAX || step_count < MIN_STEP_COUNT => f64::INFINITY,
        distance => f64::from(position_count) * compute_chance(distance, step_count),
    })
}

/// Returns the distance between two residues, around the circle of 256 ms.
fn compute_step_distance((first, second): (&u8, &u8)) -> u32 {
    u32::from(first.wrapping_sub(*second).cast_signed().unsigned_abs())
}

fn compute_abandon_distance(step_count: usize) -> u32 {
    ABANDON_BASE_MS + ABANDON_PER_STEP_MS * step_count as u32
}

/// Returns the probability that `step_count` uniform distances sum to at most `distance`. For `n` steps and a total of
/// `d`, it is at most `(d / MAX_DISTANCE_MS)^n / n!`.
fn compute_chance(distance: u32, step_count: usize) -> f64 {
    let distance = libm::hypot(f64::from(distance), CLOCK_TICK_DISTANCE_MS * step_count as f64);
    (1..=step_count).map(|index| distance / MAX_DISTANCE_MS / index as f64).product()
}

/// Returns whether a part of `probe` repeats a part of `enrolment`, exactly or with a little jitter.
///
/// Both are in press order and may hold modifiers. The time grows with the product of their lengths, so call it only for
/// a comparison that would otherwise match.
pub fn is_copied_from(probe: &[Stroke], enrolment: &[Stroke]) -> bool {
    let remove_modifiers =
        |strokes: &[Stroke]| strokes.iter().copied().filter(|stroke| !stroke.key.is_modifier()).collect::<Vec<_>>();
    let (probe, enrolment) = (remove_modifiers(probe), remove_modifiers(enrolment));
    ReplayTrace::contains_replay(&probe, &[ReplayTrace::new(&enrolment)]) || is_exact_copy(&probe, &enrolment)
}

/// Covers probes too short for a trace: the same keys, with the same intervals to within rounding.
fn is_exact_copy(probe: &[Stroke], enrolment: &[Stroke]) -> bool {
    const MAX_EXACT_COPY_KEYS: usize = 40;
    const ROUNDING_MS: f64 = 2.0;
    if !(MIN_KEYS..MAX_EXACT_COPY_KEYS).contains(&probe.len()) {
        return false;
    }
    let probe: Vec<_> = latencies(probe).collect();
    let enrolment: Vec<_> = latencies(enrolment).collect();
    let is_same = |(copy, original): (&Latencies, &Latencies)| {
        let intervals = copy.press.zip(original.press);
        copy.key == original.key && intervals.is_none_or(|(copy, original)| (copy - original).0.abs() <= ROUNDING_MS)
    };
    enrolment.windows(probe.len()).any(|window| probe.iter().zip(window).all(is_same))
}
