//! The encoder alone as WebAssembly, for `benches/encoder.mjs`.

use keyprint::Millis;
use keyprint::encoder::{Encoder, InputFeatures};
use keyprint::keystroke::{InputKind, Key, Stroke, latencies};
use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen]
pub struct Bench {
    encoder: Encoder,
    strokes: Vec<Stroke>,
}

#[wasm_bindgen]
impl Bench {
    #[wasm_bindgen(constructor)]
    pub fn new(codes: Vec<String>, presses: &[f64], releases: &[f64]) -> Result<Bench, JsError> {
        let strokes = codes.iter().zip(presses).zip(releases).map(|((code, &press), &release)| {
            Stroke::new(Key::from_code(code).unwrap_or(Key::OTHER), Millis(press), Some(Millis(release)))
        });
        Ok(Self { encoder: Encoder::shipped()?, strokes: strokes.filter(|stroke| !stroke.key.is_modifier()).collect() })
    }

    /// The embeddings of the first `samples` samples of `keys` keys, from strokes: features are part of the work.
    pub fn embed(&self, samples: usize, keys: usize) -> Result<Vec<f32>, JsError> {
        let samples: Vec<_> = self.strokes.chunks(keys).take(samples).collect();
        let embeddings = self.encoder.embed_all(&samples, InputKind::Physical)?;
        Ok(embeddings.into_iter().flatten().flat_map(|embedding| embedding.values).collect())
    }

    /// The peer's input, time first: for each key its timings, then its two table rows.
    pub fn features(&self, runs: usize, keys: usize) -> Vec<f32> {
        let of = |run| InputFeatures::new(&latencies(run).collect::<Vec<_>>());
        let runs: Vec<_> = self.strokes.chunks(keys).take(runs).map(of).collect();
        let values =
            |run: &InputFeatures, key: usize| [&run.timings[key][..], &run.table_indices[key].map(f32::from)].concat();
        (0..keys).flat_map(|key| runs.iter().flat_map(move |run| values(run, key))).collect()
    }
}
