//! Reads and writes named tensors in the safetensors format.

use super::EncoderError;
use safetensors::{Dtype, SafeTensors};

/// An element type of the tensors in a model file.
pub trait Element: bytemuck::Pod {
    /// The safetensors tag of this type.
    const DTYPE: Dtype;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

impl Element for i8 {
    const DTYPE: Dtype = Dtype::I8;
}

/// A parsed safetensors file.
pub struct TensorReader<'a>(SafeTensors<'a>);

impl<'a> TensorReader<'a> {
    /// Parses the header of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Result<Self, EncoderError> {
        Ok(Self(SafeTensors::deserialize(bytes)?))
    }

    /// The first dimension of the tensor `name`.
    pub fn count_rows(&self, name: &str) -> Result<usize, EncoderError> {
        Ok(self.0.tensor(name)?.shape().first().copied().unwrap_or(0))
    }

    /// The row-major values of the tensor `name`, which must have element type `T` and exactly this `shape`.
    pub fn read_tensor<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, EncoderError> {
        let view = self.0.tensor(name)?;
        if view.dtype() != T::DTYPE || view.shape() != shape {
            return Err(EncoderError::TensorMismatch {
                name: name.to_owned(),
                expected_dtype: T::DTYPE,
                expected_shape: shape.to_vec(),
                actual_dtype: view.dtype(),
                actual_shape: view.shape().to_vec(),
            });
        }
        Ok(view.data().chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}

/// Collects tensors for one safetensors file: each one's name, element type, shape and bytes.
#[cfg(feature = "train")]
#[derive(Default, Clone)]
pub struct TensorWriter(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

#[cfg(feature = "train")]
impl TensorWriter {
    /// Adds the tensor `name`, with row-major `values`.
    pub fn add_tensor<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        self.0.push((name.to_owned(), T::DTYPE, shape.to_vec(), bytemuck::cast_slice(values).to_vec()));
    }

    /// Adds the result of [`quantise_matrix`] as the tensors `{name}.weight` and `{name}.scale`.
    pub fn add_quantised_matrix(&mut self, name: &str, values: &[f32], column_count: usize, max_integer: f32) {
        let (integers, scales) = quantise_matrix(values, column_count, max_integer);
        self.add_tensor(&format!("{name}.weight"), &[values.len() / column_count, column_count], &integers);
        self.add_tensor(&format!("{name}.scale"), &[column_count], &scales);
    }

    /// The bytes of the file.
    pub fn serialize(&self) -> Result<Vec<u8>, EncoderError> {
        let views = self.0.iter().map(|(name, dtype, shape, bytes)| {
            Ok((name, safetensors::tensor::TensorView::new(*dtype, shape.clone(), bytes)?))
        });
        Ok(safetensors::serialize(views.collect::<Result<Vec<_>, EncoderError>>()?, None)?)
    }
}

/// Rounds `value` to bfloat16 precision. Its two low bytes are then zero, and compress well.
#[cfg(feature = "train")]
pub fn round_to_bfloat16(value: f32) -> f32 {
    f32::from_bits((value.to_bits() + 0x8000) & 0xffff_0000)
}

/// Symmetric per-column quantisation of a row-major matrix. Returns integers in `±max_integer` and each column's scale.
#[cfg(feature = "train")]
pub fn quantise_matrix(values: &[f32], column_count: usize, max_integer: f32) -> (Vec<i8>, Vec<f32>) {
    let mut max_magnitudes = vec![1e-9f32; column_count];
    for row in values.chunks(column_count) {
        max_magnitudes.iter_mut().zip(row).for_each(|(max, value)| *max = max.max(value.abs()));
    }
    let scales: Vec<f32> = max_magnitudes.into_iter().map(|max| round_to_bfloat16(max / max_integer)).collect();
    let integers = values.iter().zip(scales.iter().cycle()).map(|(value, scale)| (value / scale).round() as i8);
    (integers.collect(), scales)
}
