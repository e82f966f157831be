//! How well two assignments agree: the affinity matrix A (Egozi, Keller and Guterman).
//!
//! ```text
//! A[(i,i'), (j,j')] = exp(-(D_S(i,j) - D_Q(i',j'))^2 / sigma)
//! ```
//!
//! A is 0 if the two share a point, or break serialization: their offsets i' - i and j' - j
//! must differ by less than a limit. With candidates in the order of their offsets, A is a band.
//!
//! The solver only has to rank candidates, so its A is in bytes: 32 candidates a vector, with the
//! exponential as a table of 16 steps. The score of the chosen ones is worked out apart, in floats.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u8x16, u8x32, u16x32};
use ndarray::{Array1, ArrayView1};

use super::candidates::{Candidates, offset, wrapped};
use super::distances::{Geometry, STEPS, STEPS_A_WIDTH};
use super::eigen::dot;
use crate::lanes::{Aligned, transposed, zipped};
use crate::vectorized;

/// Candidates in one vector.
const LANES: usize = 32;

/// Points in one transposed tile.
const TILE: usize = LANES / 2;

/// An affinity of 1. Two of them side by side are a positive 16-bit number.
const FULL: u8 = i8::MAX as u8;

/// The most points that a shape may have.
const MOST_POINTS: usize = (u16::MAX as usize + 1) / LANES;

/// A vector of bytes for each point, found by its first byte. Every 16-bit place is in bounds.
type Table = Aligned<[u8; (MOST_POINTS + 1) * LANES]>;

/// Those that one vector of candidates may agree with. The ranges may run into a second lap.
struct Band {
    offsets: Range<usize>,
    candidates: Range<usize>,
    /// The offsets that every one of the vector may agree with.
    shared: Range<usize>,
}

impl Band {
    fn new(vector: &[[usize; 2]], all: &Candidates, limit: usize) -> Self {
        let (Candidates { pairs, firsts }, n) = (all, all.points());
        let [first, last] = [vector[0], vector[vector.len() - 1]].map(|pair| offset(pair, n));
        let lowest = (first + n + 1 - limit) % n;
        let end = lowest + (last - first + 2 * limit - 1).min(n);
        let beyond = if end <= n { firsts[end] } else { pairs.len() + firsts[end - n] };
        let shared = lowest + last - first..lowest + 2 * limit - 1;
        Self { offsets: lowest..end, candidates: firsts[lowest]..beyond, shared }
    }

    fn cells(&self) -> usize {
        self.candidates.len().div_ceil(2)
    }
}

/// The band of A. Its memory is kept from one pair of shapes to the next.
pub struct Affinity {
    bell: [u8; STEPS],
    bands: Vec<Band>,
    /// Two candidates of a band against one vector: two lanes of the first, then of the second.
    cells: Vec<Aligned<[i16; LANES]>>,
    /// For one vector: the steps from each row's point, and from each column's, and whether each
    /// offset is near enough.
    tables: Box<[Table; 3]>,
}

impl Default for Affinity {
    fn default() -> Self {
        let tables = vec![Aligned([0; _]); 3].try_into().ok().expect("there are three");
        Self { bell: bell(), bands: vec![], cells: vec![], tables }
    }
}

