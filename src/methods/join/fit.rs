//! The best way to put two pieces together: of the seams that an alignment proposes, the one with
//! the most evidence that leaves the pieces clear of each other.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::evidence::Evidence;
use super::rim::{CHANNELS, SOLID_STRIDE, TURNS, wrapped};
use super::seam::{Edges, Gauge, SHORTEST, Seam};
use crate::align::diagonals::Diagonals;
use crate::geometry::{Flip, Point, Pose};
use crate::vectorized;

/// Diagonals this near a proposed one would close to the same seam.
const SAME_SEAM: usize = 1;

/// A seam whose shape has this much evidence is followed past its ends, at the cost of a look at
/// the whole rim.
const WORTH_FOLLOWING: f32 = 8.0;

/// A further seam with less evidence than this is a chance contact.
const LEAST_MORE: f32 = 1.0;

/// A further seam is part of the same join if the first one's pose closes it to within this many
/// steps, and this share of the distance between them.
const AGREEMENT: (f64, f64) = (0.7, 0.02);

/// Depths up to this many steps, with the misfit up to twice as many, are errors of tracing.
const HARMLESS_DEPTH: f64 = 0.4;

/// Contact and overlap are looked for at every so many points.
const OVERLAP_STRIDE: usize = 3;

/// An overlap of this many square steps, half a percent of a typical piece, rules a pose out.
const MOST_OVERLAP: f32 = 16.0;

/// What the logarithm of a smaller overlap costs in evidence.
const OVERLAP_COST: f32 = 1.4;

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Every so many points of the imprint are aligned.
    pub stride: usize,
    /// How many diagonals are closed to seams.
    pub proposals: usize,
    /// A diagonal that scores under this share of the best one is not.
    pub least: f32,
    /// How often each pose is improved.
    pub rounds: usize,
}

/// Seams that agree on a pose, best first.
pub struct Fit {
    pub seams: Vec<(Seam, Evidence)>,
    /// Takes the first piece onto the second, in steps.
    pub pose: Pose,
    pub evidence: f32,
}

