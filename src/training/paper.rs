//! The training objective of the paper's encoder: a contrastive loss on pairs, with Adam.

use super::held_out::HeldOutSet;
use super::optimiser::{Parameter, UpdateRule};
use super::typist::select_typists;
use super::{Corpus, CorpusPartition, LossAndGradients, ModelFiles, TrainError, TrainingObjective};
use crate::encoder::GALLERY_KEYS;
use crate::encoder::file::TensorWriter;
use crate::encoder::paper::{
    DIMENSIONS, MATRICES, PaperNetwork, WINDOW_KEYS, Window, compute_mean_distance, extract_key_features,
};
use crate::keystroke::latencies;
use crate::metrics::Trials;
use candle_core::{Device, IndexOp, Tensor};
use rand::Rng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

const PAIRS_PER_BATCH: usize = 512;
const MARGIN: f64 = 1.5;
const LEARNING_RATE: f32 = 0.005;
const DROPOUT_PROBABILITY: f64 = 0.5;
/// Number of batches that estimate the batch normalisation's running moments for the final weights.
const MOMENT_ESTIMATION_BATCHES: usize = 60;
/// The threshold is set for this FMR, on galleries of [`GALLERY_KEYS`].
const TARGET_FMR: f64 = 0.01;

pub struct PaperObjective<'a> {
    /// The key features of each typist.
    typists: Vec<Vec<[f32; 4]>>,
    held_out: HeldOutSet<'a>,
}

impl<'a> PaperObjective<'a> {
    pub fn new(corpus: Corpus<'a>) -> Result<Self, TrainError> {
        let typists = select_typists(corpus.training, CorpusPartition::Training, 2, 5 * WINDOW_KEYS)?;
        Ok(Self {
            typists: typists
                .iter()
                .map(|typist| latencies(&typist.strokes).map(extract_key_features).collect())
                .collect(),
            held_out: HeldOutSet::new(corpus.held_out, 2 * GALLERY_KEYS)?,
        })
    }

    /// The embeddings of every pair's first window, then every pair's second. The first half of the pairs are genuine.
    fn embed_pairs(&self, network: &PaperNetwork, rng: &mut ChaCha8Rng) -> candle_core::Result<Tensor> {
        let mut windows: Vec<Window> = vec![Window::default(); 2 * PAIRS_PER_BATCH];
        for pair in 0..PAIRS_PER_BATCH {
            let typist_indices = index::sample(rng, self.typists.len(), 2);
            for side in 0..2 {
                let keys = &self.typists[typist_indices.index(if pair < PAIRS_PER_BATCH / 2 { 0 } else { side })];
                let start = rng.random_range(0..=keys.len() - WINDOW_KEYS);
                windows[side * PAIRS_PER_BATCH + pair].copy_from_slice(&keys[start..][..WINDOW_KEYS]);
            }
        }
        // candle's own dropout can't be seeded on the CPU.
        let sample_mask_value =
            |_| if rng.random_bool(DROPOUT_PROBABILITY) { 0.0 } else { (1.0 / (1.0 - DROPOUT_PROBABILITY)) as f32 };
        let shape = (WINDOW_KEYS, windows.len(), DIMENSIONS);
        let mask =
            Tensor::from_vec((0..shape.0 * shape.1 * shape.2).map(sample_mask_value).collect(), shape, &Device::Cpu)?;
        network.forward(&windows, Some(&mask))
    }

    /// The distance at which the FMR on the held-out set is [`TARGET_FMR`], with probes of two windows.
    fn fit_threshold(&self, network: &PaperNetwork) -> Result<f32, TrainError> {
        let mut galleries_and_probes = Vec::new();
        for typist in &self.held_out.typists {
            let probe_strokes = &typist.strokes[typist.strokes.len() - 2 * WINDOW_KEYS..];
            galleries_and_probes.push((network.embed(&typist.strokes[..GALLERY_KEYS])?, network.embed(probe_strokes)?));
        }
        let mut scores = [Vec::new(), Vec::new()];
        for (claimed, (gallery, _)) in galleries_and_probes.iter().enumerate() {
            for (actual, (_, probe)) in galleries_and_probes.iter().enumerate() {
                scores[usize::from(claimed != actual)]
                    .extend(compute_mean_distance(gallery, probe).map(|distance| -distance.0));
            }
        }
        let [genuine, impostor] = scores;
        let trials = Trials::new(genuine, impostor).map_err(candle_core::Error::wrap)?;
        Ok(-trials.fnmr_at(TARGET_FMR).threshold as f32)
    }
}

