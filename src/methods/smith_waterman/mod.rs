//! Partial matching by local alignment (Chen, Feris and Turk, 2008).
//!
//! The score is the best cell of the table, over the geometric mean of the two self-scores.

mod screen;

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::{Alignment, Method, Stretch};
use crate::align::segments::segments;
use crate::align::smith_waterman::{Gaps, best_scores};
use crate::describe::local::{CHANNELS, Feature, Similarity, features, transformed};
use crate::geometry::{Flip, Freedom, Outline, Samples, key_points};
use crate::lanes::{self, Batch};
use crate::vectorized;

/// A mirrored or reversed view must win by this share, so that rounding does not flip a
/// symmetric shape.
const CLEAR_WIN: f32 = 1e-4;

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
    codes: screen::Codes,
}

/// The query as seen flipped one way and walked in one direction.
struct View {
    flip: Flip,
    /// The inside is on the right, which only an open curve on either side allows.
    inside_out: bool,
    features: Vec<Feature>,
    positions: Vec<f64>,
    tables: screen::Tables,
}

pub struct Query {
    views: Vec<View>,
    freedom: Freedom,
    closed: bool,
    size: f64,
    self_scores: [f32; 2],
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

    /// How often the table runs over the query. One closed side is duplicated: the target if it can be.
    fn laps(&self, closed_target: bool) -> usize {
        1 + usize::from(self.closed && !closed_target)
    }
}

/// Gives each target the score of the query's best view. `scan` gets up to `lanes` targets that are
/// all closed or all open, and a function to show their best cells to, for each view.
#[inline(always)]
fn best_of_views(
    query: &Query,
    targets: &[&Description],
    lanes: usize,
    scores: &mut [f32],
    mut scan: impl FnMut(&[&Description], &mut dyn FnMut(&[f32])),
) {
    scores.fill(0.0);
    for closed in [true, false] {
        let alike: Vec<usize> =
            (0..targets.len()).filter(|&t| targets[t].closed == closed).collect();
        for lanes in alike.chunks(lanes) {
            let batch: Vec<&Description> = lanes.iter().map(|&t| targets[t]).collect();
            scan(&batch, &mut |best| {
                for (&t, raw) in lanes.iter().zip(best) {
                    scores[t] = scores[t].max((raw / query.perfect(targets[t])).min(1.0));
                }
            });
        }
    }
}

impl SmithWaterman {
    /// The points that the method compares.
    pub fn sample(&self, outline: &Outline) -> Samples {
        let dense = Samples::dense(outline, self.points, self.smoothing);
        if self.key_points { key_points(&dense, self.points) } else { dense.resampled(self.points) }
    }

    fn similarity(&self, open: bool, freedom: Freedom) -> Similarity {
        let rays = if open { 0 } else { self.similarity.rays };
        Similarity { rays, upright: !freedom.rotation, ..self.similarity }
    }

    /// Shows `found` the best cell for each view, against targets that are all closed or all open.
    #[inline(always)]
    fn scan<'q, S: Simd>(
        &self,
        simd: S,
        query: &'q Query,
        targets: &[&Description],
        mut found: impl FnMut(&'q View, &[f32]),
    ) {
        let closed = targets[0].closed;
        let open = !(closed && query.closed);
        let similarity = self.similarity(open, query.freedom);
        let sequences = targets.iter().map(|target| &target.features[..]);
        let columns =
            similarity.columns(Batch::new(simd, self.points, [1.0; CHANNELS], sequences).points());
        let (rows, laps) = (self.points * query.laps(closed), 1 + usize::from(closed));
        for view in query.views(open) {
            let best = best_scores(
                simd,
                (rows, self.points),
                laps,
                self.gaps,
                #[inline(always)]
                |i, row| similarity.fill(simd, &view.features[i % self.points], &columns, row),
            );
            found(view, best.as_slice());
        }
    }

    #[inline(always)]
    fn score_with<S: Simd>(
        &self,
        simd: S,
        query: &Query,
        targets: &[&Description],
        scores: &mut [f32],
    ) {
        best_of_views(
            query,
            targets,
            S::f32s::LEN,
            scores,
            #[inline(always)]
            |batch, found| {
                self.scan(simd, query, batch, |_, best| found(best));
            },
        );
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
        let columns = similarity.columns(Batch::repeated(simd, &target.features).points());
        let mut row = vec![S::f32s::splat(simd, 0.0); self.points];
        let mut table = Array2::zeros((self.points, self.points));
        for (feature, mut cells) in view.features.iter().zip(table.rows_mut()) {
            similarity.fill(simd, feature, &columns, &mut row);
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
        let samples = self.sample(outline);
        let features = features(&samples, self.similarity.rays);
        let self_score = |open| self.similarity(open, Freedom::ALL).self_score(&features);
        Description {
            self_scores: [false, true].map(self_score),
            codes: screen::Codes::new(&features, samples.closed),
            features,
            positions: samples.positions,
            closed: samples.closed,
            size: outline.size(),
        }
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
            View { flip, inside_out, features, positions, tables: Default::default() }
        };
        Query {
            views: freedom.flips().flat_map(|flip| [view(flip, false), view(flip, true)]).collect(),
            freedom,
            closed: shape.closed,
            size: shape.size,
            self_scores: shape.self_scores,
        }
    }

    fn score(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        vectorized!(simd => self.score_with(simd, query, targets, scores));
    }

    fn screen(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        self.roots(0, query, targets, scores);
    }

    fn sifts(&self) -> bool {
        true
    }

    fn sift(&self, query: &Query, targets: &[&Description], scores: &mut [f32]) {
        self.roots(1, query, targets, scores);
    }

    fn batch(&self) -> usize {
        lanes::width()
    }

    fn screen_batch(&self) -> usize {
        lanes::width() * size_of::<f32>()
    }

    fn shortlist(&self, k: usize, _targets: usize) -> usize {
        k.saturating_add(screen::FEWEST_SPARE)
    }

    fn margin(&self) -> f32 {
        screen::MARGIN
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
