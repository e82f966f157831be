//! Inner distances: the shortest paths between a polygon's vertices that stay inside it (Ling
//! and Jacobs, 2007).
//!
//! The paper runs Floyd-Warshall on the visibility graph, which is cubic. Here the polygon is
//! cut into ears and put together again. Every path from a new tip leaves through the ear's
//! base, between the paths from the base's two ends, so it is found by pulling those two taut.
//! That takes a few steps a pair. A polygon that touches or crosses itself is first made simple.

use ndarray::Array2;

use super::Point;
use super::ears::ears;
use super::untangle::{eased, untangled};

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
        let eased = &eased(polygon);
        let mut paths = Growing { polygon, eased, lengths: vec![0.0; n * n], hops: vec![0; n * n] };
        (0..n).for_each(|i| paths.hops[i * n + i] = i as u16);
        let order = untangled(eased);
        let mut cut = ears(&order.iter().map(|&vertex| eased[vertex]).collect::<Vec<_>>());
        cut.as_flattened_mut().iter_mut().for_each(|place| *place = order[*place]);
        if let Some(&[a, _, b]) = cut.last() {
            paths.join(a, b, b);
            // Kept in order round the polygon: neighbours' paths bend alike, so branches predict well.
            let mut placed = vec![a.min(b), a.max(b)];
            for &ear @ [_, tip, _] in cut.iter().rev() {
                for &goal in &placed {
                    paths.join(tip, paths.first_bend(ear, goal), goal);
                }
                placed.insert(placed.partition_point(|&vertex| vertex < tip), tip);
            }
        }
        Self {
            lengths: Array2::from_shape_vec((n, n), paths.lengths).expect("the table is square"),
            hops: Array2::from_shape_vec((n, n), paths.hops).expect("the table is square"),
        }
    }
}

/// The paths within the part of a polygon that has been put together so far.
struct Growing<'a> {
    polygon: &'a [Point],
    /// These vertices decide where a path bends, and the true ones how long it is.
    eased: &'a [Point],
    lengths: Vec<f32>,
    hops: Vec<u16>,
}

impl Growing<'_> {
    #[inline(always)]
    fn cell(&self, from: usize, to: usize) -> usize {
        from * self.polygon.len() + to
    }

    /// The first vertex on the way from an ear's tip to a vertex beyond its base.
    #[inline(always)]
    fn first_bend(&self, [mut left, tip, mut right]: [usize; 3], goal: usize) -> usize {
        let remaining = |from: usize| self.lengths[self.cell(from, goal)];
        // The next vertex, unless the taut path bends at this one. If a crossing is left,
        // hops can run in a circle, so a hop that comes no nearer ends the walk too.
        let past = |from: usize, outward: f64| {
            let (at, next) = (self.eased[from], usize::from(self.hops[self.cell(from, goal)]));
            let turn = (at - self.eased[tip]).cross(self.eased[next] - at);
            (turn * outward <= 0.0 && remaining(next) < remaining(from)).then_some(next)
        };
        while left != right {
            // The two paths merge at some vertex, and the end further from the goal is not yet there.
            if remaining(left) > remaining(right) {
                let Some(next) = past(left, 1.0) else { return left };
                left = next;
            } else {
                let Some(next) = past(right, -1.0) else { return right };
                right = next;
            }
        }
        left
    }

    /// Records the path that runs straight from `tip` to `bend`, and on to `goal`.
    #[inline(always)]
    fn join(&mut self, tip: usize, bend: usize, goal: usize) {
        let (step, forth, back) =
            (self.polygon[bend] - self.polygon[tip], self.cell(tip, goal), self.cell(goal, tip));
        let length = (step.dot(step) as f32).sqrt() + self.lengths[self.cell(bend, goal)];
        (self.lengths[forth], self.lengths[back]) = (length, length);
        self.hops[forth] = bend as u16;
        self.hops[back] = if bend == goal { tip as u16 } else { self.hops[self.cell(goal, bend)] };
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
        let scribble = (0..200).map(|i| Point::from_angle(f64::from(i * i)) * f64::from(i % 7));
        for tangle in [bow, scribble.collect()] {
            assert!(InnerPaths::new(&tangle).lengths.iter().all(|length| length.is_finite()));
        }
    }
}
