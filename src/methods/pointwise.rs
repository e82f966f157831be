//! What global alignment and spectral matching share: evenly spaced points with a descriptor at
//! each, and the table of how alike every two of them are.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x16};
use ndarray::{Array2, Axis};

use super::{Alignment, Stretch};
use crate::align::global::Gains;
use crate::describe::across::distances_across;
use crate::describe::contexts::{Bins, inner_contexts, shape_contexts};
use crate::describe::folded::{BLOCK, Folded, ONE};
use crate::geometry::{Flip, Freedom, InnerPaths, Outline, Point, Samples};
use crate::spectral::unbend::unbent;
use crate::vectorized;

/// With rotation forbidden, what tangents at right angles add to a pair's cost.
const UPRIGHT_WEIGHT: f32 = 0.5;

/// Keeps the ratio of two distances across finite where a shape has no width.
const ACROSS_EPSILON: f32 = 0.01;

/// Points in a sketch. More align better, at a cost that grows with their cube.
const SKETCH: usize = 32;

/// Costs are rounded to 2 to this power of [`ONE`], or coarser: enough to hide the rounding of
/// the descriptors, so that equal points cost nothing.
const FINEST_STEP: u32 = 17;

/// A stretch ends where the next pair lies this share of either outline further on.
const BREAK: f64 = 0.08;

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

/// An outline's descriptors, before they are packed.
pub struct Sampled {
    pub samples: Samples,
    tangents: Vec<Point>,
    /// A row for each point.
    pub values: Array2<f32>,
    /// For the descriptors that are built on them.
    pub paths: Option<InnerPaths>,
}

impl Sampling {
    pub fn sample(&self, outline: &Outline) -> Sampled {
        let samples = Samples::new(outline, self.points, self.smoothing);
        let (points, tangents) = (&samples.points, samples.tangents());
        let inner = matches!(self.descriptor, Descriptor::InnerContext | Descriptor::UnbentContext);
        let paths = inner.then(|| InnerPaths::new(points));
        let values = match (self.descriptor, &paths) {
            (Descriptor::InnerContext, Some(paths)) => {
                inner_contexts(points, &tangents, paths, self.bins)
            }
            (Descriptor::UnbentContext, Some(paths)) => {
                let laid = Samples { points: unbent(paths.lengths.view()), ..samples.clone() };
                shape_contexts(&laid.points, &laid.tangents(), self.bins)
            }
            (Descriptor::Across, _) => {
                ndarray::Array1::from(distances_across(&samples, 0.0)).insert_axis(Axis(1))
            }
            _ => shape_contexts(points, &tangents, self.bins),
        };
        Sampled { samples, tangents, values, paths }
    }

    pub fn describe<T>(&self, outline: &Outline, sampled: Sampled, extra: T) -> Description<T> {
        let [features, sketch] =
            [self.points, self.sketch_points()].map(|count| self.pack(&sampled, count));
        let Samples { points, positions, .. } = sampled.samples;
        let rank = [points.iter().map(|point| point.length()).sum(), points[1].x, points[1].y];
        Description { features, sketch, extra, positions, size: outline.size(), rank }
    }

    pub fn sketch_points(&self) -> usize {
        SKETCH.min(self.points)
    }

    /// The descriptors of `count` evenly spread points, ready to be compared.
    fn pack(&self, sampled: &Sampled, count: usize) -> Features {
        let kept: Vec<usize> = (0..count).map(|k| self.nearest(k, count)).collect();
        let values = sampled.values.select(Axis(0), &kept);
        let padded = |value: &dyn Fn(usize) -> f32| {
            let mut blocks = vec![[0.0; BLOCK]; count.div_ceil(BLOCK)];
            blocks.as_flattened_mut().iter_mut().zip(&kept).for_each(|(to, &i)| *to = value(i));
            blocks
        };
        let values = match self.descriptor {
            Descriptor::Across => Values::Across(padded(&|i| sampled.values[[i, 0]])),
            _ => Values::Contexts(Folded::new(values.view(), self.bins)),
        };
        let tangent = |i: usize| sampled.tangents[i];
        Features {
            values,
            tangents: [padded(&|i| tangent(i).x as f32), padded(&|i| tangent(i).y as f32)],
        }
    }

    /// The point that stands for the k-th of `count`.
    pub fn nearest(&self, k: usize, count: usize) -> usize {
        (k * self.points + count / 2) / count
    }
}

enum Values {
    Contexts(Folded),
    Across(Vec<[f32; BLOCK]>),
}

pub struct Features {
    values: Values,
    tangents: [Vec<[f32; BLOCK]>; 2],
}

/// The gains of one pair of shapes: with the rows' shape as it is, and mirrored and walked backward.
pub struct Tables {
    gains: [Gains; 2],
    /// A gain counts in units of 2 to this power, of which a cost of 1 has [`ONE`].
    shift: u32,
}

impl Tables {
    /// A pair gains `ceiling` less its cost, or nothing, in at most `levels` steps.
    pub fn new(points: usize, ceiling: f32, levels: u16) -> Self {
        let range = f64::from(ceiling) * f64::from(ONE);
        let shift = FINEST_STEP.max((range / f64::from(levels)).log2().ceil() as u32);
        let perfect = (range / f64::from(1 << shift)).round() as u16;
        Self { gains: [(); 2].map(|()| Gains::new(points, perfect)), shift }
    }

    pub fn of(&mut self, flip: Flip) -> &mut Gains {
        &mut self.gains[usize::from(flip.reverses())]
    }

