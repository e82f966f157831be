//! Smith-Waterman with a gap cost that grows along a run of gaps (Chen, Feris and Turk).
//!
//! ```text
//! H[i,j] = max(0,  H[i-1,j-1] + f(i,j),
//!                  H[i-1,j] - gap * (1 + growth) ^ S[i-1,j],
//!                  H[i,j-1] - gap * (1 + growth) ^ S[i,j-1])
//! ```
//!
//! The first of equals wins, and S counts the gaps that end at a cell. The recurrence is written
//! once, in [`Recurrence::cell`], over a vector that holds one target a lane. A cell carries the
//! cost of its next gaps in place of S, so no power is ever taken. [`best_scores`] runs it for
//! many targets and keeps only the maximum; [`sweep`] runs it for one and shows every cell.

use std::ops::Range;

use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};

use crate::vectorized;

/// Rows filled in one pass over the columns, each a column behind the one above. Their cells then
/// do not wait for each other, which keeps the processor busy; more rows spill out of registers.
const STRIP: usize = 2;

/// How far the last row of a strip is behind the first.
const LAG: usize = STRIP - 1;

/// Columns between looks at whether the second lap has fallen in with the first.
const BLOCK: usize = 16;

/// A similarity that no alignment can cross: for padding.
pub const BARRIER: f32 = -1e30;

#[derive(Clone, Copy, Debug)]
pub struct Gaps {
    /// The cost of skipping one point.
    pub gap: f32,
    /// Each further gap in a run costs `1 + growth` times the one before.
    pub growth: f32,
}

/// The step taken into a cell: the paper's P.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Step {
    Start,
    Diagonal,
    Up,
    Left,
}

/// A cell as its neighbours need it.
#[derive(Clone, Copy)]
struct Cell<S: Simd> {
    score: S::f32s,
    /// The score after a gap out of this cell.
    skipped: S::f32s,
    /// What the gap after that one costs.
    next_cost: S::f32s,
}

#[derive(Clone, Copy)]
struct Recurrence<S: Simd> {
    gap: S::f32s,
    factor: S::f32s,
}

/// A cell, and how it came about.
struct Choice<S: Simd> {
    cell: Cell<S>,
    gapped: S::mask32s,
    leftward: S::mask32s,
}

/// Floats order like their bit patterns unless both are negative, and then zero beats both.
/// Integer comparisons run on twice as many ports as float ones.
#[inline(always)]
fn bits<S: Simd>(value: S::f32s) -> S::i32s {
    value.bitcast()
}

impl<S: Simd> Recurrence<S> {
    #[inline(always)]
    fn new(simd: S, gaps: Gaps) -> Self {
        Self {
            gap: S::f32s::splat(simd, gaps.gap),
            factor: S::f32s::splat(simd, 1.0 + gaps.growth),
        }
    }

    /// A cell of the first row or column.
    #[inline(always)]
    fn border(self) -> Cell<S> {
        self.scoring(self.gap * 0.0, self.gap)
    }

    #[inline(always)]
    fn scoring(self, score: S::f32s, cost: S::f32s) -> Cell<S> {
        Cell { score, skipped: score - cost, next_cost: cost * self.factor }
    }

    #[inline(always)]
    fn cell(self, diagonal: S::f32s, up: Cell<S>, left: Cell<S>, similarity: S::f32s) -> Choice<S> {
        let matched = bits::<S>(diagonal + similarity).max(0);
        let (from_up, from_left) = (bits::<S>(up.skipped), bits::<S>(left.skipped));
        let skipped = from_up.max(from_left);
        let (leftward, gapped) = (from_left.simd_gt(from_up), skipped.simd_gt(matched));
        let cost = gapped.select(leftward.select(left.next_cost, up.next_cost), self.gap);
        Choice { cell: self.scoring(matched.max(skipped).bitcast(), cost), gapped, leftward }
    }
}

/// The latest cell of each row of a strip, and the score that lies diagonally before its next.
#[derive(Clone, Copy)]
struct Front<S: Simd> {
    cells: [Cell<S>; STRIP],
    diagonals: [S::f32s; STRIP],
}

