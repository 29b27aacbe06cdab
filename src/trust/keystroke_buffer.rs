//! The latest strokes, and when a probe, a sample or a replay trace is due. Strokes stay in memory.

use crate::Millis;
use crate::encoder::{MIN_KEYS, SAMPLE_KEYS};
use crate::keystroke::Stroke;
use crate::quality::{ReplayTrace, STEP_KEYS};

/// The number of keys in a full probe.
pub(super) const PROBE_KEYS: usize = 25;
/// The number of keys from one full probe to the next.
pub(super) const HOP_KEYS: usize = 5;
/// The number of keys from one opening probe to the next. It is small because a burst may end at any key.
const OPENING_HOP_KEYS: usize = 2;
const MAX_OPENING_KEYS: usize = 24;
/// A gap between keys of this length or more is a pause: the typist may have changed, and no probe spans it.
pub(super) const MIN_PAUSE: Millis = Millis(8_000.0);
const CAPACITY: usize = SAMPLE_KEYS + ReplayTrace::WINDOW_KEYS + STEP_KEYS;

/// How a probe relates to the previous one. A segment is the typing between two pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProbeSpan {
    /// The first `MIN_KEYS` keys of a segment.
    First,
    /// All `key_count` keys of the segment, so it contains the previous probe.
    Growing { key_count: usize },
    /// The last `PROBE_KEYS` keys of a longer segment.
    Sliding,
}

impl ProbeSpan {
    pub(crate) fn count_keys(self) -> usize {
        match self {
            Self::First => MIN_KEYS,
            Self::Growing { key_count } => key_count,
            Self::Sliding => PROBE_KEYS,
        }
    }

    /// Returns the number of keys that no earlier probe had.
    pub(crate) fn count_new_keys(self) -> usize {
        match self {
            Self::First => MIN_KEYS,
            Self::Growing { .. } => OPENING_HOP_KEYS,
            Self::Sliding => HOP_KEYS,
        }
    }
}

/// The last strokes of one kind of input on one page.
#[derive(Clone, Default)]
pub(super) struct KeystrokeBuffer {
    strokes: Vec<Stroke>,
    total_key_count: usize,
    segment_key_count: usize,
    sample_key_count: usize,
    untraced_key_count: usize,
}

impl KeystrokeBuffer {
    pub(crate) fn push(&mut self, stroke: Stroke) {
        if self.strokes.len() == CAPACITY {
            self.strokes.remove(0);
        }
        self.strokes.push(stroke);
        self.total_key_count += 1;
        self.segment_key_count += 1;
        self.sample_key_count += 1;
        self.untraced_key_count += 1;
    }

    /// Returns the last `key_count` strokes, or all if there are fewer.
    pub(crate) fn get_last(&self, key_count: usize) -> &[Stroke] {
        &self.strokes[self.strokes.len().saturating_sub(key_count)..]
    }

    /// Returns the probe that the last key completed, if any.
    pub(crate) fn get_due_probe(&self) -> Option<(&[Stroke], ProbeSpan)> {
        let key_count = self.segment_key_count;
        let span = match key_count {
            ..MIN_KEYS => return None,
            MIN_KEYS => ProbeSpan::First,
            _ if key_count <= MAX_OPENING_KEYS => ProbeSpan::Growing { key_count },
            _ => ProbeSpan::Sliding,
        };
        let is_due = key_count.abs_diff(MAX_OPENING_KEYS).is_multiple_of(span.count_new_keys());
        is_due.then(|| (self.get_last(span.count_keys()), span))
    }

    /// Starts a new segment: no later probe has any of the present strokes.
    pub(crate) fn end_segment(&mut self) {
        self.segment_key_count = 0;
    }

    /// Returns this page's strokes of the sample that is being typed.
    pub(crate) fn get_sample_strokes(&self) -> &[Stroke] {
        self.get_last(self.sample_key_count)
    }

    /// Starts a new sample with the next key.
    pub(crate) fn end_sample(&mut self) {
        self.sample_key_count = 0;
    }

    pub(crate) fn is_trace_due(&self) -> bool {
        self.untraced_key_count >= SAMPLE_KEYS
    }

    /// Creates a trace that covers the keys which none covers yet, or `None` if there are too few.
    pub(crate) fn create_trace(&self) -> Option<ReplayTrace> {
        let start = self.total_key_count.saturating_sub(self.untraced_key_count + ReplayTrace::WINDOW_KEYS);
        let aligned_start = start - start % STEP_KEYS;
        let trace = ReplayTrace::new(self.get_last(self.total_key_count - aligned_start));
        (self.untraced_key_count > 0 && trace.is_usable()).then_some(trace)
    }

    /// As [`KeystrokeBuffer::create_trace`], and marks those keys as covered.
    pub(crate) fn take_trace(&mut self) -> Option<ReplayTrace> {
        let trace = self.create_trace();
        self.untraced_key_count = 0;
        trace
    }
}
