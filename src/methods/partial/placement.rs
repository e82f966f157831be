//! A candidate for how two shapes lie on each other.

use super::Description;
use super::seeds::{RUNS, Seed, Window};
use crate::geometry::{Freedom, Pose};

/// The query and the target.
pub type Pair<'a> = [&'a Description; 2];

/// A pose of one shape, the *part*, on the other, the *whole*.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Which of the pair is the part.
    pub part: usize,
    /// From the part's frame to the whole's.
    pub pose: Pose,
    /// The two traces run opposite ways.
    pub backward: bool,
    /// A place on the part and one on the whole that lie together.
    pub anchors: [f32; 2],
    /// From 0 to 1.
    pub score: f32,
}

impl Placement {
    /// The pose that lays a seed's windows on each other, unless they fix none.
    #[inline(always)]
    pub fn of_seed(pair: Pair, part: usize, seed: Seed, freedom: Freedom) -> Option<Self> {
        let shapes = [pair[part], pair[1 - part]];
        let mut means = [Default::default(); 2];
        for (side, Window { from, length }) in seed.windows.into_iter().enumerate() {
            means[side] = shapes[side].trace.means::<RUNS>(from, length / RUNS as f32);
        }
        let [a, mut b] = means;
        if seed.backward {
            b.reverse();
        }
        let pairs = a.into_iter().zip(b).map(|(a, b)| (a, b, 1.0));
        let pose = Pose::fit(pairs, seed.flip, freedom, shapes[0].size / shapes[1].size);
        let anchors = seed.windows.map(|window| window.from + window.length / 2.0);
        let placement = Self { part, pose, backward: seed.backward, anchors, score: 0.0 };
        match placement.share(pair) {
            // An open curve can hold all of the other shape.
            1.0..100.0 if !shapes[0].is_closed() => Some(placement.swapped()),
            0.01..100.0 => Some(placement),
            _ => None,
        }
    }

    /// The same, with the roles exchanged.
    pub fn swapped(self) -> Self {
        let anchors = [self.anchors[1], self.anchors[0]];
        Self { part: 1 - self.part, pose: self.pose.inverse(), anchors, ..self }
    }

    /// The part and the whole.
    pub fn roles<'a>(&self, pair: Pair<'a>) -> [&'a Description; 2] {
        [pair[self.part], pair[1 - self.part]]
    }

    /// The part's length, as a share of the whole's.
    pub fn share(&self, pair: Pair) -> f32 {
        let [part, whole] = self.roles(pair).map(|shape| shape.trace.length());
        (part * self.pose.turn.length() / whole) as f32
    }

    /// The middle of the part, and the place on the whole that goes with it. A closed part has
    /// its middle at the anchor.
    pub fn middles(&self, pair: Pair) -> [f32; 2] {
        let middle = if pair[self.part].is_closed() { self.anchors[0] } else { 0.5 };
        let ahead = (middle - self.anchors[0]) * self.share(pair);
        [middle, self.anchors[1] + if self.backward { -ahead } else { ahead }]
    }

    /// Whether two placements put the part within `reach` of its radius of each other.
    pub fn is_near(&self, other: &Self, reach: f64) -> bool {
        let (turn, shift) = (self.pose.turn - other.pose.turn, self.pose.shift - other.pose.shift);
        turn.dot(turn) + shift.dot(shift) < reach * reach * self.pose.turn.dot(self.pose.turn)
            && (self.part, self.pose.flip, self.backward)
                == (other.part, other.pose.flip, other.backward)
    }
}

/// A score with its odds multiplied, which leaves 0 and 1 as they are.
pub fn with_odds(score: f32, factor: f32) -> f32 {
    score * factor / (score * factor + (1.0 - score))
}
