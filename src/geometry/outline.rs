//! An outline as given, centred and scaled, and addressed by arc length.

use super::Point;
use crate::vectorized;

/// A point about this many edges away is found sooner by halving than by walking.
const LONGEST_WALK: f64 = 64.0;

/// A polygon or polyline in its own frame: centred on the centroid of the curve, with a
/// root-mean-square radius of 1. Both are integrals along the curve, so neither depends on how
/// densely it was sampled.
///
/// A *position* is a share of the length, from the caller's first point in the caller's direction.
#[derive(Clone, Debug)]
pub struct Outline {
    /// No two neighbours are equal. A closed outline repeats its first vertex last.
    vertices: Vec<Point>,
    positions: Vec<f64>,
    length: f64,
    closed: bool,
    centre: Point,
    size: f64,
}

/// The edges of a polyline, and the one that closes it if it is `closed`.
pub fn edges(points: &[Point], closed: bool) -> impl Iterator<Item = (Point, Point)> + '_ {
    let closing = points.last().zip(points.first()).filter(|_| closed);
    let steps = points.windows(2).map(|pair| (pair[0], pair[1]));
    steps.chain(closing.map(|(&last, &first)| (last, first)))
}

/// A measure of each of the [`edges`] of one or more points, in a loop that runs on SIMD lanes.
#[inline(always)]
pub fn along_edges<T: Copy + Default>(
    points: &[Point],
    closed: bool,
    measure: impl Fn(Point, Point) -> T,
) -> Vec<T> {
    let mut measures = vec![T::default(); points.len() - 1 + usize::from(closed)];
    vectorized!(_ => {
        for ((slot, &a), &b) in measures.iter_mut().zip(points).zip(&points[1..]) {
            *slot = measure(a, b);
        }
    });
    if closed {
        measures[points.len() - 1] = measure(points[points.len() - 1], points[0]);
    }
    measures
}

/// The area of a polygon, positive if it runs from +x toward +y.
pub fn signed_area(points: &[Point]) -> f64 {
    edges(points, true).map(|(a, b)| a.cross(b)).sum::<f64>() / 2.0
}

