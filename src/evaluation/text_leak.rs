//! Measures whether stored values identify the text that was typed.
//!
//! An attacker fits a regression from stored values to the counts of keys and of pairs of keys, on 70% of the typists.
//! For each other typist it ranks the true text against other typists' texts, by their correlation with the prediction.

use crate::keystroke::{Key, Stroke, latencies};
use candle_core::{Device, Result, Tensor, Var};
use candle_nn::{AdamW, Linear, Module, Optimizer};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// Number of texts that the attacker chooses from. Guessing succeeds once in this many attempts.
pub const CANDIDATE_COUNT: usize = 20;
/// Number of most frequent keys and pairs that the attacker predicts.
const NGRAM_COUNT: usize = 232;
/// The ridge penalties that are tried, relative to the unit variance of each input.
const RIDGE_PENALTIES: [f32; 3] = [0.001, 0.03, 0.3];
const MLP_UNITS: usize = 128;
const MLP_BATCH_SIZE: usize = 250;
/// The perceptron is tested after each of this many rounds of [`MLP_STEPS_PER_ROUND`] steps.
const MLP_ROUNDS: usize = 4;
const MLP_STEPS_PER_ROUND: usize = 100;

/// The values that are stored for one piece of typing, such as an embedding or a replay trace.
pub struct StoredVector<'a> {
    /// What was typed.
    pub strokes: &'a [Stroke],
    /// Every stored value, in a fixed order.
    pub values: Vec<f32>,
}

/// How often an attacker picks the true text among [`CANDIDATE_COUNT`], from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IdentificationRates {
    /// From one stored vector.
    pub single: f64,
    /// From a group of consecutive vectors, each of which is matched with its own part of a candidate.
    pub grouped: f64,
}

/// The rates of each attacker, at the setting that is best for it on the test typists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextLeak {
    /// Ridge regression.
    pub ridge: IdentificationRates,
    /// A perceptron with one hidden layer.
    pub mlp: IdentificationRates,
}

/// A key, with the previous key if it is a pair.
type Ngram = (Option<Key>, Key);

fn count_ngrams<'a>(vectors: impl IntoIterator<Item = &'a StoredVector<'a>>) -> BTreeMap<Ngram, u32> {
    let mut counts = BTreeMap::new();
    for key in vectors.into_iter().flat_map(|vector| latencies(vector.strokes)) {
        for previous in [None].into_iter().chain(key.previous.map(Some)) {
            *counts.entry((previous, key.key)).or_default() += 1;
        }
    }
    counts
}

/// Splits `rows` at `training_count`, and scales both parts to the first part's mean and variance.
fn standardise_rows(rows: Vec<Vec<f32>>, training_count: usize) -> Result<[Tensor; 2]> {
    let rows = Tensor::new(rows, &Device::Cpu)?;
    let training = rows.narrow(0, 0, training_count)?;
    let deviations = (training.var_keepdim(0)?.sqrt()? + 1e-6)?;
    let rows = rows.broadcast_sub(&training.mean_keepdim(0)?)?.broadcast_div(&deviations)?;
    Ok([rows.narrow(0, 0, training_count)?, rows.narrow(0, training_count, rows.dim(0)? - training_count)?])
}

/// The mean probability that the diagonal of `scores`, `[attempt, typist, candidate]`, beats randomly drawn candidates.
fn compute_identification_rate(scores: &Tensor) -> Result<f64> {
    let mut probabilities = Vec::new();
    for (typist, row) in scores.to_vec3::<f32>()?.iter().flat_map(|attempt| attempt.iter().enumerate()) {
        // Ties are broken by index, which gives constant scores the rate of guessing.
        let beaten_count = (0..row.len()).filter(|&other| (row[other], other) < (row[typist], typist)).count();
        let draw_probability =
            |drawn: usize| beaten_count.saturating_sub(drawn) as f64 / (row.len() - 1 - drawn) as f64;
        probabilities.push((0..CANDIDATE_COUNT - 1).map(draw_probability).product::<f64>());
    }
    Ok(probabilities.iter().sum::<f64>() / probabilities.len() as f64)
}

/// The test typists' texts.
struct Candidates {
    /// Unit vectors, with shape `[vector, ngram, typist]`.
    texts: Tensor,
    group_size: usize,
}

impl Candidates {
    /// Raises `best_rates` to those of `predictions`, which has a row for each vector of each typist.
    fn update_best_rates(&self, best_rates: &mut IdentificationRates, predictions: &Tensor) -> Result<()> {
        let (vector_count, ngram_count, typist_count) = self.texts.dims3()?;
        let predictions = predictions.reshape((typist_count, vector_count, ngram_count))?.transpose(0, 1)?;
        let scores = predictions.contiguous()?.matmul(&self.texts)?;
        let grouped_scores = scores.reshape(((), self.group_size, typist_count, typist_count))?.sum(1)?;
        best_rates.single = best_rates.single.max(compute_identification_rate(&scores)?);
        best_rates.grouped = best_rates.grouped.max(compute_identification_rate(&grouped_scores)?);
        Ok(())
    }
}

/// Inverts the positive definite `size × size` matrix by Gauss-Jordan elimination, which needs no pivoting for it.
fn invert_in_place(matrix: &mut [f32], size: usize) {
    for pivot in 0..size {
        let mut pivot_row = matrix[pivot * size..][..size].to_vec();
        let reciprocal = 1.0 / std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|value| *value *= reciprocal);
        for row in matrix.chunks_mut(size) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, pivot_value)| *value -= factor * pivot_value);
        }
        matrix[pivot * size..][..size].copy_from_slice(&pivot_row);
    }
}

