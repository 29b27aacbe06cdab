//! Trains either encoder. The same corpus, seed and step count give the same weights, with or without a resume.

mod adaptive;
mod augment;
mod batches;
mod calibrate;
mod held_out;
mod loss;
mod optimiser;
mod paper;
mod typist;

pub use typist::TrainingTypist;

use crate::comparator::Method;
use crate::encoder::EncoderError;
use crate::encoder::file::{TensorReader, TensorWriter};
use optimiser::Parameter;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::fmt;

/// A failure to start, resume or continue training.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// A partition of the corpus has too few typists with enough keys.
    #[error("the {partition} set needs {min_typists} typists with at least {min_keys} keys each, found {actual}")]
    TooFewTypists {
        /// The partition that is too small.
        partition: CorpusPartition,
        /// Required number of typists.
        min_typists: usize,
        /// Required number of keys for each typist, excluding modifiers.
        min_keys: usize,
        /// Number of typists with at least `min_keys` keys.
        actual: usize,
    },
    /// The checkpoint belongs to a run with a different method, seed, step count or corpus.
    #[error("checkpoint mismatch: expected a run with the configuration \"{expected}\"")]
    CheckpointMismatch {
        /// The current run's method, seed, step count and corpus size.
        expected: String,
    },
    /// The loss is infinite or NaN.
    #[error("training diverged: the loss at step {step} is not finite")]
    Diverged {
        /// Zero-based index of the step.
        step: usize,
    },
    /// A tensor operation failed, or a checkpoint is not a valid safetensors file.
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}

impl From<candle_core::Error> for TrainError {
    fn from(error: candle_core::Error) -> Self {
        Self::Encoder(error.into())
    }
}

/// The files of a trained model: each one's name under `models/`, and its bytes.
pub type ModelFiles = Vec<(&'static str, Vec<u8>)>;

/// The loss on one batch, and its gradient for each parameter.
type LossAndGradients = (f32, Vec<Vec<f32>>);

/// The method-specific part of training: initialisation, schedule, loss and export.
trait TrainingObjective {
    fn initialise_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<Parameter>;

    /// The learning rate at the zero-based `step` of `step_count`.
    fn compute_learning_rate(&self, step: usize, step_count: usize) -> f32;

    /// Samples one batch and backpropagates its loss. `progress` is the completed fraction of the run, from 0 to 1.
    fn compute_gradients(
        &self,
        parameters: &[Parameter],
        progress: f32,
        rng: &mut ChaCha8Rng,
    ) -> Result<LossAndGradients, TrainError>;

    /// Calibrates the model on the held-out set, and serialises it.
    fn export_model(&self, parameters: &[Parameter], rng: &mut ChaCha8Rng) -> Result<ModelFiles, TrainError>;
}

/// The recorded typing that a model is trained and calibrated on.
#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    /// Typists for gradient descent.
    pub training: &'a [TrainingTypist],
    /// Other typists, for the calibration, the threshold and the cohort.
    pub held_out: &'a [TrainingTypist],
}

/// One of the two partitions of a [`Corpus`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorpusPartition {
    /// [`Corpus::training`].
    Training,
    /// [`Corpus::held_out`].
    HeldOut,
}

impl fmt::Display for CorpusPartition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Training => "training",
            Self::HeldOut => "held-out",
        })
    }
}

/// The state of one training run.
pub struct Trainer<'a> {
    objective: Box<dyn TrainingObjective + 'a>,
    parameters: Vec<Parameter>,
    seed: u64,
    completed_steps: usize,
    step_count: usize,
    /// The run's configuration. It names the step counter's tensor in a checkpoint, so another run can't resume it.
    run_id: String,
}

impl<'a> Trainer<'a> {
    /// Initialises a run of `step_count` batches that trains `method`'s encoder on `corpus`. `seed` determines the
    /// initial weights, the batches and the augmentation.
    ///
    /// # Errors
    ///
    /// [`TrainError::TooFewTypists`] if a partition of `corpus` is too small for `method`.
    pub fn new(method: Method, corpus: Corpus<'a>, seed: u64, step_count: usize) -> Result<Self, TrainError> {
        let objective: Box<dyn TrainingObjective> = match method {
            Method::Adaptive => Box::new(adaptive::AdaptiveObjective::new(corpus)?),
            Method::Paper => Box::new(paper::PaperObjective::new(corpus)?),
        };
        let parameters = objective.initialise_parameters(&mut ChaCha8Rng::seed_from_u64(seed));
        let typist_count = corpus.training.len();
        let key_count: usize = corpus.training.iter().map(|typist| typist.strokes.len()).sum();
        let run_id =
            format!("{}, seed {seed}, {step_count} steps, {typist_count} typists, {key_count} keys", method.name());
        Ok(Self { objective, parameters, seed, completed_steps: 0, step_count, run_id })
    }

