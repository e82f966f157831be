//! The default for complete outlines: a few views, each aligned by cyclic time warping, fused.
//!
//! A view's distance is the mean cost of its cheapest path, over the two shapes' complexities,
//! since intricate shapes differ more from their own kind. Two shapes are as near as their
//! nearest views make them (a soft minimum), plus a little of every view, so that no difference
//! goes unseen, plus the difference in the roughness of their margins.

use fearless_simd::prelude::*;

use super::{Alignment, Method, Stretch};
use crate::align::warp::{self, Channel, Costs, LARGEST, POINTS};
use crate::describe::views::{Base, CHANNELS, Seen, View};
use crate::geometry::{Flip, Freedom, Outline};
use crate::vectorized;

const _: () = assert!(POINTS == crate::describe::views::POINTS);

/// For each view: the least that the two shapes' complexities count as, what its distance is
/// multiplied by, and its share in the sum. `benches/fit_whole.py` fits them.
const FUSION: [[f32; 3]; 4] =
    [[252.0, 4.4, 0.0479], [237.0, 6.0, 0.0492], [356.0, 9.25, 0.0261], [321.0, 7.08, 0.0335]];

/// The weights of the margin's roughness at its two scales.
const MARGIN: [f32; 2] = [0.158, 0.113];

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
#[derive(Clone)]
struct Packed {
    channels: [Channel; CHANNELS + 2],
    /// The mean L1 distance of its points from their mean.
    complexity: f32,
    positions: [f32; POINTS],
}

pub struct Description {
    views: Vec<Packed>,
    margin: [f32; 2],
    size: f64,
}

pub struct Query {
    flipped: Vec<(Flip, Vec<Packed>)>,
    /// Of two shapes, the one with the lower key takes the late start, which makes scores symmetric.
    key: [Channel; CHANNELS + 2],
    margin: [f32; 2],
    size: f64,
    freedom: Freedom,
}

impl Packed {
    fn new(seen: &Seen) -> Self {
        let limit = f32::from(LARGEST);
        let byte = |value: f32| (value.clamp(-limit, limit) + 64.5) as i8 - 64;
        let channel = |c: usize| {
            let bytes: [i8; POINTS] = std::array::from_fn(|i| match seen.channels.get(c) {
                Some(values) => byte(values[i]),
                None => byte(
                    (TANGENT_GAIN * [seen.tangents[i].x, seen.tangents[i].y][c - CHANNELS]) as f32,
                ),
            });
            warp::as_target(|i| bytes[i])
        };
        let spread = |values: &Vec<f32>| {
            let mean = values.iter().sum::<f32>() / POINTS as f32;
            values.iter().map(|value| (value - mean).abs()).sum::<f32>() / POINTS as f32
        };
        Self {
            channels: std::array::from_fn(channel),
            complexity: seen.channels.iter().map(spread).sum(),
            positions: std::array::from_fn(|i| seen.samples.positions[i] as f32),
        }
    }

    /// As a query, flipped and, if that turns it inside out, walked backward from the same start.
    fn flipped(&self, view: View, flip: Flip) -> Self {
        let backward = flip.reverses();
        let point = |i: usize| if backward { (POINTS - i) % POINTS } else { i };
        let channel = |c: usize| {
            let (source, negated) = match c.checked_sub(CHANNELS) {
                None => (if backward { view.mirrored(c) } else { c }, false),
                Some(axis) => (c, [flip.x, flip.y][axis] != backward),
            };
            warp::as_query(|i| {
                warp::value(&self.channels[source], point(i)) * if negated { -1 } else { 1 }
            })
        };
        Self {
            channels: std::array::from_fn(channel),
            complexity: self.complexity,
            positions: std::array::from_fn(|i| self.positions[point(i)]),
        }
    }
}

impl Description {
    fn key(&self) -> &[Channel; CHANNELS + 2] {
        &self.views[0].channels
    }
}

/// The mean cost of a path, by view; and whatever else the fusion needs of a pair.
pub struct Evidence {
    pub costs: [f32; 4],
    pub complexities: [f32; 4],
    pub margin: [f32; 2],
}

impl Whole {
    /// Fills the costs of one view, for one flip of the query.
    #[inline(always)]
    fn fill<S: Simd>(
        simd: S,
        costs: &mut Costs,
        query: &Query,
        at: (usize, usize),
        target: &Description,
    ) {
        let (flip, views) = &query.flipped[at.0];
        let used = if query.freedom.rotation { CHANNELS } else { CHANNELS + 2 };
        let late = !flip.reverses() && query.key < *target.key();
        costs.fill(simd, &views[at.1].channels[..used], &target.views[at.1].channels[..used], late);
    }

    #[inline(always)]
    fn evidence<S: Simd>(
        &self,
        simd: S,
        costs: &mut Costs,
        query: &Query,
        flip: usize,
        target: &Description,
    ) -> Evidence {
        let margin = [0, 1].map(|scale| (query.margin[scale] - target.margin[scale]).abs());
        let mut evidence = Evidence { costs: [0.0; 4], complexities: [0.0; 4], margin };
        for (v, &view) in self.views.iter().enumerate() {
            Self::fill(simd, costs, query, (flip, v), target);
            evidence.costs[view as usize] = f32::from(costs.cheapest(simd)) / POINTS as f32;
            evidence.complexities[view as usize] =
                query.flipped[flip].1[v].complexity + target.views[v].complexity;
        }
        evidence
    }

    /// The evidence for each flip of the query.
    pub fn weigh(&self, query: &Query, target: &Description) -> Vec<Evidence> {
        let mut costs = Costs::default();
        let mut found = Vec::with_capacity(2);
        vectorized!(simd => for flip in 0..query.flipped.len() {
            found.push(self.evidence(simd, &mut costs, query, flip, target));
        });
        found
    }

    fn view_distance(evidence: &Evidence, view: View) -> f32 {
        let [floor, gain, _] = FUSION[view as usize];
        gain * evidence.costs[view as usize] / floor.hypot(evidence.complexities[view as usize])
    }

    fn distance(&self, evidence: &Evidence) -> f32 {
        let (mut sum, mut nearness) = (0.0, 0.0);
        for &view in &self.views {
            let distance = Self::view_distance(evidence, view);
            sum += FUSION[view as usize][2] * distance;
            nearness += f64::from(distance).powi(-6);
        }
        let margin = MARGIN[0] * evidence.margin[0] + MARGIN[1] * evidence.margin[1];
        nearness.sqrt().cbrt().recip() as f32 + sum + if self.margin { margin } else { 0.0 }
    }

    /// The flip that brings the query nearest, with its evidence and its score.
    fn best(&self, query: &Query, target: &Description) -> (usize, Evidence, f32) {
        let scored = self.weigh(query, target).into_iter().enumerate().map(|(flip, evidence)| {
            let score = (ROUNDING - self.distance(&evidence).hypot(ROUNDING)).exp()
                * query.freedom.size_factor(query.size, target.size);
            (flip, evidence, score)
        });
        scored
            .reduce(|best, next| if next.2 > best.2 { next } else { best })
            .expect("there is always a flip")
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
        for (score, target) in scores.iter_mut().zip(targets) {
            *score = self.best(query, target).2;
        }
    }

    fn align(&self, query: &Query, target: &Description) -> Alignment {
        let (flip, evidence, score) = self.best(query, target);
        // Points on a bridge stand for no one point of the outline, so the plain view is preferred.
        let distance = |v: usize| {
            Self::view_distance(&evidence, self.views[v]) * if v == 0 { 0.5 } else { 1.0 }
        };
        let v =
            (0..self.views.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let mut costs = Costs::default();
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
