//! Runs a kernel as a candle operation.

use super::{Kernel, KernelInput, Matrix, QuantisedMatrix};
use candle_core::{CpuStorage, CustomOp1, CustomOp3, Layout, Result, Shape, Tensor, bail};
use pulp::{Arch, Simd, WithSimd};
use std::sync::Mutex;

/// The two matrices of one operation: float tensors for training, or quantised matrices for inference.
pub trait Weights {
    /// Runs `kernel` on `input` with these weights.
    fn apply<K: Kernel>(&self, kernel: K, input: &Tensor) -> Result<Tensor>;
}

impl Weights for [QuantisedMatrix; 2] {
    fn apply<K: Kernel>(&self, kernel: K, input: &Tensor) -> Result<Tensor> {
        input.apply_op1_no_bwd(&InferenceOp(kernel, self))
    }
}

impl Weights for [Tensor; 2] {
    fn apply<K: Kernel>(&self, kernel: K, input: &Tensor) -> Result<Tensor> {
        input.contiguous()?.apply_op3(&self[0], &self[1], TrainingOp(kernel, Mutex::new(None)))
    }
}

fn get_f32_slice<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match (storage, layout.contiguous_offsets()) {
        (CpuStorage::F32(values), Some((start, end))) => Ok(&values[start..end]),
        _ => bail!("a fused operation needs contiguous f32 tensors"),
    }
}

fn dispatch_forward<K: Kernel>(kernel: &K, input: KernelInput) -> ((CpuStorage, Shape), K::Cache) {
    struct Forward<'a, K>(&'a K, KernelInput<'a>);
    impl<K: Kernel> WithSimd for Forward<'_, K> {
        type Output = (Vec<f32>, K::Cache);
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
            self.0.forward(simd, self.1)
        }
    }
    let (output, cache) = Arch::new().dispatch(Forward(kernel, input));
    ((CpuStorage::F32(output), kernel.compute_output_shape(input).into()), cache)
}

/// A kernel on quantised weights, without a backward pass.
struct InferenceOp<'a, K>(K, &'a [QuantisedMatrix; 2]);

impl<K: Kernel> CustomOp1 for InferenceOp<'_, K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let weights = self.1.each_ref().map(Matrix::from_quantised);
        Ok(dispatch_forward(
            &self.0,
            KernelInput { values: get_f32_slice(storage, layout)?, dims: layout.dims(), weights },
        )
        .0)
    }
}

/// A kernel on float weights, which keeps its activations for one backward pass.
struct TrainingOp<K: Kernel>(K, Mutex<Option<K::Cache>>);

fn create_kernel_input<'a>([input, first, second]: [(&'a CpuStorage, &'a Layout); 3]) -> Result<KernelInput<'a>> {
    let view_matrix = |(storage, layout): (_, &Layout)| -> Result<_> {
        Ok(Matrix::from_floats(get_f32_slice(storage, layout)?, layout.shape().dims2()?.1))
    };
    Ok(KernelInput {
        values: get_f32_slice(input.0, input.1)?,
        dims: input.1.dims(),
        weights: [view_matrix(first)?, view_matrix(second)?],
    })
}

impl<K: Kernel> CustomOp3 for TrainingOp<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        input_layout: &Layout,
        first: &CpuStorage,
        first_layout: &Layout,
        second: &CpuStorage,
        second_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let input = create_kernel_input([(input, input_layout), (first, first_layout), (second, second_layout)])?;
        let (output, cache) = dispatch_forward(&self.0, input);
        *self.1.lock().expect("the cache mutex is not poisoned") = Some(cache);
        Ok(output)
    }

    #[cfg(feature = "train")]
    fn bwd(
        &self,
        input: &Tensor,
        first: &Tensor,
        second: &Tensor,
        _output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        struct Backward<'a, K: Kernel>(&'a K, KernelInput<'a>, K::Cache, &'a [f32], bool);
        impl<K: Kernel> WithSimd for Backward<'_, K> {
            type Output = super::Gradients;
            #[inline(always)]
            fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
                self.0.backward(simd, self.1, self.2, self.3, self.4)
            }
        }

        let Some(cache) = self.1.lock().expect("the cache mutex is not poisoned").take() else {
            bail!("the backward pass of {} has already run", K::NAME)
        };
        let gradient = gradient.contiguous()?;
        let guards = [input, first, second, &gradient].map(Tensor::storage_and_layout);
        let [operands @ .., (gradient_storage, gradient_layout)] =
            guards.each_ref().map(|(storage, layout)| match &**storage {
                candle_core::Storage::Cpu(storage) => (storage, *layout),
                _ => unreachable!("the forward pass runs only on the CPU"),
            });
        let gradient_values = get_f32_slice(gradient_storage, gradient_layout)?;
        let pass = Backward(&self.0, create_kernel_input(operands)?, cache, gradient_values, input.track_op());
        let super::Gradients { input: d_input, weights: [d_first, d_second] } = Arch::new().dispatch(pass);
        let create_tensor_like = |values, tensor: &Tensor| Tensor::from_vec(values, tensor.shape(), tensor.device());
        let d_input = d_input.map(|values| create_tensor_like(values, input)).transpose()?;
        Ok((d_input, Some(create_tensor_like(d_first, first)?), Some(create_tensor_like(d_second, second)?)))
    }
}
