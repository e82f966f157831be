//! Spectral matching (Egozi, Keller and Guterman, 2010).
//!
//! Descriptors propose candidate pairs of points. A solver weighs each by how well it agrees with
//! the others, an assignment x is drawn from the weights, and the score is x'Ax over its value
//! for a copy.

use std::borrow::Cow;

use ndarray::{Array1, Array2};

use super::pointwise::{Matched, Pair, Pairing, Sampling, Sketches, Tables, backward};
use crate::align::global::Gains;
use crate::geometry::{Flip, InnerPaths, Point, distances_from};
use crate::spectral::affinity::Affinity;
use crate::spectral::agreement::agreement;
use crate::spectral::assignment::{Rule, Weighted, evened};
use crate::spectral::candidates::Candidates;
use crate::spectral::distances::{Distances, Geometry};
use crate::spectral::eigen::Lanczos;

/// Steps of cost: fine enough to rank neighbours, coarse enough that a copy's rounding is none.
const LEVELS: u16 = 2048;

/// The residual at which the eigenvector is good enough to rank candidates. A quarter of it takes
/// half as many products again, and moves scores by a thousandth on average.
const TOLERANCE: f64 = 0.08;

/// The same with inner distances, whose retrieval does lose a little by the looser one.
const INNER_TOLERANCE: f64 = 0.02;

/// Bounds the time of a pair.
const MOST_STEPS: usize = 8;

/// Rounds of probability marginalization. More change few assignments.
const MARGINAL_STEPS: usize = 4;

/// Points whose entry in x would be above this count as equal.
const EQUAL: f32 = 0.99;

/// Descriptors tell about this many places on an outline apart. Between those, noise decides which
/// is nearest, so an ordered assignment of many more points swerves and leaves some out. It is
/// therefore tried evened out too. Fewer mend more, and also flatter shapes that differ.
const PLACES: usize = 112;

/// A later assignment must win by this much, so that rounding does not flip a symmetric shape.
const CLEAR_WIN: f32 = 1e-5;

/// The gap with which sketches are aligned to screen a search.
const SCREEN_GAP: f32 = 0.2;

/// A description keeps its distances up to this many points. Beyond, they would outweigh the
/// rest of it many times over, and are worked out for each pair.
const KEPT_DISTANCES: usize = 256;

/// Candidates squared in one batch: a few hundredths of a second.
const CELLS_A_BATCH: usize = 1 << 26;

#[derive(Clone, Copy, Debug)]
pub enum Solver {
    Eigenvector,
    Marginalization,
}

#[derive(Clone, Debug)]
pub struct Spectral {
    pub sampling: Sampling,
    /// Whether affinities compare inner distances, or straight ones.
    pub inner: bool,
    pub neighbours: usize,
    /// Pairs that cost this much or more are no candidates.
    pub threshold: f32,
    pub sigma: f32,
    /// The share of an outline by which two offsets may not differ.
    pub max_drift: f64,
    pub solver: Solver,
    pub rule: Rule,
}

pub struct Layout {
    points: Vec<Point>,
    distances: Option<Distances>,
}

pub struct Workspace {
    tables: Tables,
    affinity: Affinity,
}

/// An assignment, and each of its pairs' share of the score.
struct Found {
    flip: Flip,
    pairs: Vec<[usize; 2]>,
    shares: Vec<f32>,
    score: f32,
}

impl Spectral {
    /// `paths` spares finding them again.
    fn distances(&self, points: &[Point], paths: Option<InnerPaths>) -> Distances {
        let lengths = if self.inner {
            paths.unwrap_or_else(|| InnerPaths::new(points)).lengths
        } else {
            let mut lengths = Array2::zeros([points.len(); 2]);
            for (row, &point) in lengths.rows_mut().into_iter().zip(points) {
                distances_from(point, points, row.into_slice().expect("rows are contiguous"));
            }
            lengths
        };
        Distances::new(lengths.view(), self.sigma)
    }

    /// How strongly the other candidates support each one.
    fn weights(&self, affinity: &Affinity, candidates: &Candidates) -> Array1<f64> {
        let even = Array1::ones(candidates.pairs.len());
        match self.solver {
            Solver::Eigenvector => {
                let tolerance = if self.inner { INNER_TOLERANCE } else { TOLERANCE };
                Lanczos::new(even, tolerance).run(MOST_STEPS, |x| affinity.times(x)).product()
            }
            Solver::Marginalization => (0..MARGINAL_STEPS)
                .fold(affinity.times(even.view()), |joint, _| {
                    affinity.times(marginals(candidates, &joint).view())
                }),
        }
    }

