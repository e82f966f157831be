//! What is kept of a shape: its trace, and how much each stretch of it has to say.

use super::evidence::Ladder;
use super::extension::REWARDS;
use crate::describe::trace::{Trace, locate};
use crate::describe::turning::{self, Feature};
use crate::geometry::{Outline, Point, Samples};

/// Points of the trace for each of the method's, so that a small part of it still has detail.
const STORED: usize = 8;

/// The weight of a point on a straight run, what a radian of turning adds, and the most. Less on
/// straight runs keeps a chord from matching every straight edge, and leans harder on noise.
const PLAIN: f32 = 0.2;
const PER_RADIAN: f32 = 0.7;
const MOST: f32 = 0.8;

/// The finest spread of errors that is told from none, in radii, times the number of points.
/// Less tells look-alikes apart better, until sampling keeps an exact part from scoring 1.
const FINEST: f32 = 0.4;

/// The spread of errors that chance leaves, in radii. More favours a loose fit of all of a shape
/// over a tight fit of some of it.
const CHANCE: f32 = 1.0;

/// On a nearly straight curve, chance leaves no more than this many times its own bend.
const CHANCE_IN_BENDS: f32 = 4.0;

#[derive(Clone)]
pub struct Description {
    pub(super) trace: Trace,
    /// The trace is that of the shape with x negated.
    pub(super) flipped: bool,
    /// The unit of the trace's frame, in the caller's units.
    pub(super) size: f64,
    /// What the first 0, 1, 2... of the method's points count for. All of them count for 1.
    weights: Vec<f32>,
    /// The mean of the weights before they were scaled: low for a plain shape.
    pub(super) detail: f32,
    pub(super) ladder: Ladder<f32>,
    /// Scores are multiplied by this. It falls from 1 to 0 as a curve becomes a straight line.
    pub(super) say: f32,
}

impl Description {
    /// A shape and its mirror image get the same trace, so that they break every tie alike.
    pub fn new(outline: &Outline, points: usize) -> Self {
        let mut trace = Trace::new(outline, points * STORED);
        let flipped = handedness(&trace.means(points), trace.is_closed()) < 0.0;
        if flipped {
            trace.flip();
        }
        Self { flipped, ..Self::of(trace, outline.size(), points) }
    }

    /// With the trace in the outline's own frame, whichever its hand.
    pub fn as_given(outline: &Outline, points: usize) -> Self {
        Self::of(Trace::new(outline, points * STORED), outline.size(), points)
    }

    fn of(trace: Trace, size: f64, points: usize) -> Self {
        let (samples, features) = features(&trace, points);
        // The longest reach would spread a corner's weight far along the straight edges beside it.
        let weight = |[a, b, c, ..]: &Feature| {
            (PLAIN + PER_RADIAN * (a.abs() + b.abs() + c.abs()) / 3.0).min(MOST)
        };
        let total: f32 = features.iter().map(weight).sum();
        let add = |sum: &mut f32, feature: &Feature| {
            *sum += weight(feature);
            Some(*sum / total)
        };

        let finest = FINEST / points as f32;
        let bend = if trace.is_closed() { 1.0 } else { bend(&samples) };
        Self {
            trace,
            flipped: false,
            size,
            weights: [0.0].into_iter().chain(features.iter().scan(0.0, add)).collect(),
            detail: total / points as f32,
            ladder: Ladder::new(finest, CHANCE.min(CHANCE_IN_BENDS * bend.max(finest))),
            say: (bend / finest - 1.0).clamp(0.0, 1.0),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.trace.is_closed()
    }

    pub fn points(&self) -> usize {
        self.weights.len() - 1
    }

    /// What one of the method's points counts for.
    pub fn weight(&self, point: usize) -> f32 {
        self.weights[point + 1] - self.weights[point]
    }

    /// What the trace counts for up to a place.
    #[inline(always)]
    pub(super) fn weight_before(&self, place: f32) -> f32 {
        let (point, share) = locate(place, self.points() as i32, false);
        self.weights[point] + share * self.weight(point)
    }

    /// The position on the outline of a place on its trace.
    pub fn position(&self, place: f32) -> f64 {
        self.trace.position(place)
    }

    /// The method's points, in the trace's frame, and their turning angles.
    pub fn features(&self) -> (Vec<Point>, Vec<Feature>) {
        features(&self.trace, self.points())
    }
}

fn features(trace: &Trace, count: usize) -> (Vec<Point>, Vec<Feature>) {
    let samples =
        Samples { points: trace.means(count), positions: Vec::new(), closed: trace.is_closed() };
    let features = turning::features(&samples, REWARDS);
    (samples.points, features)
}

/// A number whose sign changes with a reflection. That reverses the order of a closed trace's
/// points, and the turns of an open one.
fn handedness(points: &[Point], closed: bool) -> f64 {
    let last = (points.len() - 1) as f64;
    let numbered = (0..).map(f64::from).zip(points);
    if closed {
        numbered.map(|(i, &point)| point.dot(point) * (2.0 * i - last)).sum()
    } else {
        numbered.zip(&points[1..]).map(|((i, a), &b)| a.cross(b) * (last + i)).sum()
    }
}

/// The root-mean-square distance of points from their best straight line.
fn bend(points: &[Point]) -> f32 {
    let count = points.len() as f64;
    let centre = points.iter().copied().sum::<Point>() / count;
    let spokes = || points.iter().map(|&point| point - centre);
    // The eigenvalues of the covariance add up to the first and differ by the second.
    let total: f64 = spokes().map(|spoke| spoke.dot(spoke)).sum();
    let stretch = spokes().map(|spoke| spoke.turned(spoke)).sum::<Point>().length();
    ((total - stretch).max(0.0) / (2.0 * count)).sqrt() as f32
}
