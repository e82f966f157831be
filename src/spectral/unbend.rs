//! The bending-invariant form of an outline (Elad and Kimmel, 2003): points in the plane whose
//! straight distances best keep the inner ones, by classical multidimensional scaling.

use ndarray::{Array1, ArrayView1, ArrayView2};

use super::eigen::Lanczos;
use crate::geometry::{Point, signed_area};

/// The axes are found to about the precision of the distances.
const TOLERANCE: f64 = 1e-7;

/// Outlines need about a dozen steps an axis.
const MOST_STEPS: usize = 60;

/// The points laid out again, with their inside still on the left.
pub fn unbent(distances: ArrayView2<f32>) -> Vec<Point> {
    let squares = distances.mapv(|distance| -0.5 * f64::from(distance).powi(2));
    let centred = |x: ArrayView1<f64>| &x - x.sum() / x.len() as f64;
    let gram = |x: ArrayView1<f64>| centred(squares.dot(&centred(x)).view());
    let axis = |known: &Array1<f64>, seed: f64| {
        // No symmetry of a shape makes an axis square to a chirp.
        let start =
            (0..distances.nrows()).map(|i| (seed * ((i + 1) as f64).powi(2)).sin()).collect();
        let found =
            Lanczos::new(start, TOLERANCE).run(MOST_STEPS, |x| gram(x) - known * known.dot(&x));
        found.vector() * found.value().max(0.0).sqrt()
    };
    let xs = axis(&Array1::zeros(distances.nrows()), 0.7);
    let ys = axis(&xs, 1.9);
    let mut laid: Vec<Point> = xs.iter().zip(&ys).map(|(&x, &y)| Point::new(x, y)).collect();
    if signed_area(&laid) < 0.0 {
        laid.iter_mut().for_each(|point| point.y = -point.y);
    }
    laid
}
