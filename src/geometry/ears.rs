//! Cutting a polygon into triangles, one ear at a time.

use super::Point;
use crate::vectorized;

/// Twice an area this small is no area: points on a straight side differ by rounding alone.
pub const FLAT: f64 = 1e-12;

/// Marks a rank, in the sign bit of its length, as that of a corner which is no true ear.
const NO_EAR: u32 = 1 << 31;

/// Every vertex but two as `[before, tip, after]`, in the order in which they are cut off.
///
/// The polygon has its inside on the left. The ear with the shortest base goes first, so a limb
/// is closed up from its end. Where the polygon crosses itself there may be no true ear; the
/// shortest base is then cut all the same.
pub fn ears(polygon: &[Point]) -> Vec<[usize; 3]> {
    let (mut ring, mut vertices) = (polygon.to_vec(), Vec::from_iter(0..polygon.len()));
    let mut ranks: Vec<_> = (0..ring.len()).map(|at| rank(&ring, at)).collect();
    let mut cut = Vec::with_capacity(ring.len());
    vectorized!(_ => while ring.len() > 2 {
        let mut least = u32::MAX;
        for &rank in &ranks {
            least = least.min(rank);
        }
        let at = ranks.iter().position(|&rank| rank == least).unwrap_or(0);
        if least < NO_EAR && is_blocked(&ring, at) {
            ranks[at] |= NO_EAR;
            continue;
        }
        cut.push(corner(&vertices, at));
        ring.remove(at);
        vertices.remove(at);
        ranks.remove(at);
        for neighbour in [at + ring.len() - 1, at].map(|at| at % ring.len()) {
            ranks[neighbour] = rank(&ring, neighbour);
        }
    });
    cut
}

#[inline(always)]
fn corner<T: Copy>(ring: &[T], at: usize) -> [T; 3] {
    let before = at.checked_sub(1).unwrap_or(ring.len() - 1);
    [ring[before], ring[at], *ring.get(at + 1).unwrap_or(&ring[0])]
}

/// Twice the area of a triangle that turns left.
#[inline(always)]
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).cross(c - a)
}

/// Lower is cut sooner: convex corners first, then by the length of the base.
#[inline(always)]
fn rank(ring: &[Point], at: usize) -> u32 {
    let [a, tip, b] = corner(ring, at);
    let base = ((b - a).dot(b - a) as f32).to_bits();
    if turn(a, tip, b) > FLAT { base } else { base | NO_EAR }
}

/// Whether a convex corner's triangle holds more vertices than its own three, in it or on it.
#[inline(always)]
fn is_blocked(ring: &[Point], at: usize) -> bool {
    let [a, tip, b] = corner(ring, at);
    let mut held = 0;
    for &point in ring {
        let within = |from, to| turn(from, to, point) > -FLAT;
        held += usize::from(within(b, a) & within(a, tip) & within(tip, b));
    }
    held > 3
}
