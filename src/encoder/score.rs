//! Embeddings, templates, and the calibrated comparison of the two.
//!
//! An embedding consists of [`HEAD_COUNT`] heads. Each has a direction vector and, for each [`Role`], a confidence and
//! an offset. The similarity of a template `t` and a probe `p` is the sum over heads of
//! `confidence_t · confidence_p · (COSINE_SCALE · cos(t, p) − COSINE_BIAS) + offset_t + offset_p`.

use crate::Evidence;
use serde::{Deserialize, Serialize};

/// Number of heads in an embedding.
pub const HEAD_COUNT: usize = 4;
/// Number of scalars that precede the direction vectors: a confidence and an offset for each role and head.
pub const SCALAR_COUNT: usize = 4 * HEAD_COUNT;
/// Factor of each head's cosine in the similarity.
pub const COSINE_SCALE: f32 = 4.0;
/// Subtracted from each head's scaled cosine, so that a higher confidence can also lower the similarity.
pub const COSINE_BIAS: f32 = 1.25;
/// Factor of the raw confidences and offsets, which matches their effective learning rate to the directions'.
pub const SCALAR_SCALE: f32 = 0.3;
/// Number of basis functions of the gallery and probe lengths in a [`Calibration`].
pub const LENGTH_TERM_COUNT: usize = 7;

/// The side of a comparison that an embedding is on. Each role has its own confidences, which are low for an
/// uninformative sample (a short one, or repeated Backspace), and offsets, which are low for common typing patterns.
#[derive(Clone, Copy)]
pub enum Role {
    /// The enrolled reference.
    Gallery,
    /// The sample under test.
    Probe,
}

impl Role {
    /// Index in [`Embedding::values`] of this role's confidences, which its offsets follow.
    pub fn start_index(self) -> usize {
        self as usize * 2 * HEAD_COUNT
    }
}

/// The default encoder's output for one sample. It holds no text and no key order.
///
/// The field names are part of the class file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Embedding {
    /// Number of keys in the sample, excluding modifiers.
    pub keys: u32,
    /// [`Encoder::dimensions`](super::Encoder::dimensions) values: confidences and offsets, then direction vectors.
    pub values: Vec<f32>,
}

impl Embedding {
    /// The mean of `embeddings`, weighted by key count. `None` if the total key count is zero.
    pub fn merge<'a>(embeddings: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut sum = Self { keys: 0, values: Vec::new() };
        for Self { keys, values } in embeddings {
            sum.keys = sum.keys.saturating_add(*keys);
            sum.values.resize(values.len(), 0.0);
            sum.values.iter_mut().zip(values).for_each(|(sum, value)| *sum += *keys as f32 * value);
        }
        sum.values.iter_mut().for_each(|value| *value /= sum.keys as f32);
        (sum.keys > 0).then_some(sum)
    }

    /// The heads' direction vectors, concatenated. They have a high cosine between samples of one typist.
    pub fn direction(&self) -> &[f32] {
        &self.values[SCALAR_COUNT..]
    }

    fn split_heads(&self, role: Role) -> [Head<'_>; HEAD_COUNT] {
        let (scalars, width) = (&self.values[role.start_index()..], self.direction().len() / HEAD_COUNT);
        std::array::from_fn(|index| Head {
            direction: &self.direction()[index * width..][..width],
            confidence: 2.0 / (1.0 + libm::expf(-SCALAR_SCALE * scalars[index])),
            offset: SCALAR_SCALE * scalars[HEAD_COUNT + index] / HEAD_COUNT as f32,
        })
    }
}

struct Head<'a> {
    direction: &'a [f32],
    confidence: f32,
    offset: f32,
}

/// `sqrt(‖direction‖² + 1)`: a Euclidean norm that is safe to divide by.
fn compute_smoothed_norm(direction: &[f32]) -> f32 {
    (dot(direction, direction) + 1.0).sqrt()
}

/// Coefficients of [`compute_length_terms`] for the slope and the intercept of the map from similarity to evidence.
pub type Calibration = [[f32; LENGTH_TERM_COUNT]; 2];

/// The calibration's basis functions. Each is bounded, so lengths beyond the calibrated range extrapolate safely.
pub fn compute_length_terms(gallery_keys: u32, probe_keys: u32) -> [f32; LENGTH_TERM_COUNT] {
    let saturate = |keys: u32, midpoint: f32| 2.0 * keys as f32 / (keys as f32 + midpoint) - 1.0;
    let (gallery, probe) = (saturate(gallery_keys, 150.0), saturate(probe_keys, 40.0));
    [1.0, gallery, probe, gallery * probe, gallery * gallery, probe * probe, probe * probe * probe]
}

/// Dot product with four accumulators, so that it vectorises and has the same summation order on every target.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_remainder), (right, right_remainder)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (left, right) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    let remainder_sum: f32 = left_remainder.iter().zip(right_remainder).map(|(left, right)| left * right).sum();
    sums.iter().sum::<f32>() + remainder_sum
}

/// The biometric reference for one kind of input: a gallery's mean embedding, normalised for comparison.
#[derive(Clone, Debug)]
pub struct Template {
    key_count: u32,
    /// Each head's normalised direction and confidence.
    heads: [(Vec<f32>, f32); HEAD_COUNT],
    offset: f32,
    calibration: Calibration,
}

impl Template {
    pub(crate) fn new(centroid: &Embedding, calibration: Calibration) -> Self {
        let heads = centroid.split_heads(Role::Gallery);
        let offset = heads.iter().map(|head| head.offset).sum();
        let heads = heads.map(|Head { direction, confidence, .. }| {
            let norm = compute_smoothed_norm(direction);
            (direction.iter().map(|value| value / norm).collect(), confidence)
        });
        Self { key_count: centroid.keys, heads, offset, calibration }
    }

    /// The uncalibrated similarity to `probe`, which training optimises.
    pub(crate) fn compute_similarity(&self, probe: &Embedding) -> f32 {
        let terms = self.heads.iter().zip(probe.split_heads(Role::Probe)).map(|((direction, confidence), probe)| {
            let cosine = dot(direction, probe.direction) / compute_smoothed_norm(probe.direction);
            confidence * probe.confidence * (COSINE_SCALE * cosine - COSINE_BIAS) + probe.offset
        });
        self.offset + terms.sum::<f32>()
    }

    /// The log-likelihood ratio that the enrolled typist typed `probe`, calibrated for both key counts.
    ///
    /// # Panics
    ///
    /// May panic if `probe` does not have the encoder's dimensions.
    pub fn evidence(&self, probe: &Embedding) -> Evidence {
        let terms = compute_length_terms(self.key_count, probe.keys);
        let [slope, intercept] = self.calibration.each_ref().map(|coefficients| dot(coefficients, &terms));
        Evidence(f64::from(slope * self.compute_similarity(probe) + intercept))
    }
}
