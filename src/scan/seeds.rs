//! How well an open curve lies on each of very many closed outlines, from their sketches alone.
//!
//! The curve is tried at a series of lengths. For each, a coarse sweep finds the start, direction
//! and reflection at which it fits best, one start to a lane. That window is then measured cell by
//! cell. The start and the length are only right to a step of the sweep, so whatever sliding or
//! stretching the curve along itself would explain is not counted as a miss (a tangent distance).
//!
//! Points are complex numbers here, so a similarity transform is a factor and a shift.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::{Cancelled, Runner};
use crate::describe::sketch::{CELLS, Sketch, cells};
use crate::geometry::{Outline, Point};
use crate::lanes::{MAX_LANES, load};
use crate::vectorized;

/// The sweep sees a window as the sums of twice this many runs, laid out alike from either end.
const PAIRS: usize = 4;

/// The numbers of cells that the curve is tried at. Closer steps miss less, and each adds to the
/// time. They are even, so that the runs can be alike from either end.
const LENGTHS: [usize; 21] =
    [10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 36, 40, 44, 48, 54, 60, 68, 76, 86];

/// About this many cells of any window can be fitted by chance. A miss is divided by the rest.
const CHANCE_CELLS: usize = 8;

/// The curve itself, its slide and its stretch.
const MOTIONS: usize = 3;

/// The low bits of a sweep's miss give way to the view, and then the start.
const VIEW_BITS: u32 = 2;
const NAME_MASK: i32 = (CELLS.next_power_of_two() << VIEW_BITS) as i32 - 1;

const SKETCHES_A_TASK: usize = 256;

/// The x and the y of some cells, with zeros up to whole vectors.
type Padded = [[f32; CELLS]; 2];

/// A sketch twice round, and a little more, so that no window wraps.
type Laps = [[f32; 2 * CELLS + MAX_LANES]; 2];

/// The curve at one length.
struct Bait {
    length: usize,
    /// Where each run begins, and the last ends.
    bounds: [usize; 2 * PAIRS + 1],
    /// What a shift does to each pair of runs, at norm 1.
    shift: [f32; PAIRS],
    /// The sum and the difference of each pair of the curve's runs: free of shift, at norm 1.
    runs: [[[f32; 2]; PAIRS]; 2],
    /// An orthonormal basis of the motions in each view: bit 0 reverses, bit 1 reflects.
    motions: [[Padded; MOTIONS]; 4],
    /// 1 for each cell of the window.
    inside: [f32; CELLS],
}

impl Bait {
    fn new(curve: &Outline, length: usize) -> Self {
        let points = cells(curve, length);
        let from_end = |run: usize| (run * length + PAIRS - 1) / (2 * PAIRS);
        let bounds: [usize; 2 * PAIRS + 1] =
            from_fn(
                |run| if run <= PAIRS { from_end(run) } else { length - from_end(2 * PAIRS - run) },
            );
        let run = |i: usize| &points[bounds[i]..bounds[i + 1]];
        let [shift, runs] = orthonormal([
            (0..2 * PAIRS).map(|i| Point::new(run(i).len() as f64, 0.0)).collect(),
            (0..2 * PAIRS).map(|i| run(i).iter().copied().sum()).collect(),
        ]);
        let paired = |k: usize, sign: f64| (runs[k] + runs[2 * PAIRS - 1 - k] * sign) / 2.0;

        let slide = |i: usize| {
            let (before, after) = (i.saturating_sub(1), (i + 1).min(length - 1));
            (points[after] - points[before]) / (after - before) as f64
        };
        let [_, motions @ ..] = orthonormal::<{ MOTIONS + 1 }>([
            vec![Point::new(1.0, 0.0); length],
            points.clone(),
            (0..length).map(slide).collect(),
            (0..length).map(|i| slide(i) * (2.0 * i as f64 / length as f64 - 1.0)).collect(),
        ]);
        let seen = |motion: &[Point], view: usize| {
            let mut padded = [[0.0; CELLS]; 2];
            for (i, point) in motion.iter().enumerate() {
                let at = if view & 1 == 0 { i } else { length - 1 - i };
                let y = if view & 2 == 0 { point.y } else { -point.y };
                (padded[0][at], padded[1][at]) = (point.x as f32, y as f32);
            }
            padded
        };
        Self {
            length,
            bounds,
            shift: from_fn(|k| shift[k].x as f32),
            runs: [1.0, -1.0]
                .map(|sign| from_fn(|k| paired(k, sign)).map(|p| [p.x as f32, p.y as f32])),
            motions: from_fn(|view| from_fn(|motion| seen(&motions[motion], view))),
            inside: from_fn(|cell| f32::from(cell < length)),
        }
    }