impl Affinity {
    pub fn fill(&mut self, candidates: &Candidates, geometry: Geometry) {
        let band = |vector| Band::new(vector, candidates, geometry.limit);
        self.bands = candidates.pairs.chunks(LANES).map(band).collect();
        let cells = self.bands.iter().map(Band::cells).sum();
        if self.cells.len() < cells {
            // Freed first, since growing would hold both for a moment.
            self.cells = Vec::new();
            self.cells.resize(cells, Aligned::default());
        }
        vectorized!(simd => self.fill_with(simd, candidates, geometry));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, candidates: &Candidates, geometry: Geometry) {
        let (pairs, n) = (&candidates.pairs, candidates.points());
        let bell = u8x32::block_splat(u8x16::load_array(simd, self.bell));
        let short = |&[row, column]: &[usize; 2]| {
            [geometry.order[row], column, offset([row, column], n)].map(|at| at as u16)
        };
        let points: Vec<[u16; 3]> = pairs.iter().map(short).collect();
        // Twice over, since a band may run past the last offset into the first.
        let mut laps = points.repeat(2);
        laps.as_flattened_mut().iter_mut().for_each(|place| *place *= LANES as u16);

        let (height, mut unfilled) = (n.next_multiple_of(TILE), &mut self.cells[..]);
        for (vector, band) in points.chunks(LANES).zip(&self.bands) {
            let [rows, columns, serial] =
                self.tables.each_mut().map(|table| &mut table.0.as_chunks_mut().0[..height]);
            let mut fields = [[0; LANES]; 3];
            for lane in 0..LANES {
                [fields[0][lane], fields[1][lane], fields[2][lane]] =
                    vector[lane.min(vector.len() - 1)];
            }
            gather(simd, &geometry.distances[0].steps, &fields[0], 0, rows);
            gather(simd, &geometry.distances[1].steps, &fields[1], u8::MAX, columns);
            let offsets = u16x32::load_array(simd, fields[2]);
            for other in band.offsets.clone() {
                let at = wrapped(other, n);
                serial[at] = if band.shared.contains(&other) {
                    [u8::MAX; LANES]
                } else {
                    near(offsets, at as u16, n as u16, geometry.limit as u16)
                };
            }

            let (twos, odd) = laps[band.candidates.clone()].as_chunks::<2>();
            let cells;
            (cells, unfilled) = unfilled.split_at_mut(band.cells());
            let tables = &*self.tables;
            for (slot, [first, second]) in cells.iter_mut().zip(twos) {
                *slot = cell(line(bell, tables, first), line(bell, tables, second));
            }
            if let [last] = odd {
                cells[twos.len()] = cell(line(bell, tables, last), u8x32::splat(simd, 0));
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
        let most = f64::from(i32::MAX) / 256.0 / (x.len() as f64).sqrt();
        let scale = most.min(f64::from(i16::MAX)) / dot(x, x).sqrt().max(1e-100);
        let mut whole = vec![0; 2 * x.len() + 1];
        for (whole, x) in whole.iter_mut().zip(x) {
            // Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits.
            *whole = (x * scale + 1.5 * (1_u64 << 52) as f64).to_bits() as u16;
        }
        whole.copy_within(..x.len(), x.len());

        let (mut product, mut cells) = (vec![0.0; self.bands.len() * LANES], &self.cells[..]);
        let unit = 1.0 / (f64::from(FULL) * scale);
        for (band, product) in self.bands.iter().zip(product.chunks_exact_mut(LANES)) {
            let (first, count) = (band.candidates.start, band.cells());
            // Two lanes are multiplied as one number, and the upper alone, which is then taken
            // out again. That is cheaper than parting them.
            let [mut both, mut upper] = [i32x16::splat(simd, 0); 2];
            for (cell, two) in cells[..count].iter().zip(whole[first..].as_chunks::<2>().0) {
                let two: i16x32<S> =
                    i32x16::splat(simd, i32::from(two[0]) | i32::from(two[1]) << 16).bitcast();
                let cell = i16x32::load_array_ref(simd, &cell.0);
                both += cell.pairwise_dot_product(two);
                upper += (cell >> 8).pairwise_dot_product(two);
            }
            cells = &cells[count..];
            let (low, high) = (both - (upper << 8)).interleave(upper);
            // Zipping left the second and third quarters of the lanes in each other's place.
            let ((a, c), (b, d)) = (low.split(), high.split());
            let sums = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
            for (product, &sum) in product.iter_mut().zip(sums.as_flattened()) {
                *product = f64::from(sum) * unit;
            }
        }
        product.truncate(x.len());
        product.into()
    }
}

/// The affinity at each step of difference. The last stands for all beyond.
fn bell() -> [u8; STEPS] {
    let bell = |step: usize| (-(step as f32 / STEPS_A_WIDTH).powi(2)).exp() * f32::from(FULL);
    std::array::from_fn(|step| if step + 1 < STEPS { bell(step).round() as u8 } else { 0 })
}

/// Fills `table[i]` with the steps from point i to each lane's point, or with `own`.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    steps: &[u8],
    points: &[u16; LANES],
    own: u8,
    table: &mut [[u8; LANES]],
) {
    let (steps, tiles_a_row) = (steps.as_chunks::<TILE>().0, table.len() / TILE);
    let mut rows = [&steps[..0]; LANES];
    for (row, &point) in rows.iter_mut().zip(points) {
        *row = &steps[usize::from(point) * tiles_a_row..][..tiles_a_row];
    }
    for (at, slots) in (0..tiles_a_row).zip(table.chunks_exact_mut(TILE)) {
        let mut tiles = [u8x32::splat(simd, 0); TILE];
        for (k, line) in tiles.iter_mut().enumerate() {
            let left = u8x16::load_array_ref(simd, &rows[k][at]);
            *line = left.combine(u8x16::load_array_ref(simd, &rows[k + TILE][at]));
        }
        for (slot, line) in slots.iter_mut().zip(&transposed::<S, 1, TILE>(tiles)) {
            line.store_array(slot);
        }
    }
    for (lane, &point) in points.iter().enumerate() {
        table[usize::from(point)][lane] = own;
    }
}

/// All ones where an offset is less than `limit` from the `other`, round `points` points.
#[inline(always)]
fn near<S: Simd>(offsets: u16x32<S>, other: u16, points: u16, limit: u16) -> [u8; LANES] {
    let (simd, apart) = (offsets.simd, offsets.max(other) - offsets.min(other));
    let near = apart.min(u16x32::splat(simd, points) - apart).simd_lt(limit);
    let (low, high) = near.select(u16x32::splat(simd, 255), u16x32::splat(simd, 0)).split();
    low.relaxed_narrow(high).to_array()
}

/// One candidate against a vector of them, from that vector's tables.
#[inline(always)]
fn line<S: Simd>(bell: u8x32<S>, tables: &[Table; 3], candidate: &[u16; 3]) -> u8x32<S> {
    let row = u8x32::from_slice(bell.simd, &tables[0].0[usize::from(candidate[0])..][..LANES]);
    let column = u8x32::from_slice(bell.simd, &tables[1].0[usize::from(candidate[1])..][..LANES]);
    let serial = u8x32::from_slice(bell.simd, &tables[2].0[usize::from(candidate[2])..][..LANES]);
    let steps = (row.max(column) - row.min(column)).min(STEPS as u8 - 1);
    bell.swizzle_dyn_within_blocks(steps) & serial
}

#[inline(always)]
fn cell<S: Simd>(first: u8x32<S>, second: u8x32<S>) -> Aligned<[i16; LANES]> {
    let [low, high] = zipped::<S, 2>(first, second);
    Aligned(low.combine(high).bitcast::<i16x32<S>>().to_array())
}
