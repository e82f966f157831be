//! From many seeds to the best poses, in rounds that look ever closer at ever fewer.
//!
//! The contests of many targets are held together, so that their placements fill the lanes.

use fearless_simd::prelude::*;

use super::overlay::{FEWEST_PROBES, Overlay, Sight};
use super::placement::{Placement, with_odds};
use super::plan::{Depth, Round};
use crate::geometry::Freedom;

/// Placements within this many radii, over the number of probes, would end as one.
const SAME: f32 = 2.5;

/// Placements whose scores are this close are images of each other on a symmetric shape.
const TWINS: f32 = 1e-5;

/// A placement is a rival if it scores this much, and this share of the best. Shapes that repeat
/// themselves have many, and only a close look tells which is exact.
const RIVAL_SCORE: f32 = 0.4;
const RIVAL_SHARE: f32 = 0.6;

/// A placement gets another look only if the last one gained this much evidence.
const LEAST_GAIN: f32 = 0.008;

/// The odds grow with this power of the share of the whole that the part takes up: a small stretch
/// has little detail, and there are many to choose from. More loses small fragments.
const OPEN_POWER: f32 = 0.25;
const CLOSED_POWER: f32 = 0.5;

/// Between closed outlines, the exponent of the evidence seen from the target's side. More finds
/// an object under a larger one; less keeps plain targets from lying loosely on anything.
const TARGET_SIDE: f32 = 0.3;

/// A probe spans this many of the whole's stored points, or it shows detail that the whole has
/// lost, and an exact part falls short of 1. So a small part gets fewer probes.
const STORED_A_PROBE: f32 = 2.0;

/// The placements of one pair.
pub type Field<'a> = Vec<Placement<'a>>;

/// The contests of pairs that are all closed, or each have an open curve.
pub struct Contest<'a, S: Simd> {
    simd: S,
    closed: bool,
    points: usize,
    overlay: Overlay<'a, S>,
}

/// A placement in a round: how it is looked at, the pose to try next, and the best so far.
struct Entrant<'a, 'b> {
    sight: Sight,
    next: Placement<'a>,
    best: &'b mut Placement<'a>,
}

impl<'a, S: Simd> Contest<'a, S> {
    pub fn new(simd: S, freedom: Freedom, closed: bool, points: usize) -> Self {
        Self { simd, closed, points, overlay: Overlay::new(simd, freedom) }
    }

    /// Leaves in each field the placements that its seeds lead to, best first.
    pub fn hold(&mut self, fields: &mut [Field<'a>], depth: Depth) {
        let power = if self.closed { CLOSED_POWER } else { OPEN_POWER };
        let rounds = depth.rounds(self.closed, self.points);
        fields.iter_mut().for_each(|field| admit(field, &rounds[0], 0.0));
        for (number, round) in rounds.iter().enumerate() {
            let next = rounds.get(number + 1);
            self.refine(fields, round, next.is_none());
            for field in fields.iter_mut() {
                for at in field.iter_mut() {
                    at.score = with_odds(at.score, at.pace.abs().min(1.0).powf(power));
                }
                admit(field, next.unwrap_or(round), TWINS);
            }
        }
    }

    /// Weighs placements from the side of the whole as well.
    pub fn look_back(&mut self, fields: &mut [Field<'a>], depth: Depth) {
        let rounds = depth.rounds(self.closed, self.points);
        let mut backs = [fields.iter().flatten().map(|at| at.inverse()).collect()];
        self.refine(&mut backs, &Round { looks: 1, ..rounds[rounds.len() - 1] }, true);
        for (at, back) in fields.iter_mut().flatten().zip(&backs[0]) {
            at.score = at.score.powf(1.0 - TARGET_SIDE) * back.score.powf(TARGET_SIDE);
        }
    }

    /// Gives each placement the best evidence that a round's looks find. It gets the pose of that
    /// look if the round is the `last`, and otherwise that of one step beyond the looks.
    fn refine(&mut self, fields: &mut [Field<'a>], round: &Round, last: bool) {
        let mut entrants = Vec::with_capacity(fields.iter().map(Vec::len).sum());
        for best in fields.iter_mut().flatten() {
            entrants.push(Entrant { sight: sight(best, round.probes), next: *best, best });
        }
        let mut active: Vec<&mut Entrant> = entrants.iter_mut().collect();
        let mut group = Vec::with_capacity(S::f32s::LEN);
        for look in 0..round.looks {
            // Lanes share their probes and their loops, so like goes with like.
            active.sort_by_cached_key(|Entrant { sight, next, .. }| {
                (*sight, next.swapped, sight.searched(next))
            });
            let mut gaining = Vec::with_capacity(active.len());
            for alike in active.chunk_by_mut(|a, b| a.sight == b.sight) {
                for lanes in alike.chunks_mut(S::f32s::LEN) {
                    group.clear();
                    group.extend(lanes.iter().map(|entrant| entrant.next));
                    self.overlay.look(self.simd, &mut group, lanes[0].sight);
                    for (entrant, &stepped) in lanes.iter_mut().zip(&group) {
                        let gain = entrant.advance(stepped, look == 0, last);
                        gaining.push(stepped.score > round.promising && gain > LEAST_GAIN);
                    }
                }
            }
            let mut gaining = gaining.into_iter();
            active.retain(|_| gaining.next() == Some(true));
        }
    }
}

impl<'a> Entrant<'a, '_> {
    /// Takes in the outcome of a look, and returns the evidence that it gained.
    fn advance(&mut self, stepped: Placement<'a>, first_look: bool, last_round: bool) -> f32 {
        let before = if first_look { -1.0 } else { self.best.score };
        if !last_round {
            *self.best = Placement { score: stepped.score.max(before), ..stepped };
        } else if stepped.score > before {
            *self.best = Placement { score: stepped.score, anchors: stepped.anchors, ..self.next };
        }
        self.next = stepped;
        stepped.score - before
    }
}

/// How to look at a placement with up to so many probes.
fn sight(at: &Placement, probes: usize) -> Sight {
    let stored = at.pace.abs() * at.whole.trace.sums().len() as f32;
    let most = ((stored / STORED_A_PROBE) as usize).next_multiple_of(16).max(FEWEST_PROBES);
    Sight { probes: probes.min(most), everywhere: at.part.is_closed() }
}

/// Keeps those of a field that take part in a round, best first. Of those whose scores are within
/// `twins` of each other, only one does.
fn admit(field: &mut Field, round: &Round, twins: f32) {
    field.sort_by(|a, b| b.score.total_cmp(&a.score));
    let bar = RIVAL_SCORE.max(RIVAL_SHARE * field.first().map_or(0.0, |best| best.score));
    let (mut kept, reach) = (0, SAME / round.probes as f32);
    for i in 0..field.len() {
        let entrant = field[i];
        if kept >= round.entrants[usize::from(entrant.score >= bar)] {
            break;
        }
        let repeats = |other: &Placement| {
            other.score - entrant.score < twins || other.is_near(&entrant, reach)
        };
        if !field[..kept].iter().any(repeats) {
            field[kept] = entrant;
            kept += 1;
        }
    }
    field.truncate(kept);
}
