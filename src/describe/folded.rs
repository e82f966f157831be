//! Shape contexts in the form that compares fastest.
//!
//! With the square root of each bin, the squared Hellinger distance of two histograms is 1 minus
//! a dot product. Each is then folded into a half that a mirror leaves alone and a half that it
//! negates. The sum of the two halves' products compares the histograms as they are, and the
//! difference compares one with the other's mirror image, so the mirror costs nothing.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};
use ndarray::{ArrayView2, Axis};

use super::contexts::Bins;
use crate::lanes::Aligned;
use crate::vectorized;

/// The product of a histogram with itself.
pub const ONE: i32 = 1 << 28;

/// Points in one vector.
pub const BLOCK: usize = 16;

/// Rows multiplied at once. Their sums fill half of the AVX2 registers.
const STRIP: usize = 4;

/// Two 16-bit components of each point of a block: of the even half, and of the odd.
type Line = Aligned<[[i32; BLOCK]; 2]>;

/// Which of a block's lines, and what it holds for the points of a strip.
type Term = (usize, [[i32; STRIP]; 2]);

pub struct Folded {
    points: usize,
    /// The lines in a block.
    depth: usize,
    lines: Vec<Line>,
}

impl Folded {
    /// `bins.angles` is even.
    pub fn new(contexts: ArrayView2<f32>, bins: Bins) -> Self {
        let (points, depth) = (contexts.nrows(), bins.count().div_ceil(4));
        let mut lines = vec![Line::default(); points.div_ceil(BLOCK) * depth];
        let twins: Vec<_> = (0..bins.count())
            .map(|bin| (bin, bins.mirrored(bin)))
            .filter(|(bin, twin)| bin < twin)
            .collect();
        let unit = (ONE as f32).sqrt() * FRAC_1_SQRT_2;
        let blocks = contexts.axis_chunks_iter(Axis(0), BLOCK).zip(lines.chunks_exact_mut(depth));
        vectorized!(simd => for (contexts, lines) in blocks {
            for (k, &(bin, twin)) in twins.iter().enumerate() {
                let mut shares = [[0.0; BLOCK]; 2];
                for lane in 0..contexts.nrows() {
                    shares[0][lane] = contexts[[lane, bin]];
                    shares[1][lane] = contexts[[lane, twin]];
                }
                let own = f32x16::load_array(simd, shares[0]).sqrt() * unit;
                let twin = f32x16::load_array(simd, shares[1]).sqrt() * unit;
                for (half, sum) in lines[k / 2].0.iter_mut().zip([own + twin, own - twin]) {
                    let rounded = sum.round_ties_even().to_int::<i32x16<_>>() & 0xffff;
                    let placed = rounded << (k as u32 % 2 * 16);
                    (i32x16::load_array(simd, *half) | placed).store_array(half);
                }
            }
        });
        Self { points, depth, lines }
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
        let (points, depth) = (self.points, self.depth);
        let mut terms = vec![Term::default(); depth];
        let blank = vec![[i32x16::splat(simd, 0); STRIP]; others.points.div_ceil(BLOCK)];
        let mut sums = [blank.clone(), blank];
        for top in (0..points).step_by(STRIP) {
            // A few neighbours leave up to a third of the bins empty, and those lines are skipped.
            let (lane, mut used) = (top % BLOCK / STRIP, 0);
            let lines = &self.lines[top / BLOCK * depth..][..depth];
            for (at, Aligned([even, odd])) in lines.iter().enumerate() {
                let halves = [even.as_chunks().0[lane], odd.as_chunks().0[lane]];
                terms[used] = (at, halves);
                used += usize::from(halves[0] != [0; STRIP]);
            }
            for (half, sums) in sums.iter_mut().enumerate() {
                for (sums, columns) in sums.iter_mut().zip(others.lines.chunks_exact(depth)) {
                    *sums = strip(simd, &terms[..used], columns, half);
                }
            }
            for r in 0..STRIP.min(points - top) {
                for (block, (even, odd)) in sums[0].iter().zip(&sums[1]).enumerate() {
                    found(top + r, block, [even[r] + odd[r], even[r] - odd[r]]);
                }
            }
        }
    }
}

#[inline(always)]
fn strip<S: Simd>(simd: S, terms: &[Term], columns: &[Line], half: usize) -> [i32x16<S>; STRIP] {
    let mut sums = [i32x16::splat(simd, 0); STRIP];
    for (at, rows) in terms {
        let column: i16x32<S> = i32x16::load_array_ref(simd, &columns[*at].0[half]).bitcast();
        for (sum, &pair) in sums.iter_mut().zip(&rows[half]) {
            *sum += column.pairwise_dot_product(i32x16::splat(simd, pair).bitcast::<i16x32<S>>());
        }
    }
    sums
}
