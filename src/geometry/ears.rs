//! Cutting a polygon into triangles, one ear at a time.

use super::Point;

/// Twice an area this small is no area: points on a straight side differ by rounding alone.
const FLAT: f64 = 1e-12;

/// Marks a rank, in the sign bit of its length, as that of a corner which is no true ear.
const NO_EAR: u32 = 1 << 31;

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
        let least = ranks.iter().copied().min().unwrap_or(0);
        let at = ranks.iter().position(|&rank| rank == least).unwrap_or(0);
        if least < NO_EAR && is_blocked(&ring, at) {
            ranks[at] |= NO_EAR;
            continue;
        }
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
    [
        ring[at.checked_sub(1).unwrap_or(ring.len() - 1)],
        ring[at],
        *ring.get(at + 1).unwrap_or(&ring[0]),
    ]
}

/// Twice the area of a triangle that turns left.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).cross(c - a)
}

/// Lower is cut sooner: convex corners first, then by the length of the base.
fn rank(ring: &[(usize, Point)], at: usize) -> u32 {
    let [(_, a), (_, tip), (_, b)] = corner(ring, at);
    let base = ((b - a).dot(b - a) as f32).to_bits();
    if turn(a, tip, b) > FLAT { base } else { base | NO_EAR }
}

/// Whether another vertex lies in a corner's triangle, or on it.
fn is_blocked(ring: &[(usize, Point)], at: usize) -> bool {
    let [(before, a), (own, tip), (after, b)] = corner(ring, at);
    ring.iter().any(|&(vertex, point)| {
        turn(b, a, point) > -FLAT
            && turn(a, tip, point) > -FLAT
            && turn(tip, b, point) > -FLAT
            && ![before, own, after].contains(&vertex)
    })
}
