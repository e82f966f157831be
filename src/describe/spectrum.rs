//! The energy of periodic signals in bands of frequency, a signal to a lane.

use std::array::from_fn;
use std::f32::consts::TAU;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::views::POINTS;
use crate::vectorized;

/// The harmonics at which the bands peak. Each falls to nothing at its neighbours' peaks, and
/// the last value only ends the one before it.
const PEAKS: [f32; 10] = [0.0, 1.0, 2.0, 3.0, 4.5, 6.5, 9.0, 13.0, 19.0, 32.0];
pub const BANDS: usize = PEAKS.len() - 1;
const HARMONICS: usize = POINTS / 2;

/// The values of eight signals at each point.
pub type Signals = [[f32; 8]; POINTS];

/// The fixed tables of the transform and the bands.
pub struct Bands {
    /// The sine and cosine of each step of half a turn.
    turns: [(f32, f32); HARMONICS],
    /// For each harmonic, the last peak that it has reached, and its share of the way to the next.
    places: [(usize, f32); HARMONICS],
}

impl Default for Bands {
    fn default() -> Self {
        let place = |harmonic: usize| {
            let band = PEAKS.partition_point(|&peak| peak <= harmonic as f32) - 1;
            (band, (harmonic as f32 - PEAKS[band]) / (PEAKS[band + 1] - PEAKS[band]))
        };
        let turn = |step: usize| (TAU * step as f32 / POINTS as f32).sin_cos();
        Self { turns: from_fn(turn), places: from_fn(place) }
    }
}

impl Bands {
    /// Each signal's energy in each band. The two sets are the real and the imaginary part of
    /// one transform Z: theirs are then (Z(k) + conj Z(-k)) / 2 and (Z(k) - conj Z(-k)) / 2i.
    pub fn energies(&self, sets: [&Signals; 2]) -> [[[f32; 8]; BANDS]; 2] {
        let mut energies = [[[0.0; 8]; BANDS]; 2];
        vectorized!(simd => {
            let waves = self.transform(simd, sets);
            let mut sums = [[f32x8::splat(simd, 0.0); BANDS + 1]; 2];
            for (k, &(band, share)) in self.places.iter().enumerate() {
                let ([a, b], [c, d]) = (waves[k], waves[(POINTS - k) % POINTS]);
                for (sums, [x, y]) in sums.iter_mut().zip([[a + c, b - d], [a - c, b + d]]) {
                    let power = x.mul_add(x, y * y) * (0.5 / POINTS as f32).powi(2);
                    sums[band] = power.mul_add(1.0 - share, sums[band]);
                    sums[band + 1] = power.mul_add(share, sums[band + 1]);
                }
            }
            for (energies, sums) in energies.iter_mut().zip(&sums) {
                for (energy, sum) in energies.iter_mut().zip(sums) {
                    sum.store_slice(energy);
                }
            }
        });
        energies
    }

    /// Cooley and Tukey's fast Fourier transform.
    #[inline(always)]
    fn transform<S: Simd>(
        &self,
        simd: S,
        [real, imaginary]: [&Signals; 2],
    ) -> [[f32x8<S>; 2]; POINTS] {
        let mut waves = [[f32x8::splat(simd, 0.0); 2]; POINTS];
        for (i, wave) in waves.iter_mut().enumerate() {
            let from = i.reverse_bits() >> (usize::BITS - POINTS.ilog2());
            *wave =
                [f32x8::from_slice(simd, &real[from]), f32x8::from_slice(simd, &imaginary[from])];
        }
        for half in (0..POINTS.ilog2()).map(|stage| 1 << stage) {
            for block in waves.chunks_exact_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                let turns = self.turns.iter().step_by(HARMONICS / half);
                for ((low, high), &(sin, cos)) in low.iter_mut().zip(high).zip(turns) {
                    let x = high[0].mul_add(cos, high[1] * sin);
                    let y = high[1].mul_sub(cos, high[0] * sin);
                    (*low, *high) = ([low[0] + x, low[1] + y], [low[0] - x, low[1] - y]);
                }
            }
        }
        waves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_harmonic_between_two_peaks_is_shared_by_their_bands_and_stays_in_its_set() {
        let wave = |i: usize| [2.0 * (TAU * 10.0 * i as f32 / POINTS as f32 + 0.3).cos(); 8];
        let [waving, level] = Bands::default().energies([&from_fn(wave), &[[3.0; 8]; POINTS]]);
        let expected =
            [[0., 0., 0., 0., 0., 0., 0.75, 0.25, 0.], [9., 0., 0., 0., 0., 0., 0., 0., 0.]];
        for (found, expected) in [waving, level].iter().flatten().zip(expected.as_flattened()) {
            assert!((found[7] - expected).abs() < 1e-4);
        }
    }
}
