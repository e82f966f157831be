//! Inner distances: the shortest paths between a polygon's vertices that stay inside it (Ling
//! and Jacobs, 2007).
//!
//! The paper runs Floyd-Warshall on the visibility graph, which is cubic. Here the polygon is
//! cut into ears and put together again. Every path from a new tip leaves through the ear's
//! base, between the paths from the base's two ends, so it is found by pulling those two taut.
//! That takes a few steps a pair, and gives finite lengths even where the polygon crosses itself.

use ndarray::Array2;

use super::Point;
use super::ears::ears;

pub struct InnerPaths {
    /// Symmetric, and never less than the straight distance.
    pub lengths: Array2<f32>,
    /// `hops[[i, j]]` is the vertex that the path from i to j goes to first.
    pub hops: Array2<u16>,
}

impl InnerPaths {
    /// The polygon has 3 to 65,536 vertices, and its inside on the left.
    pub fn new(polygon: &[Point]) -> Self {
        let n = polygon.len();
        let mut paths = Self {
            lengths: Array2::zeros((n, n)),
            hops: Array2::from_shape_fn((n, n), |(_, j)| j as u16),
        };
        let cut = ears(polygon);
        let Some(&[a, _, b]) = cut.last() else { return paths };
        paths.join(polygon, a, b, b);
        let mut placed = vec![a, b];
        for &ear in cut.iter().rev() {
            for &goal in &placed {
                paths.join(polygon, ear[1], paths.first_bend(polygon, ear, goal), goal);
            }
            placed.push(ear[1]);
        }
        paths
    }

    /// The first vertex on the way from an ear's tip to a vertex beyond its base.
    #[inline]
    fn first_bend(&self, polygon: &[Point], ear: [usize; 3], goal: usize) -> usize {
        let [mut left, tip, mut right] = ear;
        while left != right {
            // The two paths merge at some vertex, and the end further from the goal is not yet there.
            let on_left = right == goal
                || left != goal && self.lengths[[left, goal]] > self.lengths[[right, goal]];
            let (end, outward) = if on_left { (&mut left, 1.0) } else { (&mut right, -1.0) };
            let next = usize::from(self.hops[[*end, goal]]);
            if (polygon[*end] - polygon[tip]).cross(polygon[next] - polygon[*end]) * outward > 0.0 {
                return *end;
            }
            *end = next;
        }
        left
    }

    /// Records the path that runs straight from `tip` to `bend`, and on to `goal`.
    #[inline]
    fn join(&mut self, polygon: &[Point], tip: usize, bend: usize, goal: usize) {
        let length = (polygon[bend] - polygon[tip]).length() as f32 + self.lengths[[bend, goal]];
        self.lengths[[tip, goal]] = length;
        self.lengths[[goal, tip]] = length;
        self.hops[[tip, goal]] = bend as u16;
        self.hops[[goal, tip]] = if bend == goal { tip as u16 } else { self.hops[[goal, bend]] };
    }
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
        assert_eq!((paths.hops[[2, 7]], paths.hops[[7, 2]]), (4, 5));
    }

    #[test]
    fn a_polygon_that_crosses_itself_has_finite_paths() {
        let bow = polygon(&[(0., 0.), (4., 3.), (4., 0.), (4., 0.), (0., 3.), (0., 1.)]);
        assert!(InnerPaths::new(&bow).lengths.iter().all(|length| length.is_finite()));
    }
}