impl Outline {
    /// `points` must be finite and not all the same, as [`check`](super::check) makes sure.
    pub fn new(points: &[Point], closed: bool) -> Self {
        // Into the unit box first, so that no square overflows or loses its digits to an offset.
        let origin = points[0];
        let corner = points.iter().fold(Point::default(), |corner, &point| {
            corner.highest(Point::new((point.x - origin.x).abs(), (point.y - origin.y).abs()))
        });
        let extent = corner.x.max(corner.y);
        let shrink = 1.0 / extent;

        let mut vertices = Vec::with_capacity(points.len() + 1);
        vertices.extend(points.iter().map(|&point| (point - origin) * shrink));
        vertices.extend(closed.then_some(Point::default()));
        vertices.dedup_by(|next, last| (*next - *last).dot(*next - *last) <= 1e-24);

        let mut positions = along_edges(&vertices, true, |a, b| (b - a).length());
        let (mut length, mut moment, mut inertia) = (0.0, Point::default(), Point::default());
        for (position, pair) in positions.iter_mut().zip(vertices.windows(2)) {
            let (step, both) = (*position, pair[0] + pair[1]);
            (*position, length) = (length, length + step);
            moment = moment + both * step;
            // a.a + a.b + b.b, with x and y kept apart.
            let squares = Point::new(
                both.x * both.x - pair[0].x * pair[1].x,
                both.y * both.y - pair[0].y * pair[1].y,
            );
            inertia = inertia + squares * step;
        }
        positions[vertices.len() - 1] = length;

        let centroid = moment / (2.0 * length);
        let radius = ((inertia.x + inertia.y) / (3.0 * length) - centroid.dot(centroid)).sqrt();
        vectorized!(_ => {
            vertices.iter_mut().for_each(|vertex| *vertex = (*vertex - centroid) * radius.recip());
            positions.iter_mut().for_each(|position| *position /= length);
        });
        Self {
            vertices,
            positions,
            length: length / radius,
            closed,
            centre: origin + centroid * extent,
            size: radius * extent,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The vertices in the outline's own frame. A closed outline repeats its first vertex last.
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    /// The position of each of the [`vertices`](Self::vertices), from 0 to 1.
    pub fn positions(&self) -> &[f64] {
        &self.positions
    }

    /// The length, in the outline's own frame.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The origin of the outline's own frame, in the caller's coordinates.
    pub fn centre(&self) -> Point {
        self.centre
    }

    /// The unit of the outline's own frame, in the caller's units.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// A point of the outline's own frame, in the caller's coordinates.
    pub fn to_caller(&self, point: Point) -> Point {
        self.centre + point * self.size
    }

    /// A position brought into 0 to 1: round a closed outline, or to the end of an open one.
    #[inline]
    pub fn wrap(&self, position: f64) -> f64 {
        match position {
            0.0..1.0 => position,
            // The laps on either side are common, and `floor` is a call on baseline x86.
            -1.0..0.0 if self.closed => position + 1.0,
            1.0..2.0 if self.closed => position - 1.0,
            _ if self.closed => position - position.floor(),
            _ => position.clamp(0.0, 1.0),
        }
    }

    /// The signed length of the shorter way between two positions.
    pub fn way(&self, from: f64, to: f64) -> f64 {
        let way = to - from;
        if self.closed { way - way.round() } else { way }
    }

    /// The point at a position.
    pub fn at(&self, position: f64) -> Point {
        let position = self.wrap(position);
        self.line(self.edge_at(position)).at(position)
    }

    /// The points at many positions, quickly if each is near the one before.
    pub fn along(&self, positions: impl Iterator<Item = f64>) -> Vec<Point> {
        let (mut edge, far) = (0, (LONGEST_WALK / self.positions.len() as f64).min(0.25));
        let mut line = self.line(edge);
        let mut points = Vec::with_capacity(positions.size_hint().0);
        for position in positions {
            let position = self.wrap(position);
            if position < line.from || position >= line.to {
                if (position - line.from).abs() > far {
                    edge = self.edge_at(position);
                }
                while position < self.positions[edge] {
                    edge -= 1;
                }
                while edge + 2 < self.positions.len() && self.positions[edge + 1] <= position {
                    edge += 1;
                }
                line = self.line(edge);
            }
            points.push(line.at(position));
        }
        points
    }

    fn edge_at(&self, position: f64) -> usize {
        self.positions[1..self.positions.len() - 1].partition_point(|&at| at <= position)
    }

    #[inline]
    fn line(&self, edge: usize) -> Line {
        let (from, to) = (self.positions[edge], self.positions[edge + 1]);
        let (start, end) = (self.vertices[edge], self.vertices[edge + 1]);
        Line { from, to, start, velocity: (end - start) / (to - from + 1e-300) }
    }
}

/// One edge, between two positions.
struct Line {
    from: f64,
    to: f64,
    start: Point,
    velocity: Point,
}

impl Line {
    #[inline]
    fn at(&self, position: f64) -> Point {
        self.start + self.velocity * (position - self.from)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn polygon(corners: &[(f64, f64)]) -> Vec<Point> {
        corners.iter().map(|&(x, y)| Point::new(x, y)).collect()
    }

    #[test]
    fn a_square_has_its_closed_form_centre_and_size() {
        let square = polygon(&[(1., 1.), (2., 1.), (3., 1.), (3., 3.), (3., 3.), (1., 3.)]);
        let outline = Outline::new(&square, true);
        assert!((outline.centre() - Point::new(2., 2.)).length() < 1e-12);
        assert!((outline.size() - (4.0_f64 / 3.0).sqrt()).abs() < 1e-12);
        let point = outline.to_caller(outline.at(-0.125));
        assert!((point - Point::new(1., 2.)).length() < 1e-12);
    }

    #[test]
    fn walking_finds_the_same_points_as_seeking() {
        let outline = Outline::new(&polygon(&[(0., 0.), (5., 0.), (5., 1.), (0., 3.)]), true);
        let positions = || (0..50).map(|i| 0.3 - f64::from(i) / 23.0);
        let sought: Vec<_> = positions().map(|position| outline.at(position)).collect();
        assert_eq!(outline.along(positions()), sought);
    }
}
