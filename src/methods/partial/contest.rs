//! From many seeds to one pose, in rounds that look ever closer at ever fewer.

use fearless_simd::prelude::*;

use super::overlay::{Overlay, Probes};
use super::placement::{Pair, Placement, with_odds};
use super::plan::{Depth, Round};
use crate::geometry::Freedom;

/// Placements within this many of the probes' spacings, in radii, would end as one.
const SAME: f64 = 2.5;

/// A placement is a rival if it scores this much, and this share of the best. Shapes that repeat
/// themselves have many, and only a close look tells which is exact.
const RIVAL_SCORE: f32 = 0.5;
const RIVAL_SHARE: f32 = 0.7;

/// A placement with this much evidence earns more looks, as long as the last one gained this much.
const PROMISING: f32 = 0.35;
const LEAST_GAIN: f32 = 0.003;

/// The odds grow with this power of the share of the whole that the part takes up: a small stretch
/// has little detail, and there are many to choose from.
const OPEN_POWER: f32 = 0.15;
const CLOSED_POWER: f32 = 0.4;

/// Between closed outlines, the exponent of the evidence seen from the target's side. More finds
/// an object under a larger one; less keeps plain targets from matching a chord.
const TARGET_SAY: f32 = 0.2;

pub struct Contest {
    freedom: Freedom,
    depth: Depth,
    overlay: Overlay,
    /// Of the query and of the present target, for each round.
    probes: [[Probes; 3]; 2],
}

impl Contest {
    /// For one query.
    pub fn new(freedom: Freedom, depth: Depth) -> Self {
        Self { freedom, depth, overlay: Overlay::default(), probes: Default::default() }
    }

    #[inline(always)]
    pub fn hold<S: Simd>(
        &mut self,
        simd: S,
        pair: Pair,
        mut field: Vec<Placement>,
    ) -> Option<Placement> {
        self.probes[1].iter_mut().for_each(|probes| probes.weights.clear());
        let closed = pair[0].is_closed() && pair[1].is_closed();
        let power = if closed { CLOSED_POWER } else { OPEN_POWER };
        let mut rounds = self.depth.rounds(closed, pair[0].points()).enumerate().peekable();
        while let Some((number, round)) = rounds.next() {
            admit(&mut field, round);
            for entrant in &mut field {
                let probes = &mut self.probes[entrant.part][number];
                if probes.weights.len() != round.probes {
                    probes.draw(simd, pair[entrant.part], round.probes);
                }
                self.overlay.draw(simd, pair, entrant, round.probes);
                let mut next = *entrant;
                for look in 1.. {
                    let evidence = self.overlay.look(simd, pair, probes, &next);
                    let gain = if look == 1 { 1.0 } else { evidence - entrant.score };
                    if gain > 0.0 {
                        *entrant = Placement { score: evidence, ..next };
                    }
                    let promising = evidence > PROMISING && gain > LEAST_GAIN;
                    let done = look >= round.looks[usize::from(promising)];
                    if !done || rounds.peek().is_some() {
                        next.pose = self.overlay.step(simd, probes, next.pose, self.freedom);
                    }
                    if done {
                        break;
                    }
                }
                if rounds.peek().is_some() {
                    entrant.pose = next.pose;
                }
                entrant.score = with_odds(entrant.score, entrant.share(pair).min(1.0).powf(power));
            }
            field.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        let mut winner = field.first().copied()?;
        if closed && self.depth == Depth::Full {
            let (back, probes) = (winner.swapped(), &mut self.probes[1][2]);
            probes.draw(simd, pair[1], pair[1].points());
            self.overlay.draw(simd, pair, &back, pair[1].points());
            let evidence = self.overlay.look(simd, pair, probes, &back);
            winner.score = winner.score.powf(1.0 - TARGET_SAY) * evidence.powf(TARGET_SAY);
        }
        Some(winner)
    }
}

/// Keeps those of a field, best first, that take part in a round.
fn admit(field: &mut Vec<Placement>, round: Round) {
    let bar = RIVAL_SCORE.max(RIVAL_SHARE * field.first().map_or(0.0, |best| best.score));
    let mut kept = 0;
    for i in 0..field.len() {
        let entrant = field[i];
        if kept >= if entrant.score >= bar { round.rivals } else { round.entrants } {
            break;
        }
        if !field[..kept].iter().any(|other| other.is_near(&entrant, SAME / round.probes as f64)) {
            field[kept] = entrant;
            kept += 1;
        }
    }
    field.truncate(kept);
}
