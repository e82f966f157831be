//! Partial matching by local alignment (Chen, Feris and Turk, 2008).
//!
//! The score is the best cell of the table, over the geometric mean of the two self-scores.

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::{Alignment, Method, Stretch};
use crate::align::segments::segments;
use crate::align::smith_waterman::{Gaps, best_scores};
use crate::describe::local::{BASIC, CHANNELS, Feature, Similarity, features, transformed};
use crate::geometry::{Flip, Freedom, Outline, Samples, key_points};
use crate::lanes::Batch;
use crate::vectorized;

/// A mirrored or reversed view must win by this share, so that rounding does not flip a
/// symmetric shape.
const CLEAR_WIN: f32 = 1e-4;

/// A search first aligns this many points, with one ray and a flat gap cost. More points miss fewer of
/// the best targets, at a cost that grows with their square.
const COARSE_POINTS: usize = 50;
const COARSE_GAPS: f32 = 1.3;

#[derive(Clone, Debug)]
pub struct SmithWaterman {
    pub points: usize,
    pub smoothing: f64,
    pub key_points: bool,
    pub similarity: Similarity,
    pub gaps: Gaps,
    pub max_segments: usize,
}

pub struct Description {
    features: Vec<Feature>,
    positions: Vec<f64>,
    closed: bool,
    size: f64,
    /// Against a closed outline, and against an open curve, which has no distances across.
    self_scores: [f32; 2],
    coarse: Option<Box<Description>>,
}

/// The query as seen flipped one way and walked in one direction.
struct View {
    flip: Flip,
    /// The inside is on the right, which only an open curve on either side allows.
    inside_out: bool,
    features: Vec<Feature>,
    positions: Vec<f64>,
}

pub struct Query {
    views: Vec<View>,
    freedom: Freedom,
    closed: bool,
    size: f64,
    self_scores: [f32; 2],
    coarse: Option<Box<Query>>,
}

impl Query {
    /// The raw score that counts as 1.
    fn perfect(&self, target: &Description) -> f32 {
        let kind = usize::from(!(self.closed && target.closed));
        let mean = (self.self_scores[kind] * target.self_scores[kind]).sqrt();
        mean / self.freedom.size_factor(self.size, target.size)
    }

    fn views(&self, open: bool) -> impl Iterator<Item = &View> {
        self.views.iter().filter(move |view| open || !view.inside_out)
    }
}

impl SmithWaterman {
    /// The points that the method compares.
    pub fn sample(&self, outline: &Outline) -> Samples {
        self.pick(&Samples::dense(outline, self.points, self.smoothing))
    }

    fn pick(&self, dense: &Samples) -> Samples {
        if self.key_points { key_points(dense, self.points) } else { dense.resampled(self.points) }
    }

    fn describe_dense(&self, dense: &Samples, outline: &Outline) -> Description {
        let samples = self.pick(dense);
        let features = features(&samples, self.similarity.rays);
        let self_score = |open| self.similarity(open, Freedom::ALL).self_score(&features);
        Description {
            self_scores: [false, true].map(self_score),
            features,
            positions: samples.positions,
            closed: samples.closed,
            size: outline.size(),
            coarse: None,
        }
    }

    /// The method of the cheaper pass, if it would be much cheaper.
    fn coarse(&self) -> Option<Self> {
        let gaps = Gaps { gap: self.gaps.gap * COARSE_GAPS, growth: 0.0 };
        let similarity = Similarity { rays: self.similarity.rays.min(1), ..self.similarity };
        (2 * self.points >= 3 * COARSE_POINTS).then(|| Self {
            points: COARSE_POINTS,
            gaps,
            similarity,
            ..self.clone()
        })
    }

    fn similarity(&self, open: bool, freedom: Freedom) -> Similarity {
        let rays = if open { 0 } else { self.similarity.rays };
        Similarity { rays, upright: !freedom.rotation, ..self.similarity }
    }

    /// The best cell for each view, against targets that are all closed or all open.
    #[inline(always)]
    fn scan<'q, S: Simd>(
        &self,
        simd: S,
        query: &'q Query,
        targets: &[&Description],
        found: impl FnMut(&'q View, &[f32]),
    ) {
        if self.similarity(false, query.freedom).is_basic() {
            self.scan_channels::<S, BASIC>(simd, query, targets, found);
        } else {
            self.scan_channels::<S, CHANNELS>(simd, query, targets, found);
        }
    }

    #[inline(always)]
    fn scan_channels<'q, S: Simd, const C: usize>(
        &self,
        simd: S,
        query: &'q Query,
        targets: &[&Description],
        mut found: impl FnMut(&'q View, &[f32]),
    ) {
        let closed = targets[0].closed;
        let open = !(closed && query.closed);
        let similarity = self.similarity(open, query.freedom);
        let batch = self.pack::<S, C>(simd, targets);
        // One closed side is duplicated: the target if it can be.
        let laps = 1 + usize::from(closed);
        let rows = self.points * (1 + usize::from(query.closed && !closed));
        for view in query.views(open) {
            let best = best_scores(
                simd,
                (rows, self.points),
                laps,
                self.gaps,
                #[inline(always)]
                |i, row| {
                    similarity.fill(
                        simd,
                        &view.features[if i < self.points { i } else { i - self.points }],
                        batch.points(),
                        row,
                    )
                },
            );
            found(view, best.as_slice());
        }
    }

