//! Ray casting inside a polygon.

use fearless_simd::prelude::*;

use super::{Point, edges};
use crate::lanes::{MAX_LANES, load};
use crate::vectorized;

/// An edge reaches this share past its ends, so that no ray slips between two at a vertex.
const OVERLAP: f32 = 1e-4;

/// Crossings nearer than this are the ray's own vertex.
const OWN_VERTEX: f32 = 1e-5;

/// For each vertex of a polygon, the distance along its unit direction to the nearest edge; 0
/// where the ray meets none, as happens where an outline crosses itself.
pub fn nearest_crossings(polygon: &[Point], directions: &[Point]) -> Vec<f32> {
    vectorized!(simd => cast(simd, polygon, directions))
}

/// One ray a lane, against one edge at a time.
#[inline(always)]
fn cast<S: Simd>(simd: S, polygon: &[Point], directions: &[Point]) -> Vec<f32> {
    let narrow = |(a, b): (Point, Point)| [a.x, a.y, b.x - a.x, b.y - a.y].map(|v| v as f32);
    let walls: Vec<[f32; 4]> = edges(polygon, true).map(narrow).collect();
    let lanes = S::f32s::LEN;
    let mut distances = Vec::with_capacity(polygon.len());
    for (origins, directions) in polygon.chunks(lanes).zip(directions.chunks(lanes)) {
        let (x, y) = coordinates(simd, origins);
        let (dx, dy) = coordinates(simd, directions);
        let never = S::f32s::splat(simd, f32::INFINITY);
        let mut nearest = never;
        for &[wall_x, wall_y, run_x, run_y] in &walls {
            let (from_x, from_y) = (x - wall_x, y - wall_y);
            let inverse = (dx * run_y - dy * run_x).recip();
            let distance = (from_y * run_x - from_x * run_y) * inverse;
            let share = (from_y * dx - from_x * dy) * inverse;
            let hit = (share - 0.5).abs().simd_le(0.5 + OVERLAP) & distance.simd_gt(OWN_VERTEX);
            nearest = nearest.min(hit.select(distance, never));
        }
        let found = &nearest.as_slice()[..origins.len()];
        distances.extend(found.iter().map(|&d| if d.is_finite() { d } else { 0.0 }));
    }
    distances
}

/// The x and the y of up to a point a lane.
#[inline(always)]
pub(super) fn coordinates<S: Simd>(simd: S, points: &[Point]) -> (S::f32s, S::f32s) {
    let (mut xs, mut ys) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
    for ((x, y), point) in xs.iter_mut().zip(&mut ys).zip(points) {
        (*x, *y) = (point.x as f32, point.y as f32);
    }
    (load(simd, &xs, 0), load(simd, &ys, 0))
}
