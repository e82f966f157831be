//! How well two assignments agree: the affinity matrix A (Egozi, Keller and Guterman).
//!
//! ```text
//! A[(i,i'), (j,j')] = exp(-(D_S(i,j) - D_Q(i',j'))^2 / sigma)
//! ```
//!
//! D is twice the square root of a distance over the shape's mean, where the paper has the distance
//! itself. Near the mean the two change alike, but here a long distance may change more than a short one.
//!
//! A is 0 if the two share a point, or break serialization: their offsets i' - i and j' - j
//! must differ by less than a limit. With candidates in the order of their offsets, A is a band.
//!
//! The solver only has to rank candidates, so its A is in bytes: 32 candidates a vector, with the
//! exponential as a table of 16 steps. The score of the chosen ones, [`agreement`], is in floats.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u8x16, u8x32, u16x16, u16x32};
use ndarray::{Array1, ArrayView1, ArrayView2};

use super::candidates::{Candidates, offset};
use crate::describe::contexts::mean_of_pairs;
use crate::vectorized;

/// Candidates in one vector.
const LANES: usize = 32;

/// Points in one transposed tile, and steps in the table of the exponential.
const TILE: usize = 16;

/// Steps in the square root of sigma. The table then ends where the affinity is under 2%.
const STEPS_A_WIDTH: f32 = 7.5;

/// Distances keep this far from both ends of a byte, which mark a point's distance to itself.
const MARGIN: u8 = TILE as u8;

/// D between every two of a shape's points, in 256ths of a step.
#[derive(Clone)]
pub struct Distances {
    stride: usize,
    cells: Vec<u16>,
}

impl Distances {
    pub fn new(distances: ArrayView2<f32>, sigma: f32) -> Self {
        let stride = distances.ncols().next_multiple_of(TILE);
        let (unit, step) = (1.0 / mean_of_pairs(distances), 256.0 * STEPS_A_WIDTH / sigma.sqrt());
        let [least, most] = [MARGIN, u8::MAX - MARGIN].map(|level| 256.0 * f32::from(level));
        let mut cells = vec![0; distances.nrows() * stride];
        for (cells, row) in cells.chunks_exact_mut(stride).zip(distances.rows()) {
            for (cell, distance) in
                cells.iter_mut().zip(row.as_slice().expect("rows are contiguous"))
            {
                *cell = (least + 2.0 * (distance * unit).sqrt() * step + 0.5).min(most) as u16;
            }
        }
        Self { stride, cells }
    }

    #[inline(always)]
    fn row(&self, point: usize) -> &[u16] {
        &self.cells[point * self.stride..][..self.stride]
    }

    /// Fills `table[i][lane]` with the steps from point i to that lane's point, or with `own`.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, points: &[u16; LANES], own: u8, table: &mut [[u8; LANES]]) {
        for (half, points) in points.chunks_exact(TILE).enumerate() {
            for (at, rows) in table.chunks_exact_mut(TILE).enumerate() {
                let mut tile = [u8x16::splat(simd, 0); TILE];
                for (line, &point) in tile.iter_mut().zip(points) {
                    let fine = &self.cells[usize::from(point) * self.stride + at * TILE..][..TILE];
                    let (low, high) = (u16x16::from_slice(simd, fine) >> 8).split();
                    *line = low.relaxed_narrow(high);
                }
                let tile = shuffled(shuffled(shuffled(shuffled(tile))));
                for (row, line) in rows.iter_mut().zip(&tile) {
                    line.store_slice(&mut row[half * TILE..][..TILE]);
                }
            }
        }
        for (lane, &point) in points.iter().enumerate() {
            table[usize::from(point)][lane] = own;
        }
    }
}

/// A perfect shuffle of the lines. Four of them transpose a tile.
#[inline(always)]
fn shuffled<S: Simd>(tile: [u8x16<S>; TILE]) -> [u8x16<S>; TILE] {
    let mut out = tile;
    for k in 0..TILE / 2 {
        (out[2 * k], out[2 * k + 1]) = tile[k].interleave(tile[k + TILE / 2]);
    }
    out
}

/// Two shapes as the affinity sees them.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    /// Of the rows' shape, and of the columns'.
    pub distances: [&'a Distances; 2],
    /// The point that each row stands for.
    pub order: &'a [usize],
    /// Offsets must differ by less than this.
    pub limit: usize,
}