impl Edges<'_> {
    /// The seams that the best diagonals close to.
    pub fn seams(&self, effort: Effort, gauge: &mut Gauge) -> Vec<(Seam, Evidence)> {
        vectorized!(simd => self.seams_with(simd, effort, gauge))
    }

    #[inline(always)]
    fn seams_with<S: Simd>(
        &self,
        simd: S,
        effort: Effort,
        gauge: &mut Gauge,
    ) -> Vec<(Seam, Evidence)> {
        let (stride, count) = (effort.stride, self.rim.count());
        let table = Diagonals { rows: &self.imprint.rows, stride, columns: &self.rim.columns };
        let turns = self.freedom.rotation;
        let mut runs =
            if turns { table.best::<S, TURNS>(simd) } else { table.best::<S, CHANNELS>(simd) };
        let mut seams = Vec::with_capacity(effort.proposals);
        let mut leading = 0.0;
        for _ in 0..effort.proposals {
            // With its index in the low bits, the first best diagonal is one plain maximum.
            let mut top = 0;
            for (diagonal, &run) in (0..).zip(&runs) {
                top = top.max((u32::from(run) << 16) | (0xffff ^ diagonal));
            }
            let (best, diagonal) = ((top >> 16) as f32, (!top & 0xffff) as usize);
            leading = best.max(leading);
            if best <= effort.least * leading {
                break;
            }
            for near in diagonal + count - SAME_SEAM..=diagonal + count + SAME_SEAM {
                runs[wrapped(near, count)] = 0;
            }
            let points = if turns {
                table.locate::<TURNS>(diagonal, best as u16)
            } else {
                table.locate::<CHANNELS>(diagonal, best as u16)
            };
            seams.extend(self.weighed(simd, (diagonal, points), effort, gauge));
        }
        seams
    }

    #[inline(always)]
    fn weighed<S: Simd>(
        &self,
        simd: S,
        run: (usize, Range<usize>),
        effort: Effort,
        gauge: &mut Gauge,
    ) -> Option<(Seam, Evidence)> {
        let seam = self.close(simd, run, effort.rounds, gauge)?;
        let evidence = Evidence::new(simd, *self, &seam, gauge);
        Some((seam, evidence))
    }

    /// The best seam that makes no overlap, with those that go on from it.
    pub fn fit(&self, effort: Effort, gauge: &mut Gauge) -> Option<Fit> {
        let mut seams = self.seams(effort, gauge);
        seams.sort_by(|a, b| b.1.total().total_cmp(&a.1.total()));
        let mut best: Option<Fit> = None;
        for lead in seams {
            let to_beat = best.as_ref().map_or(f32::MIN, |best| best.evidence);
            if lead.1.total() <= to_beat {
                break;
            }
            best = self.cleared(vec![lead]).filter(|fit| fit.evidence > to_beat).or(best);
        }
        let best = best?;
        let seams = self.followed(&best.seams[0], effort, gauge);
        let longer = (seams.len() > 1).then(|| self.cleared(seams)).flatten();
        longer.filter(|longer| longer.evidence > best.evidence).or(Some(best))
    }

    /// The fit that some seams make together, unless the pieces then overlap.
    fn cleared(&self, seams: Vec<(Seam, Evidence)>) -> Option<Fit> {
        let pairs = seams.iter().flat_map(|(seam, _)| {
            let points = [0, seam.length - 1].map(|along| self.imprint_point(seam, along));
            points.map(|point| (point, seam.pose.apply(point), seam.length as f64))
        });
        let pose = match &seams[..] {
            [(only, _)] => only.pose,
            _ => Pose::fit(pairs, Flip::default(), self.freedom, 1.0),
        };
        let evidence = seams[0].1.extent + seams.iter().map(|(_, one)| one.shape).sum::<f32>();
        let fit = Fit { seams, pose: Pose { flip: self.imprint.flip, ..pose }, evidence };
        let overlap = self.overlap(&fit);
        (overlap < MOST_OVERLAP)
            .then(|| Fit { evidence: evidence - OVERLAP_COST * overlap.ln_1p(), ..fit })
    }

    fn imprint_point(&self, seam: &Seam, along: usize) -> Point {
        let [x, y] = self.imprint.tracks.each_ref().map(|track| track[seam.starts[0] + along]);
        Point::new(x.into(), y.into())
    }

    /// How far a seam's pose may be off at a point of the imprint.
    fn leeway(&self, seam: &Seam, point: Point) -> f64 {
        AGREEMENT.0 + AGREEMENT.1 * (point - self.imprint_point(seam, seam.length / 2)).length()
    }

    /// The other stretches that a seam's pose brings together, each as a diagonal and points.
    fn contacts(&self, seam: &Seam) -> Vec<(usize, Range<usize>)> {
        let (rim, count) = (self.rim.solid().rim(), self.rim.count());
        let mut hint = 0;
        let partner = |along: usize| {
            let point = self.imprint_point(seam, along);
            let foot = rim.foot(seam.pose.apply(point), hint);
            hint = foot.edge;
            let touches = foot.distance < self.leeway(seam, point);
            let j = ((foot.edge as f64 + foot.share) * SOLID_STRIDE as f64).round() as usize;
            touches.then_some((wrapped(seam.starts[0] + along, self.imprint.count), j))
        };
        let rest = (seam.length..self.imprint.count).step_by(OVERLAP_STRIDE);
        let partners: Vec<_> = rest.map(partner).collect();
        let runs =
            partners.split(Option::is_none).filter(|run| run.len() * OVERLAP_STRIDE > SHORTEST);
        let contact = |run: &[Option<(usize, usize)>]| {
            let ((start, _), (_, j)) = run[0].zip(run[run.len() / 2])?;
            let middle = start + run.len() / 2 * OVERLAP_STRIDE;
            Some((
                (j + count - middle % count) % count,
                start..start + (run.len() - 1) * OVERLAP_STRIDE + 1,
            ))
        };
        runs.filter_map(contact).collect()
    }

    /// A seam and those that go on from it, as beyond a chip or a missing piece.
    fn followed(
        &self,
        (lead, first): &(Seam, Evidence),
        effort: Effort,
        gauge: &mut Gauge,
    ) -> Vec<(Seam, Evidence)> {
        let contacts = if first.shape < WORTH_FOLLOWING { Vec::new() } else { self.contacts(lead) };
        let mut kept = vec![(lead.clone(), *first)];
        let weighed = |run| vectorized!(simd => self.weighed(simd, run, effort, gauge));
        for (seam, more) in contacts.into_iter().filter_map(weighed) {
            let point = self.imprint_point(&seam, seam.length / 2);
            let apart = (lead.pose.apply(point) - seam.pose.apply(point)).length();
            let is_clear = |(other, _): &(Seam, Evidence)| {
                [self.imprint.count, self.rim.count()].into_iter().enumerate().all(
                    |(side, count)| {
                        let ahead = (seam.starts[side] + count - other.starts[side]) % count;
                        ahead >= other.length && ahead + seam.length <= count
                    },
                )
            };
            if more.shape > LEAST_MORE
                && apart < self.leeway(lead, point)
                && kept.iter().all(is_clear)
            {
                kept.push((seam, more));
            }
        }
        kept[1..].sort_by(|a, b| b.1.shape.total_cmp(&a.1.shape));
        kept
    }

    /// About the area that the two pieces share, beyond what tracing explains, in square steps.
    fn overlap(&self, fit: &Fit) -> f32 {
        let ((seam, evidence), first) = (&fit.seams[0], self.source);
        let harmless = HARMLESS_DEPTH + f64::from(evidence.misfit).min(HARMLESS_DEPTH * 2.0);
        let rest = |side: usize, count: usize| {
            let start = seam.starts[side];
            (start + seam.length..start + count).step_by(OVERLAP_STRIDE)
        };
        let back = fit.pose.inverse();
        let onto =
            rest(0, first.count()).map(|i| fit.pose.apply(first.points[self.imprint.on_rim(i)]));
        let from = rest(1, self.rim.count())
            .map(|j| back.apply(self.rim.points[wrapped(j, self.rim.count())]));
        let area =
            |depths: Vec<f64>| depths.iter().map(|depth| (depth - harmless).max(0.0)).sum::<f64>();
        (area(self.rim.solid().depths(onto)).max(area(first.solid().depths(from)))
            * OVERLAP_STRIDE as f64) as f32
    }
}
