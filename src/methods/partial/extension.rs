//! Smith-Waterman on turning angles, round a placement's middle and at the scale of its pose.
//!
//! Turning angles know nothing of the pose but its scale, so limbs may bend. They do know fine
//! detail, which a loose overlay passes over.

use fearless_simd::prelude::*;

use super::placement::Placement;
use crate::align::smith_waterman::{BARRIER, Gaps, best_scores};
use crate::describe::trace::Traces;
use crate::describe::turning::{self, CHANNELS, MARGIN, REWARD, Reward};
use crate::lanes::each;

/// A higher reward lets looser runs align; a higher plain one lets a chord match a straight edge.
pub const REWARDS: Reward = Reward { plain: 0.05, per_radian: 1.0, most: 0.8 };

/// Cheaper gaps let relatives stretch more, and strangers too.
const GAPS: Gaps = Gaps { gap: 0.24, growth: 0.0 };

/// Rows for every 4 of the method's points, on an open part and on a closed one, which has more to
/// show. Time grows with their square.
const ROWS: [usize; 2] = [3, 8];

/// The stretch of the whole is this many times the part's, which leaves room to slide.
const SLACK: f32 = 1.1;

/// For each placement, the best cell over what the two stretches would earn against themselves.
#[inline(always)]
pub fn scores<S: Simd>(simd: S, placed: &[Placement]) -> Vec<f32> {
    let mut scores = vec![0.0; placed.len()];
    for closed in [true, false] {
        let is_alike = |&i: &usize| placed[i].part.is_closed() == closed;
        let alike: Vec<usize> = (0..placed.len()).filter(is_alike).collect();
        for lanes in alike.chunks(S::f32s::LEN) {
            let batch: Vec<_> = lanes.iter().map(|&i| placed[i]).collect();
            let rows = batch[0].part.points() / 4 * ROWS[usize::from(closed)];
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
    batch: &[Placement],
    role: usize,
    steps: usize,
    count: usize,
) -> (Vec<[S::f32s; CHANNELS]>, S::f32s) {
    let zero = S::f32s::splat(simd, 0.0);
    let traces = Traces::new(simd, batch, |at| &[at.part, at.whole][role].trace);
    let middle = each(simd, batch, |at| at.middles()[role]);
    let stride = each(simd, batch, |at| [1.0, at.pace][role]) / steps as f32;
    let mut points = vec![[zero; 2]; count + 2 * MARGIN];
    traces.draw(simd, [middle, stride], 2, &mut points);
    let hand = each(simd, batch, |at| [at.hand(), 1.0][role]);
    for [_, y] in &mut points {
        *y *= hand;
    }
    // How far from the place 0.5 a point may be.
    let reach =
        each(simd, batch, |at| if [at.part, at.whole][role].is_closed() { f32::MAX } else { 0.5 });
    let (mut features, mut total) = (Vec::with_capacity(count), zero);
    for (i, near) in points.windows(2 * MARGIN + 1).enumerate() {
        let mut feature = turning::feature::<S>(
            #[inline(always)]
            |at| near[at],
            REWARDS,
        );
        let beyond =
            stride.mul_add(i as f32 - (count - 1) as f32 / 2.0, middle - 0.5).abs().simd_gt(reach);
        feature[REWARD] = beyond.select(zero + BARRIER, feature[REWARD]);
        total += feature[REWARD].max(0.0);
        features.push(feature);
    }
    (features, total)
}
