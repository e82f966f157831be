//! Height functions (Wang, Bai, You, Liu and Latecki, 2012): how far the other points lie from
//! the tangent at each point, averaged over groups of neighbours.

use std::array::from_fn;
use std::f64::consts::TAU;

use crate::geometry::{Point, Samples};
use crate::lanes::sum;
use crate::vectorized;

/// A near group is scaled as if it reached at least this many times its height on a circle of
/// the same length. Without that, the least dent in a round shape would count like a corner.
const LEAST_HEIGHT: f64 = 2.5;

/// Writes a row for each group, with a column for each of the `N` samples, and scaled by its
/// largest size.
///
/// The groups, an even number, run round the outline from the point. Their bounds are at the power
/// `crowding` of even shares, so that near groups are smaller.
pub fn heights<const N: usize>(
    samples: &Samples,
    tangents: &[Point],
    crowding: f64,
    rows: &mut [[f32; N]],
) {
    let groups = rows.len();
    let mut bounds = vec![0.0; groups + 1];
    for group in 0..=groups / 2 {
        let steps = (N - 1) as f64 * (2.0 * group as f64 / groups as f64).powf(crowding) / 2.0;
        (bounds[group], bounds[groups - group]) = (1.0 + steps, N as f64 - steps);
    }
    // The mean of a run of points is a difference of running sums.
    let (mut xs, mut ys) = (vec![0.0; 2 * N + 1], vec![0.0; 2 * N + 1]);
    let mut total = Point::default();
    for i in 0..2 * N {
        total = total + samples.points[i % N];
        (xs[i + 1], ys[i + 1]) = (total.x, total.y);
    }
    let along: [[f64; N]; 2] = [from_fn(|i| tangents[i].x), from_fn(|i| tangents[i].y)];
    let own: [f64; N] = from_fn(|i| tangents[i].cross(samples.points[i]));
    let radius = sum(&samples.lengths()) / TAU;

    vectorized!(_ => {
        // For each point, the sum of the heights of those up to a bound, from a common level.
        let mut before = [0.0; N];
        for (group, &bound) in bounds.iter().enumerate() {
            let whole = (bound as usize).min(N - 1);
            let (xs, ys, share) = (&xs[whole..][..=N], &ys[whole..][..=N], bound - whole as f64);
            let mut upto = [0.0; N];
            for i in 0..N {
                let x = xs[i] + (xs[i + 1] - xs[i]) * share;
                let y = ys[i] + (ys[i + 1] - ys[i]) * share;
                upto[i] = along[0][i] * y - along[1][i] * x;
            }
            if let Some(group) = group.checked_sub(1) {
                let (row, each) = (&mut rows[group], 1.0 / (bound - bounds[group]));
                for i in 0..N {
                    row[i] = ((upto[i] - before[i]) * each - own[i]) as f32;
                }
            }
            before = upto;
        }
        for (row, ends) in rows.iter_mut().zip(bounds.windows(2)) {
            // Sizes are in the same order as their bits, whose maximum runs on lanes.
            let bits = row.iter().fold(0, |most, height| height.abs().to_bits().max(most));
            let away = (ends[0] + ends[1] - 1.0) / 2.0 / N as f64;
            let on_circle = radius * (1.0 - (TAU * away).cos());
            let least = (LEAST_HEIGHT * on_circle * (1.0 - 2.0 * away).powi(4)) as f32;
            let unit = 1.0 / f32::from_bits(bits).hypot(least).max(1e-6);
            row.iter_mut().for_each(|height| *height *= unit);
        }
    });
}