    /// The start and the view of the window that fits best.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, sums: &Laps) -> (usize, usize) {
        let mut best = S::i32s::splat(simd, i32::MAX);
        let lanes = S::i32s::from_fn(simd, |lane| (lane << VIEW_BITS) as i32);
        for first in (0..CELLS / S::f32s::LEN).map(|vector| vector * S::f32s::LEN) {
            let of_x = self.project(simd, &sums[0][first..]);
            let of_y = self.project(simd, &sums[1][first..]);
            let scale = -(of_x[4] + of_y[4]).max(1e-6).recip();
            let mut least = S::i32s::splat(simd, i32::MAX);
            for reversed in [0, 1] {
                let row = 2 * reversed as usize;
                let (xx, yx, xy, yy) = (of_x[row], of_x[row + 1], of_y[row], of_y[row + 1]);
                for (reflected, real, imaginary) in [(0, xx + yy, xy - yx), (2, xx - yy, xy + yx)] {
                    let explained = real.mul_add(real, imaginary * imaginary);
                    let miss: S::i32s = explained.mul_add(scale, 1.0).bitcast();
                    least = least.min(miss & !NAME_MASK | reversed | reflected);
                }
            }
            best = best.min(least | (lanes + (first << VIEW_BITS) as i32));
        }
        let name = (best.reduce_min() & NAME_MASK) as usize;
        (name >> VIEW_BITS, name & 3)
    }

    /// For one axis of some windows: their products with the curve's x and y, the same with the
    /// curve reversed, and their spread.
    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, sums: &[f32]) -> [S::f32s; 5] {
        let (zero, sums) = (S::f32s::splat(simd, 0.0), &sums[..CELLS + MAX_LANES]);
        let (mut shifted, mut squares, mut products) = (zero, [zero; 2], [[zero; 2]; 2]);
        // The minimum changes nothing, and spares each load its check.
        let mut outer = (load(simd, sums, 0), load(simd, sums, self.bounds[2 * PAIRS].min(CELLS)));
        for k in 0..PAIRS {
            let (from, to) =
                (self.bounds[k + 1].min(CELLS), self.bounds[2 * PAIRS - 1 - k].min(CELLS));
            let inner = (load(simd, sums, from), load(simd, sums, to));
            let (front, back) = (inner.0 - outer.0, outer.1 - inner.1);
            outer = inner;
            shifted = (front + back).mul_add(self.shift[k], shifted);
            for (parity, part) in [(0, front + back), (1, front - back)] {
                let ([x, y], [with_x, with_y]) = (self.runs[parity][k], products[parity]);
                squares[parity] = part.mul_add(part, squares[parity]);
                products[parity] = [part.mul_add(x, with_x), part.mul_add(y, with_y)];
            }
        }
        let ([even, odd], spread) = (products, (squares[0] + squares[1]) * 0.5 - shifted * shifted);
        [even[0] + odd[0], even[1] + odd[1], even[0] - odd[0], even[1] - odd[1], spread]
    }

    /// The share of a window's spread that no motion of the curve explains, for each cell.
    #[inline(always)]
    fn miss<S: Simd>(&self, simd: S, points: &Laps, (start, view): (usize, usize)) -> f32 {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut totals, mut squares, mut products) = ([zero; 2], zero, [[zero; 2]; MOTIONS]);
        // Measured from the window's middle, so that no digits are lost to where it lies.
        let middle = [points[0][start + self.length / 2], points[1][start + self.length / 2]];
        for first in (0..self.length).step_by(S::f32s::LEN) {
            let inside = load(simd, &self.inside, first);
            let x = (load(simd, &points[0], start + first) - middle[0]) * inside;
            let y = (load(simd, &points[1], start + first) - middle[1]) * inside;
            totals = [totals[0] + x, totals[1] + y];
            squares = x.mul_add(x, y.mul_add(y, squares));
            for ([real, imaginary], motion) in products.iter_mut().zip(&self.motions[view]) {
                let (u, v) = (load(simd, &motion[0], first), load(simd, &motion[1], first));
                *real = u.mul_add(x, v.mul_add(y, *real));
                *imaginary = u.mul_add(y, *imaginary - v * x);
            }
        }
        let spread = squares.reduce_sum() - norm::<S>(totals) / self.length as f32;
        let mut explained = 0.0;
        for product in products {
            explained += norm::<S>(product);
        }
        (1.0 - explained / spread.max(1e-9)) / (self.length - CHANCE_CELLS) as f32
    }
}

