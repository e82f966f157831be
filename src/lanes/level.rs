//! The instruction set, chosen at run time.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

/// Position in [`supported`] of the level in use: 0, the best, unless a test forces another.
static CHOSEN: AtomicUsize = AtomicUsize::new(0);

/// What this processor can run, best first. No lock is taken, so a fork cannot leave one held.
fn supported() -> impl Iterator<Item = (&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [("neon", Some(best))];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let levels = [("portable", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?)))
}

fn chosen() -> (&'static str, Level) {
    supported().nth(CHOSEN.load(Ordering::Relaxed)).expect("only supported levels are chosen")
}

/// The instruction set that kernels run on.
pub fn level() -> Level {
    chosen().1
}

/// The name of [`level`].
pub fn level_name() -> &'static str {
    chosen().0
}

/// The names of the instruction sets that this processor has, best first.
pub fn available_levels() -> Vec<&'static str> {
    supported().map(|(name, _)| name).collect()
}

/// Makes the whole process use the named instruction set, if the processor has it.
pub fn force_level(name: &str) -> bool {
    let position = supported().position(|(known, _)| known == name);
    position.inspect(|&at| CHOSEN.store(at, Ordering::Relaxed)).is_some()
}
