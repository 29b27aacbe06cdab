//! Samples and augments the batch of one training step.

use super::augment::{DeviceModel, TimingTransform, permute_letters, replace_with_non_prose};
use super::typist::select_typists;
use super::{CorpusPartition, TrainError, TrainingTypist};
use crate::encoder::GALLERY_KEYS;
use crate::encoder::features::{InputFeatures, extract_latencies};
use crate::keystroke::{InputKind, Stroke};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Number of typists in a batch.
pub const TYPISTS_PER_BATCH: usize = 96;
/// Number of samples in each of a typist's two simulated sessions.
pub const SAMPLES_PER_SESSION: usize = 3;
/// Number of typists who share one simulated device, so that the device does not predict the identity.
const GROUP_SIZE: usize = 12;
const MAX_SAMPLE_KEYS: usize = 56;
/// Probability that a batch has no release times.
const SOFT_KEYBOARD_PROBABILITY: f64 = 0.33;
/// Probability that a batch has a group of typists who shared a real device.
const SHARED_DEVICE_PROBABILITY: f64 = 0.6;
/// Probability of each of the two text augmentations of a sample.
const TEXT_AUGMENTATION_PROBABILITY: f64 = 0.005;
/// Probability that a group shares a letter permutation (a language) and, independently, that it shares per-key
/// timing factors (a keyboard layout). The model must learn that neither identifies a typist.
const GROUP_SHIFT_PROBABILITY: f64 = 0.04;
/// Fraction of the run from which such groups occur, once the model has fitted the unshifted distribution.
const GROUP_SHIFT_START: f32 = 0.4;

/// The key count of each sample, indexed `[session][sample]`.
type KeyCounts = [[usize; SAMPLES_PER_SESSION]; 2];

pub struct BatchSampler<'a> {
    own_device_typists: Vec<&'a TrainingTypist>,
    shared_device_typists: Vec<&'a TrainingTypist>,
}

pub struct TrainingBatch {
    /// The same for every typist.
    pub key_counts: KeyCounts,
    /// Indexed `[session][sample][typist]`.
    pub samples: [[Vec<InputFeatures>; SAMPLES_PER_SESSION]; 2],
}

impl<'a> BatchSampler<'a> {
    /// Uses those of `typists` who have a physical keyboard and enough keys for two sessions.
    pub fn new(typists: &'a [TrainingTypist]) -> Result<Self, TrainError> {
        let min_keys = 2 * SAMPLES_PER_SESSION * MAX_SAMPLE_KEYS;
        let physical_typists = typists.iter().filter(|typist| typist.kind == InputKind::Physical);
        let (mut shared_device_typists, own_device_typists): (Vec<_>, Vec<_>) =
            physical_typists.partition(|typist| typist.uses_shared_device);
        shared_device_typists.retain(|typist| typist.strokes.len() >= min_keys);
        let own_device_typists =
            select_typists(own_device_typists, CorpusPartition::Training, TYPISTS_PER_BATCH, min_keys)?;
        Ok(Self { own_device_typists, shared_device_typists })
    }

