//! Inner distances: the shortest paths between a polygon's vertices that stay inside it (Ling
//! and Jacobs, 2007).
//!
//! The paper runs Floyd-Warshall on the visibility graph, which is cubic. Here the polygon is cut
//! into triangles. Seen from beyond one side of a triangle, the paths to that side's two ends set
//! out in a wedge. The path to the third corner runs straight if the corner lies in the wedge, and
//! otherwise sets out as the nearer of the two does. That is one test a pair. A polygon that
//! touches or crosses itself is first made simple.

use std::hint::select_unpredictable;

use ndarray::Array2;

use super::Point;
use super::ears::{FLAT, ears};
use super::untangle::{eased, untangled};
use crate::vectorized;

pub struct InnerPaths {
    /// Symmetric, and never less than the straight distance.
    pub lengths: Array2<f32>,
    /// `hops[[to, from]]` is the vertex that the path goes to first.
    pub hops: Array2<u16>,
}

impl InnerPaths {
    /// The polygon has 3 to 65,536 vertices, and its inside on the left.
    pub fn new(polygon: &[Point]) -> Self {
        let n = polygon.len();
        // These vertices decide where a path bends, and the true ones how long it is.
        let eased = eased(polygon);
        let order = untangled(&eased);
        let cut = ears(&order.iter().map(|&vertex| eased[vertex]).collect::<Vec<_>>());
        let hops = first_hops(&eased, &order, &cut);

        // Put together again, the polygon holds the whole path from each new tip to the others.
        let [a, _, b] = cut[n - 3];
        let tips = cut.iter().rev().map(|&[_, tip, _]| tip);
        let placed: Vec<usize> = [a, b].into_iter().chain(tips).map(|at| order[at]).collect();
        let (mut lengths, mut straight) = (vec![0.0; n * n], vec![0.0; n]);
        for (count, &tip) in placed.iter().enumerate() {
            distances_from(polygon[tip], polygon, &mut straight);
            for &goal in &placed[..count] {
                let bend = usize::from(hops[goal * n + tip]);
                let length = straight[bend] + lengths[bend * n + goal];
                (lengths[tip * n + goal], lengths[goal * n + tip]) = (length, length);
            }
        }
        Self {
            lengths: Array2::from_shape_vec((n, n), lengths).expect("the table is square"),
            hops: Array2::from_shape_vec((n, n), hops).expect("the table is square"),
        }
    }
}

/// The straight distance to each of `points`.
pub fn distances_from(origin: Point, points: &[Point], distances: &mut [f32]) {
    vectorized!(_ => {
        for (distance, &point) in distances.iter_mut().zip(points) {
            *distance = ((point - origin).dot(point - origin) as f32).sqrt();
        }
    });
}

/// The table of hops, a row for each goal. `cut` holds the ears by their places in `order`.
fn first_hops(polygon: &[Point], order: &[usize], cut: &[[usize; 3]]) -> Vec<u16> {
    let (n, laps) = (order.len(), order.repeat(2));
    // Until it is known to bend, a path runs straight to its goal.
    let mut hops = Vec::with_capacity(n * n);
    (0..n).for_each(|goal| hops.resize(hops.len() + n, goal as u16));
    // From every vertex beyond the side between two places, to the corner that faces it.
    let mut cross = |first: usize, last: usize, corner: usize| {
        let beyond = &laps[first + 1..if first < last { last } else { last + n }];
        let rows = [first, last, corner].map(|at| order[at] * n..order[at] * n + n);
        let [to_first, to_last, to_corner] = hops.get_disjoint_mut(rows).expect("corners differ");
        let (goal, straight) = (polygon[order[corner]], order[corner] as u16);
        for &from in beyond {
            let (left, right) = (to_first[from], to_last[from]);
            to_corner[from] = if left == right {
                left
            } else {
                let (origin, way) = (polygon[from], goal - polygon[from]);
                let side = |hop: u16| way.cross(polygon[usize::from(hop)] - origin);
                let unless_left = select_unpredictable(side(right) < -FLAT, straight, right);
                select_unpredictable(side(left) > FLAT, unless_left, left)
            };
        }
    };
    // Out of the limbs as they are cut off, then back into them.
    for &[before, tip, after] in cut {
        cross(before, tip, after);
        cross(tip, after, before);
    }
    for &[before, tip, after] in cut.iter().rev() {
        cross(after, before, tip);
    }
    hops
}

#[cfg(test)]
mod tests {
    use super::super::outline::tests::polygon;
    use super::*;

    #[test]
    fn in_a_convex_polygon_paths_are_straight() {
        let ring: Vec<_> = (0..40).map(|i| Point::from_angle(f64::from(i) * 0.157)).collect();
        for ((i, j), &length) in InnerPaths::new(&ring).lengths.indexed_iter() {
            assert!((f64::from(length) - (ring[i] - ring[j]).length()).abs() < 1e-6);
        }
    }

    #[test]
    fn the_path_between_the_arms_of_a_u_goes_round_the_gap() {
        let u = [(0., 0.), (5., 0.), (5., 5.), (4., 5.), (4., 1.), (1., 1.), (1., 5.), (0., 5.)];
        let paths = InnerPaths::new(&polygon(&u));
        assert!((paths.lengths[[2, 7]] - (3.0 + 2.0 * 17.0_f32.sqrt())).abs() < 1e-5);
        assert_eq!((paths.hops[[7, 2]], paths.hops[[2, 7]]), (4, 5));
    }

    #[test]
    fn a_polygon_that_crosses_itself_has_finite_paths() {
        let bow = polygon(&[(0., 0.), (4., 3.), (4., 0.), (4., 0.), (0., 3.), (0., 1.)]);
        let scribble = (0..200).map(|i| Point::from_angle(f64::from(i * i)) * f64::from(i % 7));
        for tangle in [bow, scribble.collect()] {
            assert!(InnerPaths::new(&tangle).lengths.iter().all(|length| length.is_finite()));
        }
    }
}
