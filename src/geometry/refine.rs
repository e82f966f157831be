//! Poses that wrong pairs and hidden parts do not pull off: a robust fit to pairs of points, and
//! closest-point refinement against a polyline (Chen and Medioni's point-to-line form).

use super::{Closest, Flip, Freedom, Point, Pose};

/// The share of points that is taken to fit. Their largest residual sets the width of the weights.
const TRUSTED: f64 = 0.4;

/// A residual this many times the largest trusted one has a quarter of the weight. Wider is more
/// precise under noise, and lets hidden parts pull harder.
const WIDTH: f64 = 5.0;

/// Runs of a third of the pairs that are each tried as a start for the robust fit.
const STARTS: usize = 7;
const REWEIGHTINGS: usize = 4;

/// Refinement stops here, or once a step is within [`SETTLED`] of the trusted residual.
const MOST_STEPS: usize = 40;
const SETTLED: f64 = 1e-2;

/// Refinement polishes a pose: one that would resize by more than this has lost its hold.
const MOST_RESIZE: f64 = 1.5;

/// The most that one step turns, in radians, or resizes, in logarithms.
const LARGEST_STEP: f64 = 0.3;

/// The Geman-McClure weight of a residual.
fn weight(residual: f64, width: f64) -> f64 {
    (1.0 + (residual / width).powi(2)).powi(-2)
}

/// The largest of the residuals that are taken to fit, kept above zero.
fn trusted(residuals: impl Iterator<Item = f64>) -> f64 {
    let mut residuals: Vec<f64> = residuals.collect();
    let rank = (TRUSTED * residuals.len() as f64) as usize;
    residuals.select_nth_unstable_by(rank, f64::total_cmp).1.max(1e-15)
}

impl Pose {
    /// As [`fit`](Self::fit), for pairs in order along a curve of which up to half are wrong.
    pub fn fit_robustly(pairs: &[[Point; 2]], flip: Flip, freedom: Freedom, unit: f64) -> Self {
        let plain = |run: &[[Point; 2]]| {
            Self::fit(run.iter().map(|&[a, b]| (a, b, 1.0)), flip, freedom, unit)
        };
        let run = pairs.len() / 3;
        if run < 3 {
            return plain(pairs);
        }
        let residual = |pose: &Self, [a, b]: [Point; 2]| (pose.apply(a) - b).length();
        // Over the scale, or a pose that shrinks everything to a point would look good.
        let misfit = |pose: &Self| {
            trusted(pairs.iter().map(|&pair| residual(pose, pair))) / pose.turn.length()
        };
        let runs = (0..STARTS).map(|i| &pairs[i * (pairs.len() - run) / (STARTS - 1)..][..run]);
        let mut best = (misfit(&plain(pairs)), plain(pairs));
        for pose in runs.map(plain) {
            let misfit = misfit(&pose);
            if misfit < best.0 {
                best = (misfit, pose);
            }
        }
        (0..REWEIGHTINGS).fold(best.1, |pose, _| {
            let width = WIDTH * misfit(&pose) * pose.turn.length();
            let weighted = |&[a, b]: &[Point; 2]| (a, b, weight(residual(&pose, [a, b]), width));
            Self::fit(pairs.iter().map(weighted), flip, freedom, unit)
        })
    }

    /// The allowed pose near this one that lays `points` best on a polyline. Up to half of them
    /// may have no partner there. If the rest lie on it exactly, the result is exact.
    pub fn refined(self, points: &[Point], onto: &Closest, freedom: Freedom) -> Self {
        if points.len() < 3 {
            return self;
        }
        let (mut pose, mut best) = (self, (f64::MAX, self));
        for _ in 0..MOST_STEPS {
            let posed: Vec<Point> = points.iter().map(|&point| pose.apply(point)).collect();
            let feet = onto.feet(posed.iter().copied());
            let trusted = trusted(feet.iter().map(|foot| foot.distance));
            // Steps can cycle between edges or wander: keep the last that is about the best.
            let misfit = trusted / pose.turn.length();
            if misfit < 1.25 * best.0 {
                best = (misfit.min(best.0), pose);
            }
            let centre = posed.iter().copied().sum::<Point>() / posed.len() as f64;
            let mut step = Step::about(centre);
            for (&point, foot) in posed.iter().zip(&feet).filter(|(_, foot)| !onto.is_end(foot)) {
                let weight = weight(foot.distance, WIDTH * trusted);
                step.add(point, foot.point, foot.normal(point), weight);
            }
            let next = step.take(pose, freedom, 1e-9);
            let moved = |(&point, &was): (&Point, &Point)| (next.apply(point) - was).length();
            let moved = points.iter().zip(&posed).map(moved).fold(0.0, f64::max);
            let resized = next.turn.length() / self.turn.length();
            if moved < (SETTLED * trusted).max(1e-14)
                || !(1.0 / MOST_RESIZE..MOST_RESIZE).contains(&resized)
            {
                break;
            }
            pose = next;
        }
        best.1
    }
}

