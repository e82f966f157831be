//! Global alignment of two descriptions, and of their sketches from every start.

use super::description::Features;
use super::{Matched, Pair, Sampling, Tables};
use crate::geometry::{Flip, Freedom};
use crate::vectorized;

/// Beyond this many points, gains in 16 bits would be too coarse, and are summed in 32.
const NARROW_POINTS: usize = 256;

/// The share of an outline by which one side of an alignment may run ahead of the other. More
/// allows larger parts to be skipped, and takes longer.
const MOST_DRIFT: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Started {
    /// From 0 to 1.
    pub score: f32,
    /// The column with which the first row is aligned.
    pub start: usize,
    pub flip: Flip,
}

/// Aligns one pair of shapes after another.
pub struct Aligner {
    tables: Tables,
    reach: usize,
}

impl Aligner {
    /// With as many steps of gain as 16 bits can sum, but none finer than the descriptors' rounding.
    /// Unless it is `exact`, an alignment keeps within [`MOST_DRIFT`].
    pub fn new(points: usize, gap: f32, exact: bool) -> Self {
        let tables = Tables::new(points, 2.0 * gap, u16::MAX / points.min(NARROW_POINTS) as u16);
        Self { tables, reach: if exact { points } else { (MOST_DRIFT * points as f64) as usize } }
    }

    pub fn fill(&mut self, features: [&Features; 2], freedom: Freedom) {
        self.tables.fill(features, freedom);
    }

    /// The best of `starts` starts, from `first` on.
    pub fn best(&mut self, flip: Flip, first: usize, starts: usize) -> Started {
        let gains = self.tables.of(flip);
        gains.reach = self.reach;
        let (total, start) = vectorized!(simd => gains.best_start(simd, first, starts));
        Started { score: total as f32 / gains.most(), start, flip }
    }

    pub fn trace(&mut self, Started { start, flip, .. }: Started) -> Vec<Matched> {
        let gains = self.tables.of(flip);
        let share = |[i, j]: [usize; 2]| ([i, j], f32::from(gains.row(i)[j]) / gains.most());
        gains.trace(start).into_iter().map(share).collect()
    }
}

pub struct Sketches {
    aligner: Aligner,
    points: usize,
}

impl Sketches {
    pub fn new(sampling: &Sampling, gap: f32) -> Self {
        let points = sampling.sketch_points();
        Self { aligner: Aligner::new(points, gap, false), points }
    }

    /// The best alignment for each flip, and the best score of all.
    pub fn align<T>(&mut self, pair: &Pair<T>) -> (Vec<Started>, f32) {
        self.aligner.fill(pair.shapes.map(|shape| &shape.sketch), pair.freedom);
        let found: Vec<_> =
            pair.flips().map(|flip| self.aligner.best(flip, 0, self.points)).collect();
        let lead = found.iter().map(|found| found.score).fold(0.0, f32::max);
        (found, lead)
    }
}
