//! The encoder of Acien et al. (2019), section 3.1, as published.

use super::EncoderError;
use super::cohort::read_cohort;
use super::file::TensorReader;
use super::kernel::{BiLstm, Weights};
use super::network::MatrixShape;
use crate::keystroke::{Latencies, Stroke, concatenate, latencies};
use crate::{Distance, Millis};
use candle_core::{Device, IndexOp, Tensor};
use candle_nn::{BatchNorm, ModuleT};

/// Number of keys in one input window: N in the paper.
pub const WINDOW_KEYS: usize = 20;
/// Hidden units in each direction of each LSTM layer.
const LSTM_UNITS: usize = 32;
/// Number of values in an embedding.
pub(crate) const DIMENSIONS: usize = 2 * LSTM_UNITS;
/// Features of each key: hold latency (HL), inter-key latency (IL), press latency (PL) and pressure.
const FEATURE_COUNT: usize = 4;
/// Number of windows in one forward pass at inference.
const BATCH_SIZE: usize = 48;

/// The trainable matrices. `norm` is the batch normalisation's scale, with its shift as the bias row.
pub(crate) const MATRICES: [MatrixShape; 5] = [
    ("lstm1.input", FEATURE_COUNT, 8 * LSTM_UNITS),
    ("lstm1.state", LSTM_UNITS, 8 * LSTM_UNITS),
    ("lstm2.input", DIMENSIONS, 8 * LSTM_UNITS),
    ("lstm2.state", LSTM_UNITS, 8 * LSTM_UNITS),
    ("norm", 1, DIMENSIONS),
];

/// One network input: each key's features, with times in seconds.
pub(crate) type Window = [[f32; FEATURE_COUNT]; WINDOW_KEYS];

/// The features of `key`, with zero for a missing value. The paper does not specify a time scale; times here are in
/// seconds, clamped to ±2.
pub(crate) fn extract_key_features(key: Latencies) -> [f32; FEATURE_COUNT] {
    let to_seconds = |time: Option<Millis>| time.map(|time| (time.0 / 1000.0).clamp(-2.0, 2.0) as f32);
    [to_seconds(key.hold), to_seconds(key.inter_key), to_seconds(key.press), key.pressure]
        .map(|feature| feature.filter(|value| value.is_finite()).unwrap_or(0.0))
}

/// The embedding of one window of [`WINDOW_KEYS`] keys.
#[derive(Clone, Debug, PartialEq)]
pub struct PaperEmbedding {
    /// The final hidden states of the forward and backward directions, concatenated.
    pub values: Vec<f32>,
}

impl PaperEmbedding {
    /// Euclidean distance to `other`: equation 1 of the paper.
    fn compute_distance(&self, other: &Self) -> Distance {
        let mut sums = [0.0; 8];
        for (left, right) in self.values.as_chunks::<8>().0.iter().zip(other.values.as_chunks::<8>().0) {
            sums = std::array::from_fn(|lane| sums[lane] + (left[lane] - right[lane]).powi(2));
        }
        Distance(sums.iter().sum::<f32>().sqrt().into())
    }
}

/// The paper's comparison score: the mean distance over all pairs of a `gallery` embedding and a `probe` embedding.
/// `None` if either is empty.
pub fn compute_mean_distance(gallery: &[PaperEmbedding], probe: &[PaperEmbedding]) -> Option<Distance> {
    let pair_count = gallery.len() * probe.len();
    let distances =
        gallery.iter().flat_map(|reference| probe.iter().map(|window| reference.compute_distance(window).0));
    (pair_count > 0).then(|| Distance(distances.sum::<f64>() / pair_count as f64))
}

/// Two bidirectional LSTM layers, with batch normalisation and dropout between them.
pub(crate) struct PaperNetwork {
    lstms: [[Tensor; 2]; 2],
    pub batch_norm: BatchNorm,
}

impl PaperNetwork {
    /// `matrices` are in the order of [`MATRICES`]. The rows of `moments` are the running mean and variance.
    pub fn new(matrices: &[Tensor], moments: &Tensor) -> candle_core::Result<Self> {
        let lstms = [0, 2].map(|index| [matrices[index].clone(), matrices[index + 1].clone()]);
        let (mean, variance) = (moments.i(0)?.force_contiguous()?, moments.i(1)?.force_contiguous()?);
        let batch_norm = BatchNorm::new(DIMENSIONS, mean, variance, matrices[4].i(0)?, matrices[4].i(1)?, 1e-3)?;
        Ok(Self { lstms, batch_norm })
    }

