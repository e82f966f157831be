//! From an aligned run to a seam: the pose that closes it, and how far the two edges then agree.
//!
//! Both edges have the same spacing, so point i of one lies beside point i + d of the other all
//! along a seam. Its depth in the other piece is measured from the parabola through that partner,
//! which allows for sliding and needs no search. Every load is then of neighbouring points.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::rim::{Imprint, Rim, wrapped};
use super::run::BestRun;
use crate::geometry::{Flip, Freedom, Point, Pose, Step};
use crate::lanes::{MAX_LANES, load, store};

/// A seam of fewer points says nothing.
pub const SHORTEST: usize = 7;

/// An aligned run stops short of a seam's ends, where its angles reach round the corner. It is
/// lengthened by this many steps.
const RUN_ON: usize = 3;

/// How far each end of a seam may move outward in one round, in steps.
const MARGIN: usize = 16;

/// A point belongs to a seam if its depth is within this many mean depths and this many steps.
/// More joins worn edges, and blurs where a seam ends.
const TOLERANCE: f32 = 3.5;
const LEAST_TOLERANCE: f32 = 0.12;

/// The mean depth that is expected before the first fit, in steps.
const FIRST_SPREAD: f32 = 0.15;

/// A point far from the other edge cancels this many that lie on it. Less bridges wider chips.
const WORST_POINT: f32 = 1.5;

/// Beyond this many steps from its partner, the parabola no longer stands for the other edge.
const MOST_SLIDE: f32 = 2.5;

/// The clearance is drawn to zero with the weight of this many points. On a straight seam nothing
/// else tells it from a shift.
const CLEARANCE_PRIOR: f32 = 4.0;

/// How many pairs of points give the first pose.
const ANCHORS: usize = 8;

/// Holds still the slide along a straight seam.
const DAMPING: f64 = 5e-4;

/// A stretch along which two edges touch.
#[derive(Clone, Debug)]
pub struct Seam {
    /// The index of its first point on the imprint, and on the rim.
    pub starts: [usize; 2],
    pub length: usize,
    /// Takes the imprint, which is already flipped, onto the rim.
    pub pose: Pose,
    /// The even space between the two edges, in steps. Negative if they overlap.
    pub clearance: f32,
}

/// `values` in the first `count` lanes, and 0 in the rest.
#[inline(always)]
pub fn first<S: Simd>(simd: S, count: usize, values: S::f32s) -> S::f32s {
    const LANES: [f32; MAX_LANES] =
        [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    load(simd, &LANES, 0).simd_lt(count as i32 as f32).select(values, S::f32s::splat(simd, 0.0))
}

/// What was measured at each point of a stretch. It is scratch space, which serves many seams.
#[derive(Default)]
pub struct Gauge {
    /// The imprint's points, posed.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// How far each lies inside the rim.
    pub depths: Vec<f32>,
    normal_x: Vec<f32>,
    normal_y: Vec<f32>,
    /// The points that belong to the seam.
    pub within: Range<usize>,
}

/// Two edges that may fit.
#[derive(Clone, Copy)]
pub struct Edges<'a> {
    pub imprint: &'a Imprint,
    /// The rim that the imprint was made from.
    pub source: &'a Rim,
    pub rim: &'a Rim,
    pub freedom: Freedom,
}

