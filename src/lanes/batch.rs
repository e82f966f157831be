//! Several sequences side by side, one to a lane.

use fearless_simd::prelude::*;

/// Sequences of `C`-channel points, transposed so that one vector holds the same channel of the
/// same point of every sequence. A kernel written for one target then scores a lane's worth.
pub struct Batch<S: Simd, const C: usize> {
    points: Vec<[S::f32s; C]>,
}

impl<S: Simd, const C: usize> Batch<S, C> {
    /// Packs the first `C` channels of up to one sequence a lane. Idle lanes, and the tails of
    /// sequences shorter than `length`, hold `padding`.
    #[inline(always)]
    pub fn new<'a, const D: usize>(
        simd: S,
        length: usize,
        padding: [f32; C],
        sequences: impl IntoIterator<Item = &'a [[f32; D]]>,
    ) -> Self {
        let mut points = vec![super::splat(simd, &padding); length];
        for (lane, sequence) in (0..S::f32s::LEN).zip(sequences) {
            for (packed, point) in points.iter_mut().zip(sequence) {
                for channel in 0..C {
                    packed[channel].as_mut_slice()[lane] = point[channel];
                }
            }
        }
        Self { points }
    }

    /// One sequence in every lane.
    #[inline(always)]
    pub fn repeated(simd: S, sequence: &[[f32; C]]) -> Self {
        let mut points = vec![[S::f32s::splat(simd, 0.0); C]; sequence.len()];
        for (packed, &value) in points.as_flattened_mut().iter_mut().zip(sequence.as_flattened()) {
            *packed = S::f32s::splat(simd, value);
        }
        Self { points }
    }

    #[inline(always)]
    pub fn points(&self) -> &[[S::f32s; C]] {
        &self.points
    }
}
