//! Whether points are an outline at all. What passes here can be scored by every method.

use std::fmt;

use super::{Outline, Point, edges, signed_area};

/// Ends further apart than this many of the longest step were not meant to be joined.
const OPEN_GAP: f64 = 10.0;

/// An outline thinner than this, relative to its size, is a line with rounding errors.
const FLAT: f64 = 1e-6;

/// Edges that are tried against each other for crossings.
const PROBED_EDGES: usize = 64;

/// About a quarter of all pairs of edges cross in shuffled points; in a real outline next to none.
const SHUFFLED_SHARE: f64 = 0.1;

/// Up to this many crossings say nothing about order: a pentagram has five.
const FEW_CROSSINGS: usize = 5;

/// Points sorted by a coordinate zigzag, and the closing edge cuts at least this many strokes.
const ZIGZAG_STROKES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NotFinite { row: usize },
    OutOfRange,
    OnePoint,
    NoArea,
    Unordered,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { row } => write!(out, "point {row} is not finite (NaN or infinity)"),
            Self::OutOfRange => write!(out, "its extent is outside 1e-150 to 1e150: rescale it"),
            Self::OnePoint => write!(out, "there is only one distinct point"),
            Self::NoArea => write!(out, "it is closed but has no area; is it an open curve?"),
            Self::Unordered => write!(
                out,
                "the points are not an ordered outline: joined in this order, they cross all over"
            ),
        }
    }
}

/// Whether bare points are meant as a closed outline.
pub fn ends_meet(points: &[Point]) -> bool {
    let longest = edges(points, false)
        .map(|(a, b)| b - a)
        .fold(Point::default(), |a, b| if b.dot(b) > a.dot(a) { b } else { a });
    let gap = points.last().map_or(Point::default(), |&last| last - points[0]);
    gap.x.hypot(gap.y) <= OPEN_GAP * longest.x.hypot(longest.y)
}

pub fn check(points: &[Point], closed: bool) -> Result<(), Fault> {
    if let Some(row) = points.iter().position(|p| !(p.x.is_finite() && p.y.is_finite())) {
        return Err(Fault::NotFinite { row });
    }
    // Nothing is NaN from here on, so a bare comparison does for `f64::max`, at half its cost.
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let reach = |(a, b): (Point, Point)| larger((a.x - b.x).abs(), (a.y - b.y).abs());
    match edges(points, false).map(reach).fold(0.0, larger) {
        0.0 => return Err(Fault::OnePoint),
        1e-150..1e150 => {}
        _ => return Err(Fault::OutOfRange),
    }
    let outline = Outline::new(points, closed);
    if closed && !has_area(&outline) {
        return Err(Fault::NoArea);
    }
    if is_shuffled(&outline) || is_zigzag(&outline) {
        return Err(Fault::Unordered);
    }
    Ok(())
}

fn has_area(outline: &Outline) -> bool {
    let vertices = outline.vertices();
    let noise = FLAT + 4.0 * f64::EPSILON * outline.centre().length() / outline.size();
    if signed_area(vertices).abs() > noise {
        return true;
    }
    // The lobes of a figure of eight cancel. Unlike a path that is walked out and back, it has
    // an edge with no twin that runs the other way.
    let mut swept = [0.0; 2];
    for (a, b) in edges(vertices, false) {
        swept[0] += a.cross(b) * (a.x + b.x);
        swept[1] += a.cross(b) * (a.y + b.y);
    }
    swept[0].hypot(swept[1]) > 10.0 * noise
}

fn is_shuffled(outline: &Outline) -> bool {
    let vertices = outline.vertices();
    let count = vertices.len() - 1;
    // A step between shuffled points is about as long as the radius, which is 1.
    if outline.length() < 0.3 * count as f64 {
        return false;
    }
    let probed = count.min(PROBED_EDGES);
    let edge = |i: usize| (vertices[i * count / probed], vertices[i * count / probed + 1]);
    let crossings: usize =
        (0..probed).map(|i| (0..i).filter(|&j| cross(edge(i), edge(j))).count()).sum();
    let pairs = probed * (probed - 1) / 2;
    crossings > FEW_CROSSINGS && crossings as f64 > SHUFFLED_SHARE * pairs as f64
}

fn is_zigzag(outline: &Outline) -> bool {
    let vertices = outline.vertices();
    let last = vertices.len() - 1 - usize::from(outline.is_closed());
    // Each stroke spans the shape, which makes the path very long.
    outline.length() > ZIGZAG_STROKES as f64 / 2.0 && {
        let closing = (vertices[last], vertices[0]);
        edges(vertices, false).filter(|&edge| cross(edge, closing)).count() >= ZIGZAG_STROKES
    }
}

/// Whether two segments cross at a point inside both.
fn cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    let coord = |p: Point| robust::Coord { x: p.x, y: p.y };
    let side = |p, q, r| robust::orient2d(coord(p), coord(q), coord(r));
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

#[cfg(test)]
mod tests {
    use super::super::outline::tests::polygon;
    use super::*;

    #[test]
    fn a_bow_tie_has_area_and_a_retraced_path_has_none() {
        assert_eq!(check(&polygon(&[(0., 0.), (2., 1.), (2., 0.), (0., 1.)]), true), Ok(()));
        let retraced = polygon(&[(0., 0.), (2., 0.), (2., 1.), (2., 0.)]);
        assert_eq!(check(&retraced, true), Err(Fault::NoArea));
        assert_eq!(check(&retraced, false), Ok(()));
    }
}
