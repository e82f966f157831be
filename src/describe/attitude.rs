//! What a signature leaves out on purpose: how large a shape is and which way it lies.
//!
//! Which way it lies is told by complex moments of the outline. Turning the shape by an angle
//! turns a moment of order k by k times that angle, and negating y conjugates it.

use crate::geometry::{Outline, Point, Samples};

/// The logarithm of the size, a zero that fills the vector, and seven moments.
pub const WIDTH: usize = 16;

const POINTS: usize = 96;
const SMOOTHING: f64 = 0.01;

/// The moments are of the points, of orders 1 to 4, and then of the normals, of orders 2 to 4.
pub fn attitude(outline: &Outline) -> [f32; WIDTH] {
    let samples = Samples::unsmoothed(outline, POINTS).smoothed(SMOOTHING);
    let mut sums = [Point::default(); 7];
    for (&point, tangent) in samples.points.iter().zip(samples.tangents()) {
        let (of_points, of_normals) = sums.split_at_mut(4);
        let (direction, normal) = (point.unit(), -tangent.left());
        add_powers(of_points, direction * point.dot(point), direction);
        add_powers(of_normals, normal.turned(normal), normal);
    }
    let mut values = [0.0; WIDTH];
    values[0] = outline.size().ln() as f32;
    for (pair, sum) in values[2..].chunks_exact_mut(2).zip(sums) {
        let mean = sum / POINTS as f64;
        pair.copy_from_slice(&[mean.x as f32, mean.y as f32]);
    }
    values
}

fn add_powers(sums: &mut [Point], mut term: Point, factor: Point) {
    for sum in sums {
        *sum = *sum + term;
        term = term.turned(factor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_turn_negates_the_odd_moments_and_doubling_adds_ln_2() {
        let flag = [(0., 0.), (1., 0.), (1., 4.), (5., 5.), (1., 7.), (0., 7.)];
        let posed = |factor| flag.map(|(x, y)| Point::new(x, y) * factor);
        let [plain, turned] = [1.0, -2.0].map(|by| attitude(&Outline::new(&posed(by), true)));
        assert!((turned[0] - plain[0] - 2_f32.ln()).abs() < 1e-5);
        for (at, order) in (2..WIDTH).zip([1, 1, 2, 2, 3, 3, 4, 4, 2, 2, 3, 3, 4, 4]) {
            assert!((turned[at] - plain[at] * (-1_f32).powi(order)).abs() < 1e-5);
        }
    }
}
