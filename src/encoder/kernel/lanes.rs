//! Arithmetic on one SIMD vector of `f32`, for the instruction set that pulp detects.
//!
//! Only correctly rounded, lane-wise operations are used, so results are bit-identical on every target.

use pulp::Simd;
use std::ops::{Add, Div, Mul, Sub};

/// Maximum lane count over all instruction sets. Every layer's width is a multiple of it.
pub const MAX_LANES: usize = 16;

/// A SIMD vector, with the token of its instruction set.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(S, S::f32s);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(simd, simd.splat_f32s(value))
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32], offset: usize) -> Self {
        Self(simd, bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[offset..][..S::F32_LANES])))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], offset: usize) {
        values[offset..][..S::F32_LANES].copy_from_slice(bytemuck::cast_slice(&[self.1]));
    }

    #[inline(always)]
    pub fn add_to(self, values: &mut [f32], offset: usize) {
        (self + Self::load(self.0, values, offset)).store(values, offset);
    }

    /// Clamps to `±limit`. Compare-and-select compiles to one instruction from WebAssembly; `min` or `max` to eight.
    #[inline(always)]
    fn clamp(self, limit: f32) -> Self {
        let Self(simd, x) = self;
        let (low, high) = (simd.splat_f32s(-limit), simd.splat_f32s(limit));
        let x = simd.select_f32s(simd.less_than_f32s(x, low), low, x);
        Self(simd, simd.select_f32s(simd.less_than_f32s(high, x), high, x))
    }

    /// The [7/6] Padé approximant, clamped where it reaches 1. Its absolute error is below 1e-4.
    #[inline(always)]
    pub fn tanh(self) -> Self {
        let x = self.clamp(4.97);
        let square = x * x;
        x * (((square + 378.0) * square + 17325.0) * square + 135135.0)
            / (((square * 28.0 + 3150.0) * square + 62370.0) * square + 135135.0)
    }

    #[inline(always)]
    pub fn sigmoid(self) -> Self {
        (self * 0.5).tanh() * 0.5 + 0.5
    }

    /// The derivative of tanh, given its output `self`.
    #[cfg(feature = "train")]
    #[inline(always)]
    pub fn tanh_derivative(self) -> Self {
        Self::splat(self.0, 1.0) - self * self
    }

    /// The derivative of the sigmoid, given its output `self`.
    #[cfg(feature = "train")]
    #[inline(always)]
    pub fn sigmoid_derivative(self) -> Self {
        self - self * self
    }
}

macro_rules! impl_operator {
    ($operator:ident, $method:ident, $lanes:ident) => {
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$lanes(self.1, other.1))
            }
        }

        impl<S: Simd> $operator<f32> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(self.0, other))
            }
        }
    };
}

impl_operator!(Add, add, add_f32s);
impl_operator!(Sub, sub, sub_f32s);
impl_operator!(Mul, mul, mul_f32s);
impl_operator!(Div, div, div_f32s);
