//! The sweep over relative scale, place, direction and reflection, which proposes poses.
//!
//! A few windows of one shape, the *baits*, are each held against windows of every length and
//! place on the other, one target to a lane.

use fearless_simd::prelude::*;

use super::windows::{CLOSED_RUNS, Modes, OPEN_RUNS, Side, VIEWS, Window};
use crate::geometry::{Flip, Freedom};

/// A partner that explains this share of a bait may be the same stretch, but for the sweep's grid.
const CLOSE: f32 = 0.96;

/// The low bits of a likeness give way to its window's index in its group. There are more than
/// that needs, so that among equal partners, as on a straight edge, rounding does not choose.
const INDEX_MASK: i32 = 255;

/// A window that looks for partners.
#[derive(Clone, Copy, Debug)]
pub struct Bait {
    pub window: Window,
    /// The least and the most length of a partner.
    pub lengths: [f32; 2],
    /// How many partners become seeds, and how many do if they are [`CLOSE`].
    pub seeds: [usize; 2],
}

/// How finely partners are tried.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Starts within one run.
    pub starts: usize,
    /// From each length to the next.
    pub ratio: f32,
    /// Of this many neighbours of one length, only the best can become a seed. It is odd.
    pub group: usize,
}

/// Two windows that look alike.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub lane: usize,
    /// The bait's window, and its partner.
    pub windows: [Window; 2],
    /// Between the traces.
    pub flip: Flip,
    pub backward: bool,
    pub likeness: f32,
}

/// The best few partners of one bait in each lane, best first: how alike, and which.
struct Podium<S: Simd>(Vec<(S::i32s, S::i32s)>);

impl<S: Simd> Podium<S> {
    #[inline(always)]
    fn offer(&mut self, mut key: S::i32s, mut name: S::i32s) {
        if self.0.last().is_some_and(
            #[inline(always)]
            |last| key.simd_gt(last.0).any_true(),
        ) {
            for place in &mut self.0 {
                let wins = key.simd_gt(place.0);
                (place.0, key) = (key.max(place.0), key.min(place.0));
                (place.1, name) = (wins.select(name, place.1), wins.select(place.1, name));
            }
        }
    }
}

/// The shapes whose windows are baits, those that are swept, and what may be done to them.
pub struct Sweep<'a, S: Simd> {
    pub baited: &'a Side<S>,
    pub swept: &'a Side<S>,
    pub freedom: Freedom,
}

