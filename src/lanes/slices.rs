//! Slices, a vector at a time.

use std::iter::Sum;
use std::ops::Add;

use fearless_simd::prelude::*;

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + S::f32s::LEN]);
}

/// In several running sums, which do not wait on each other, and which are the same on every
/// instruction set.
#[inline(always)]
pub fn sum<T: Copy + Default + Add<Output = T> + Sum>(values: &[T]) -> T {
    let (blocks, rest) = values.as_chunks::<8>();
    let mut sums = [T::default(); 8];
    for block in blocks {
        for (sum, &value) in sums.iter_mut().zip(block) {
            *sum = *sum + value;
        }
    }
    sums.into_iter().sum::<T>() + rest.iter().copied().sum()
}

/// Each of some values, in every lane.
#[inline(always)]
pub fn splat<S: Simd, const C: usize>(simd: S, values: &[f32; C]) -> [S::f32s; C] {
    let mut vectors = [S::f32s::splat(simd, 0.0); C];
    for (vector, &value) in vectors.iter_mut().zip(values) {
        *vector = S::f32s::splat(simd, value);
    }
    vectors
}
