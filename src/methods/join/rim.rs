//! A piece's edge at one spacing, and the same edge as its mate would have it.
//!
//! Lengths here are in steps, about the centre of the piece.

use std::sync::OnceLock;

use crate::align::diagonals::{Columns, Row};
use crate::describe::turning::{Reward, features};
use crate::geometry::{Flip, Outline, Point, Samples, Solid, edges};
use crate::lanes::MAX_LANES;

/// Values of a point that are aligned: three turning angles, then x and y of its direction, which
/// count only where pieces may not turn.
pub const CHANNELS: usize = 5;
pub const TURNS: usize = 3;

/// The Gaussian that smooths an edge, in steps. More hides pixels, and the detail of a tear.
const SMOOTHING: f64 = 0.6;

/// The polygon for overlap tests has every so many points.
pub const SOLID_STRIDE: usize = 2;

/// Diagonals are numbered in 16 bits.
const MOST_POINTS: f64 = u16::MAX as f64;

/// Smoothing works on this many points a step.
const OVERSAMPLING: f64 = 4.0;

/// Angles above this are compared by their ratio and not their difference, so that one setting
/// serves faint tears and the knobs of a jigsaw.
const FAINT_TURN: f32 = 0.14;

/// Aligned values are whole numbers: this many to a unit.
const QUANTA: f32 = 64.0;

/// What a straight point earns in an alignment, in units, and what is added for each unit of its
/// turning. Higher values propose longer seams, and plainer ones.
const PLAIN_REWARD: f32 = 1.35;
const TURN_REWARD: f32 = 0.25;

/// Two straight edges align at every offset, and would crowd out the true seam. So a point earns
/// only this share where the edge does not turn, and in full where its wider angles average this
/// many units over the points within this many steps.
const STRAIGHT_SHARE: f32 = 0.2;
const LIVELY: f32 = 1.0;
const SURROUNDINGS: usize = 4;

/// What a difference in direction weighs against one in turning.
const DIRECTION_WEIGHT: f32 = 2.0;

/// A corner that turns by this many radians counts in full.
const SHARP: f32 = 1.4;

/// An outline whose shortest edge is longer than this, in steps, is a drawing and not pixels.
const LARGEST_PIXEL: f64 = 3.0;

/// An edge with the inside on its left.
pub struct Rim {
    pub points: Vec<Point>,
    /// Where on the outline each point came from.
    pub positions: Vec<f64>,
    /// For two laps: x, y, the tangent's x and y, and the curvature.
    pub tracks: [Vec<f32>; 5],
    /// How sharply convex each point is, from 0 to 1.
    pub corners: Vec<f32>,
    /// About the size of the pixels that it was traced on, if any.
    pub pixel: f32,
    pub columns: Columns<CHANNELS>,
    imprints: [OnceLock<Imprint>; 4],
    solid: OnceLock<Solid>,
}

/// An index of the first few laps, in the first. It is quicker than a division.
#[inline(always)]
pub fn wrapped(mut index: usize, count: usize) -> usize {
    while index >= count {
        index -= count;
    }
    index
}

/// A vector may be loaded from any point of either lap.
fn two_laps(values: impl ExactSizeIterator<Item = f64> + Clone) -> Vec<f32> {
    let count = 2 * values.len() + MAX_LANES;
    values.map(|value| value as f32).cycle().take(count).collect()
}

/// The shortest edge of an outline that was traced on pixels, and so turns only by multiples of
/// 45 degrees; 0 for any other.
fn pixel(outline: &Outline) -> f64 {
    let steps = || edges(outline.vertices(), false).map(|(from, to)| to - from);
    let on_grid = |(into, out): (Point, Point)| {
        let (along, across) = (into.dot(out).abs(), into.cross(out).abs());
        along.min(across).min((along - across).abs()) < 1e-3 * (along + across)
    };
    let traced = steps().zip(steps().skip(1)).all(on_grid);
    if traced { steps().map(Point::length).fold(f64::MAX, f64::min) } else { 0.0 }
}

