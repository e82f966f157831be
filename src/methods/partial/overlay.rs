//! One shape laid on another in a pose: closest points, the evidence that they give, and a step
//! toward a better pose.
//!
//! The evidence is a log-likelihood ratio. If some of the part's points lie on the whole with
//! errors of spread s, where chance would leave errors of spread D, each of them gives
//! `ln(D / s) - TAIL d^2 / s^2`, and a hidden point gives nothing. The spread is not known, so the
//! best of a ladder is taken. The result is scaled to be 1 if every point fits at the finest.

use fearless_simd::prelude::*;

use super::Description;
use super::placement::{Pair, Placement};
use crate::describe::trace::Curve;
use crate::geometry::{Freedom, Point, Pose, Step};
use crate::lanes::{load, store};

/// From each spread on the ladder to the next. Wider rungs are quicker, and misjudge which
/// points are hidden.
const RUNG: f32 = 2.0;

/// The factor on `d^2 / s^2`. A Gaussian has a half; relatives have heavier tails.
const TAIL: f32 = 0.3;

/// Distances up to this share of the part's step come from sampling, and count as none.
const DEAD_ZONE: f32 = 0.04;

/// In the search for closest points, a radian between tangents is like this distance, in radii.
const TANGENT_REACH: f32 = 0.1;

/// A point counts fully if the cosine between the tangents is over the first, and not at all if
/// it is under the second.
const ALIGNED: f32 = 0.9;
const CROSSED: f32 = 0.4;

/// A point this many spreads away pulls a step with a quarter of its weight. More converges from
/// further off, and lets hidden points bias the pose.
const PULL: f32 = 3.0;

/// Holds still a slide that the points hardly fix, as along a circle.
const DAMPING: f64 = 0.0003;

/// An open part is looked for on this many times its own length of the whole.
const SURROUNDINGS: f32 = 1.4;

/// No step counts as longer than that of this many probes. Wider probes hide noise, which favours
/// chance matches at small scales.
pub const FEWEST_PROBES: usize = 64;

/// Points of a part, with weights that sum to 1.
#[derive(Clone, Default)]
pub struct Probes {
    pub curve: Curve,
    pub weights: Vec<f32>,
}

impl Probes {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, part: &Description, count: usize) {
        part.trace.draw_all(simd, count, &mut self.curve);
        let rounding = if part.is_closed() { part.points() / 2 } else { 0 };
        self.weights = vec![0.0; count];
        for (i, weight) in part.weights.iter().enumerate() {
            self.weights[(i * count + rounding) / part.points() % count] += weight;
        }
    }
}

/// Room to work in, and what the last look found.
#[derive(Default)]
pub struct Overlay {
    /// The stretch of the whole that the part may lie on, at half of the probes' spacing.
    pub whole: Curve,
    /// Half of the squared length of each of its points.
    halves: Vec<f32>,
    /// The probes in the pose, as the channels of a curve with the whole's origin.
    posed: [Vec<f32>; 4],
    /// The closest point of the whole to each probe, likewise, and its index.
    feet: [Vec<f32>; 4],
    indices: Vec<i32>,
    /// Each probe's squared distance, in radii of the part.
    misses: Vec<f32>,
    /// Each probe's weight, less what it loses if its tangent disagrees.
    weights: Vec<f32>,
    spread: f32,
    /// A probe with a smaller miss than this fits; the others count as hidden.
    largest_miss: f32,
}

