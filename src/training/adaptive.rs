//! The training objective of the default encoder.

use super::batches::{BatchSampler, SAMPLES_PER_SESSION, TYPISTS_PER_BATCH};
use super::calibrate::{MIN_CALIBRATION_KEYS, fit_calibration};
use super::held_out::HeldOutSet;
use super::loss::compute_loss;
use super::optimiser::{Parameter, UpdateRule, sum_gradients};
use super::{Corpus, LossAndGradients, ModelFiles, TrainError, TrainingObjective};
use crate::encoder::features::Batch;
use crate::encoder::file::{TensorWriter, quantise_matrix, round_to_bfloat16};
use crate::encoder::network::{DIMENSIONS, LAYERS, MatrixShape, Network};
use crate::encoder::score::{Calibration, LENGTH_TERM_COUNT};
use crate::encoder::{Encoder, EncoderError, SAMPLE_KEYS, cohort};
use crate::keystroke::InputKind;
use candle_core::{Tensor, Var};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const LEARNING_RATE: f32 = 0.007;
const WARMUP_STEPS: f32 = 50.0;
const WEIGHT_DECAY: f32 = 0.05;
/// Number of samples in one parallel task, chosen so that the activations nearly fit in one core's cache.
const MICRO_BATCH_SIZE: usize = 24;
/// Maximum magnitude of a quantised weight. Such 5-bit weights compress to about 4 bits each.
const MAX_QUANTISED_WEIGHT: f32 = 15.0;
/// Maximum magnitude of a quantised value of the cohort's embeddings.
const MAX_QUANTISED_COHORT_VALUE: f32 = 15.0;
/// Fraction of the run from which training is quantisation-aware: the forward pass uses the rounded weights.
const QUANTISATION_START: f32 = 0.85;

pub struct AdaptiveObjective<'a> {
    sampler: BatchSampler<'a>,
    held_out: HeldOutSet<'a>,
}

impl<'a> AdaptiveObjective<'a> {
    pub fn new(corpus: Corpus<'a>) -> Result<Self, TrainError> {
        let sampler = BatchSampler::new(corpus.training)?;
        let physical_typists = corpus.held_out.iter().filter(|typist| typist.kind == InputKind::Physical);
        Ok(Self { sampler, held_out: HeldOutSet::new(physical_typists, MIN_CALIBRATION_KEYS)? })
    }
}

/// The model file, with quantised weights.
fn serialize_model(parameters: &[Parameter], calibrations: [Calibration; 2]) -> Result<Vec<u8>, EncoderError> {
    let mut writer = TensorWriter::default();
    for parameter @ Parameter { name, column_count, values, .. } in parameters {
        let bias: Vec<_> = values[parameter.weights().len()..].iter().copied().map(round_to_bfloat16).collect();
        writer.add_quantised_matrix(name, parameter.weights(), *column_count, MAX_QUANTISED_WEIGHT);
        writer.add_tensor(&format!("{name}.bias"), &[*column_count], &bias);
    }
    writer.add_tensor("calibration", &[2, 2, LENGTH_TERM_COUNT], calibrations.as_flattened().as_flattened());
    writer.serialize()
}

/// The values of `parameter` after quantising and dequantising its weights. The bias row is unchanged.
fn simulate_quantisation(parameter: &Parameter) -> Vec<f32> {
    let (integers, scales) = quantise_matrix(parameter.weights(), parameter.column_count, MAX_QUANTISED_WEIGHT);
    let mut values = parameter.values.clone();
    for ((value, integer), scale) in values.iter_mut().zip(integers).zip(scales.iter().cycle()) {
        *value = f32::from(integer) * scale;
    }
    values
}

