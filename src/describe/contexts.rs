//! Shape contexts: from each point, a histogram of the others by log distance and by direction
//! (Belongie, Malik and Puzicha, 2002), and their inner-distance form (Ling and Jacobs, 2007).
//!
//! Distances are over their mean. Directions run from the inward normal, so the mirror image of
//! a histogram is each ring of it backward. Binning is soft: a point is shared among the four
//! nearest bins, so a histogram changes smoothly with the shape.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;
use ndarray::{Array2, ArrayView2};

use crate::geometry::{InnerPaths, Point};
use crate::lanes::{MAX_LANES, atan2, log2};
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
    let [xs, ys] = coordinates(points);
    let unit = 1.0 / mean_distance(&xs[..points.len()], &ys[..points.len()]);
    vectorized!(simd => histograms(simd, tangents, bins, #[inline(always)] |i, to_x, to_y| {
        for (to, from) in [(to_x, &xs), (to_y, &ys)] {
            let origin = from[i];
            to.iter_mut().zip(from).for_each(|(to, from)| *to = (from - origin) * unit);
        }
    }))
}

/// As [`shape_contexts`], with each inner path's length and the direction in which it sets out.
pub fn inner_contexts(
    points: &[Point],
    tangents: &[Point],
    paths: &InnerPaths,
    bins: Bins,
) -> Array2<f32> {
    let [xs, ys] = coordinates(points);
    let unit = 1.0 / mean_of_pairs(paths.lengths.view());
    vectorized!(simd => histograms(simd, tangents, bins, #[inline(always)] |i, to_x, to_y| {
        let hops = paths.hops.row(i).to_slice().expect("rows are contiguous");
            let lengths = paths.lengths.row(i).to_slice().expect("rows are contiguous");
        for (j, (&hop, length)) in hops.iter().zip(lengths).enumerate() {
            let hop = usize::from(hop);
            let stretch = length * unit / lengths[hop].max(TINY);
            (to_x[j], to_y[j]) = ((xs[hop] - xs[i]) * stretch, (ys[hop] - ys[i]) * stretch);
        }
    }))
}

/// Stands in for a length of zero where one is divided by.
const TINY: f32 = 1e-12;

/// The mean of a table of distances, without its diagonal.
pub fn mean_of_pairs(distances: ArrayView2<f32>) -> f32 {
    let total: f64 = distances.rows().into_iter().map(|row| f64::from(row.sum())).sum();
    (total as f32 / (distances.len() - distances.nrows()) as f32).max(TINY)
}

fn coordinates(points: &[Point]) -> [Vec<f32>; 2] {
    [points.iter().map(|p| p.x as f32).collect(), points.iter().map(|p| p.y as f32).collect()]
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

/// `offsets(i, x, y)` writes where every point lies as seen from point i, in mean distances.
#[inline(always)]
fn histograms<S: Simd>(
    simd: S,
    tangents: &[Point],
    bins: Bins,
    mut offsets: impl FnMut(usize, &mut [f32], &mut [f32]),
) -> Array2<f32> {
    let (n, lanes) = (tangents.len(), S::f32s::LEN);
    let padded = n.next_multiple_of(lanes);
    let [mut xs, mut ys, mut outward, mut onward] = std::array::from_fn(|_| vec![0.0; padded]);
    let mut cells = vec![0_i32; padded];
    // A cell lies between four bins, and sums 1, u, v and u v over its points' places in it.
    let width = bins.angles + 1;
    let mut moments = vec![[0.0_f32; 4]; bins.rings * width];
    let mut contexts = Array2::zeros((n, bins.count()));

    let [first, last] = bins.reach.map(|reach| 2.0 * reach.log2());
    let last_ring = (bins.rings - 1) as f32;
    let (per_octave, per_radian) = (last_ring / (last - first), bins.angles as f32 / TAU);
    for (i, mut context) in contexts.rows_mut().into_iter().enumerate() {
        offsets(i, &mut xs, &mut ys);
        let (along_x, along_y) = (tangents[i].x as f32, tangents[i].y as f32);
        for at in (0..padded).step_by(lanes) {
            let span = at..at + lanes;
            let x = S::f32s::from_slice(simd, &xs[span.clone()]);
            let y = S::f32s::from_slice(simd, &ys[span.clone()]);
            let ring = ((log2::<S>(x * x + y * y) - first) * per_octave).max(0.0).min(last_ring);
            let angle = atan2::<S>(x * along_x + y * along_y, y * along_x - x * along_y);
            let sector = (angle + PI) * per_radian + 0.5;
            let (whole_ring, whole_sector) = (ring.floor(), sector.floor());
            (ring - whole_ring).store_slice(&mut outward[span.clone()]);
            (sector - whole_sector).store_slice(&mut onward[span.clone()]);
            let cell: S::i32s = (whole_ring * width as f32 + whole_sector).to_int();
            cell.store_slice(&mut cells[span]);
        }
        cells[i] = -1;
        moments.fill([0.0; 4]);
        // Neighbours share a cell, and would wait on each other's sums: take distant points in turn.
        let quarter = padded / 4;
        for start in 0..quarter {
            for j in [start, start + quarter, start + 2 * quarter, start + 3 * quarter] {
                if let Some(sums) = moments.get_mut(cells[j] as usize).filter(|_| j < n) {
                    let (u, v) = (outward[j], onward[j]);
                    *sums = [sums[0] + 1.0, sums[1] + u, sums[2] + v, sums[3] + u * v];
                }
            }
        }
        let context = context.as_slice_mut().expect("rows are contiguous");
        share_out(&moments, bins.angles, 1.0 / (n - 1) as f32, context);
    }
    contexts
}

/// From the cells' moments to the bins at their corners. Cell c lies between sectors c - 1 and c.
#[inline(always)]
fn share_out(moments: &[[f32; 4]], angles: usize, weight: f32, context: &mut [f32]) {
    for (ring, cells) in moments.chunks_exact(angles + 1).enumerate() {
        for (cell, &[count, u, v, uv]) in cells.iter().enumerate() {
            if count == 0.0 {
                continue;
            }
            let before = if cell == 0 { angles - 1 } else { cell - 1 };
            let after = if cell == angles { 0 } else { cell };
            let shares = [count - u - v + uv, v - uv, u - uv, uv];
            for (bin, share) in [before, after, angles + before, angles + after].iter().zip(shares)
            {
                if let Some(sum) = context.get_mut(ring * angles + bin) {
                    *sum += share.max(0.0) * weight;
                }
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
        let inner = inner_contexts(points, tangents, &InnerPaths::new(points), bins);
        assert!((inner - shape_contexts(points, tangents, bins)).iter().all(|d| d.abs() < 1e-4));
    }
}
