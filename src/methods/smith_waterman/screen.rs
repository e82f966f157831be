//! The cheaper passes of a search: [rough alignments](crate::align::rough) at two resolutions.

use std::sync::OnceLock;

use fearless_simd::prelude::*;

use super::{Description, Query, SmithWaterman, best_of_views};
use crate::align::rough::{Coded, Packed, Table};
use crate::describe::codes::{self, CODES, HEADING};
use crate::describe::local::Feature;
use crate::vectorized;

/// The points of each pass, if the method has as many. More leave fewer targets for the next pass,
/// at a cost that grows with their square.
const POINTS: [usize; 2] = [64, 192];

/// The error of a pass grows with the root of the score. Targets pass the first if their root is
/// this near the last hit's: more is slower, and misses a hit more rarely.
pub const MARGIN: f32 = 0.2;

/// This many more targets than hits get the full score. They show how far the second pass errs.
pub const FEWEST_SPARE: usize = 16;

/// The most that a pair of points can earn counts as this many units. More would cut off what an
/// unlike pair loses, which must fit in a byte.
const UNITS: f32 = 64.0;

/// The one gap cost is that of a gap after this many others.
const MEAN_RUN: f32 = 0.5;

/// A target, for each pass.
pub struct Codes([Vec<Packed>; 2]);

impl Codes {
    pub fn new(features: &[Feature], closed: bool) -> Self {
        let packed = |point: &[u8; CODES]| Packed::new(point);
        Self(POINTS.map(|most| codes::codes(features, closed, most).iter().map(packed).collect()))
    }
}

/// A view of the query, for each pass: with distances across, and without. Few are ever needed.
#[derive(Default)]
pub struct Tables([[OnceLock<Vec<[Table; CODES]>>; 2]; 2]);

impl SmithWaterman {
    /// The root of each score, roughly.
    pub(super) fn roots(
        &self,
        pass: usize,
        query: &Query,
        targets: &[&Description],
        scores: &mut [f32],
    ) {
        vectorized!(simd => self.estimate(simd, pass, query, targets, scores));
        scores.iter_mut().for_each(|score| *score = score.sqrt());
    }

    #[inline(always)]
    fn estimate<S: Simd>(
        &self,
        simd: S,
        pass: usize,
        query: &Query,
        targets: &[&Description],
        scores: &mut [f32],
    ) {
        best_of_views(
            query,
            targets,
            S::u8s::LEN,
            scores,
            #[inline(always)]
            |batch, found| {
                if query.freedom.rotation {
                    self.scan_roughly::<S, HEADING>(simd, pass, query, batch, found);
                } else {
                    self.scan_roughly::<S, CODES>(simd, pass, query, batch, found);
                }
            },
        );
    }

    /// As [`scan`](Self::scan), from the first `C` codes.
    #[inline(always)]
    fn scan_roughly<S: Simd, const C: usize>(
        &self,
        simd: S,
        pass: usize,
        query: &Query,
        targets: &[&Description],
        found: &mut dyn FnMut(&[f32]),
    ) {
        let closed = targets[0].closed;
        let open = !(closed && query.closed);
        let similarity = self.similarity(open, query.freedom);
        let unit = similarity.c_ta.max(similarity.c_das) / UNITS;
        let gap = (self.gaps.gap * (1.0 + self.gaps.growth).powf(MEAN_RUN) / unit).round() as u16;
        let sequences: Vec<_> = targets.iter().map(|target| &target.codes.0[pass][..]).collect();
        let coded = Coded::<S, C>::new(simd, &sequences);
        for view in query.views(open) {
            let tables = view.tables.0[pass][usize::from(open)].get_or_init(|| {
                codes::tables(&view.features, query.closed, POINTS[pass], similarity, unit)
            });
            let rows = tables.iter().cycle().take(tables.len() * query.laps(closed));
            let worth = unit * self.points as f32 / tables.len() as f32;
            let best = coded.best_scores(simd, rows, gap, closed);
            found(&best.map(|units| f32::from(units) * worth).collect::<Vec<_>>());
        }
    }
}
