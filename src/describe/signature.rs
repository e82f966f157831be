//! A short vector that stands for a closed outline, whatever its pose, start or handedness.
//!
//! Each channel of a view is a periodic signal along the outline. Its energy in bands of
//! frequency does not depend on the start, and bands, unlike single harmonics, hardly change when
//! the outline is stretched unevenly. Each channel is even or odd under mirroring, so its energy
//! does not depend on that either. A fixed projection then shortens the lot.

use std::array::from_fn;
use std::f32::consts::TAU;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::contexts::{Bins, shape_contexts};
use super::spectrum::{BANDS, Bands, Signals};
use super::views::{Base, CHANNELS, POINTS, View};
use crate::geometry::{Outline, Point, Samples};
use crate::lanes::load;
use crate::vectorized;

const BINS: Bins = Bins { rings: 5, angles: 12, reach: [0.115, 1.7] };

/// Of each ring of a shape context, the waves round it that are kept: the mean, then a cosine
/// and a sine for each of the first three.
const WAVES: usize = 7;

/// The body is stretched this share of the way to equal axes, in logarithms.
const STRETCH: f64 = 0.6;

/// The gains of the plain contexts, the body's contexts and the bends' heights.
const GAINS: [f32; 3] = [103.0, 37.0, 0.5];

/// Added to each energy. It keeps rounding noise, whose fourth root is not small, out of an
/// empty band.
const FLOOR: f32 = 1e-4;

/// The signals: the waves of the two contexts, then the heights.
const WAVES_IN_ALL: usize = BINS.rings * WAVES;
const SIGNALS: usize = 2 * WAVES_IN_ALL + CHANNELS;

/// The length of the band energies that are projected.
pub const ENERGIES: usize = SIGNALS * BANDS;

/// The fixed tables, worked out once for many shapes.
pub struct Signer {
    /// What each sector of a ring adds to each wave. The last fills the vector.
    waves: [[f32; WAVES + 1]; BINS.angles],
    bands: Bands,
}

impl Default for Signer {
    fn default() -> Self {
        let wave = |sector: usize, wave: usize| {
            let angle = TAU * (sector as f32 + 0.5) * wave.div_ceil(2) as f32 / BINS.angles as f32;
            (if wave > 0 && wave.is_multiple_of(2) { angle.sin() } else { angle.cos() })
                / (BINS.angles as f32).sqrt()
        };
        Self { waves: from_fn(|sector| from_fn(|i| wave(sector, i))), bands: Bands::default() }
    }
}

impl Signer {
    /// The fourth root of each signal's energy, band by band.
    pub fn energies(&self, outline: &Outline) -> Vec<f32> {
        let base = Base::new(outline);
        let contexts = [base.samples(View::Plain), stretched(base.samples(View::Body))]
            .map(|samples| shape_contexts(&samples.points, &samples.tangents(), BINS));
        let heights = base.see(View::Bends).channels;
        let mut energies = vec![0.0; ENERGIES];
        let mut keep = |first: usize, count: usize, found: &[[f32; 8]; BANDS]| {
            for (band, found) in energies.chunks_mut(SIGNALS).zip(found) {
                band[first..][..count].copy_from_slice(&found[..count]);
            }
        };
        let [plain, body] = contexts.map(|context| context.into_raw_vec_and_offset().0);
        let (plain, body) = (self.waves(plain, GAINS[0]), self.waves(body, GAINS[1]));
        for (ring, (plain, body)) in plain.iter().zip(&body).enumerate() {
            let [plain, body] = self.bands.energies([plain, body]);
            keep(ring * WAVES, WAVES, &plain);
            keep(WAVES_IN_ALL + ring * WAVES, WAVES, &body);
        }
        let folded = |first: usize, sign: f32| -> Signals {
            let mut signals = [[0.0; CHANNELS / 2]; POINTS];
            for c in first..first + CHANNELS / 2 {
                let (own, twin) = (&heights[c], &heights[View::Bends.mirrored(c)]);
                for (i, signals) in signals.iter_mut().enumerate() {
                    signals[c - first] = (own[i] + sign * twin[i]) * GAINS[2];
                }
            }
            signals
        };
        let [even, odd] = self.bands.energies([&folded(0, 1.0), &folded(CHANNELS / 2, -1.0)]);
        keep(2 * WAVES_IN_ALL, CHANNELS / 2, &even);
        keep(2 * WAVES_IN_ALL + CHANNELS / 2, CHANNELS / 2, &odd);
        vectorized!(_ => for energy in &mut energies {
            *energy = (*energy + FLOOR).sqrt().sqrt();
        });
        energies
    }

