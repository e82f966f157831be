//! A simple polygon in place of one that touches or crosses itself, as a coarse polygon does
//! where its shape is thin. Only a simple polygon has an inside that rounding cannot change.

use super::{Point, signed_area};

/// How far vertices move outward, in a frame where the shape's radius is about 1. It gives a spur
/// of no width an inside, and is well above the rounding of float32 coordinates.
const EASE: f64 = 2e-5;

/// Undoing crossings can make others. Outlines need a sweep or two; this bounds a scribble's time.
const MOST_SWEEPS: usize = 16;

/// Every vertex moved a hair outward.
pub fn eased(polygon: &[Point]) -> Vec<Point> {
    let n = polygon.len();
    let ease = |(i, &point): (usize, &Point)| {
        let into = (point - polygon[(i + n - 1) % n]).unit();
        let out = (polygon[(i + 1) % n] - point).unit();
        let is_tip = (into + out).length() < 1e-3;
        point + if is_tip { into } else { -(into + out).left().unit() } * EASE
    };
    polygon.iter().enumerate().map(ease).collect()
}

/// An order of the vertices in which no edges cross, with the inside on the left. Each crossing is
/// undone by walking the loop beyond it the other way.
pub fn untangled(polygon: &[Point]) -> Vec<usize> {
    let n = polygon.len();
    let (mut order, mut places): (Vec<usize>, Vec<usize>) = (0..n).map(|i| (i, i)).unzip();
    for _ in 0..MOST_SWEEPS {
        let found = crossings(polygon, &order);
        if found.is_empty() {
            break;
        }
        for (_, edges) in found {
            // Where an edge ends, unless an earlier move has taken it away.
            let end = |[a, b]: [usize; 2]| match places[a].abs_diff(places[b]) {
                1 => Some(places[a].max(places[b])),
                apart => (apart == n - 1).then_some(n),
            };
            if let [Some(a), Some(b)] = edges.map(end) {
                order[a.min(b)..a.max(b)].reverse();
                (a.min(b)..a.max(b)).for_each(|place| places[order[place]] = place);
            }
        }
    }
    if signed_area(&order.iter().map(|&i| polygon[i]).collect::<Vec<_>>()) < 0.0 {
        order.reverse();
    }
    order
}

/// The pairs of edges that cross, with the distance between their middles, nearest first: an order
/// that no pose or start changes.
fn crossings(polygon: &[Point], order: &[usize]) -> Vec<(f64, [[usize; 2]; 2])> {
    let left_first = |(i, &a): (usize, &usize)| {
        let b = order[(i + 1) % order.len()];
        if polygon[a].x <= polygon[b].x { [a, b] } else { [b, a] }
    };
    let mut edges: Vec<[usize; 2]> = order.iter().enumerate().map(left_first).collect();
    edges.sort_unstable_by(|a, b| polygon[a[0]].x.total_cmp(&polygon[b[0]].x));
    // Rounding must not make two edges of one straight side cross.
    let parts = |a: Point, b: Point, c: Point, d: Point| {
        let [c, d] = [(b - a).cross(c - a), (b - a).cross(d - a)];
        c.min(d) < -1e-14 && c.max(d) > 1e-14
    };
    let mut found = Vec::new();
    for (k, &edge) in edges.iter().enumerate() {
        let (a, b) = (polygon[edge[0]], polygon[edge[1]]);
        for &other in edges[k + 1..].iter().take_while(|other| polygon[other[0]].x <= b.x) {
            let (c, d) = (polygon[other[0]], polygon[other[1]]);
            if parts(a, b, c, d) && parts(c, d, a, b) {
                found.push(((a + b - c - d).length(), [edge, other]));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scribble_is_put_in_an_order_without_crossings() {
        let scribble: Vec<_> =
            (0..60).map(|i| Point::from_angle(f64::from(i * i)) * f64::from(1 + i % 7)).collect();
        assert!(crossings(&scribble, &Vec::from_iter(0..60)).len() > 100);
        let mut order = untangled(&scribble);
        assert!(crossings(&scribble, &order).is_empty());
        order.sort_unstable();
        assert_eq!(order, Vec::from_iter(0..60));
    }
}