    /// `progress` is the completed fraction of the run, from 0 to 1.
    pub fn sample_batch(&self, progress: f32, rng: &mut ChaCha8Rng) -> TrainingBatch {
        let kind = if rng.random_bool(SOFT_KEYBOARD_PROBABILITY) { InputKind::Soft } else { InputKind::Physical };
        let key_counts = [[(); SAMPLES_PER_SESSION]; 2].map(|session| {
            session.map(|()| {
                if rng.random_bool(0.08) { rng.random_range(8..20) } else { rng.random_range(20..=MAX_SAMPLE_KEYS) }
            })
        });
        let mut batch = TrainingBatch { key_counts, samples: Default::default() };
        let mut typists: Vec<_> = self.own_device_typists.choose_multiple(rng, TYPISTS_PER_BATCH).collect();
        if self.shared_device_typists.len() >= GROUP_SIZE && rng.random_bool(SHARED_DEVICE_PROBABILITY) {
            typists.splice(..GROUP_SIZE, self.shared_device_typists.choose_multiple(rng, GROUP_SIZE));
        }
        for group in typists.chunks(GROUP_SIZE) {
            let uses_shared_device = group[0].uses_shared_device;
            let group_device = (!uses_shared_device).then(|| DeviceModel::sample(rng));
            let mut group_transform = TimingTransform::default().with_global_noise(rng, 0.1, 0.07);
            let [shares_layout, shares_language] =
                [(); 2].map(|()| progress >= GROUP_SHIFT_START && rng.random_bool(GROUP_SHIFT_PROBABILITY));
            if shares_layout {
                group_transform = group_transform.with_per_key_noise(rng, 0.15);
            }
            let permutation_rng = shares_language.then(|| ChaCha8Rng::from_rng(rng));
            // The few shared-device typists are sampled often, so more per-key noise limits overfitting. Their
            // recordings begin with transcription, so more sessions from the start pair it with their free text.
            let (per_key_deviation, start_probability) = if uses_shared_device { (0.08, 0.5) } else { (0.03, 0.2) };
            for typist in group {
                let transform =
                    group_transform.with_global_noise(rng, 0.1, 0.08).with_per_key_noise(rng, per_key_deviation);
                let sessions = sample_session_pair(rng, &typist.strokes, key_counts, start_probability);
                for (session_index, session) in sessions.into_iter().enumerate() {
                    let mut strokes = transform.with_session_noise(rng).transform_strokes(session);
                    if let Some(group_device) = group_device {
                        let device = if rng.random_bool(0.15) { DeviceModel::sample(rng) } else { group_device };
                        device.distort_timestamps(&mut strokes, rng);
                    }
                    if let Some(permutation_rng) = &permutation_rng {
                        permute_letters(&mut strokes, &mut permutation_rng.clone());
                    }
                    let mut remaining = &mut strokes[..];
                    let outputs = &mut batch.samples[session_index];
                    for (key_count, samples) in key_counts[session_index].into_iter().zip(outputs) {
                        let sample = remaining.split_off_mut(..key_count).expect("a session contains all its samples");
                        self.augment_text(rng, sample);
                        samples.push(InputFeatures::new(&extract_latencies(sample, kind)));
                    }
                }
            }
        }
        batch
    }

    /// Applies each text augmentation to `sample` with [`TEXT_AUGMENTATION_PROBABILITY`].
    fn augment_text(&self, rng: &mut ChaCha8Rng, sample: &mut [Stroke]) {
        if rng.random_bool(TEXT_AUGMENTATION_PROBABILITY) {
            // Non-prose text gets a random typist's timing, so the optimal output for it is zero evidence.
            let source = &self.own_device_typists.choose(rng).expect("`new` requires typists").strokes;
            sample.copy_from_slice(&source[rng.random_range(0..source.len() - sample.len())..][..sample.len()]);
            replace_with_non_prose(sample, rng);
        } else if rng.random_bool(TEXT_AUGMENTATION_PROBABILITY) {
            permute_letters(sample, rng);
        }
    }
}

/// Two disjoint slices of `strokes`, in either order, each as long as its session's `key_counts` together. With
/// `start_probability`, the first slice's offset is reduced modulo [`GALLERY_KEYS`], as in a real enrolment.
fn sample_session_pair<'a>(
    rng: &mut ChaCha8Rng,
    strokes: &'a [Stroke],
    key_counts: KeyCounts,
    start_probability: f64,
) -> [&'a [Stroke]; 2] {
    let [first_length, second_length]: [usize; 2] = key_counts.map(|session| session.iter().sum());
    let [mut first_start, mut second_start] =
        [(); 2].map(|()| rng.random_range(0..=strokes.len() - first_length - second_length));
    if rng.random_bool(start_probability) {
        first_start %= GALLERY_KEYS;
    }
    if first_start <= second_start {
        second_start += first_length;
    } else {
        first_start += second_length;
    }
    [&strokes[first_start..][..first_length], &strokes[second_start..][..second_length]]
}