    /// For each ring, the waves of the square roots of its bins, at each point.
    fn waves(&self, mut contexts: Vec<f32>, gain: f32) -> [Signals; BINS.rings] {
        let mut waves = [[[0.0; WAVES + 1]; POINTS]; BINS.rings];
        vectorized!(simd => {
            for share in &mut contexts {
                *share = gain * share.sqrt();
            }
            let rings = contexts.as_chunks::<{ BINS.angles }>().0;
            for (i, rings) in rings.as_chunks::<{ BINS.rings }>().0.iter().enumerate() {
                let mut sums = [f32x8::splat(simd, 0.0); BINS.rings];
                for (sector, &adds) in self.waves.iter().enumerate() {
                    for (sum, ring) in sums.iter_mut().zip(rings) {
                        *sum = f32x8::load_array(simd, adds).mul_add(ring[sector], *sum);
                    }
                }
                for (waves, sum) in waves.iter_mut().zip(sums) {
                    waves[i] = sum.into();
                }
            }
        });
        waves
    }
}

/// The unit vector along the energies' projection. `projection` has a row for each output: its
/// weights, then what to subtract.
pub fn project(energies: &[f32], projection: &[f32]) -> Vec<f32> {
    let rows = projection.as_chunks::<{ ENERGIES + 1 }>().0;
    let mut projected = vec![0.0; rows.len()];
    vectorized!(simd => for (output, row) in projected.iter_mut().zip(rows) {
        *output = dot(simd, &energies[..ENERGIES], &row[..ENERGIES]) - row[ENERGIES];
    });
    let length = projected.iter().map(|value| value * value).sum::<f32>().sqrt();
    projected.iter_mut().for_each(|value| *value /= length.max(f32::MIN_POSITIVE));
    projected
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let lanes = S::f32s::LEN;
    let (a, b) = (a.chunks_exact(4 * lanes), b.chunks_exact(4 * lanes));
    let rest: f32 = a.remainder().iter().zip(b.remainder()).map(|(a, b)| a * b).sum();
    let mut sums = [S::f32s::splat(simd, 0.0); 4];
    for (a, b) in a.zip(b) {
        for (i, sum) in sums.iter_mut().enumerate() {
            *sum = load(simd, a, i * lanes).mul_add(load(simd, b, i * lanes), *sum);
        }
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum() + rest
}

/// Squeezed along its long axis, toward equal axes, and spaced evenly again.
fn stretched(mut samples: Samples) -> Samples {
    let centre = samples.points.iter().copied().sum::<Point>() / POINTS as f64;
    let offsets = || samples.points.iter().map(|&point| point - centre);
    let axis =
        offsets().map(|z| z.turned(z)).sum::<Point>() / offsets().map(|z| z.dot(z)).sum::<f64>();
    let eccentricity = axis.length().min(0.999);
    let ratio = ((1.0 + eccentricity) / (1.0 - eccentricity)).powf(STRETCH / 2.0);
    let squeeze = axis.unit() * ((ratio - 1.0) / (ratio + 1.0));
    for point in &mut samples.points {
        *point = *point - Point::new(point.x, -point.y).turned(squeeze);
    }
    samples.resampled(POINTS)
}
