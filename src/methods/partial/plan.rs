//! How much effort each depth spends, and where. All of it trades time against the chance of
//! missing the best pose.

use super::seeds::{Bait, Grid};
use super::windows::Window;

/// An open part is looked for down to this many of the method's steps round the whole.
const LEAST_STEPS: f32 = 6.0;

/// Between closed outlines, a window's partner takes up between these multiples of its own share.
const CLOSED_RATIOS: [f32; 2] = [0.55, 2.5];

/// The resolution that the figures below are for.
const USUAL_POINTS: usize = 64;

const ALL: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Screen,
    Full,
    /// For an open curve that fits well in several places, and exactly in none so far.
    Thorough,
}

/// One round of the contest.
#[derive(Clone, Copy)]
pub struct Round {
    /// Points on the part; even.
    pub probes: usize,
    /// How many placements take part, and how many if they are rivals of the best.
    pub entrants: [usize; 2],
    /// The most looks at a placement that keeps gaining, and the evidence that it needs for a
    /// second. A chance fit that is looked at again only wanders, and its score with it.
    pub looks: usize,
    pub promising: f32,
}

impl Depth {
    /// For a `closed` part or an open one. Higher resolutions sweep more finely, since detail
    /// that they can see is lost between starts.
    pub fn grid(self, closed: bool, points: usize) -> Grid {
        let (starts, growth, group) = match (self, closed) {
            (Self::Screen, false) => (2, 0.27, 15),
            (Self::Screen, true) => (3, 0.54, 15),
            (Self::Full, false) => (3, 0.29, 15),
            (Self::Full, true) => (3, 0.54, 15),
            (Self::Thorough, _) => (2, 0.24, 3),
        };
        let starts = (points / USUAL_POINTS + 1).clamp(starts, 4);
        Grid { starts, ratio: 1.0 + growth / starts as f32, group }
    }

    /// The windows of the part that look for partners. Short ones fit between hidden stretches.
    pub fn baits(self, closed: bool, points: usize) -> Vec<Bait> {
        // Their length, how many there are, and the seeds that each gives.
        let kinds: &[(f32, usize, [usize; 2])] = match (self, closed) {
            (Self::Screen, false) => &[(1.0, 1, [6, 8]), (0.55, 2, [0, 1])],
            (Self::Screen, true) => &[(0.27, 9, [1, 1])],
            (Self::Full, false) => &[(1.0, 1, [8, 16]), (0.55, 3, [1, 1])],
            (Self::Full, true) => &[(0.5, 6, [1, 1]), (0.2, 16, [1, 1])],
            (Self::Thorough, _) => &[(1.0, 1, [8, 64])],
        };
        let mut baits = Vec::new();
        for &(length, count, seeds) in kinds {
            let (first, stride, lengths) = if closed {
                (0.0, 1.0 / count as f32, CLOSED_RATIOS.map(|ratio| ratio * length))
            } else {
                let least = LEAST_STEPS / points as f32 / length;
                (length / 2.0, (1.0 - length) / (count - 1).max(1) as f32, [least, 1.0])
            };
            // Higher resolutions have more places to tell apart.
            let seeds = if length == 1.0 {
                seeds.map(|n| n * points.div_ceil(USUAL_POINTS))
            } else {
                seeds
            };
            let window = |i: usize| Window { middle: first + i as f32 * stride, length };
            baits.extend((0..count).map(|i| Bait { window: window(i), lengths, seeds }));
        }
        baits
    }

    /// For a pair that is `closed`, or has an open curve.
    pub fn rounds(self, closed: bool, points: usize) -> Vec<Round> {
        // The probes, entrants and looks of each.
        let (promising, rounds): (f32, &[_]) = match (self, closed) {
            (Self::Screen, false) => (0.25, &[(16, [ALL; 2], 2), (32, [1, 1], 4)]),
            (Self::Screen, true) => (0.22, &[(16, [ALL; 2], 1), (32, [4; 2], 4)]),
            (Self::Full, false) => {
                (0.35, &[(16, [ALL; 2], 2), (32, [4, 12], 4), (points, [3, 4], 6)])
            }
            (Self::Full, true) => {
                (0.22, &[(20, [ALL; 2], 1), (32, [6, 12], 5), (points, [3, 4], 6)])
            }
            (Self::Thorough, _) => {
                (0.0, &[(16, [ALL; 2], 5), (32, [4, 24], 4), (points, [2, 4], 6)])
            }
        };
        rounds
            .iter()
            .map(|&(probes, entrants, looks)| Round { probes, entrants, looks, promising })
            .collect()
    }
}