impl TrainingObjective for AdaptiveObjective<'_> {
    fn initialise_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<Parameter> {
        let adam = |rate_multiplier, weight_decay| UpdateRule::Adam { rate_multiplier, weight_decay };
        let muon = UpdateRule::Muon { weight_decay: WEIGHT_DECAY };
        let initialise_parameter = |&shape @ (name, input_count, _): &MatrixShape| {
            let sqrt_fan_in = (input_count as f32).sqrt();
            let (mean, half_width, rule) = match name {
                "project.timings" => (0.0, 0.25, adam(1.0, WEIGHT_DECAY)),
                "project.keys" => (0.0, 0.4, adam(2.0, WEIGHT_DECAY / 2.0)),
                // Gate logits need a wide range and a high learning rate to become selective for one key pair.
                "pool.keys" => (-0.5, 2.5, adam(8.0, 0.002)),
                "head.hidden" | "head.output" => (0.0, 2.45 / sqrt_fan_in, muon),
                _ => (0.0, 1.2 / sqrt_fan_in, muon),
            };
            Parameter::new_uniform(rng, shape, mean, half_width, rule)
        };
        LAYERS.as_flattened().iter().map(initialise_parameter).collect()
    }

    /// Linear warm-up over [`WARMUP_STEPS`], then linear decay to zero over the last 80% of the run.
    fn compute_learning_rate(&self, step: usize, step_count: usize) -> f32 {
        let warmup_factor = ((step + 1) as f32 / WARMUP_STEPS).min(1.0);
        let decay_factor = (1.25 * (step_count - step) as f32 / step_count as f32).min(1.0);
        LEARNING_RATE * warmup_factor * decay_factor
    }

    /// The backbone runs on micro-batches in parallel. The loss needs the whole batch, so the graph is detached at the
    /// pooled features, and each micro-batch's backward pass starts from its slice of their gradient.
    fn compute_gradients(
        &self,
        parameters: &[Parameter],
        progress: f32,
        rng: &mut ChaCha8Rng,
    ) -> Result<LossAndGradients, TrainError> {
        let create_variable = |parameter: &Parameter| {
            let is_quantised = progress >= QUANTISATION_START;
            let values = if is_quantised { simulate_quantisation(parameter) } else { parameter.values.clone() };
            parameter.create_variable(values)
        };
        let variables = parameters.iter().map(create_variable).collect::<Result<Vec<_>, _>>()?;
        let network = Network::new(variables.clone());
        let batch = self.sampler.sample_batch(progress, rng);
        let micro_batches: Vec<_> =
            batch.samples.as_flattened().iter().flat_map(|samples| samples.chunks(MICRO_BATCH_SIZE)).collect();
        let pooled = micro_batches.par_iter().map(|samples| network.forward_backbone(&Batch::new(samples)?));
        let pooled = pooled.collect::<Result<Vec<_>, _>>()?;

        let detached = Var::from_tensor(&Tensor::cat(&pooled, 0)?.detach())?;
        let shape = (2, SAMPLES_PER_SESSION, TYPISTS_PER_BATCH, DIMENSIONS);
        let loss = compute_loss(&network.forward_head(&detached)?.reshape(shape)?, batch.key_counts)?;
        let head_gradients = loss.backward()?;
        let pooled_gradient = head_gradients.get(&detached).expect("the loss depends on the pooled features");
        let gradient_slices = pooled_gradient.chunk(micro_batches.len(), 0)?;
        let backpropagate = |(pooled, gradient): (Tensor, Tensor)| (pooled * gradient)?.sum_all()?.backward();
        let stores = pooled.into_par_iter().zip(gradient_slices).map(backpropagate);
        let mut stores = stores.collect::<Result<Vec<_>, _>>()?;
        stores.push(head_gradients);
        Ok((loss.to_scalar()?, sum_gradients(&variables, &stores)?))
    }

    fn export_model(&self, parameters: &[Parameter], _rng: &mut ChaCha8Rng) -> Result<ModelFiles, TrainError> {
        let encoder = Encoder::from_bytes(&serialize_model(parameters, Default::default())?)?;
        let (mut calibrations, mut cohort_writer) = (<[Calibration; 2]>::default(), TensorWriter::default());
        for kind in InputKind::ALL {
            calibrations[kind as usize] = fit_calibration(&encoder, &self.held_out, kind)?;
            let embeddings = encoder.embed_all(&self.held_out.select_cohort_samples(SAMPLE_KEYS), kind)?;
            let values: Vec<f32> = embeddings.into_iter().flatten().flat_map(|embedding| embedding.values).collect();
            let name = cohort::format_tensor_name(&encoder, kind);
            cohort_writer.add_quantised_matrix(&name, &values, DIMENSIONS, MAX_QUANTISED_COHORT_VALUE);
        }
        Ok(vec![
            ("default.safetensors", serialize_model(parameters, calibrations)?),
            ("cohort.safetensors", cohort_writer.serialize()?),
        ])
    }
}