impl Edges<'_> {
    /// The longest that a seam can be.
    fn room(&self) -> usize {
        self.imprint.count.min(self.rim.count())
    }

    /// The indices `ahead` points further on, and `back` points back, in the first lap.
    #[inline(always)]
    fn moved(&self, starts: [usize; 2], ahead: usize, back: usize) -> [usize; 2] {
        let wrap = |at: usize, count: usize| wrapped(at + ahead + count - back, count);
        [wrap(starts[0], self.imprint.count), wrap(starts[1], self.rim.count())]
    }

    /// Fits the pose and finds the ends in turn, for some `rounds`, from points of the imprint on
    /// one diagonal. `gauge` is left holding the seam's measurements.
    #[inline(always)]
    pub fn close<S: Simd>(
        &self,
        simd: S,
        (diagonal, points): (usize, Range<usize>),
        rounds: usize,
        gauge: &mut Gauge,
    ) -> Option<Seam> {
        let starts = self.moved([0, diagonal], points.start, RUN_ON);
        let length = (points.len() + 2 * RUN_ON).min(self.room());
        let mut seam =
            Seam { starts, length, pose: self.rough_pose(starts, length), clearance: 0.0 };
        let mut spread = FIRST_SPREAD;
        for round in 0..=rounds {
            let margin = if round == 0 { 0 } else { MARGIN.min((self.room() - seam.length) / 2) };
            let (starts, length) = (self.moved(seam.starts, 0, margin), seam.length + 2 * margin);
            self.measure(simd, seam.pose, starts, length, gauge);
            gauge.within = margin..margin + seam.length;
            if round > 0 {
                seam.clearance = gauge.clearance(simd, seam.clearance, tolerance(spread));
            }
            spread = gauge.spread(simd, seam.clearance, tolerance(spread));
            if round > 0 {
                gauge.find_ends(simd, length, seam.clearance, tolerance(spread));
                (seam.starts, seam.length) =
                    (self.moved(starts, gauge.within.start, 0), gauge.within.len());
            }
            if seam.length < SHORTEST {
                return None;
            }
            if round < rounds {
                let step = gauge.step(simd, seam.clearance, tolerance(spread));
                seam.pose = step.take(seam.pose, self.freedom, DAMPING);
            }
        }
        Some(seam)
    }

    /// The pose that takes points nearest to their partners, from a few of them.
    #[inline(always)]
    fn rough_pose(&self, starts: [usize; 2], length: usize) -> Pose {
        let at =
            |tracks: &[Vec<f32>], i: usize| Point::new(tracks[0][i].into(), tracks[1][i].into());
        let pair =
            |i| (at(&self.imprint.tracks, starts[0] + i), at(&self.rim.tracks, starts[1] + i), 1.0);
        Pose::fit(
            (0..ANCHORS).map(|i| pair((2 * i + 1) * length / (2 * ANCHORS))),
            Flip::default(),
            self.freedom,
            1.0,
        )
    }

    #[inline(always)]
    fn measure<S: Simd>(
        &self,
        simd: S,
        pose: Pose,
        starts: [usize; 2],
        length: usize,
        gauge: &mut Gauge,
    ) {
        let Gauge { x: xs, y: ys, depths, normal_x, normal_y, .. } = gauge;
        if depths.len() < length + 2 * MAX_LANES {
            for values in [&mut *xs, ys, depths, normal_x, normal_y] {
                values.resize(self.room() + 2 * MAX_LANES, 0.0);
            }
        }
        let (cos, sin) = (pose.turn.x as f32, pose.turn.y as f32);
        let (imprint, rim) = (&self.imprint.tracks, &self.rim.tracks);
        for at in (0..length).step_by(S::f32s::LEN) {
            let (i, j) = (starts[0] + at, starts[1] + at);
            let (x, y) = (load(simd, &imprint[0], i), load(simd, &imprint[1], i));
            let (x, y) =
                (x * cos - y * sin + pose.shift.x as f32, x * sin + y * cos + pose.shift.y as f32);
            let (dx, dy) = (x - load(simd, &rim[0], j), y - load(simd, &rim[1], j));
            let (tx, ty) = (load(simd, &rim[2], j), load(simd, &rim[3], j));
            let (slide, across) = (dx * tx + dy * ty, dy * tx - dx * ty);
            let near = slide.abs().simd_le(MOST_SLIDE);
            let turn = near.select(load(simd, &rim[4], j) * slide, S::f32s::splat(simd, 0.0));
            let depth = near.select(
                across - turn * slide * 0.5,
                slide.abs().max(across.abs()).copysign(across),
            );
            store::<S>(x, xs, at);
            store::<S>(y, ys, at);
            store::<S>(depth, depths, at);
            store::<S>(-ty - turn * tx, normal_x, at);
            store::<S>(tx - turn * ty, normal_y, at);
        }
    }
}