/// The band of A. Its memory is kept from one pair of shapes to the next.
#[derive(Default)]
pub struct Affinity {
    /// For each vector of candidates: the first candidate of its band, and its number of `cells`.
    bands: Vec<(usize, usize)>,
    /// Two candidates of a band against one vector, interleaved.
    cells: Vec<[u8; 2 * LANES]>,
}

impl Affinity {
    pub fn fill(&mut self, candidates: &Candidates, geometry: Geometry) {
        vectorized!(simd => self.fill_with(simd, candidates, geometry));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, candidates: &Candidates, geometry: Geometry) {
        let (Candidates { pairs, firsts }, n) = (candidates, candidates.points());
        let bell = |step: usize| (-(step as f32 / STEPS_A_WIDTH).powi(2)).exp();
        let level = |step| if step + 1 < TILE { (255.0 * bell(step)).round() as u8 } else { 0 };
        let bell = u8x32::block_splat(u8x16::from_fn(simd, level));
        // Twice over, since a band may run past the last offset into the first.
        let short = |&[row, column]: &[usize; 2]| {
            [geometry.order[row] as u16, column as u16, offset([row, column], n) as u16]
        };
        let mut laps: Vec<[u16; 3]> = pairs.iter().map(short).collect();
        laps.extend_from_within(..);

        let blank = vec![[0; LANES]; geometry.distances[0].stride];
        let [mut rows, mut columns, mut serial] = [blank.clone(), blank.clone(), blank];
        self.bands.clear();
        self.cells.clear();
        for vector in laps[..pairs.len()].chunks(LANES) {
            let mut fields = [[0; LANES]; 3];
            for lane in 0..LANES {
                [fields[0][lane], fields[1][lane], fields[2][lane]] =
                    vector[lane.min(vector.len() - 1)];
            }
            geometry.distances[0].gather(simd, &fields[0], 0, &mut rows);
            geometry.distances[1].gather(simd, &fields[1], u8::MAX, &mut columns);

            let (first, last) = (usize::from(fields[2][0]), usize::from(fields[2][LANES - 1]));
            let lowest = (first + n + 1 - geometry.limit) % n;
            let span = (last - first + 2 * geometry.limit - 1).min(n);
            let offsets = u16x32::load_array(simd, fields[2]);
            for other in (lowest..n).chain(0..lowest).take(span) {
                let apart = offsets.max(other as u16) - offsets.min(other as u16);
                let near =
                    apart.min(u16x32::splat(simd, n as u16) - apart).simd_lt(geometry.limit as u16);
                let (low, high) =
                    near.select(u16x32::splat(simd, 255), u16x32::splat(simd, 0)).split();
                low.relaxed_narrow(high).store_array(&mut serial[other]);
            }
            let end = lowest + span;
            let band = &laps[firsts[lowest]..if end <= n {
                firsts[end]
            } else {
                pairs.len() + firsts[end - n]
            }];

            let tables = [&rows[..], &columns[..], &serial[..]];
            let filled = self.cells.len();
            self.bands.push((firsts[lowest], band.len().div_ceil(2)));
            self.cells.resize(filled + band.len().div_ceil(2), [0; 2 * LANES]);
            for (cell, two) in self.cells[filled..].iter_mut().zip(band.chunks(2)) {
                let second = if let Some(second) = two.get(1) {
                    line(bell, tables, second)
                } else {
                    u8x32::splat(simd, 0)
                };
                let (low, high) = line(bell, tables, &two[0]).interleave(second);
                low.combine(high).store_array(cell);
            }
        }
    }

    /// A x.
    pub fn times(&self, x: ArrayView1<f64>) -> Array1<f64> {
        vectorized!(simd => self.times_with(simd, x.as_slice().expect("vectors are contiguous")))
    }