/// The network with `parameters`, and the gradient-tracking tensor of each parameter.
fn create_network(parameters: &[Parameter]) -> candle_core::Result<(PaperNetwork, Vec<Tensor>)> {
    let variables = parameters
        .iter()
        .map(|parameter| parameter.create_variable(parameter.values.clone()))
        .collect::<candle_core::Result<Vec<_>>>()?;
    let moments = Tensor::from_slice([[0.0f32; DIMENSIONS], [1.0; DIMENSIONS]].as_flattened(), (2, ()), &Device::Cpu)?;
    Ok((PaperNetwork::new(&variables, &moments)?, variables))
}

/// Equation 2 of the paper, averaged over the pairs.
fn compute_contrastive_loss(embeddings: &Tensor) -> candle_core::Result<Tensor> {
    let squared_distances = (embeddings.i(..PAIRS_PER_BATCH)? - embeddings.i(PAIRS_PER_BATCH..)?)?.sqr()?.sum(1)?;
    let margin_violations = (MARGIN - (squared_distances.i(PAIRS_PER_BATCH / 2..)? + 1e-9)?.sqrt()?)?.relu()?;
    (squared_distances.i(..PAIRS_PER_BATCH / 2)?.sum_all()? + margin_violations.sqr()?.sum_all()?)?
        / (2 * PAIRS_PER_BATCH) as f64
}

impl TrainingObjective for PaperObjective<'_> {
    fn initialise_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<Parameter> {
        let rule = UpdateRule::Adam { rate_multiplier: 1.0, weight_decay: 0.0 };
        let mut parameters = MATRICES.map(|shape| Parameter::new_uniform(rng, shape, 0.0, 0.2, rule));
        // Pressure weights start at zero, so a model trained without pressure ignores it.
        let column_count = parameters[0].column_count;
        parameters[0].values[3 * column_count..].fill(0.0);
        parameters[4].values[..DIMENSIONS].fill(1.0);
        parameters.into()
    }

    fn compute_learning_rate(&self, _step: usize, _step_count: usize) -> f32 {
        LEARNING_RATE
    }

    fn compute_gradients(
        &self,
        parameters: &[Parameter],
        _progress: f32,
        rng: &mut ChaCha8Rng,
    ) -> Result<LossAndGradients, TrainError> {
        let (network, variables) = create_network(parameters)?;
        let loss = compute_contrastive_loss(&self.embed_pairs(&network, rng)?)?;
        Ok((loss.to_scalar()?, super::optimiser::sum_gradients(&variables, &[loss.backward()?])?))
    }

    fn export_model(&self, parameters: &[Parameter], rng: &mut ChaCha8Rng) -> Result<ModelFiles, TrainError> {
        // Re-estimate the running moments on the final weights, as a moving average with momentum 0.1.
        let (network, _) = create_network(parameters)?;
        for _ in 0..MOMENT_ESTIMATION_BATCHES {
            self.embed_pairs(&network, rng)?;
        }
        let mut writer = TensorWriter::default();
        for parameter in parameters {
            writer.add_tensor(parameter.name, &parameter.shape(), &parameter.values);
        }
        let moments =
            [network.batch_norm.running_mean().to_vec1::<f32>()?, network.batch_norm.running_var().to_vec1()?];
        writer.add_tensor("norm.moments", &[2, DIMENSIONS], &moments.concat());
        writer.add_tensor("threshold", &[1], &[self.fit_threshold(&network)?]);
        let cohort =
            network.embed(&crate::keystroke::concatenate(&self.held_out.select_cohort_samples(WINDOW_KEYS)))?;
        let values: Vec<f32> = cohort.into_iter().flat_map(|embedding| embedding.values).collect();
        writer.add_quantised_matrix("cohort", &values, DIMENSIONS, 127.0);
        Ok(vec![("paper.safetensors", writer.serialize()?)])
    }
}
