//! Candidate assignments: each point with the few on the other shape that look most like it.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::align::global::{Gains, WINDOW};
use crate::vectorized;

/// Calls `found(row, column)` for the `k` rows that gain most in each column. A row that gains
/// nothing is never taken, and the first of equals is.
pub fn nearest_rows(gains: &Gains, k: usize, mut found: impl FnMut(usize, usize)) {
    vectorized!(simd => {
        for block in 0..gains.points().div_ceil(WINDOW) {
            nearest_in_block(simd, gains, block, k, &mut found);
        }
    });
}

/// One column a lane.
#[inline(always)]
fn nearest_in_block<S: Simd>(
    simd: S,
    gains: &Gains,
    block: usize,
    k: usize,
    found: &mut impl FnMut(usize, usize),
) {
    let (n, zero) = (gains.points(), u16x16::splat(simd, 0));
    let mut best = vec![zero; k];
    for i in 0..n {
        let mut sinking = gains.block(simd, i, block);
        for kept in &mut best {
            (*kept, sinking) = (kept.max(sinking), kept.min(sinking));
        }
    }
    let bar = best[k - 1].max(1);
    // How many rows that only equal the bar each column still has room for.
    let mut room = zero;
    for kept in &best {
        room += kept.simd_eq(bar).select(zero + 1, zero);
    }
    let in_table = (1 << WINDOW.min(n - block * WINDOW)) - 1;
    for i in 0..n {
        let row = gains.block(simd, i, block);
        let tied = row.simd_eq(bar) & room.simd_gt(0);
        room -= tied.select(zero + 1, zero);
        let mut lanes = (row.simd_gt(bar) | tied).to_bitmask() & in_table;
        while lanes != 0 {
            found(i, block * WINDOW + lanes.trailing_zeros() as usize);
            lanes &= lanes - 1;
        }
    }
}

/// (row, column) pairs in the order of their offsets, so that those which may agree are neighbours.
pub struct Candidates {
    pub pairs: Vec<[usize; 2]>,
    /// Where the pairs of each offset begin, and where the last end.
    pub firsts: Vec<usize>,
}

/// How far a pair's column is ahead of its row, round outlines of `points` points.
#[inline(always)]
pub fn offset([row, column]: [usize; 2], points: usize) -> usize {
    if column < row { column + points - row } else { column - row }
}

impl Candidates {
    /// From the pairs that `gather` names, in any order and with repeats.
    pub fn new(points: usize, gather: impl FnOnce(&mut Marks)) -> Self {
        let mut marks = Marks { points, bits: vec![0; points * points.div_ceil(64)] };
        gather(&mut marks);
        let (mut pairs, mut firsts) = (Vec::with_capacity(10 * points), vec![0]);
        for (offset, rows) in marks.bits.chunks_exact(points.div_ceil(64)).enumerate() {
            for (word, mut bits) in rows.iter().copied().enumerate() {
                while bits != 0 {
                    let row = word * 64 + bits.trailing_zeros() as usize;
                    let column = row + offset;
                    pairs.push([row, if column < points { column } else { column - points }]);
                    bits &= bits - 1;
                }
            }
            firsts.push(pairs.len());
        }
        Self { pairs, firsts }
    }

    pub fn points(&self) -> usize {
        self.firsts.len() - 1
    }
}

/// A bit for each offset and row.
pub struct Marks {
    points: usize,
    bits: Vec<u64>,
}

impl Marks {
    #[inline(always)]
    pub fn add(&mut self, pair: [usize; 2]) {
        let word = offset(pair, self.points) * self.points.div_ceil(64) + pair[0] / 64;
        self.bits[word] |= 1 << (pair[0] % 64);
    }
}
