//! The sweep over relative scale, place, direction and reflection, which proposes poses.
//!
//! A *window* is a stretch of an outline, seen as the mean points of a few runs in a row. A few
//! windows of one shape are each held against windows of every length and place on the other, one
//! target to a lane. With points as complex numbers, centred and of norm 1, the squared modulus of
//! two windows' inner product is the share that the best similarity transform explains. Splitting
//! the points into their even and odd parts gives both directions and both reflections from one
//! set of products.

use fearless_simd::prelude::*;

use crate::describe::trace::locate;
use crate::geometry::{Flip, Freedom};
use crate::lanes::Batch;

/// Runs in a window. More tell places apart better, and need a finer sweep.
pub const RUNS: usize = 8;

/// What is left of a window's points once they are centred: the odd parts, then the even.
const MODES: usize = RUNS - 1;

/// Neighbouring windows of one length, of which only the best can become a seed.
const NEIGHBOURS: usize = 16;

/// A partner that explains this share of a bait may be the same stretch, but for the sweep's grid.
const CLOSE: f32 = 0.96;

/// A stretch of a trace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub from: f32,
    pub length: f32,
}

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
}

/// Two windows that look alike.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    /// The bait's window, and its partner.
    pub windows: [Window; 2],
    pub flip: Flip,
    pub backward: bool,
}

/// The traces of one shape a lane.
pub struct Side<S: Simd> {
    pub sums: Batch<S, 2>,
    pub closed: bool,
    /// The unit of each trace's frame, in any unit that both sides share.
    pub size: S::f32s,
}

#[derive(Clone, Copy)]
struct Modes<S: Simd> {
    /// Of norm 1.
    parts: [[S::f32s; 2]; MODES],
    /// The norm that they had.
    size: S::f32s,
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

impl<S: Simd> Side<S> {
    /// The mean points of `count` runs, `stride` apart and each `strides` of that long.
    #[inline(always)]
    fn runs(
        &self,
        (from, stride): (f32, f32),
        strides: usize,
        count: usize,
        to: &mut Vec<[S::f32s; 2]>,
    ) {
        let sums = self.sums.points();
        to.clear();
        for step in 0..count + strides {
            let (i, share) = locate(from + step as f32 * stride, sums.len() - 1, self.closed);
            let (a, b) = (sums[i], sums[i + 1]);
            to.push([(b[0] - a[0]).mul_add(share, a[0]), (b[1] - a[1]).mul_add(share, a[1])]);
        }
        let each = 1.0 / (stride * strides as f32);
        for i in 0..count {
            let (a, b) = (to[i], to[i + strides]);
            to[i] = [(b[0] - a[0]) * each, (b[1] - a[1]) * each];
        }
    }

    /// The window whose runs are every `strides`-th of `runs`.
    #[inline(always)]
    fn modes(&self, simd: S, runs: &[[S::f32s; 2]], strides: usize, to: &mut Modes<S>) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut parts, mut norms) = ([[zero; 2]; MODES], [zero + 1e-12; 2]);
        for axis in 0..2 {
            let mut total = zero;
            for k in 0..RUNS / 2 {
                let (a, b) = (runs[k * strides][axis], runs[(RUNS - 1 - k) * strides][axis]);
                parts[k][axis] = a - b;
                // Helmert's contrasts: an orthonormal basis that leaves out the mean.
                if k > 0 {
                    let contrast = (a + b).mul_sub(k as f32, total);
                    parts[RUNS / 2 + k - 1][axis] = contrast * (1.0 / ((k * k + k) as f32).sqrt());
                }
                total += a + b;
            }
            for part in &parts {
                norms[axis] = part[axis].mul_add(part[axis], norms[axis]);
            }
        }
        let norm = (norms[0] + norms[1]).sqrt();
        let inverse = norm.recip();
        for (to, part) in to.parts.iter_mut().zip(&parts) {
            *to = [part[0] * inverse, part[1] * inverse];
        }
        to.size = norm * self.size;
    }
}

