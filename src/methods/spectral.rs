//! Spectral matching (Egozi, Keller and Guterman, 2010).
//!
//! Descriptors propose candidate pairs of points. A solver weighs each by how well it agrees with
//! the others, an assignment x is drawn from the weights, and the score is x'Ax over its value
//! for a copy.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::global::Sketches;
use super::pointwise::{self, Pair, Sampling, Tables, backward};
use super::{Alignment, Method};
use crate::geometry::{Flip, Freedom, InnerPaths, Outline, Point};
use crate::spectral::affinity::{Affinity, Distances, Geometry, agreement};
use crate::spectral::assignment::{Rule, Weighted};
use crate::spectral::candidates::{Candidates, nearest_rows};
use crate::spectral::eigen::Lanczos;

/// Steps of cost: fine enough to rank neighbours, coarse enough that a copy's rounding is none.
const LEVELS: u16 = 2048;

/// The residual at which the eigenvector is good enough. It only has to rank candidates.
const TOLERANCE: f64 = 0.02;

/// Bounds the time of a pair.
const MOST_STEPS: usize = 16;

/// Rounds of probability marginalization. More change few assignments.
const MARGINAL_STEPS: usize = 4;

/// Points whose entry in x would be above this count as equal.
const EQUAL: f32 = 0.99;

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

type Description = pointwise::Description<Layout>;

struct Workspace {
    /// With each shape as the rows.
    tables: [Tables; 2],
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
    fn workspace(&self) -> Workspace {
        let tables = [(); 2].map(|()| Tables::new(self.sampling.points, self.threshold, LEVELS));
        Workspace { tables, affinity: Affinity::default() }
    }

    /// `paths` spares finding them again.
    fn distances(&self, points: &[Point], paths: Option<InnerPaths>) -> Distances {
        let lengths = if self.inner {
            paths.unwrap_or_else(|| InnerPaths::new(points)).lengths
        } else {
            Array2::from_shape_fn([points.len(); 2], |(i, j)| {
                (points[i] - points[j]).length() as f32
            })
        };
        Distances::new(lengths.view(), self.sigma)
    }

    /// The nearest descriptors of each point of either shape.
    fn candidates(
        &self,
        [forth, back]: &mut [Tables; 2],
        flip: Flip,
        order: &[usize],
    ) -> Candidates {
        Candidates::new(self.sampling.points, |marks| {
            nearest_rows(forth.of(flip), self.neighbours, |row, column| marks.add([row, column]));
            nearest_rows(back.of(flip), self.neighbours, |row, column| {
                marks.add([order[column], order[row]])
            });
        })
    }

    /// How strongly the other candidates support each one.
    fn weights(&self, affinity: &Affinity, candidates: &Candidates) -> Array1<f64> {
        let even = Array1::ones(candidates.pairs.len());
        let likely = match self.solver {
            Solver::Eigenvector => {
                let found = Lanczos::new(even, TOLERANCE).run(MOST_STEPS, |x| affinity.times(x));
                found.vector().mapv(|x| x.max(0.0))
            }
            Solver::Marginalization => (0..MARGINAL_STEPS).fold(even, |x, _| {
                let joint = affinity.times(x.view());
                let mut totals = vec![[f64::MIN_POSITIVE; 2]; candidates.points()];
                for (&[row, column], joint) in candidates.pairs.iter().zip(&joint) {
                    totals[row][0] += joint;
                    totals[column][1] += joint;
                }
                let pairs = candidates.pairs.iter().zip(&joint);
                pairs
                    .map(|(&[row, column], joint)| {
                        2.0 * joint / (totals[row][0] + totals[column][1])
                    })
                    .collect()
            }),
        };
        affinity.times(likely.view())
    }

    fn assigned(&self, affinity: &Affinity, candidates: &Candidates) -> Vec<[usize; 2]> {
        let Candidates { pairs, .. } = candidates;
        if pairs.is_empty() {
            return Vec::new();
        }
        let weights = self.weights(affinity, candidates).to_vec();
        let chosen = Weighted { pairs, weights: &weights, shape: [candidates.points(); 2] }
            .assign(self.rule);
        chosen.into_iter().map(|candidate| pairs[candidate]).collect()
    }

    fn best(&self, pair: &Pair<Layout>, work: &mut Workspace) -> Found {
        let n = self.sampling.points;
        let [first, second] = pair.features();
        work.tables[0].fill([first, second], pair.freedom);
        work.tables[1].fill([second, first], pair.freedom);
        let distances = pair.shapes.map(|shape| match &shape.extra {
            Layout { distances: Some(kept), .. } => Cow::Borrowed(kept),
            Layout { points, .. } => Cow::Owned(self.distances(points, None)),
        });
        let limit = ((self.max_drift * n as f64).round() as usize).max(1);

        let mut best = Found { flip: Flip::default(), pairs: vec![], shares: vec![], score: -1.0 };
        for flip in pair.freedom.flips() {
            let order: Vec<usize> =
                (0..n).map(|i| if flip.reverses() { backward(i, n) } else { i }).collect();
            let geometry =
                Geometry { distances: [&distances[0], &distances[1]], order: &order, limit };
            let candidates = self.candidates(&mut work.tables, flip, &order);
            work.affinity.fill(&candidates, geometry);
            let solved = self.assigned(&work.affinity, &candidates);
            let gains = work.tables[0].of(flip);
            let weight =
                |&[i, j]: &[usize; 2]| f32::from(gains.row(i)[j]) / f32::from(gains.perfect);
            // On a circle or a gear many points look the same, and the nearest few are arbitrary.
            // Pairing equal points in order, from the starts that the shapes fix, covers those.
            let in_order: Vec<_> =
                (0..n).map(|i| [i, i]).filter(|pair| weight(pair) > EQUAL).collect();
            let in_order = Some(in_order).filter(|pairs| 2 * pairs.len() > n);
            for pairs in in_order.into_iter().chain([solved]) {
                let mut shares =
                    agreement(&pairs, &pairs.iter().map(weight).collect::<Vec<_>>(), geometry);
                let copy = (n * (n - 1)) as f32;
                let score = (shares.iter().map(|&share| f64::from(share)).sum::<f64>() as f32
                    / copy)
                    .min(1.0);
                if score > best.score + CLEAR_WIN {
                    shares.iter_mut().for_each(|share| *share /= copy);
                    best = Found { flip, pairs, shares, score };
                }
            }
        }
        best
    }
}

impl Method for Spectral {
    type Description = Arc<Description>;
    type Query = (Arc<Description>, Freedom);

    fn describe(&self, outline: &Outline) -> Self::Description {
        let mut sampled = self.sampling.sample(outline);
        let (points, paths) = (sampled.samples.points.clone(), sampled.paths.take());
        let distances = (points.len() <= KEPT_DISTANCES).then(|| self.distances(&points, paths));
        Arc::new(self.sampling.describe(outline, sampled, Layout { points, distances }))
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
        let pair = Pair::new(query, target, *freedom);
        let Found { flip, pairs, shares, .. } = self.best(&pair, &mut self.workspace());
        pair.alignment(flip, pairs.into_iter().zip(shares).collect())
    }

    fn batch(&self) -> usize {
        (CELLS_A_BATCH / (2 * self.sampling.points * self.neighbours).pow(2)).clamp(1, 32)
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
        Sketches::new(&self.sampling, SCREEN_GAP).screen(query, *freedom, targets, scores);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        k.saturating_mul(8).saturating_add(100 + targets / 10)
    }
}