fn tolerance(spread: f32) -> f32 {
    TOLERANCE * spread + LEAST_TOLERANCE
}

impl Gauge {
    /// Cauchy's weights for a block of the seam.
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S, at: usize, clearance: f32, tolerance: f32) -> S::f32s {
        let misfit = (load(simd, &self.depths, at) + clearance) * (1.0 / tolerance);
        first(simd, self.within.end - at, (misfit * misfit * 2.0 + 1.0).recip())
    }

    /// The clearance that suits the pose best.
    #[inline(always)]
    fn clearance<S: Simd>(&self, simd: S, last: f32, tolerance: f32) -> f32 {
        let [mut total, mut sum] = [S::f32s::splat(simd, 0.0); 2];
        for at in self.within.clone().step_by(S::f32s::LEN) {
            let weight = self.weights(simd, at, last, tolerance);
            total += weight;
            sum -= weight * load(simd, &self.depths, at);
        }
        sum.reduce_sum() / (total.reduce_sum() + CLEARANCE_PRIOR)
    }

    /// The mean misfit of the seam's points, none counting for more than `most`.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, clearance: f32, most: f32) -> f32 {
        let mut sum = S::f32s::splat(simd, 0.0);
        for at in self.within.clone().step_by(S::f32s::LEN) {
            let misfit = (load(simd, &self.depths, at) + clearance).abs().min(most);
            sum += first(simd, self.within.end - at, misfit);
        }
        sum.reduce_sum() / self.within.len() as f32
    }

    /// Takes as the seam the run of the first `length` points that lies best within the tolerance.
    #[inline(always)]
    fn find_ends<S: Simd>(&mut self, simd: S, length: usize, clearance: f32, tolerance: f32) {
        let mut run = BestRun::default();
        for at in (0..length).step_by(S::f32s::LEN) {
            let misfit = (load(simd, &self.depths, at) + clearance) * (1.0 / tolerance);
            let gains = ((misfit * -misfit + 1.0).max(-WORST_POINT) * 1024.0).to_int::<S::i32s>();
            for &gain in gains.as_slice().iter().take(length - at) {
                run.push(gain);
            }
        }
        self.within = run.range();
    }

    /// The normal equations of the pose, with the clearance left free to follow it.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, clearance: f32, tolerance: f32) -> Step {
        let middle = self.within.start + self.within.len() / 2;
        let (centre_x, centre_y) = (self.x[middle], self.y[middle]);
        let zero = S::f32s::splat(simd, 0.0);
        let (mut total, mut means, mut products) = (zero, [zero; 4], [[zero; 4]; 3]);
        for at in self.within.clone().step_by(S::f32s::LEN) {
            let weight = self.weights(simd, at, clearance, tolerance);
            let (nx, ny) = (load(simd, &self.normal_x, at), load(simd, &self.normal_y, at));
            let lever = (load(simd, &self.x, at) - centre_x) * ny
                - (load(simd, &self.y, at) - centre_y) * nx;
            let terms = [nx, ny, lever, -load(simd, &self.depths, at)];
            total += weight;
            means[3] += weight * terms[3];
            for i in 0..3 {
                let weighted = weight * terms[i];
                means[i] += weighted;
                for j in 0..4 {
                    if j <= i || j == 3 {
                        products[i][j] += weighted * terms[j];
                    }
                }
            }
        }
        let share = 1.0 / (total.reduce_sum() + CLEARANCE_PRIOR);
        let mut sums = [0.0; 4];
        for (sum, mean) in sums.iter_mut().zip(means) {
            *sum = mean.reduce_sum();
        }
        let mut step = Step::about(Point::new(centre_x.into(), centre_y.into()));
        for i in 0..3 {
            for j in 0..4 {
                if j <= i || j == 3 {
                    let centred = products[i][j].reduce_sum() - sums[i] * sums[j] * share;
                    step.sums[i][if j == 3 { 4 } else { j }] = centred.into();
                }
            }
        }
        step
    }
}
