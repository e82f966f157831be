//! A candidate for how two shapes lie on each other.

use fearless_simd::prelude::*;

use super::Description;
use super::complex::{minus, norm, plus, scaled, times, times_conjugate};
use super::seeds::Seed;
use super::windows::OPEN_RUNS as RUNS;
use crate::describe::trace::Traces;
use crate::geometry::{Flip, Freedom};
use crate::lanes::each;

/// A part and a whole.
pub type Pair<'a> = [&'a Description; 2];

/// A pose of one shape, the *part*, on the other, the *whole*. It takes a point z of the part's
/// frame to `turn * z + shift` in the whole's, with the conjugate of z if the flip reverses.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub part: &'a Description,
    pub whole: &'a Description,
    /// The target is the part.
    pub swapped: bool,
    /// Between the traces.
    pub flip: Flip,
    pub turn: [f32; 2],
    pub shift: [f32; 2],
    /// The part's length as a share of the whole's; negative if the traces run opposite ways.
    pub pace: f32,
    /// A place on the part and one on the whole that lie together.
    pub anchors: [f32; 2],
    /// From 0 to 1.
    pub score: f32,
}

impl<'a> Placement<'a> {
    /// For a seed in each lane, the pose that lays its windows on each other in least squares,
    /// unless they fix none. `roles` gives the part and the whole of a seed.
    #[inline(always)]
    pub fn of_seeds<S: Simd>(
        simd: S,
        seeds: &[Seed],
        roles: impl Fn(&Seed) -> Pair<'a>,
        (swapped, freedom): (bool, Freedom),
        mut found: impl FnMut(&Seed, Self),
    ) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut runs, mut centres) = ([[[zero; 2]; RUNS]; 2], [[zero; 2]; 2]);
        for side in 0..2 {
            let traces = Traces::new(simd, seeds, |seed| &roles(seed)[side].trace);
            let middle = each(simd, seeds, |seed| seed.windows[side].middle);
            let way = |seed: &Seed| if side == 1 && seed.backward { -1.0 } else { 1.0 };
            let stride =
                each(simd, seeds, |seed| way(seed) * seed.windows[side].length) / RUNS as f32;
            traces.draw(simd, [middle, stride], 1, &mut runs[side]);
            for run in runs[side] {
                centres[side] = plus(centres[side], scaled(run, zero + 1.0 / RUNS as f32));
            }
        }
        let hand = each(simd, seeds, |seed| hand(seed.flip));
        let (mut product, mut spread) = ([zero; 2], zero + 1e-20);
        for (a, b) in runs[0].into_iter().zip(runs[1]) {
            let ([x, y], b) = (minus(a, centres[0]), minus(b, centres[1]));
            product = plus(product, times_conjugate(b, [x, y * hand]));
            spread += norm([x, y]);
        }
        if !freedom.rotation {
            // Flipping x is conjugating and turning half round.
            let upright = each(simd, seeds, |seed| if seed.flip.x { -1.0 } else { 1.0 });
            product = [(product[0] * upright).max(0.0) * upright, zero];
        }
        let mut turn = scaled(product, spread.recip());
        if !freedom.scale {
            let unit = each(simd, seeds, |seed| (roles(seed)[0].size / roles(seed)[1].size) as f32);
            turn = scaled(turn, unit / norm(turn).sqrt());
        }
        let shift = minus(centres[1], times(turn, [centres[0][0], centres[0][1] * hand]));
        let scale = norm(turn).sqrt();
        for (lane, seed) in seeds.iter().enumerate() {
            let [part, whole] = roles(seed);
            let share = scale[lane] * part.trace.length() / whole.trace.length();
            let placement = Self {
                part,
                whole,
                swapped,
                flip: seed.flip,
                turn: [turn[0][lane], turn[1][lane]],
                shift: [shift[0][lane], shift[1][lane]],
                pace: if seed.backward { -share } else { share },
                anchors: seed.windows.map(|window| window.middle),
                score: seed.likeness,
            };
            match share {
                // An open curve can hold all of the other shape.
                1.0..100.0 if !part.is_closed() => found(seed, placement.inverse()),
                0.01..100.0 => found(seed, placement),
                _ => {}
            }
        }
    }

    /// The same, with the roles exchanged.
    pub fn inverse(self) -> Self {
        let turn = scaled([self.turn[0], -self.hand() * self.turn[1]], norm(self.turn).recip());
        Self {
            part: self.whole,
            whole: self.part,
            swapped: !self.swapped,
            turn,
            shift: times(turn, [-self.shift[0], -self.hand() * self.shift[1]]),
            pace: self.pace.recip(),
            anchors: [self.anchors[1], self.anchors[0]],
            ..self
        }
    }

    /// What the part's y is multiplied by.
    pub fn hand(&self) -> f32 {
        hand(self.flip)
    }

    /// The middle of the part, and the place on the whole that goes with it. A closed part has
    /// its middle at the anchor.
    pub fn middles(&self) -> [f32; 2] {
        let middle = if self.part.is_closed() { self.anchors[0] } else { 0.5 };
        [middle, self.anchors[1] + (middle - self.anchors[0]) * self.pace]
    }

    /// Whether two placements put the part within `reach` of its radius of each other.
    pub fn is_near(&self, other: &Self, reach: f32) -> bool {
        let apart = norm(minus(self.turn, other.turn)) + norm(minus(self.shift, other.shift));
        apart < reach * reach * norm(self.turn)
            && (self.swapped, self.flip) == (other.swapped, other.flip)
            && self.pace * other.pace > 0.0
    }
}

fn hand(flip: Flip) -> f32 {
    if flip.reverses() { -1.0 } else { 1.0 }
}

/// A score with its odds multiplied, which leaves 0 and 1 as they are.
pub fn with_odds(score: f32, factor: f32) -> f32 {
    score * factor / (score * factor + (1.0 - score))
}
