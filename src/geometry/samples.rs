//! Evenly spaced, smoothed points of an outline: what every descriptor starts from.

use std::f64::consts::PI;

use super::smoothing::Gaussian;
use super::start::start;
use super::{Outline, Point, along_edges, signed_area};
use crate::lanes::sum;

/// Smoothing works on this many times the points asked for: enough that fine detail averages out
/// and does not alias.
const OVERSAMPLING: usize = 6;

/// Points in an outline's own frame. Closed ones run from +x toward +y, with the inside on their
/// left, from a start that the shape fixes.
#[derive(Clone, Debug)]
pub struct Samples {
    pub points: Vec<Point>,
    /// Where on the outline each point came from. Not wrapped, so monotonic.
    pub positions: Vec<f64>,
    pub closed: bool,
}

impl Samples {
    /// `count` points, evenly spaced along the outline once it is smoothed by a Gaussian whose
    /// standard deviation is `smoothing` times its length.
    pub fn new(outline: &Outline, count: usize, smoothing: f64) -> Self {
        Self::dense(outline, count, smoothing).resampled(count)
    }

    /// The smoothed outline, finely enough to take `count` points from.
    pub fn dense(outline: &Outline, count: usize, smoothing: f64) -> Self {
        Self::unsmoothed(outline, count * OVERSAMPLING).smoothed(smoothing)
    }

    /// `count` points evenly spaced on the outline as given.
    pub fn unsmoothed(outline: &Outline, count: usize) -> Self {
        let closed = outline.is_closed();
        let (first, step) = if closed {
            let direction = signed_area(outline.vertices()).signum();
            (start(outline, direction), direction / count as f64)
        } else {
            (0.0, 1.0 / (count - 1) as f64)
        };
        let positions: Vec<f64> = (0..count).map(|i| first + i as f64 * step).collect();
        Self { points: outline.along(positions.iter().copied()), positions, closed }
    }

    /// Smoothed by a Gaussian whose standard deviation is `smoothing` times the number of points.
    pub fn smoothed(mut self, smoothing: f64) -> Self {
        let count = self.points.len();
        let gaussian = Gaussian::new(smoothing, count);
        let reach = gaussian.reach() as isize;
        let beyond = |from: isize| (from..from + reach).map(|i| self.extended(i));
        let mut padded = Vec::with_capacity(count + 2 * gaussian.reach());
        padded.extend(beyond(-reach));
        padded.extend_from_slice(&self.points);
        padded.extend(beyond(count as isize));
        gaussian.smooth(&padded, &mut self.points);
        self
    }

    /// `count` points evenly spaced along these, from the same first point. Spacing them after
    /// smoothing keeps pixel steps and noise, which add length, from attracting points.
    pub fn resampled(&self, count: usize) -> Self {
        self.spaced_by(&self.lengths(), count)
    }

    /// The length of each edge between the samples.
    pub fn lengths(&self) -> Vec<f64> {
        along_edges(&self.points, self.closed, |a, b| (b - a).length())
    }

    /// `count` points from the same first point, evenly spaced if the edges had these `lengths`.
    pub fn spaced_by(&self, lengths: &[f64], count: usize) -> Self {
        let spacing = sum(lengths) / (count - usize::from(!self.closed)) as f64;
        let lap = (self.positions[1] - self.positions[0]).signum();
        let (mut edge, mut walked) = (0, 0.0);
        let (mut points, mut positions) = (vec![Point::default(); count], vec![0.0; count]);
        let mut distance = 0.0;
        for (point, position) in points.iter_mut().zip(&mut positions) {
            while edge + 1 < lengths.len() && walked + lengths[edge] < distance {
                walked += lengths[edge];
                edge += 1;
            }
            let share = (distance - walked) / (lengths[edge] + 1e-300);
            let share = if share < 1.0 { share } else { 1.0 };
            let (next, beyond) =
                if edge + 1 < self.points.len() { (edge + 1, 0.0) } else { (0, lap) };
            let (from, to) = (self.positions[edge], self.positions[next] + beyond);
            *point = self.points[edge].lerp(self.points[next], share);
            *position = from + (to - from) * share;
            distance += spacing;
        }
        Self { points, positions, closed: self.closed }
    }

    /// The samples at some indices, in rising order.
    pub fn select(&self, indices: &[usize]) -> Self {
        let (points, positions) =
            indices.iter().map(|&i| (self.points[i], self.positions[i])).unzip();
        Self { points, positions, closed: self.closed }
    }

    /// The point at any index less than a length outside the samples: round a closed outline,
    /// and by reflection through its end for an open one, which keeps a straight end straight.
    #[inline]
    pub fn extended(&self, index: isize) -> Point {
        let count = self.points.len() as isize;
        let at = |i: isize| self.points[i as usize];
        match (index, self.closed) {
            (..0, true) => at(index + count),
            (..0, false) => at(0) * 2.0 - at(-index),
            _ if index < count => at(index),
            (_, true) => at(index - count),
            (_, false) => at(count - 1) * 2.0 - at(2 * (count - 1) - index),
        }
    }

    /// A measure of the unit directions into and out of each point. An open end runs straight on.
    pub fn at_corners<T: Copy + Default>(&self, measure: impl Fn(Point, Point) -> T) -> Vec<T> {
        let mut directions = along_edges(&self.points, self.closed, |a, b| (b - a).unit());
        let (first, last) = (directions[0], directions[directions.len() - 1]);
        directions.insert(0, if self.closed { last } else { first });
        directions.extend((!self.closed).then_some(last));
        along_edges(&directions, false, measure)
    }

    /// The unit tangent at each point: square to the bisector of the corner there.
    pub fn tangents(&self) -> Vec<Point> {
        self.at_corners(|into, out| {
            if doubles_back(into, out) { into.left() } else { into + out }.unit()
        })
    }

    /// The signed turning angle at each point, in radians: positive where the outline is convex.
    pub fn turning_angles(&self) -> Vec<f64> {
        self.at_corners(|into, out| if doubles_back(into, out) { PI } else { into.angle_to(out) })
    }

    /// The enclosed area, kept above zero for an outline whose lobes cancel.
    pub fn area(&self) -> f64 {
        signed_area(&self.points).max(1e-6)
    }
}

/// At the tip of a spur of no width, rounding would decide which way the outline turns.
#[inline]
fn doubles_back(into: Point, out: Point) -> bool {
    into.cross(out).abs() < -1e-4 * into.dot(out)
}

#[cfg(test)]
mod tests {
    use super::super::outline::tests::polygon;
    use super::*;

    #[test]
    fn samples_do_not_depend_on_start_or_direction() {
        // A rectangle's corners tie, and are not all alike.
        let mut corners = polygon(&[(0., 0.), (7., 0.), (7., 3.), (0., 3.)]);
        let expected = Samples::new(&Outline::new(&corners, true), 30, 0.01);
        for turn in 0..8 {
            corners.rotate_left(1);
            if turn == 4 {
                corners.reverse();
            }
            let samples = Samples::new(&Outline::new(&corners, true), 30, 0.01);
            for (a, b) in samples.points.iter().zip(&expected.points) {
                assert!((*a - *b).length() < 1e-9);
            }
        }
    }

    #[test]
    fn a_smoothed_line_keeps_its_ends_and_does_not_turn() {
        let outline = Outline::new(&polygon(&[(0., 0.), (3., 4.)]), false);
        let samples = Samples::new(&outline, 20, 0.05);
        assert!((outline.to_caller(samples.points[19]) - Point::new(3., 4.)).length() < 1e-9);
        assert!(samples.turning_angles().iter().all(|angle| angle.abs() < 1e-9));
    }
}
