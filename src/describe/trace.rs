//! An outline as running sums of its points, from which any stretch can be drawn at any step.
//!
//! The mean of a run of points is the difference of two sums. So a fragment and the outline that
//! it came from can be smoothed alike, whatever their relative scale turns out to be.
//!
//! A *place* is a share of the trace's length, from its own start in its own direction.

use fearless_simd::prelude::*;

use crate::geometry::{Outline, Point, Samples};
use crate::lanes::{MAX_LANES, load, store};

/// The Gaussian under which length is measured, in steps of the trace. Less lets noise and
/// pixel steps add length; more makes a fragment and its source disagree on where detail lies.
const SMOOTHING: f64 = 0.36;

/// At the tip of a spur the direction is rounding error. A tangent fades to zero where the points
/// move at under this share of their usual speed.
const FAINT: f32 = 0.02;

#[derive(Clone)]
pub struct Trace {
    /// The sums of the first 0, 1, 2... points, each less `mean`, so that the last sum is zero.
    sums: Vec<[f32; 2]>,
    mean: Point,
    /// The position on the outline at each sum.
    positions: Vec<f32>,
    length: f64,
    closed: bool,
}

/// Evenly spaced points with their unit tangents, padded to whole vectors.
#[derive(Clone, Default)]
pub struct Curve {
    /// Of the points' x and y and the tangents' x and y. Points are relative to `origin`.
    pub channels: [Vec<f32>; 4],
    pub origin: Point,
    pub count: usize,
    /// The place of the first point, and the way from each to the next.
    pub first: f32,
    pub stride: f32,
    sums: [Vec<f32>; 2],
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
            mean,
            positions: positions.into_iter().map(|position| position as f32).collect(),
            length: points.windows(2).map(|edge| (edge[1] - edge[0]).length()).sum(),
            closed,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn sums(&self) -> &[[f32; 2]] {
        &self.sums
    }

    /// The position on the outline of a place.
    pub fn position(&self, place: f32) -> f64 {
        let (i, share) = locate(place, self.sums.len() - 1, self.closed);
        f64::from(self.positions[i] + (self.positions[i + 1] - self.positions[i]) * share)
    }

    /// The mean points of `N` runs in a row, each `width` long.
    #[inline(always)]
    pub fn means<const N: usize>(&self, from: f32, width: f32) -> [Point; N] {
        let count = self.sums.len() - 1;
        let sum = |place: f32| {
            let (i, share) = locate(place, count, self.closed);
            let [a, b] = [i, i + 1].map(|i| self.sums[i]);
            Point::new((a[0] + (b[0] - a[0]) * share).into(), (a[1] + (b[1] - a[1]) * share).into())
        };
        let (mut before, each) = (sum(from), f64::from(1.0 / (width * count as f32)));
        let mut means = [self.mean; N];
        for (i, mean) in means.iter_mut().enumerate() {
            let after = sum(from + (i + 1) as f32 * width);
            (*mean, before) = (*mean + (after - before) * each, after);
        }
        means
    }

    /// Draws `count` points, from the place `first` on. Each is the mean over two strides.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        (first, stride): (f32, f32),
        count: usize,
        to: &mut Curve,
    ) {
        let (lanes, points) = (S::f32s::LEN, (self.sums.len() - 1) as f32);
        let padded = count.next_multiple_of(MAX_LANES);
        to.channels.iter_mut().for_each(|channel| channel.resize(padded, 0.0));
        to.sums.iter_mut().for_each(|sums| sums.resize(padded + MAX_LANES, 0.0));
        let ramp = S::f32s::from_fn(simd, |lane| lane as f32 - 2.0);
        for at in (0..count + 4).step_by(lanes) {
            let place = (ramp + at as f32) * stride + first;
            let place = if self.closed { place - place.floor() } else { place } * points;
            let whole = place.floor().max(0.0).min(points - 1.0);
            let indices: S::i32s = whole.to_int();
            let mut ends = [[0.0; MAX_LANES]; 4];
            for (lane, &i) in indices.as_slice().iter().enumerate() {
                let pair = self.sums[i as usize..i as usize + 2].as_flattened();
                (0..4).for_each(|c| ends[c][lane] = pair[c]);
            }
            for axis in 0..2 {
                let (a, b) = (load(simd, &ends[axis], 0), load(simd, &ends[axis + 2], 0));
                store::<S>((b - a).mul_add(place - whole, a), &mut to.sums[axis], at);
            }
        }
        // Small coordinates keep their digits when distances are expanded into products.
        let each = 0.5 / (stride * points);
        let faint = FAINT * 4.0 * stride * stride * points * self.length as f32;
        let origin = [0, 1].map(|axis| to.sums[axis][count / 2 + 3] - to.sums[axis][count / 2 + 1]);
        for at in (0..count).step_by(lanes) {
            let mut tangent = [ramp; 2];
            for axis in 0..2 {
                let sums = &to.sums[axis];
                let run = load(simd, sums, at + 3) - load(simd, sums, at + 1);
                store::<S>((run - origin[axis]) * each, &mut to.channels[axis], at);
                let middle = load(simd, sums, at + 2);
                tangent[axis] =
                    (load(simd, sums, at + 4) - middle) - (middle - load(simd, sums, at));
            }
            let [x, y] = tangent;
            let inverse = x.mul_add(x, y * y + faint * faint).sqrt().recip();
            store::<S>(x * inverse, &mut to.channels[2], at);
            store::<S>(y * inverse, &mut to.channels[3], at);
        }
        to.origin = self.mean + Point::new(origin[0].into(), origin[1].into()) * f64::from(each);
        (to.count, to.first, to.stride) = (count, first, stride);
    }

    /// `count` points over the whole trace, each the mean of its own share of it.
    #[inline(always)]
    pub fn draw_all<S: Simd>(&self, simd: S, count: usize, to: &mut Curve) {
        let stride = 0.5 / count as f32;
        self.draw(simd, (if self.closed { 0.0 } else { stride }, stride), 2 * count - 1, to);
        for channel in &mut to.channels {
            (0..count).for_each(|i| channel[i] = channel[2 * i]);
        }
        (to.count, to.stride) = (count, 2.0 * stride);
    }
}

impl Curve {
    pub fn point(&self, i: usize) -> Point {
        self.origin + Point::new(self.channels[0][i].into(), self.channels[1][i].into())
    }

    pub fn tangent(&self, i: usize) -> Point {
        Point::new(self.channels[2][i].into(), self.channels[3][i].into())
    }

    pub fn place(&self, i: usize) -> f32 {
        self.first + i as f32 * self.stride
    }
}

/// The sum before a place, among those of `count` points, and how far it is on to the next.
#[inline(always)]
pub fn locate(place: f32, count: usize, closed: bool) -> (usize, f32) {
    let at = if closed { place - place.floor() } else { place } * count as f32;
    let i = (at as i32).clamp(0, count as i32 - 1);
    (i as usize, at - i as f32)
}
