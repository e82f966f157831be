//! Shape contexts in the form that compares fastest.
//!
//! With the square root of each bin, the squared Hellinger distance of two histograms is 1 minus
//! a dot product. Each is then folded into a half that a mirror leaves alone and a half that it
//! negates. The sum of the two halves' products compares the histograms as they are, and the
//! difference compares one with the other's mirror image, so the mirror costs nothing.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};
use ndarray::ArrayView2;

use super::contexts::Bins;

/// The product of a histogram with itself.
pub const ONE: i32 = 1 << 28;

/// Points in one vector.
pub const BLOCK: usize = 16;

/// Rows multiplied at once. Their sums fill half of the AVX2 registers.
const STRIP: usize = 4;

/// Two 16-bit components of each point of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([i32; BLOCK]);

pub struct Folded {
    points: usize,
    /// The lines in each half of a block.
    half: usize,
    /// Block by block: the even half, then the odd.
    lines: Vec<Line>,
}

impl Folded {
    /// `bins.angles` is even.
    pub fn new(contexts: ArrayView2<f32>, bins: Bins) -> Self {
        let (points, half) = (contexts.nrows(), bins.count().div_ceil(4));
        let mut lines = vec![Line::default(); points.div_ceil(BLOCK) * 2 * half];
        let twins: Vec<_> = (0..bins.count())
            .map(|bin| (bin, bins.mirrored(bin)))
            .filter(|(bin, twin)| bin < twin)
            .collect();
        let unit = (ONE as f32).sqrt() * FRAC_1_SQRT_2;
        for (i, roots) in contexts.mapv(|share| share.sqrt() * unit).outer_iter().enumerate() {
            let block = &mut lines[i / BLOCK * 2 * half..][..2 * half];
            for (k, &(bin, twin)) in twins.iter().enumerate() {
                for (line, sum) in [(0, roots[bin] + roots[twin]), (half, roots[bin] - roots[twin])]
                {
                    let rounded = (sum + 0.5_f32.copysign(sum)) as i16;
                    block[line + k / 2].0[i % BLOCK] |= i32::from(rounded as u16) << (k % 2 * 16);
                }
            }
        }
        Self { points, half, lines }
    }

    /// Calls `found(i, block, [plain, mirrored])` with the products of each point of these and
    /// each block of the others.
    #[inline(always)]
    pub fn products<S: Simd>(
        &self,
        simd: S,
        others: &Self,
        mut found: impl FnMut(usize, usize, [i32x16<S>; 2]),
    ) {
        let half = self.half;
        for top in (0..self.points).step_by(STRIP) {
            let rows = &self.lines[top / BLOCK * 2 * half..][..2 * half];
            let lane = top % BLOCK / STRIP * STRIP;
            for (block, columns) in others.lines.chunks_exact(2 * half).enumerate() {
                let even = strip(simd, &rows[..half], lane, &columns[..half]);
                let odd = strip(simd, &rows[half..], lane, &columns[half..]);
                for r in 0..STRIP {
                    if top + r < self.points {
                        found(top + r, block, [even[r] + odd[r], even[r] - odd[r]]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn strip<S: Simd>(simd: S, rows: &[Line], lane: usize, columns: &[Line]) -> [i32x16<S>; STRIP] {
    let mut sums = [i32x16::splat(simd, 0); STRIP];
    for (row, column) in rows.iter().zip(columns) {
        let column: i16x32<S> = i32x16::load_array_ref(simd, &column.0).bitcast();
        for (sum, &pair) in sums.iter_mut().zip(&row.0[lane..lane + STRIP]) {
            *sum += column.pairwise_dot_product(i32x16::splat(simd, pair).bitcast::<i16x32<S>>());
        }
    }
    sums
}
