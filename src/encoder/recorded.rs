//! Scores recorded sessions with the default encoder, as `keyprint score` does.
//!
//! These types wrap [`Enrolment`] and [`RecordedProbe`], which serve every method.

use super::{Encoder, EncoderError};
use crate::Evidence;
use crate::comparator::{AdaptiveTemplate, Enrolment, RecordedProbe, ReplayCheck};
use crate::keystroke::Stroke;
use std::fmt;
use std::sync::Arc;

/// One session, embedded as the kind of keyboard that is detected in it.
#[derive(Clone)]
pub struct Probe(Arc<RecordedProbe<Encoder>>);

impl Probe {
    /// Creates a probe from each of `sessions`. An entry is `None` for fewer than [`MIN_KEYS`](super::MIN_KEYS) keys.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if a forward pass fails.
    pub fn all(encoder: &Encoder, sessions: &[&[Stroke]]) -> Result<Vec<Option<Self>>, EncoderError> {
        let probes = RecordedProbe::from_sessions(encoder, sessions)?.into_iter();
        Ok(probes.map(|probe| probe.features.is_some().then(|| Self(probe.into()))).collect())
    }
}

/// One user's templates: one for each kind of keyboard in their enrolment.
#[derive(Clone)]
pub struct Gallery(pub(crate) Arc<Enrolment<Encoder>>);

impl Gallery {
    /// Enrols on every sample of [`SAMPLE_KEYS`](super::SAMPLE_KEYS) keys in `sessions`.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if a forward pass fails.
    pub fn enrol(encoder: &Encoder, sessions: &[&[Stroke]]) -> Result<Self, EncoderError> {
        Ok(Self(Enrolment::from_sessions(encoder, sessions)?.into()))
    }

    /// The evidence that this user typed `probe`. It is `None` for another kind of keyboard or a timing fault, and
    /// below the threshold for any other quality issue. [`Enrolment::verify`] also gives the cause.
    pub fn evidence(&self, probe: &Probe) -> Option<Evidence> {
        self.score_probe(&probe.0)
    }

    /// As [`Gallery::evidence`], for a probe that may be too short.
    pub(crate) fn score_probe(&self, probe: &RecordedProbe<Encoder>) -> Option<Evidence> {
        self.0.verify_with(probe, ReplayCheck::IfMatch, AdaptiveTemplate::compute_evidence).score
    }
}

impl fmt::Debug for Probe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Probe").finish_non_exhaustive()
    }
}

impl fmt::Debug for Gallery {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Gallery").finish_non_exhaustive()
    }
}