/// The normal equations of one Gauss-Newton step, in the shift's x and y, the angle and the
/// logarithm of the scale.
pub struct Step {
    /// What the step turns and resizes about.
    pub centre: Point,
    /// The lower triangle of J'WJ, with J'Wr as a last column.
    pub sums: [[f64; 5]; 4],
}

impl Step {
    pub fn about(centre: Point) -> Self {
        Self { centre, sums: [[0.0; 5]; 4] }
    }

    /// Asks that a posed point move onto the line through `foot` with the unit `normal`.
    pub fn add(&mut self, posed: Point, foot: Point, normal: Point, weight: f64) {
        // The foot stands in the scale's derivative. That measures residuals in the moving
        // shape's own units, so that shrinking gains it nothing.
        let (arm, reach) = (posed - self.centre, foot - self.centre);
        let slopes = [normal.x, normal.y, arm.cross(normal), reach.dot(normal)];
        for (i, row) in self.sums.iter_mut().enumerate() {
            (0..=i).for_each(|j| row[j] += weight * slopes[i] * slopes[j]);
            row[4] += weight * slopes[i] * (foot - posed).dot(normal);
        }
    }

    /// The pose after the step. `damping` holds still what the points leave free, such as the
    /// slide along a line, as a share of the stiffness of the rest.
    pub fn take(&self, pose: Pose, freedom: Freedom, damping: f64) -> Pose {
        let sums = &self.sums;
        let free = [true, true, freedom.rotation, freedom.scale];
        let mut rows = [[0.0; 5]; 4];
        for (i, row) in rows.iter_mut().enumerate() {
            if free[i] {
                (0..4).filter(|&j| free[j]).for_each(|j| row[j] = sums[i.max(j)][i.min(j)]);
                row[4] = sums[i][4];
            }
            row[i] += damping * (sums[i][i] + sums[i ^ 1][i ^ 1]) + 1e-30;
        }
        // The matrix is positive definite, so elimination needs no pivoting.
        for i in 0..4 {
            let inverse = 1.0 / rows[i][i];
            let pivot = rows[i].map(|value| value * inverse);
            for row in &mut rows {
                let factor = row[i];
                (0..5).for_each(|j| row[j] -= factor * pivot[j]);
            }
            rows[i] = pivot;
        }
        let [x, y, angle, resize] = rows.map(|row| row[4]);
        if !(x + y + angle + resize).is_finite() {
            return pose;
        }
        let share = LARGEST_STEP / angle.abs().max(resize.abs()).max(LARGEST_STEP);
        // Cayley's form of exp(resize + i angle): the same to second order, with no sine to take.
        let half = Point::new(resize, angle) * (share / 2.0);
        let (above, below) = (Point::new(1.0 + half.x, half.y), Point::new(1.0 - half.x, half.y));
        let change = above.turned(below) / below.dot(below);
        let shift = self.centre + (pose.shift - self.centre).turned(change);
        Pose { turn: pose.turn.turned(change), shift: shift + Point::new(x, y) * share, ..pose }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRUTH: Pose = Pose {
        flip: Flip { x: true, y: false },
        turn: Point::new(1.2, 0.5),
        shift: Point::new(0.3, -0.2),
    };

    /// A wavy loop, and its image under the true pose with the last third pushed outward.
    fn hidden_pairs() -> Vec<[Point; 2]> {
        let pair = |i: i32| {
            let angle = f64::from(i) / 15.0;
            let point = Point::from_angle(angle) * (1.0 + 0.3 * (3.0 * angle).sin());
            [point, TRUTH.apply(point * if i < 60 { 1.0 } else { 1.6 })]
        };
        (0..90).map(pair).collect()
    }

    fn error(pose: Pose) -> f64 {
        (pose.turn - TRUTH.turn).length() + (pose.shift - TRUTH.shift).length()
    }

    #[test]
    fn wrong_pairs_do_not_pull_the_fit() {
        assert!(error(Pose::fit_robustly(&hidden_pairs(), TRUTH.flip, Freedom::ALL, 1.0)) < 1e-9);
    }

    #[test]
    fn refinement_is_exact_despite_a_hidden_part_and_keeps_what_is_forbidden() {
        let (points, image): (Vec<_>, Vec<_>) = hidden_pairs().iter().map(|&[a, b]| (a, b)).unzip();
        let onto = Closest::new(image, false);
        let start = Pose { turn: Point::new(1.1, 0.56), shift: Point::new(0.35, -0.2), ..TRUTH };
        assert!(error(start.refined(&points, &onto, Freedom::ALL)) < 1e-9);
        let rigid = start.refined(&points, &onto, Freedom { scale: false, ..Freedom::ALL });
        assert!((rigid.turn.length() - start.turn.length()).abs() < 1e-12);
        let upright = start.refined(&points, &onto, Freedom { rotation: false, ..Freedom::ALL });
        assert!(upright.turn.cross(start.turn).abs() < 1e-12);
    }
}