impl<S: Simd> Front<S> {
    /// Moves on through some columns, and puts the strip's last row in place of the row `above`.
    /// That, and each of the `strip`'s rows, starts [`LAG`] columns early.
    #[inline(always)]
    fn advance(
        &mut self,
        recurrence: Recurrence<S>,
        strip: &[Vec<S::f32s>; STRIP],
        columns: Range<usize>,
        above: &mut [Cell<S>],
        best: &mut S::i32s,
    ) {
        let count = columns.len();
        let row = |r: usize| &strip[r][columns.start + LAG - r..][..count];
        let (rows, above): ([_; STRIP], _) = ([row(0), row(1)], &mut above[..count + LAG]);
        for j in 0..count {
            for r in (0..STRIP).rev() {
                let up = if r == 0 { above[j + LAG] } else { self.cells[r - 1] };
                self.cells[r] =
                    recurrence.cell(self.diagonals[r], up, self.cells[r], rows[r][j]).cell;
                self.diagonals[r] = up.score;
                *best = (*best).max(bits::<S>(self.cells[r].score));
            }
            above[j] = self.cells[LAG];
        }
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        let mut equal = self.diagonals[0].simd_eq(other.diagonals[0]);
        for r in 0..STRIP {
            let (a, b) = (self.cells[r], other.cells[r]);
            equal &= a.score.simd_eq(b.score) & a.next_cost.simd_eq(b.next_cost);
            equal &= self.diagonals[r].simd_eq(other.diagonals[r]);
        }
        equal.all_true()
    }
}

/// The best cell of each lane's table, which has at least two columns.
///
/// `similarities(i, row)` fills `row` with f(i, j) for each of the `columns`. The table runs over
/// the columns `laps` times: twice for a closed target, so that an alignment may cross its start.
#[inline(always)]
pub fn best_scores<S: Simd>(
    simd: S,
    (rows, columns): (usize, usize),
    laps: usize,
    gaps: Gaps,
    mut similarities: impl FnMut(usize, &mut [S::f32s]),
) -> S::f32s {
    let recurrence = Recurrence::new(simd, gaps);
    let (border, barrier) = (recurrence.border(), S::f32s::splat(simd, BARRIER));
    let start = Front { cells: [border; STRIP], diagonals: [border.score; STRIP] };
    let mut above = vec![border; LAG + columns * laps + LAG];
    let mut strip = std::array::from_fn(|_| vec![barrier; LAG + columns]);
    let mut best = bits::<S>(border.score);
    // The front before each block of the first lap; and the column from which the row above is
    // the same in both laps.
    let mut fronts = vec![start; columns.div_ceil(BLOCK)];
    let mut settled = 0;
    'strips: for top in (0..rows).step_by(STRIP) {
        for (i, row) in (top..).zip(&mut strip) {
            let (before, row) = row.split_at_mut(LAG);
            before.fill(barrier);
            if i < rows { similarities(i, row) } else { row.fill(barrier) }
        }
        let mut front = start;
        for lap in 0..laps {
            for (block, first) in (0..columns).step_by(BLOCK).enumerate() {
                if lap == 0 {
                    fronts[block] = front;
                } else if first > settled && front.equals(&fronts[block]) {
                    // Nothing that crossed the start reaches this far: the rest is the first lap again.
                    above.copy_within(first..LAG + columns, columns + first);
                    settled = first - LAG;
                    continue 'strips;
                }
                let (block, at) = (first..columns.min(first + BLOCK), lap * columns + first);
                front.advance(recurrence, &strip, block, &mut above[at..], &mut best);
            }
            strip.iter_mut().for_each(|row| row.copy_within(columns.., 0));
        }
        // The lower row has yet to reach the end.
        strip.iter_mut().for_each(|row| row[LAG..2 * LAG].fill(barrier));
        front.advance(recurrence, &strip, 0..LAG, &mut above[laps * columns..], &mut best);
        settled = columns;
    }
    best.bitcast()
}

/// Fills the table of one pair over the given rows and columns of `scores`, and shows `visit`
/// each cell's score and step, row by row.
pub fn sweep(
    scores: ArrayView2<f32>,
    rows: &[usize],
    columns: &[usize],
    gaps: Gaps,
    visit: impl FnMut(f32, Step),
) {
    vectorized!(simd => sweep_with(simd, scores, rows, columns, gaps, visit));
}

