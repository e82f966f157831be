//! Candidate assignments: each point with the few on the other shape that look most like it.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8, u16x16, u32x16};

use crate::align::global::{Gains, WINDOW};
use crate::lanes::transposed;
use crate::vectorized;

/// Columns in one transposed tile.
const TILE: usize = WINDOW / 2;

/// (row, column) pairs in the order of their offsets, so that those which may agree are neighbours.
pub struct Candidates {
    pub pairs: Vec<[usize; 2]>,
    /// Where the pairs of each offset begin, and where the last end.
    pub firsts: Vec<usize>,
}

/// How far a pair's column is ahead of its row, round outlines of `points` points.
#[inline(always)]
pub fn offset([row, column]: [usize; 2], points: usize) -> usize {
    wrapped(column + points - row, points)
}

/// A place in the first two laps, in the first. It takes no branch, which could not be predicted.
#[inline(always)]
pub fn wrapped(place: usize, points: usize) -> usize {
    place.min(place.wrapping_sub(points))
}

impl Candidates {
    /// The `k` pairs that gain most in each row and in each column. A pair that gains nothing is
    /// never taken, and the first of equals is.
    pub fn nearest(gains: &Gains, k: usize) -> Self {
        let points = gains.points();
        let mut marks = Marks { points, bits: vec![0; points * points.div_ceil(64)] };
        vectorized!(simd => marks.add_nearest(simd, gains, k));
        let (mut pairs, mut firsts) =
            (Vec::with_capacity(2 * k * points), Vec::with_capacity(points + 1));
        firsts.push(0);
        for (offset, rows) in marks.bits.chunks_exact(points.div_ceil(64)).enumerate() {
            for (word, mut bits) in rows.iter().copied().enumerate() {
                while bits != 0 {
                    let row = word * 64 + bits.trailing_zeros() as usize;
                    pairs.push([row, wrapped(row + offset, points)]);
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
struct Marks {
    points: usize,
    bits: Vec<u64>,
}

impl Marks {
    #[inline(always)]
    fn add_nearest<S: Simd>(&mut self, simd: S, gains: &Gains, k: usize) {
        let n = self.points;
        let mut keys = vec![u32x16::splat(simd, 0); n.next_multiple_of(TILE)];
        for first in (0..n).step_by(WINDOW) {
            for (row, slot) in keys[..n].iter_mut().enumerate() {
                *slot = key(u16x16::load_array_ref(simd, gains.run(row, first)), row);
            }
            self.add_least(&keys[..n], k, first, false);

            for (slots, left) in keys.chunks_exact_mut(TILE).zip((0..).step_by(TILE)) {
                let mut tiles = [u8x32::splat(simd, 0); TILE];
                for (line, row) in tiles.iter_mut().zip(first..) {
                    let upper = u16x8::load_array_ref(simd, gains.run(row.min(n - 1), left));
                    let lower = gains.run((row + TILE).min(n - 1), left);
                    *line = upper.combine(u16x8::load_array_ref(simd, lower)).bitcast();
                }
                for (at, &line) in transposed::<S, 2, TILE>(tiles).iter().enumerate() {
                    slots[at] = key(line.bitcast(), left + at);
                }
            }
            self.add_least(&keys[..n], k, first, true);
        }
    }

    /// Marks the `k` least keys of each lane. The lanes are rows, or else columns, from `first` on.
    #[inline(always)]
    fn add_least<S: Simd>(&mut self, keys: &[u32x16<S>], k: usize, first: usize, rows: bool) {
        let (n, words) = (self.points, self.points.div_ceil(64));
        let mut floor = u32x16::splat(keys[0].simd, 0);
        for _ in 0..k {
            // Keys below the floor wrap round to the top.
            let mut least = u32x16::splat(floor.simd, u32::MAX);
            for &key in keys {
                least = least.min(key - floor);
            }
            let found = floor + least;
            for (own, &key) in (first..n).zip(found.as_slice()) {
                let other = usize::from(key as u16);
                let pair = if rows { [own, other] } else { [other, own] };
                let gains = key >> 16 != u32::from(u16::MAX);
                self.bits[offset(pair, n) * words + pair[0] / 64] |=
                    u64::from(gains) << (pair[0] % 64);
            }
            floor = found + 1;
        }
    }
}

/// Lower for a higher gain, and then for a lower index, which is in the low half.
#[inline(always)]
fn key<S: Simd>(gains: u16x16<S>, index: usize) -> u32x16<S> {
    let (low, high) = (!gains).widen();
    low.combine(high) << 16 | index as u32
}
