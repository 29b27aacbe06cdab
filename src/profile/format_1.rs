//! Format 1, and its migration. The order and types of these fields never change.

use super::gallery::{AdaptedLog, GalleryStatus, VouchedLog};
use super::{ENROLMENT_SAMPLES, TraceLog, VisitLog};
use crate::encoder::Embedding;
use crate::keystroke::InputKind;
use crate::quality::ReplayTrace;
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Profile {
    clock: u32,
    galleries: Vec<Gallery>,
    traces: TraceLog<Vec<u16>>,
    visits: VisitLog,
}

#[derive(Deserialize)]
struct Gallery {
    model: String,
    kind: InputKind,
    keyboard: u32,
    vouched: VouchedLog<Sample>,
    adapted: AdaptedLog<Sample>,
}

#[derive(Clone, Deserialize)]
struct Sample {
    embedding: Embedding,
    /// Timing statistics, which no score uses.
    _rhythm: [i16; 21],
}

impl From<Profile> for super::Profile {
    fn from(profile: Profile) -> Self {
        let Profile { clock, galleries, traces, visits } = profile;
        let traces = traces.map(migrate_trace);
        Self { clock, galleries: galleries.into_iter().map(Into::into).collect(), traces, visits }
    }
}

/// Format 1 keeps whole durations, in traces that overlap at different offsets. Both identify the text, so this keeps
/// the residues of the steps that no earlier trace covers.
fn migrate_trace(durations: Vec<u16>) -> ReplayTrace {
    const NEW_STEP_COUNT: usize = 16;
    let overlap = durations.len().saturating_sub(NEW_STEP_COUNT);
    ReplayTrace::from_durations(durations.into_iter().skip(overlap))
}

impl From<Gallery> for super::Gallery {
    fn from(gallery: Gallery) -> Self {
        let Gallery { model, kind, keyboard, vouched, adapted } = gallery;
        let is_complete = vouched.iter().chain(adapted.iter()).count() >= ENROLMENT_SAMPLES;
        Self {
            model,
            kind,
            keyboard,
            status: if is_complete { GalleryStatus::Complete } else { GalleryStatus::Enrolling { revision: 0 } },
            vouched: vouched.map(|sample| sample.embedding),
            adapted: adapted.map(|sample| sample.embedding),
        }
    }
}
