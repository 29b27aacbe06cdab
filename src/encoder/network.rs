//! The default encoder's architecture. Training and inference share this definition, on different [`Weights`].

use super::features::{Batch, FEATURE_COUNT, TABLE_ROW_COUNT};
use super::kernel::{BiLstm, GatedPooling, InputProjection, MAX_LANES, Mlp, Weights};
use candle_core::{Result, Tensor};

/// Hidden units in each direction of each LSTM layer.
const LSTM_UNITS: usize = 48;
/// Output channels of the pooling layer.
const POOL_CHANNELS: usize = 256;
/// Hidden units of the head.
const HEAD_UNITS: usize = 256;
/// Number of values in an embedding.
pub const DIMENSIONS: usize = 192;

/// A weight matrix's tensor name, input count and column count.
pub type MatrixShape = (&'static str, usize, usize);

/// The two weight matrices of each layer, in execution order.
pub const LAYERS: [[MatrixShape; 2]; 5] = [
    [("project.timings", FEATURE_COUNT, 2 * LSTM_UNITS), ("project.keys", TABLE_ROW_COUNT, 2 * LSTM_UNITS)],
    [("lstm1.input", 2 * LSTM_UNITS, 8 * LSTM_UNITS), ("lstm1.state", LSTM_UNITS, 8 * LSTM_UNITS)],
    [("lstm2.input", 2 * LSTM_UNITS, 8 * LSTM_UNITS), ("lstm2.state", LSTM_UNITS, 8 * LSTM_UNITS)],
    [("pool.values", 2 * LSTM_UNITS, POOL_CHANNELS + MAX_LANES), ("pool.keys", TABLE_ROW_COUNT, POOL_CHANNELS)],
    [("head.hidden", POOL_CHANNELS, HEAD_UNITS), ("head.output", HEAD_UNITS, DIMENSIONS)],
];

/// The network, with weights `W` for each of [`LAYERS`].
pub struct Network<W>([W; LAYERS.len()]);

impl<M> Network<[M; 2]>
where
    [M; 2]: Weights,
{
    /// `matrices` are those of [`LAYERS`], in order.
    pub fn new(matrices: impl IntoIterator<Item = M>) -> Self {
        let mut matrices = matrices.into_iter();
        Self(LAYERS.map(|layer| layer.map(|_| matrices.next().expect("`matrices` has an item for each of LAYERS"))))
    }

    /// Runs the projection, LSTM and pooling layers on `batch`. Returns shape `[samples, POOL_CHANNELS]`.
    pub fn forward_backbone(&self, batch: &Batch) -> Result<Tensor> {
        let [projection, lstms @ .., pooling, _] = &self.0;
        let mut sequence = projection.apply(InputProjection(batch.table_indices.clone()), &batch.timings)?;
        for lstm in lstms {
            sequence = lstm.apply(BiLstm { residual: true }, &sequence)?;
        }
        pooling.apply(GatedPooling(batch.table_indices.clone()), &sequence)
    }

    /// Maps the backbone's `pooled` output to embeddings. Returns shape `[samples, DIMENSIONS]`.
    pub fn forward_head(&self, pooled: &Tensor) -> Result<Tensor> {
        let [.., head] = &self.0;
        head.apply(Mlp, pooled)
    }
}
