//! Cyclic time warping of two short closed sequences, from every start at once.
//!
//! A path goes once round both sequences, by steps in one or both, and pays for every cell that
//! it visits. The table is stored by antidiagonals, t = i + j. Cells on one do not depend on each
//! other, and their points are contiguous in the target and, backward, in the query, so a vector
//! takes 32 of them with plain loads. Each lane of the recurrence then follows its own start,
//! within [`BAND`] of it. Everything is in integers, so every instruction set gives the same sums.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u8x32};

/// Points in a sequence.
pub const POINTS: usize = 64;

/// The largest size of a channel: differences then fit in a byte.
pub const LARGEST: i8 = 63;

/// Starts are at every other offset; a path reaches the others with its first step.
const STARTS: usize = POINTS / 2;

/// How far a path may stray from its start's offset. A wider band costs more and finds no more.
const BAND: usize = 4;

/// The lanes that a straying path reaches beyond either end of a row.
const MARGIN: usize = BAND / 2;

/// One channel of a closed sequence, continued far enough for the last lane of the last step.
pub type Channel = [i8; POINTS + STARTS + 1];

/// Lane 0 starts this many points before the start of the target.
const LEAD: usize = STARTS / 2;

/// A channel laid out for the target's side, from its value at each point.
pub fn as_target(value: impl Fn(usize) -> i8) -> Channel {
    std::array::from_fn(|at| value((at + POINTS - LEAD) % POINTS))
}

/// The value at a point of a channel that was laid out by [`as_target`].
pub fn value(channel: &Channel, point: usize) -> i8 {
    channel[point + LEAD]
}

/// A channel laid out for the query's side: backward.
pub fn as_query(value: impl Fn(usize) -> i8) -> Channel {
    std::array::from_fn(|at| value((3 * POINTS - 1 + LEAD - at) % POINTS))
}

/// The cost of each pair of points: the L1 distance of their channels, which stops at 255 so
/// that a hidden or broken part costs no more than an unlike one.
pub struct Costs {
    /// At step t, lane l pairs query point t/2 - s with target point (t+1)/2 + s, where
    /// s = l - MARGIN - LEAD + `late`.
    steps: [[u16; STARTS + 2 * MARGIN]; 2 * POINTS],
    late: usize,
}

impl Default for Costs {
    fn default() -> Self {
        Self { steps: [[0; STARTS + 2 * MARGIN]; 2 * POINTS], late: 0 }
    }
}

