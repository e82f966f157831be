//! One shape against many: from the sweep's seeds, through the contest, to a score for each.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::contest::{Contest, Field};
use super::placement::{Placement, with_odds};
use super::plan::Depth;
use super::seeds::{Seed, Sweep};
use super::windows::Side;
use super::{Description, extension};
use crate::geometry::Freedom;
use crate::vectorized;

/// The odds grow with this power of the extension's score, with an open curve and between closed
/// outlines. More forgives bending, at the cost of telling look-alikes apart.
const EXTENSION_POWERS: [f32; 2] = [0.5, 0.9];

/// Added to the extension's score, so that it cannot veto a pose that fits.
const EXTENSION_FLOOR: f32 = 0.02;

/// Between closed outlines the odds grow with this power of the target's detail over the query's.
/// Without it, plain shapes that lie loosely on anything come first.
const DETAIL_POWER: f32 = 0.25;

/// A target with more than this many times the query's detail gains no more by it.
const MOST_DETAIL: f32 = 2.0;

/// Between closed outlines the odds are then taken to this power, which changes no ranking. More
/// gives chance scores a longer tail than the fit behind a p-value allows for.
const TEMPER: f32 = 0.75;

/// Every placement with this share of the best one's evidence gets the full score. Otherwise the
/// score would jump when two of them change places.
const FINALIST: f32 = 0.9;

/// A shape may repeat itself if an open curve's best fit is good but not exact, and another has
/// this share of it. A wider net misses fewer exact parts, and slows searches among look-alikes.
const GOOD: Range<f32> = 0.5..0.995;
const REPEAT: f32 = 0.7;

pub struct Query {
    pub(super) shape: Description,
    pub(super) freedom: Freedom,
}

impl Query {
    /// The winning placement of each target that has one, with the pair's score.
    pub(super) fn winners<'a>(
        &'a self,
        targets: &[&'a Description],
        depth: Depth,
    ) -> Vec<Option<Placement<'a>>> {
        let (query, mut winners) = (&self.shape, vec![None; targets.len()]);
        for closed in [true, false] {
            let is_alike = |(_, target): &(usize, &&Description)| target.is_closed() == closed;
            let (numbers, alike): (Vec<usize>, Vec<&Description>) =
                targets.iter().enumerate().filter(is_alike).unzip();
            if alike.is_empty() || query.say == 0.0 {
                continue;
            }
            let fields = vectorized!(simd => self.finalists(simd, &alike, depth));
            let mut extended = match depth {
                Depth::Screen => Vec::new(),
                _ => vectorized!(simd => extension::scores(simd, &fields.concat())),
            }
            .into_iter();
            for (t, field) in numbers.into_iter().zip(fields) {
                let scored = field.into_iter().map(|finalist| {
                    let score =
                        self.score(targets[t], finalist.score, extended.next().unwrap_or(1.0));
                    Placement { score, ..finalist }
                });
                winners[t] =
                    scored.filter(|at| at.score > 0.0).max_by(|a, b| a.score.total_cmp(&b.score));
            }
        }
        winners
    }

    /// The evidence, with its odds multiplied by the other signs.
    fn score(&self, target: &Description, evidence: f32, extended: f32) -> f32 {
        let closed = self.shape.is_closed() && target.is_closed();
        let odds = (extended + EXTENSION_FLOOR).powf(EXTENSION_POWERS[usize::from(closed)]);
        let mut score = with_odds(evidence, odds);
        if closed {
            let detail = (target.detail / self.shape.detail).min(MOST_DETAIL);
            score = with_odds(score, detail.powf(DETAIL_POWER));
            score = score.powf(TEMPER) / (score.powf(TEMPER) + (1.0 - score).powf(TEMPER));
        }
        score * self.shape.say.min(target.say)
    }

    /// The placements that end the contest of each target. All are closed, or all open.
    fn finalists<'a, S: Simd>(
        &'a self,
        simd: S,
        targets: &[&'a Description],
        depth: Depth,
    ) -> Vec<Field<'a>> {
        let closed = self.shape.is_closed() && targets[0].is_closed();
        let mut contest = Contest::new(simd, self.freedom, closed, self.shape.points());
        let mut fields = self.seed(simd, targets, depth);
        contest.hold(&mut fields, depth);
        if depth == Depth::Full && !closed {
            let (again, firsts): (Vec<&Description>, Vec<&mut Field>) =
                targets.iter().zip(&mut fields).filter(|(_, field)| may_repeat(field)).unzip();
            if !again.is_empty() {
                let mut seconds = self.seed(simd, &again, Depth::Thorough);
                contest.hold(&mut seconds, Depth::Thorough);
                firsts.into_iter().zip(seconds).for_each(|(first, second)| first.extend(second));
            }
        }
        let share = if depth == Depth::Screen { 1.0 } else { FINALIST };
        for field in &mut fields {
            let best = field.iter().map(|at| at.score).fold(0.0, f32::max);
            field.retain(|at| at.score >= share * best);
        }
        if closed {
            contest.look_back(&mut fields, depth);
        }
        fields
    }

    /// The field that each target's seeds make.
    fn seed<'a, S: Simd>(
        &'a self,
        simd: S,
        targets: &[&'a Description],
        depth: Depth,
    ) -> Vec<Field<'a>> {
        let (shape, freedom) = (&self.shape, self.freedom);
        let own = Side::new(simd, &[shape], shape.size);
        let mut fields: Vec<Field> = targets.iter().map(|_| Vec::with_capacity(32)).collect();
        for (targets, fields) in targets.chunks(S::f32s::LEN).zip(fields.chunks_mut(S::f32s::LEN)) {
            let others = Side::new(simd, targets, shape.size);
            for (swapped, [baited, swept]) in [(false, [&own, &others]), (true, [&others, &own])] {
                // An open curve may be the part. Of two closed outlines, the query is.
                if baited.closed && (swapped || !swept.closed) {
                    continue;
                }
                let (sweep, closed) = (Sweep { baited, swept, freedom }, baited.closed);
                let baits = depth.baits(closed, shape.points());
                let mut seeds = sweep.seeds(simd, &baits, depth.grid(closed, shape.points()));
                if closed && depth == Depth::Full {
                    seeds.extend(sweep.laps());
                }
                let roles = |seed: &Seed| {
                    if swapped { [targets[seed.lane], shape] } else { [shape, targets[seed.lane]] }
                };
                let mut enter = |seed: &Seed, at| fields[seed.lane].push(at);
                for seeds in seeds.chunks(S::f32s::LEN) {
                    simd.vectorize(
                        #[inline(always)]
                        || Placement::of_seeds(simd, seeds, roles, (swapped, freedom), &mut enter),
                    );
                }
            }
        }
        fields
    }
}

fn may_repeat(field: &[Placement]) -> bool {
    matches!(field, [best, next, ..] if GOOD.contains(&best.score) && next.score > REPEAT * best.score)
}
