//! Shape contexts: from each point, a histogram of the others by log distance and by direction
//! (Belongie, Malik and Puzicha, 2002), and their inner-distance form (Ling and Jacobs, 2007).
//!
//! Distances are over their mean. Directions run from the inward normal, so the mirror image of
//! a histogram is each ring of it backward. Binning is soft: a point is shared among the four
//! nearest bins, so a histogram changes smoothly with the shape.

use std::f32::consts::{PI, TAU};

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};

use crate::geometry::{InnerPaths, Point};
use crate::lanes::{MAX_LANES, atan2, load, log2, store};
use crate::vectorized;

/// The layout of a histogram: bin `ring * angles + sector`.
#[derive(Clone, Copy, Debug)]
pub struct Bins {
    pub rings: usize,
    pub angles: usize,
    /// The middles of the first and the last ring, in mean distances. Points beyond count there.
    pub reach: [f32; 2],
}

impl Bins {
    /// Spans the distances at which most points of an outline lie.
    pub const REACH: [f32; 2] = [0.125, 2.0];

    pub const fn new(rings: usize, angles: usize) -> Self {
        Self { rings, angles, reach: Self::REACH }
    }

    pub const fn count(self) -> usize {
        self.rings * self.angles
    }

    /// Where a bin goes when the shape is mirrored, and walked backward to keep its inside left.
    pub const fn mirrored(self, bin: usize) -> usize {
        bin - bin % self.angles + (self.angles - 1 - bin % self.angles)
    }
}

/// A row for each point, which sums to 1. `tangents` are unit vectors with the inside on their left.
pub fn shape_contexts(points: &[Point], tangents: &[Point], bins: Bins) -> Array2<f32> {
    contexts(points, tangents, None, bins)
}

/// As [`shape_contexts`]. With `paths`, a point lies as far away as the path to it is long, in the
/// direction in which that sets out.
pub fn contexts(
    points: &[Point],
    tangents: &[Point],
    paths: Option<&InnerPaths>,
    bins: Bins,
) -> Array2<f32> {
    let (n, padded) = (points.len(), points.len().next_multiple_of(MAX_LANES));
    let [mut xs, mut ys, mut squares, mut sectors, mut straight] =
        [(); 5].map(|()| vec![0.0; padded]);
    for ((x, y), point) in xs.iter_mut().zip(&mut ys).zip(points) {
        (*x, *y) = (point.x as f32, point.y as f32);
    }
    let mean = match paths {
        Some(paths) => mean_of_pairs(paths.lengths.view()),
        None => mean_distance(&xs[..n], &ys[..n]),
    };
    let mut binning = Binning::new(bins, n, mean);
    let mut contexts = Array2::zeros((n, bins.count()));
    vectorized!(simd => for (i, context) in contexts.rows_mut().into_iter().enumerate() {
        polar(simd, [&xs, &ys], i, tangents[i], bins, [&mut squares, &mut sectors]);
        if let Some(InnerPaths { lengths, hops }) = paths {
            std::mem::swap(&mut sectors, &mut straight);
            let (hops, straight) = (hops.as_slice().expect("tables are contiguous"), &straight[..]);
            for (sector, toward) in sectors.iter_mut().zip(hops.chunks_exact(n)) {
                *sector = straight[usize::from(toward[i])];
            }
            let lengths = lengths.row(i).to_slice().expect("rows are contiguous");
            for (square, length) in squares.iter_mut().zip(lengths) {
                *square = length * length;
            }
        }
        binning.place(simd, &mut squares, &sectors);
        binning.sum(simd, i, context.into_slice().expect("rows are contiguous"));
    });
    contexts
}

/// Stands in for a length of zero where one is divided by.
const TINY: f32 = 1e-12;

/// The mean of a table of distances, without its diagonal.
pub fn mean_of_pairs(distances: ArrayView2<f32>) -> f32 {
    let total: f64 = distances.rows().into_iter().map(|row| f64::from(row.sum())).sum();
    (total as f32 / (distances.len() - distances.nrows()) as f32).max(TINY)
}

