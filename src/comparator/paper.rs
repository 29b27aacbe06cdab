//! The `paper` method: the mean distance between the window embeddings of a gallery and of a probe.

use super::Comparator;
use crate::Distance;
use crate::encoder::EncoderError;
use crate::encoder::paper::{PaperEmbedding, PaperEncoder, compute_mean_distance};
use crate::keystroke::Stroke;

/// The embeddings of a sample's windows. A template has the same form: the windows of all enrolment samples.
#[derive(Clone, Debug, PartialEq)]
pub struct PaperFeatures {
    /// One embedding for each complete window of [`WINDOW_KEYS`](crate::encoder::paper::WINDOW_KEYS) keys.
    pub windows: Vec<PaperEmbedding>,
}

impl Comparator for PaperEncoder {
    type Features = PaperFeatures;
    type Template = PaperFeatures;
    type Score = Distance;

    fn extract_features(&self, samples: &[&[Stroke]]) -> Result<Vec<Option<PaperFeatures>>, EncoderError> {
        let extract_sample = |sample: &&[Stroke]| {
            let windows = self.embed(sample)?;
            Ok((!windows.is_empty()).then_some(PaperFeatures { windows }))
        };
        samples.iter().map(extract_sample).collect()
    }

    /// Concatenates the sessions, as the paper does, so that a window can span two of them.
    fn extract_reference_features(&self, sessions: &[&[Stroke]]) -> Result<Vec<PaperFeatures>, EncoderError> {
        Ok(vec![PaperFeatures { windows: self.embed_sessions(sessions)? }])
    }

    fn create_template(&self, references: &[&PaperFeatures]) -> Option<PaperFeatures> {
        let windows: Vec<_> = references.iter().flat_map(|reference| &reference.windows).cloned().collect();
        (!windows.is_empty()).then_some(PaperFeatures { windows })
    }

    fn compare(&self, template: &PaperFeatures, probe: &PaperFeatures) -> Option<Distance> {
        compute_mean_distance(&template.windows, &probe.windows)
    }

    fn match_threshold(&self) -> Distance {
        self.threshold()
    }
}
