//! Pieces that fit together: one's edge, walked backward, runs along the other's at equal scale.
//!
//! 1. [`rim`] samples both edges at one spacing, which the smaller piece sets.
//! 2. An alignment of their turning angles proposes a few offsets between the two.
//! 3. [`seam`] fits a pose at each, and finds how far the edges then run together.
//! 4. [`evidence`] weighs each seam, and [`fit`] takes the best that makes no overlap.

mod evidence;
mod fit;
mod rim;
mod run;
mod seam;

use std::sync::{Arc, OnceLock};

use self::fit::{Effort, Fit};
use self::rim::Rim;
use self::seam::{Edges, Gauge};
use super::{Alignment, Method, Stretch};
use crate::geometry::{Flip, Freedom, Outline, Pose, Samples, edges};

/// Beside a smaller mate a piece's spacing is halved up to this many times. Each halving doubles
/// its memory, so beyond them the mate's is doubled, as often at most.
const HALVINGS: i32 = 3;

/// A piece that would be left with fewer points is too small beside the other to be placed on it.
const FEWEST_POINTS: f64 = 24.0;

/// The evidence that scores 1: about that of a flawless fit all round a rough piece.
const PERFECT: f32 = 200.0;

/// A seam with this misfit, in steps, has half the say of a flawless one in what the gap is.
const CLEAN_FIT: f32 = 0.15;

/// More proposals are what finds more mates, and each costs a third as much as the alignment.
const SCREENING: Effort = Effort { stride: 2, proposals: 3, least: 0.7, rounds: 1 };
const SCORING: Effort = Effort { stride: 1, proposals: 10, least: 0.5, rounds: 3 };

/// How many pieces pass the screen: so many for each mate asked for, and this many more.
const SHORTLIST: (usize, usize) = (2, 12);

#[derive(Clone, Debug)]
pub struct Join {
    /// The [`girth`] of a typical piece, in the caller's units.
    pub girth: f64,
    /// Points round such a piece.
    pub points: usize,
    /// The space that is expected between two mates' edges, in the caller's units.
    pub gap: f64,
}

/// The length round an outline in the caller's units, without what pixels and noise add to it.
pub fn girth(outline: &Outline) -> f64 {
    let corners = Samples::unsmoothed(outline, 128).points;
    let length: f64 = edges(&corners, true).map(|(a, b)| (b - a).length()).sum();
    // A scribble may come back to one place at every corner.
    length.max(1.0) * outline.size()
}

pub struct Piece {
    outline: Outline,
    girth: f64,
    /// Its own spacing is the typical one times 2 to this power.
    level: i32,
    /// From its finest spacing to its coarsest, each made when first needed.
    rims: [OnceLock<Rim>; 2 * HALVINGS as usize + 1],
}

pub struct Query {
    piece: Arc<Piece>,
    freedom: Freedom,
}

/// Two pieces at one spacing. The smaller always makes the imprint, so their order does not matter.
struct Pair<'a> {
    rims: [&'a Rim; 2],
    /// The spacing, in the caller's units.
    step: f64,
    /// The target is the smaller.
    swapped: bool,
    freedom: Freedom,
}

impl Pair<'_> {
    /// One for each flip that is allowed.
    fn edges(&self) -> impl Iterator<Item = Edges<'_>> {
        let ([source, rim], freedom) = (self.rims, self.freedom);
        freedom.flips().map(move |flip| Edges {
            imprint: source.imprint(flip),
            source,
            rim,
            freedom,
        })
    }

    /// The most evidence of any seam that a quick look finds, overlaps or not.
    fn screen(&self, gauge: &mut Gauge) -> f32 {
        let seams = self.edges().flat_map(|edges| edges.seams(SCREENING, gauge));
        seams.map(|(_, evidence)| evidence.total()).fold(0.0, f32::max)
    }

    fn fit(&self, gauge: &mut Gauge) -> Option<Fit> {
        let fits = self.edges().filter_map(|edges| edges.fit(SCORING, gauge));
        fits.reduce(|best, other| if other.evidence > best.evidence { other } else { best })
    }
}

fn to_score(evidence: f32) -> f32 {
    (evidence / PERFECT).clamp(f32::EPSILON, 1.0)
}

impl Join {
    fn step(&self, level: i32) -> f64 {
        self.girth / self.points as f64 * f64::from(level).exp2()
    }

