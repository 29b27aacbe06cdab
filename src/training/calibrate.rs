//! Fits the map from a similarity and the gallery and probe lengths to a log-likelihood ratio.

use super::held_out::HeldOutSet;
use crate::encoder::score::{Calibration, LENGTH_TERM_COUNT, compute_length_terms};
use crate::encoder::{Embedding, Encoder, EncoderError, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke};
use crate::metrics::logistic;

/// The gallery sizes of the trials, in samples.
const GALLERY_SAMPLE_COUNTS: [usize; 6] = [1, 2, 3, 5, 10, 20];
/// The probe lengths of the trials, in keys.
const PROBE_KEY_COUNTS: [usize; 9] = [8, 12, 18, 25, 35, 50, 100, 200, 400];
/// Maximum number of probes of each length from one typist. They come from the last third of the text.
const MAX_PROBES_PER_LENGTH: usize = 4;
/// Number of other typists' galleries that each probe is compared with.
const IMPOSTOR_TRIALS_PER_PROBE: usize = 10;
/// Minimum number of keys of a held-out typist.
pub const MIN_CALIBRATION_KEYS: usize = 600;

/// Logistic regression on trials of every gallery size and probe length, with galleries from the start of each text.
pub fn fit_calibration(encoder: &Encoder, held_out: &HeldOutSet, kind: InputKind) -> Result<Calibration, EncoderError> {
    let embed_samples = |samples: Vec<&[Stroke]>| -> Result<Vec<Embedding>, EncoderError> {
        Ok(encoder.embed_all(&samples, kind)?.into_iter().flatten().collect())
    };
    let (mut templates_by_typist, mut probes_by_typist) = (Vec::new(), Vec::new());
    for typist in &held_out.typists {
        let (gallery_strokes, probe_strokes) = typist.strokes.split_at(typist.strokes.len() * 2 / 3);
        let gallery = embed_samples(gallery_strokes.chunks_exact(SAMPLE_KEYS).take(20).collect())?;
        templates_by_typist.push(GALLERY_SAMPLE_COUNTS.map(|count| encoder.template(gallery.get(..count)?, kind)));
        let select_probes = |&key_count| probe_strokes.rchunks_exact(key_count).take(MAX_PROBES_PER_LENGTH);
        probes_by_typist.push(embed_samples(PROBE_KEY_COUNTS.iter().flat_map(select_probes).collect())?);
    }

    let typist_count = held_out.typists.len();
    // The regressors of the genuine trials, then of the impostor trials.
    let mut rows_by_class = [Vec::new(), Vec::new()];
    for (typist_index, probes) in probes_by_typist.iter().enumerate() {
        for (probe_index, probe) in probes.iter().enumerate() {
            let impostor_offsets = (0..IMPOSTOR_TRIALS_PER_PROBE)
                .map(|trial_index| 1 + (probe_index * IMPOSTOR_TRIALS_PER_PROBE + trial_index) % (typist_count - 1));
            for offset in [0].into_iter().chain(impostor_offsets) {
                let templates = &templates_by_typist[(typist_index + offset) % typist_count];
                for (template, sample_count) in templates.iter().zip(GALLERY_SAMPLE_COUNTS) {
                    let Some(template) = template else { continue };
                    let terms = compute_length_terms((sample_count * SAMPLE_KEYS) as u32, probe.keys);
                    let factors = [template.compute_similarity(probe), 1.0];
                    let row = factors.map(|factor| terms.map(|term| f64::from(factor * term)));
                    rows_by_class[usize::from(offset > 0)].push(bytemuck::cast::<_, [f64; 2 * LENGTH_TERM_COUNT]>(row));
                }
            }
        }
    }
    let coefficients = logistic(rows_by_class, [0.0; 2 * LENGTH_TERM_COUNT]);
    Ok(bytemuck::cast(coefficients.map(|coefficient| coefficient as f32)))
}
