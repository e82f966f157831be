//! Similarity transforms, which of them a caller allows, and their least-squares fit.

use super::Point;

/// With resizing forbidden, sizes this far apart (in logarithms) keep 61% of their score. It
/// forgives the few percent of tracing and separates neighbouring sizes of a part.
const SIZE_TOLERANCE: f64 = 0.15;

/// A reflection of the first shape, applied before it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flip {
    /// x is negated: the shapes are mirror images as drawn.
    pub x: bool,
    /// y is negated: it points up in one shape and down in the other.
    pub y: bool,
}

impl Flip {
    /// Whether the direction of travel must be reversed to keep the inside on the left.
    pub fn reverses(self) -> bool {
        self.x != self.y
    }

    pub fn apply(self, point: Point) -> Point {
        Point::new(if self.x { -point.x } else { point.x }, if self.y { -point.y } else { point.y })
    }
}

/// What may be done to the first shape to lay it on the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Freedom {
    pub mirror: bool,
    pub rotation: bool,
    pub scale: bool,
    /// y points opposite ways in the two shapes. The scan sets this; callers do not.
    pub opposite_y: bool,
}

impl Freedom {
    pub const ALL: Self = Self { mirror: true, rotation: true, scale: true, opposite_y: false };

    /// The reflections to try, the unmirrored one first.
    pub fn flips(self) -> impl Iterator<Item = Flip> {
        let flips = [false, true].map(|x| Flip { x, y: self.opposite_y });
        flips.into_iter().take(1 + usize::from(self.mirror))
    }

    /// What a score of two whole shapes is multiplied by for their sizes: 1 if resizing is allowed.
    pub fn size_factor(self, first: f64, second: f64) -> f32 {
        if self.scale {
            return 1.0;
        }
        // Heavy tails keep shapes of very different sizes in order, where a bell would give zeros.
        let apart = (first.ln() - second.ln()) / SIZE_TOLERANCE;
        (1.0 / (1.0 + 0.64 * apart * apart)) as f32
    }
}

/// Flip, then turn and scale, then shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub flip: Flip,
    /// The angle and scale, as a complex factor.
    pub turn: Point,
    pub shift: Point,
}

impl Pose {
    /// The allowed pose that takes each pair's first point nearest to its second, in weighted
    /// least squares. `unit` is the scale that resizes nothing. Pairs that fix no angle or scale
    /// leave them at 0 and `unit`.
    pub fn fit(
        pairs: impl Iterator<Item = (Point, Point, f64)>,
        flip: Flip,
        freedom: Freedom,
        unit: f64,
    ) -> Self {
        let (mut total, mut spread) = (f64::MIN_POSITIVE, 0.0);
        let [mut first, mut second, mut product] = [Point::default(); 3];
        for (a, b, weight) in pairs {
            let a = flip.apply(a);
            total += weight;
            first = first + a * weight;
            second = second + b * weight;
            spread += a.dot(a) * weight;
            product = product + Point::new(a.dot(b), a.cross(b)) * weight;
        }
        let (first, second) = (first / total, second / total);
        let spread = spread / total - first.dot(first);
        let product = product / total - Point::new(first.dot(second), first.cross(second));

        let turns = freedom.rotation && product.length() > 1e-12;
        let direction = if turns { product.unit() } else { Point::new(1.0, 0.0) };
        let overlap = product.dot(direction);
        let scale = if freedom.scale && overlap > 1e-12 { overlap / spread } else { unit };
        let turn = direction * scale;
        Self { flip, turn, shift: second - first.turned(turn) }
    }

    pub fn apply(&self, point: Point) -> Point {
        self.flip.apply(point).turned(self.turn) + self.shift
    }

    /// The pose that undoes this one.
    pub fn inverse(&self) -> Self {
        // A reflection that is moved ahead of a turn reverses it.
        let sine = if self.flip.reverses() { self.turn.y } else { -self.turn.y };
        let turn = Point::new(self.turn.x, sine) / self.turn.dot(self.turn);
        Self { flip: self.flip, turn, shift: -self.flip.apply(self.shift).turned(turn) }
    }

    /// The first two rows of the matrix that acts on (x, y, 1).
    pub fn matrix(&self) -> [[f64; 3]; 2] {
        let [x, y] = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
            .map(|axis| self.flip.apply(axis).turned(self.turn));
        [[x.x, y.x, self.shift.x], [x.y, y.y, self.shift.y]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_a_pose_and_respects_what_is_forbidden() {
        let flip = Flip { x: true, y: false };
        let truth = Pose { flip, turn: Point::from_angle(0.6) * 1.7, shift: Point::new(3., -2.) };
        let points = [Point::new(0., 0.), Point::new(2., 1.), Point::new(-1., 4.)];
        let pairs = || points.iter().map(|&p| (p, truth.apply(p), 1.0));
        let free = Pose::fit(pairs(), flip, Freedom::ALL, 1.0);
        assert!((free.turn - truth.turn).length() + (free.shift - truth.shift).length() < 1e-12);
        let rigid = Pose::fit(pairs(), flip, Freedom { scale: false, ..Freedom::ALL }, 1.0);
        assert!((rigid.turn - Point::from_angle(0.6)).length() < 1e-12);
        let upright = Pose::fit(pairs(), flip, Freedom { rotation: false, ..Freedom::ALL }, 1.0);
        assert_eq!(upright.turn.y, 0.0);
    }
}
