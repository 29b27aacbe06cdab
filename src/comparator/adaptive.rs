//! The `adaptive` method: the default encoder, with one template for each kind of keyboard.

use super::Comparator;
use crate::Evidence;
use crate::encoder::{Embedding, Encoder, EncoderError, MATCH_THRESHOLD, SAMPLE_KEYS, Template};
use crate::keystroke::{self, InputKind, Stroke};

/// One sample, embedded by the default encoder.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct AdaptiveFeatures {
    /// The sample's embedding.
    pub embedding: Embedding,
    /// The kind of keyboard that `embedding` was computed for.
    pub kind: InputKind,
}

/// One user's templates, indexed by [`InputKind`]. A kind without enrolment samples has none.
#[derive(Clone, Debug)]
pub struct AdaptiveTemplate([Option<Template>; 2]);

impl AdaptiveTemplate {
    /// The implementation of [`Comparator::compare`], which needs no weights.
    pub(crate) fn compute_evidence(&self, probe: &AdaptiveFeatures) -> Option<Evidence> {
        Some(self.0[probe.kind as usize].as_ref()?.evidence(&probe.embedding))
    }
}

impl Comparator for Encoder {
    type Features = AdaptiveFeatures;
    type Template = AdaptiveTemplate;
    type Score = Evidence;

    /// Embeds each sample as the kind of keyboard that [`InputKind::of`] detects in it.
    fn extract_features(&self, samples: &[&[Stroke]]) -> Result<Vec<Option<AdaptiveFeatures>>, EncoderError> {
        let kinds: Vec<_> = samples.iter().map(|sample| InputKind::of(sample)).collect();
        let mut features = vec![None; samples.len()];
        for kind in InputKind::ALL {
            let (indices, samples_of_kind): (Vec<_>, Vec<_>) =
                samples.iter().copied().enumerate().filter(|&(index, _)| kinds[index] == kind).unzip();
            for (index, embedding) in indices.into_iter().zip(self.embed_all(&samples_of_kind, kind)?) {
                features[index] = embedding.map(|embedding| AdaptiveFeatures { embedding, kind });
            }
        }
        Ok(features)
    }

    /// Cuts each session into samples of [`SAMPLE_KEYS`] keys, which inherit the session's kind of keyboard.
    fn extract_reference_features(&self, sessions: &[&[Stroke]]) -> Result<Vec<AdaptiveFeatures>, EncoderError> {
        let mut references = Vec::new();
        for kind in InputKind::ALL {
            let sessions_of_kind = sessions.iter().filter(|session| InputKind::of(session) == kind);
            let samples: Vec<_> =
                sessions_of_kind.flat_map(|session| keystroke::samples(session, SAMPLE_KEYS)).collect();
            let embeddings = self.embed_all(&samples, kind)?.into_iter().flatten();
            references.extend(embeddings.map(|embedding| AdaptiveFeatures { embedding, kind }));
        }
        Ok(references)
    }

    fn create_template(&self, references: &[&AdaptiveFeatures]) -> Option<AdaptiveTemplate> {
        let templates = InputKind::ALL.map(|kind| {
            let references_of_kind = references.iter().filter(|reference| reference.kind == kind);
            let gallery: Vec<_> = references_of_kind.map(|reference| reference.embedding.clone()).collect();
            self.template(&gallery, kind)
        });
        templates.iter().any(Option::is_some).then_some(AdaptiveTemplate(templates))
    }

    fn compare(&self, template: &AdaptiveTemplate, probe: &AdaptiveFeatures) -> Option<Evidence> {
        template.compute_evidence(probe)
    }

    fn match_threshold(&self) -> Evidence {
        MATCH_THRESHOLD
    }
}