impl<S: Simd> Sweep<'_, S> {
    /// The seeds of each bait's best partners, in every lane.
    pub fn seeds(&self, simd: S, baits: &[Bait], grid: Grid) -> Vec<Seed> {
        if self.baited.closed {
            simd.vectorize(
                #[inline(always)]
                || self.run::<CLOSED_RUNS, true>(simd, baits, grid),
            )
        } else {
            simd.vectorize(
                #[inline(always)]
                || self.run::<OPEN_RUNS, false>(simd, baits, grid),
            )
        }
    }

    /// The seeds that lay all of one closed trace on all of the other. Both start where the shape
    /// says, so one of these is exact for a copy, even if no part of it would fix a pose.
    pub fn laps(&self) -> Vec<Seed> {
        let windows = [Window { middle: 0.0, length: 1.0 }; 2];
        let mut seeds = Vec::new();
        for view in 0..VIEWS {
            let lanes = (0..self.lanes()).filter(|&lane| self.allows(view)[lane] != 0);
            seeds.extend(lanes.map(|lane| self.seed(lane, windows, view, f32::MAX)));
        }
        seeds
    }

    #[inline(always)]
    fn run<const RUNS: usize, const CLOSED: bool>(
        &self,
        simd: S,
        baits: &[Bait],
        grid: Grid,
    ) -> Vec<Seed> {
        let Self { baited, swept, freedom } = *self;
        let (none, blank) = (S::i32s::splat(simd, 0), Modes::<S, RUNS>::blank(simd));
        let (mut runs, mut hooks) = (Vec::new(), Vec::with_capacity(baits.len()));
        for Bait { window: Window { middle, length }, seeds, .. } in baits {
            baited.runs((middle - length / 2.0, length / RUNS as f32), 1, RUNS, &mut runs);
            let mut modes = blank;
            modes.set(simd, &runs, 1);
            hooks.push((modes, Podium::<S>(vec![(none, none); seeds[1]])));
        }

        let (span, allowed) = (RUNS * grid.starts, [self.allows(0), self.allows(2)]);
        let least = baits.iter().map(|bait| bait.lengths[0]).fold(1.0, f32::min);
        let (mut groups, mut partners) = (Vec::new(), vec![blank; grid.group]);
        let finer =
            |&steps: &usize| Some(((steps as f32 * grid.ratio).round() as usize).max(steps + 1));
        for steps in std::iter::successors(Some(span), finer) {
            let (stride, length) = (1.0 / steps as f32, span as f32 / steps as f32);
            let takes = |bait: &Bait| (bait.lengths[0]..=bait.lengths[1]).contains(&length);
            if length < least {
                break;
            } else if !baits.iter().any(takes) {
                continue;
            }
            // Round a closed trace, windows and their groups lie alike to either side of its
            // start. So it matters little which way a nearly symmetric shape is taken to face.
            let count = if swept.closed { steps | 1 } else { steps - span + 1 };
            let from = if swept.closed { -((count / 2 + span / 2) as f32) * stride } else { 0.0 };
            let spare = (count.div_ceil(grid.group) | 1) * grid.group - count;
            swept.runs((from, stride), grid.starts, count + span - grid.starts, &mut runs);
            let mut next = 0;
            for end in (grid.group - spare / 2..count + grid.group).step_by(grid.group) {
                let first = std::mem::replace(&mut next, end.min(count));
                let partners = &mut partners[..next - first];
                for (partner, start) in partners.iter_mut().zip(first..) {
                    partner.set(simd, &runs[start..start + span], grid.starts);
                }
                for (_, (modes, podium)) in
                    baits.iter().zip(&mut hooks).filter(|(bait, _)| takes(bait))
                {
                    let best = if freedom.rotation && freedom.scale {
                        best_of(simd, modes, partners, Freedom::ALL)
                    } else {
                        best_of(simd, modes, partners, freedom)
                    };
                    // Of two closed outlines, views 1 and 2 would lay an inside on an outside.
                    for view in 0..VIEWS {
                        if !CLOSED || view % 3 == 0 {
                            let name = none + (VIEWS * groups.len() + view) as i32;
                            podium.offer(best[view] & allowed[view / 2], name);
                        }
                    }
                }
                groups.push((from + (first + span / 2) as f32 * stride, stride, length));
            }
        }

        let mut found = Vec::with_capacity(baits.len() * S::i32s::LEN);
        for (bait, (_, podium)) in baits.iter().zip(&hooks) {
            for (rank, (keys, names)) in podium.0.iter().enumerate() {
                let bar = if rank < bait.seeds[0] { 0 } else { CLOSE.to_bits() as i32 };
                for lane in (0..self.lanes()).filter(|&lane| keys[lane] > bar) {
                    let (key, name) = (keys[lane], names[lane] as usize);
                    let (first, stride, length) = groups[name / VIEWS];
                    let partner =
                        Window { middle: first + (key & INDEX_MASK) as f32 * stride, length };
                    let likeness = f32::from_bits(key as u32);
                    found.push(self.seed(lane, [bait.window, partner], name % VIEWS, likeness));
                }
            }
        }
        found
    }

    fn seed(&self, lane: usize, windows: [Window; 2], view: usize, likeness: f32) -> Seed {
        Seed { lane, windows, flip: self.flip(view), backward: view % 2 == 1, likeness }
    }

    fn flip(&self, view: usize) -> Flip {
        Flip { x: (view >= 2) != self.freedom.opposite_y, y: self.freedom.opposite_y }
    }

    /// All bits are set in the lanes where a view mirrors the shapes only if that is allowed.
    #[inline(always)]
    fn allows(&self, view: usize) -> S::i32s {
        let mirrors = self.baited.flipped ^ self.swept.flipped ^ -i32::from(self.flip(view).x);
        !mirrors | -i32::from(self.freedom.mirror)
    }

    fn lanes(&self) -> usize {
        self.baited.shapes.max(self.swept.shapes)
    }
}

/// For each view, the bits of the best likeness, with that partner's index as the lowest of them.
#[inline(always)]
fn best_of<S: Simd, const RUNS: usize>(
    simd: S,
    bait: &Modes<S, RUNS>,
    partners: &[Modes<S, RUNS>],
    freedom: Freedom,
) -> [S::i32s; VIEWS] {
    // Rounding may take a perfect likeness to either side of 1.
    let perfect = 1.0_f32.to_bits() as i32 - INDEX_MASK - 1;
    let mut best = [S::i32s::splat(simd, 0); VIEWS];
    for (partner, index) in partners.iter().zip(0..) {
        for (best, view) in best.iter_mut().zip(bait.likeness(partner, freedom)) {
            *best = best.max(view.bitcast::<S::i32s>().min(perfect) & !INDEX_MASK | index);
        }
    }
    best
}