    /// Total number of steps in the run.
    pub fn step_count(&self) -> usize {
        self.step_count
    }

    /// Number of steps completed so far, including those before a resume.
    pub fn completed_steps(&self) -> usize {
        self.completed_steps
    }

    /// Each step has its own random stream, so a checkpoint needs no generator state.
    fn create_step_rng(&self) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(self.completed_steps as u64 + 1);
        rng
    }

    /// Updates the weights on one batch and returns its loss, or `None` if all steps are complete.
    ///
    /// # Errors
    ///
    /// [`TrainError::Diverged`] if the loss is not finite, and [`TrainError::Encoder`] if a tensor operation fails.
    pub fn run_step(&mut self) -> Result<Option<f32>, TrainError> {
        let step = self.completed_steps;
        if step >= self.step_count {
            return Ok(None);
        }
        let progress = step as f32 / self.step_count as f32;
        let (loss, gradients) =
            self.objective.compute_gradients(&self.parameters, progress, &mut self.create_step_rng())?;
        if !loss.is_finite() {
            return Err(TrainError::Diverged { step });
        }
        let learning_rate = self.objective.compute_learning_rate(step, self.step_count);
        self.parameters
            .par_iter_mut()
            .zip(gradients)
            .for_each(|(parameter, gradient)| parameter.apply_gradient(&gradient, learning_rate, step));
        self.completed_steps += 1;
        Ok(Some(loss))
    }

    /// Serialises the step counter, the weights and the optimiser state.
    ///
    /// # Errors
    ///
    /// [`TrainError::Encoder`] if serialisation fails.
    pub fn save_checkpoint(&self) -> Result<Vec<u8>, TrainError> {
        let mut writer = TensorWriter::default();
        let step_bytes = bytemuck::cast::<u64, [i8; 8]>(self.completed_steps as u64);
        writer.add_tensor(&self.run_id, &[size_of::<u64>()], &step_bytes);
        for Parameter { name, values, momentum, variance, .. } in &self.parameters {
            writer.add_tensor(name, &[3, values.len()], &[&values[..], momentum, variance].concat());
        }
        Ok(writer.serialize()?)
    }

    /// Restores the state that [`Trainer::save_checkpoint`] serialised to `checkpoint`.
    ///
    /// # Errors
    ///
    /// [`TrainError::CheckpointMismatch`] if its method, seed, step count or corpus size differs from this run's, and
    /// [`TrainError::Encoder`] if it is corrupt.
    pub fn load_checkpoint(mut self, checkpoint: &[u8]) -> Result<Self, TrainError> {
        let reader = TensorReader::new(checkpoint)?;
        let Ok(step_bytes) = reader.read_tensor::<i8>(&self.run_id, &[size_of::<u64>()]) else {
            return Err(TrainError::CheckpointMismatch { expected: self.run_id });
        };
        self.completed_steps = bytemuck::pod_read_unaligned::<u64>(bytemuck::cast_slice(&step_bytes)) as usize;
        for Parameter { name, values, momentum, variance, .. } in &mut self.parameters {
            let stored: Vec<f32> = reader.read_tensor(name, &[3, values.len()])?;
            for (source, destination) in stored.chunks(values.len()).zip([values, momentum, variance]) {
                destination.copy_from_slice(source);
            }
        }
        Ok(self)
    }

    /// Calibrates the current weights on the held-out typists, and returns the model's files.
    ///
    /// # Errors
    ///
    /// [`TrainError::Encoder`] if a tensor operation or serialisation fails.
    pub fn export_model(&self) -> Result<ModelFiles, TrainError> {
        self.objective.export_model(&self.parameters, &mut self.create_step_rng())
    }
}
