//! Spreading tasks over threads.
//!
//! The calling thread works like the others, and between steps it alone reports progress, since
//! only it can see signals.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use super::pool::{linger, pool};

/// How often progress is reported and Ctrl-C looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The caller asked to stop.
#[derive(Debug, PartialEq)]
pub struct Cancelled;

/// Told how many steps are done, it answers whether to go on.
type Poll<'a> = &'a mut (dyn FnMut(usize) -> bool + 'a);

pub struct Runner<'a> {
    threads: usize,
    poll: Poll<'a>,
    done: AtomicUsize,
}

/// A task's line to the caller.
pub struct Ticker<'a> {
    done: &'a AtomicUsize,
    stopped: &'a AtomicBool,
    caller: Option<(Poll<'a>, Instant)>,
}

impl Ticker<'_> {
    /// Counts finished steps, and fails if the run was cancelled.
    pub fn tick(&mut self, steps: usize) -> Result<(), Cancelled> {
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        if let Some((poll, last)) = &mut self.caller
            && last.elapsed() >= POLL_INTERVAL
            && !self.stopped.load(Relaxed)
        {
            self.stopped.store(!poll(done), Relaxed);
            *last = Instant::now();
        }
        if self.stopped.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

impl<'a> Runner<'a> {
    pub fn new(threads: usize, poll: Poll<'a>) -> Self {
        Self { threads: threads.max(1), poll, done: AtomicUsize::new(0) }
    }

    /// How much of the work that is `left` the next task may take, so that threads end together.
    pub fn fair_share(&self, left: usize) -> usize {
        left / (2 * self.threads - 1)
    }

    /// Runs `work` on each task. It must tick often, which is also how it learns of a cancel.
    pub fn each<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T, &mut Ticker) -> Result<(), Cancelled> + Sync,
    ) -> Result<(), Cancelled> {
        let helpers = self.threads.min(tasks.size_hint().1.unwrap_or(usize::MAX)).saturating_sub(1);
        let queue = Mutex::new(tasks);
        let (done, stopped) = (&self.done, &AtomicBool::new(false));
        let drain = &|ticker: &mut Ticker| {
            let next = || queue.lock().ok()?.next();
            while next().is_some_and(|task| work(task, ticker).is_ok()) {}
        };
        let mut caller = Ticker { done, stopped, caller: Some((&mut *self.poll, Instant::now())) };
        match (helpers > 0).then(|| pool(self.threads - 1)).flatten() {
            None => drain(&mut caller),
            Some(pool) => {
                pool.scope(helpers, |scope| {
                    let (working, finished) = mpsc::channel::<()>();
                    for working in vec![working; helpers] {
                        scope.spawn(move |_| {
                            drain(&mut Ticker { done, stopped, caller: None });
                            drop(working);
                        });
                    }
                    drain(&mut caller);
                    linger(|| finished.try_recv() == Err(TryRecvError::Disconnected));
                    while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                        let _ = caller.tick(0);
                    }
                });
            }
        }
        caller.tick(0)
    }

    /// `work` of each item, in order, counting a step for each.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        self.each(items.iter().zip(&mut results), |(item, result), ticker| {
            *result = Some(work(item));
            ticker.tick(1)
        })?;
        Ok(results.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order() {
        let items: Vec<usize> = (0..1000).collect();
        let doubled = Runner::new(3, &mut |_| true).map(&items, |item| item * 2);
        assert_eq!(doubled, Ok((0..2000).step_by(2).collect()));
    }

    #[test]
    fn an_endless_run_stops_when_told() {
        let outcome = Runner::new(2, &mut |_| false).each(0_u64.., |_, ticker| ticker.tick(1));
        assert_eq!(outcome, Err(Cancelled));
    }
}
