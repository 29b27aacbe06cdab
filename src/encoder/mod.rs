//! The neural encoders, which map keystrokes to embeddings, and the calibrated scoring of those embeddings.
//!
//! Applications score through [`crate::comparator`], which wraps both encoders.

pub(crate) mod cohort;
pub(crate) mod features;
pub(crate) mod file;
pub(crate) mod kernel;
pub(crate) mod network;
pub mod paper;
pub mod recorded;
pub(crate) mod score;

pub use features::InputFeatures;
pub use score::{Embedding, Template};

use crate::Evidence;
use crate::keystroke::{InputKind, Stroke};
use features::{Batch, extract_latencies};
use kernel::QuantisedMatrix;
use network::Network;
use rayon::prelude::*;
use safetensors::Dtype;
use score::{Calibration, LENGTH_TERM_COUNT};

/// Number of keys in one enrolment sample, excluding modifiers.
pub const SAMPLE_KEYS: usize = 50;
/// Number of keys that the standard protocols enrol on.
pub const GALLERY_KEYS: usize = 5 * SAMPLE_KEYS;
/// Minimum number of keys in a sample that can be embedded, excluding modifiers.
pub const MIN_KEYS: usize = 8;
/// Minimum evidence for a single probe to match: a likelihood ratio of 30.
pub const MATCH_THRESHOLD: Evidence = Evidence(3.4);
/// Factor of the evidence from soft keyboards. Their calibration is fitted on physical keyboards without releases, and
/// real phone typists resemble each other more. It keeps KDUA-Mobile's FMR at [`MATCH_THRESHOLD`] under 2%.
const SOFT_EVIDENCE_SCALE: f32 = 0.75;
/// Maximum sequence length of the network. A longer sample is split into equal segments, whose embeddings are merged.
const MAX_SEGMENT_KEYS: usize = 64;
/// Number of segments in one forward pass, chosen so that the activations fit in the L2 cache.
const BATCH_SIZE: usize = 12;
/// Number of samples in one parallel task. It also bounds the memory that input features take.
const SAMPLES_PER_TASK: usize = 256;

/// A failure to load or run a model.
#[derive(Debug, thiserror::Error)]
pub enum EncoderError {
    /// The bytes are not valid safetensors, or a required tensor is missing.
    #[error("invalid model file: {0}")]
    InvalidModelFile(#[from] safetensors::SafeTensorError),
    /// A tensor's element type or shape differs from the network's.
    #[error(
        "model tensor `{name}` mismatch: expected {expected_dtype} {expected_shape:?}, found {actual_dtype} \
         {actual_shape:?}"
    )]
    TensorMismatch {
        /// Name of the tensor in the model file.
        name: String,
        /// Element type that the network requires.
        expected_dtype: Dtype,
        /// Shape that the network requires.
        expected_shape: Vec<usize>,
        /// Element type in the file.
        actual_dtype: Dtype,
        /// Shape in the file.
        actual_shape: Vec<usize>,
    },
    /// A tensor operation failed.
    #[error("encoder tensor operation failed: {0}")]
    TensorOperation(#[from] candle_core::Error),
}

/// The default encoder: a Siamese bidirectional LSTM for samples of any length.
pub struct Encoder {
    id: String,
    network: Network<[QuantisedMatrix; 2]>,
    /// Indexed by [`InputKind`].
    calibrations: [Calibration; 2],
}

impl Encoder {
    /// Loads the model that is embedded in this build.
    ///
    /// # Errors
    ///
    /// As [`Encoder::from_bytes`], if the build embeds an invalid model.
    pub fn shipped() -> Result<Self, EncoderError> {
        Self::from_bytes(include_bytes!("../../models/default.safetensors"))
    }

