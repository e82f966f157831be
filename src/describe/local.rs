//! Turning angle and distance across the shape at each point, and how alike two such points are
//! (Chen, Feris and Turk, sections 2.2 and 3.5).

use fearless_simd::prelude::*;

use super::across::{FAN, distances_across};
use crate::geometry::{Flip, Point, Samples};
use crate::lanes::splat;

/// The paper's epsilon for turning angles, and the floor of its weight w1. A tiny one makes noise
/// on straight edges count as much as corners.
const TURN_EPSILON: f32 = 0.1;

/// The paper's epsilon for distances across.
const ACROSS_EPSILON: f32 = 0.01;

/// With rotation forbidden, what a pair loses for tangents at right angles. At 30 degrees apart
/// that is a third of what a perfect pair earns.
const UPRIGHT_WEIGHT: f32 = 1.0;

/// The channels of a [`Feature`].
pub const TURN: usize = 0;
pub const ACROSS: [usize; 3] = [1, 2, 3];
pub const TANGENT: [usize; 2] = [4, 5];
pub const CHANNELS: usize = 6;

/// One point: its turning angle, its distances across along the bisector and to either side, and
/// its unit tangent.
pub type Feature = [f32; CHANNELS];

/// The features of each sample, with `rays` (0, 1 or 3) distances across. An open curve has none.
pub fn features(samples: &Samples, rays: usize) -> Vec<Feature> {
    let mut features = vec![[0.0; CHANNELS]; samples.points.len()];
    let rays = if samples.closed { rays } else { 0 };
    for (channel, angle) in ACROSS.into_iter().zip([0.0, FAN, -FAN]).take(rays) {
        for (feature, distance) in features.iter_mut().zip(distances_across(samples, angle)) {
            feature[channel] = distance;
        }
    }
    let turns = samples.turning_angles().into_iter().zip(samples.tangents());
    for (feature, (turn, tangent)) in features.iter_mut().zip(turns) {
        feature[TURN] = turn as f32;
        (feature[TANGENT[0]], feature[TANGENT[1]]) = (tangent.x as f32, tangent.y as f32);
    }
    features
}

/// A point's features once its outline is flipped and, if `backward`, walked the other way.
pub fn transformed(mut feature: Feature, flip: Flip, backward: bool) -> Feature {
    let tangent = flip.apply(Point::new(feature[TANGENT[0]].into(), feature[TANGENT[1]].into()));
    let tangent = if backward { -tangent } else { tangent };
    (feature[TANGENT[0]], feature[TANGENT[1]]) = (tangent.x as f32, tangent.y as f32);
    if flip.reverses() != backward {
        feature[TURN] = -feature[TURN];
    }
    if flip.reverses() {
        feature.swap(ACROSS[1], ACROSS[2]);
    }
    feature
}

/// The paper's similarity function:
///
/// ```text
/// f  = (w1 * (c_TA - |TA_a - TA_b| / w1) + w2 * (c_DAS - |DAS_a - DAS_b| / (DAS_a + DAS_b + e))) / (w1 + w2)
/// w1 = 0.1 + |TA_a| + |TA_b|        w2 = min(1, 1 / min(DAS_a, DAS_b))
/// ```
///
/// The paper prints w2 on the turning angle, but its text says that a large DAS counts for less,
/// which is w2 on DAS. This follows the text.
#[derive(Clone, Copy, Debug)]
pub struct Similarity {
    /// Whether the turning angle counts.
    pub turning: bool,
    /// How many distances across count: 0, 1 or 3.
    pub rays: usize,
    pub c_ta: f32,
    pub c_das: f32,
    /// Whether tangents must agree too, because rotation is forbidden.
    pub upright: bool,
}

/// The points of a target in each lane. Tangents lie apart, so that they take no cache unless they count.
pub struct Columns<S: Simd> {
    terms: Vec<Terms<S>>,
    tangents: Vec<[S::f32s; 2]>,
}

/// What else f needs of a point.
#[derive(Clone, Copy)]
struct Terms<S: Simd> {
    turn: S::f32s,
    /// Its half of w1.
    sharpness: S::f32s,
    /// w2 if its distance across is the shorter, over half the number of rays.
    nearness: S::f32s,
    /// Each with half of the epsilon.
    across: [S::f32s; 3],
}

impl<S: Simd> Terms<S> {
    /// The sum over the rays of min(a, b) / (a + b), as a numerator and a denominator. That is a
    /// step shorter than |a - b| / (a + b), which is 1 less twice as much.
    #[inline(always)]
    fn shares<const RAYS: usize>(&self, other: &Self) -> (S::f32s, S::f32s) {
        let (a, b) = (&self.across, &other.across);
        let (mut shorter, mut total) = (a[0].min(b[0]), a[0] + b[0]);
        for ray in 1..RAYS {
            let sum = a[ray] + b[ray];
            (shorter, total) = (shorter.mul_add(sum, a[ray].min(b[ray]) * total), total * sum);
        }
        (shorter, total)
    }
}

