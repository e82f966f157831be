//! The distances D that an affinity compares.
//!
//! D is twice the square root of a distance over the shape's mean, where the paper has the distance
//! itself. Near the mean the two change alike, but here a long distance may change more than a short one.

use ndarray::ArrayView2;

use crate::describe::contexts::mean_of_pairs;
use crate::vectorized;

/// Steps in the solver's table of the exponential: as many as one shuffle looks up.
pub const STEPS: usize = 16;

/// Steps in the square root of sigma. The table then ends where the affinity is under 2%.
pub const STEPS_A_WIDTH: f32 = 7.5;

/// Distances keep this far from both ends of a byte, which mark a point's distance to itself.
const MARGIN: u8 = STEPS as u8;

/// D between every two of a shape's points. Rows are padded to a whole number of vectors.
#[derive(Clone)]
pub struct Distances {
    stride: usize,
    /// In 256ths of a step.
    fine: Vec<u16>,
    /// In whole steps.
    pub(super) steps: Vec<u8>,
}

impl Distances {
    pub fn new(distances: ArrayView2<f32>, sigma: f32) -> Self {
        let stride = distances.ncols().next_multiple_of(STEPS);
        let (unit, step) = (1.0 / mean_of_pairs(distances), 256.0 * STEPS_A_WIDTH / sigma.sqrt());
        let [least, most] = [MARGIN, u8::MAX - MARGIN].map(|level| 256.0 * f32::from(level));
        let mut fine = vec![0; distances.nrows() * stride];
        vectorized!(_ => for (fine, row) in fine.chunks_exact_mut(stride).zip(distances.rows()) {
            for (cell, distance) in fine.iter_mut().zip(row.to_slice().expect("rows are contiguous")) {
                // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
                let level = (least + 2.0 * (distance * unit).sqrt() * step).min(most);
                *cell = (level + (1 << 23) as f32).to_bits() as u16;
            }
        });
        Self { stride, steps: fine.iter().map(|cell| (cell >> 8) as u8).collect(), fine }
    }

    /// In 256ths of a step.
    #[inline(always)]
    pub fn row(&self, point: usize) -> &[u16] {
        &self.fine[point * self.stride..][..self.stride]
    }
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
