//! From a method's alignment to what the caller sees: pairs, spans, pose, coverage and residual.

use super::{AnyMethod, Pass};
use crate::geometry::{Closest, Flip, Freedom, Outline, Point, Pose};

/// A stretch shares the best one's pose if its pairs are at most this many times as far apart.
const AGREEMENT: f64 = 3.0;

/// Sampling alone leaves pairs this far apart, in radii of the second outline.
const SAMPLING_ERROR: f64 = 0.01;

/// A symmetric shape fits as well either way over. It counts as mirrored only if that gains this.
const MIRROR_TIE: f32 = 1e-4;

/// A run of matched points.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The raw score, in the method's own units.
    pub score: f32,
    /// Positions on the first and the second outline, in order along the stretch.
    pub pairs: Vec<[f64; 2]>,
}

/// What a method found.
#[derive(Clone, Debug)]
pub struct Alignment {
    pub flip: Flip,
    /// Best first. Empty if nothing matched.
    pub stretches: Vec<Stretch>,
    /// The raw score that would give the pair a score of 1.
    pub perfect: f32,
}

/// A stretch, in the caller's coordinates.
#[derive(Clone, Debug)]
pub struct Located {
    pub score: f32,
    pub pairs: Vec<[Point; 2]>,
    /// On each outline, the positions from which and to which it runs, in the caller's direction.
    pub spans: [[f64; 2]; 2],
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub stretches: Vec<Located>,
    /// The raw score that would give the pair a score of 1.
    pub perfect: f32,
    /// In the caller's coordinates.
    pub pose: Pose,
    pub coverage: [f64; 2],
    /// From the stretches that share the pose to the second outline, in its caller's units.
    pub rms: f64,
}

impl Explanation {
    /// Explains one pair. The best stretch is always kept, the others if they alone would
    /// give a score of `floor` or more.
    pub fn new(
        method: &dyn AnyMethod,
        outlines: [&Outline; 2],
        freedom: Freedom,
        floor: f32,
    ) -> Self {
        let [first, second] = outlines;
        let (described, target) = (method.describe(first), method.describe(second));
        let mut query = method.prepare(&described, freedom);
        let mut alignment = method.align(&query, &target);
        if alignment.flip.x {
            let unmirrored = method.prepare(&described, Freedom { mirror: false, ..freedom });
            let [without, with] = [&unmirrored, &query].map(|query| {
                let mut score = [0.0];
                method.run(Pass::Score, query, &[&target], &mut score);
                score[0]
            });
            if without >= with - MIRROR_TIE {
                alignment = method.align(&unmirrored, &target);
                query = unmirrored;
            }
        }
        let Alignment { flip, mut stretches, perfect } = alignment;
        stretches
            .truncate(stretches.partition_point(|stretch| stretch.score >= floor * perfect).max(1));

        let (pose, rms) = match method.pose(&query, &target) {
            Some(pose) => (pose, residual(pose, &stretches, outlines)),
            None => settle(&stretches, outlines, flip, freedom),
        };
        let covered = |side: usize| {
            let shares = stretches.iter().map(|stretch| stretch.share(outlines[side], side));
            shares.sum::<f64>().clamp(0.0, 1.0)
        };
        Self {
            stretches: stretches.iter().map(|stretch| stretch.locate(outlines)).collect(),
            perfect,
            pose: to_caller(pose, outlines),
            coverage: [covered(0), covered(1)],
            rms: rms * second.size(),
        }
    }
}

/// The pose between the outlines' own frames, refined on them as given, and its residual.
///
/// The best stretch sets it, and others join if they agree: on a jointed shape they have poses of
/// their own.
fn settle(
    stretches: &[Stretch],
    [first, second]: [&Outline; 2],
    flip: Flip,
    freedom: Freedom,
) -> (Pose, f64) {
    let located = |stretch: &Stretch| -> Vec<[Point; 2]> {
        stretch.pairs.iter().map(|&[a, b]| [first.at(a), second.at(b)]).collect()
    };
    let runs: Vec<_> = stretches.iter().map(located).collect();
    let best = runs.first().map_or(&[][..], Vec::as_slice);
    let rough = Pose::fit_robustly(best, flip, freedom, first.size() / second.size());
    let apart = |run: &[[Point; 2]]| {
        root_mean_square(run.iter().map(|&[a, b]| (rough.apply(a) - b).length()))
    };
    let limit = AGREEMENT * apart(best).max(SAMPLING_ERROR);
    let agreeing = runs.iter().filter(|run| apart(run) <= limit);
    let mut points: Vec<Point> = agreeing.flatten().map(|&[a, _]| a).collect();

    let onto = Closest::new(second.vertices().to_vec(), second.is_closed());
    let pose = rough.refined(&points, &onto, freedom);
    if points.is_empty() {
        // Nothing matched, which a residual of 0 would hide.
        points = first.along((0..=16).map(|i| f64::from(i) / 16.0));
    }
    let feet = onto.feet(points.iter().map(|&point| pose.apply(point)));
    (pose, root_mean_square(feet.iter().map(|foot| foot.distance)))
}

/// How far a pose leaves matched points from their partners.
fn residual(pose: Pose, stretches: &[Stretch], [first, second]: [&Outline; 2]) -> f64 {
    let pairs: Vec<_> = stretches.iter().flat_map(|stretch| &stretch.pairs).collect();
    root_mean_square(pairs.iter().map(|&&[a, b]| (pose.apply(first.at(a)) - second.at(b)).length()))
}

fn root_mean_square(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    (values.map(|value| value * value).sum::<f64>() / count).sqrt()
}

/// A pose between two outlines' own frames, as one between the caller's coordinates.
pub fn to_caller(pose: Pose, [first, second]: [&Outline; 2]) -> Pose {
    let turn = pose.turn * (second.size() / first.size());
    let shift = second.to_caller(pose.shift) - pose.flip.apply(first.centre()).turned(turn);
    Pose { flip: pose.flip, turn, shift }
}

impl Stretch {
    /// The signed length that the stretch travels on one side.
    fn travel(&self, outline: &Outline, side: usize) -> f64 {
        self.pairs.windows(2).map(|step| outline.way(step[0][side], step[1][side])).sum()
    }

    /// The share of one outline that it covers, counting half a step beyond each end.
    pub fn share(&self, outline: &Outline, side: usize) -> f64 {
        let count = self.pairs.len() as f64;
        self.travel(outline, side).abs() * count / (count - 1.0).max(1.0)
    }

    pub fn locate(&self, outlines: [&Outline; 2]) -> Located {
        let point = |side: usize, at: f64| outlines[side].to_caller(outlines[side].at(at));
        let span = |side: usize| {
            let ends = [0, self.pairs.len() - 1].map(|i| outlines[side].wrap(self.pairs[i][side]));
            if self.travel(outlines[side], side) < 0.0 { [ends[1], ends[0]] } else { ends }
        };
        Located {
            score: self.score,
            pairs: self.pairs.iter().map(|&[a, b]| [point(0, a), point(1, b)]).collect(),
            spans: [span(0), span(1)],
        }
    }
}
