//! Key points that favour high curvature and keep apart (Chen, Feris and Turk, section 2.3).

use std::f64::consts::TAU;

use super::Samples;

/// How much more a point of average curvature is worth than one on a straight edge. More crowds
/// the corners, and makes the choice jumpier under noise.
const CURVATURE_WEIGHT: f64 = 0.25;

/// Priorities this close are equal, so that rounding does not choose along a straight edge.
const TIE: f64 = 1e-4;

/// Picks `count` of the dense samples, each time the one with the largest distance along the
/// outline to those already picked, times `1 + weight * curvature`.
pub fn key_points(dense: &Samples, count: usize) -> Samples {
    let n = dense.points.len();
    let mut curvature: Vec<f64> = dense.turning_angles().iter().map(|turn| turn.abs()).collect();
    let mean = (curvature.iter().sum::<f64>() / n as f64).max(1e-6);

    // Ties go to the first in a direction that the shape fixes, so its mirror image picks the same.
    let index_back = |i: usize| if dense.closed { (n - i) % n } else { n - 1 - i };
    let lean =
        |i: usize| (curvature[i] - curvature[index_back(i)]) * (TAU * i as f64 / n as f64).sin();
    let backward = (0..n).map(lean).sum::<f64>() < 0.0;
    if backward {
        curvature = (0..n).map(|i| curvature[index_back(i)]).collect();
    }

    let worth: Vec<f64> = curvature.iter().map(|c| 1.0 + CURVATURE_WEIGHT * c / mean).collect();
    let mut distance = vec![n; n];
    let mut picked = Vec::with_capacity(count);
    let mut next = 0;
    while picked.len() < count {
        picked.push(if backward { index_back(next) } else { next });
        let (newest, mut best) = (next, 0.0);
        for i in 0..n {
            let apart = i.abs_diff(newest);
            distance[i] = distance[i].min(if dense.closed { apart.min(n - apart) } else { apart });
            let priority = distance[i] as f64 * worth[i];
            if priority > best * (1.0 + TIE) {
                (next, best) = (i, priority);
            }
        }
    }
    picked.sort_unstable();
    dense.select(&picked)
}
