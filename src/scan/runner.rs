//! Spreading tasks over threads.
//!
//! The calling thread works like the others, and between steps it alone reports progress, since
//! only it can see signals. Each calling thread has a pool of its own, so callers never queue
//! behind each other and there is no lock for a fork to leave held.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often progress is reported and Ctrl-C looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How long an idle thread stays awake. Waking one takes up to a tenth of a short pass, and the
/// passes of a search follow each other this closely. Longer wastes more processor time.
const LINGER: Duration = Duration::from_micros(400);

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
                pool.wanted.store(true, Relaxed);
                pool.threads.in_place_scope(|scope| {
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
                pool.keep_awake(helpers);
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

/// Waits for a short while without going to sleep.
fn linger(mut until: impl FnMut() -> bool) {
    let start = Instant::now();
    while !until() && start.elapsed() < LINGER {
        std::thread::yield_now();
    }
}

struct Pool {
    threads: ThreadPool,
    /// There is work, so lingering must end.
    wanted: Arc<AtomicBool>,
}

impl Pool {
    fn keep_awake(&self, threads: usize) {
        self.wanted.store(false, Relaxed);
        for wanted in vec![self.wanted.clone(); threads] {
            self.threads.spawn(move || linger(|| wanted.load(Relaxed)));
        }
    }
}

/// A pool, and the process whose threads it holds.
struct Owned(u32, Option<Rc<Pool>>);

impl Drop for Owned {
    fn drop(&mut self) {
        // A forked child has none of the pool's threads, and must not try to wake them.
        if self.0 != std::process::id() {
            std::mem::forget(self.1.take());
        }
    }
}

/// This thread's pool, of at least `threads`; none if the system will not start them.
fn pool(threads: usize) -> Option<Rc<Pool>> {
    thread_local!(static POOL: RefCell<Owned> = const { RefCell::new(Owned(0, None)) });
    POOL.with_borrow_mut(|owned| {
        let process = std::process::id();
        let serves = |pool: &Rc<Pool>| pool.threads.current_num_threads() >= threads;
        if owned.0 != process || !owned.1.as_ref().is_some_and(serves) {
            let built = ThreadPoolBuilder::new().num_threads(threads).build().ok();
            let pool = built.map(|threads| Pool { threads, wanted: Arc::default() });
            *owned = Owned(process, pool.map(Rc::new));
        }
        owned.1.clone()
    })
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
