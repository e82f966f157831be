//! Whole outlines by global alignment: SC + DP, IDSC + DP and MDS + SC + DP (Ling and Jacobs,
//! 2007), and DAS + DP (Chen, Feris and Turk, 2008).
//!
//! The score is 1 less the alignment's cost over the cost of skipping every point. The papers try
//! a few evenly spread starts. Here a sketch of each shape is aligned from every start, and the
//! shapes themselves from the starts nearest to the best.

use super::pointwise::{Aligner, Matched, Pair, Pairing, Sampling, Sketches, Started};
use crate::align::global::WINDOW;
use crate::geometry::{Flip, InnerPaths, Point};

/// A flip whose sketch scores this far below the other's is not aligned in full.
const HOPELESS: f32 = 0.03;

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

impl Global {
    fn is_exact(&self) -> bool {
        self.starts == self.sampling.points
    }

    fn best(&self, pair: &Pair<()>, (sketches, full): &mut (Sketches, Aligner)) -> Started {
        let n = self.sampling.points;
        let (sketched, lead) = sketches.align(pair);
        full.fill(pair.features(), pair.freedom);
        let hopeful = |sketch: &Started| self.is_exact() || sketch.score >= lead - HOPELESS;
        let refined = sketched.into_iter().filter(hopeful).map(|sketch| {
            let middle = self.sampling.nearest(sketch.start, self.sampling.sketch_points());
            full.best(sketch.flip, middle + n - self.starts / 2, self.starts)
        });
        let better = |plain: Started, mirrored: Started| {
            if mirrored.score > plain.score { mirrored } else { plain }
        };
        refined.reduce(better).expect("the leading sketch is refined")
    }
}

impl Pairing for Global {
    type Extra = ();
    type Workspace = (Sketches, Aligner);

    const SHORTLIST: [usize; 3] = [4, 50, 50];
    const MARGIN: f32 = 0.08;

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn extra(&self, _: Vec<Point>, _: Option<InnerPaths>) {}

    fn workspace(&self) -> Self::Workspace {
        (self.sketches(), Aligner::new(self.sampling.points, self.gap, self.is_exact()))
    }

    fn sketches(&self) -> Sketches {
        Sketches::new(&self.sampling, self.gap)
    }

    fn similarity(&self, pair: &Pair<()>, work: &mut Self::Workspace) -> f32 {
        self.best(pair, work).score
    }

    fn matched(&self, pair: &Pair<()>) -> (Flip, Vec<Matched>) {
        let mut work = self.workspace();
        let best = self.best(pair, &mut work);
        (best.flip, work.1.trace(best))
    }

    fn pairs_a_batch(&self) -> usize {
        CELLS_A_BATCH / (self.sampling.points.pow(2) * self.starts.div_ceil(WINDOW))
    }
}
