//! Cyclic time warping of two short closed sequences, from every start at once.
//!
//! A path goes once round both sequences, by steps in one or both, and pays for every cell that
//! it visits. The table is stored by antidiagonals, i + j. The points of one are contiguous in the
//! target and, backward, in the query, so vectors take them with plain loads. Its cells do not
//! depend on each other, so each lane of the recurrence follows its own start, within [`BAND`] of
//! it. Everything is in integers, so every instruction set gives the same sums.

use fearless_simd::prelude::*;

use crate::describe::views::POINTS;

/// The largest size of a channel: two differences then fit in a byte, and add without saturating.
pub const LARGEST: i8 = 63;

/// Starts are at every other offset; a path reaches the others with its first step.
const STARTS: usize = POINTS / 2;

/// How far a path may stray from its start's offset. A wider band costs more and finds no more.
const BAND: usize = 4;

/// The lanes that a straying path reaches beyond either end of a row.
const MARGIN: usize = BAND / 2;

/// The first start lies this many points before the target's own.
const LEAD: usize = STARTS / 2;

/// More than any path costs, and still within 16 bits with a whole path added.
const UNREACHED: u16 = u16::MAX / 2;

/// Vectors of costs that are summed together. They share their loads, and stay in registers.
const SUMS: usize = 8;

/// One channel of the target, from the first start on, in one line of the cache.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(align(64))]
pub struct Forward([i8; POINTS]);

/// One channel of the query, backward and twice round.
#[repr(align(64))]
pub struct Backward([[i8; POINTS]; 2]);

impl Forward {
    pub fn new(mut values: [i8; POINTS]) -> Self {
        values.rotate_right(LEAD);
        Self(values)
    }

    pub fn values(mut self) -> [i8; POINTS] {
        self.0.rotate_left(LEAD);
        self.0
    }
}

impl Backward {
    pub fn new(mut values: [i8; POINTS]) -> Self {
        values.reverse();
        values.rotate_right(LEAD + 1);
        Self([values; 2])
    }
}

/// How far a vector of the query's values, from place `i`, is from the target's, from place `j`.
#[inline(always)]
fn apart<S: Simd>(simd: S, a: &Backward, i: usize, b: &Forward, j: usize) -> S::u8s {
    let a = S::i8s::from_slice(simd, &a.0.as_flattened()[i..][..S::i8s::LEN]);
    (a - S::i8s::from_slice(simd, &b.0[j..][..S::i8s::LEN])).abs().bitcast()
}

/// The cost of each pair of points: the L1 distance of their channels, which stops at 255 so
/// that a hidden or broken part costs no more than an unlike one.
#[repr(align(64))]
pub struct Costs {
    /// Row i + j holds the pair (i, j) where a [`Forward`] holds j, and then goes round again.
    /// A spare row lets a load run past the last.
    rows: [[u8; 2 * POINTS]; POINTS + 1],
    late: usize,
}

impl Default for Costs {
    fn default() -> Self {
        Self { rows: [[0; 2 * POINTS]; POINTS + 1], late: 0 }
    }
}

impl Costs {
    /// From an even number of channels. The offset of half a lap can start at either end of the
    /// lanes; `late` says which. Swapping the sequences and `late` gives exactly the same path.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, query: &[Backward], target: &[Forward], late: bool) {
        debug_assert!(query.len().is_multiple_of(2) && query.len() == target.len());
        self.late = usize::from(late);
        let (lanes, parts) = (S::i8s::LEN, POINTS / S::i8s::LEN);
        for first in (0..POINTS).step_by(SUMS / parts) {
            let places = |sum: usize| (first + sum / parts, sum % parts * lanes);
            let mut sums = [S::u8s::splat(simd, 0); SUMS];
            for (a, b) in query.as_chunks::<2>().0.iter().zip(target.as_chunks::<2>().0) {
                for (at, sum) in sums.iter_mut().enumerate() {
                    let (i, j) = places(at);
                    let both = apart(simd, &a[0], i, &b[0], j) + apart(simd, &a[1], i, &b[1], j);
                    *sum = sum.saturating_add(both);
                }
            }
            for (at, sum) in sums.into_iter().enumerate() {
                let (i, j) = places(at);
                for lap in self.rows[(POINTS + j - i) % POINTS].as_chunks_mut::<POINTS>().0 {
                    sum.store_slice(&mut lap[j..][..lanes]);
                }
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
        let mut totals = [S::u16s::splat(simd, UNREACHED); 2 * BAND + 1];
        totals[BAND - 1..=BAND + 1].fill(S::u16s::splat(simd, 0));
        // Step 0 is the start and the end, and is free: the path then reads the same backward.
        for t in (1..2 * POINTS - 1).step_by(2) {
            self.advance::<S, 1>(simd, &mut totals, t, start, &mut visit);
            self.advance::<S, 0>(simd, &mut totals, t + 1, start, &mut visit);
        }
        self.advance::<S, 1>(simd, &mut totals, 2 * POINTS - 1, start, &mut visit);
        totals[BAND].min(totals[BAND - 1]).min(totals[BAND + 1])
    }

    /// One step, which reaches the places of its own parity. Lane l pairs query point t/2 - s with
    /// target point (t+1)/2 + s, where s = l + place/2 + `late` - MARGIN - LEAD.
    #[inline(always)]
    fn advance<S: Simd, const ODD: usize>(
        &self,
        simd: S,
        totals: &mut [S::u16s; 2 * BAND + 1],
        t: usize,
        start: usize,
        visit: &mut impl FnMut(usize, usize, S::u16s),
    ) {
        let first = (t.div_ceil(2) + start + self.late + POINTS - MARGIN) % POINTS;
        let costs = &self.rows.as_flattened()[t % POINTS * 2 * POINTS + first..];
        for shift in 0..BAND + 1 - ODD {
            let place = 2 * shift + ODD;
            let cost = S::u8s::from_slice(simd, &costs[shift..][..S::u8s::LEN]).widen().0;
            let beside = totals[place.saturating_sub(1)].min(totals[(place + 1).min(2 * BAND)]);
            totals[place] = totals[place].min(beside) + cost;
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
    use std::array::from_fn;

    use super::*;
    use crate::vectorized;

    fn wave(point: usize) -> i8 {
        (point * 37 % 101) as i8 - 50
    }

    #[test]
    fn a_rotated_copy_costs_nothing_and_is_paired_point_for_point() {
        for offset in 0..POINTS {
            let query = [(); 2].map(|()| Backward::new(from_fn(wave)));
            let target = [Forward::new(from_fn(|point| wave((point + offset) % POINTS))); 2];
            let mut costs = Costs::default();
            let (total, path) = vectorized!(simd => {
                costs.fill(simd, &query, &target, offset % 3 == 0);
                (costs.cheapest(simd), costs.path(simd))
            });
            assert_eq!(total, 0);
            assert!(path.iter().filter(|&&[i, j]| i == (j + offset) % POINTS).count() == POINTS);
        }
    }
}