#[inline(always)]
fn sweep_with<S: Simd>(
    simd: S,
    scores: ArrayView2<f32>,
    rows: &[usize],
    columns: &[usize],
    gaps: Gaps,
    mut visit: impl FnMut(f32, Step),
) {
    let recurrence = Recurrence::new(simd, gaps);
    let mut above = vec![recurrence.border(); columns.len()];
    let mut gaps = vec![[false; 2]; columns.len()];
    for &i in rows {
        let row = scores.row(i);
        let (mut diagonal, mut left) = (recurrence.border().score, recurrence.border());
        for ((up, gap), &j) in above.iter_mut().zip(&mut gaps).zip(columns) {
            let choice = recurrence.cell(diagonal, *up, left, S::f32s::splat(simd, row[j]));
            (diagonal, left) = (up.score, choice.cell);
            (*up, *gap) = (left, [choice.gapped.any_true(), choice.leftward.any_true()]);
        }
        // Apart from the recurrence, which then keeps its cells in registers.
        for (cell, &[gapped, leftward]) in above.iter().zip(&gaps) {
            let score = cell.score[0];
            let matched = [Step::Start, Step::Diagonal][usize::from(score > 0.0)];
            let skipped = [Step::Up, Step::Left][usize::from(leftward)];
            visit(score, [matched, skipped][usize::from(gapped)]);
        }
    }
}

/// The paper's three matrices, each with a zero first row and column.
pub struct Tables {
    pub h: Array2<f32>,
    pub p: Array2<u8>,
    pub s: Array2<u32>,
}

/// H, P and S of one pair. If `circular`, the columns are duplicated.
pub fn tables(scores: ArrayView2<f32>, gaps: Gaps, circular: bool) -> Tables {
    let (m, n) = scores.dim();
    let rows: Vec<usize> = (0..m).collect();
    let columns: Vec<usize> = (0..n).cycle().take(if circular { 2 * n } else { n }).collect();
    let dim = (m + 1, columns.len() + 1);
    let (mut h, mut p, mut s) = (Array2::zeros(dim), Array2::zeros(dim), Array2::zeros(dim));
    let (mut i, mut j) = (1, 1);
    sweep(scores, &rows, &columns, gaps, |score, step| {
        h[[i, j]] = score;
        p[[i, j]] = step as u8;
        s[[i, j]] = match step {
            Step::Start | Step::Diagonal => 0,
            Step::Up => s[[i - 1, j]] + 1,
            Step::Left => s[[i, j - 1]] + 1,
        };
        (i, j) = if j == columns.len() { (i + 1, 1) } else { (i, j + 1) };
    });
    Tables { h, p, s }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{available_levels, force_level};

    const GAPS: Gaps = Gaps { gap: 0.25, growth: 1.0 };

    #[test]
    fn a_run_of_gaps_costs_more_and_more() {
        let scores = ndarray::array![[2.0, -9.0, -9.0, -9.0]];
        let tables = tables(scores.view(), GAPS, false);
        assert_eq!(tables.h.row(1).to_vec(), [0.0, 2.0, 1.75, 1.25, 0.25]);
        assert_eq!(tables.s.row(1).to_vec(), [0, 0, 1, 2, 3]);
    }

    #[inline(always)]
    fn lanes_agree_with_tables<S: Simd>(simd: S) {
        let score = |lane: usize, i: usize, j: usize| {
            ((i * 7 + j * j * 3 + lane * i) % 11) as f32 / 4.0 - 1.5
        };
        let sizes = [(23, 61), (40, 24), (5, 4), (61, 13)];
        for (size, laps) in sizes.into_iter().flat_map(|size| [(size, 1), (size, 2)]) {
            let best = best_scores(simd, size, laps, GAPS, |i, row| {
                for (j, cell) in row.iter_mut().enumerate() {
                    *cell = S::f32s::from_fn(simd, |lane| score(lane, i, j));
                }
            });
            for (lane, &found) in best.as_slice().iter().enumerate() {
                let scores = Array2::from_shape_fn(size, |(i, j)| score(lane, i, j));
                let table = tables(scores.view(), GAPS, laps == 2).h;
                assert_eq!(found, table.fold(0.0, |a, &b| b.max(a)));
            }
        }
    }

    #[test]
    fn each_lane_scores_as_its_own_table_at_every_level() {
        for name in available_levels() {
            assert!(force_level(name));
            vectorized!(simd => lanes_agree_with_tables(simd));
        }
    }
}
