//! The best few targets for one query, in memory that does not grow with their number.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Mutex;

use super::collection::{Entry, Pass, Probe};
use super::{Cancelled, Collection, Runner};
use crate::geometry::Freedom;

pub struct Found {
    /// The best rows and their scores, best first; ties go by id.
    pub hits: Vec<(usize, f32)>,
    /// The score of each row of the sample.
    pub sample: Vec<f32>,
}

/// Finds the best `k` targets, and also scores the rows in `sample`, which must rise.
///
/// Unless `exhaustive`, the method's cheaper pass chooses which other rows get a full score.
pub fn search(
    query: &Entry,
    targets: &Collection,
    freedom: Freedom,
    (k, exhaustive): (usize, bool),
    sample: &[usize],
    runner: &mut Runner,
) -> Result<Found, Cancelled> {
    let count = targets.entries.len();
    let scan = Scan { probe: Probe::new(&*targets.method, query, freedom), targets, sample };
    let shortlist = if exhaustive { count } else { targets.method.shortlist(k, count) };
    // Screening pays only if it spares most of the full scores.
    if shortlist.saturating_add(sample.len()).saturating_mul(2) > count {
        return scan.best(Pass::Score, 0..count, k, runner);
    }
    let others = (0..count).filter(|row| sample.binary_search(row).is_err());
    let screened = scan.best(Pass::Screen, others, shortlist, runner)?;
    let rows = screened.hits.iter().map(|&(row, _)| row).chain(sample.iter().copied());
    scan.best(Pass::Score, rows, k, runner)
}

struct Scan<'a> {
    probe: Probe<'a>,
    targets: &'a Collection,
    sample: &'a [usize],
}

impl Scan<'_> {
    fn best(
        &self,
        pass: Pass,
        mut rows: impl Iterator<Item = usize> + Send,
        k: usize,
        runner: &mut Runner,
    ) -> Result<Found, Cancelled> {
        let (entries, size) = (&self.targets.entries, self.targets.method.batch());
        let most = rows.size_hint().1.unwrap_or(usize::MAX).div_ceil(size);
        let batches = (0..most).map(|_| rows.by_ref().take(size).collect::<Vec<usize>>());
        let kept = Mutex::new((BinaryHeap::new(), vec![0.0; self.sample.len()]));
        runner.each(batches, |batch, ticker| {
            let mut scores = vec![0.0; batch.len()];
            self.probe.run(pass, batch.iter().map(|&row| &entries[row]), &mut scores);
            {
                let (heap, sample) = &mut *kept.lock().map_err(|_| Cancelled)?;
                for (&row, score) in batch.iter().zip(scores) {
                    if let Ok(slot) = self.sample.binary_search(&row) {
                        sample[slot] = score;
                    }
                    let hit = Hit { score, id: &entries[row].id, row };
                    if heap.len() < k {
                        heap.push(hit);
                    } else if let Some(mut worst) = heap.peek_mut().filter(|worst| hit < **worst) {
                        *worst = hit;
                    }
                }
            }
            ticker.tick(batch.len())
        })?;
        let (heap, sample) = kept.into_inner().map_err(|_| Cancelled)?;
        let hits = heap.into_sorted_vec().iter().map(|hit| (hit.row, hit.score)).collect();
        Ok(Found { hits, sample })
    }
}

/// Ordered best first, so that a heap's top is the worst that it holds.
#[derive(PartialEq)]
struct Hit<'a> {
    score: f32,
    id: &'a str,
    row: usize,
}

impl Eq for Hit<'_> {}

impl Ord for Hit<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_id = || (self.id, self.row).cmp(&(other.id, other.row));
        other.score.total_cmp(&self.score).then_with(by_id)
    }
}

impl PartialOrd for Hit<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
