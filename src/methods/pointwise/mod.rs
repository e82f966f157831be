//! What global alignment and spectral matching share: evenly spaced points with a descriptor at
//! each, the table of how alike every two of them are, and a screen by sketches.

mod aligner;
mod description;
mod pair;
mod tables;

use std::sync::Arc;

pub use aligner::{Aligner, Sketches, Started};
pub use description::{Description, Descriptor, Sampling};
pub use pair::{Matched, Pair};
pub use tables::Tables;

use super::{Alignment, Method};
use crate::geometry::{Flip, Freedom, InnerPaths, Outline, Point};

/// A way to pair the points of two shapes. That is all it takes to be a [`Method`].
pub trait Pairing: std::fmt::Debug + Send + Sync + 'static {
    /// What a description keeps for this method alone.
    type Extra: Send + Sync + 'static;

    /// Memory that is kept from one pair to the next.
    type Workspace;

    /// The shortlist of a search holds this many for each result, and then these many more, and
    /// one in this many of all the targets.
    const SHORTLIST: [usize; 3];

    /// It also holds every target whose sketch scores within this of the last hit's. More misses
    /// fewer among look-alikes, and scores more of them in full.
    const MARGIN: f32;

    fn sampling(&self) -> &Sampling;

    /// `paths` are there if the descriptor needed them.
    fn extra(&self, points: Vec<Point>, paths: Option<InnerPaths>) -> Self::Extra;

    fn workspace(&self) -> Self::Workspace;

    /// What screens a search.
    fn sketches(&self) -> Sketches;

    /// From 0 to 1, whatever the sizes of the shapes.
    fn similarity(&self, pair: &Pair<Self::Extra>, work: &mut Self::Workspace) -> f32;

    /// The flip and the points that gave the [`similarity`](Self::similarity).
    fn matched(&self, pair: &Pair<Self::Extra>) -> (Flip, Vec<Matched>);

    /// How many pairs take a few hundredths of a second.
    fn pairs_a_batch(&self) -> usize;
}

type Query<T> = (Arc<Description<T>>, Freedom);

fn each_pair<T>(
    (query, freedom): &Query<T>,
    targets: &[&Arc<Description<T>>],
    scores: &mut [f32],
    mut similarity: impl FnMut(&Pair<T>) -> f32,
) {
    for (target, score) in targets.iter().zip(scores) {
        let pair = Pair::new(query, target, *freedom);
        *score = similarity(&pair) * pair.size_factor();
    }
}

impl<P: Pairing> Method for P {
    type Description = Arc<Description<P::Extra>>;
    type Query = Query<P::Extra>;

    fn describe(&self, outline: &Outline) -> Self::Description {
        Arc::new(self.sampling().describe(outline, |points, paths| self.extra(points, paths)))
    }

    fn prepare(&self, description: &Self::Description, freedom: Freedom) -> Self::Query {
        (description.clone(), freedom)
    }

    fn score(&self, query: &Self::Query, targets: &[&Self::Description], scores: &mut [f32]) {
        let mut work = self.workspace();
        each_pair(query, targets, scores, |pair| self.similarity(pair, &mut work));
    }

    fn align(&self, (query, freedom): &Self::Query, target: &Self::Description) -> Alignment {
        let pair = Pair::new(query, target, *freedom);
        let (flip, matched) = self.matched(&pair);
        pair.alignment(flip, matched)
    }

    fn batch(&self) -> usize {
        self.pairs_a_batch().clamp(1, 64)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn screen(&self, query: &Self::Query, targets: &[&Self::Description], scores: &mut [f32]) {
        let mut sketches = self.sketches();
        each_pair(query, targets, scores, |pair| sketches.align(pair).1);
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        let [each, more, one_in] = P::SHORTLIST;
        k.saturating_mul(each).saturating_add(more + targets / one_in)
    }

    fn margin(&self) -> f32 {
        P::MARGIN
    }
}

/// The i-th point of a closed outline that is walked backward from the same start.
#[inline(always)]
pub fn backward(i: usize, points: usize) -> usize {
    if i == 0 { 0 } else { points - i }
}
