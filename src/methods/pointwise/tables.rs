//! How alike every two points of two shapes are.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x16};

use super::backward;
use super::description::{Features, Values};
use crate::align::global::{Gains, WINDOW};
use crate::describe::folded::{BLOCK, ONE};
use crate::geometry::{Flip, Freedom};
use crate::vectorized;

/// With rotation forbidden, what tangents at right angles add to a pair's cost.
const UPRIGHT_WEIGHT: f32 = 0.5;

/// Keeps the ratio of two distances across finite where a shape has no width.
const ACROSS_EPSILON: f32 = 0.01;

/// Costs are rounded to 2 to this power of [`ONE`], or coarser: enough to hide the rounding of
/// the descriptors, so that equal points cost nothing.
const FINEST_STEP: u32 = 17;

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
        let Self { gains: [plain, mirrored], shift } = self;
        let (n, perfect) = (plain.points(), plain.perfect);
        let ((plain, stride), (mirrored, _)) = (plain.windows_mut(), mirrored.windows_mut());
        let weight = UPRIGHT_WEIGHT * ONE as f32;
        // Flipping y is flipping x and turning by a half, which negates every tangent.
        let signed = if freedom.opposite_y { -weight } else { weight };
        let mut filling = Filling {
            tables: [plain, mirrored],
            points: n,
            stride,
            perfect: u16x16::splat(simd, perfect),
            rounded_one: i32x16::splat(simd, ONE + (1 << *shift >> 1)),
            shift: *shift,
            upright: (!freedom.rotation).then_some(([&rows.tangents, &columns.tangents], signed)),
        };
        match (&rows.values, &columns.values) {
            (Values::Contexts(a), Values::Contexts(b)) => {
                a.products(
                    simd,
                    b,
                    #[inline(always)]
                    |i, block, alike| filling.put(i, block, alike),
                );
            }
            (Values::Across(a), Values::Across(b)) => {
                for (i, &a) in a.as_flattened()[..n].iter().enumerate() {
                    for (block, b) in b.iter().enumerate() {
                        let b = f32x16::load_array_ref(simd, b);
                        let cost = (b - a).abs() / (b + (a + ACROSS_EPSILON));
                        filling.put(i, block, [((-cost + 1.0) * ONE as f32).to_int(); 2]);
                    }
                }
            }
            _ => unreachable!("both shapes were described by one method"),
        }
    }
}

type Tangents = [Vec<[f32; BLOCK]>; 2];

/// All that a block of gains needs, by value, so that none of it is fetched again for each.
struct Filling<'a, S: Simd> {
    tables: [&'a mut [[u16; WINDOW]]; 2],
    points: usize,
    stride: usize,
    perfect: u16x16<S>,
    /// [`ONE`] and half a step.
    rounded_one: i32x16<S>,
    shift: u32,
    /// With rotation forbidden: the rows' tangents and the columns', and their product's weight.
    upright: Option<([&'a Tangents; 2], f32)>,
}

impl<S: Simd> Filling<'_, S> {
    /// `alike` is [`ONE`] less the costs of one block of a row, plain and mirrored.
    #[inline(always)]
    fn put(&mut self, i: usize, block: usize, mut alike: [i32x16<S>; 2]) {
        if let Some(([[row_x, row_y], [xs, ys]], weight)) = self.upright {
            let simd = self.perfect.simd;
            let x = f32x16::load_array_ref(simd, &xs[block]) * (row_x.as_flattened()[i] * weight);
            let y = f32x16::load_array_ref(simd, &ys[block]) * (row_y.as_flattened()[i] * weight);
            alike[0] += (x + y - weight.abs()).to_int::<i32x16<S>>();
            alike[1] += (x - y - weight.abs()).to_int::<i32x16<S>>();
        }
        let rows = [i, backward(i, self.points)];
        for side in 0..2 {
            let (low, high) = ((self.rounded_one - alike[side]) >> self.shift).split();
            let cost: u16x16<S> = low.saturating_narrow(high).max(0).bitcast();
            let window = &mut self.tables[side][rows[side] * self.stride + block];
            self.perfect.saturating_sub(cost).store_array(window);
        }
    }
}
