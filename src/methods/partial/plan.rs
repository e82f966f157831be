//! How much effort the screen and the full score each spend, and where. All of it trades time
//! against the chance of missing the best pose.

use super::seeds::{Bait, Grid, Window};

/// An open part is looked for down to this many of the method's steps round the whole.
const LEAST_STEPS: f32 = 6.0;

/// Between closed outlines, a window's partner takes up between these multiples of its own share.
const CLOSED_RATIOS: [f32; 2] = [0.55, 2.5];

const ALL: usize = usize::MAX;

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
    /// How many placements take part, and how many if they are rivals of the best.
    pub entrants: [usize; 2],
    /// Closest-point lookups for each, and how many if it keeps gaining.
    pub looks: [usize; 2],
}

impl Depth {
    /// Higher resolutions sweep more finely, since detail that they can see is lost between starts.
    pub fn grid(self, points: usize) -> Grid {
        let starts = (points / 64 + 1).clamp(2, 4);
        let growth = if self == Self::Screen { 0.36 } else { 0.24 };
        Grid { starts, ratio: 1.0 + growth / starts as f32 }
    }

    /// The windows of the part that look for partners. Short ones fit between hidden stretches.
    pub fn baits(self, closed: bool, points: usize) -> Vec<Bait> {
        // Their length, how many there are, and the seeds that each gives.
        let kinds: &[(f32, usize, [usize; 2])] = match (self, closed) {
            (Self::Screen, false) => &[(1.0, 1, [1, 6]), (0.55, 2, [0, 1])],
            (Self::Screen, true) => &[(0.32, 9, [1, 1])],
            (Self::Full, false) => &[(1.0, 1, [4, 20]), (0.55, 3, [1, 1])],
            (Self::Full, true) => &[(0.5, 6, [1, 2]), (0.27, 12, [1, 1])],
        };
        let mut baits = Vec::new();
        for &(length, count, seeds) in kinds {
            let (stride, lengths) = if closed {
                (1.0 / count as f32, CLOSED_RATIOS.map(|ratio| ratio * length))
            } else {
                let least = LEAST_STEPS / points as f32 / length;
                ((1.0 - length) / (count - 1).max(1) as f32, [least, 1.0])
            };
            // Higher resolutions have more places to tell apart.
            let seeds = if length == 1.0 { seeds.map(|n| n * points.div_ceil(64)) } else { seeds };
            let window = |i: usize| Window { from: i as f32 * stride, length };
            baits.extend((0..count).map(|i| Bait { window: window(i), lengths, seeds }));
        }
        baits
    }

    pub fn rounds(self, closed: bool, points: usize) -> Vec<Round> {
        let round = |probes, entrants, looks| Round { probes, entrants, looks };
        let last = round(points, [2, 4], [2, 6]);
        match (self, closed) {
            (Self::Screen, false) => vec![round(16, [ALL; 2], [1, 2]), round(32, [1, 1], [1, 4])],
            (Self::Screen, true) => vec![round(16, [ALL; 2], [1, 1]), round(32, [3, 3], [2, 5])],
            (Self::Full, false) => {
                vec![round(16, [ALL; 2], [1, 2]), round(32, [4, 12], [1, 4]), last]
            }
            (Self::Full, true) => {
                vec![round(32, [ALL; 2], [1, 1]), round(32, [5, 12], [2, 5]), last]
            }
        }
    }
}
