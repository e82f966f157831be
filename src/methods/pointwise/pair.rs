//! Two descriptions side by side, and the way from their matched points back to the shapes.

use super::backward;
use super::description::{Description, Features};
use crate::geometry::{Flip, Freedom};
use crate::methods::{Alignment, Stretch};

/// A stretch ends where the next pair lies this share of either outline further on.
const BREAK: f64 = 0.08;

/// A row and a column, and their share of the score.
pub type Matched = ([usize; 2], f32);

/// A query and a target in an order that they alone fix, which makes a score symmetric.
pub struct Pair<'a, T> {
    /// The shape of the rows, and that of the columns.
    pub shapes: [&'a Description<T>; 2],
    pub freedom: Freedom,
    swapped: bool,
}

impl<'a, T> Pair<'a, T> {
    pub fn new(query: &'a Description<T>, target: &'a Description<T>, freedom: Freedom) -> Self {
        let swapped = query.rank > target.rank;
        Self { shapes: if swapped { [target, query] } else { [query, target] }, freedom, swapped }
    }

    pub fn features(&self) -> [&'a Features; 2] {
        self.shapes.map(|shape| &shape.features)
    }

    /// The reflections to try on the rows' description, first the one that mirrors no shape.
    pub fn flips(&self) -> impl Iterator<Item = Flip> {
        self.freedom.flips().map(|flip| self.exchanged(flip))
    }

    /// A reflection between the shapes as one between their descriptions, or the other way.
    fn exchanged(&self, flip: Flip) -> Flip {
        Flip { x: flip.x ^ self.shapes[0].mirrored ^ self.shapes[1].mirrored, ..flip }
    }

    /// What the score is multiplied by for the shapes' sizes.
    pub fn size_factor(&self) -> f32 {
        self.freedom.size_factor(self.shapes[0].size, self.shapes[1].size)
    }

    /// `matched` is in the order of the rows.
    pub fn alignment(&self, flip: Flip, mut matched: Vec<Matched>) -> Alignment {
        let n = self.shapes[0].positions.len();
        let longest = ((BREAK * n as f64) as usize).max(2);
        let joined = |(from, _): &Matched, (to, _): &Matched| {
            (0..2).all(|side| (to[side] + n - from[side] + longest) % n <= 2 * longest)
        };
        // Starting after a break keeps a stretch that crosses the first row in one piece.
        let first_run = matched.chunk_by(joined).next().map_or(0, <[_]>::len);
        matched.rotate_left(first_run);

        let located = |&([row, column], _): &Matched| {
            let row = if flip.reverses() { backward(row, n) } else { row };
            let (a, b) = (self.shapes[0].positions[row], self.shapes[1].positions[column]);
            if self.swapped { [b, a] } else { [a, b] }
        };
        let mut stretches: Vec<Stretch> = (matched.chunk_by(joined))
            .map(|run| Stretch {
                score: run.iter().map(|(_, share)| share * n as f32).sum(),
                pairs: run.iter().map(located).collect(),
            })
            .collect();
        stretches.sort_by(|a, b| b.score.total_cmp(&a.score));
        Alignment { flip: self.exchanged(flip), stretches, perfect: n as f32 / self.size_factor() }
    }
}
