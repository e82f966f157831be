//! Global alignment of two closed sequences (Ling and Jacobs, 2007).
//!
//! Every point is matched, at the pair's cost, or skipped, at the cost of a gap. Skipping all
//! of them costs a fixed sum, so the cheapest alignment is the one that gains most, where a pair
//! gains two gaps less its cost:
//!
//! ```text
//! H[i,j] = max(H[i-1,j-1] + gain(i,j),  H[i-1,j],  H[i,j-1])
//! ```
//!
//! The rows start at 0 and the columns anywhere. Neighbouring starts read neighbouring gains, so
//! one vector holds the same cell for sixteen starts, and one load fetches their gains. A caller
//! may keep the alignment to a band round the diagonal.

use std::ops::{Add, Range};

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16};
use ndarray::Array2;

/// Starts tried in one pass.
pub const WINDOW: usize = 16;

/// Rows filled in one pass over the columns, which keeps their cells in registers.
const STRIP: usize = 4;

/// What each pair of points gains by being matched: a square table.
pub struct Gains {
    points: usize,
    /// What a pair of equal points gains, which is the most.
    pub perfect: u16,
    /// A strip of rows is matched only with columns this near it, counted from the start.
    pub reach: usize,
    stride: usize,
    /// Each row runs on into its own start for a window, and zero rows fill the last strip.
    cells: Vec<u16>,
}

impl Gains {
    pub fn new(points: usize, perfect: u16) -> Self {
        let stride = points.next_multiple_of(WINDOW) + WINDOW;
        Self {
            points,
            perfect,
            reach: points,
            stride,
            cells: vec![0; points.next_multiple_of(STRIP) * stride],
        }
    }

    pub fn points(&self) -> usize {
        self.points
    }

