//! How much effort the screen and the full score each spend, and where. All of it trades time
//! against the chance of missing the best pose.

use super::seeds::{Bait, Grid, Window};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Screen,
    Full,
}

/// One round of the contest.
#[derive(Clone, Copy)]
pub struct Round {
    /// Points on the part.
    pub probes: usize,
    /// How many placements take part.
    pub entrants: usize,
    /// How many take part if they score so well that the pair may be the same shape.
    pub rivals: usize,
    /// Closest-point lookups for each. All but the very last lead to a step.
    pub looks: [usize; 2],
}

const LEAST_SHARE: f32 = 6.0;
const STARTS: usize = 2;
const RATIO: f32 = 1.12;
const KEEP_ALL: usize = 4;
const MOST_ALL: usize = 20;
const KEEP_SUB: usize = 1;
const SUB: f32 = 0.6;
const SUBS: usize = 3;
const KEEP_CLOSED: usize = 1;
const MOST_CLOSED: usize = 2;
const LONG: f32 = 0.5;
const LONGS: usize = 8;
const SHORT: f32 = 0.25;
const SHORTS: usize = 8;
const LOW: f32 = 0.5;
const HIGH: f32 = 2.5;
const LOOKS0: usize = 1;
const LOOKS1: usize = 1;
const LOOKS2: usize = 2;
const MOST0: usize = 2;
const MOST1: usize = 3;
const MOST2: usize = 6;
const S_MOST0: usize = 1;
const S_MOST1: usize = 3;
const KEEP1: usize = 3;
const KEEP2: usize = 1;
const RIVALS1: usize = 12;
const RIVALS2: usize = 4;
const CLOSED_PROBES: usize = 32;
const S_STARTS: usize = 2;
const S_RATIO: f32 = 1.2;
const S_KEEP_ALL: usize = 2;
const S_MOST_ALL: usize = 4;
const S_SUBS: usize = 0;
const S_LONG: f32 = 0.4;
const S_LONGS: usize = 6;
const S_LOOKS1: usize = 2;
const S_CLOSED_PROBES: usize = 16;
const S_KEEP1: usize = 1;
const S_RIVALS1: usize = 1;

impl Depth {
    pub fn grid(self) -> Grid {
        match self {
            Self::Screen => Grid { starts: S_STARTS, ratio: S_RATIO },
            Self::Full => Grid { starts: STARTS, ratio: RATIO },
        }
    }

    /// The windows of the part that look for partners.
    pub fn baits(self, closed: bool, points: usize) -> Vec<Bait> {
        // The length of the windows, how many there are, and the seeds that each gives.
        let rows = match (self, closed) {
            (Self::Screen, false) => {
                &[(1.0, 1, [S_KEEP_ALL, S_MOST_ALL]), (SUB, S_SUBS, [1, 1])][..]
            }
            (Self::Screen, true) => &[(S_LONG, S_LONGS, [1, 1])],
            (Self::Full, false) => {
                &[(1.0, 1, [KEEP_ALL, MOST_ALL]), (SUB, SUBS, [KEEP_SUB, KEEP_SUB])]
            }
            (Self::Full, true) => &[
                (LONG, LONGS, [KEEP_CLOSED, MOST_CLOSED]),
                (SHORT, SHORTS, [KEEP_CLOSED, KEEP_CLOSED]),
            ],
        };
        let mut baits = Vec::new();
        for &(length, count, seeds) in rows {
            let (stride, lengths) = if closed {
                (1.0 / count as f32, [length * LOW, length * HIGH])
            } else {
                let least = LEAST_SHARE / points as f32 / length;
                ((1.0 - length) / (count - 1).max(1) as f32, [least, 1.0])
            };
            let window = |i: usize| Window { from: i as f32 * stride, length };
            baits.extend((0..count).map(|i| Bait { window: window(i), lengths, seeds }));
        }
        baits
    }

    pub fn rounds(self, closed: bool, points: usize) -> impl Iterator<Item = Round> {
        let round = |probes, entrants, rivals, looks| Round { probes, entrants, rivals, looks };
        let all = usize::MAX;
        let rounds = match self {
            Self::Screen => [
                Some(round(if closed { S_CLOSED_PROBES } else { 16 }, all, all, [1, S_MOST0])),
                Some(round(32, S_KEEP1, S_RIVALS1, [S_LOOKS1, S_MOST1])),
                None,
            ],
            Self::Full => [
                Some(round(if closed { CLOSED_PROBES } else { 16 }, all, all, [LOOKS0, MOST0])),
                Some(round(32, KEEP1, RIVALS1, [LOOKS1, MOST1])),
                Some(round(points, KEEP2, RIVALS2, [LOOKS2, MOST2])),
            ],
        };
        rounds.into_iter().flatten()
    }
}
