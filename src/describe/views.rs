//! The views of a closed outline that `whole` aligns. They fail on different shapes.
//!
//! Each view is 64 points with 16 channels of a byte each. The gains below put the differences
//! between relatives at a few dozen units a point, well under the 255 at which a cost stops.

use std::array::from_fn;
use std::f32::consts::LN_2;

use fearless_simd::prelude::*;

use super::contexts::{Bins, shape_contexts};
use super::heights::heights;
use crate::geometry::{Gaussian, Narrow, Outline, Point, Samples, nearest_crossings};
use crate::lanes::{load, log2, store, sum};
use crate::vectorized;

pub const POINTS: usize = 64;
pub const CHANNELS: usize = 16;

/// A value at each point, roughly centred on zero.
pub type Channel = [f32; POINTS];

/// Points on the outline as given, on the outline that the views start from, and on the one that
/// is searched for bridges.
const FINE: usize = 768;
const BASE: usize = 384;
const BRIDGED: usize = 192;

/// Gaussians, as shares of the length: the finest detail that the margin sees, what a view sees,
/// what counts as a bend, and what is left of the core.
const FINE_SMOOTHING: f64 = 0.002;
const VIEW_SMOOTHING: f64 = 0.0035;
const BEND_SMOOTHING: f64 = 0.0045;
const CORE_SMOOTHING: f64 = 0.01;

/// Widths, in square roots of the area. Wider ones forgive more, and make more shapes alike.
const CORE_LIMBS: f64 = 0.15;
const BODY_CRACKS: f64 = 0.1;
const BODY_LIMBS: f64 = 0.1;

/// In the view of bends, a stretch of average curvature gets `1 + BEND_PULL` times the points of
/// a straight one, once the curvature is spread by a Gaussian of `BEND_SPREAD`.
const BEND_PULL: f64 = 3.0;
const BEND_SPREAD: f64 = 0.01;

/// Rays that count alike. Lengths are in square roots of the area.
struct Fan {
    /// The length of a ray that meets nothing, and the most that any counts as.
    missed: f32,
    furthest: f32,
    gain: f32,
}

const INNER: Fan = Fan { missed: 0.0, furthest: 2.0, gain: 24.5 };
const OUTER: Fan = Fan { missed: 0.8, furthest: 0.8, gain: 15.5 };

/// Degrees from the inner normal of the rays that measure the shape's width, and its gaps.
const RAYS: [(f64, Fan); 8] = [
    (-55.0, INNER),
    (-28.0, INNER),
    (0.0, INNER),
    (28.0, INNER),
    (55.0, INNER),
    (145.0, OUTER),
    (180.0, OUTER),
    (215.0, OUTER),
];

const CONTEXT_BINS: Bins = Bins { rings: 4, angles: 4, reach: [0.19, 1.7] };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// The outline itself: height functions, and distances across the shape and across its gaps.
    Plain,
    /// Without its thin limbs, which bend and go missing: height functions.
    Core,
    /// Without its cracks and its thinnest limbs: shape contexts.
    Body,
    /// Sampled mostly where it turns, so that long plain parts may stretch: height functions.
    Bends,
}

/// A closed outline, smoothed for the views to share.
pub struct Base {
    fine: Samples,
    smooth: Samples,
    coarse: Samples,
}

/// One view of one shape.
pub struct Seen {
    pub samples: Samples,
    pub tangents: Vec<Point>,
    pub channels: [Channel; CHANNELS],
}

impl Base {
    pub fn new(outline: &Outline) -> Self {
        let fine = Samples::unsmoothed(outline, FINE).smoothed(FINE_SMOOTHING);
        let even = fine.resampled(BASE);
        Self { fine, coarse: even.resampled(BRIDGED), smooth: even.smoothed(VIEW_SMOOTHING) }
    }

    /// The logarithm of the total turning at two scales: how rough the margin is. A view has too
    /// few points to see teeth and fur.
    pub fn margin(&self) -> [f32; 2] {
        [&self.fine, &self.smooth].map(|samples| sum(&bends(samples)).ln() as f32)
    }

    pub fn samples(&self, view: View) -> Samples {
        let finish = |samples: Samples, smoothing| samples.smoothed(smoothing).resampled(POINTS);
        match view {
            View::Plain => self.smooth.resampled(POINTS),
            View::Core => finish(self.coarse.bridged(Narrow::Limbs, CORE_LIMBS), CORE_SMOOTHING),
            View::Body => finish(
                self.coarse.bridged(Narrow::Cracks, BODY_CRACKS).bridged(Narrow::Limbs, BODY_LIMBS),
                VIEW_SMOOTHING,
            ),
            View::Bends => self.drawn_to_bends(),
        }
    }