impl Costs {
    /// The offset of half a lap can start at either end of the lanes; `late` says which. Swapping
    /// the sequences and `late` gives exactly the same cheapest path.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, query: &[Channel], target: &[Channel], late: bool) {
        let late = usize::from(late);
        self.late = late;
        for i in (0..POINTS).step_by(2) {
            // Four steps share five loads.
            let mut sums = [u8x32::splat(simd, 0); 4];
            for (a, b) in query.iter().zip(target) {
                let a = &a[POINTS - 2 - i + late..][..STARTS + 1];
                let b = &b[i + late..];
                let (a0, a1) =
                    (i8x32::from_slice(simd, &a[1..]), i8x32::from_slice(simd, &a[..STARTS]));
                let b0 = i8x32::from_slice(simd, &b[..STARTS]);
                let b1 = i8x32::from_slice(simd, &b[1..=STARTS]);
                let b2 = i8x32::from_slice(simd, &b[2..STARTS + 2]);
                for (sum, apart) in sums.iter_mut().zip([a0 - b0, a0 - b1, a1 - b1, a1 - b2]) {
                    *sum = sum.saturating_add(apart.unsigned_abs());
                }
            }
            for (step, sum) in self.steps[2 * i..][..4].iter_mut().zip(sums) {
                let (low, high) = sum.widen();
                low.store_slice(&mut step[MARGIN..][..STARTS / 2]);
                high.store_slice(&mut step[MARGIN + STARTS / 2..][..STARTS / 2]);
            }
        }
        // Past the last lane lie the first lanes again, half a lap further on.
        let (first, second) = self.steps.split_at_mut(POINTS);
        for (a, b) in first.iter_mut().zip(second) {
            for lane in 0..MARGIN {
                (a[lane], b[lane]) = (b[STARTS + lane], a[STARTS + lane]);
                (a[MARGIN + STARTS + lane], b[MARGIN + STARTS + lane]) =
                    (b[MARGIN + lane], a[MARGIN + lane]);
            }
        }
    }

    /// The recurrence for a vector of starts. `visit` sees each cell's total, by step and by
    /// place in the band, whose middle is the start's own offset. Gives each start's best total.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        start: usize,
        mut visit: impl FnMut(usize, usize, S::u16s),
    ) -> S::u16s {
        let mut totals = [S::u16s::splat(simd, u16::MAX); 2 * BAND + 1];
        totals[BAND - 1..=BAND + 1].fill(S::u16s::splat(simd, 0));
        // Step 0 is the start and the end, and is free: the path then reads the same backward.
        for t in (1..2 * POINTS - 1).step_by(2) {
            self.advance::<S, 1>(simd, &mut totals, t, start, &mut visit);
            self.advance::<S, 0>(simd, &mut totals, t + 1, start, &mut visit);
        }
        self.advance::<S, 1>(simd, &mut totals, 2 * POINTS - 1, start, &mut visit);
        totals[BAND].min(totals[BAND - 1]).min(totals[BAND + 1])
    }

    /// One step, which reaches the places of its own parity.
    #[inline(always)]
    fn advance<S: Simd, const ODD: usize>(
        &self,
        simd: S,
        totals: &mut [S::u16s; 2 * BAND + 1],
        t: usize,
        start: usize,
        visit: &mut impl FnMut(usize, usize, S::u16s),
    ) {
        for shift in 0..BAND + 1 - ODD {
            let place = 2 * shift + ODD;
            let cost = S::u16s::from_slice(simd, &self.steps[t][start + shift..][..S::u16s::LEN]);
            let beside = totals[place.saturating_sub(1)].min(totals[(place + 1).min(2 * BAND)]);
            totals[place] = totals[place].min(beside).saturating_add(cost);
            visit(t, place, totals[place]);
        }
    }

    /// The total of the cheapest path.
    #[inline(always)]
    pub fn cheapest<S: Simd>(&self, simd: S) -> u16 {
        let mut best = S::u16s::splat(simd, u16::MAX);
        for start in (0..STARTS).step_by(S::u16s::LEN) {
            best = best.min(self.walk(
                simd,
                start,
                #[inline(always)]
                |_, _, _| {},
            ));
        }
        best.reduce_min()
    }

    /// The (query, target) pairs of the cheapest path, in order.
    #[inline(always)]
    pub fn path<S: Simd>(&self, simd: S) -> Vec<[usize; 2]> {
        let mut totals = vec![[[u16::MAX; STARTS]; 2 * BAND + 1]; 2 * POINTS];
        let mut ends = [0; STARTS];
        for start in (0..STARTS).step_by(S::u16s::LEN) {
            let lanes = start..start + S::u16s::LEN;
            self.walk(
                simd,
                start,
                #[inline(always)]
                |t, place, total| total.store_slice(&mut totals[t][place][lanes.clone()]),
            )
            .store_slice(&mut ends[lanes.clone()]);
        }
        // Of equal starts, the one nearest to the sequences' own.
        let offset = |lane: usize| (lane + self.late).abs_diff(LEAD);
        let lane = (0..STARTS).min_by_key(|&lane| (ends[lane], offset(lane))).unwrap_or(0);

        let (mut t, mut place) = (2 * POINTS, BAND);
        let mut pairs = Vec::new();
        loop {
            let shift = lane + self.late + place / 2 + POINTS - MARGIN - LEAD;
            pairs.push([(t / 2 + 2 * POINTS - shift) % POINTS, (t.div_ceil(2) + shift) % POINTS]);
            if t <= 2 && place.abs_diff(BAND) <= 1 {
                break;
            }
            let sources = [(t - 2, place), (t - 1, place.wrapping_sub(1)), (t - 1, place + 1)];
            let total = |&(t, place): &(usize, usize)| {
                totals[t].get(place).map_or(u16::MAX, |row| row[lane])
            };
            (t, place) = sources.into_iter().min_by_key(total).unwrap_or((1, BAND));
        }
        pairs.reverse();
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectorized;

    fn wave(point: usize) -> i8 {
        (point * 37 % 101) as i8 - 50
    }

    #[test]
    fn a_rotated_copy_costs_nothing_and_is_paired_point_for_point() {
        for offset in 0..POINTS {
            let target = as_target(|point| wave((point + offset) % POINTS));
            let mut costs = Costs::default();
            let (total, path) = vectorized!(simd => {
                costs.fill(simd, &[as_query(wave)], &[target], offset % 3 == 0);
                (costs.cheapest(simd), costs.path(simd))
            });
            assert_eq!(total, 0);
            assert!(path.iter().filter(|&&[i, j]| i == (j + offset) % POINTS).count() == POINTS);
        }
    }
}
