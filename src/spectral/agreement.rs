//! The score x'Ax of an assignment, with A in floats.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::candidates::offset;
use super::distances::{Geometry, STEPS_A_WIDTH};
use crate::vectorized;

/// Pairs in one vector.
const LANES: usize = 16;

/// Each pair's share of x'Ax, where x holds the `weights` of `pairs` that have no point in common.
pub fn agreement(pairs: &[[usize; 2]], weights: &[f32], geometry: Geometry) -> Vec<f32> {
    vectorized!(simd => agreement_with(simd, pairs, weights, geometry))
}

#[inline(always)]
fn agreement_with<S: Simd>(
    simd: S,
    pairs: &[[usize; 2]],
    weights: &[f32],
    geometry: Geometry,
) -> Vec<f32> {
    let (n, padded) = (geometry.order.len(), pairs.len().next_multiple_of(LANES));
    let points: Vec<_> = pairs.iter().map(|&[row, column]| [geometry.order[row], column]).collect();
    let mut offsets: Vec<f32> = pairs.iter().map(|&pair| offset(pair, n) as f32).collect();
    offsets.resize(padded, 0.0);
    // Only the pairs before the one in hand have a weight yet, so each two meet once.
    let [mut earlier, mut shares] = [(); 2].map(|()| vec![0.0_f32; padded]);
    let mut apart = vec![0_i32; padded];
    for (a, (&[row, column], &weight)) in points.iter().zip(weights).enumerate() {
        let (from_row, from_column) =
            (geometry.distances[0].row(row), geometry.distances[1].row(column));
        for (apart, &[row, column]) in apart.iter_mut().zip(&points[..a]) {
            *apart = i32::from(from_row[row]) - i32::from(from_column[column]);
        }
        let mut total = f32x16::splat(simd, 0.0);
        for at in (0..a).step_by(LANES) {
            let widths = i32x16::from_slice(simd, &apart[at..at + LANES]).to_float::<f32x16<S>>()
                * (1.0 / (256.0 * STEPS_A_WIDTH));
            // exp(-u) is (1 - u / 256)^256 to a thousandth. Its floor keeps clear of slow subnormals.
            let mut bell = (widths * widths * (-1.0 / 256.0) + 1.0).max(0.9);
            for _ in 0..8 {
                bell = bell * bell;
            }
            let drift = (f32x16::from_slice(simd, &offsets[at..at + LANES]) - offsets[a]).abs();
            let serial = drift.min(-drift + n as f32).simd_lt(geometry.limit as f32);
            let terms = serial.select(
                bell * f32x16::from_slice(simd, &earlier[at..at + LANES]) * weight,
                f32x16::splat(simd, 0.0),
            );
            (f32x16::from_slice(simd, &shares[at..at + LANES]) + terms)
                .store_slice(&mut shares[at..at + LANES]);
            total += terms;
        }
        (earlier[a], shares[a]) = (weight, total.reduce_sum());
    }
    shares.truncate(pairs.len());
    shares
}
