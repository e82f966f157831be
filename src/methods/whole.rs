//! The default for complete outlines: a few views, each aligned by cyclic time warping, fused.
//!
//! A view's distance is the mean cost of its cheapest path, over the two shapes' complexities,
//! since intricate shapes differ more from their own kind. Two shapes are as near as their
//! nearest views make them (a soft minimum), plus a little of every view, so that no difference
//! goes unseen, plus the difference in the roughness of their margins.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::{Alignment, Method, Stretch};
use crate::align::warp::{Backward, Costs, Forward, LARGEST};
use crate::describe::views::{Base, CHANNELS, Channel, POINTS, Seen, View};
use crate::geometry::{Flip, Freedom, Outline};
use crate::lanes::sum;
use crate::vectorized;

/// How one view counts. The gains put a class's furthest members at a distance of about 1.
struct Weights {
    /// The least that two shapes' complexities count as. Lower makes round shapes fussy.
    floor: f32,
    /// Lower lets the view speak for more pairs.
    gain: f32,
}

/// In the order of [`View::ALL`].
const WEIGHTS: [Weights; 4] = [
    Weights { floor: 250.0, gain: 4.5 },
    Weights { floor: 250.0, gain: 5.9 },
    Weights { floor: 350.0, gain: 9.45 },
    Weights { floor: 330.0, gain: 6.9 },
];

/// What every view adds to the soft minimum. More lets one view that fails spoil a match.
const SHARE: f32 = 0.04;

/// The weights of the margin's roughness at its two scales. More tells toothed from smooth more
/// surely, and a coarse tracing from a fine one too.
const MARGIN: [f32; 2] = [0.22, 0.11];

/// Distances well under this are what sampling alone causes, and cost next to nothing.
const ROUNDING: f32 = 0.05;

/// With rotation forbidden, the gain of the two channels that hold the tangent. At 30 degrees
/// they cost as much as the shapes of relatives do.
const TANGENT_GAIN: f64 = 63.0;

#[derive(Clone, Debug)]
pub struct Whole {
    pub views: Vec<View>,
    pub margin: bool,
}

/// One view, rounded to bytes and laid out for the kernel: its channels, then the tangent's two.
struct Packed<Layout> {
    channels: [Layout; CHANNELS + 2],
    /// The mean L1 distance of its points from their mean.
    complexity: f32,
    positions: [f32; POINTS],
}

pub struct Description {
    views: Vec<Packed<Forward>>,
    margin: [f32; 2],
    size: f64,
}

pub struct Query {
    flipped: Vec<(Flip, Vec<Packed<Backward>>)>,
    /// Of two shapes, the one with the lower key takes the late start, which makes scores symmetric.
    key: [Forward; CHANNELS + 2],
    margin: [f32; 2],
    size: f64,
    freedom: Freedom,
}

impl Packed<Forward> {
    fn new(seen: &Seen) -> Self {
        let tangent = |axis: usize| {
            from_fn(|i| (TANGENT_GAIN * [seen.tangents[i].x, seen.tangents[i].y][axis]) as f32)
        };
        let channel = |c: usize| match seen.channels.get(c) {
            Some(values) => rounded(values),
            None => rounded(&tangent(c - CHANNELS)),
        };
        let spread = |values: &Channel| {
            let mean = sum(values) / POINTS as f32;
            sum(&values.map(|value| (value - mean).abs())) / POINTS as f32
        };
        Self {
            channels: from_fn(|c| Forward::new(channel(c))),
            complexity: seen.channels.iter().map(spread).sum(),
            positions: from_fn(|i| seen.samples.positions[i] as f32),
        }
    }

    /// As a query, flipped and, if that turns it inside out, walked backward from the same start.
    fn flipped(&self, view: View, flip: Flip) -> Packed<Backward> {
        let backward = flip.reverses();
        let channel = |c: usize| {
            let (source, negated) = match c.checked_sub(CHANNELS) {
                None => (if backward { view.mirrored(c) } else { c }, false),
                Some(axis) => (c, [flip.x, flip.y][axis] != backward),
            };
            let values = walked(self.channels[source].values(), backward);
            Backward::new(if negated { values.map(|value| -value) } else { values })
        };
        Packed {
            channels: from_fn(channel),
            complexity: self.complexity,
            positions: walked(self.positions, backward),
        }
    }
}

fn walked<T>(mut values: [T; POINTS], backward: bool) -> [T; POINTS] {
    if backward {
        values[1..].reverse();
    }
    values
}

fn rounded(values: &Channel) -> [i8; POINTS] {
    let (mut bytes, limit) = ([0; POINTS], f32::from(LARGEST));
    vectorized!(simd => for (bytes, values) in bytes.chunks_mut(16).zip(values.chunks(16)) {
        // Raised above zero, where truncating rounds down.
        let raised = f32x16::from_slice(simd, values).max(-limit).min(limit) + 64.5;
        for (byte, &whole) in bytes.iter_mut().zip(raised.to_int::<i32x16<_>>().as_slice()) {
            *byte = (whole - 64) as i8;
        }
    });
    bytes
}

