//! A part laid on a whole, one placement to a lane: closest points, the evidence that they give,
//! and a step toward a better pose.
//!
//! Points of the part are *probes*. The whole is drawn at their spacing and brought into the
//! part's frame, where each probe finds its *foot*.

use std::ptr;

use fearless_simd::prelude::*;

use super::Description;
use super::complex::{minus, norm, plus, scaled, times, times_conjugate};
use super::evidence::{Ladder, weigh};
use super::motion::{Row, toward};
use super::placement::Placement;
use crate::describe::trace::Traces;
use crate::geometry::Freedom;
use crate::lanes::{each, gather};

/// Distances up to this share of the part's step come from sampling, and count as none.
const DEAD_ZONE: f32 = 0.04;

/// No step counts as longer than that of this many probes. Wider probes hide noise, which favours
/// chance matches at small scales.
pub const FEWEST_PROBES: usize = 64;

/// In the search for closest points, a radian between tangents is like this distance, in radii.
const TANGENT_REACH: f32 = 0.1;

/// So a foot may lie a little along from its probe. This share of the whole's step is forgiven.
const SLIDE: f32 = 0.4;

/// At the tip of a spur the direction is rounding error. A tangent fades to zero where the points
/// move at under this share of their usual speed.
const FAINT: f32 = 0.02;

/// A point counts fully if the cosine between the tangents is over the first, and not at all if
/// it is under the second.
const ALIGNED: f32 = 0.9;
const CROSSED: f32 = 0.4;

/// A point this many spreads away pulls a step with a quarter of its weight. More converges from
/// further off, and lets hidden points bias the pose.
const PULL: f32 = 4.0;

/// A probe of an open part is looked for up to this share of the part's length from where it
/// belongs. More lets a dent or a lump make the part longer or shorter than its partner.
pub const DRIFT: f32 = 0.2;

/// Points that are drawn from each probe to the next. Only one of them is searched.
const FINENESS: usize = 2;

/// A trace blurs its outline, with a variance of about this many of its own steps, squared. A small
/// part is blurred far less than its place on the whole, so the whole is sharpened to match.
const BLUR: f32 = 0.25;

/// The most sharpening, as a share of a point's second difference. More sharpens noise.
const SHARPEST: f32 = 0.4;

/// The steps that the whole is drawn in are those of a part that takes up between these shares.
const SHARES: [f32; 2] = [0.02, 4.0];

/// How closely to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sight {
    /// Even.
    pub probes: usize,
    /// Every probe tries all of the whole, as those of a closed part must.
    pub everywhere: bool,
}

impl Sight {
    /// From each probe's partner on the whole to the next.
    pub fn spacing(self, at: &Placement) -> f32 {
        at.pace.abs().clamp(SHARES[0], SHARES[1]).copysign(at.pace) / self.probes as f32
    }

    /// How many points of the whole are searched; even.
    pub fn searched(self, at: &Placement) -> usize {
        let half = if self.everywhere {
            (0.5 / self.spacing(at).abs() + 0.9) as usize
        } else {
            self.probes / 2 + (DRIFT * self.probes as f32) as usize
        };
        2 * half
    }
}

/// A point's x and y, those of its tangent, and one more number: for a probe its weight, and for
/// a point of the whole half of its squared length.
type Mark<S> = [<S as Simd>::f32s; 5];

/// Room to work in, and what the last look found.
pub struct Overlay<'a, S: Simd> {
    freedom: Freedom,
    /// Whose probes are drawn, and how.
    parts: Vec<&'a Description>,
    drawn: Option<(Sight, Ladder<S::f32s>)>,
    probes: Vec<Mark<S>>,
    /// The points that are searched, those between them, and two beyond each end.
    whole: Vec<Mark<S>>,
    means: Vec<[S::f32s; 2]>,
    /// For each probe: its nearest searched point, its miss and weight, and its row of the step.
    nearest: Vec<S::i32s>,
    fits: Vec<[S::f32s; 2]>,
    rows: Vec<Row<S>>,
    /// The place of its foot on the whole.
    feet: Vec<S::f32s>,
    limit: S::f32s,
}

impl<'a, S: Simd> Overlay<'a, S> {
    pub fn new(simd: S, freedom: Freedom) -> Self {
        let (parts, drawn, probes, whole, means, nearest, fits, rows, feet) = Default::default();
        let limit = S::f32s::splat(simd, 0.0);
        Self { freedom, parts, drawn, probes, whole, means, nearest, fits, rows, feet, limit }
    }

