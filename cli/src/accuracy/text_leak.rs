//! How often the text can be identified from stored embeddings.

use super::Report;
use super::keystroke::format_percent;
use crate::input::InputArgs;
use anyhow::{Context, Result};
use keyprint::encoder::{Encoder, GALLERY_KEYS, SAMPLE_KEYS};
use keyprint::evaluation::datasets::KLICKE_DEV;
use keyprint::evaluation::text_leak::{StoredVector, measure_text_leak};
use keyprint::keystroke::{InputKind, Stroke, concatenate};
use keyprint::row;
use keyprint::table::Table;
use rayon::prelude::*;
use std::path::Path;

/// Number of keys that are taken from the start of each essay.
const KEYS_PER_TYPIST: usize = 4 * GALLERY_KEYS;

/// Stores `key_count` keys at a time of each of `essays` as the values that `encode` gives, and adds the attacks on
/// them to `report` under `name`. Vectors of up to [`SAMPLE_KEYS`] keys are also attacked five at a time. `limits` has
/// the maximum rates in percent of the ridge regression and of the perceptron, for single vectors and then for five.
fn add_attacks(
    report: &mut Report,
    essays: &[Vec<Stroke>],
    (name, key_count, limits): (&str, usize, &[[f64; 2]]),
    encode: impl Fn(&[Stroke]) -> Option<Vec<f32>> + Sync,
) -> Result<()> {
    let store_vector = |strokes| Some(StoredVector { strokes, values: encode(strokes)? });
    let typists = essays.par_iter().map(|essay| essay.chunks(key_count).take(20).map(store_vector).collect());
    let typists: Vec<_> = typists.collect::<Option<_>>().with_context(|| format!("can't encode a sample as {name}"))?;
    let group_size = if key_count <= SAMPLE_KEYS { GALLERY_KEYS / SAMPLE_KEYS } else { 1 };
    let leak = measure_text_leak(&typists, group_size)?;
    let rows = [(1, leak.ridge.single, leak.mlp.single), (group_size, leak.ridge.grouped, leak.mlp.grouped)];
    for (index, (vector_count, ridge, mlp)) in rows.into_iter().take(group_size).enumerate() {
        let total_keys = vector_count * key_count;
        report.table.push(row![name, vector_count, total_keys, format_percent(ridge), format_percent(mlp)]);
        for ((attacker, rate), &limit) in
            [("ridge", ridge), ("mlp", mlp)].into_iter().zip(limits.get(index).into_iter().flatten())
        {
            report.at_most(&format!("The text leak of {name}, {total_keys} keys, by {attacker}"), 100.0 * rate, limit);
        }
    }
    Ok(())
}

pub(super) fn measure_embedding_leaks(data_directory: &Path) -> Result<Report> {
    let mut essays = Vec::new();
    for user in InputArgs::default().read_dataset(&[data_directory.join(KLICKE_DEV.path)])?.users {
        let strokes = concatenate(&user.strokes_by_session()).into_iter().filter(|stroke| !stroke.key.is_modifier());
        essays.push(strokes.take(KEYS_PER_TYPIST).collect::<Vec<_>>());
    }
    essays.retain(|essay| essay.len() == KEYS_PER_TYPIST);

    let table = Table::new(["stored", "vectors", "keys", "ridge", "mlp"]);
    let mut report = Report::new("Text identified among 20 candidates, in percent (guessing gives 5)", table);
    let encoder = Encoder::shipped()?;
    let encode = |strokes: &[Stroke]| Some(encoder.embed(strokes, InputKind::Physical).ok()??.values);
    // The target is 15%. These limits only keep the measured rates from getting worse.
    add_attacks(&mut report, &essays, ("embeddings", SAMPLE_KEYS, &[[77.0, 63.0]]), encode)?;
    add_attacks(&mut report, &essays, ("merged embeddings", GALLERY_KEYS, &[[64.0, 46.0]]), encode)?;
    Ok(report)
}
