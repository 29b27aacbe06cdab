//! Batch verification by a [`Method`] that is chosen at run time.

use super::{Comparator, ComparisonScore, Enrolment, Method, RecordedProbe, ReplayCheck, Verification};
use crate::encoder::paper::PaperEncoder;
use crate::encoder::{Encoder, EncoderError};
use crate::keystroke::Stroke;
use crate::quality::QualityIssue;
use rayon::prelude::*;

/// Maximum number of probes in one parallel task.
const MAX_PROBES_PER_TASK: usize = 256;

type VerifyPair<'a> = dyn Fn(usize, usize, ReplayCheck) -> Verification<f64> + Sync + 'a;

/// The enrolments and probes of [`Scorer::prepare_pairs`], ready for comparison in any pairing.
pub struct PairScorer<'a> {
    verify_pair: Box<VerifyPair<'a>>,
    enrolment_fault: Option<QualityIssue>,
}

impl PairScorer<'_> {
    /// Compares the probe at `probe_index` with the enrolment at `enrolment_index`. The score is a similarity.
    ///
    /// # Panics
    ///
    /// Panics if an index is out of range.
    pub fn verify(&self, enrolment_index: usize, probe_index: usize, replay_check: ReplayCheck) -> Verification<f64> {
        (self.verify_pair)(enrolment_index, probe_index, replay_check)
    }

    /// Checks that the enrolments are not all unusable because of the unit, clock or order of their times.
    ///
    /// # Errors
    ///
    /// The first such [`QualityIssue`], if no enrolment has a usable sample.
    pub fn check_enrolments(&self) -> Result<(), QualityIssue> {
        self.enrolment_fault.map_or(Ok(()), Err)
    }
}

/// A loaded model of any method. Its scores are similarities: see [`ComparisonScore::to_similarity`].
pub struct Scorer(Box<dyn DynComparator>);

impl Scorer {
    /// Loads the model of `method` that is embedded in this build.
    ///
    /// # Errors
    ///
    /// As [`Scorer::from_bytes`], if the build embeds an invalid model.
    pub fn shipped(method: Method) -> Result<Self, EncoderError> {
        Ok(Self(match method {
            Method::Adaptive => Box::new(Encoder::shipped()?),
            Method::Paper => Box::new(PaperEncoder::shipped()?),
        }))
    }

    /// Loads a model of `method` from the `bytes` of a file that `keyprint train` wrote.
    ///
    /// # Errors
    ///
    /// [`EncoderError::InvalidModelFile`] or [`EncoderError::TensorMismatch`] if `bytes` is not a model of `method`.
    pub fn from_bytes(method: Method, bytes: &[u8]) -> Result<Self, EncoderError> {
        Ok(Self(match method {
            Method::Adaptive => Box::new(Encoder::from_bytes(bytes)?),
            Method::Paper => Box::new(PaperEncoder::from_bytes(bytes)?),
        }))
    }

    /// The minimum similarity of a match.
    pub fn match_threshold(&self) -> f64 {
        self.0.similarity_threshold()
    }

    /// Enrols each user on their sessions in `enrolments`, and extracts the features of `probes`, in parallel.
    ///
    /// # Errors
    ///
    /// As [`Comparator::extract_features`].
    pub fn prepare_pairs(
        &self,
        enrolments: &[Vec<&[Stroke]>],
        probes: &[&[Stroke]],
    ) -> Result<PairScorer<'_>, EncoderError> {
        self.0.prepare_pairs(enrolments, probes)
    }
}

/// A [`Comparator`] with its associated types erased.
trait DynComparator: Sync {
    fn similarity_threshold(&self) -> f64;

    fn prepare_pairs(
        &self,
        enrolments: &[Vec<&[Stroke]>],
        probes: &[&[Stroke]],
    ) -> Result<PairScorer<'_>, EncoderError>;
}

impl<C: Comparator<Features: Send + Sync, Template: Send + Sync, Score: Send + Sync> + Sync> DynComparator for C {
    fn similarity_threshold(&self) -> f64 {
        self.match_threshold().to_similarity()
    }

    fn prepare_pairs(
        &self,
        enrolments: &[Vec<&[Stroke]>],
        probes: &[&[Stroke]],
    ) -> Result<PairScorer<'_>, EncoderError> {
        let enrolments = enrolments.par_iter().map(|sessions| Enrolment::from_sessions(self, sessions));
        let enrolments = enrolments.collect::<Result<Vec<_>, _>>()?;
        let chunk_size = probes.len().div_ceil(rayon::current_num_threads()).clamp(1, MAX_PROBES_PER_TASK);
        let chunks = probes.par_chunks(chunk_size).map(|sessions| RecordedProbe::from_sessions(self, sessions));
        let probes: Vec<_> = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let has_any_template = enrolments.iter().any(Enrolment::has_template);
        let enrolment_fault = enrolments.iter().find_map(Enrolment::get_timing_fault).filter(|_| !has_any_template);
        let verify_pair = move |enrolment_index: usize, probe_index: usize, replay_check| {
            enrolments[enrolment_index].verify(self, &probes[probe_index], replay_check).to_similarity()
        };
        Ok(PairScorer { verify_pair: Box::new(verify_pair), enrolment_fault })
    }
}