    /// Scores up to a lane's worth of placements with their evidence, and moves each a step on.
    pub fn look(&mut self, simd: S, group: &mut [Placement<'a>], sight: Sight) {
        simd.vectorize(
            #[inline(always)]
            || {
                let ladder = self.draw_probes(simd, group, sight);
                let (searched, middle, stride) = self.draw_whole(simd, group, sight);
                self.search(simd, sight, searched);
                self.touch(simd, group, sight, [middle, stride]);
                let verdict = weigh(simd, &ladder, &self.fits);
                self.limit = verdict.limit;

                let zero = S::f32s::splat(simd, 0.0);
                let softness = (verdict.variance * PULL.powi(2)).recip();
                let (mut total, mut moment) = (zero + 1e-20, zero);
                let spacing = stride * FINENESS as f32;
                let mut expected = spacing.mul_add(0.5 - (sight.probes / 2) as f32, middle);
                for ([miss, weight], &foot) in self.fits.iter_mut().zip(&self.feet) {
                    let slack = miss.mul_add(softness, 1.0);
                    *weight /= slack * slack;
                    (total, moment) = (total + *weight, weight.mul_add(foot - expected, moment));
                    expected += spacing;
                }
                let middle = middle + moment / total;

                let [factor, way] = toward(simd, &self.rows, &self.fits, self.freedom);
                let (hand, [turn, shift]) =
                    (each(simd, group, Placement::hand), poses(simd, group));
                let shift = plus(shift, times(turn, [way[0], way[1] * hand]));
                let turn = times(turn, [factor[0], factor[1] * hand]);
                let growth = norm(factor).sqrt();
                for (lane, at) in group.iter_mut().enumerate() {
                    (at.turn, at.shift) =
                        ([turn[0][lane], turn[1][lane]], [shift[0][lane], shift[1][lane]]);
                    (at.pace, at.score) = (at.pace * growth[lane], verdict.evidence[lane]);
                    if !sight.everywhere {
                        at.anchors = [0.5, middle[lane]];
                    }
                }
            },
        );
    }

    /// The place on the whole of each probe's foot in the first lane, if the probe lay on it.
    pub fn feet(&self) -> Vec<Option<f32>> {
        let fits = |[miss, weight]: [S::f32s; 2]| miss[0] < self.limit[0] && weight[0] > 0.0;
        self.fits.iter().zip(&self.feet).map(|(&fit, foot)| fits(fit).then_some(foot[0])).collect()
    }

    /// Draws the parts, unless they are those of the last look, and returns their ladders.
    #[inline(always)]
    fn draw_probes(&mut self, simd: S, group: &[Placement<'a>], sight: Sight) -> Ladder<S::f32s> {
        let same = group.len() <= self.parts.len()
            && group.iter().zip(&self.parts).all(|(at, &part)| ptr::eq(at.part, part));
        if let Some((_, ladder)) = self.drawn.filter(|&(drawn, _)| same && drawn == sight) {
            return ladder;
        }
        self.parts.clear();
        self.parts.extend((0..S::f32s::LEN).map(|lane| group[lane.min(group.len() - 1)].part));
        let zero = S::f32s::splat(simd, 0.0);
        let stride = 1.0 / (sight.probes * FINENESS) as f32;
        self.means.resize(FINENESS * (sight.probes - 1) + 3, [zero; 2]);
        let traces = Traces::new(simd, group, |at| &at.part.trace);
        traces.draw(simd, [zero + 0.5, zero + stride], FINENESS, &mut self.means);
        let (step, mut before) = (steps(simd, group, sight), zero);
        self.probes.clear();
        for (i, near) in self.means.windows(3).step_by(FINENESS).enumerate() {
            let after = each(simd, &self.parts, |part| {
                part.weight_before((i + 1) as f32 / sight.probes as f32)
            });
            let ([x, y], [tx, ty]) = (near[1], tangent::<S>(near, step));
            self.probes.push([x, y, tx, ty, after - before]);
            before = after;
        }
        let ladder = Ladder::of_each(simd, group, |at| &at.part.ladder);
        self.drawn = Some((sight, ladder));
        ladder
    }

    /// Returns the number of searched points, the place of their middle, and the stride.
    #[inline(always)]
    fn draw_whole(
        &mut self,
        simd: S,
        group: &[Placement],
        sight: Sight,
    ) -> (usize, S::f32s, S::f32s) {
        let zero = S::f32s::splat(simd, 0.0);
        let own = each(simd, group, |at| sight.searched(at) as f32);
        let searched = own.reduce_max() as usize;
        let middle = each(simd, group, |at| if sight.everywhere { 0.5 } else { at.middles()[1] });
        let stride = each(simd, group, |at| sight.spacing(at)) / FINENESS as f32;
        self.means.resize(FINENESS * (searched - 1) + 5, [zero; 2]);
        let traces = Traces::new(simd, group, |at| &at.whole.trace);
        traces.draw(simd, [middle, stride], FINENESS, &mut self.means);

        let (hand, [turn, shift]) = (each(simd, group, Placement::hand), poses(simd, group));
        let inverse = scaled(turn, norm(turn).recip());
        for mean in &mut self.means {
            let [x, y] = times_conjugate(minus(*mean, shift), inverse);
            *mean = [x, y * hand];
        }
        // A lane that needs fewer points than its neighbours must not find the rest.
        let (step, reach) = (steps(simd, group, sight), own * FINENESS as f32);
        let stored = (stride * (group[0].whole.trace.sums().len() - 1) as f32).recip();
        let pace = stride * (sight.probes * FINENESS) as f32;
        let sharpening =
            (stored * stored * pace.mul_add(-pace, 1.0) * (BLUR / 2.0)).max(0.0).min(SHARPEST);
        let mut offset = zero - (self.means.len() - 3) as f32;
        self.whole.resize(self.means.len(), [zero; 5]);
        for (point, near) in self.whole[1..].iter_mut().zip(self.means.windows(3)) {
            let bow = minus(plus(near[1], near[1]), plus(near[0], near[2]));
            let [x, y] = plus(near[1], scaled(bow, sharpening));
            let half = offset.abs().simd_lt(reach).select(norm([x, y]) * 0.5, zero + f32::MAX);
            let [tx, ty] = tangent::<S>(near, step);
            *point = [x, y, tx, ty, half];
            offset += 2.0;
        }
        (searched, middle, stride)
    }

    /// Tries the whole's points one by one, with tangents as two more coordinates, so that the
    /// far side of a thin limb is not taken for the near one. At these sizes that beats any tree.
    #[inline(always)]
    fn search(&mut self, simd: S, sight: Sight, searched: usize) {
        let tried = if sight.everywhere { searched } else { searched - sight.probes + 2 };
        let tangent_weight = TANGENT_REACH.powi(2);
        self.nearest.clear();
        // Two probes at a time share each load.
        for (i, two) in self.probes.as_chunks::<2>().0.iter().enumerate() {
            let first = 2 + if sight.everywhere { 0 } else { 2 * i * FINENESS };
            let mut probes = *two;
            for [x, y, tx, ty, _] in &mut probes {
                (*x, *y, *tx, *ty) = (-*x, -*y, *tx * -tangent_weight, *ty * -tangent_weight);
            }
            let mut index = S::i32s::splat(simd, first as i32);
            let mut best = [(S::f32s::splat(simd, f32::MAX / 2.0), index); 2];
            let points = &self.whole[first..first + tried * FINENESS];
            let mut at = 0;
            while let Some(&[x, y, tx, ty, half]) = points.get(at) {
                for (probe, best) in probes.iter().zip(&mut best) {
                    let cost = probe[0].mul_add(x, probe[1].mul_add(y, half));
                    let cost = probe[2].mul_add(tx, probe[3].mul_add(ty, cost));
                    *best = (cost.min(best.0), cost.simd_lt(best.0).select(index, best.1));
                }
                (at, index) = (at + FINENESS, index + FINENESS as i32);
            }
            self.nearest.extend([best[0].1, best[1].1]);
        }
    }

    /// Finds each probe's foot, on the edge from its nearest point to the next on its side, and
    /// measures how it lies there. A foot moves smoothly with the pose, and so does the score.
    #[inline(always)]
    fn touch(
        &mut self,
        simd: S,
        group: &[Placement],
        sight: Sight,
        [middle, stride]: [S::f32s; 2],
    ) {
        let (zero, step) = (S::f32s::splat(simd, 0.0), steps(simd, group, sight));
        let coarsest = sight.probes.max(FEWEST_PROBES.min(group[0].part.points()));
        let dead = step * (DEAD_ZONE * (sight.probes * FINENESS) as f32 / coarsest as f32);
        let (slide, centre) = (step * SLIDE, (self.whole.len() - 1) as f32 / 2.0);
        let tangent_weight = TANGENT_REACH.powi(2);
        self.fits.resize(sight.probes, [zero; 2]);
        self.rows.resize(sight.probes, [zero; 5]);
        self.feet.resize(sight.probes, zero);
        let found = self.fits.iter_mut().zip(&mut self.rows).zip(&mut self.feet);
        for ((probe, &nearest), ((fit, row), place)) in
            self.probes.iter().zip(&self.nearest).zip(found)
        {
            let [x, y, tx, ty, weight] = *probe;
            let mut foot = pick(simd, &self.whole, nearest);
            let ahead = (x - foot[0]).mul_add(foot[2], (y - foot[1]) * foot[3]);
            let side = (ahead.bitcast::<S::i32s>() >> 31) | 1;
            let mut edge = pick(simd, &self.whole, nearest + side);
            let (mut along, mut length) = (zero, zero + 1e-20);
            for (c, weight) in [1.0, 1.0, tangent_weight, tangent_weight].into_iter().enumerate() {
                edge[c] -= foot[c];
                along = (edge[c] * weight).mul_add(probe[c] - foot[c], along);
                length = (edge[c] * weight).mul_add(edge[c], length);
            }
            let share = (along / length).max(0.0).min(1.0);
            for (foot, edge) in foot.iter_mut().zip(edge) {
                *foot = edge.mul_add(share, *foot);
            }
            let offset =
                share.mul_add(side.to_float::<S::f32s>(), nearest.to_float::<S::f32s>() - centre);
            *place = offset.mul_add(stride, middle);

            let [fx, fy, ux, uy] = foot;
            let across = (x - fx).mul_sub(uy, (y - fy) * ux);
            let distance =
                (across.abs().max(norm([x - fx, y - fy]).sqrt() - slide) - dead).max(0.0);
            let agreement =
                norm([tx - ux, ty - uy]).mul_add(-0.5, 1.0 - CROSSED) * (ALIGNED - CROSSED).recip();
            *fit = [distance * distance, agreement.max(0.0).min(1.0) * weight];
            // The foot stands in the slope of resizing, so that shrinking gains the part nothing.
            *row = [-uy, ux, x.mul_add(ux, y * uy), fy.mul_sub(ux, fx * uy), across];
        }
    }
}

/// The turn and the shift of each placement.
#[inline(always)]
fn poses<S: Simd>(simd: S, group: &[Placement]) -> [[S::f32s; 2]; 2] {
    let [a, b, c, d] = gather(
        simd,
        #[inline(always)]
        |lane| {
            let Placement { turn, shift, .. } = group[lane.min(group.len() - 1)];
            [turn[0], turn[1], shift[0], shift[1]]
        },
    );
    [[a, b], [c, d]]
}

/// The length from one drawn point to the next, in each part's frame.
#[inline(always)]
fn steps<S: Simd>(simd: S, group: &[Placement], sight: Sight) -> S::f32s {
    each(simd, group, |at| at.part.trace.length()) / (sight.probes * FINENESS) as f32
}

/// At the middle one of three points.
#[inline(always)]
fn tangent<S: Simd>(near: &[[S::f32s; 2]], step: S::f32s) -> [S::f32s; 2] {
    let (chord, faint) = (minus(near[2], near[0]), step * (2.0 * FAINT));
    scaled(chord, faint.mul_add(faint, norm(chord)).sqrt().recip())
}

/// In each lane, that lane's point and tangent at its own index.
#[inline(always)]
fn pick<S: Simd>(simd: S, marks: &[Mark<S>], indices: S::i32s) -> [S::f32s; 4] {
    let mut picked = [S::f32s::splat(simd, 0.0); 4];
    for lane in 0..S::f32s::LEN {
        let mark = &marks[indices[lane] as u32 as usize];
        for (picked, field) in picked.iter_mut().zip(mark) {
            picked[lane] = field[lane];
        }
    }
    picked
}