    pub fn see(&self, view: View) -> Seen {
        let samples = self.samples(view);
        let tangents = samples.tangents();
        let mut channels = [[0.0; POINTS]; CHANNELS];
        match view {
            View::Plain => {
                let (rows, rays) = channels.split_at_mut(CHANNELS / 2);
                heights(&samples, &tangents, 1.7, rows);
                amplify(rows, |_| 46.0);
                widths(&samples, &tangents, rays);
            }
            View::Core | View::Bends => {
                heights(&samples, &tangents, 1.4, &mut channels);
                let away = |group: usize| group.min(CHANNELS - 1 - group) as f32;
                amplify(&mut channels, |group| 58.0 / (1.0 + away(group)).sqrt());
            }
            View::Body => {
                let mut contexts = shape_contexts(&samples.points, &tangents, CONTEXT_BINS);
                contexts.mapv_inplace(|share| 200.0 * (share.sqrt() - 0.3));
                channels = from_fn(|bin| from_fn(|i| contexts[[i, bin]]));
            }
        }
        if matches!(view, View::Body | View::Bends) {
            channels.iter_mut().for_each(blur);
        }
        Seen { samples, tangents, channels }
    }

    fn drawn_to_bends(&self) -> Samples {
        let bends = bends(&self.smooth.clone().smoothed(BEND_SMOOTHING));
        let gaussian = Gaussian::new(BEND_SPREAD, BASE);
        let around = [&bends[BASE - gaussian.reach()..], &bends, &bends[..=gaussian.reach()]];
        let mut curvature = [0.0; BASE + 1];
        gaussian.smooth(&around.concat(), &mut curvature);
        let pull = BEND_PULL * BASE as f64 / sum(&bends);
        let mut lengths = self.smooth.lengths();
        for (length, ends) in lengths.iter_mut().zip(curvature.windows(2)) {
            *length *= 1.0 + pull * (ends[0] + ends[1]) / 2.0;
        }
        self.smooth.spaced_by(&lengths, POINTS)
    }
}

impl View {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Core, Self::Body, Self::Bends];

    /// The channel that takes this one's place when the shape is mirrored and walked backward.
    pub fn mirrored(self, channel: usize) -> usize {
        match (self, channel) {
            (Self::Plain, 0..8) => 7 - channel,
            (Self::Plain, 8..13) => 20 - channel,
            (Self::Plain, _) => 28 - channel,
            (Self::Core | Self::Bends, _) => CHANNELS - 1 - channel,
            (Self::Body, _) => CONTEXT_BINS.mirrored(channel),
        }
    }
}

/// How far the direction moves at each point: close to the size of the turning angle.
fn bends(samples: &Samples) -> Vec<f64> {
    samples.at_corners(|into, out| (out - into).length())
}

/// Shares each value with its neighbours, so that it matters less where the points happen to fall.
fn blur(values: &mut Channel) {
    let mut around = [values[POINTS - 1]; POINTS + 2];
    around[1..=POINTS].copy_from_slice(values);
    around[POINTS + 1] = values[0];
    for (i, value) in values.iter_mut().enumerate() {
        *value = 0.6 * around[i + 1] + 0.2 * (around[i] + around[i + 2]);
    }
}

fn amplify(rows: &mut [Channel], gain: impl Fn(usize) -> f32) {
    for (group, row) in rows.iter_mut().enumerate() {
        let gain = gain(group);
        row.iter_mut().for_each(|value| *value *= gain);
    }
}

/// The logarithm of the distance to the outline along each ray, in square roots of the area.
/// Logarithms tell a finger from an arm, and care little how wide the trunk is.
fn widths(samples: &Samples, tangents: &[Point], rows: &mut [Channel]) {
    let unit = 1.0 / samples.area().sqrt() as f32;
    for (row, (degrees, fan)) in rows.iter_mut().zip(RAYS) {
        let turn = Point::from_angle(degrees.to_radians());
        let rays: [Point; POINTS] = from_fn(|i| tangents[i].left().turned(turn));
        let distances = nearest_crossings(&samples.points, &rays);
        vectorized!(simd => fan.write(simd, &distances, unit, row));
    }
}

impl Fan {
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, distances: &[f32], unit: f32, row: &mut Channel) {
        for at in (0..POINTS).step_by(S::f32s::LEN) {
            let width = (load(simd, distances, at) * unit).min(self.furthest);
            let width = width.simd_gt(0.0).select(width, S::f32s::splat(simd, self.missed));
            store::<S>((log2::<S>(width + 0.08) * LN_2 + 1.0) * self.gain, row, at);
        }
    }
}