/// The share of one window that the other explains: forward and backward, then both reflected.
#[inline(always)]
fn likeness<S: Simd>(a: &Modes<S>, b: &Modes<S>, freedom: Freedom) -> [S::f32s; 4] {
    let mut products = [[a.size; 4]; 2];
    for (sums, modes) in products.iter_mut().zip([0..RUNS / 2, RUNS / 2..MODES]) {
        for k in modes.clone() {
            for (c, sum) in sums.iter_mut().enumerate() {
                let (a, b) = (a.parts[k][c / 2], b.parts[k][c % 2]);
                *sum = if k == modes.start { a * b } else { a.mul_add(b, *sum) };
            }
        }
    }
    let [odd, even] = products;
    let mut views = [a.size; 4];
    for backward in 0..2 {
        let mut sums = even;
        for c in 0..4 {
            sums[c] = if backward == 0 { even[c] + odd[c] } else { even[c] - odd[c] };
        }
        let [xx, xy, yx, yy] = sums;
        for (view, (real, imaginary)) in [(0, (xx + yy, xy - yx)), (2, (yy - xx, xy + yx))] {
            views[view + backward] = if freedom.rotation {
                real.mul_add(real, imaginary * imaginary)
            } else {
                real * real.abs() * if freedom.opposite_y { -1.0 } else { 1.0 }
            };
        }
    }
    if !freedom.scale {
        let agreement = a.size * b.size * 2.0 / a.size.mul_add(a.size, b.size * b.size);
        for view in &mut views {
            *view *= agreement * agreement;
        }
    }
    views
}

/// For each lane, the seeds of each bait's best partners on the other side.
#[inline(always)]
pub fn sweep<S: Simd>(
    simd: S,
    [baited, swept]: [&Side<S>; 2],
    (baits, grid): (&[Bait], Grid),
    freedom: Freedom,
) -> Vec<Vec<Seed>> {
    let flip = |view: usize| Flip { x: (view >= 2) != freedom.opposite_y, y: freedom.opposite_y };
    let none = S::i32s::splat(simd, 0);
    let blank = Modes::<S> { parts: [[baited.size; 2]; MODES], size: baited.size };
    let (mut runs, mut hooks) = (Vec::new(), Vec::with_capacity(baits.len()));
    for Bait { window, seeds, .. } in baits {
        baited.runs((window.from, window.length / RUNS as f32), 1, RUNS, &mut runs);
        let mut modes = blank;
        baited.modes(simd, &runs, 1, &mut modes);
        hooks.push((modes, Podium::<S>(vec![(none, none); seeds[1]])));
    }

    let span = RUNS * grid.starts;
    let least = baits.iter().map(|bait| bait.lengths[0]).fold(1.0, f32::min);
    let (mut groups, mut partners) = (Vec::new(), [blank; NEIGHBOURS]);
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
        let count = if swept.closed { steps } else { steps - span + 1 };
        swept.runs((0.0, stride), grid.starts, count + span - grid.starts, &mut runs);
        for first in (0..count).step_by(NEIGHBOURS) {
            let partners = &mut partners[..NEIGHBOURS.min(count - first)];
            for (partner, start) in partners.iter_mut().zip(first..) {
                swept.modes(simd, &runs[start..start + span], grid.starts, partner);
            }
            for (bait, (modes, podium)) in baits.iter().zip(&mut hooks) {
                if !takes(bait) {
                    continue;
                }
                let best = if freedom.rotation && freedom.scale {
                    best_neighbour(simd, modes, partners, Freedom::ALL)
                } else {
                    best_neighbour(simd, modes, partners, freedom)
                };
                for view in (0..4).filter(|&view| freedom.mirror || !flip(view).x) {
                    podium.offer(best[view], none + (4 * groups.len() + view) as i32);
                }
            }
            groups.push((first, stride, length));
        }
    }

    let mut found = vec![Vec::new(); S::i32s::LEN];
    for (bait, (_, podium)) in baits.iter().zip(&hooks) {
        for (rank, (keys, names)) in podium.0.iter().enumerate() {
            let bar = if rank < bait.seeds[0] { 0 } else { CLOSE.to_bits() as i32 };
            for (lane, found) in found.iter_mut().enumerate().filter(|&(lane, _)| keys[lane] > bar)
            {
                let (key, name) = (keys[lane] as usize, names[lane] as usize);
                let (first, stride, length) = groups[name / 4];
                let partner = Window { from: (first + key % NEIGHBOURS) as f32 * stride, length };
                let windows = [bait.window, partner];
                found.push(Seed { windows, flip: flip(name % 4), backward: name % 2 == 1 });
            }
        }
    }
    found
}

/// For each view, the bits of the best likeness, with that partner's index as the lowest of them.
#[inline(always)]
fn best_neighbour<S: Simd>(
    simd: S,
    bait: &Modes<S>,
    partners: &[Modes<S>],
    freedom: Freedom,
) -> [S::i32s; 4] {
    let mut best = [S::i32s::splat(simd, 0); 4];
    for (partner, index) in partners.iter().zip(0..) {
        for (best, view) in best.iter_mut().zip(likeness(bait, partner, freedom)) {
            *best = best.max(view.bitcast::<S::i32s>() & -(NEIGHBOURS as i32) | index);
        }
    }
    best
}