    #[inline(always)]
    fn times_with<S: Simd>(&self, simd: S, x: &[f64]) -> Array1<f64> {
        // As many digits as fit 16 bits, and leave each row's sum within 32.
        let length = ArrayView1::from(x).dot(&ArrayView1::from(x)).sqrt().max(1e-100);
        let scale =
            f64::from(i16::MAX).min(f64::from(i32::MAX) / 512.0 / (x.len() as f64).sqrt()) / length;
        // Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits.
        let mut whole: Vec<u16> =
            x.iter().map(|x| (x * scale + 1.5 * (1_u64 << 52) as f64).to_bits() as u16).collect();
        whole.extend_from_within(..);
        whole.push(0);

        let (mut product, mut cells) =
            (Vec::with_capacity(self.bands.len() * LANES), &self.cells[..]);
        for &(first, count) in &self.bands {
            let mut sums = [i32x16::splat(simd, 0); 2];
            for (cell, two) in cells[..count].iter().zip(whole[first..].chunks_exact(2)) {
                let two: i16x32<S> =
                    i32x16::splat(simd, i32::from(two[0]) | i32::from(two[1]) << 16).bitcast();
                for (sum, half) in sums.iter_mut().zip(cell.chunks_exact(LANES)) {
                    let (low, high) = u8x32::from_slice(simd, half).widen();
                    *sum += low.combine(high).bitcast::<i16x32<S>>().pairwise_dot_product(two);
                }
            }
            cells = &cells[count..];
            let unit = 1.0 / (255.0 * scale);
            for sum in &sums {
                product.extend(sum.as_slice().iter().map(|&sum| f64::from(sum) * unit));
            }
        }
        product.truncate(x.len());
        product.into()
    }
}

/// One candidate against a vector of them, from that vector's tables.
#[inline(always)]
fn line<S: Simd>(bell: u8x32<S>, tables: [&[[u8; LANES]]; 3], candidate: &[u16; 3]) -> u8x32<S> {
    let row = u8x32::load_array_ref(bell.simd, &tables[0][usize::from(candidate[0])]);
    let column = u8x32::load_array_ref(bell.simd, &tables[1][usize::from(candidate[1])]);
    let serial = u8x32::load_array_ref(bell.simd, &tables[2][usize::from(candidate[2])]);
    bell.swizzle_dyn_within_blocks((row.max(column) - row.min(column)).min(TILE as u8 - 1)) & serial
}

/// Each pair's share of x'Ax, where x holds the `weights` of `pairs` that have no point in common.
pub fn agreement(pairs: &[[usize; 2]], weights: &[f32], geometry: Geometry) -> Vec<f32> {
    vectorized!(simd => agreement_with(simd, pairs, weights, geometry))
}

#[inline(always)]
fn agreement_with<S: Simd>(
    simd: S,
    pairs: &[[usize; 2]],
    weights: &[f32],
    geometry: Geometry,
) -> Vec<f32> {
    let (n, padded) = (geometry.order.len(), pairs.len().next_multiple_of(TILE));
    let points: Vec<_> = pairs.iter().map(|&[row, column]| [geometry.order[row], column]).collect();
    let mut offsets: Vec<f32> = pairs.iter().map(|&pair| offset(pair, n) as f32).collect();
    offsets.resize(padded, 0.0);
    // Only the pairs before the one in hand have a weight yet, so each two meet once.
    let [mut earlier, mut shares] = [(); 2].map(|()| vec![0.0_f32; padded]);
    let mut apart = vec![0_i32; padded];
    for (a, (&[row, column], &weight)) in points.iter().zip(weights).enumerate() {
        let (from_row, from_column) =
            (geometry.distances[0].row(row), geometry.distances[1].row(column));
        for (apart, &[row, column]) in apart.iter_mut().zip(&points[..a]) {
            *apart = i32::from(from_row[row]) - i32::from(from_column[column]);
        }
        let mut total = f32x16::splat(simd, 0.0);
        for at in (0..a).step_by(TILE) {
            let widths = i32x16::from_slice(simd, &apart[at..at + TILE]).to_float::<f32x16<S>>()
                * (1.0 / (256.0 * STEPS_A_WIDTH));
            // exp(-u) is (1 - u / 256)^256 to a thousandth. Its floor keeps clear of slow subnormals.
            let mut bell = (widths * widths * (-1.0 / 256.0) + 1.0).max(0.9);
            for _ in 0..8 {
                bell = bell * bell;
            }
            let drift = (f32x16::from_slice(simd, &offsets[at..at + TILE]) - offsets[a]).abs();
            let serial = drift.min(-drift + n as f32).simd_lt(geometry.limit as f32);
            let terms = serial.select(
                bell * f32x16::from_slice(simd, &earlier[at..at + TILE]) * weight,
                f32x16::splat(simd, 0.0),
            );
            (f32x16::from_slice(simd, &shares[at..at + TILE]) + terms)
                .store_slice(&mut shares[at..at + TILE]);
            total += terms;
        }
        (earlier[a], shares[a]) = (weight, total.reduce_sum());
    }
    shares.truncate(pairs.len());
    shares
}