impl Overlay {
    /// Draws the whole for a placement of `count` probes.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, pair: Pair, at: &Placement, count: usize) {
        self.draw_within(simd, pair, at, count, SURROUNDINGS);
    }

    /// The same, but for an open part no more than `surroundings` times its length.
    #[inline(always)]
    pub fn draw_within<S: Simd>(
        &mut self,
        simd: S,
        pair: Pair,
        at: &Placement,
        count: usize,
        surroundings: f32,
    ) {
        let [part, whole] = at.roles(pair);
        let steps = (2.0 * count as f32 / at.share(pair).clamp(0.01, 4.0)).round();
        let (mut from, mut to) = (if whole.is_closed() { 0.0 } else { 1.0 }, steps);
        let reach = (surroundings * count as f32).round();
        if !part.is_closed() && 2.0 * reach < steps {
            let mut middle = (at.middles(pair)[1] * steps).round();
            if !whole.is_closed() {
                middle = middle.min(steps - reach).max(reach + 1.0);
            }
            (from, to) = (middle - reach, middle + reach);
        }
        whole.trace.draw(simd, (from / steps, 1.0 / steps), (to - from) as usize, &mut self.whole);
        let [x, y, ..] = &self.whole.channels;
        self.halves.resize(x.len(), 0.0);
        for (half, (x, y)) in self.halves.iter_mut().zip(x.iter().zip(y)) {
            *half = 0.5 * (x * x + y * y);
        }
        if self.indices.len() != count {
            self.indices.resize(count, 0);
            let buffers = self.posed.iter_mut().chain(&mut self.feet);
            buffers.chain([&mut self.misses, &mut self.weights]).for_each(|b| b.resize(count, 0.0));
        }
    }

    /// Finds each probe's closest point, and returns the evidence, from 0 to 1.
    #[inline(always)]
    pub fn look<S: Simd>(&mut self, simd: S, pair: Pair, probes: &Probes, at: &Placement) -> f32 {
        let ([part, whole], scale) = (at.roles(pair), at.pose.turn.length() as f32);
        self.place(simd, &probes.curve, at);
        self.find_feet(simd, (TANGENT_REACH * scale).powi(2));

        // A foot stands for the stretch of its tangent that reaches past halfway to its neighbours.
        let reach = 0.75 * self.whole.stride * whole.trace.length() as f32;
        let dead = DEAD_ZONE * scale * part.trace.length() as f32
            / probes.curve.count.max(FEWEST_PROBES.min(part.points())) as f32;
        for i in (0..probes.curve.count).step_by(S::f32s::LEN) {
            let [x, y, tx, ty] = all(simd, &self.posed, i);
            let [fx, fy, ux, uy] = all(simd, &self.feet, i);
            let (dx, dy) = (x - fx, y - fy);
            let across = ((dx * uy - dy * ux).abs() - dead).max(0.0);
            let beyond = ((dx * ux + dy * uy).abs() - reach).max(0.0);
            let miss = across.mul_add(across, beyond * beyond) * scale.powi(-2);
            let (sx, sy) = (tx - ux, ty - uy);
            let agreement =
                sx.mul_add(sx, sy * sy).mul_add(-0.5, 1.0 - CROSSED) * (1.0 / (ALIGNED - CROSSED));
            let weight = agreement.max(0.0).min(1.0) * load(simd, &probes.weights, i);
            store::<S>(miss, &mut self.misses, i);
            store::<S>(weight, &mut self.weights, i);
        }
        self.weigh(simd, part.spreads)
    }

    /// Whether a probe lay on the whole at the last look.
    pub fn fits(&self, probe: usize) -> bool {
        self.misses[probe] < self.largest_miss && self.weights[probe] > 0.0
    }

    /// The point of the whole that was closest to a probe.
    pub fn foot(&self, probe: usize) -> usize {
        self.indices[probe] as usize
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, [finest, chance]: [f32; 2]) -> f32 {
        let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
        let points = || self.misses.chunks_exact(lanes).zip(self.weights.chunks_exact(lanes));
        let range = (chance / finest).ln();
        let (mut slope, mut gain, mut best) = (TAIL / (finest * finest), range, 0.0);
        let mut largest_miss = 0.0;
        while gain > 0.0 {
            let mut sum = zero;
            for (misses, weights) in points() {
                let earned = load(simd, misses, 0).mul_add(-slope, gain).max(0.0);
                sum = earned.mul_add(load(simd, weights, 0), sum);
            }
            let sum = sum.reduce_sum();
            if sum > best {
                (best, largest_miss) = (sum, gain / slope);
            }
            (slope, gain) = (slope * RUNG.powi(-2), gain - RUNG.ln());
        }
        // Between the rungs: the likeliest spread of the points that fit at the best one.
        let (mut total, mut squares) = (zero, zero);
        for (misses, weights) in points() {
            let miss = load(simd, misses, 0);
            let weight = miss.simd_lt(largest_miss).select(load(simd, weights, 0), zero);
            (total, squares) = (total + weight, miss.mul_add(weight, squares));
        }
        let (total, squares) = (total.reduce_sum(), TAIL * squares.reduce_sum());
        let spread = if total > 0.0 { (2.0 * squares / total).sqrt().max(finest) } else { chance };
        (self.spread, self.largest_miss) = (spread, largest_miss);
        let evidence = (total * (chance / spread).ln() - squares / (spread * spread)) / range;
        // To the power of 1.5 a point, so that an exact stretch outweighs a longer, loose one.
        if evidence > 0.0 { (evidence * (evidence / total).sqrt()).min(1.0) } else { 0.0 }
    }

    /// The pose of the last look, after one robust step: [`Step::add`], a vector at a time.
    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, probes: &Probes, pose: Pose, freedom: Freedom) -> Pose {
        let centre = pose.shift - self.whole.origin;
        let (cx, cy) = (centre.x as f32, centre.y as f32);
        let mut sums = [[S::f32s::splat(simd, 0.0); 5]; 4];
        for i in (0..probes.curve.count).step_by(S::f32s::LEN) {
            let ([x, y, ..], [fx, fy, ux, uy]) =
                (all(simd, &self.posed, i), all(simd, &self.feet, i));
            let slack = load(simd, &self.misses, i).mul_add((PULL * self.spread).powi(-2), 1.0);
            let weight = load(simd, &self.weights, i) / (slack * slack);
            let slopes = [-uy, ux, (x - cx) * ux + (y - cy) * uy, (fy - cy) * ux - (fx - cx) * uy];
            let residual = (fy - y) * ux - (fx - x) * uy;
            for (row, sums) in sums.iter_mut().enumerate() {
                let weighted = slopes[row] * weight;
                for column in 0..=row {
                    sums[column] = weighted.mul_add(slopes[column], sums[column]);
                }
                sums[4] = weighted.mul_add(residual, sums[4]);
            }
        }
        let mut step = Step::about(pose.shift);
        for (total, lanes) in step.sums.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *total = lanes.reduce_sum().into();
        }
        let next = step.take(pose, freedom, DAMPING);
        let moved = next.shift - pose.shift;
        if moved.dot(moved) < pose.turn.dot(pose.turn) { next } else { pose }
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, probes: &Curve, at: &Placement) {
        let [[a, b, _], [c, d, _]] = at.pose.matrix().map(|row| row.map(|value| value as f32));
        let shift: Point = at.pose.apply(probes.origin) - self.whole.origin;
        let unit = if at.backward { -1.0 } else { 1.0 } / at.pose.turn.length() as f32;
        for i in (0..probes.count).step_by(S::f32s::LEN) {
            let [x, y, tx, ty] = all(simd, &probes.channels, i);
            store::<S>(x.mul_add(a, y.mul_add(b, shift.x as f32)), &mut self.posed[0], i);
            store::<S>(x.mul_add(c, y.mul_add(d, shift.y as f32)), &mut self.posed[1], i);
            store::<S>(tx.mul_add(a, ty * b) * unit, &mut self.posed[2], i);
            store::<S>(tx.mul_add(c, ty * d) * unit, &mut self.posed[3], i);
        }
    }

    /// Tries every point of the whole, with tangents as two more coordinates, so that the far
    /// side of a thin limb is not taken for the near one. At these sizes that beats any tree.
    #[inline(always)]
    fn find_feet<S: Simd>(&mut self, simd: S, tangent_weight: f32) {
        let (lanes, count) = (S::f32s::LEN, self.whole.count);
        let [x, y, tx, ty] = self.whole.channels.each_ref().map(|channel| &channel[..count]);
        let halves = &self.halves[..count];
        for first in (0..self.misses.len()).step_by(2 * lanes) {
            let starts = [first, (first + lanes).min(self.misses.len() - lanes)];
            let mut probes = [all(simd, &self.posed, starts[0]), all(simd, &self.posed, starts[1])];
            for [x, y, tx, ty] in &mut probes {
                (*x, *y, *tx, *ty) = (-*x, -*y, *tx * -tangent_weight, *ty * -tangent_weight);
            }
            let mut index = S::i32s::splat(simd, 0);
            let mut best = [(S::f32s::splat(simd, f32::MAX), index); 2];
            #[allow(clippy::explicit_counter_loop, reason = "a vector is no range")]
            for j in 0..count {
                for (probe, best) in probes.iter().zip(&mut best) {
                    let cost = probe[0].mul_add(x[j], probe[1].mul_add(y[j], halves[j]));
                    let cost = probe[2].mul_add(tx[j], probe[3].mul_add(ty[j], cost));
                    *best = (cost.min(best.0), cost.simd_lt(best.0).select(index, best.1));
                }
                index += 1;
            }
            for (start, (_, indices)) in starts.into_iter().zip(best) {
                indices.store_slice(&mut self.indices[start..start + lanes]);
                for (feet, channel) in self.feet.iter_mut().zip([x, y, tx, ty]) {
                    let foot = S::f32s::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| channel[indices[lane] as usize],
                    );
                    store::<S>(foot, feet, start);
                }
            }
        }
    }
}

#[inline(always)]
fn all<S: Simd>(simd: S, [a, b, c, d]: &[Vec<f32>; 4], at: usize) -> [S::f32s; 4] {
    [load(simd, a, at), load(simd, b, at), load(simd, c, at), load(simd, d, at)]
}