fn mean_distance(xs: &[f32], ys: &[f32]) -> f32 {
    let n = xs.len();
    let mut sums = vec![0.0_f32; n];
    vectorized!(_ => {
        for (i, (x, y)) in xs.iter().zip(ys).enumerate() {
            // Whole vectors, by running on into pairs that count for nothing.
            let end = i.next_multiple_of(MAX_LANES).min(n);
            for (j, ((sum, u), v)) in sums[..end].iter_mut().zip(xs).zip(ys).enumerate() {
                let distance = ((u - x) * (u - x) + (v - y) * (v - y)).sqrt();
                *sum += if (j as u32) < i as u32 { distance } else { 0.0 };
            }
        }
    });
    (2.0 * sums.iter().sum::<f32>() / (n * (n - 1)) as f32).max(TINY)
}

/// Every point's squared distance from point i, and its direction in sectors: k in the middle of
/// the one before the k-th.
#[inline(always)]
fn polar<S: Simd>(
    simd: S,
    [xs, ys]: [&[f32]; 2],
    i: usize,
    tangent: Point,
    bins: Bins,
    [squares, sectors]: [&mut [f32]; 2],
) {
    let (along_x, along_y) = (tangent.x as f32, tangent.y as f32);
    for at in (0..xs.len()).step_by(S::f32s::LEN) {
        let (x, y) = (load(simd, xs, at) - xs[i], load(simd, ys, at) - ys[i]);
        store::<S>(x * along_x + y * along_y, sectors, at);
        store::<S>(y * along_x - x * along_y, squares, at);
    }
    // In a second loop, since the processor overlaps more turns of a short one.
    let (lanes, per_radian) = (S::f32s::LEN, bins.angles as f32 / TAU);
    for (sectors, squares) in sectors.chunks_exact_mut(lanes).zip(squares.chunks_exact_mut(lanes)) {
        let (ahead, inward) = (load(simd, sectors, 0), load(simd, squares, 0));
        ((atan2::<S>(ahead, inward) + PI) * per_radian + 0.5).store_slice(sectors);
        ahead.mul_add(ahead, inward * inward).store_slice(squares);
    }
}

/// Makes one histogram after another. A *cell* lies between the middles of four bins, so a point
/// adds to one cell, in one instruction, and each bin then collects from the cells round it.
struct Binning {
    bins: Bins,
    points: usize,
    /// A ring is the logarithm of a squared distance, less the first, times the second.
    scale: [f32; 2],
    /// Each point's cell, and its shares of the bins: inward and before, inward and after,
    /// outward and before, outward and after.
    places: Vec<i32>,
    shares: Vec<[f32; 4]>,
    /// An empty ring, the others, and a spare cell for what does not count.
    cells: Vec<[f32; 4]>,
}

impl Binning {
    fn new(bins: Bins, points: usize, mean_distance: f32) -> Self {
        let [first, last] = bins.reach.map(|reach| 2.0 * (reach * mean_distance).log2());
        let padded = points.next_multiple_of(MAX_LANES);
        Self {
            bins,
            points,
            scale: [first, (bins.rings - 1) as f32 / (last - first)],
            places: vec![0; padded],
            shares: vec![[0.0; 4]; padded],
            cells: vec![[0.0; 4]; bins.angles + bins.count() + 1],
        }
    }

