//! Local alignment without gaps, for two outlines that are sampled at the same spacing.
//!
//! ```text
//! run[i,d] = max(0, run[i-1,d] + reward[i] - sum over c of |row[i,c] - column[(i + d) % n, c]|)
//! ```
//!
//! This is Smith-Waterman where a gap costs too much to take. No diagonal d then depends on
//! another, so the lanes hold neighbouring diagonals of one pair, in 16 bits. Sequences of any
//! lengths fill them, and the result says where each alignment lies with no table to trace back.

use std::ops::Range;

use fearless_simd::prelude::*;

/// Vectors of diagonals in one pass over the rows. More share the cost of broadcasting a row, and
/// leave more lanes idle in the last pass.
const UNROLL: usize = 3;

/// The most diagonals in one pass, on any instruction set.
const WIDEST_PASS: usize = UNROLL * 2 * crate::lanes::MAX_LANES;

/// A point of the first sequence. Its distance to any column must fit in 16 bits.
#[derive(Clone, Copy, Debug)]
pub struct Row<const C: usize> {
    pub values: [i16; C],
    /// What a perfect match earns.
    pub reward: u16,
}

/// The second sequence, which is circular: each channel laid out for two laps and a pass.
#[derive(Clone, Debug)]
pub struct Columns<const C: usize> {
    count: usize,
    channels: [Vec<i16>; C],
}

impl<const C: usize> Columns<C> {
    /// `points` must not be empty.
    pub fn new(points: &[[i16; C]]) -> Self {
        let channel = |c: usize| {
            let mut laps: Vec<i16> = points.iter().map(|point| point[c]).collect();
            let length = 2 * points.len() + WIDEST_PASS;
            laps.reserve_exact(length - points.len());
            while laps.len() < length {
                laps.extend_from_within(..laps.len().min(length - laps.len()));
            }
            laps
        };
        Self { count: points.len(), channels: std::array::from_fn(channel) }
    }

    pub fn point(&self, index: usize) -> [i16; C] {
        std::array::from_fn(|c| self.channels[c][index])
    }

    /// The first `USED` channels from one column on, all of one length.
    #[inline(always)]
    fn window<const USED: usize>(&self, first: usize, length: usize) -> [&[i16]; USED] {
        let mut window = [&[][..]; USED];
        for (slot, channel) in window.iter_mut().zip(&self.channels) {
            *slot = &channel[first..first + length];
        }
        window
    }
}

/// A table of which only every `stride`th row counts.
pub struct Diagonals<'a, const C: usize> {
    pub rows: &'a [Row<C>],
    pub stride: usize,
    pub columns: &'a Columns<C>,
}

impl<const C: usize> Diagonals<'_, C> {
    /// Shows `visit` each row that counts, with its column on diagonal 0.
    #[inline(always)]
    fn each_row(&self, mut visit: impl FnMut(&Row<C>, usize)) {
        let (mut i, mut at) = (0, 0);
        while i < self.rows.len() {
            while at < self.columns.count && i < self.rows.len() {
                visit(&self.rows[i], at);
                (i, at) = (i + self.stride, at + self.stride);
            }
            at %= self.columns.count;
        }
    }

    /// The best run on each diagonal, by the first `USED` channels. It stops at `u16::MAX`.
    #[inline(always)]
    pub fn best<S: Simd, const USED: usize>(&self, simd: S) -> Vec<u16> {
        let (lanes, count) = (S::i16s::LEN, self.columns.count);
        let pass = UNROLL * lanes;
        let zero = S::u16s::splat(simd, 0);
        let mut found = vec![0; count.next_multiple_of(pass)];
        for (first, found) in (0..).step_by(pass).zip(found.chunks_exact_mut(pass)) {
            let (mut run, mut best) = ([zero; UNROLL], [zero; UNROLL]);
            let channels = self.columns.window::<USED>(first, count + pass);
            self.each_row(
                #[inline(always)]
                |row, at| {
                    let mut costs = [S::i16s::splat(simd, 0); UNROLL];
                    for (channel, &value) in channels.iter().zip(&row.values) {
                        let vectors = channel[at..at + pass].chunks_exact(lanes);
                        for (cost, values) in costs.iter_mut().zip(vectors) {
                            *cost += (S::i16s::from_slice(simd, values) - value).abs();
                        }
                    }
                    for v in 0..UNROLL {
                        let cost: S::u16s = costs[v].bitcast();
                        run[v] = run[v].saturating_add(row.reward).saturating_sub(cost);
                        best[v] = best[v].max(run[v]);
                    }
                },
            );
            for (best, found) in best.iter().zip(found.chunks_exact_mut(lanes)) {
                best.store_slice(found);
            }
        }
        found.truncate(count);
        found
    }

    /// The rows of the first run on one diagonal to reach a `score` that it has. Knowing the
    /// score spares the rows after it.
    #[inline(always)]
    pub fn locate<const USED: usize>(&self, diagonal: usize, score: u16) -> Range<usize> {
        let channels = self.columns.window::<USED>(diagonal, self.columns.count);
        let (mut run, mut start, mut end) = (0, 0, 0);
        let (mut i, mut at) = (0, 0);
        while run < i32::from(score) && i < self.rows.len() {
            let row = &self.rows[i];
            let mut gain = i32::from(row.reward);
            for (channel, &value) in channels.iter().zip(&row.values) {
                gain -= (i32::from(channel[at]) - i32::from(value)).abs();
            }
            start = std::hint::select_unpredictable(run == 0, i, start);
            run = (run + gain).max(0);
            (end, i, at) = (i + 1, i + self.stride, at + self.stride);
            if at >= self.columns.count {
                at %= self.columns.count;
            }
        }
        start..end
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectorized;

    #[test]
    fn a_run_across_the_start_of_the_columns_is_found_and_located() {
        let points: Vec<[i16; 1]> = (0..70).map(|j| [j * j % 71 * 50]).collect();
        let row = |i: usize| {
            let values = if (4..18).contains(&i) { points[(61 + i) % 70] } else { [-999] };
            Row { values, reward: 10 }
        };
        let rows: Vec<_> = (0..24).map(row).collect();
        let table = Diagonals { rows: &rows, stride: 2, columns: &Columns::new(&points) };
        let best = vectorized!(simd => table.best::<_, 1>(simd));
        assert_eq!((best.len(), best[61], best.iter().max()), (70, 70, Some(&70)));
        assert_eq!(table.locate::<1>(61, 70), 4..17);
    }
}
