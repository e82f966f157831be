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
//! cost of its next gap in place of S, so no power is ever taken. [`best_scores`] runs it for
//! many targets and keeps only the maximum; [`sweep`] runs it for one and shows every cell.

use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};

use crate::vectorized;

/// Rows filled in one pass over the columns. Each cell waits for its left neighbour, so several
/// rows in flight are what keeps the processor busy; more than this spill out of registers.
const STRIP: usize = 4;

/// Columns between looks at whether the second lap has fallen in with the first.
const BLOCK: usize = 14;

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

#[derive(Clone, Copy)]
struct Cell<S: Simd> {
    score: S::f32s,
    /// What a gap out of this cell costs.
    cost: S::f32s,
}

/// Without `GROWS` every gap costs the same, and half of the work on a cell falls away.
#[derive(Clone, Copy)]
struct Recurrence<S: Simd, const GROWS: bool> {
    /// A cell of the first row or column.
    border: Cell<S>,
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

impl<S: Simd, const GROWS: bool> Recurrence<S, GROWS> {
    #[inline(always)]
    fn new(simd: S, gaps: Gaps) -> Self {
        let border =
            Cell { score: S::f32s::splat(simd, 0.0), cost: S::f32s::splat(simd, gaps.gap) };
        Self { border, factor: S::f32s::splat(simd, 1.0 + gaps.growth) }
    }

    #[inline(always)]
    fn cell(self, diagonal: S::f32s, up: Cell<S>, left: Cell<S>, similarity: S::f32s) -> Choice<S> {
        let matched = bits::<S>(diagonal + similarity).max(0);
        let cost = |cell: Cell<S>| if GROWS { cell.cost } else { self.border.cost };
        let from_up = bits::<S>(up.score - cost(up));
        let from_left = bits::<S>(left.score - cost(left));
        let skipped = from_up.max(from_left);
        let (leftward, gapped) = (from_left.simd_gt(from_up), skipped.simd_gt(matched));
        let grown = leftward.select(left.cost, up.cost) * self.factor;
        let score = matched.max(skipped).bitcast();
        let cost = if GROWS { gapped.select(grown, self.border.cost) } else { self.border.cost };
        Choice { cell: Cell { score, cost }, gapped, leftward }
    }
}

/// The best cell of each lane's table.
///
/// `similarities(i, row)` fills `row` with f(i, j) for each of the `columns`. The table runs over
/// the columns `laps` times: twice for a closed target, so that an alignment may cross its start.
#[inline(always)]
pub fn best_scores<S: Simd>(
    simd: S,
    size: (usize, usize),
    laps: usize,
    gaps: Gaps,
    similarities: impl FnMut(usize, &mut [S::f32s]),
) -> S::f32s {
    if gaps.growth == 0.0 {
        in_strips::<S, false>(simd, size, laps, gaps, similarities)
    } else {
        in_strips::<S, true>(simd, size, laps, gaps, similarities)
    }
}

#[inline(always)]
fn in_strips<S: Simd, const GROWS: bool>(
    simd: S,
    (rows, columns): (usize, usize),
    laps: usize,
    gaps: Gaps,
    mut similarities: impl FnMut(usize, &mut [S::f32s]),
) -> S::f32s {
    let recurrence = Recurrence::<S, GROWS>::new(simd, gaps);
    let barrier = S::f32s::splat(simd, BARRIER);
    let mut above = vec![recurrence.border; columns * laps];
    let mut strip = vec![barrier; STRIP * columns];
    let mut best = bits::<S>(recurrence.border.score);
    // The strip's cells before each block of the first lap; and the column from which the row above
    // is the same in both laps.
    let mut fronts = vec![[recurrence.border; STRIP]; columns.div_ceil(BLOCK)];
    let mut settled = 0;
    for top in (0..rows).step_by(STRIP) {
        for (i, row) in (top..).zip(strip.chunks_exact_mut(columns)) {
            if i < rows { similarities(i, row) } else { row.fill(barrier) }
        }
        let mut left = [recurrence.border; STRIP];
        let mut corner = recurrence.border.score;
        'laps: for lap in 0..laps {
            for (block, first) in (0..columns).step_by(BLOCK).enumerate() {
                if lap == 0 {
                    fronts[block] = left;
                } else if first > settled && same::<S>(&fronts[block], &left) {
                    // Nothing that crossed the start reaches this far: the rest is the first lap again.
                    above.copy_within(first..columns, columns + first);
                    settled = first - 1;
                    break 'laps;
                }
                let row = |r: usize| &strip[r * columns..][first..columns.min(first + BLOCK)];
                let across = row(0).iter().zip(row(1)).zip(row(2)).zip(row(3));
                for ((((&a, &b), &c), &d), slot) in across.zip(&mut above[lap * columns + first..])
                {
                    let similarities: [_; STRIP] = [a, b, c, d];
                    let (mut diagonal, mut up) = (corner, *slot);
                    corner = up.score;
                    for r in 0..STRIP {
                        up = recurrence.cell(diagonal, up, left[r], similarities[r]).cell;
                        diagonal = left[r].score;
                        left[r] = up;
                        best = best.max(bits::<S>(up.score));
                    }
                    *slot = up;
                }
            }
            if lap > 0 {
                settled = columns;
            }
        }
    }
    best.bitcast()
}

#[inline(always)]
fn same<S: Simd>(a: &[Cell<S>; STRIP], b: &[Cell<S>; STRIP]) -> bool {
    let mut equal = true;
    for (a, b) in a.iter().zip(b) {
        equal = equal && (a.score.simd_eq(b.score) & a.cost.simd_eq(b.cost)).all_true();
    }
    equal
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
    let recurrence = Recurrence::<S, true>::new(simd, gaps);
    let mut above = vec![recurrence.border; columns.len()];
    for &i in rows {
        let row = scores.row(i);
        let (mut diagonal, mut left) = (recurrence.border.score, recurrence.border);
        for (up, &j) in above.iter_mut().zip(columns) {
            let choice = recurrence.cell(diagonal, *up, left, S::f32s::splat(simd, row[j]));
            (diagonal, left) = (up.score, choice.cell);
            *up = left;
            let score = left.score[0];
            let matched = [Step::Start, Step::Diagonal][usize::from(score > 0.0)];
            let skipped = [Step::Up, Step::Left][usize::from(choice.leftward.any_true())];
            visit(score, [matched, skipped][usize::from(choice.gapped.any_true())]);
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
        let best = best_scores(simd, (23, 61), 2, GAPS, |i, row| {
            for (j, cell) in row.iter_mut().enumerate() {
                *cell = S::f32s::from_fn(simd, |lane| score(lane, i, j));
            }
        });
        for (lane, &found) in best.as_slice().iter().enumerate() {
            let scores = Array2::from_shape_fn((23, 61), |(i, j)| score(lane, i, j));
            assert_eq!(found, tables(scores.view(), GAPS, true).h.fold(0.0, |a, &b| b.max(a)));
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