    /// What a copy gains in all.
    pub fn most(&self) -> f32 {
        (self.points * usize::from(self.perfect)) as f32
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[u16] {
        &self.cells[i * self.stride..][..self.points]
    }

    /// The gains of row i from a column on. Any past the last column are arbitrary.
    #[inline(always)]
    pub fn run<const N: usize>(&self, i: usize, column: usize) -> &[u16; N] {
        self.cells[i * self.stride + column..].first_chunk().expect("a row runs on for a window")
    }

    /// The table to be filled, and how many windows lie between its rows.
    #[inline(always)]
    pub fn windows_mut(&mut self) -> (&mut [[u16; WINDOW]], usize) {
        (self.cells.as_chunks_mut().0, self.stride / WINDOW)
    }

    /// The columns within reach of a row, counted from the start.
    #[inline(always)]
    fn band(&self, row: usize) -> Range<usize> {
        let top = row - row % STRIP;
        top.saturating_sub(self.reach)..(top + STRIP + self.reach).min(self.points)
    }

    /// The best total among `count` starts from `first` on, and its start; the first of equals.
    #[inline(always)]
    pub fn best_start<S: Simd>(&mut self, simd: S, first: usize, count: usize) -> (u32, usize) {
        let n = self.points;
        for row in self.cells.chunks_exact_mut(self.stride) {
            let (row, beyond) = row.split_at_mut(n);
            match row.first_chunk::<WINDOW>() {
                Some(head) => beyond[..WINDOW].copy_from_slice(head),
                None => {
                    beyond.iter_mut().zip(row.iter().cycle()).for_each(|(to, from)| *to = *from)
                }
            }
        }
        let mut best = (0, first % n);
        for done in (0..count).step_by(WINDOW) {
            let start = (first + done) % n;
            let totals = if n * usize::from(self.perfect) <= usize::from(u16::MAX) {
                widened(self.totals(
                    simd,
                    start,
                    #[inline(always)]
                    |gains| gains,
                ))
            } else {
                self.totals(
                    simd,
                    start,
                    #[inline(always)]
                    |gains| widened(gains),
                )
            };
            for (lane, &total) in totals.as_slice().iter().enumerate().take(count - done) {
                if total > best.0 {
                    best = (total, (start + lane) % n);
                }
            }
        }
        best
    }

    /// The last cell for each start in a window, summed in a type that is wide enough.
    #[inline(always)]
    fn totals<S: Simd, V: SimdBase<S> + Add<Output = V>>(
        &self,
        simd: S,
        start: usize,
        convert: impl Fn(u16x16<S>) -> V,
    ) -> V {
        let zero = convert(u16x16::splat(simd, 0));
        let mut above = vec![zero; self.points];
        let mut reached = 1;
        for (top, strip) in (0..).step_by(STRIP).zip(self.cells.chunks_exact(STRIP * self.stride)) {
            // Beyond the band nothing is gained, so the cells there repeat those at its edge.
            let Range { start: from, end } = self.band(top);
            let (mut corner, edge) =
                (above[..from].last().copied().unwrap_or(zero), above[reached - 1]);
            above[reached..end].fill(edge);
            reached = end;
            let mut left = [corner; STRIP];
            let wrap = (self.points - start).clamp(from, end);
            let (before, after) = above[from..end].split_at_mut(wrap - from);
            for (first, part) in [(start + from, before), (start + wrap, after)] {
                let first = if first < self.points { first } else { first - self.points };
                let length = part.len() + WINDOW - 1;
                let row = |r: usize| strip[r * self.stride + first..][..length].windows(WINDOW);
                let columns = row(0).zip(row(1)).zip(row(2).zip(row(3)));
                for (slot, ((a, b), (c, d))) in part.iter_mut().zip(columns) {
                    let (mut diagonal, mut up) = (corner, *slot);
                    corner = up;
                    for (left, gains) in left.iter_mut().zip(&[a, b, c, d]) {
                        up = (diagonal + convert(u16x16::from_slice(simd, gains)))
                            .max(up)
                            .max(*left);
                        (diagonal, *left) = (*left, up);
                    }
                    *slot = up;
                }
            }
        }
        above[self.points - 1]
    }

    /// The (row, column) pairs of the best alignment from one start, in order.
    pub fn trace(&self, start: usize) -> Vec<[usize; 2]> {
        let n = self.points;
        let mut h = Array2::<u32>::zeros((n + 1, n + 1));
        for i in 0..n {
            let (before, after) = self.row(i).split_at(start);
            for (j, &gain) in after.iter().chain(before).enumerate() {
                let gain = if self.band(i).contains(&j) { gain } else { 0 };
                h[[i + 1, j + 1]] =
                    (h[[i, j]] + u32::from(gain)).max(h[[i, j + 1]]).max(h[[i + 1, j]]);
            }
        }
        let (mut i, mut j, mut pairs) = (n, n, Vec::new());
        while i > 0 && j > 0 {
            let column = (start + j - 1) % n;
            let gain = u32::from(self.row(i - 1)[column]);
            if gain > 0
                && self.band(i - 1).contains(&(j - 1))
                && h[[i, j]] == h[[i - 1, j - 1]] + gain
            {
                pairs.push([i - 1, column]);
                (i, j) = (i - 1, j - 1);
            } else if h[[i, j]] == h[[i - 1, j]] {
                i -= 1;
            } else {
                j -= 1;
            }
        }
        pairs.reverse();
        pairs
    }
}

#[inline(always)]
fn widened<S: Simd>(narrow: u16x16<S>) -> u32x16<S> {
    let (low, high) = narrow.widen();
    low.combine(high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectorized;

    #[test]
    fn the_best_start_is_that_of_the_best_traced_alignment_in_either_width() {
        for (n, perfect, reach) in [(9, 600, 9), (37, 600, 37), (37, 600, 2), (37, u16::MAX, 5)] {
            let mut gains = Gains { reach, ..Gains::new(n, perfect) };
            for (i, j) in ndarray::indices((n, n)) {
                let scrambled = (i * n + j + 1).pow(3) * 7919 % usize::from(perfect);
                gains.cells[i * gains.stride + j] = scrambled as u16;
            }
            let (total, start) = vectorized!(simd => gains.best_start(simd, 3, n));
            let traced =
                |start| gains.trace(start).iter().map(|&[i, j]| u32::from(gains.row(i)[j])).sum();
            assert_eq!(total, traced(start));
            assert_eq!(Some(total), (0..n).map(traced).max());
        }
    }
}