/// The squared modulus of the sum of the lanes.
#[inline(always)]
fn norm<S: Simd>([real, imaginary]: [S::f32s; 2]) -> f32 {
    real.reduce_sum().powi(2) + imaginary.reduce_sum().powi(2)
}

/// Gram and Schmidt's basis of complex vectors. One that adds nothing new becomes zero.
fn orthonormal<const N: usize>(mut vectors: [Vec<Point>; N]) -> [Vec<Point>; N] {
    let size = |vector: &[Point]| vector.iter().map(|&z| z.dot(z)).sum::<f64>().sqrt();
    for at in 0..N {
        let (basis, rest) = vectors.split_at_mut(at);
        let (before, vector) = (size(&rest[0]), &mut rest[0]);
        for unit in basis {
            let terms = unit.iter().zip(&*vector).map(|(&u, &z)| Point::new(u.dot(z), u.cross(z)));
            let along: Point = terms.sum();
            vector.iter_mut().zip(&*unit).for_each(|(z, u)| *z = *z - u.turned(along));
        }
        let after = size(vector);
        let factor = if after > 1e-6 * before { 1.0 / after } else { 0.0 };
        vector.iter_mut().for_each(|z| *z = *z * factor);
    }
    vectors
}

/// Writes, for each sketch, by how much the open `curve` misses it where it fits best.
pub fn seed_misses(
    curve: &Outline,
    sketches: &[Sketch],
    out: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    let baits: Vec<Bait> = LENGTHS.iter().map(|&length| Bait::new(curve, length)).collect();
    let tasks = sketches.chunks(SKETCHES_A_TASK).zip(out.chunks_mut(SKETCHES_A_TASK));
    runner.each(tasks, |(sketches, out), ticker| {
        let [mut sums, mut points]: [Laps; 2] = [[[0.0; _]; 2]; 2];
        let mut seeds = [(0, 0); LENGTHS.len()];
        vectorized!(simd => for (sketch, out) in sketches.iter().zip(out.iter_mut()) {
            for axis in 0..2 {
                for lap in sums[axis].chunks_mut(CELLS) {
                    lap.copy_from_slice(&sketch[axis][..lap.len()]);
                }
                for (point, pair) in points[axis].iter_mut().zip(sums[axis].windows(2)) {
                    *point = pair[1] - pair[0];
                }
            }
            for (seed, bait) in seeds.iter_mut().zip(&baits) {
                *seed = bait.sweep(simd, &sums);
            }
            *out = f32::MAX;
            for (&seed, bait) in seeds.iter().zip(&baits) {
                *out = out.min(bait.miss(simd, &points, seed));
            }
        });
        ticker.tick(out.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::describe::sketch::sketch;

    fn lobed(lobes: f64, steps: std::ops::Range<u32>) -> Vec<Point> {
        let point = |angle: f64| {
            Point::from_angle(angle)
                * (3.0 + (lobes * angle).sin() * 0.6 + (2.0 * angle + 1.0).cos() * 0.4)
        };
        steps.map(|step| point(f64::from(step) * std::f64::consts::TAU / 400.0)).collect()
    }

    #[test]
    fn an_arc_misses_its_source_least_in_every_view() {
        let sketches =
            [5.0, 4.0, 7.0].map(|lobes| sketch(&Outline::new(&lobed(lobes, 0..400), true)));
        for view in 0..4 {
            let flip = if view & 2 == 0 { 1.0 } else { -1.0 };
            let posed = |p: Point| Point::new(p.x * flip, p.y).turned(Point::new(2.0, 3.0));
            let mut arc: Vec<Point> = lobed(5.0, 310..470).into_iter().map(posed).collect();
            if view & 1 == 1 {
                arc.reverse();
            }
            let (curve, mut misses) = (Outline::new(&arc, false), [0.0; 3]);
            seed_misses(&curve, &sketches, &mut misses, &mut Runner::new(1, &mut |_| true))
                .unwrap();
            assert!(5.0 * misses[0] < misses[1].min(misses[2]), "{view}: {misses:?}");
        }
    }
}
