//! Enrolment and scoring by the paper's method, as keys arrive.

use super::{Enrolment, PaperFeatures, RecordedProbe, ReplayCheck};
use crate::Distance;
use crate::encoder::paper::{PaperEmbedding, PaperEncoder, WINDOW_KEYS};
use crate::encoder::{EncoderError, GALLERY_KEYS};
use crate::keystroke::{InputKind, Stroke};

/// Number of windows in a complete gallery: as many as fit in the default encoder's enrolment.
const GALLERY_WINDOWS: usize = GALLERY_KEYS / WINDOW_KEYS;

/// The result of one completed window.
#[derive(Clone, Debug, PartialEq)]
pub enum WindowOutcome {
    /// The window was added to the gallery.
    Enrolled(PaperEmbedding),
    /// The window was compared with the complete gallery.
    Scored(PaperEmbedding, Distance),
}

/// Enrols on the owner's first windows of [`WINDOW_KEYS`] keys, then scores each later window. It stores nothing.
pub struct PaperStreamVerifier {
    encoder: PaperEncoder,
    pending_strokes: Vec<Stroke>,
    references: Vec<RecordedProbe<PaperEncoder>>,
    /// Created from the first [`GALLERY_WINDOWS`] references.
    enrolment: Option<Enrolment<PaperEncoder>>,
}

impl PaperStreamVerifier {
    /// Creates a verifier with an empty gallery.
    pub fn new(encoder: PaperEncoder) -> Self {
        Self { encoder, pending_strokes: Vec::new(), references: Vec::new(), enrolment: None }
    }

    /// Discards the keys of the incomplete window.
    pub fn clear_pending_strokes(&mut self) {
        self.pending_strokes.clear();
    }

    /// Discards the gallery and the incomplete window.
    pub fn reset(&mut self) {
        self.pending_strokes.clear();
        self.references.clear();
        self.enrolment = None;
    }

    /// Adds `stroke`, which is not a modifier. If it completes a window, that window is scored, or enrolled if the
    /// gallery is incomplete and `is_owner` is true. A window without hold times, or with a timing fault, is discarded.
    ///
    /// # Errors
    ///
    /// As [`RecordedProbe::from_sessions`].
    pub fn push_stroke(&mut self, stroke: Stroke, is_owner: bool) -> Result<Option<WindowOutcome>, EncoderError> {
        self.pending_strokes.push(stroke);
        if self.pending_strokes.len() < WINDOW_KEYS {
            return Ok(None);
        }
        let strokes = std::mem::take(&mut self.pending_strokes);
        // The paper's features need hold times, and its cohort typed on physical keyboards.
        if InputKind::of(&strokes) != InputKind::Physical {
            return Ok(None);
        }
        let probe = RecordedProbe::from_sessions(&self.encoder, &[&strokes])?.remove(0);
        let (Some(features), None) = (&probe.features, probe.get_timing_fault()) else { return Ok(None) };
        let embedding = features.windows[0].clone();
        if self.enrolment.is_some() {
            return Ok(self.score_probe(&probe).map(|distance| WindowOutcome::Scored(embedding, distance)));
        }
        if !is_owner {
            return Ok(None);
        }
        self.references.push(probe.without_strokes());
        if self.references.len() == GALLERY_WINDOWS {
            self.enrolment = Some(Enrolment::from_probes(&self.encoder, &self.references.iter().collect::<Vec<_>>()));
            self.references.clear();
        }
        Ok(Some(WindowOutcome::Enrolled(embedding)))
    }

    /// The distance of each cohort window to the gallery, indexed `[typist][window]`. `None` before it is complete.
    pub fn score_cohort(&self) -> Option<Vec<Vec<Distance>>> {
        let score_window = |window: &PaperEmbedding| {
            let features = PaperFeatures { windows: vec![window.clone()] };
            self.score_probe(&RecordedProbe::from_features(features, InputKind::Physical))
        };
        self.encoder.cohort().iter().map(|windows| windows.iter().map(score_window).collect()).collect()
    }

    fn score_probe(&self, probe: &RecordedProbe<PaperEncoder>) -> Option<Distance> {
        self.enrolment.as_ref()?.verify(&self.encoder, probe, ReplayCheck::Never).score
    }
}