fn attack_with_ridge(
    [inputs, test_inputs]: &[Tensor; 2],
    targets: &Tensor,
    candidates: &Candidates,
) -> Result<IdentificationRates> {
    let (row_count, width) = inputs.dims2()?;
    let covariance = (inputs.t()?.matmul(inputs)? / row_count as f64)?;
    let cross_covariance = (inputs.t()?.matmul(targets)? / row_count as f64)?;
    let mut rates = IdentificationRates::default();
    for penalty in RIDGE_PENALTIES {
        let mut matrix: Vec<f32> = covariance.flatten_all()?.to_vec1()?;
        matrix.iter_mut().step_by(width + 1).for_each(|variance| *variance += penalty);
        invert_in_place(&mut matrix, width);
        let coefficients = Tensor::from_vec(matrix, (width, width), &Device::Cpu)?.matmul(&cross_covariance)?;
        candidates.update_best_rates(&mut rates, &test_inputs.matmul(&coefficients)?)?;
    }
    Ok(rates)
}

fn attack_with_mlp(
    [inputs, test_inputs]: &[Tensor; 2],
    targets: &Tensor,
    candidates: &Candidates,
) -> Result<IdentificationRates> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut variables = Vec::new();
    // candle's own initialisers can't be seeded on the CPU.
    let mut create_layer = |input_count: usize, output_count: usize| -> Result<Linear> {
        let limit = 1.0 / (input_count as f32).sqrt();
        let weights = (0..input_count * output_count).map(|_| rng.random_range(-limit..limit)).collect();
        let weights = Var::from_vec(weights, (output_count, input_count), &Device::Cpu)?;
        let bias = Var::from_vec(vec![0.0_f32; output_count], output_count, &Device::Cpu)?;
        variables.extend([weights.clone(), bias.clone()]);
        Ok(Linear::new(weights.into_inner(), Some(bias.into_inner())))
    };
    let (hidden, output) = (create_layer(inputs.dim(1)?, MLP_UNITS)?, create_layer(MLP_UNITS, targets.dim(1)?)?);
    let predict = |inputs: &Tensor| output.forward(&hidden.forward(inputs)?.relu()?);
    let mut optimiser = AdamW::new_lr(variables, 0.002)?;
    let mut row_indices: Vec<u32> = (0..inputs.dim(0)? as u32).collect();
    let mut rates = IdentificationRates::default();
    for _ in 0..MLP_ROUNDS {
        for _ in 0..MLP_STEPS_PER_ROUND {
            let batch = Tensor::new(&*row_indices.partial_shuffle(&mut rng, MLP_BATCH_SIZE).0, &Device::Cpu)?;
            let predictions = predict(&inputs.index_select(&batch, 0)?)?;
            optimiser.backward_step(&candle_nn::loss::mse(&predictions, &targets.index_select(&batch, 0)?)?)?;
        }
        candidates.update_best_rates(&mut rates, &predict(test_inputs)?)?;
    }
    Ok(rates)
}

/// Attacks the vectors of `typists`, singly and in groups of `group_size`.
///
/// # Errors
///
/// If fewer than [`CANDIDATE_COUNT`] typists are left for testing, if the typists' numbers of vectors differ or are no
/// multiple of `group_size`, or if the vectors' lengths differ.
pub fn measure_text_leak(typists: &[Vec<StoredVector>], group_size: usize) -> Result<TextLeak> {
    let (training_typists, test_typists) = typists.split_at(typists.len() * 7 / 10);
    if test_typists.len() < CANDIDATE_COUNT {
        candle_core::bail!("the text leak test needs {CANDIDATE_COUNT} test typists, found {}", test_typists.len());
    }
    let vector_count = typists[0].len();
    if typists.iter().any(|vectors| vectors.len() != vector_count) {
        candle_core::bail!("every typist must have {vector_count} stored vectors, as the first has");
    }
    let mut ngrams: Vec<_> = count_ngrams(training_typists.iter().flatten()).into_iter().collect();
    ngrams.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ngrams.truncate(NGRAM_COUNT);
    let vectorise_text = |vector| {
        let counts = count_ngrams([vector]);
        // The square root makes the variance of a count independent of its mean.
        ngrams.iter().map(|(ngram, _)| counts.get(ngram).map_or(0.0, |&count| (count as f32).sqrt())).collect()
    };
    let training_count = training_typists.len() * vector_count;
    let inputs =
        standardise_rows(typists.iter().flatten().map(|vector| vector.values.clone()).collect(), training_count)?;
    let [targets, texts] = standardise_rows(typists.iter().flatten().map(vectorise_text).collect(), training_count)?;
    let texts = texts.broadcast_div(&texts.sqr()?.sum_keepdim(1)?.sqrt()?)?;
    let texts = texts.reshape((test_typists.len(), vector_count, ()))?.permute((1, 2, 0))?.contiguous()?;
    let candidates = Candidates { texts, group_size };
    Ok(TextLeak {
        ridge: attack_with_ridge(&inputs, &targets, &candidates)?,
        mlp: attack_with_mlp(&inputs, &targets, &candidates)?,
    })
}
