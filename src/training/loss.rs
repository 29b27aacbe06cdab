//! The loss function of the default encoder.

use crate::encoder::score::{COSINE_BIAS, COSINE_SCALE, HEAD_COUNT, Role, SCALAR_COUNT, SCALAR_SCALE};
use candle_core::{DType, IndexOp, Result, Tensor};

/// Additive margin, subtracted from each genuine similarity.
const MARGIN: f64 = 1.2;

/// The similarity of [`crate::encoder::score`], differentiable, with a row for each probe and a column for each gallery.
fn compute_similarities(probes: &Tensor, galleries: &Tensor) -> Result<Tensor> {
    // The sum over heads factorises into: unit directions times confidences, confidences, and the mean offset.
    let compute_factors = |embeddings: &Tensor, role: Role| -> Result<[Tensor; 3]> {
        let scalars = (embeddings.narrow(1, role.start_index(), 2 * HEAD_COUNT)? * f64::from(SCALAR_SCALE))?;
        let confidences = (candle_nn::ops::sigmoid(&scalars.i((.., ..HEAD_COUNT))?.contiguous()?)? * 2.0)?;
        let directions = embeddings.i((.., SCALAR_COUNT..))?.reshape((embeddings.dim(0)?, HEAD_COUNT, ()))?;
        let norms = (directions.sqr()?.sum(2)? + 1.0)?.sqrt()?;
        let weighted = directions.broadcast_mul(&(&confidences / norms)?.unsqueeze(2)?)?.flatten_from(1)?;
        Ok([weighted, confidences, scalars.i((.., HEAD_COUNT..))?.mean_keepdim(1)?])
    };
    let (probe, gallery) = (compute_factors(probes, Role::Probe)?, compute_factors(galleries, Role::Gallery)?);
    let multiply_factors = |index: usize, scale: f32| probe[index].matmul(&gallery[index].t()?)? * f64::from(scale);
    let head_sum = (multiply_factors(0, COSINE_SCALE)? - multiply_factors(1, COSINE_BIAS)?)?;
    head_sum + probe[2].broadcast_add(&gallery[2].t()?)?
}

/// Softmax cross-entropy in which each typist's samples of one session are the gallery for those of the other.
///
/// `embeddings` has shape `[session, sample, typist, dimension]`, and `key_counts` is indexed `[session][sample]`.
pub fn compute_loss<const SAMPLES: usize>(embeddings: &Tensor, key_counts: [[usize; SAMPLES]; 2]) -> Result<Tensor> {
    let device = embeddings.device();
    let genuine_mask = Tensor::eye(embeddings.dim(2)?, DType::F32, device)?.repeat((SAMPLES, 1))?;
    let compute_session_loss = |gallery_session: usize| {
        let total_keys: usize = key_counts[gallery_session].iter().sum();
        let weights = key_counts[gallery_session].map(|key_count| key_count as f32 / total_keys as f32);
        let weights = Tensor::from_slice(&weights, (SAMPLES, 1, 1), device)?;
        let galleries = embeddings.i(gallery_session)?.broadcast_mul(&weights)?;
        let scores = compute_similarities(&embeddings.i(1 - gallery_session)?.flatten_to(1)?, &galleries.sum(0)?)?;
        // The loss is invariant to a shift of all scores. Centring them keeps their exponentials in range.
        let scores = (&scores - f64::from(scores.mean_all()?.to_scalar::<f32>()?))?;
        let genuine_scores = ((&scores * &genuine_mask)?.sum(1)? - MARGIN)?;
        let impostor_sums = ((scores.exp()? * (1.0 - &genuine_mask)?)?.sum(1)? + 1e-12)?;
        let compute_cross_entropy = |impostor_sums: &Tensor| {
            let logits = impostor_sums.log()?.broadcast_sub(&genuine_scores)?;
            // Numerically stable softplus.
            (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?.mean_all()
        };
        // The first term uses each probe's own impostors. The second uses the batch's, which favours a global threshold.
        compute_cross_entropy(&impostor_sums)? + compute_cross_entropy(&impostor_sums.mean_all()?)?
    };
    (compute_session_loss(0)? + compute_session_loss(1)?)? / 4.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoder::{Embedding, Template};

    #[test]
    fn training_similarity_equals_inference_similarity() {
        let create_embedding = |frequency: f32| Embedding {
            keys: 50,
            values: (0..36).map(|index| 3.0 * (frequency * index as f32).sin()).collect(),
        };
        let [gallery, probe] = [create_embedding(1.3), create_embedding(1.34)];
        let expected = Template::new(&gallery, Default::default()).compute_similarity(&probe);
        let [gallery, probe] =
            [gallery, probe].map(|embedding| Tensor::new(vec![embedding.values], &candle_core::Device::Cpu).unwrap());
        let actual = compute_similarities(&probe, &gallery).unwrap().to_vec2::<f32>().unwrap()[0][0];
        assert!((actual - expected).abs() < 1e-4);
    }
}