impl Rim {
    /// `count` is about how many points there will be, `step` their spacing in the outline's own
    /// frame, and `growth` the steps by which the edge is moved outward.
    pub fn new(outline: &Outline, count: f64, step: f64, growth: f64) -> Self {
        let mut dense = Samples::unsmoothed(outline, (OVERSAMPLING * count) as usize)
            .smoothed(SMOOTHING / count);
        let tangents = dense.tangents();
        for (point, tangent) in dense.points.iter_mut().zip(tangents) {
            *point = *point / step - tangent.left() * growth;
        }
        let length: f64 = edges(&dense.points, true).map(|(a, b)| (b - a).length()).sum();
        let samples = dense.resampled(length.round().max(count / 2.0).min(MOST_POINTS) as usize);

        let tangents = samples.tangents();
        let turns = features(&samples, Reward { plain: 0.0, per_radian: 0.0, most: 0.0 });
        let aligned = turns.iter().zip(&tangents).map(|(turn, tangent)| {
            let [a, b, c] = [1, 2, 3].map(|reach| (turn[reach] / FAINT_TURN).asinh());
            let [x, y] = [tangent.x, tangent.y].map(|part| part as f32 * DIRECTION_WEIGHT);
            [a, b, c, x, y].map(|value| (value * QUANTA).round() as i16)
        });
        let pixel = pixel(outline) / step;
        Self {
            tracks: [
                two_laps(samples.points.iter().map(|point| point.x)),
                two_laps(samples.points.iter().map(|point| point.y)),
                two_laps(tangents.iter().map(|tangent| tangent.x)),
                two_laps(tangents.iter().map(|tangent| tangent.y)),
                two_laps(turns.iter().map(|turn| f64::from(turn[0]))),
            ],
            corners: turns.iter().map(|turn| (turn[3] / SHARP).clamp(0.0, 1.0)).collect(),
            pixel: if pixel < LARGEST_PIXEL { pixel as f32 } else { 0.0 },
            imprints: Default::default(),
            columns: Columns::new(&aligned.collect::<Vec<_>>()),
            points: samples.points,
            positions: samples.positions,
            solid: OnceLock::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.points.len()
    }

    /// The position on the outline at any index, whole or not.
    pub fn position(&self, index: f64) -> f64 {
        let index = index.rem_euclid(self.count() as f64);
        let [from, to] = [0, 1].map(|next| self.positions[(index as usize + next) % self.count()]);
        from + (to - from - (to - from).round()) * index.fract()
    }

    pub fn imprint(&self, flip: Flip) -> &Imprint {
        let slot = 2 * usize::from(flip.x) + usize::from(flip.y);
        self.imprints[slot].get_or_init(|| Imprint::new(self, flip))
    }

    pub fn solid(&self) -> &Solid {
        self.solid.get_or_init(|| {
            Solid::new(&self.points.iter().copied().step_by(SOLID_STRIDE).collect::<Vec<_>>())
        })
    }
}

/// A rim flipped, and walked with the inside on its right: the edge that a mate must have.
pub struct Imprint {
    pub flip: Flip,
    pub count: usize,
    /// For two laps: x and y.
    pub tracks: [Vec<f32>; 2],
    /// For a lap and a little more.
    pub rows: Vec<Row<CHANNELS>>,
}

/// Rows run this far past one lap, in steps, so that a seam across the start is found whole.
const OVERRUN: usize = 16;

impl Imprint {
    fn new(rim: &Rim, flip: Flip) -> Self {
        let count = rim.count();
        let signs = flip.apply(Point::new(1.0, 1.0));
        let track = |axis: usize, sign: f64| {
            let track = rim.tracks[axis].iter().map(|value| value * sign as f32);
            if flip.reverses() {
                return track.collect();
            }
            let mut laps: Vec<f32> = track.take(2 * count).rev().collect();
            laps.extend_from_within(..MAX_LANES);
            laps
        };
        let mut imprint =
            Self { flip, count, tracks: [track(0, signs.x), track(1, signs.y)], rows: Vec::new() };
        let heading = if flip.reverses() { signs } else { -signs };
        let wide = |i: usize| {
            let [_, b, c, ..] = rim.columns.point(imprint.on_rim(i + count - SURROUNDINGS));
            f32::from(b.abs() + c.abs()) / QUANTA
        };
        let rows = count + OVERRUN.min(count);
        let wide: Vec<f32> = (0..rows + 2 * SURROUNDINGS).map(wide).collect();
        let row = |(i, around): (usize, &[f32])| {
            let lively = around.iter().sum::<f32>() / around.len() as f32 / LIVELY;
            let plain = PLAIN_REWARD * QUANTA * (STRAIGHT_SHARE + lively).min(1.0);
            let [a, b, c, x, y] = rim.columns.point(imprint.on_rim(i));
            let turning = f32::from(a.abs() + b.abs() + c.abs());
            Row {
                values: [-a, -b, -c, x * heading.x as i16, y * heading.y as i16],
                reward: (plain + TURN_REWARD * turning) as u16,
            }
        };
        imprint.rows = wide.windows(2 * SURROUNDINGS + 1).enumerate().map(row).collect();
        imprint
    }

    /// The index on the rim of a point of any lap.
    #[inline(always)]
    pub fn on_rim(&self, index: usize) -> usize {
        let index = wrapped(index, self.count);
        if self.flip.reverses() { index } else { self.count - 1 - index }
    }
}
