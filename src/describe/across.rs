//! The distance across the shape, DAS (Chen, Feris and Turk, section 2.2).

use std::f64::consts::FRAC_PI_6;

use crate::geometry::{Point, Samples, nearest_crossings};

/// Distances are in units of the geometric mean of the outline's length and radius, over this.
/// The area would be a worse unit: hiding a hand's palm takes most of it away. The similarity
/// function starts to discount a distance at 1, so this sets how far across still counts as local.
pub const UNITS: f64 = 9.5;

/// The angle between the bisector and each of the outer two of three rays.
pub const FAN: f64 = FRAC_PI_6;

/// The distance from each point to the far side, along the inner bisector turned by `angle`.
pub fn distances_across(samples: &Samples, angle: f64) -> Vec<f32> {
    let turn = Point::from_angle(angle);
    let rays: Vec<Point> = samples.tangents().iter().map(|t| t.left().turned(turn)).collect();
    let unit = (samples.lengths().iter().sum::<f64>().sqrt().max(1e-6) / UNITS) as f32;
    nearest_crossings(&samples.points, &rays).iter().map(|distance| distance / unit).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::geometry::Outline;

    #[test]
    fn across_a_circle_is_its_diameter_or_a_chord() {
        let circle: Vec<_> =
            (0..999).map(|i| Point::from_angle(TAU * f64::from(i) / 999.)).collect();
        let samples = Samples::new(&Outline::new(&circle, true), 100, 0.0);
        for angle in [0.0, FAN, -FAN] {
            let chord = 2.0 * angle.cos() * UNITS / TAU.sqrt();
            for distance in distances_across(&samples, angle) {
                assert!((f64::from(distance) - chord).abs() < 0.01);
            }
        }
    }
}
