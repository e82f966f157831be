//! Matching open, broken and hidden outlines at unknown scale: seed, fit, extend.
//!
//! 1. [`seeds`] sweeps [`windows`] over relative scale, place, direction and reflection, and
//!    proposes poses.
//! 2. In the [`contest`] they are refined by closest points ([`overlay`]), ever finer and ever
//!    fewer. A pose's [`evidence`] counts every stretch that agrees with it.
//! 3. [`extension`] aligns turning angles by Smith-Waterman at the best poses' scale, which tells
//!    a relative that is bent from a stranger that happens to lie close.
//!
//! The score is the evidence, with its odds multiplied by the other signs ([`query`]). So it is 1
//! for an exact part, whatever they say. The screen is steps 1 and 2 with less effort ([`plan`]).

mod complex;
mod contest;
mod description;
mod evidence;
mod extension;
mod motion;
mod overlay;
mod placement;
mod plan;
mod query;
mod seeds;
pub mod steps;
mod stretches;
mod windows;

pub use self::description::Description;
use self::plan::Depth;
pub use self::query::Query;
use super::{Alignment, Method};
use crate::geometry::{Freedom, Outline};

/// The fewest targets that pass the screen, and how that grows with the root of their number.
const SHORTLIST: usize = 48;
const SHORTLIST_GROWTH: f64 = 2.4;

#[derive(Clone, Debug)]
pub struct Partial {
    /// Points on the part: a multiple of 16, and 32 or more.
    pub points: usize,
    pub max_segments: usize,
}

fn fill(scores: &mut [f32], query: &Query, targets: &[&Description], depth: Depth) {
    for (score, winner) in scores.iter_mut().zip(query.winners(targets, depth)) {
        *score = winner.map_or(0.0, |winner| winner.score);
    }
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
        fill(scores, query, targets, Depth::Full);
    }

    fn align(&self, query: &Query, target: &Description) -> Alignment {
        match query.winners(&[target], Depth::Full)[0] {
            Some(winner) => stretches::align(winner, self.max_segments),
            None => {
                let flip = query.freedom.flips().next().unwrap_or_default();
                Alignment { flip, stretches: Vec::new(), perfect: 1.0 }
            }
        }
    }

    fn batches_at_once(&self) -> usize {
        4
    }

    fn screen(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        fill(scores, query, targets, Depth::Screen);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        let grown = (SHORTLIST_GROWTH * (targets as f64).sqrt()) as usize;
        SHORTLIST.max(grown).max(k.saturating_mul(4))
    }
}
