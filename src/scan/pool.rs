//! The threads that help a caller.
//!
//! Each calling thread has a pool of its own, so callers never queue behind each other and there is
//! no lock for a fork to leave held.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// How long an idle thread stays awake. Waking one takes up to a tenth of a short pass, and the
/// passes of a search follow each other this closely. Longer wastes more processor time.
const LINGER: Duration = Duration::from_micros(400);

/// Waits for a short while without going to sleep.
pub fn linger(mut until: impl FnMut() -> bool) {
    let start = Instant::now();
    while !until() && start.elapsed() < LINGER {
        std::thread::yield_now();
    }
}

pub struct Pool {
    threads: ThreadPool,
    /// There is work, so lingering must end.
    wanted: Arc<AtomicBool>,
}

impl Pool {
    /// Runs `work` on this thread, waits for what it spawns, and keeps that many `threads` awake.
    pub fn scope<'s>(&self, threads: usize, work: impl FnOnce(&Scope<'s>)) {
        self.wanted.store(true, Relaxed);
        self.threads.in_place_scope(work);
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
pub fn pool(threads: usize) -> Option<Rc<Pool>> {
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
