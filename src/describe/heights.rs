//! Height functions (Wang, Bai, You, Liu and Latecki, 2012): how far the other points lie from
//! the tangent at each point, averaged over groups of neighbours.

use std::f64::consts::TAU;

use crate::geometry::{Point, Samples};

/// A near group is scaled as if it reached at least this many times its height on a circle of
/// the same length. Without that, the least dent in a round shape would count like a corner.
const LEAST_HEIGHT: f64 = 2.5;

/// A row for each of `groups`, a column for each point, each row scaled by its largest size.
///
/// The groups run round the outline from the point. Their bounds are at the power `crowding` of
/// even shares, so that near groups are smaller.
pub fn heights(
    samples: &Samples,
    tangents: &[Point],
    groups: usize,
    crowding: f64,
) -> Vec<Vec<f32>> {
    let n = samples.points.len();
    let radius = samples.lengths().iter().sum::<f64>() / TAU;
    // The mean of a run of points is a difference of running sums.
    let mut sums = vec![Point::default(); 2 * n + 1];
    for (i, &point) in samples.points.iter().cycle().take(2 * n).enumerate() {
        sums[i + 1] = sums[i] + point;
    }
    let bound = |group: usize| {
        let half = (2.0 * group.min(groups - group) as f64 / groups as f64).powf(crowding) / 2.0;
        1.0 + (n - 1) as f64 * if 2 * group <= groups { half } else { 1.0 - half }
    };
    let sums_to = |bound: f64| {
        let whole = (bound as usize).min(n - 1);
        sums[whole..].windows(2).map(move |pair| pair[0].lerp(pair[1], bound - whole as f64))
    };
    let row = |group: usize| {
        let (from, to) = (bound(group), bound(group + 1));
        let means = sums_to(from).zip(sums_to(to)).map(|(a, b)| (b - a) * (1.0 / (to - from)));
        let frames = samples.points.iter().zip(tangents);
        let mut row: Vec<f32> = frames
            .zip(means)
            .map(|((&point, tangent), mean)| tangent.cross(mean - point) as f32)
            .collect();
        let largest = row.iter().fold(0.0_f32, |most, height| most.max(height.abs()));
        let away = (from + to - 1.0) / 2.0 / n as f64;
        let least = LEAST_HEIGHT * radius * (1.0 - (TAU * away).cos()) * (1.0 - 2.0 * away).powi(4);
        let unit = 1.0 / largest.hypot(least as f32).max(1e-6);
        row.iter_mut().for_each(|height| *height *= unit);
        row
    };
    (0..groups).map(row).collect()
}
