//! Evenly spaced points, and a descriptor at each.

use ndarray::{Array1, Array2, Axis};

use super::backward;
use crate::describe::across::distances_across;
use crate::describe::contexts::{Bins, contexts, shape_contexts};
use crate::describe::folded::{BLOCK, Folded};
use crate::geometry::{Flip, InnerPaths, Outline, Point, Samples};
use crate::spectral::unbend::unbent;

/// Points in a sketch. More align better, at a cost that grows with their cube.
const SKETCH: usize = 32;

/// The same for the distance across. One number says less about a point than a histogram does, so
/// it takes more points to find as good a start.
const ACROSS_SKETCH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Descriptor {
    Context,
    InnerContext,
    /// The shape context of the bending-invariant form.
    UnbentContext,
    /// The distance across the shape.
    Across,
}

#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub descriptor: Descriptor,
    pub points: usize,
    pub smoothing: f64,
    pub bins: Bins,
}

/// What a method keeps of a shape, with the `extra` that only it needs.
pub struct Description<T> {
    pub(super) features: Features,
    /// The features of a few of the points.
    pub(super) sketch: Features,
    pub extra: T,
    /// Whether all this is of the shape's mirror image.
    pub(super) mirrored: bool,
    pub(super) positions: Vec<f64>,
    pub(super) size: f64,
    /// Orders any two shapes, whatever their poses, unless they are copies or mirror images.
    pub(super) rank: [f64; 3],
}

/// The descriptors of some points, ready to be compared.
pub struct Features {
    pub(super) values: Values,
    pub(super) tangents: [Vec<[f32; BLOCK]>; 2],
}

pub(super) enum Values {
    Contexts(Folded),
    Across(Vec<[f32; BLOCK]>),
}

impl Sampling {
    pub fn samples(&self, outline: &Outline) -> Samples {
        Samples::new(outline, self.points, self.smoothing)
    }

    /// A row for each point, and the inner paths if the descriptor is built on them.
    pub fn descriptors(&self, samples: &Samples) -> (Array2<f32>, Option<InnerPaths>) {
        let inner = matches!(self.descriptor, Descriptor::InnerContext | Descriptor::UnbentContext);
        let paths = inner.then(|| InnerPaths::new(&samples.points));
        let values = match (self.descriptor, &paths) {
            (Descriptor::UnbentContext, Some(paths)) => {
                let laid = Samples { points: unbent(paths.lengths.view()), ..samples.clone() };
                shape_contexts(&laid.points, &laid.tangents(), self.bins)
            }
            (Descriptor::Across, _) => {
                Array1::from(distances_across(samples, 0.0)).insert_axis(Axis(1))
            }
            (_, paths) => contexts(&samples.points, &samples.tangents(), paths.as_ref(), self.bins),
        };
        (values, paths)
    }

    /// A shape and its mirror image are described as the same one of the two. Which starts are
    /// tried, and which of equal candidates is taken, depend on the direction of travel, and would
    /// otherwise give them different scores against a third shape.
    pub(super) fn describe<T>(
        &self,
        outline: &Outline,
        extra: impl FnOnce(Vec<Point>, Option<InnerPaths>) -> T,
    ) -> Description<T> {
        let mut samples = self.samples(outline);
        let mirrored = handedness(&samples.points) < 0.0;
        if mirrored {
            samples.points[1..].reverse();
            samples.positions[1..].reverse();
            let flip = Flip { x: true, y: false };
            samples.points.iter_mut().for_each(|point| *point = flip.apply(*point));
        }
        let ((values, paths), tangents) = (self.descriptors(&samples), samples.tangents());
        let [features, sketch] =
            [self.points, self.sketch_points()].map(|count| self.pack(&values, &tangents, count));
        let Samples { points, positions, .. } = samples;
        let rank = [points.iter().map(|point| point.length()).sum(), points[1].x, points[1].y];
        let (extra, size) = (extra(points, paths), outline.size());
        Description { features, sketch, extra, mirrored, positions, size, rank }
    }

    pub fn sketch_points(&self) -> usize {
        self.points.min(if self.descriptor == Descriptor::Across { ACROSS_SKETCH } else { SKETCH })
    }

    /// The point that stands for the k-th of `count`.
    pub fn nearest(&self, k: usize, count: usize) -> usize {
        (k * self.points + count / 2) / count
    }

    /// The features of `count` evenly spread points.
    fn pack(&self, values: &Array2<f32>, tangents: &[Point], count: usize) -> Features {
        let kept: Vec<usize> = (0..count).map(|k| self.nearest(k, count)).collect();
        let padded = |value: &dyn Fn(usize) -> f32| {
            let mut blocks = vec![[0.0; BLOCK]; count.div_ceil(BLOCK)];
            blocks.as_flattened_mut().iter_mut().zip(&kept).for_each(|(to, &i)| *to = value(i));
            blocks
        };
        let values = match self.descriptor {
            Descriptor::Across => Values::Across(padded(&|i| values[[i, 0]])),
            _ => Values::Contexts(Folded::new(values.select(Axis(0), &kept).view(), self.bins)),
        };
        let tangents = [padded(&|i| tangents[i].x as f32), padded(&|i| tangents[i].y as f32)];
        Features { values, tangents }
    }
}

/// Changes sign in a mirror, and in no other pose: how much further from the centre the outline
/// runs after its start than before it.
fn handedness(points: &[Point]) -> f64 {
    let n = points.len();
    let lead = |i: usize| points[i].length() - points[backward(i, n)].length();
    (1..n / 2).map(|i| lead(i) * (n - 2 * i) as f64).sum()
}