    fn rim<'a>(&self, piece: &'a Piece, level: i32) -> &'a Rim {
        piece.rims[(level - piece.level + HALVINGS) as usize].get_or_init(|| {
            let (step, size) = (self.step(level), piece.outline.size());
            // A piece cannot have lost, or gained, much of its own size.
            let growth = (self.gap / 2.0).clamp(-size / 8.0, size / 8.0);
            Rim::new(&piece.outline, piece.girth / step, step / size, growth / step)
        })
    }

    /// At the smaller piece's spacing, as far as the larger can follow.
    fn pair<'a>(&self, query: &'a Query, target: &'a Piece) -> Option<Pair<'a>> {
        let swapped = target.girth < query.piece.girth;
        let [small, large] = if swapped { [target, &query.piece] } else { [&query.piece, target] };
        let level = small.level.max(large.level - HALVINGS);
        let step = self.step(level);
        (level <= small.level + HALVINGS && small.girth >= FEWEST_POINTS * step).then(|| Pair {
            rims: [small, large].map(|piece| self.rim(piece, level)),
            step,
            swapped,
            freedom: query.freedom,
        })
    }

    fn joined<'a>(&self, query: &'a Query, target: &'a Piece) -> Option<(Fit, Pair<'a>)> {
        let pair = self.pair(query, target)?;
        Some((pair.fit(&mut Gauge::default())?, pair))
    }

    /// The space between two pieces where they fit best, in the caller's units, and how well their
    /// seam shows it: a straight one does not at all, and a poor one little.
    pub fn clearance(&self, query: &Query, target: &Piece) -> Option<(f64, f64)> {
        let (fit, Pair { rims, step, .. }) = self.joined(query, target)?;
        let ((seam, evidence), rim) = (&fit.seams[0], rims[1]);
        let [from, to] =
            [0, seam.length - 1].map(|i| rim.points[(seam.starts[1] + i) % rim.count()]);
        let length = (seam.length - 1) as f64;
        let weight = length - (to - from).dot(to - from) / length;
        Some((
            self.gap + f64::from(seam.clearance) * step,
            weight.max(0.0) / (1.0 + f64::from(evidence.misfit / CLEAN_FIT).powi(2)),
        ))
    }
}

impl Method for Join {
    type Description = Arc<Piece>;
    type Query = Query;

    fn describe(&self, outline: &Outline) -> Arc<Piece> {
        let girth = girth(outline);
        // Toward zero: pieces from half to twice the typical girth share one spacing.
        let level = (girth.log2() - self.girth.log2()) as i32;
        let piece = Piece { outline: outline.clone(), girth, level, rims: Default::default() };
        self.rim(&piece, level);
        Arc::new(piece)
    }

    fn prepare(&self, piece: &Arc<Piece>, freedom: Freedom) -> Query {
        let freedom = Freedom { scale: false, ..freedom };
        Query { piece: piece.clone(), freedom }
    }

    fn score(&self, query: &Query, targets: &[&Arc<Piece>], scores: &mut [f32]) {
        let mut gauge = Gauge::default();
        for (target, score) in targets.iter().zip(scores) {
            let fit = self.pair(query, target).and_then(|pair| pair.fit(&mut gauge));
            *score = fit.map_or(0.0, |fit| to_score(fit.evidence));
        }
    }

    fn screen(&self, query: &Query, targets: &[&Arc<Piece>], scores: &mut [f32]) {
        let mut gauge = Gauge::default();
        for (target, score) in targets.iter().zip(scores) {
            *score = self.pair(query, target).map_or(0.0, |pair| to_score(pair.screen(&mut gauge)));
        }
    }

    fn shortlist(&self, k: usize, _targets: usize) -> usize {
        k.saturating_mul(SHORTLIST.0).saturating_add(SHORTLIST.1)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn align(&self, query: &Query, target: &Arc<Piece>) -> Alignment {
        let Some((fit, Pair { rims: [first, second], swapped, .. })) = self.joined(query, target)
        else {
            let flip = Flip { x: false, y: query.freedom.opposite_y };
            return Alignment { flip, stretches: Vec::new(), perfect: PERFECT };
        };
        let imprint = first.imprint(fit.pose.flip);
        let others: f32 = fit.seams[1..].iter().map(|(_, evidence)| evidence.shape).sum();
        let stretches = fit.seams.iter().enumerate().map(|(rank, (seam, evidence))| {
            let pair = |along: usize| {
                let i = imprint.on_rim(seam.starts[0] + along);
                let j = (seam.starts[1] + along) % second.count();
                // The partner is the point abreast, which lies between two of the rim's.
                let offset = fit.pose.apply(first.points[i]) - second.points[j];
                let slide = offset.x * f64::from(second.tracks[2][j])
                    + offset.y * f64::from(second.tracks[3][j]);
                let pair = [first.positions[i], second.position(j as f64 + slide)];
                if swapped { [pair[1], pair[0]] } else { pair }
            };
            let score = if rank == 0 { fit.evidence - others } else { evidence.shape };
            Stretch { score, pairs: (0..seam.length).map(pair).collect() }
        });
        Alignment { flip: fit.pose.flip, stretches: stretches.collect(), perfect: PERFECT }
    }

    fn pose(&self, query: &Query, target: &Arc<Piece>) -> Option<Pose> {
        let (fit, Pair { step, swapped, .. }) = self.joined(query, target)?;
        let pose = if swapped { fit.pose.inverse() } else { fit.pose };
        let [from, to] = [&query.piece, target].map(|piece| piece.outline.size());
        Some(Pose { turn: pose.turn.unit() * (from / to), shift: pose.shift * (step / to), ..pose })
    }
}
