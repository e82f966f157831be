//! Turning angle and distance across the shape at each point, and how alike two such points are
//! (Chen, Feris and Turk, sections 2.2 and 3.5).

use fearless_simd::prelude::*;

use super::across::{FAN, distances_across};
use crate::geometry::{Flip, Point, Samples};

/// The paper's epsilon for turning angles, and the floor of its weight w1. A tiny one makes noise
/// on straight edges count as much as corners.
const TURN_EPSILON: f32 = 0.1;

/// The paper's epsilon for distances across.
const ACROSS_EPSILON: f32 = 0.01;

/// With rotation forbidden, what a pair loses for tangents at right angles. At 30 degrees apart
/// that is a third of what a perfect pair earns.
const UPRIGHT_WEIGHT: f32 = 1.0;

/// The channels of a [`Feature`].
const TURN: usize = 0;
const NEARNESS: usize = 1;
const ACROSS: [usize; 3] = [2, 3, 4];
const TANGENT: [usize; 2] = [5, 6];
pub const CHANNELS: usize = 7;

/// The first channels, which are all that one ray needs if rotation is allowed.
pub const BASIC: usize = 3;

/// One point: its turning angle, its share of the weight w2, its distances across along the
/// bisector and to either side, and its unit tangent.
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
        feature[NEARNESS] = 1.0 / feature[ACROSS[0]].max(1.0);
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

impl Similarity {
    /// Whether the [`BASIC`] channels are enough.
    pub fn is_basic(&self) -> bool {
        self.rays <= 1 && !self.upright
    }

    /// f between one point and each point of a batch, which has the first `C` channels.
    #[inline(always)]
    pub fn fill<S: Simd, const C: usize>(
        &self,
        simd: S,
        a: &Feature,
        batch: &[[S::f32s; C]],
        row: &mut [S::f32s],
    ) {
        match (self.turning, self.rays) {
            (_, 0) => self.fill_with::<S, C, true, 0>(simd, *a, batch, row),
            (true, 3) if C > BASIC => self.fill_with::<S, C, true, 3>(simd, *a, batch, row),
            (false, 3) if C > BASIC => self.fill_with::<S, C, false, 3>(simd, *a, batch, row),
            (true, _) => self.fill_with::<S, C, true, 1>(simd, *a, batch, row),
            (false, _) => self.fill_with::<S, C, false, 1>(simd, *a, batch, row),
        }
        if self.upright && C > BASIC {
            for (f, b) in row.iter_mut().zip(batch) {
                let b = b.as_slice();
                let cosine = b[TANGENT[0]] * a[TANGENT[0]] + b[TANGENT[1]] * a[TANGENT[1]];
                *f += (cosine - 1.0) * UPRIGHT_WEIGHT;
            }
        }
    }

    /// Each division is put off by one point. Its operands are then ready, and it does not block
    /// the processor's queue: a third faster.
    #[inline(always)]
    fn fill_with<S: Simd, const C: usize, const TURNING: bool, const RAYS: usize>(
        &self,
        simd: S,
        a: Feature,
        batch: &[[S::f32s; C]],
        row: &mut [S::f32s],
    ) {
        let constants = [S::f32s::splat(simd, self.c_ta), S::f32s::splat(simd, self.c_das)];
        let mut waiting = Self::fraction::<S, TURNING, RAYS>(constants, &a, &batch[0]);
        for (f, b) in row.iter_mut().zip(&batch[1..]) {
            let next = Self::fraction::<S, TURNING, RAYS>(constants, &a, b);
            (*f, waiting) = (waiting.0 / waiting.1, next);
        }
        row[batch.len() - 1] = waiting.0 / waiting.1;
    }

    /// f as a numerator and a denominator, so that it takes one division.
    #[inline(always)]
    fn fraction<S: Simd, const TURNING: bool, const RAYS: usize>(
        [c_ta, c_das]: [S::f32s; 2],
        a: &Feature,
        b: &[S::f32s],
    ) -> (S::f32s, S::f32s) {
        let w1 = b[TURN].abs() + (a[TURN].abs() + TURN_EPSILON);
        let turning = w1.mul_sub(c_ta, (b[TURN] - a[TURN]).abs());
        if RAYS == 0 {
            return (turning, w1);
        }
        let mut apart = (b[ACROSS[0]] - a[ACROSS[0]]).abs();
        let mut total = b[ACROSS[0]] + (a[ACROSS[0]] + ACROSS_EPSILON);
        for &ray in &ACROSS[1..RAYS] {
            let sum = b[ray] + (a[ray] + ACROSS_EPSILON);
            apart = apart.mul_add(sum, (b[ray] - a[ray]).abs() * total);
            total *= sum;
        }
        total *= RAYS as f32;
        let across = total.mul_sub(c_das, apart);
        if !TURNING {
            return (across, total);
        }
        let w2 = b[NEARNESS].max(a[NEARNESS]);
        (turning.mul_add(total, across * w2), total * (w1 + w2))
    }

    /// The sum of f between each point and itself.
    pub fn self_score(&self, features: &[Feature]) -> f32 {
        let own = |a: &Feature| {
            let w1 = if self.turning || self.rays == 0 {
                TURN_EPSILON + 2.0 * a[TURN].abs()
            } else {
                0.0
            };
            let w2 = if self.rays > 0 { a[NEARNESS] } else { 0.0 };
            (w1 * self.c_ta + w2 * self.c_das) / (w1 + w2)
        };
        features.iter().map(own).sum()
    }
}