    pub fn fill(&mut self, features: [&Features; 2], freedom: Freedom) {
        vectorized!(simd => self.fill_with(simd, features, freedom));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, [rows, columns]: [&Features; 2], freedom: Freedom) {
        let n = self.gains[0].points();
        let mut filling = Filling { tables: self, rows, columns, freedom };
        match (&rows.values, &columns.values) {
            (Values::Contexts(a), Values::Contexts(b)) => {
                a.products(
                    simd,
                    b,
                    #[inline(always)]
                    |i, block, alike| filling.put(simd, i, block, alike),
                );
            }
            (Values::Across(a), Values::Across(b)) => {
                for (i, &a) in a.as_flattened()[..n].iter().enumerate() {
                    for (block, b) in b.iter().enumerate() {
                        let b = f32x16::load_array_ref(simd, b);
                        let cost = (b - a).abs() / (b + (a + ACROSS_EPSILON));
                        filling.put(simd, i, block, [((-cost + 1.0) * ONE as f32).to_int(); 2]);
                    }
                }
            }
            _ => unreachable!("both shapes were described by one method"),
        }
    }
}

struct Filling<'a> {
    tables: &'a mut Tables,
    rows: &'a Features,
    columns: &'a Features,
    freedom: Freedom,
}

impl Filling<'_> {
    /// `alike` is [`ONE`] less the costs of one block of a row, plain and mirrored.
    #[inline(always)]
    fn put<S: Simd>(&mut self, simd: S, i: usize, block: usize, mut alike: [i32x16<S>; 2]) {
        if !self.freedom.rotation {
            let weight = UPRIGHT_WEIGHT * ONE as f32;
            // Flipping y is flipping x and turning by a half, which negates every tangent.
            let signed = if self.freedom.opposite_y { -weight } else { weight };
            let ([row_x, row_y], [xs, ys]) = (&self.rows.tangents, &self.columns.tangents);
            let x = f32x16::load_array_ref(simd, &xs[block]) * (row_x.as_flattened()[i] * signed);
            let y = f32x16::load_array_ref(simd, &ys[block]) * (row_y.as_flattened()[i] * signed);
            alike[0] += (x + y - weight).to_int::<i32x16<S>>();
            alike[1] += (x - y - weight).to_int::<i32x16<S>>();
        }
        let Tables { gains, shift } = self.tables;
        let rows = [i, backward(i, gains[0].points())];
        for side in 0..2 {
            let cost = (i32x16::splat(simd, ONE + (1 << *shift >> 1)) - alike[side]) >> *shift;
            let (low, high) = cost.split();
            let cost: u16x16<S> = low.saturating_narrow(high).max(0).bitcast();
            let gain = u16x16::splat(simd, gains[side].perfect).saturating_sub(cost);
            gains[side].set_block(rows[side], block, gain);
        }
    }
}

/// The i-th point of a closed outline that is walked backward from the same start.
#[inline(always)]
pub fn backward(i: usize, points: usize) -> usize {
    if i == 0 { 0 } else { points - i }
}

/// What a method keeps of a shape, with the `extra` that only it needs.
pub struct Description<T> {
    features: Features,
    /// The features of a few of the points.
    pub sketch: Features,
    pub extra: T,
    positions: Vec<f64>,
    size: f64,
    /// Orders any two shapes, whatever their poses, unless they are copies or mirror images.
    rank: [f64; 3],
}

/// A query and a target in an order that they alone fix, which makes a score symmetric.
pub struct Pair<'a, T> {
    /// The shape of the rows, and that of the columns.
    pub shapes: [&'a Description<T>; 2],
    pub freedom: Freedom,
    swapped: bool,
}

impl<'a, T> Pair<'a, T> {
    pub fn new(query: &'a Description<T>, target: &'a Description<T>, freedom: Freedom) -> Self {
        let swapped = query.rank > target.rank;
        Self { shapes: if swapped { [target, query] } else { [query, target] }, freedom, swapped }
    }

    pub fn features(&self) -> [&'a Features; 2] {
        self.shapes.map(|shape| &shape.features)
    }

    /// What the score is multiplied by for the shapes' sizes.
    pub fn size_factor(&self) -> f32 {
        self.freedom.size_factor(self.shapes[0].size, self.shapes[1].size)
    }

    /// From (row, column) pairs in the order of the rows, each with its share of the score.
    pub fn alignment(&self, flip: Flip, mut matched: Vec<([usize; 2], f32)>) -> Alignment {
        let n = self.shapes[0].positions.len();
        let longest = ((BREAK * n as f64) as usize).max(2);
        let joined = |(from, _): &([usize; 2], f32), (to, _): &([usize; 2], f32)| {
            (0..2).all(|side| (to[side] + n - from[side] + longest) % n <= 2 * longest)
        };
        // Starting after a break keeps a stretch that crosses the first row in one piece.
        let first_run = matched.chunk_by(joined).next().map_or(0, <[_]>::len);
        matched.rotate_left(first_run);

        let located = |&([row, column], _): &([usize; 2], f32)| {
            let row = if flip.reverses() { backward(row, n) } else { row };
            let (a, b) = (self.shapes[0].positions[row], self.shapes[1].positions[column]);
            if self.swapped { [b, a] } else { [a, b] }
        };
        let mut stretches: Vec<Stretch> = (matched.chunk_by(joined))
            .map(|run| Stretch {
                score: run.iter().map(|(_, share)| share * n as f32).sum(),
                pairs: run.iter().map(located).collect(),
            })
            .collect();
        stretches.sort_by(|a, b| b.score.total_cmp(&a.score));
        Alignment { flip, stretches, perfect: n as f32 / self.size_factor() }
    }
}