impl Description {
    fn key(&self) -> &[Forward; CHANNELS + 2] {
        &self.views[0].channels
    }
}

impl Whole {
    /// Fills the costs of one view, for one flip of the query.
    #[inline(always)]
    fn fill<S: Simd>(
        simd: S,
        costs: &mut Costs,
        query: &Query,
        (flip, view): (usize, usize),
        target: &Description,
    ) {
        let (flip, views) = &query.flipped[flip];
        let used = if query.freedom.rotation { CHANNELS } else { CHANNELS + 2 };
        let late = !flip.reverses() && query.key < *target.key();
        costs.fill(simd, &views[view].channels[..used], &target.views[view].channels[..used], late);
    }

    /// The distance in each view, for one flip of the query.
    #[inline(always)]
    fn distances<S: Simd>(
        &self,
        simd: S,
        costs: &mut Costs,
        query: &Query,
        flip: usize,
        target: &Description,
    ) -> [f32; 4] {
        let mut distances = [0.0; 4];
        for (v, &view) in self.views.iter().enumerate() {
            Self::fill(simd, costs, query, (flip, v), target);
            let Weights { floor, gain } = WEIGHTS[view as usize];
            let complexity = query.flipped[flip].1[v].complexity + target.views[v].complexity;
            let unit = POINTS as f32 * (floor * floor + complexity * complexity).sqrt();
            distances[v] = gain * f32::from(costs.cheapest(simd)) / unit;
        }
        distances
    }

    /// The flip that brings the query nearest, its distance in each view, and the score.
    #[inline(always)]
    fn best<S: Simd>(
        &self,
        simd: S,
        costs: &mut Costs,
        query: &Query,
        target: &Description,
    ) -> (usize, [f32; 4], f32) {
        let (mut best, mut nearest) = ((0, [0.0; 4]), f32::INFINITY);
        for flip in 0..query.flipped.len() {
            let distances = self.distances(simd, costs, query, flip, target);
            let views = || distances[..self.views.len()].iter();
            let nearness: f64 = views().map(|&distance| f64::from(distance).powi(-6)).sum();
            let fused = nearness.powf(-1.0 / 6.0) as f32 + SHARE * views().sum::<f32>();
            if fused < nearest {
                (best, nearest) = ((flip, distances), fused);
            }
        }
        if self.margin {
            nearest +=
                (0..2).map(|i| MARGIN[i] * (query.margin[i] - target.margin[i]).abs()).sum::<f32>();
        }
        let score = (ROUNDING - nearest.hypot(ROUNDING)).exp();
        (best.0, best.1, score * query.freedom.size_factor(query.size, target.size))
    }
}

impl Method for Whole {
    type Description = Description;
    type Query = Query;

    fn describe(&self, outline: &Outline) -> Description {
        let base = Base::new(outline);
        let views = self.views.iter().map(|&view| Packed::new(&base.see(view))).collect();
        Description { views, margin: base.margin(), size: outline.size() }
    }

    fn prepare(&self, shape: &Description, freedom: Freedom) -> Query {
        let flipped = |flip| {
            let views = shape.views.iter().zip(&self.views);
            (flip, views.map(|(packed, &view)| packed.flipped(view, flip)).collect())
        };
        Query {
            flipped: freedom.flips().map(flipped).collect(),
            key: *shape.key(),
            margin: shape.margin,
            size: shape.size,
            freedom,
        }
    }

    fn score(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        let mut costs = Costs::default();
        vectorized!(simd => for (score, target) in scores.iter_mut().zip(targets) {
            *score = self.best(simd, &mut costs, query, target).2;
        });
    }

    fn align(&self, query: &Query, target: &Description) -> Alignment {
        let mut costs = Costs::default();
        let (flip, mut distances, score) =
            vectorized!(simd => self.best(simd, &mut costs, query, target));
        // Points on a bridge stand for no one point of the outline, so the plain view is preferred.
        distances[0] /= 2.0;
        let v = (0..self.views.len())
            .min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            .unwrap_or(0);
        let path = vectorized!(simd => {
            Self::fill(simd, &mut costs, query, (flip, v), target);
            costs.path(simd)
        });
        let (flip, views) = &query.flipped[flip];
        let pair = |[i, j]: [usize; 2]| {
            [views[v].positions[i], target.views[v].positions[j]].map(f64::from)
        };
        let stretch = Stretch { score, pairs: path.into_iter().map(pair).collect() };
        Alignment { flip: *flip, stretches: vec![stretch], perfect: 1.0 }
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