impl Similarity {
    /// Two or more points of a target in each lane, made ready for [`fill`](Self::fill).
    #[inline(always)]
    pub fn columns<S: Simd>(&self, points: &[[S::f32s; CHANNELS]]) -> Columns<S> {
        let mut terms = Vec::with_capacity(points.len());
        for feature in points {
            terms.push(self.terms(feature));
        }
        let counted = if self.upright { points } else { &[] };
        Columns { terms, tangents: counted.iter().map(|b| TANGENT.map(|axis| b[axis])).collect() }
    }

    #[inline(always)]
    fn terms<S: Simd>(&self, feature: &[S::f32s; CHANNELS]) -> Terms<S> {
        let across = |ray: usize| feature[ACROSS[ray]] + ACROSS_EPSILON / 2.0;
        Terms {
            turn: feature[TURN],
            sharpness: feature[TURN].abs() + TURN_EPSILON / 2.0,
            nearness: (feature[ACROSS[0]].max(1.0) * (self.rays.max(1) as f32 / 2.0)).recip(),
            across: [across(0), across(1), across(2)],
        }
    }

    /// f between one point and each of the `columns`.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, a: &Feature, columns: &Columns<S>, row: &mut [S::f32s]) {
        let (own, terms) = (self.terms(&splat(simd, a)), &columns.terms);
        match (self.turning, self.rays) {
            (_, 0) => self.fill_with::<S, true, 0>(own, terms, row),
            (true, 1) => self.fill_with::<S, true, 1>(own, terms, row),
            (false, 1) => self.fill_with::<S, false, 1>(own, terms, row),
            (true, _) => self.fill_with::<S, true, 3>(own, terms, row),
            (false, _) => self.fill_with::<S, false, 3>(own, terms, row),
        }
        for (f, &[x, y]) in row.iter_mut().zip(&columns.tangents) {
            *f += (x * a[TANGENT[0]] + y * a[TANGENT[1]] - 1.0) * UPRIGHT_WEIGHT;
        }
    }

    /// The three steps of f each work on a different column. Their operands are then ready, and do
    /// not block the processor's queue.
    #[inline(always)]
    fn fill_with<S: Simd, const TURNING: bool, const RAYS: usize>(
        self,
        a: Terms<S>,
        columns: &[Terms<S>],
        row: &mut [S::f32s],
    ) {
        let last = columns.len() - 1;
        let mut f =
            self.fraction::<S, TURNING, RAYS>(&a, &columns[0], a.shares::<RAYS>(&columns[0]));
        let mut shares = a.shares::<RAYS>(&columns[1]);
        for (cell, ahead) in row.iter_mut().zip(columns[1..].windows(2)) {
            *cell = f.0 / f.1;
            f = self.fraction::<S, TURNING, RAYS>(&a, &ahead[0], shares);
            shares = a.shares::<RAYS>(&ahead[1]);
        }
        row[last - 1] = f.0 / f.1;
        f = self.fraction::<S, TURNING, RAYS>(&a, &columns[last], shares);
        row[last] = f.0 / f.1;
    }

    /// f as a numerator and a denominator, so that it takes one division.
    #[inline(always)]
    fn fraction<S: Simd, const TURNING: bool, const RAYS: usize>(
        &self,
        a: &Terms<S>,
        b: &Terms<S>,
        (shorter, total): (S::f32s, S::f32s),
    ) -> (S::f32s, S::f32s) {
        let w1 = a.sharpness + b.sharpness;
        let turning = w1.mul_sub(self.c_ta, (a.turn - b.turn).abs());
        if RAYS == 0 {
            return (turning, w1);
        }
        let half = RAYS as f32 / 2.0;
        let across = total.mul_add((self.c_das - 1.0) * half, shorter);
        if !TURNING {
            return (across, total * half);
        }
        let nearness = a.nearness.max(b.nearness);
        (turning.mul_add(total, across * nearness), total * nearness.mul_add(half, w1))
    }

    /// The sum of f between each point and itself.
    pub fn self_score(&self, features: &[Feature]) -> f32 {
        let own = |a: &Feature| {
            let turns = self.turning || self.rays == 0;
            let w1 = if turns { TURN_EPSILON + 2.0 * a[TURN].abs() } else { 0.0 };
            let w2 = if self.rays > 0 { 1.0 / a[ACROSS[0]].max(1.0) } else { 0.0 };
            (w1 * self.c_ta + w2 * self.c_das) / (w1 + w2)
        };
        features.iter().map(own).sum()
    }
}
