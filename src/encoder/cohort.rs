//! The cohort: embeddings of real typists who were held out of training, for use as impostor probes.

use super::file::TensorReader;
use super::{Embedding, Encoder, EncoderError, SAMPLE_KEYS};
use crate::keystroke::InputKind;

/// Number of embeddings stored for each typist of the cohort.
pub(crate) const SAMPLES_PER_TYPIST: usize = 4;

/// Tensor name of `encoder`'s cohort for `kind`. It contains the model id, so another model fails to load it.
pub(crate) fn format_tensor_name(encoder: &Encoder, kind: InputKind) -> String {
    format!("{}.{}", encoder.id(), ["physical", "soft"][kind as usize])
}

/// Dequantises the cohort tensor `name`, whose rows have `dimensions` values, into `[typist][sample]`.
pub(super) fn read_cohort<T>(
    reader: &TensorReader,
    name: &str,
    dimensions: usize,
    create_embedding: impl Fn(Vec<f32>) -> T,
) -> Result<Vec<Vec<T>>, EncoderError> {
    let weight_name = format!("{name}.weight");
    let integers: Vec<i8> = reader.read_tensor(&weight_name, &[reader.count_rows(&weight_name)?, dimensions])?;
    let scales: Vec<f32> = reader.read_tensor(&format!("{name}.scale"), &[dimensions])?;
    let dequantise_row = |row: &[i8]| {
        create_embedding(row.iter().zip(&scales).map(|(&integer, scale)| f32::from(integer) * scale).collect())
    };
    let typists = integers.chunks(SAMPLES_PER_TYPIST * dimensions);
    Ok(typists.map(|rows| rows.chunks(dimensions).map(dequantise_row).collect()).collect())
}

impl Encoder {
    /// The shipped cohort for input of `kind`, indexed `[typist][sample]`. Each anonymous typist has four embeddings
    /// of disjoint [`SAMPLE_KEYS`]-key samples of one essay.
    ///
    /// # Errors
    ///
    /// [`EncoderError::InvalidModelFile`] if this encoder is not the one that embedded the shipped cohort.
    pub fn cohort(&self, kind: InputKind) -> Result<Vec<Vec<Embedding>>, EncoderError> {
        let reader = TensorReader::new(include_bytes!("../../models/cohort.safetensors"))?;
        let create_embedding = |values| Embedding { keys: SAMPLE_KEYS as u32, values };
        read_cohort(&reader, &format_tensor_name(self, kind), self.dimensions(), create_embedding)
    }
}
