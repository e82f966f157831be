//! How far points reach into a polygon.

use fearless_simd::prelude::*;

use super::rays::coordinates;
use super::{Closest, Point, edges};
use crate::vectorized;

/// A polygon made ready for overlap tests.
#[derive(Clone, Debug)]
pub struct Solid {
    /// For each edge: x and y of its start, y of its end, and x's change for a unit of y.
    walls: Vec<[f32; 4]>,
    /// No vertex is further than this from the origin.
    radius: f64,
    rim: Closest,
}

impl Solid {
    /// `polygon` has three or more vertices, and should lie about the origin.
    pub fn new(polygon: &[Point]) -> Self {
        let wall = |(a, b): (Point, Point)| [a.x, a.y, b.y, (b.x - a.x) / (b.y - a.y)];
        Self {
            walls: edges(polygon, true).map(|edge| wall(edge).map(|value| value as f32)).collect(),
            radius: polygon.iter().map(|point| point.length()).fold(0.0, f64::max),
            rim: Closest::new([polygon, &polygon[..1]].concat(), true),
        }
    }

    pub fn rim(&self) -> &Closest {
        &self.rim
    }

    /// The distance to the rim of each point that is inside, by the even-odd rule.
    pub fn depths(&self, points: impl Iterator<Item = Point>) -> Vec<f64> {
        let near: Vec<Point> = points.filter(|p| p.dot(*p) < self.radius * self.radius).collect();
        let inside = vectorized!(simd => self.inside(simd, &near));
        self.rim.feet(inside.into_iter()).iter().map(|foot| foot.distance).collect()
    }

    /// One point a lane, against one edge at a time.
    #[inline(always)]
    fn inside<S: Simd>(&self, simd: S, points: &[Point]) -> Vec<Point> {
        let lanes = S::f32s::LEN;
        let mut inside = Vec::new();
        for points in points.chunks(lanes) {
            let (x, y) = coordinates(simd, points);
            let mut odd = S::mask32s::splat(simd, false);
            for &[from_x, from_y, to_y, slope] in &self.walls {
                let spans = y.simd_lt(from_y) ^ y.simd_lt(to_y);
                odd ^= spans & x.simd_lt((y - from_y).mul_add(slope, from_x));
            }
            let odd = odd.to_bitmask();
            inside.extend((0..points.len()).filter(|lane| odd >> lane & 1 == 1).map(|i| points[i]));
        }
        inside
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline::tests::polygon;
    use super::*;

    #[test]
    fn points_in_a_notch_are_outside_and_the_others_have_their_depth() {
        let notched = [(-4., -4.), (4., -4.), (4., 4.), (1., 4.), (0., 0.), (-1., 4.), (-4., 4.)];
        let points = polygon(&[(0., 2.), (3., 0.), (9., 0.), (0., -1.5), (-4.5, 0.), (-3.5, 3.)]);
        let depths = Solid::new(&polygon(&notched)).depths(points.into_iter());
        assert_eq!(depths, [1.0, 1.5, 0.5]);
    }
}