    /// Leaves `squares` as their logarithms.
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, squares: &mut [f32], sectors: &[f32]) {
        let (lanes, [first, per_octave]) = (S::f32s::LEN, self.scale);
        let (last_ring, angles) = ((self.bins.rings - 1) as f32, self.bins.angles as f32);
        for squares in squares.chunks_exact_mut(lanes) {
            log2::<S>(load(simd, squares, 0)).store_slice(squares);
        }
        let given = squares.chunks_exact(lanes).zip(sectors.chunks_exact(lanes));
        let shares = self.shares.as_flattened_mut().chunks_exact_mut(4 * lanes);
        let placed = self.places.chunks_exact_mut(lanes).zip(shares);
        for ((octaves, sectors), (places, shares)) in given.zip(placed) {
            let (octave, sector) = (load(simd, octaves, 0), load(simd, sectors, 0));
            let ring = ((octave - first) * per_octave).max(0.0).min(last_ring);
            let (whole_ring, whole_sector) = (ring.floor(), sector.floor());
            let wrapped = whole_sector.simd_lt(angles).select(whole_sector + angles, whole_sector);
            (whole_ring * angles + wrapped).to_int::<S::i32s>().store_slice(places);

            let (outward, after) = (ring - whole_ring, sector - whole_sector);
            let (inward, before) = (-outward + 1.0, -after + 1.0);
            let befores = (inward * before).interleave(outward * before);
            let afters = (inward * after).interleave(outward * after);
            let ((a, b), (c, d)) = (befores.0.interleave(afters.0), befores.1.interleave(afters.1));
            for (k, &four) in [a, b, c, d].iter().enumerate() {
                store::<S>(four, shares, k * lanes);
            }
        }
    }

    /// The histogram of the points last placed, but for the `own` point.
    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, own: usize, context: &mut [f32]) {
        let (cells, angles) = (&mut self.cells[..], self.bins.angles);
        let (quarter, spare) = (self.points.div_ceil(4), cells.len() as i32 - 1);
        self.places[own] = spare;
        self.places[self.points..].fill(spare);
        cells.fill([0.0; 4]);
        // Neighbours share a cell, and would wait on each other's sums: take distant points in turn.
        let part = |k: usize| self.places[k * quarter..].iter().zip(&self.shares[k * quarter..]);
        for ((a, b), (c, d)) in part(0).zip(part(1)).zip(part(2).zip(part(3))).take(quarter) {
            for (&place, shares) in [a, b, c, d] {
                let cell = &mut cells[place as usize];
                *cell = (f32x4::load_array(simd, *cell) + f32x4::load_array(simd, *shares)).into();
            }
        }
        let weight = 1.0 / (self.points - 1) as f32;
        for (ring, bins) in context.chunks_exact_mut(angles).enumerate() {
            let (inner, outer) = cells[ring * angles..][..2 * angles].split_at(angles);
            let mut before = outer[0][0] + inner[0][2];
            for ((bin, inner), outer) in bins.iter_mut().zip(inner).zip(outer).rev() {
                *bin = (before + (outer[1] + inner[3])) * weight;
                before = outer[0] + inner[2];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Outline, Samples};

    fn egg(flip: f64) -> Samples {
        let point = |t: f64| {
            Point::new(flip * (2.0 * t.cos() + 0.3 * t.sin()), t.sin() + 0.1 * (2.0 * t).cos())
        };
        let points: Vec<_> = (0..300).map(|i| point(f64::from(i) * 0.0209)).collect();
        Samples::new(&Outline::new(&points, true), 50, 0.0)
    }

    #[test]
    fn a_mirror_image_has_the_mirrored_bins() {
        let bins = Bins::new(5, 12);
        let [plain, mirrored] =
            [egg(1.0), egg(-1.0)].map(|egg| shape_contexts(&egg.points, &egg.tangents(), bins));
        for ((i, bin), share) in plain.indexed_iter() {
            assert!((share - mirrored[[(50 - i) % 50, bins.mirrored(bin)]]).abs() < 1e-4);
        }
        assert!(plain.rows().into_iter().all(|row| (row.sum() - 1.0).abs() < 1e-4));
    }

    #[test]
    fn in_a_convex_shape_the_inner_context_is_the_plain_one() {
        let (egg, bins) = (egg(1.0), Bins::new(8, 12));
        let (points, tangents) = (&egg.points, &egg.tangents());
        let inner = contexts(points, tangents, Some(&InnerPaths::new(points)), bins);
        assert!((inner - shape_contexts(points, tangents, bins)).iter().all(|d| d.abs() < 1e-4));
    }
}
