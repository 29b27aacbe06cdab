//! Input features of the default encoder.

use super::kernel::TableIndices;
use crate::Millis;
use crate::keystroke::{InputKind, Key, Latencies, Stroke, latencies};
use candle_core::{Device, Result, Tensor};

/// Number of timing features for each key.
pub const FEATURE_COUNT: usize = 16;
/// Rows of a key lookup table: one for each key, one for each previous key, one for "no previous key", and one of
/// padding, since quantised matrices need an even row count.
pub const TABLE_ROW_COUNT: usize = 2 * Key::TYPING_KEYS + 2;

/// The default network's input for one sequence of keys. It reveals the text, so it is never stored.
pub struct InputFeatures {
    /// For each key, its timing features, log-compressed and centred.
    pub timings: Vec<[f32; FEATURE_COUNT]>,
    /// For each key, the lookup-table row indices of that key and of the previous key.
    pub table_indices: Vec<[u8; 2]>,
}

/// The latencies of `strokes` that input of `kind` provides. Non-finite values, and the hold and inter-key latencies
/// of a soft keyboard, become `None`.
pub fn extract_latencies(strokes: &[Stroke], kind: InputKind) -> Vec<Latencies> {
    let keep_if_finite = |time: Option<Millis>| time.filter(|time| time.0.is_finite());
    let keep_if_physical = |time| keep_if_finite(time).filter(|_| kind == InputKind::Physical);
    latencies(strokes)
        .map(|key| Latencies {
            hold: keep_if_physical(key.hold),
            inter_key: keep_if_physical(key.inter_key),
            press: keep_if_finite(key.press),
            ..key
        })
        .collect()
}

/// `ln(time_ms / reference_ms)`. `libm` is bit-identical in WebAssembly and natively, unlike the platform's `ln`.
fn compute_log_ratio(time_ms: f32, reference_ms: f32) -> f32 {
    libm::logf(time_ms.clamp(8.0, 5000.0) / reference_ms)
}

/// `sign(time_ms) · ln(1 + |time_ms| / scale_ms)`: linear within `scale_ms` of zero, and logarithmic beyond.
fn compute_signed_log(time_ms: f32, scale_ms: f32) -> f32 {
    libm::logf(1.0 + time_ms.abs().min(5000.0) / scale_ms).copysign(time_ms)
}

/// Interquartile mean of the `Some` values. Unlike the median, it does not jump between the ticks of a coarse clock.
fn compute_interquartile_mean(values: impl Iterator<Item = Option<f32>>) -> f32 {
    let mut values: Vec<f32> = values.flatten().collect();
    values.sort_unstable_by(f32::total_cmp);
    let middle_half = &values[values.len() / 4..values.len() - values.len() / 4];
    middle_half.iter().sum::<f32>() / middle_half.len().max(1) as f32
}

impl InputFeatures {
    /// Computes the features of `keys`, whose latencies must be finite.
    pub fn new(keys: &[Latencies]) -> Self {
        let to_f32 = |time: Option<Millis>| time.map(|time| time.0.clamp(-1e6, 1e6) as f32);
        // For each key, the log hold time and the log press latency.
        let log_times: Vec<[Option<f32>; 2]> = keys
            .iter()
            .map(|key| [(key.hold, 100.0), (key.press, 180.0)])
            .map(|times| times.map(|(time, reference_ms)| Some(compute_log_ratio(to_f32(time)?, reference_ms))))
            .collect();
        let [mean_log_hold, mean_log_press] =
            [0, 1].map(|column| compute_interquartile_mean(log_times.iter().map(|row| row[column])));
        let length_feature = 20.0 / (keys.len() as f32).sqrt() - 3.0;

        let timings = keys.iter().enumerate().map(|(index, key)| {
            let (hold, press, inter_key) = (to_f32(key.hold), to_f32(key.press), to_f32(key.inter_key));
            let [log_hold, log_press] = log_times[index];
            [
                hold.is_none().then_some(1.0),
                log_hold.map(|log| 2.0 * log),
                hold.map(|hold| (hold.min(300.0) - 100.0) / 40.0),
                log_hold.map(|log| 3.0 * (log - mean_log_hold)),
                press.is_none().then_some(1.0),
                log_press,
                press.map(|press| 6.0 * press / (press + 180.0) - 3.0),
                log_press.map(|log| log - mean_log_press),
                inter_key.map(|inter_key| compute_signed_log(inter_key, 40.0) - 1.0),
                inter_key.map(|inter_key| inter_key / (inter_key.abs() + 15.0)),
                inter_key.zip(hold).map(|(inter_key, hold)| compute_signed_log(inter_key + hold, 60.0) - 1.5),
                hold.zip(press).map(|(hold, press)| 5.0 * hold / (hold + press + 1.0) - 1.8),
                log_times.get(index + 1).and_then(|next| next[1]),
                Some(3.0 * mean_log_hold),
                Some(2.0 * mean_log_press),
                Some(length_feature / 2.0),
            ]
            .map(|feature| feature.unwrap_or(0.0))
        });
        let table_indices = keys.iter().map(|key| {
            let previous_index = key.previous.map_or(Key::TYPING_KEYS, Key::index);
            [key.key.index() as u8, (Key::TYPING_KEYS + previous_index) as u8]
        });
        Self { timings: timings.collect(), table_indices: table_indices.collect() }
    }

    pub(crate) fn key_count(&self) -> usize {
        self.table_indices.len()
    }
}

/// Sequences of equal length in the network's time-major layout.
pub struct Batch {
    /// Shape `[keys, samples, FEATURE_COUNT]`.
    pub timings: Tensor,
    /// One entry for each row of `timings`.
    pub table_indices: TableIndices,
}

impl Batch {
    /// Stacks `samples`, which must be non-empty and equally long.
    pub fn new(samples: &[InputFeatures]) -> Result<Self> {
        let key_count = samples[0].key_count();
        let iterate_time_major = || (0..key_count).flat_map(|key| samples.iter().map(move |sample| (sample, key)));
        let timings: Vec<_> = iterate_time_major().map(|(sample, key)| sample.timings[key]).collect();
        let shape = (key_count, samples.len(), FEATURE_COUNT);
        Ok(Self {
            timings: Tensor::from_vec(timings.into_flattened(), shape, &Device::Cpu)?,
            table_indices: iterate_time_major().map(|(sample, key)| sample.table_indices[key]).collect(),
        })
    }
}
