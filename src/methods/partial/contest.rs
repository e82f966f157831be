//! From many seeds to one pose, in rounds that look ever closer at ever fewer.

use fearless_simd::prelude::*;

use super::overlay::{FEWEST_PROBES, Overlay, Probes};
use super::placement::{Pair, Placement, with_odds};
use super::plan::{Depth, Round};
use crate::geometry::Freedom;
use crate::lanes::MAX_LANES;

/// Placements within this many radii, over the number of probes, would end as one.
const SAME: f64 = 2.5;

/// A placement is a rival if it scores this much, and this share of the best. Shapes that repeat
/// themselves have many, and only a close look tells which is exact.
const RIVAL_SCORE: f32 = 0.4;
const RIVAL_SHARE: f32 = 0.6;

/// A placement with this much evidence earns more looks, as long as the last one gained this much.
const PROMISING: f32 = 0.12;
const LEAST_GAIN: f32 = 0.008;

/// The odds grow with this power of the share of the whole that the part takes up: a small stretch
/// has little detail, and there are many to choose from. More loses small fragments.
const OPEN_POWER: f32 = 0.15;
const CLOSED_POWER: f32 = 0.5;

/// Between closed outlines, the exponent of the evidence seen from the target's side. More finds
/// an object under a larger one; less keeps plain targets from lying loosely on anything.
const TARGET_SIDE: f32 = 0.3;

/// A probe spans this many of the whole's stored points, or it shows detail that the whole has
/// lost, and an exact part falls short of 1. So a small part gets fewer probes.
const STORED_A_PROBE: f32 = 2.0;

/// The contests of one query.
pub struct Contest {
    freedom: Freedom,
    /// For a pair with an open curve, and for a closed pair.
    rounds: [Vec<Round>; 2],
    overlay: Overlay,
    /// Of the query and of the present target, for each round.
    probes: [[Probes; 3]; 2],
}

impl Contest {
    pub fn new(freedom: Freedom, depth: Depth, points: usize) -> Self {
        let rounds = [false, true].map(|closed| depth.rounds(closed, points));
        Self { freedom, rounds, overlay: Overlay::default(), probes: Default::default() }
    }

    /// The best placement that a pair's seeds lead to, with its score.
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
        let last = self.rounds[usize::from(closed)].len() - 1;
        for number in 0..=last {
            let round = self.rounds[usize::from(closed)][number];
            admit(&mut field, round);
            for entrant in &mut field {
                self.refine(simd, pair, entrant, (number, round), number == last);
                entrant.score = with_odds(entrant.score, entrant.share(pair).min(1.0).powf(power));
            }
            field.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        let mut winner = field.first().copied()?;
        if closed {
            let (mut back, round) =
                (winner.swapped(), Round { looks: [1; 2], ..self.rounds[1][last] });
            self.refine(simd, pair, &mut back, (last, round), true);
            winner.score = winner.score.powf(1.0 - TARGET_SIDE) * back.score.powf(TARGET_SIDE);
        }
        Some(winner)
    }

    /// Gives a placement the best evidence that a round's looks find. It gets the pose of that
    /// look if the round is the `last`, and otherwise that of one step beyond the looks.
    #[inline(always)]
    fn refine<S: Simd>(
        &mut self,
        simd: S,
        pair: Pair,
        entrant: &mut Placement,
        (number, round): (usize, Round),
        last: bool,
    ) {
        let stored = entrant.share(pair) * pair[0].trace.sums().len() as f32;
        let most =
            ((stored / STORED_A_PROBE) as usize).next_multiple_of(MAX_LANES).max(FEWEST_PROBES);
        let count = round.probes.min(most);
        let probes = &mut self.probes[entrant.part][number];
        if probes.weights.len() != count {
            probes.draw(simd, pair[entrant.part], count);
        }
        self.overlay.draw(simd, pair, entrant, count);
        let mut next = *entrant;
        for look in 1.. {
            let evidence = self.overlay.look(simd, pair, probes, &next);
            let gain = if look == 1 { 1.0 } else { evidence - entrant.score };
            if gain > 0.0 {
                *entrant = Placement { score: evidence, ..next };
            }
            let done = look >= round.looks[usize::from(evidence > PROMISING && gain > LEAST_GAIN)];
            if done && last {
                return;
            }
            next.pose = self.overlay.step(simd, probes, next.pose, self.freedom);
            if done {
                break;
            }
        }
        entrant.pose = next.pose;
    }
}

/// Keeps those of a field, best first, that take part in a round.
fn admit(field: &mut Vec<Placement>, round: Round) {
    let bar = RIVAL_SCORE.max(RIVAL_SHARE * field.first().map_or(0.0, |best| best.score));
    let mut kept = 0;
    for i in 0..field.len() {
        let entrant = field[i];
        if kept >= round.entrants[usize::from(entrant.score >= bar)] {
            break;
        }
        if !field[..kept].iter().any(|other| other.is_near(&entrant, SAME / round.probes as f64)) {
            field[kept] = entrant;
            kept += 1;
        }
    }
    field.truncate(kept);
}
