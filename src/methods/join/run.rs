//! The best run of a sequence of gains.

use std::ops::Range;

/// The run of a sequence of gains with the highest sum (Kadane), found without a branch: the low
/// bits of each sum count its terms, so that one minimum and one maximum also carry the ends.
#[derive(Default)]
pub struct BestRun {
    sum: i64,
    lowest: i64,
    /// The run's sum, and the sum before it.
    best: (i64, i64),
}

impl BestRun {
    const INDEX_BITS: u32 = 20;

    /// There may be a million gains, each within a million of zero.
    #[inline(always)]
    pub fn push(&mut self, gain: i32) {
        self.sum += (i64::from(gain) << Self::INDEX_BITS) - 1;
        self.lowest = self.lowest.min(self.sum);
        let run = self.sum - self.lowest;
        self.best =
            std::hint::select_unpredictable(run > self.best.0, (run, self.lowest), self.best);
    }

    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        let terms = |sum: i64| (-sum & ((1 << Self::INDEX_BITS) - 1)) as usize;
        terms(self.best.1)..terms(self.best.1) + terms(self.best.0)
    }
}
