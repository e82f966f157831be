//! Matching open, broken and hidden outlines at unknown scale: seed, fit, extend.
//!
//! 1. [`seeds`] sweeps over relative scale, place, direction and reflection, and proposes poses.
//! 2. In the [`contest`] they are refined by closest points, ever finer and ever fewer. The
//!    winner's evidence ([`overlay`]) counts every stretch that agrees with its pose.
//! 3. [`extension`] aligns turning angles by Smith-Waterman at the winner's scale, which tells a
//!    relative that is bent from a stranger that happens to lie close.
//!
//! The score is the evidence, with its odds multiplied by the other signs. So it is 1 for an exact
//! part, whatever they say. The screen is steps 1 and 2 with less effort ([`plan`]).

mod contest;
mod description;
mod extension;
mod overlay;
mod placement;
mod plan;
mod seeds;
pub mod steps;
mod stretches;

use fearless_simd::prelude::*;

use self::contest::Contest;
pub use self::description::Description;
use self::placement::{Pair, Placement, with_odds};
use self::plan::Depth;
use self::seeds::{Side, sweep};
use super::{Alignment, Method};
use crate::geometry::{Freedom, Outline};
use crate::lanes::{Batch, MAX_LANES};
use crate::vectorized;

/// The odds grow with this power of the extension's score. More forgives bending, at the cost of
/// telling look-alikes apart.
const EXTENSION_POWER: f32 = 0.6;

/// Added to the extension's score, so that it cannot veto a pose that fits.
const EXTENSION_FLOOR: f32 = 0.02;

/// Between closed outlines the odds grow with this power of the target's detail over the query's.
/// Without it, plain shapes that lie loosely on anything come first.
const DETAIL_POWER: f32 = 0.25;

/// A target with more than this many times the query's detail gains no more by it.
const MOST_DETAIL: f32 = 2.0;

/// The fewest targets that pass the screen, and how that grows with the root of their number.
const SHORTLIST: usize = 48;
const SHORTLIST_GROWTH: f64 = 2.4;

#[derive(Clone, Debug)]
pub struct Partial {
    /// Points on the part: a multiple of [`MAX_LANES`], and 32 or more.
    pub points: usize,
    pub max_segments: usize,
}

pub struct Query {
    shape: Description,
    freedom: Freedom,
}

impl Query {
    /// The seeds of each target, for targets that are all closed or all open.
    #[inline(always)]
    fn seed<S: Simd>(
        &self,
        simd: S,
        targets: &[&Description],
        depth: Depth,
    ) -> Vec<Vec<Placement>> {
        let Self { shape, freedom } = self;
        let sides = sides(simd, shape, targets);
        let mut found = vec![Vec::new(); targets.len()];
        // An open curve may be the part. Of two closed outlines, the query is.
        for part in 0..2 {
            let (baited, swept) = (&sides[part], &sides[1 - part]);
            if !baited.closed || (swept.closed && part == 0) {
                let baits = depth.baits(baited.closed, shape.points());
                let seeds =
                    sweep(simd, [baited, swept], (&baits, depth.grid(shape.points())), *freedom);
                for ((found, target), seeds) in found.iter_mut().zip(targets).zip(seeds) {
                    found.reserve(seeds.len());
                    for seed in seeds {
                        found.extend(Placement::of_seed([shape, target], part, seed, *freedom));
                    }
                }
            }
        }
        found
    }

    /// The winning placement of each target that has one, with the pair's score.
    fn winners(&self, targets: &[&Description], depth: Depth) -> Vec<(usize, Placement)> {
        let mut winners = Vec::with_capacity(targets.len());
        let mut contest = Contest::new(self.freedom, depth, self.shape.points());
        for closed in [true, false] {
            let alike: Vec<usize> =
                (0..targets.len()).filter(|&t| targets[t].is_closed() == closed).collect();
            for lanes in alike.chunks(vectorized!(simd => lanes(simd))) {
                let batch: Vec<&Description> = lanes.iter().map(|&t| targets[t]).collect();
                let seeds = vectorized!(simd => self.seed(simd, &batch, depth));
                for (&t, seeds) in lanes.iter().zip(seeds) {
                    let pair = [&self.shape, targets[t]];
                    let winner = vectorized!(simd => contest.hold(simd, pair, seeds));
                    winners.extend(winner.map(|winner| (t, winner)));
                }
            }
        }
        let placed: Vec<(Pair, Placement)> =
            winners.iter().map(|&(t, winner)| ([&self.shape, targets[t]], winner)).collect();
        let extended = match depth {
            Depth::Screen => vec![1.0; placed.len()],
            Depth::Full => vectorized!(simd => extension::scores(simd, &placed)),
        };
        for ((t, winner), extended) in winners.iter_mut().zip(extended) {
            let pair = [&self.shape, targets[*t]];
            let mut odds = (extended + EXTENSION_FLOOR).powf(EXTENSION_POWER);
            if pair.iter().all(|shape| shape.is_closed()) {
                odds *= (pair[1].detail / pair[0].detail).min(MOST_DETAIL).powf(DETAIL_POWER);
            }
            winner.score = with_odds(winner.score, odds) * pair[0].say.min(pair[1].say);
        }
        winners
    }

    fn scores(&self, targets: &[&Description], depth: Depth, scores: &mut [f32]) {
        scores.fill(0.0);
        if self.shape.say > 0.0 {
            for (t, winner) in self.winners(targets, depth) {
                scores[t] = winner.score;
            }
        }
    }
}

/// A query in every lane, and targets that are all closed or all open in one each.
#[inline(always)]
fn sides<S: Simd>(simd: S, shape: &Description, targets: &[&Description]) -> [Side<S>; 2] {
    let sums = shape.trace.sums();
    let size = |target: &&Description| (target.size / shape.size).clamp(1e-6, 1e6) as f32;
    [
        Side {
            sums: Batch::repeated(simd, sums),
            closed: shape.is_closed(),
            size: S::f32s::splat(simd, 1.0),
        },
        Side {
            sums: Batch::new(simd, sums.len(), [0.0; 2], targets.iter().map(|t| t.trace.sums())),
            closed: targets[0].is_closed(),
            size: S::f32s::from_fn(simd, |lane| targets.get(lane).map_or(1.0, size)),
        },
    ]
}

fn lanes<S: Simd>(_: S) -> usize {
    S::f32s::LEN
}

impl Method for Partial {
    type Description = Description;
    type Query = Query;

    fn describe(&self, outline: &Outline) -> Description {
        Description::new(outline, self.points)
    }

    fn prepare(&self, shape: &Description, freedom: Freedom) -> Query {
        Query { shape: shape.clone(), freedom }
    }

    fn score(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        query.scores(targets, Depth::Full, scores);
    }

    fn align(&self, query: &Query, target: &Description) -> Alignment {
        match query.winners(&[target], Depth::Full).first() {
            Some(&(_, winner)) if winner.score > 0.0 => {
                stretches::align([&query.shape, target], winner, self.max_segments)
            }
            _ => {
                let flip = query.freedom.flips().next().unwrap_or_default();
                Alignment { flip, stretches: Vec::new(), perfect: 1.0 }
            }
        }
    }

    fn batch(&self) -> usize {
        2 * MAX_LANES
    }

    fn screen(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        query.scores(targets, Depth::Screen, scores);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        let grown = (SHORTLIST_GROWTH * (targets as f64).sqrt()) as usize;
        SHORTLIST.max(grown).max(k.saturating_mul(4))
    }
}
