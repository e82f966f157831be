//! Every query against every target.

use std::sync::Arc;

use super::collection::Probe;
use super::{Cancelled, Collection, Runner};
use crate::geometry::Freedom;
use crate::methods::Pass;

/// Batches in one task: enough to repay handing it out, few enough to even out their costs.
const BATCHES_A_TASK: usize = 32;

/// Fills `scores`, a row for each query. With no `targets`, the queries are compared with each other.
pub fn matrix(
    queries: &Collection,
    targets: Option<&Collection>,
    (freedom, pass): (Freedom, Pass),
    scores: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    let method = &*queries.method;
    let half = targets.is_none() && method.is_symmetric();
    let targets = targets.unwrap_or(queries).entries();
    let (width, batch) = (targets.len(), method.batch(pass));
    if scores.is_empty() {
        return Ok(());
    }
    let mut left = if half { width * (width + 1) / 2 } else { scores.len() };
    let mut tasks = Vec::new();
    for (i, (row, query)) in scores.chunks_mut(width).zip(queries.entries()).enumerate() {
        let first = if half { i } else { 0 };
        let (mut targets, mut row) = (&targets[first..], &mut row[first..]);
        // A row prepares its query once, and frees it with its last task.
        let probe = Arc::new(Probe::new(method, query, freedom));
        while !row.is_empty() {
            let batches = runner.fair_share(left.div_ceil(batch)).clamp(1, BATCHES_A_TASK);
            let count = row.len().min(batch * batches);
            tasks.push((probe.clone(), &targets[..count], row.split_off_mut(..count).unwrap()));
            (targets, left) = (&targets[count..], left - count);
        }
    }
    let call = batch * method.batches_at_once();
    runner.each(tasks.into_iter(), |(probe, targets, scores), ticker| {
        for (targets, scores) in targets.chunks(call).zip(scores.chunks_mut(call)) {
            probe.run(pass, targets, scores);
            ticker.tick(targets.len() * (1 + usize::from(half)))?;
        }
        Ok(())
    })?;
    if half {
        reflect(scores, width);
    }
    Ok(())
}

/// Copies the upper triangle onto the lower, in tiles that stay in the cache.
fn reflect(scores: &mut [f32], n: usize) {
    const TILE: usize = 32;
    for left in (0..n).step_by(TILE) {
        for i in left..n {
            for j in left..i.min(left + TILE) {
                scores[i * n + j] = scores[j * n + i];
            }
        }
    }
}
