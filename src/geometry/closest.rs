//! The closest point of a polyline, exactly, in time that grows with the logarithm of its edges.
//!
//! Consecutive edges lie together, so a binary tree of boxes over them needs no sorting.

use super::Point;

/// Edges in a leaf of the tree. More make it quicker to build and slower to search.
const LEAF: usize = 4;

/// The point of a polyline that is closest to some other.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub point: Point,
    pub distance: f64,
    /// It lies between this vertex and the next.
    pub edge: usize,
    /// How far along that edge, from 0 to 1.
    pub share: f64,
    /// The edge's direction, at length 1.
    pub tangent: Point,
}

impl Foot {
    /// The line along which `point`, whose foot this is, comes nearer. At a corner it is not the
    /// normal of either edge: rounding would choose between those.
    pub fn normal(&self, point: Point) -> Point {
        let at_corner = (self.share == 0.0 || self.share == 1.0) && self.distance > 1e-12;
        if at_corner { (point - self.point) / self.distance } else { self.tangent.left() }
    }
}

#[derive(Clone, Copy, Debug)]
struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    const EMPTY: Self =
        Self { low: Point::new(f64::MAX, f64::MAX), high: Point::new(f64::MIN, f64::MIN) };

    fn union(self, other: Self) -> Self {
        Self { low: -(-self.low).highest(-other.low), high: self.high.highest(other.high) }
    }

    #[inline]
    fn squared_distance(&self, to: Point) -> f64 {
        let outside = (self.low - to).highest(to - self.high).highest(Point::default());
        outside.dot(outside)
    }
}

/// A polyline made ready for closest-point lookups.
#[derive(Clone, Debug)]
pub struct Closest {
    vertices: Vec<Point>,
    closed: bool,
    /// Node 1 is the root, and node n has children 2n and 2n + 1. The second half are leaves.
    boxes: Vec<Bounds>,
}

impl Closest {
    /// `vertices` are two or more. If `closed`, the first is repeated last, as in an `Outline`.
    pub fn new(vertices: Vec<Point>, closed: bool) -> Self {
        let edges = vertices.len() - 1;
        let leaves = edges.div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![Bounds::EMPTY; 2 * leaves];
        for (leaf, first) in boxes[leaves..].iter_mut().zip((0..edges).step_by(LEAF)) {
            let points = vertices[first..].iter().take(LEAF + 1);
            *leaf = points.fold(*leaf, |all, &at| all.union(Bounds { low: at, high: at }));
        }
        for node in (1..leaves).rev() {
            boxes[node] = boxes[2 * node].union(boxes[2 * node + 1]);
        }
        Self { vertices, closed, boxes }
    }

    /// The point closest to `point`. `hint` is any edge: a near one, such as that of a
    /// neighbour's foot, makes the search quicker.
    pub fn foot(&self, point: Point, hint: usize) -> Foot {
        let mut best = (self.project(hint, point).1, hint);
        self.descend(1, point, &mut best);
        let (squared, edge) = best;
        let (from, to) = (self.vertices[edge], self.vertices[edge + 1]);
        let share = self.project(edge, point).0;
        let tangent = (to - from).unit();
        Foot { point: from.lerp(to, share), distance: squared.sqrt(), edge, share, tangent }
    }

    /// The foot of each point, quickly if each is near the one before.
    pub fn feet(&self, points: impl Iterator<Item = Point>) -> Vec<Foot> {
        let mut hint = 0;
        let foot = |point| {
            let foot = self.foot(point, hint);
            hint = foot.edge;
            foot
        };
        points.map(foot).collect()
    }

    /// Whether a foot is at an end of an open polyline, so that its point lies beyond it.
    pub fn is_end(&self, foot: &Foot) -> bool {
        let ends = [(0, 0.0), (self.vertices.len() - 2, 1.0)];
        !self.closed && ends.contains(&(foot.edge, foot.share))
    }

    fn descend(&self, node: usize, point: Point, best: &mut (f64, usize)) {
        if let Some(leaf) = node.checked_sub(self.boxes.len() / 2) {
            for edge in leaf * LEAF..((leaf + 1) * LEAF).min(self.vertices.len() - 1) {
                let squared = self.project(edge, point).1;
                if squared < best.0 {
                    *best = (squared, edge);
                }
            }
            return;
        }
        let children = &self.boxes[2 * node..][..2];
        let away = [children[0].squared_distance(point), children[1].squared_distance(point)];
        let nearer = usize::from(away[1] < away[0]);
        for side in [nearer, 1 - nearer] {
            if away[side] < best.0 {
                self.descend(2 * node + side, point, best);
            }
        }
    }

    /// How far along an edge its closest point is, and the squared distance to that.
    fn project(&self, edge: usize, point: Point) -> (f64, f64) {
        let along = self.vertices[edge + 1] - self.vertices[edge];
        let offset = point - self.vertices[edge];
        let share = (offset.dot(along) / (along.dot(along) + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let away = offset - along * share;
        (share, away.dot(away))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_trying_every_edge_finds() {
        let spiral = |i: i32| Point::from_angle(f64::from(i) * 0.3) * f64::from(i % 17 + i / 9);
        let closest = Closest::new((0..150).map(spiral).collect(), false);
        for i in 0..300 {
            let point = Point::from_angle(f64::from(i)) * f64::from(i) / 7.0;
            let least = (0..149).map(|e| closest.project(e, point).1).fold(f64::MAX, f64::min);
            assert_eq!(closest.foot(point, 0).distance, least.sqrt());
        }
    }
}
