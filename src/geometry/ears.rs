//! Cutting a polygon into triangles, one ear at a time.

use super::Point;

/// Twice an area this small is no area: points on a straight side differ by rounding alone.
const FLAT: f64 = 1e-12;

/// Every vertex but two as `[before, tip, after]`, in the order in which they are cut off.
///
/// The polygon has its inside on the left. The ear with the shortest base goes first, so a limb
/// is closed up from its end. Where the polygon crosses itself there may be no true ear; the
/// shortest base is then cut all the same.
pub fn ears(polygon: &[Point]) -> Vec<[usize; 3]> {
    let mut ring: Vec<(usize, Point)> = polygon.iter().copied().enumerate().collect();
    let mut ranks: Vec<_> = (0..ring.len()).map(|at| rank(&ring, at)).collect();
    let mut cut = Vec::with_capacity(ring.len());
    while ring.len() > 2 {
        let at = (0..ring.len()).min_by_key(|&at| ranks[at]).unwrap_or(0);
        cut.push(corner(&ring, at).map(|(vertex, _)| vertex));
        ring.remove(at);
        ranks.remove(at);
        for neighbour in [at + ring.len() - 1, at].map(|at| at % ring.len()) {
            ranks[neighbour] = rank(&ring, neighbour);
        }
    }
    cut
}

fn corner(ring: &[(usize, Point)], at: usize) -> [(usize, Point); 3] {
    [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()])
}

/// Lower is cut sooner: true ears first, then by the length of the base.
fn rank(ring: &[(usize, Point)], at: usize) -> u64 {
    let [(before, a), (tip, v), (after, b)] = corner(ring, at);
    let left = |from: Point, to: Point, point: Point| (to - from).cross(point - from);
    let intrudes = |&(vertex, point): &(usize, Point)| {
        left(b, a, point).min(left(a, v, point)).min(left(v, b, point)) > -FLAT
            && ![before, tip, after].contains(&vertex)
    };
    let is_ear = left(a, v, b) > FLAT && !ring.iter().any(intrudes);
    u64::from(!is_ear) << 32 | u64::from(((b - a).dot(b - a) as f32).to_bits())
}