    #[inline(always)]
    fn pack<S: Simd, const C: usize>(&self, simd: S, targets: &[&Description]) -> Batch<S, C> {
        Batch::new(simd, self.points, [1.0; C], targets.iter().map(|t| &t.features[..]))
    }

    #[inline(always)]
    fn score_with<S: Simd>(
        &self,
        simd: S,
        query: &Query,
        targets: &[&Description],
        scores: &mut [f32],
    ) {
        scores.fill(0.0);
        for closed in [true, false] {
            let alike: Vec<usize> =
                (0..targets.len()).filter(|&t| targets[t].closed == closed).collect();
            for lanes in alike.chunks(S::f32s::LEN) {
                let batch: Vec<&Description> = lanes.iter().map(|&t| targets[t]).collect();
                self.scan(simd, query, &batch, |_, best| {
                    for (&t, raw) in lanes.iter().zip(best) {
                        scores[t] = scores[t].max((raw / query.perfect(targets[t])).min(1.0));
                    }
                });
            }
        }
    }

    /// The view that scores best, and f between each of its points and each of the target's.
    #[inline(always)]
    fn best_view<'q, S: Simd>(
        &self,
        simd: S,
        query: &'q Query,
        target: &Description,
    ) -> (&'q View, Array2<f32>) {
        let (mut view, mut best) = (&query.views[0], 0.0);
        self.scan(simd, query, &[target], |candidate, raw| {
            if raw[0] > best * (1.0 + CLEAR_WIN) {
                (view, best) = (candidate, raw[0]);
            }
        });
        let similarity = self.similarity(!(query.closed && target.closed), query.freedom);
        let batch = self.pack::<S, CHANNELS>(simd, &[target]);
        let mut row = vec![S::f32s::splat(simd, 0.0); self.points];
        let mut table = Array2::zeros((self.points, self.points));
        for (feature, mut cells) in view.features.iter().zip(table.rows_mut()) {
            similarity.fill(simd, feature, batch.points(), &mut row);
            cells.iter_mut().zip(&row).for_each(|(cell, lanes)| *cell = lanes[0]);
        }
        (view, table)
    }

    /// f between each point of the query, in its best view, and each of the target.
    pub fn similarities(&self, query: &Query, target: &Description) -> Array2<f32> {
        vectorized!(simd => self.best_view(simd, query, target)).1
    }
}

impl Method for SmithWaterman {
    type Description = Description;
    type Query = Query;

    fn describe(&self, outline: &Outline) -> Description {
        let dense = Samples::dense(outline, self.points, self.smoothing);
        let coarse = self.coarse().map(|coarse| Box::new(coarse.describe_dense(&dense, outline)));
        Description { coarse, ..self.describe_dense(&dense, outline) }
    }

    fn prepare(&self, shape: &Description, freedom: Freedom) -> Query {
        let n = self.points;
        let view = |flip: Flip, inside_out: bool| {
            let backward = flip.reverses() != inside_out;
            // Backward round a closed outline starts from the same point.
            let order = (0..n).map(|i| match (backward, shape.closed) {
                (false, _) => i,
                (true, true) => (n - i) % n,
                (true, false) => n - 1 - i,
            });
            let (features, positions) = order
                .map(|i| (transformed(shape.features[i], flip, backward), shape.positions[i]))
                .unzip();
            View { flip, inside_out, features, positions }
        };
        Query {
            views: freedom.flips().flat_map(|flip| [view(flip, false), view(flip, true)]).collect(),
            freedom,
            closed: shape.closed,
            size: shape.size,
            self_scores: shape.self_scores,
            coarse: self
                .coarse()
                .zip(shape.coarse.as_ref())
                .map(|(method, shape)| Box::new(method.prepare(shape, freedom))),
        }
    }

    fn score(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        vectorized!(simd => self.score_with(simd, query, targets, scores));
    }

    fn screen(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        let Some((method, query)) = self.coarse().zip(query.coarse.as_ref()) else {
            return self.score(query, targets, scores);
        };
        let targets: Vec<_> =
            targets.iter().filter_map(|target| target.coarse.as_deref()).collect();
        method.score(query, &targets, scores);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        self.coarse().map_or(targets, |_| k.saturating_mul(3).saturating_add(24 + targets / 200))
    }

    fn align(&self, query: &Query, target: &Description) -> Alignment {
        let (view, table) = vectorized!(simd => self.best_view(simd, query, target));
        let found =
            segments(table.view(), self.gaps, [query.closed, target.closed], self.max_segments);
        let stretches = found.into_iter().map(|segment| Stretch {
            score: segment.score,
            pairs: segment
                .pairs
                .iter()
                .map(|&[i, j]| [view.positions[i], target.positions[j]])
                .collect(),
        });
        Alignment {
            flip: view.flip,
            stretches: stretches.collect(),
            perfect: query.perfect(target),
        }
    }
}
