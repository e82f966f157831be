//! How strongly a seam says that two pieces were one.
//!
//! Two edges that agree to within d, where each wanders by a, share about ln(a / d) of information
//! for each independent measurement. That is summed over several reaches. It needs no tolerance:
//! a clean fit earns more than a worn one, and a straight edge, whose a is no more than its d,
//! earns nothing. The weights were chosen, as log-odds of a true mate, on generated tears and cuts
//! and on the mates of a tenth of the photographed jigsaw.

use fearless_simd::prelude::*;

use super::rim::wrapped;
use super::seam::{Edges, Gauge, SHORTEST, Seam, first};
use crate::lanes::load;

/// Bends are second differences over this many steps.
const REACHES: [usize; 4] = [1, 2, 4, 8];

/// No bend, and no distance, is known to better than this many steps.
const BEND_FLOOR: f32 = 0.03;
const DISTANCE_FLOOR: f32 = 0.02;

/// A seam that strays further than this from a line, in steps, earns no more for it: one wide curve
/// is hardly rarer than another.
const MOST_SWAY: f32 = 1.0;

/// A seam whose sway is under this many steps, or this many pixels, earns next to nothing. Two
/// straight edges of one slope have the very same stairs of pixels.
const STRAIGHT: f32 = 0.14;
const STAIRS: f32 = 0.75;

/// A seam's last points may be round a corner, which must not make a straight seam look bent.
const ROUNDED: usize = 2;

/// The weights of the bends' information, of the distances', and of the logarithm of the length.
const BENDS: f32 = 0.17;
const DISTANCES: f32 = 0.08;
const LENGTH: f32 = 10.0;

/// A true seam ends where a third piece or the border begins, so one edge or both turn away there.
/// These are earned, at each end, by the sharper edge and by the blunter one.
const SHARPER_END: f32 = 3.0;
const BLUNTER_END: f32 = 2.4;

/// A larger mate offers more places to fit by chance. This is what the logarithm of the ratio of
/// the two outlines' lengths costs, beyond a ratio of 2.
const PLACES: f32 = 4.0;

/// What the square of a seam's clearance costs, in steps beyond the gap that is expected.
const CLEARANCE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// From the shape of the edges. It adds up over seams.
    pub shape: f32,
    /// From the seam's length, ends and place. It counts once for a join.
    pub extent: f32,
    /// The root-mean-square misfit, in steps.
    pub misfit: f32,
}

impl Evidence {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, edges: Edges, seam: &Seam, gauge: &Gauge) -> Self {
        let length = seam.length as f32;
        let (sway, misfit) = sway_and_misfit(simd, gauge, seam.clearance);
        let distances = ((sway.min(MOST_SWAY) + DISTANCE_FLOOR) / (misfit + DISTANCE_FLOOR)).ln();
        let mut bends = 0.0;
        for reach in REACHES {
            bends += shared_bends(simd, gauge, reach);
        }
        let straight = STRAIGHT.max(STAIRS * edges.source.pixel.min(edges.rim.pixel));
        let bent = 1.0 - 1.0 / (1.0 + (sway / straight).powi(4));
        let clear = bent * sway * sway / (sway * sway + misfit * misfit + 1e-6);
        let larger = edges.rim.count() as f32 / (2 * edges.source.count()) as f32;
        let end = |along: usize| {
            let first = edges.source.corners[edges.imprint.on_rim(seam.starts[0] + along)];
            let second = edges.rim.corners[wrapped(seam.starts[1] + along, edges.rim.count())];
            SHARPER_END * first.max(second) + BLUNTER_END * first.min(second)
        };
        Self {
            shape: bent * (BENDS * bends + DISTANCES * length * distances),
            extent: LENGTH * (clear * length / SHORTEST as f32).ln_1p()
                + end(0)
                + end(seam.length - 1)
                - CLEARANCE * seam.clearance.powi(2)
                - PLACES * larger.max(1.0).ln(),
            misfit,
        }
    }

    pub fn total(&self) -> f32 {
        self.shape + self.extent
    }
}

/// How far the two edges stray from a line together (the root of their covariance about it), and
/// the root-mean-square distance of one from the other.
#[inline(always)]
fn sway_and_misfit<S: Simd>(simd: S, gauge: &Gauge, clearance: f32) -> (f32, f32) {
    let within = gauge.within.start + ROUNDED..gauge.within.end - ROUNDED;
    // In the frame of the chord, a straight seam's sway is not lost to rounding.
    let (ends, count) = ([within.start, within.end - 1], within.len() as f32);
    let (dx, dy) = (gauge.x[ends[1]] - gauge.x[ends[0]], gauge.y[ends[1]] - gauge.y[ends[0]]);
    let chord = (dx * dx + dy * dy).sqrt() + f32::MIN_POSITIVE;
    let mut sums = [S::f32s::splat(simd, 0.0); 8];
    for at in within.clone().step_by(S::f32s::LEN) {
        let x = load(simd, &gauge.x, at) - gauge.x[ends[0]];
        let y = load(simd, &gauge.y, at) - gauge.y[ends[0]];
        let (u, v) = (x * (dx / chord) + y * (dy / chord), y * (dx / chord) - x * (dy / chord));
        let misfit = load(simd, &gauge.depths, at) + clearance;
        // Where sway matters the seam is nearly straight, and depth is across its chord.
        let w = v - misfit;
        let terms = [u, v, w, u * u, u * v, u * w, v * w, misfit * misfit];
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum += first(simd, within.end - at, term);
        }
    }
    let mut means = [0.0; 8];
    for (mean, sum) in means.iter_mut().zip(sums) {
        *mean = sum.reduce_sum() / count;
    }
    let [u, v, w, uu, uv, uw, vw, squares] = means;
    let across = vw - v * w - (uv - u * v) * (uw - u * w) / (uu - u * u).max(1e-6);
    (across.max(0.0).sqrt(), squares.sqrt())
}

/// The information that the two edges' bends share at one reach.
#[inline(always)]
fn shared_bends<S: Simd>(simd: S, gauge: &Gauge, reach: usize) -> f32 {
    let centres = gauge.within.start + reach..gauge.within.end.saturating_sub(reach);
    let [mut shared, mut apart] = [S::f32s::splat(simd, 0.0); 2];
    for at in centres.clone().step_by(S::f32s::LEN) {
        let [into_x, out_x] = differences(simd, &gauge.x, at, reach);
        let [into_y, out_y] = differences(simd, &gauge.y, at, reach);
        let [into, out] = differences(simd, &gauge.depths, at, reach);
        let difference = out - into;
        let mean = (into_x * out_y - into_y * out_x) * (1.0 / reach as f32) - difference * 0.5;
        shared += first(simd, centres.end - at, mean * mean);
        apart += first(simd, centres.end - at, difference * difference);
    }
    let count = centres.len() as f32;
    let floor = count.max(1.0) * BEND_FLOOR.powi(2);
    count / reach as f32 * 0.5 * ((shared.reduce_sum() + floor) / (apart.reduce_sum() + floor)).ln()
}

/// The changes of a value over the `reach` points before a block, and after it.
#[inline(always)]
fn differences<S: Simd>(simd: S, values: &[f32], at: usize, reach: usize) -> [S::f32s; 2] {
    let here = load(simd, values, at);
    [here - load(simd, values, at - reach), load(simd, values, at + reach) - here]
}
