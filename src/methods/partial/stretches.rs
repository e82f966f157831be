//! The stretches that lie on each other in the winning pose, in order and sharing no point.

use ndarray::Array2;

use super::overlay::{DRIFT, Overlay, Sight};
use super::placement::Placement;
use crate::align::segments::segments;
use crate::align::smith_waterman::Gaps;
use crate::geometry::{Flip, Freedom};
use crate::methods::{Alignment, Stretch};
use crate::vectorized;

/// A pair that fits earns up to 1, and any other costs this. Less lets a stretch bridge a longer
/// hidden run.
const MISFIT: f32 = 3.0;
const GAPS: Gaps = Gaps { gap: 0.5, growth: 1.0 };

/// A stretch after the best needs this many pairs: fewer are a crossing, not a match.
const FEWEST_PAIRS: usize = 4;

/// A stretch's raw score is its share of the pair's score, by the weight of its points.
pub fn align(at: Placement, limit: usize) -> Alignment {
    let Placement { part, whole, .. } = at;
    let sight = Sight { probes: part.points(), everywhere: part.is_closed() };
    let feet = vectorized!(simd => {
        let mut overlay = Overlay::new(simd, Freedom::ALL);
        overlay.look(simd, &mut [at], sight);
        overlay.feet()
    });
    // The columns are the share of the whole that was searched, at about the probes' spacing.
    let span = if sight.everywhere { 1.0 } else { (at.pace.abs() * (1.0 + 2.0 * DRIFT)).min(1.0) };
    let columns = (span / sight.spacing(&at).abs()).round().max(1.0);
    let (mut middle, spacing) = (at.middles()[1], (span / columns).copysign(at.pace));
    if !whole.is_closed() {
        middle = middle.max(span / 2.0).min(1.0 - span / 2.0);
    }
    let column = |j: usize| middle + (j as f32 - (columns - 1.0) / 2.0) * spacing;
    let steps_to = |foot: f32, j: usize| {
        let way = foot - column(j);
        (if whole.is_closed() { way - way.round() } else { way }) / spacing
    };
    let table = Array2::from_shape_fn((feet.len(), columns as usize), |(i, j)| {
        feet[i].map_or(-MISFIT, |foot| (1.0 - 0.25 * steps_to(foot, j).powi(2)).max(-MISFIT))
    });
    let laps = [part.is_closed(), whole.is_closed() && span == 1.0];
    let mut found = segments(table.view(), GAPS, laps, limit);
    let mut rank = 0..;
    found.retain(|segment| rank.next() == Some(0) || segment.pairs.len() >= FEWEST_PAIRS);

    let weight = |pairs: &[[usize; 2]]| pairs.iter().map(|&[i, _]| part.weight(i)).sum::<f32>();
    let total: f32 = found.iter().map(|segment| weight(&segment.pairs)).sum();
    let positions = |&[i, j]: &[usize; 2]| {
        let slide = feet[i].map_or(0.0, |foot| steps_to(foot, j).clamp(-0.5, 0.5));
        let mut positions = [
            part.position((i as f32 + 0.5) / feet.len() as f32),
            whole.position(column(j) + slide * spacing),
        ];
        positions.rotate_left(at.swapped.into());
        positions
    };
    let mut stretches: Vec<Stretch> = (found.iter())
        .map(|segment| Stretch {
            score: at.score * weight(&segment.pairs) / total,
            pairs: segment.pairs.iter().map(positions).collect(),
        })
        .collect();
    stretches.sort_by(|a, b| b.score.total_cmp(&a.score));
    let flip = Flip { x: at.flip.x ^ part.flipped ^ whole.flipped, ..at.flip };
    Alignment { flip, stretches, perfect: 1.0 }
}
