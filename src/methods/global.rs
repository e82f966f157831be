//! Whole outlines by global alignment: SC + DP, IDSC + DP and MDS + SC + DP (Ling and Jacobs,
//! 2007), and DAS + DP (Chen, Feris and Turk, 2008).
//!
//! The score is 1 less the alignment's cost over the cost of skipping every point. The papers try
//! a few evenly spread starts. Here a sketch of each shape is aligned from every start, and the
//! shapes themselves from the starts nearest to the best.

use std::sync::Arc;

use super::pointwise::{Description, Pair, Sampling, Tables};
use super::{Alignment, Method};
use crate::align::global::WINDOW;
use crate::geometry::{Flip, Freedom, Outline};
use crate::vectorized;

/// A flip whose sketch scores this far below the other's is not aligned in full.
const HOPELESS: f32 = 0.03;

/// Beyond this many points, gains in 16 bits would be too coarse, and are summed in 32.
const NARROW_POINTS: usize = 256;

/// Table cells in one batch: a few hundredths of a second.
const CELLS_A_BATCH: usize = 1 << 24;

#[derive(Clone, Debug)]
pub struct Global {
    pub sampling: Sampling,
    /// The cost of skipping one point.
    pub gap: f32,
    /// How many neighbouring starts are tried. With one for each point the alignment is exact.
    pub starts: usize,
}

#[derive(Clone, Copy)]
struct Found {
    /// From 0 to 1.
    score: f32,
    start: usize,
    flip: Flip,
}

/// With as many steps of gain as 16 bits can sum, but none finer than the descriptors' rounding.
fn tables(points: usize, gap: f32) -> Tables {
    Tables::new(points, 2.0 * gap, u16::MAX / points.min(NARROW_POINTS) as u16)
}

fn aligned(tables: &mut Tables, flip: Flip, first: usize, starts: usize) -> Found {
    let gains = tables.of(flip);
    let (total, start) = vectorized!(simd => gains.best_start(simd, first, starts));
    Found { score: total as f32 / gains.most(), start, flip }
}

/// Aligns the sketches of pairs of shapes, from every start.
pub struct Sketches(Tables);

impl Sketches {
    pub fn new(sampling: &Sampling, gap: f32) -> Self {
        Self(tables(sampling.sketch_points(), gap))
    }

    /// The best alignment for each flip, and the best score of all.
    fn align<T>(&mut self, pair: &Pair<T>) -> (Vec<Found>, f32) {
        self.0.fill(pair.shapes.map(|shape| &shape.sketch), pair.freedom);
        let points = self.0.of(Flip::default()).points();
        let found: Vec<_> =
            pair.freedom.flips().map(|flip| aligned(&mut self.0, flip, 0, points)).collect();
        let lead = found.iter().map(|found| found.score).fold(0.0, f32::max);
        (found, lead)
    }

    pub fn screen<T>(
        mut self,
        query: &Description<T>,
        freedom: Freedom,
        targets: &[&Arc<Description<T>>],
        scores: &mut [f32],
    ) {
        for (target, score) in targets.iter().zip(scores) {
            let pair = Pair::new(query, target, freedom);
            *score = self.align(&pair).1 * pair.size_factor();
        }
    }
}

impl Global {
    fn workspace(&self) -> (Sketches, Tables) {
        (Sketches::new(&self.sampling, self.gap), tables(self.sampling.points, self.gap))
    }

    fn best(&self, pair: &Pair<()>, (sketches, full): &mut (Sketches, Tables)) -> Found {
        let n = self.sampling.points;
        let (sketched, lead) = sketches.align(pair);
        full.fill(pair.features(), pair.freedom);
        let hopeful = |sketch: &Found| self.starts == n || sketch.score >= lead - HOPELESS;
        let refined = sketched.into_iter().filter(hopeful).map(|sketch| {
            let middle = self.sampling.nearest(sketch.start, self.sampling.sketch_points());
            aligned(full, sketch.flip, middle + n - self.starts / 2, self.starts)
        });
        let better = |plain: Found, mirrored: Found| {
            if mirrored.score > plain.score { mirrored } else { plain }
        };
        refined.reduce(better).expect("the leading sketch is refined")
    }
}

impl Method for Global {
    type Description = Arc<Description<()>>;
    type Query = (Self::Description, Freedom);

    fn describe(&self, outline: &Outline) -> Self::Description {
        Arc::new(self.sampling.describe(outline, self.sampling.sample(outline), ()))
    }

    fn prepare(&self, description: &Self::Description, freedom: Freedom) -> Self::Query {
        (description.clone(), freedom)
    }

    fn score(
        &self,
        (query, freedom): &Self::Query,
        targets: &[&Self::Description],
        scores: &mut [f32],
    ) {
        let mut work = self.workspace();
        for (target, score) in targets.iter().zip(scores) {
            let pair = Pair::new(query, target, *freedom);
            *score = self.best(&pair, &mut work).score * pair.size_factor();
        }
    }

    fn align(&self, (query, freedom): &Self::Query, target: &Self::Description) -> Alignment {
        let (pair, mut work) = (Pair::new(query, target, *freedom), self.workspace());
        let Found { start, flip, .. } = self.best(&pair, &mut work);
        let gains = work.1.of(flip);
        let share = |[i, j]: [usize; 2]| ([i, j], f32::from(gains.row(i)[j]) / gains.most());
        pair.alignment(flip, gains.trace(start).into_iter().map(share).collect())
    }

    fn batch(&self) -> usize {
        (CELLS_A_BATCH / (self.sampling.points.pow(2) * self.starts.div_ceil(WINDOW))).clamp(1, 64)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn screen(
        &self,
        (query, freedom): &Self::Query,
        targets: &[&Self::Description],
        scores: &mut [f32],
    ) {
        Sketches::new(&self.sampling, self.gap).screen(query, *freedom, targets, scores);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        k.saturating_mul(4).saturating_add(50 + targets / 50)
    }
}