    /// The assignment that the solver leads to.
    fn solved(
        &self,
        gains: &Gains,
        geometry: Geometry,
        affinity: &mut Affinity,
    ) -> Vec<[usize; 2]> {
        let candidates = Candidates::nearest(gains, self.neighbours);
        let pairs = &candidates.pairs;
        if pairs.is_empty() {
            return Vec::new();
        }
        affinity.fill(&candidates, geometry);
        let (weights, _) = self.weights(affinity, &candidates).into_raw_vec_and_offset();
        let weighted = Weighted { pairs, weights: &weights, shape: [gains.points(); 2] };
        weighted.assign(self.rule).into_iter().map(|candidate| pairs[candidate]).collect()
    }

    /// The assignments that are worth scoring, the `solved` one among them.
    fn tried(
        &self,
        gains: &Gains,
        solved: Vec<[usize; 2]>,
    ) -> impl Iterator<Item = Vec<[usize; 2]>> {
        let n = gains.points();
        // On a circle or a gear many points look the same, and the nearest few are arbitrary.
        // Pairing equal points in order, from the starts that the shapes fix, covers those.
        let equal: Vec<_> =
            (0..n).map(|i| [i, i]).filter(|&pair| entry(gains, pair) > EQUAL).collect();
        let even = (n >= 2 * PLACES && self.rule == Rule::Ordered).then(|| {
            let mut pairs = evened(&solved, n / PLACES, n);
            pairs.retain(|&pair| entry(gains, pair) > 0.0);
            pairs
        });
        [(2 * equal.len() > n).then_some(equal), Some(solved), even].into_iter().flatten()
    }

    fn best(&self, pair: &Pair<Layout>, work: &mut Workspace) -> Found {
        let n = self.sampling.points;
        work.tables.fill(pair.features(), pair.freedom);
        let distances = pair.shapes.map(|shape| match &shape.extra {
            Layout { distances: Some(kept), .. } => Cow::Borrowed(kept),
            Layout { points, .. } => Cow::Owned(self.distances(points, None)),
        });
        let limit = ((self.max_drift * n as f64).round() as usize).max(1);
        let copy = (n * (n - 1)) as f32;

        let mut best = Found { flip: Flip::default(), pairs: vec![], shares: vec![], score: -1.0 };
        for flip in pair.flips() {
            let order: Vec<usize> =
                (0..n).map(|i| if flip.reverses() { backward(i, n) } else { i }).collect();
            let geometry =
                Geometry { distances: [&distances[0], &distances[1]], order: &order, limit };
            let gains = &*work.tables.of(flip);
            for pairs in self.tried(gains, self.solved(gains, geometry, &mut work.affinity)) {
                let entries: Vec<_> = pairs.iter().map(|&pair| entry(gains, pair)).collect();
                let mut shares = agreement(&pairs, &entries, geometry);
                let total: f64 = shares.iter().map(|&share| f64::from(share)).sum();
                let score = (total as f32 / copy).min(1.0);
                if score > best.score + CLEAR_WIN {
                    shares.iter_mut().for_each(|share| *share /= copy);
                    best = Found { flip, pairs, shares, score };
                }
            }
        }
        best
    }
}

/// A chosen pair's entry in x.
fn entry(gains: &Gains, [row, column]: [usize; 2]) -> f32 {
    f32::from(gains.row(row)[column]) / f32::from(gains.perfect)
}

/// Each candidate's share of the `joint` probability of all that have its row or its column.
fn marginals(candidates: &Candidates, joint: &Array1<f64>) -> Array1<f64> {
    let pairs = || candidates.pairs.iter().zip(joint);
    let mut totals = vec![[f64::MIN_POSITIVE; 2]; candidates.points()];
    for (&[row, column], joint) in pairs() {
        totals[row][0] += joint;
        totals[column][1] += joint;
    }
    pairs()
        .map(|(&[row, column], joint)| 2.0 * joint / (totals[row][0] + totals[column][1]))
        .collect()
}

impl Pairing for Spectral {
    type Extra = Layout;
    type Workspace = Workspace;

    const SHORTLIST: [usize; 3] = [8, 100, 10];
    const MARGIN: f32 = 0.12;

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn extra(&self, points: Vec<Point>, paths: Option<InnerPaths>) -> Layout {
        let distances = (points.len() <= KEPT_DISTANCES).then(|| self.distances(&points, paths));
        Layout { points, distances }
    }

    fn workspace(&self) -> Workspace {
        let tables = Tables::new(self.sampling.points, self.threshold, LEVELS);
        Workspace { tables, affinity: Affinity::default() }
    }

    fn sketches(&self) -> Sketches {
        Sketches::new(&self.sampling, SCREEN_GAP)
    }

    fn similarity(&self, pair: &Pair<Layout>, work: &mut Workspace) -> f32 {
        self.best(pair, work).score
    }

    fn matched(&self, pair: &Pair<Layout>) -> (Flip, Vec<Matched>) {
        let Found { flip, pairs, shares, .. } = self.best(pair, &mut self.workspace());
        (flip, pairs.into_iter().zip(shares).collect())
    }

    fn pairs_a_batch(&self) -> usize {
        CELLS_A_BATCH / (2 * self.sampling.points * self.neighbours).pow(2)
    }
}
