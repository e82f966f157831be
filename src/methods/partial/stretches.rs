//! The stretches that lie on each other in the winning pose, in order and sharing no point.

use ndarray::Array2;

use super::overlay::{Overlay, Probes};
use super::placement::{Pair, Placement};
use crate::align::segments::segments;
use crate::align::smith_waterman::Gaps;
use crate::methods::{Alignment, Stretch};
use crate::vectorized;

/// A pair that fits earns up to 1, and any other costs this. Less lets a stretch bridge a longer
/// hidden run.
const MISFIT: f32 = 3.0;
const GAPS: Gaps = Gaps { gap: 0.5, growth: 1.0 };

/// A stretch after the best needs this many pairs: fewer are a crossing, not a match.
const FEWEST_PAIRS: usize = 4;

/// A stretch's raw score is its share of the pair's score, by the weight of its points.
pub fn align(pair: Pair, at: Placement, limit: usize) -> Alignment {
    let [part, whole] = at.roles(pair);
    let (mut probes, mut overlay, rows) = (Probes::default(), Overlay::default(), part.points());
    vectorized!(simd => {
        probes.draw(simd, part, rows);
        overlay.draw(simd, pair, &at, rows);
        overlay.look(simd, pair, &probes, &at);
    });
    // Every other point of the whole has the probes' spacing.
    let (curve, columns) = (&overlay.whole, overlay.whole.count.div_ceil(2));
    let point = |j: usize| 2 * if at.backward { columns - 1 - j } else { j };
    let step = 2.0 * f64::from(curve.stride) * whole.trace.length();
    let posed = |i: usize| at.pose.apply(probes.curve.point(i));
    let table = Array2::from_shape_fn((rows, columns), |(i, j)| {
        let apart = (curve.place(point(j)) - curve.place(overlay.foot(i))).abs();
        let apart = if whole.is_closed() { apart.min((1.0 - apart).abs()) } else { apart };
        let steps = apart / (2.0 * curve.stride);
        if overlay.fits(i) { (1.0 - 0.25 * steps * steps).max(-MISFIT) } else { -MISFIT }
    });
    let laps = [part.is_closed(), whole.is_closed() && curve.stride * curve.count as f32 > 0.999];
    let mut found = segments(table.view(), GAPS, laps, limit);
    let mut rank = 0..;
    found.retain(|segment| rank.next() == Some(0) || segment.pairs.len() >= FEWEST_PAIRS);

    let weight = |pairs: &[[usize; 2]]| pairs.iter().map(|&[i, _]| probes.weights[i]).sum::<f32>();
    let total: f32 = found.iter().map(|segment| weight(&segment.pairs)).sum();
    let positions = |&[i, j]: &[usize; 2]| {
        let slide = ((posed(i) - curve.point(point(j))).dot(curve.tangent(point(j))) / step) as f32;
        let place = curve.place(point(j)) + slide.clamp(-0.5, 0.5) * 2.0 * curve.stride;
        let mut positions =
            [part.trace.position(probes.curve.place(i)), whole.trace.position(place)];
        positions.rotate_left(at.part);
        positions
    };
    let mut stretches: Vec<Stretch> = (found.iter())
        .map(|segment| Stretch {
            score: at.score * weight(&segment.pairs) / total,
            pairs: segment.pairs.iter().map(positions).collect(),
        })
        .collect();
    stretches.sort_by(|a, b| b.score.total_cmp(&a.score));
    Alignment { flip: at.pose.flip, stretches, perfect: 1.0 }
}
