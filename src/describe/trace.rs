//! An outline as running sums of its points, from which any stretch can be drawn at any step.
//!
//! The mean of a run of points is the difference of two sums. So a fragment and the outline that
//! it came from can be smoothed alike, whatever their relative scale turns out to be.
//!
//! A *place* is a share of the trace's length, from its own start in its own direction.

use fearless_simd::prelude::*;

use crate::geometry::{Outline, Point, Samples};
use crate::lanes::{MAX_LANES, each, gather};

/// The Gaussian under which length is measured, in steps of the trace. Less lets noise and
/// pixel steps add length; more makes a fragment and its source disagree on where detail lies.
const SMOOTHING: f64 = 0.36;

#[derive(Clone)]
pub struct Trace {
    /// The sums of the first 0, 1, 2... points, each less `mean`, so that the last sum is zero.
    sums: Vec<[f32; 2]>,
    mean: [f32; 2],
    /// The position on the outline at each sum.
    positions: Vec<f32>,
    length: f32,
    closed: bool,
}

impl Trace {
    /// The trace of `count` points, in the outline's own frame. Its start and direction are
    /// fixed by the shape alone.
    pub fn new(outline: &Outline, count: usize) -> Self {
        let closed = outline.is_closed();
        let Samples { mut points, mut positions, .. } = Samples::unsmoothed(outline, count)
            .smoothed(SMOOTHING / count as f64)
            .resampled(count + usize::from(!closed));
        let lean =
            |(point, i): (&Point, usize)| point.dot(*point) * (2.0 * i as f64 - count as f64);
        if closed {
            points.push(points[0]);
            positions.push(positions[0] + (positions[1] - positions[0]).signum());
        } else if points.iter().zip(0..).map(lean).sum::<f64>() < 0.0 {
            points.reverse();
            positions.reverse();
        }
        // The points themselves are not smoothed, which would round a source's corners more than
        // its fragment's. Each is the mean of two, so that fine detail does not alias.
        let quarters =
            positions.windows(2).flat_map(|p| [0.25, 0.75].map(|t| p[0] + (p[1] - p[0]) * t));
        let quarters = outline.along(quarters);
        let middles = || quarters.chunks_exact(2).map(|two| two[0].lerp(two[1], 0.5));
        let mean = middles().sum::<Point>() / count as f64;
        let (mut sum, mut sums) = (Point::default(), Vec::with_capacity(count + 1));
        sums.push([0.0; 2]);
        sums.extend(middles().map(|point| {
            sum = sum + (point - mean);
            [sum.x as f32, sum.y as f32]
        }));
        Self {
            sums,
            mean: [mean.x as f32, mean.y as f32],
            positions: positions.into_iter().map(|position| position as f32).collect(),
            length: points.windows(2).map(|edge| (edge[1] - edge[0]).length()).sum::<f64>() as f32,
            closed,
        }
    }

    /// Negates x. A closed trace then runs the other way, to keep the inside on its left.
    pub fn flip(&mut self) {
        self.mean[0] = -self.mean[0];
        if self.closed {
            self.sums.reverse();
            self.positions.reverse();
        }
        // The sum of the points after one is minus the sum of those before it.
        let negated = usize::from(self.closed);
        self.sums.iter_mut().for_each(|sum| sum[negated] = -sum[negated]);
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn sums(&self) -> &[[f32; 2]] {
        &self.sums
    }

    /// The position on the outline of a place.
    pub fn position(&self, place: f32) -> f64 {
        let (i, share) = locate(place, self.sums.len() as i32 - 1, self.closed);
        f64::from(self.positions[i] + (self.positions[i + 1] - self.positions[i]) * share)
    }

    /// The mean point of each of `count` equal stretches, where `count` divides the trace's own.
    pub fn means(&self, count: usize) -> Vec<Point> {
        let width = (self.sums.len() - 1) / count;
        let point = |[x, y]: [f32; 2]| Point::new(x.into(), y.into());
        let sum = |i: usize| point(self.sums[i * width]);
        (0..count).map(|i| point(self.mean) + (sum(i + 1) - sum(i)) / width as f64).collect()
    }
}

/// One trace a lane, all of the same number of points.
pub struct Traces<'a, S: Simd> {
    sums: [&'a [f32]; MAX_LANES],
    means: [S::f32s; 2],
    /// 1 for a closed trace, and 0 for an open one, which stays at its end.
    laps: S::f32s,
}

impl<'a, S: Simd> Traces<'a, S> {
    /// The trace of each item, with that of the last in any lanes that are left.
    #[inline(always)]
    pub fn new<T>(simd: S, items: &[T], trace: impl Fn(&T) -> &'a Trace) -> Self {
        let mut sums = [&[][..]; MAX_LANES];
        for (lane, sums) in sums.iter_mut().enumerate().take(S::f32s::LEN) {
            *sums = trace(&items[lane.min(items.len() - 1)]).sums.as_flattened();
        }
        let means = [
            each(simd, items, |item| trace(item).mean[0]),
            each(simd, items, |item| trace(item).mean[1]),
        ];
        Self { sums, means, laps: each(simd, items, |item| trace(item).closed.into()) }
    }

    /// Draws points a `stride` apart, as many before the place `middle` as after it. Each is the
    /// mean over `width` strides, which is 1 or 2.
    #[inline(always)]
    pub fn draw(
        &self,
        simd: S,
        [middle, stride]: [S::f32s; 2],
        width: usize,
        to: &mut [[S::f32s; 2]],
    ) {
        let length = self.sums[0].len();
        let (mut sums, points) = (self.sums, (length / 2 - 1) as f32);
        // One length for all spares each load a look at its own.
        sums[..S::f32s::LEN].iter_mut().for_each(|sums| *sums = &sums[..length]);
        let each = (stride * (points * width as f32)).recip();
        let mut offset = S::f32s::splat(simd, -0.5 * (to.len() + width - 1) as f32);
        let mut before = [[offset; 2]; 2];
        for i in 0..to.len() + width {
            let place = offset.mul_add(stride, middle);
            let at = place.floor().mul_add(-self.laps, place) * points;
            let whole = at.floor().max_precise(0.0).min(points - 1.0);
            let indices: S::i32s = (whole + whole).to_int();
            let [ax, ay, bx, by] = gather(
                simd,
                #[inline(always)]
                |lane| {
                    let first = indices[lane] as u32 as usize;
                    let two = &sums[lane][first..first + 4];
                    [two[0], two[1], two[2], two[3]]
                },
            );
            let sum = [(bx - ax).mul_add(at - whole, ax), (by - ay).mul_add(at - whole, ay)];
            let from = if width == 1 { before[1] } else { before[0] };
            if let Some(point) = to.get_mut(i.wrapping_sub(width)) {
                *point = [
                    (sum[0] - from[0]).mul_add(each, self.means[0]),
                    (sum[1] - from[1]).mul_add(each, self.means[1]),
                ];
            }
            (before, offset) = ([before[1], sum], offset + 1.0);
        }
    }
}

/// The sum before a place, among those of `count` points, and how far it is on to the next.
#[inline(always)]
pub fn locate(place: f32, count: i32, closed: bool) -> (usize, f32) {
    let at = if closed { place - place.floor() } else { place } * count as f32;
    let i = (at as i32).min(count - 1).max(0);
    (i as usize, at - i as f32)
}
