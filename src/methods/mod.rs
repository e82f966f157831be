//! The ways to compare two outlines, behind one trait: describe once, score many, explain one.

mod erased;
mod explanation;
pub mod global;
pub mod join;
pub mod partial;
pub mod pointwise;
pub mod smith_waterman;
pub mod spectral;
pub mod whole;

pub use erased::{AnyMethod, Erased, Pass};
pub use explanation::{Alignment, Explanation, Stretch};

use crate::geometry::{Freedom, Outline, Pose};

pub trait Method: std::fmt::Debug + Send + Sync + 'static {
    /// What is kept of a shape. It is worked out once, and serves on either side of a comparison.
    type Description: Send + Sync + 'static;

    /// A description made ready to be compared with many, in each of [`Freedom::flips`].
    type Query: Send + Sync + 'static;

    fn describe(&self, outline: &Outline) -> Self::Description;

    fn prepare(&self, description: &Self::Description, freedom: Freedom) -> Self::Query;

    /// Writes one score from 0 to 1 for each target. A score depends on its own pair alone.
    fn score(&self, query: &Self::Query, targets: &[&Self::Description], scores: &mut [f32]);

    /// Which points match which, in the alignment that gave the pair its score.
    fn align(&self, query: &Self::Query, target: &Self::Description) -> Alignment;

    /// The pose between the two outlines' own frames, if it is not the one that lays the matched
    /// points of the first closest to the second.
    fn pose(&self, _query: &Self::Query, _target: &Self::Description) -> Option<Pose> {
        None
    }

    /// How many targets [`score`](Self::score) likes at once.
    fn batch(&self) -> usize {
        crate::lanes::MAX_LANES
    }

    /// How many batches it likes together, while there are enough for every thread. Scans are
    /// cancelled between calls, so that many must take well under a second.
    fn batches_at_once(&self) -> usize {
        1
    }

    /// Whether swapping the two shapes leaves the score as it is, which halves an all-pairs scan.
    fn is_symmetric(&self) -> bool {
        false
    }

    /// A cheaper pass, which only has to put the best targets near the top.
    fn screen(&self, query: &Self::Query, targets: &[&Self::Description], scores: &mut [f32]) {
        self.score(query, targets, scores);
    }

    /// Whether the method has a [`sift`](Self::sift) of its own.
    fn sifts(&self) -> bool {
        false
    }

    /// A closer pass over the targets that pass the screen, which estimates the root of each score.
    fn sift(&self, query: &Self::Query, targets: &[&Self::Description], scores: &mut [f32]) {
        self.screen(query, targets, scores);
    }

    /// How many targets the cheaper passes like at once.
    fn screen_batch(&self) -> usize {
        self.batch()
    }

    /// How many of `targets` must pass [`screen`](Self::screen) to hold the best `k`. All of
    /// them, for a method that has no cheaper pass.
    fn shortlist(&self, _k: usize, targets: usize) -> usize {
        targets
    }

    /// How near the `k`-th best any other target must be to pass the screen too. Among look-alikes,
    /// which a screen cannot rank, many are.
    fn margin(&self) -> f32 {
        0.0
    }
}
