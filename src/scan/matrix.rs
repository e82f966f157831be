//! Every query against every target.

use std::sync::Arc;

use super::collection::Probe;
use super::{Cancelled, Collection, Runner};
use crate::geometry::Freedom;
use crate::methods::Pass;

/// Batches in one task: enough to repay handing it out, few enough to share out one long row.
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
    // With few queries, smaller tasks keep every thread busy.
    let task = batch * (scores.len() / batch / 64).clamp(1, BATCHES_A_TASK);
    let rows = scores.chunks_mut(width).zip(queries.entries()).enumerate();
    let tasks: Vec<_> = rows
        .flat_map(|(i, (row, query))| {
            let first = if half { i } else { 0 };
            let parts = targets[first..].chunks(task).zip(row[first..].chunks_mut(task));
            // A row prepares its query once, and frees it with its last task.
            let probe = Arc::new(Probe::new(method, query, freedom));
            parts.map(move |part| (probe.clone(), part))
        })
        .collect();
    runner.each(tasks.into_iter(), |(probe, (targets, scores)), ticker| {
        for (targets, scores) in targets.chunks(batch).zip(scores.chunks_mut(batch)) {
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
