//! A short vector that stands for a closed outline, whatever its pose, start or handedness.
//!
//! Each channel of a view is a periodic signal along the outline. Its energy in bands of
//! frequency does not depend on the start, and bands, unlike single harmonics, hardly change when
//! the outline is stretched unevenly. Each channel is even or odd under mirroring, so its energy
//! does not depend on that either. A fixed projection then shortens the lot.

use std::f32::consts::TAU;

use ndarray::{Array1, Array2, Axis, concatenate};

use super::contexts::{Bins, shape_contexts};
use super::views::{Base, CHANNELS, POINTS, View};
use crate::geometry::{Outline, Point, Samples};
use crate::vectorized;

const BINS: Bins = Bins { rings: 5, angles: 12, reach: [0.115, 1.7] };

/// Of each ring of a shape context, the waves round it that are kept: the mean, then a cosine
/// and a sine for each of the first three.
const WAVES: usize = 7;

/// The harmonics at which the bands peak. Each falls to nothing at its neighbours' peaks, and
/// the last value only ends the one before it.
const PEAKS: [f32; 10] = [0.0, 1.0, 2.0, 3.0, 4.5, 6.5, 9.0, 13.0, 19.0, 32.0];
const BANDS: usize = PEAKS.len() - 1;
const HARMONICS: usize = 32;

/// The body is stretched this share of the way to equal axes, in logarithms.
const STRETCH: f64 = 0.6;

/// The gains of the plain contexts, the body's contexts and the bends' heights.
const GAINS: [f32; 3] = [103.0, 37.0, 0.5];

/// The length of the band energies that are projected.
pub const ENERGIES: usize = (2 * BINS.rings * WAVES + CHANNELS) * BANDS;

/// The fixed tables, worked out once for many shapes.
pub struct Signer {
    /// From a ring's bins to its waves.
    waves: Array2<f32>,
    /// Cosines, then sines, by point.
    fourier: Array2<f32>,
    /// From harmonics to bands.
    bands: Array2<f32>,
}

impl Default for Signer {
    fn default() -> Self {
        let wave = |(sector, wave): (usize, usize)| {
            let angle = TAU * (sector as f32 + 0.5) * wave.div_ceil(2) as f32 / BINS.angles as f32;
            (if wave > 0 && wave % 2 == 0 { angle.sin() } else { angle.cos() })
                / (BINS.angles as f32).sqrt()
        };
        let harmonic = |(row, point): (usize, usize)| {
            let angle = TAU * (row % HARMONICS * point % POINTS) as f32 / POINTS as f32;
            (if row < HARMONICS { angle.cos() } else { angle.sin() }) / POINTS as f32
        };
        let band = |(band, row): (usize, usize)| {
            let away = (row % HARMONICS) as f32 - PEAKS[band];
            let neighbour = if away < 0.0 { PEAKS[band - 1] } else { PEAKS[band + 1] };
            (1.0 - away / (neighbour - PEAKS[band])).max(0.0)
        };
        Self {
            waves: Array2::from_shape_fn((BINS.angles, WAVES), wave),
            fourier: Array2::from_shape_fn((2 * HARMONICS, POINTS), harmonic),
            bands: Array2::from_shape_fn((BANDS, 2 * HARMONICS), band),
        }
    }
}

impl Signer {
    /// The fourth root of each channel's energy in each band.
    pub fn energies(&self, outline: &Outline) -> Vec<f32> {
        let base = Base::new(outline);
        let plain = self.contexts(&base.samples(View::Plain)) * GAINS[0];
        let body = self.contexts(&stretched(base.samples(View::Body))) * GAINS[1];
        let heights = base.see(View::Bends).channels;
        let bends = Array2::from_shape_fn((POINTS, CHANNELS), |(i, c)| {
            let (own, twin) = (heights[c][i], heights[View::Bends.mirrored(c)][i]);
            (if c < CHANNELS / 2 { own + twin } else { own - twin }) * GAINS[2]
        });
        let channels = concatenate![Axis(1), plain, body, bends];
        let power = self.fourier.dot(&channels).mapv_into(|part| part * part);
        // The floor keeps rounding noise, whose fourth root is not small, out of an empty band.
        let energies = self.bands.dot(&power).mapv_into(|energy| (energy + 1e-4).sqrt().sqrt());
        energies.iter().copied().collect()
    }

    fn contexts(&self, samples: &Samples) -> Array2<f32> {
        let roots = shape_contexts(&samples.points, &samples.tangents(), BINS).mapv_into(f32::sqrt);
        let rings = roots
            .into_shape_with_order((POINTS * BINS.rings, BINS.angles))
            .expect("rows are contiguous");
        let waves = rings.dot(&self.waves);
        waves.to_shape((POINTS, BINS.rings * WAVES)).expect("the sizes agree").into_owned()
    }
}

/// The unit vector along the energies' projection. `projection` has a row for each output: its
/// weights, then what to subtract.
pub fn project(energies: &[f32], projection: &[f32]) -> Array1<f32> {
    let mut projected = Array1::zeros(projection.len() / (ENERGIES + 1));
    vectorized!(_ => for (output, row) in projected.iter_mut().zip(projection.chunks(ENERGIES + 1)) {
        // A fixed number of sums, so that every instruction set adds in the same order.
        const SUMS: usize = 32;
        let mut sums = [0.0; SUMS];
        let (blocks, rest) = energies.as_chunks::<SUMS>();
        for (block, weights) in blocks.iter().zip(row.as_chunks::<SUMS>().0) {
            for i in 0..SUMS {
                sums[i] += block[i] * weights[i];
            }
        }
        let last = rest.iter().zip(&row[ENERGIES - rest.len()..]).map(|(a, b)| a * b);
        *output = sums.into_iter().chain(last).sum::<f32>() - row[ENERGIES];
    });
    let length = projected.dot(&projected).sqrt().max(f32::MIN_POSITIVE);
    projected / length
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
