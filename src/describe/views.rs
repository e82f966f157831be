//! The views of a closed outline that `whole` aligns. They fail on different shapes.
//!
//! Each view is 64 points with 16 channels of a byte each. The gains below put the differences
//! between relatives at a few dozen units a point, well under the 255 at which a cost stops.

use super::contexts::{Bins, shape_contexts};
use super::heights::heights;
use crate::geometry::{Narrow, Outline, Point, Samples, along_edges, edges, nearest_crossings};

pub const POINTS: usize = 64;
pub const CHANNELS: usize = 16;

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

/// Degrees from the inner normal of the rays that measure the shape's width, and its gaps.
const INNER_RAYS: [f64; 5] = [-55.0, -28.0, 0.0, 28.0, 55.0];
const OUTER_RAYS: [f64; 3] = [145.0, 180.0, 215.0];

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
    even: Samples,
    smooth: Samples,
    fine: Samples,
}

/// One view of one shape.
pub struct Seen {
    pub samples: Samples,
    pub tangents: Vec<Point>,
    /// Each channel's value at each point, roughly centred on zero.
    pub channels: Vec<Vec<f32>>,
}

impl Base {
    pub fn new(outline: &Outline) -> Self {
        let fine = Samples::unsmoothed(outline, FINE).smoothed(FINE_SMOOTHING);
        let even = fine.resampled(BASE);
        let smooth = even.clone().smoothed(VIEW_SMOOTHING);
        Self { even, smooth, fine }
    }

    /// The logarithm of the total turning at two scales: how rough the margin is. A view has too
    /// few points to see teeth and fur.
    pub fn margin(&self) -> [f32; 2] {
        [&self.fine, &self.smooth].map(|samples| bends(samples).iter().sum::<f64>().ln() as f32)
    }

    pub fn samples(&self, view: View) -> Samples {
        let coarse = || self.even.resampled(BRIDGED);
        let finish = |samples: Samples, smoothing| samples.smoothed(smoothing).resampled(POINTS);
        match view {
            View::Plain => self.smooth.resampled(POINTS),
            View::Core => finish(coarse().bridged(Narrow::Limbs, CORE_LIMBS), CORE_SMOOTHING),
            View::Body => finish(
                coarse().bridged(Narrow::Cracks, BODY_CRACKS).bridged(Narrow::Limbs, BODY_LIMBS),
                VIEW_SMOOTHING,
            ),
            View::Bends => self.drawn_to_bends(),
        }
    }

    pub fn see(&self, view: View) -> Seen {
        let samples = self.samples(view);
        let tangents = samples.tangents();
        let mut channels = match view {
            View::Plain => {
                let mut channels = weighted(heights(&samples, &tangents, 8, 1.7), |_| 46.0);
                channels.extend(widths(&samples, &tangents));
                channels
            }
            View::Core | View::Bends => {
                let nearness =
                    |group: usize| 58.0 / (1.0 + group.min(CHANNELS - 1 - group) as f32).sqrt();
                weighted(heights(&samples, &tangents, CHANNELS, 1.4), nearness)
            }
            View::Body => {
                let contexts = shape_contexts(&samples.points, &tangents, CONTEXT_BINS);
                let root = |share: &f32| 200.0 * (share.sqrt() - 0.3);
                contexts.columns().into_iter().map(|bin| bin.iter().map(root).collect()).collect()
            }
        };
        if matches!(view, View::Body | View::Bends) {
            channels.iter_mut().for_each(|channel| blur(channel));
        }
        Seen { samples, tangents, channels }
    }

    fn drawn_to_bends(&self) -> Samples {
        let mut curvature = self.smooth.clone().smoothed(BEND_SMOOTHING);
        curvature.points =
            bends(&curvature).into_iter().map(|bend| Point::new(bend, 0.0)).collect();
        let curvature = curvature.smoothed(BEND_SPREAD).points;
        let mean = curvature.iter().map(|bend| bend.x).sum::<f64>() / BASE as f64;
        let pulls =
            edges(&curvature, true).map(|(a, b)| 1.0 + BEND_PULL * (a.x + b.x) / (2.0 * mean));
        let lengths = self.smooth.lengths().into_iter();
        self.smooth.spaced_by(
            &lengths.zip(pulls).map(|(length, pull)| length * pull).collect::<Vec<_>>(),
            POINTS,
        )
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
    let directions = along_edges(&samples.points, true, |a, b| (b - a).unit());
    let mut bends = along_edges(&directions, true, |a, b| (b - a).length());
    bends.rotate_right(1);
    bends
}

/// Shares each value with its neighbours, so that it matters less where the points happen to fall.
fn blur(values: &mut [f32]) {
    let around = [&values[POINTS - 1..], values, &values[..1]].concat();
    for (value, near) in values.iter_mut().zip(around.windows(3)) {
        *value = 0.6 * near[1] + 0.2 * (near[0] + near[2]);
    }
}

fn weighted(mut rows: Vec<Vec<f32>>, gain: impl Fn(usize) -> f32) -> Vec<Vec<f32>> {
    for (group, row) in rows.iter_mut().enumerate() {
        let gain = gain(group);
        row.iter_mut().for_each(|value| *value *= gain);
    }
    rows
}

/// The logarithm of the distance to the outline along each ray, in square roots of the area.
/// Logarithms tell a finger from an arm, and care little how wide the trunk is.
fn widths(samples: &Samples, tangents: &[Point]) -> Vec<Vec<f32>> {
    let unit = 1.0 / samples.area().sqrt() as f32;
    let cast = |degrees: f64, missed: f32, furthest: f32, gain: f32| {
        let turn = Point::from_angle(degrees.to_radians());
        let rays: Vec<Point> = tangents.iter().map(|tangent| tangent.left().turned(turn)).collect();
        let width =
            |distance: f32| if distance > 0.0 { (distance * unit).min(furthest) } else { missed };
        let distances = nearest_crossings(&samples.points, &rays);
        distances.into_iter().map(|distance| gain * ((width(distance) + 0.08).ln() + 1.0)).collect()
    };
    let inner = INNER_RAYS.map(|degrees| cast(degrees, 0.0, 2.0, 24.5));
    inner.into_iter().chain(OUTER_RAYS.map(|degrees| cast(degrees, 0.8, 0.8, 15.5))).collect()
}