    /// Embeds `windows` into shape `[windows, DIMENSIONS]`. A `dropout_mask` selects training mode.
    pub fn forward(&self, windows: &[Window], dropout_mask: Option<&Tensor>) -> candle_core::Result<Tensor> {
        let time_major: Vec<_> =
            (0..WINDOW_KEYS).flat_map(|key| windows.iter().flat_map(move |window| window[key])).collect();
        let input = Tensor::from_vec(time_major, (WINDOW_KEYS, windows.len(), FEATURE_COUNT), &Device::Cpu)?;
        let hidden = self.lstms[0].apply(BiLstm { residual: false }, &input)?;
        let is_training = dropout_mask.is_some();
        let mut normalised = self.batch_norm.forward_t(&hidden.flatten_to(1)?, is_training)?.reshape(hidden.shape())?;
        if let Some(mask) = dropout_mask {
            normalised = (normalised * mask)?;
        }
        let output = self.lstms[1].apply(BiLstm { residual: false }, &normalised)?;
        Tensor::cat(&[output.i((WINDOW_KEYS - 1, .., ..LSTM_UNITS))?, output.i((0, .., LSTM_UNITS..))?], 1)
    }

    /// One embedding for each complete window of `strokes`. The remainder is discarded.
    pub fn embed(&self, strokes: &[Stroke]) -> candle_core::Result<Vec<PaperEmbedding>> {
        let keys: Vec<_> = latencies(strokes).map(extract_key_features).collect();
        let mut embeddings = Vec::new();
        for windows in keys.as_chunks().0.chunks(BATCH_SIZE) {
            let rows = self.forward(windows, None)?.to_vec2()?;
            embeddings.extend(rows.into_iter().map(|values| PaperEmbedding { values }));
        }
        Ok(embeddings)
    }
}

/// The paper's encoder, with trained weights.
pub struct PaperEncoder {
    network: PaperNetwork,
    threshold: Distance,
    cohort: Vec<Vec<PaperEmbedding>>,
}

impl PaperEncoder {
    /// Loads the model that is embedded in this build.
    ///
    /// # Errors
    ///
    /// As [`PaperEncoder::from_bytes`], if the build embeds an invalid model.
    pub fn shipped() -> Result<Self, EncoderError> {
        Self::from_bytes(include_bytes!("../../models/paper.safetensors"))
    }

    /// Loads a model from the `bytes` of a file that `keyprint train --method paper` wrote.
    ///
    /// # Errors
    ///
    /// [`EncoderError::InvalidModelFile`] or [`EncoderError::TensorMismatch`] if `bytes` is not a model of this network.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EncoderError> {
        let reader = TensorReader::new(bytes)?;
        let read_matrix = |(name, input_count, column_count): MatrixShape| -> Result<_, EncoderError> {
            let shape = [input_count + 1, column_count];
            Ok(Tensor::from_vec(reader.read_tensor::<f32>(name, &shape)?, &shape, &Device::Cpu)?)
        };
        let matrices = MATRICES.into_iter().map(read_matrix).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            network: PaperNetwork::new(&matrices, &read_matrix(("norm.moments", 1, DIMENSIONS))?)?,
            threshold: Distance(reader.read_tensor::<f32>("threshold", &[1])?[0].into()),
            cohort: read_cohort(&reader, "cohort", DIMENSIONS, |values| PaperEmbedding { values })?,
        })
    }

    /// One embedding for each complete window of [`WINDOW_KEYS`] keys in `strokes`. The remainder is discarded.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if the forward pass fails.
    pub fn embed(&self, strokes: &[Stroke]) -> Result<Vec<PaperEmbedding>, EncoderError> {
        Ok(self.network.embed(strokes)?)
    }

    /// As [`PaperEncoder::embed`] on the concatenation of `sessions`, so sessions shorter than a window still count.
    ///
    /// # Errors
    ///
    /// [`EncoderError::TensorOperation`] if the forward pass fails.
    pub fn embed_sessions(&self, sessions: &[&[Stroke]]) -> Result<Vec<PaperEmbedding>, EncoderError> {
        self.embed(&concatenate(sessions))
    }

    /// The maximum mean distance of a match, set for an FMR of 1% on held-out typists.
    pub fn threshold(&self) -> Distance {
        self.threshold
    }

    /// The cohort, indexed `[typist][window]`: embeddings of disjoint windows of each anonymous typist's essay.
    pub fn cohort(&self) -> &[Vec<PaperEmbedding>] {
        &self.cohort
    }
}
