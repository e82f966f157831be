//! A start that the shape itself fixes.
//!
//! Sampling half a step later can cost a polygon a quarter of its score against its own copy. So
//! every closed outline is sampled from its tip furthest from the centroid, which no pose,
//! reflection, start, direction or density of the given points can move.

use super::Outline;

/// Radii this close are equal: wider than the rounding of float32 coordinates.
const TIE: f64 = 1e-5;

/// How far along the outline to look, to tell equally distant vertices apart. No value is near a
/// simple fraction, where a regular polygon would look the same from every corner.
const PROBES: [f64; 6] = [0.0731, 0.1913, 0.3119, 0.4337, 0.0277, 0.1361];

/// A tip is what lies within this share of the length, and this many radii, of its top. A larger
/// one is steadier under noise, and takes more steps to settle on.
const TIP_REACH: f64 = 0.04;
const TIP_DEPTH: f64 = 0.05;
const TIP_SAMPLES: i32 = 20;
const SETTLING_STEPS: usize = 3;

/// The position to sample from, when travelling in `direction` (1 or -1).
pub fn start(outline: &Outline, direction: f64) -> f64 {
    let vertices = outline.vertices();
    let squares = || vertices[..vertices.len() - 1].iter().map(|vertex| vertex.dot(*vertex));
    let least = (squares().fold(0.0_f64, |a, b| if b > a { b } else { a }).sqrt() - TIE).powi(2);
    let mut tied: Vec<usize> =
        (0..).zip(squares()).filter(|&(_, square)| square >= least).map(|(i, _)| i).collect();

    // Looking both ways gives a shape and its mirror image the same start. What is still tied
    // then has a mirror twin, and looking ahead alone tells the two apart.
    let radius = |i: usize, ahead: f64| outline.at(outline.positions()[i] + ahead).length();
    for probe in PROBES {
        keep_largest(&mut tied, |i| radius(i, probe) + radius(i, -probe));
    }
    for probe in PROBES {
        keep_largest(&mut tied, |i| radius(i, probe * direction));
    }
    // The rest are alike by rotation, which matters only where rotation is not allowed.
    keep_largest(&mut tied, |i| vertices[i].x);
    keep_largest(&mut tied, |i| vertices[i].y);
    (0..SETTLING_STEPS).fold(outline.positions()[tied[0]], |at, _| settled(outline, at))
}

/// The middle of the tip around a position. Which vertex of a round tip is the furthest depends
/// on where its vertices happen to lie; the middle does not.
fn settled(outline: &Outline, position: f64) -> f64 {
    let shares = || (-TIP_SAMPLES..=TIP_SAMPLES).map(|i| f64::from(i) / f64::from(TIP_SAMPLES + 1));
    let points = outline.along(shares().map(|share| position + share * TIP_REACH));
    let top = points[TIP_SAMPLES as usize].length();
    let (mut moment, mut total) = (0.0, 0.0);
    for (share, point) in shares().zip(points) {
        let weight = (1.0 - share * share) * (1.0 + (point.length() - top) / TIP_DEPTH).max(0.0);
        moment += weight * share;
        total += weight;
    }
    position + TIP_REACH * moment / total
}

fn keep_largest(tied: &mut Vec<usize>, key: impl Fn(usize) -> f64) {
    if tied.len() > 1 {
        let largest = tied.iter().map(|&i| key(i)).fold(f64::MIN, f64::max);
        tied.retain(|&i| key(i) >= largest - TIE);
    }
}
