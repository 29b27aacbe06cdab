//! The two encoders that the plots can show, each feeding a [`Record`].

use super::record::{Record, SampleLabel, Scale};
use keyprint::comparator::{PaperStreamVerifier, WindowOutcome};
use keyprint::encoder::paper::{PaperEncoder, WINDOW_KEYS};
use keyprint::encoder::{Embedding, EncoderError, MATCH_THRESHOLD, SAMPLE_KEYS};
use keyprint::keystroke::{InputKind, Stroke};
use keyprint::trust::{Authenticator, ScoredSample};

/// The default encoder, as the authenticator runs it, for one kind of input.
pub struct Adaptive {
    pub kind: InputKind,
    pub record: Record,
    pub cohort: Vec<Vec<Embedding>>,
}

impl Adaptive {
    pub fn new(authenticator: &Authenticator) -> Result<Self, EncoderError> {
        let kind = authenticator.get_input_kind();
        let cohort = authenticator.encoder().cohort(kind)?;
        let label = "Evidence (log-likelihood ratio)";
        let scale = Scale { label, sign: 1.0, threshold: MATCH_THRESHOLD.0, sample_keys: SAMPLE_KEYS };
        let mut adaptive = Self { kind, record: Record::new(scale, &cohort, Embedding::direction), cohort };
        adaptive.follow_gallery(authenticator);
        Ok(adaptive)
    }

    /// Scores the cohort against the gallery as it is now.
    pub fn follow_gallery(&mut self, authenticator: &Authenticator) {
        let score = |sample| Some(authenticator.score_embedding(sample, self.kind)?.0);
        let scores = self.cohort.iter().map(|samples| samples.iter().map(score).collect()).collect::<Option<_>>();
        self.record.cohort_scores = scores.unwrap_or_default();
        let gallery = authenticator.get_gallery_embeddings(self.kind);
        self.record.gallery = gallery.iter().map(|sample| self.record.map.project(sample.direction())).collect();
    }

    pub fn add(&mut self, sample: &ScoredSample, moment: SampleLabel) {
        if let Some(evidence) = sample.evidence.filter(|_| sample.features.kind == self.kind) {
            self.record.add(moment, evidence.0, sample.features.embedding.direction());
        }
    }
}

/// The paper's encoder. Its gallery is the owner's first keys of this visit, and is never stored.
pub struct Paper {
    pub record: Record,
    verifier: PaperStreamVerifier,
}

impl Paper {
    pub fn new() -> Result<Self, EncoderError> {
        let encoder = PaperEncoder::shipped()?;
        let label = "Mean distance to the gallery";
        let scale = Scale { label, sign: -1.0, threshold: encoder.threshold().0, sample_keys: WINDOW_KEYS };
        let record = Record::new(scale, encoder.cohort(), |sample| &sample.values);
        Ok(Self { record, verifier: PaperStreamVerifier::new(encoder) })
    }

    pub fn forget(&mut self) {
        self.verifier.reset();
        self.record.gallery.clear();
        self.record.cohort_scores.clear();
        self.record.trials.clear();
    }

    /// Drops the keys of the sample under way.
    pub fn interrupt(&mut self) {
        self.verifier.clear_pending_strokes();
    }

    /// Takes a key, and says whether it completed a sample.
    pub fn push(&mut self, stroke: Stroke, moment: SampleLabel) -> Result<bool, EncoderError> {
        match self.verifier.push_stroke(stroke, !moment.is_impostor)? {
            None => return Ok(false),
            Some(WindowOutcome::Scored(embedding, distance)) => self.record.add(moment, distance.0, &embedding.values),
            Some(WindowOutcome::Enrolled(embedding)) => {
                self.record.gallery.push(self.record.map.project(&embedding.values));
                let typists = self.verifier.score_cohort().unwrap_or_default().into_iter();
                self.record.cohort_scores =
                    typists.map(|distances| distances.iter().map(|distance| distance.0).collect()).collect();
            }
        }
        Ok(true)
    }
}
