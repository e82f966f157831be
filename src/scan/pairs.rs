//! Some pairs of one collection, for a method that gains nothing from batches.

use std::slice;

use super::collection::Probe;
use super::{Cancelled, Collection, Runner};
use crate::geometry::Freedom;
use crate::methods::Pass;

/// The score of each pair of rows.
pub fn pairs(
    shapes: &Collection,
    pairs: &[[usize; 2]],
    freedom: Freedom,
    runner: &mut Runner,
) -> Result<Vec<f32>, Cancelled> {
    runner.map(pairs, |&[query, target]| {
        let mut score = 0.0;
        let probe = Probe::new(&*shapes.method, &shapes.entries()[query], freedom);
        probe.run(Pass::Score, &shapes.entries()[target..=target], slice::from_mut(&mut score));
        score
    })
}
