//! One Gauss-Newton step of a pose toward closest points (Chen and Medioni's point-to-line form),
//! in each lane. It is the single-precision kin of the step that polishes a reported pose.

use fearless_simd::prelude::*;

use super::complex::{norm, scaled, times};
use crate::geometry::Freedom;

/// Holds still a slide that the points hardly fix, as along a circle.
const DAMPING: f32 = 0.0003;

/// The most that one step turns, in radians, or resizes, in logarithms.
const LARGEST_STEP: f32 = 0.3;

/// How a point's distance from a line changes with a shift along x and y, a turn and a resizing;
/// and that distance.
pub type Row<S> = [<S as Simd>::f32s; 5];

/// A factor and a shift that move the part, in its own frame, to lessen the weighted distances.
#[inline(always)]
pub fn toward<S: Simd>(
    simd: S,
    rows: &[Row<S>],
    weights: &[[S::f32s; 2]],
    freedom: Freedom,
) -> [[S::f32s; 2]; 2] {
    let zero = S::f32s::splat(simd, 0.0);
    // The upper triangle of J'WJ, with J'Wr as a last column.
    let mut sums = [[zero; 5]; 4];
    for half in [0..1, 1..4] {
        for (row, &[_, weight]) in rows.iter().zip(weights) {
            for i in half.clone() {
                for j in i..5 {
                    sums[i][j] = (row[i] * weight).mul_add(row[j], sums[i][j]);
                }
            }
        }
    }
    let stiffness = [sums[0][0] + sums[1][1], sums[2][2] + sums[3][3]];
    // The matrix is positive definite, so elimination needs no pivoting. An infinite pivot holds
    // a forbidden unknown at zero.
    let mut inverses = [zero; 4];
    for (i, free) in [true, true, freedom.rotation, freedom.scale].into_iter().enumerate() {
        if free {
            inverses[i] = (stiffness[i / 2].mul_add(DAMPING, sums[i][i]) + 1e-20).recip();
        }
        for below in i + 1..4 {
            let factor = sums[i][below] * inverses[i];
            let pivot = sums[i];
            for (sum, above) in sums[below].iter_mut().zip(pivot).skip(below) {
                *sum -= factor * above;
            }
        }
    }
    let mut unknowns = [zero; 4];
    for i in (0..4).rev() {
        for j in i + 1..4 {
            sums[i][4] -= sums[i][j] * unknowns[j];
        }
        unknowns[i] = sums[i][4] * inverses[i];
    }
    // A step of more than a radius has lost its hold. The test also turns away what is no number.
    let holds = (norm([unknowns[0], unknowns[1]]) + (unknowns[2] + unknowns[3]) * 0.0).simd_lt(1.0);
    for unknown in &mut unknowns {
        *unknown = holds.select(*unknown, zero);
    }
    let [x, y, angle, resize] = unknowns;
    let share = angle.abs().max(resize.abs()).max(LARGEST_STEP).recip() * LARGEST_STEP;
    // Cayley's form of exp(resize + i angle): the same to second order, with no sine to take.
    let [real, imaginary] = scaled([resize, angle], share * 0.5);
    let below = [-real + 1.0, imaginary];
    [scaled(times([real + 1.0, imaginary], below), norm(below).recip()), scaled([x, y], share)]
}
