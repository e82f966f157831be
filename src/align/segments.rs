//! High-scoring segment pairs: the best local alignments that share no point.
//!
//! Round a closed outline the table runs twice, in rows as in columns, so a stretch that crosses
//! either start is found whole. An alignment there can run over one lap, and is then cut to its
//! best part that uses no point twice. Once a segment is taken its points are masked in every
//! copy, which leaves plain runs of free points: each pair of runs is a table of its own.

use ndarray::ArrayView2;

use super::smith_waterman::{Gaps, Step, sweep};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    pub score: f32,
    /// The matched (row, column) pairs, in order.
    pub pairs: Vec<[usize; 2]>,
}

/// Up to `limit` segments, best first. `closed` says whether the rows, and the columns, are circular.
pub fn segments(
    scores: ArrayView2<f32>,
    gaps: Gaps,
    closed: [bool; 2],
    limit: usize,
) -> Vec<Segment> {
    let mut free = [vec![true; scores.nrows()], vec![true; scores.ncols()]];
    let mut found: Vec<Segment> = Vec::new();
    while found.len() < limit {
        let [row_runs, column_runs] = [0, 1].map(|axis| free_runs(&free[axis], closed[axis]));
        let mut best = Segment::default();
        for rows in &row_runs {
            for columns in &column_runs {
                for segment in best_in(scores, rows, columns, gaps) {
                    if segment.score > best.score {
                        best = segment;
                    }
                }
            }
        }
        let (Some(first), Some(last)) = (best.pairs.first(), best.pairs.last()) else { break };
        for (axis, free) in free.iter_mut().enumerate() {
            let n = free.len();
            let span = (last[axis] + n - first[axis]) % n;
            (0..=span).for_each(|step| free[(first[axis] + step) % n] = false);
        }
        found.push(best);
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found
}

/// The runs of consecutive free points. An untouched circle is one run of two laps.
fn free_runs(free: &[bool], closed: bool) -> Vec<Vec<usize>> {
    let n = free.len();
    let order: Vec<usize> = match free.iter().position(|&is_free| !is_free) {
        None if closed => (0..n).chain(0..n).collect(),
        Some(masked) if closed => (masked..n).chain(0..masked).collect(),
        _ => (0..n).collect(),
    };
    order.split(|&i| !free[i]).filter(|run| !run.is_empty()).map(<[usize]>::to_vec).collect()
}

/// The segment that ends at the best cell of each lap of the rows. A weak alignment can top the
/// second lap by sheer length, so the first lap's best stays a candidate.
fn best_in(scores: ArrayView2<f32>, rows: &[usize], columns: &[usize], gaps: Gaps) -> Vec<Segment> {
    let first_lap = scores.nrows() * columns.len();
    let mut steps = Vec::with_capacity(rows.len() * columns.len());
    let mut ends = [(0.0, 0); 2];
    sweep(scores, rows, columns, gaps, |score, step| {
        let end = &mut ends[usize::from(steps.len() >= first_lap)];
        if score > end.0 {
            *end = (score, steps.len());
        }
        steps.push(step);
    });
    let table = Table { scores, rows, columns, steps: &steps, gaps };
    let reached = ends.into_iter().filter(|&(score, _)| score > 0.0);
    reached.map(|(_, cell)| table.within_one_lap(&table.trace_back(cell))).collect()
}

struct Table<'a, 'b> {
    scores: ArrayView2<'a, f32>,
    rows: &'b [usize],
    columns: &'b [usize],
    steps: &'b [Step],
    gaps: Gaps,
}

/// A matched cell on a path, with the path's score before and after it.
struct Link {
    cell: [usize; 2],
    before: f32,
    after: f32,
}

impl Table<'_, '_> {
    fn trace_back(&self, end: usize) -> Vec<Link> {
        let width = self.columns.len();
        let (mut i, mut j) = (end / width + 1, end % width + 1);
        let mut path = Vec::new();
        while i > 0 && j > 0 {
            let step = self.steps[(i - 1) * width + j - 1];
            path.push(([i - 1, j - 1], step));
            (i, j) = match step {
                Step::Start => break,
                Step::Diagonal => (i - 1, j - 1),
                Step::Up => (i - 1, j),
                Step::Left => (i, j - 1),
            };
        }
        let (mut score, mut cost) = (0.0, self.gaps.gap);
        let mut links = Vec::new();
        for &(cell, step) in path.iter().rev() {
            match step {
                Step::Start => {}
                Step::Diagonal => {
                    let after = score + self.scores[[self.rows[cell[0]], self.columns[cell[1]]]];
                    links.push(Link { cell, before: score, after });
                    (score, cost) = (after, self.gaps.gap);
                }
                Step::Up | Step::Left => {
                    (score, cost) = (score - cost, cost * (1.0 + self.gaps.growth))
                }
            }
        }
        links
    }

    /// The best part of a path that spans no more than one lap of either outline.
    fn within_one_lap(&self, path: &[Link]) -> Segment {
        let (m, n) = self.scores.dim();
        let (mut score, mut part) = (0.0, 0..0);
        for (from, first) in path.iter().enumerate() {
            let fits = |(_, last): &(usize, &Link)| {
                last.cell[0] - first.cell[0] < m && last.cell[1] - first.cell[1] < n
            };
            for (to, last) in path.iter().enumerate().skip(from).take_while(fits) {
                if last.after - first.before > score {
                    (score, part) = (last.after - first.before, from..to + 1);
                }
            }
        }
        let pair = |link: &Link| [self.rows[link.cell[0]], self.columns[link.cell[1]]];
        Segment { score, pairs: path[part].iter().map(pair).collect() }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    const GAPS: Gaps = Gaps { gap: 4.0, growth: 0.0 };

    #[test]
    fn a_stretch_across_both_starts_is_one_segment() {
        let stretch = [[6, 5], [7, 6], [0, 7], [1, 0], [2, 1]];
        let scores =
            Array2::from_shape_fn(
                (8, 8),
                |(i, j)| if stretch.contains(&[i, j]) { 1.0 } else { -4.0 },
            );
        let found = segments(scores.view(), GAPS, [true, true], 8);
        assert_eq!(found, [Segment { score: 5.0, pairs: stretch.to_vec() }]);
    }

    #[test]
    fn no_point_is_counted_twice() {
        let found = segments(Array2::ones((9, 4)).view(), GAPS, [true, true], 8);
        assert_eq!(found.len(), 1);
        assert_eq!((found[0].score, found[0].pairs.len()), (4.0, 4));
    }
}
