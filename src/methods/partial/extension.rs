//! Smith-Waterman on turning angles, round a placement's middle and at the scale of its pose.
//!
//! Turning angles know nothing of the pose but its scale, so limbs may bend. They do know fine
//! detail, which a loose overlay passes over.

use fearless_simd::prelude::*;

use super::placement::{Pair, Placement};
use crate::align::smith_waterman::{Gaps, best_scores};
use crate::describe::trace::Curve;
use crate::describe::turning::{self, CHANNELS, MARGIN, PADDING, REWARD, Reward};

/// A higher reward lets looser runs align; a higher plain one lets a chord match a straight edge.
pub const REWARDS: Reward = Reward { plain: 0.05, per_radian: 1.0, most: 0.8 };

/// Cheaper gaps let relatives stretch more, and strangers too.
const GAPS: Gaps = Gaps { gap: 0.2, growth: 0.1 };

/// Rows for every 4 of the method's points, on an open part and on a closed one, which has more
/// to show. Time grows with their square.
const ROWS: [usize; 2] = [3, 6];

/// The stretch of the whole is this many times the part's, which leaves room to slide.
const SLACK: f32 = 1.25;

/// For each placement, the best cell over what the two stretches would earn against themselves.
#[inline(always)]
pub fn scores<S: Simd>(simd: S, placed: &[(Pair, Placement)]) -> Vec<f32> {
    let mut scores = vec![0.0; placed.len()];
    for closed in [true, false] {
        let is_alike = |&i: &usize| placed[i].0[placed[i].1.part].is_closed() == closed;
        let alike: Vec<usize> = (0..placed.len()).filter(is_alike).collect();
        for lanes in alike.chunks(S::f32s::LEN) {
            let batch: Vec<_> = lanes.iter().map(|&i| placed[i]).collect();
            let rows = batch[0].0[0].points() / 4 * ROWS[usize::from(closed)];
            let columns = (rows as f32 * SLACK) as usize;
            let (part, part_total) = features(simd, &batch, 0, rows, rows);
            let (whole, whole_total) = features(simd, &batch, 1, rows, columns);
            let best = best_scores(
                simd,
                (rows, columns),
                1,
                GAPS,
                #[inline(always)]
                |i, row| {
                    for (f, b) in row.iter_mut().zip(&whole) {
                        *f = turning::similarity::<S>(&part[i], b);
                    }
                },
            );
            let share = best * 2.0 / (part_total + whole_total / SLACK + 1e-9);
            lanes.iter().zip(share.as_slice()).for_each(|(&i, &share)| scores[i] = share);
        }
    }
    scores
}

/// The features of `count` points round the middle of each part (role 0) or whole (role 1), of
/// which `steps` span the part; and the sum of their rewards.
#[inline(always)]
fn features<S: Simd>(
    simd: S,
    batch: &[(Pair, Placement)],
    role: usize,
    steps: usize,
    count: usize,
) -> (Vec<[S::f32s; CHANNELS]>, S::f32s) {
    let zero = S::f32s::splat(simd, 0.0);
    let (mut points, mut curve) = (vec![[zero; 2]; count + 2 * MARGIN], Curve::default());
    // The place of each lane's first feature and its stride, if its curve has ends.
    let (mut firsts, mut strides) = (zero, zero);
    for (lane, &(pair, at)) in batch.iter().enumerate() {
        let trace = &at.roles(pair)[role].trace;
        let ratio = [1.0, if at.backward { -at.share(pair) } else { at.share(pair) }][role];
        let stride = ratio / steps as f32;
        let first = at.middles(pair)[role] - (count - 1) as f32 / 2.0 * stride;
        trace.draw(simd, (first - MARGIN as f32 * stride, stride), points.len(), &mut curve);
        let sign = if role == 0 && at.pose.flip.reverses() { -1.0 } else { 1.0 };
        let [xs, ys, ..] = &curve.channels;
        for (point, (x, y)) in points.iter_mut().zip(xs.iter().zip(ys)) {
            (point[0][lane], point[1][lane]) = (sign * x, *y);
        }
        if !trace.is_closed() {
            (firsts[lane], strides[lane]) = (first, stride);
        }
    }
    let (mut features, mut total) = (Vec::with_capacity(count), zero);
    for (i, near) in points.windows(2 * MARGIN + 1).enumerate() {
        let mut feature = turning::feature::<S>(
            #[inline(always)]
            |at| near[at],
            REWARDS,
        );
        let beyond = (strides.mul_add(i as f32, firsts) - 0.5).abs().simd_gt(0.5);
        feature[REWARD] = beyond.select(zero + PADDING[REWARD], feature[REWARD]);
        total += feature[REWARD].max(0.0);
        features.push(feature);
    }
    (features, total)
}
