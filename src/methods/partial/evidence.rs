//! How much it says that points lie so close to an outline.
//!
//! The evidence is a log-likelihood ratio. If some of the part's points lie on the whole with
//! errors of spread s, where chance would leave errors of spread D, each of them gives
//! `ln(D / s) - TAIL d^2 / s^2`, and a hidden point gives nothing. Which points are hidden is not
//! known, so a ladder of limits is tried, each with the likeliest spread of the points within it.
//! The result is scaled to be 1 if every point fits at the finest spread.
//!
//! Distances are in radii of the part, and a *miss* is the square of one.

use std::f32::consts::LN_2;

use fearless_simd::prelude::*;

use crate::lanes::{each, log2};

/// Fewer rungs misjudge which points are hidden.
const RUNGS: usize = 8;

/// Rungs whose sums fit in the registers together.
const RUNGS_A_PASS: usize = 4;

/// The factor on `d^2 / s^2`. A Gaussian has a half; relatives have heavier tails.
const TAIL: f32 = 0.3;

/// For one part, or for one in each lane.
#[derive(Clone, Copy)]
pub struct Ladder<T> {
    finest: T,
    chance: T,
    /// `ln(chance / finest)`, which a perfect fit earns.
    range: T,
    /// The miss at which a point earns nothing, at the spread of each rung.
    limits: [T; RUNGS],
}

/// What the best rung makes of some points.
#[derive(Clone, Copy)]
pub struct Verdict<S: Simd> {
    /// From 0 to 1.
    pub evidence: S::f32s,
    /// The square of the spread.
    pub variance: S::f32s,
    /// A point with a smaller miss than this fits; the others count as hidden.
    pub limit: S::f32s,
}

impl Ladder<f32> {
    /// From the finest spread that is told from none, up to the one that chance leaves.
    pub fn new(finest: f32, chance: f32) -> Self {
        let range = (chance / finest).ln();
        let limit = |rung: usize| {
            let climbed = range * rung as f32 / RUNGS as f32;
            (finest * climbed.exp()).powi(2) * (range - climbed) / TAIL
        };
        Self { finest, chance, range, limits: std::array::from_fn(limit) }
    }

    /// The ladder of each item in a lane.
    #[inline(always)]
    pub fn of_each<S: Simd, T>(
        simd: S,
        items: &[T],
        ladder: impl Fn(&T) -> &Self,
    ) -> Ladder<S::f32s> {
        let finest = each(simd, items, |item| ladder(item).finest);
        let mut limits = [finest; RUNGS];
        for (rung, limit) in limits.iter_mut().enumerate() {
            *limit = each(simd, items, |item| ladder(item).limits[rung]);
        }
        let chance = each(simd, items, |item| ladder(item).chance);
        Ladder { finest, chance, range: each(simd, items, |item| ladder(item).range), limits }
    }
}

/// Weighs points, each given as its miss and its weight.
#[inline(always)]
pub fn weigh<S: Simd>(simd: S, ladder: &Ladder<S::f32s>, points: &[[S::f32s; 2]]) -> Verdict<S> {
    let zero = S::f32s::splat(simd, 0.0);
    let (finest, chance) = (ladder.finest * ladder.finest, ladder.chance * ladder.chance);
    let mut best = Verdict::<S> { evidence: zero, variance: chance, limit: zero };
    for limits in ladder.limits.as_chunks::<RUNGS_A_PASS>().0 {
        let mut sums = [[zero; 2]; RUNGS_A_PASS];
        for &[miss, weight] in points {
            for ([total, misses], &limit) in sums.iter_mut().zip(limits) {
                let weight = miss.simd_lt(limit).select(weight, zero);
                (*total, *misses) = (*total + weight, weight.mul_add(miss, *misses));
            }
        }
        for ([total, misses], &limit) in sums.into_iter().zip(limits) {
            let loss = misses * TAIL / (total + 1e-20);
            let variance = (loss * 2.0).max(finest);
            let gain = log2::<S>(chance / variance) * (0.5 * LN_2);
            let tightness = ((gain - loss / variance) * ladder.range.recip()).max(0.0);
            // To the power of 1.5, so that an exact stretch outweighs a longer, loose one.
            let evidence = (total * tightness * tightness.sqrt()).min(1.0);
            let wins = evidence.simd_gt(best.evidence);
            best = Verdict {
                evidence: wins.select(evidence, best.evidence),
                variance: wins.select(variance, best.variance),
                limit: wins.select(limit, best.limit),
            };
        }
    }
    best
}