    /// Loads a model from the `bytes` of a file that `keyprint train` wrote.
    ///
    /// # Errors
    ///
    /// [`EncoderError::InvalidModelFile`] or [`EncoderError::TensorMismatch`] if `bytes` is not a model of this network.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EncoderError> {
        let reader = file::TensorReader::new(bytes)?;
        let mut hasher = crc32fast::Hasher::new();
        let mut matrices = Vec::new();
        for &(name, input_count, column_count) in network::LAYERS.as_flattened() {
            let integers: Vec<i8> = reader.read_tensor(&format!("{name}.weight"), &[input_count, column_count])?;
            let scales: Vec<f32> = reader.read_tensor(&format!("{name}.scale"), &[column_count])?;
            let bias: Vec<f32> = reader.read_tensor(&format!("{name}.bias"), &[column_count])?;
            hasher.update(bytemuck::cast_slice(&integers));
            hasher.update(bytemuck::cast_slice(&scales));
            hasher.update(bytemuck::cast_slice(&bias));
            matrices.push(QuantisedMatrix::new(&integers, &scales, &bias));
        }
        let calibrations: Vec<f32> = reader.read_tensor("calibration", &[2, 2, LENGTH_TERM_COUNT])?;
        let calibrations = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&calibrations));
        Ok(Self { id: format!("lstm-{:08x}", hasher.finalize()), network: Network::new(matrices), calibrations })
    }

    /// The model id, derived from a checksum of the weights. Embeddings are comparable only under equal ids.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Number of values in an embedding.
    pub fn dimensions(&self) -> usize {
        network::DIMENSIONS
    }

    /// Embeds `strokes`, a sample of any length, as input of `kind`. Returns `None` for fewer than [`MIN_KEYS`] keys.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if the forward pass fails.
    pub fn embed(&self, strokes: &[Stroke], kind: InputKind) -> Result<Option<Embedding>, EncoderError> {
        Ok(self.embed_sequentially(&[strokes], kind)?.pop().flatten())
    }

    /// As [`Encoder::embed`] for each of `samples`, in batches and, outside WebAssembly, in parallel.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if a forward pass fails.
    pub fn embed_all(&self, samples: &[&[Stroke]], kind: InputKind) -> Result<Vec<Option<Embedding>>, EncoderError> {
        if cfg!(target_arch = "wasm32") {
            return samples.chunks(SAMPLES_PER_TASK).try_fold(Vec::new(), |mut embeddings, chunk| {
                embeddings.extend(self.embed_sequentially(chunk, kind)?);
                Ok(embeddings)
            });
        }
        let chunks = samples.par_chunks(SAMPLES_PER_TASK).map(|chunk| self.embed_sequentially(chunk, kind));
        Ok(chunks.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn embed_sequentially(
        &self,
        samples: &[&[Stroke]],
        kind: InputKind,
    ) -> Result<Vec<Option<Embedding>>, EncoderError> {
        // A batch needs sequences of equal length, so segments are bucketed by length, each with its sample's index.
        let mut buckets: [(Vec<usize>, Vec<InputFeatures>); MAX_SEGMENT_KEYS + 1] =
            std::array::from_fn(|_| Default::default());
        for (sample_index, sample) in samples.iter().enumerate() {
            let keys = extract_latencies(sample, kind);
            let segment_count = if keys.len() < MIN_KEYS { 0 } else { keys.len().div_ceil(MAX_SEGMENT_KEYS) };
            let get_start = |index: usize| index * (keys.len() / segment_count) + index.min(keys.len() % segment_count);
            for index in 0..segment_count {
                let segment = InputFeatures::new(&keys[get_start(index)..get_start(index + 1)]);
                let (sample_indices, segments) = &mut buckets[segment.key_count()];
                sample_indices.push(sample_index);
                segments.push(segment);
            }
        }
        let mut segment_embeddings = vec![Vec::new(); samples.len()];
        for (keys, (sample_indices, segments)) in (0..).zip(&buckets) {
            for (sample_indices, segments) in sample_indices.chunks(BATCH_SIZE).zip(segments.chunks(BATCH_SIZE)) {
                let pooled = self.network.forward_backbone(&Batch::new(segments)?)?;
                let embeddings = self.network.forward_head(&pooled)?;
                for (&sample_index, values) in sample_indices.iter().zip(embeddings.to_vec2()?) {
                    segment_embeddings[sample_index].push(Embedding { keys, values });
                }
            }
        }
        Ok(segment_embeddings.iter().map(Embedding::merge).collect())
    }

    /// Creates the template of the `gallery` embeddings, calibrated for input of `kind`. `None` if `gallery` is empty.
    pub fn template(&self, gallery: &[Embedding], kind: InputKind) -> Option<Template> {
        let scale = if kind == InputKind::Soft { SOFT_EVIDENCE_SCALE } else { 1.0 };
        let calibration = self.calibrations[kind as usize].map(|terms| terms.map(|coefficient| scale * coefficient));
        Some(Template::new(&Embedding::merge(gallery)?, calibration))
    }
}
