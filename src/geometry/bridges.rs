//! Closing cracks and cutting off thin limbs, on the outline itself and with no raster.

use fearless_simd::prelude::*;

use super::{Point, Samples, edges};
use crate::lanes::load;
use crate::vectorized;

/// A bridge must save this much length: more than cutting a right angle does.
const DETOUR: f32 = 1.5;

/// What is cut off in one piece holds less than this share of the area, or it is no limb.
const LARGEST_LIMB: f32 = 0.3;

/// If less than this share of the area would be left, the shape is all limbs, and stays whole.
const LEAST_LEFT: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Narrow {
    Cracks,
    Limbs,
}

impl Samples {
    /// The same number of even points, with a straight bridge wherever two closed samples less
    /// than `width` square roots of the area apart have a crack, or a limb, between them.
    ///
    /// Every such pair counts and none is preferred, so the result has no direction or start.
    pub fn bridged(&self, narrow: Narrow, width: f64) -> Self {
        let n = self.points.len();
        let reaches = vectorized!(simd => self.reaches(simd, narrow, width));
        let mut kept = vec![true; n];
        let mut until = 0;
        for i in 0..2 * n {
            kept[i % n] &= i >= until;
            until = until.max(i + reaches[i % n]);
        }
        let kept: Vec<usize> = (0..n).filter(|&i| kept[i]).collect();
        let mut bridged = self.clone();
        for (&from, &to) in kept.iter().zip(kept.iter().cycle().skip(1)) {
            let steps = (to + n - from) % n;
            for step in 1..steps {
                let share = step as f64 / steps as f64;
                bridged.points[(from + step) % n] = self.points[from].lerp(self.points[to], share);
            }
        }
        if kept.len() < 3 || bridged.area() < LEAST_LEFT * self.area() {
            return self.clone();
        }
        bridged.resampled(n)
    }

    /// For each point, how many steps ahead its longest bridge lands; 0 if it has none.
    #[inline(always)]
    fn reaches<S: Simd>(&self, simd: S, narrow: Narrow, width: f64) -> Vec<usize> {
        let (n, lanes) = (self.points.len(), S::f32s::LEN);
        let twice: Vec<Point> = self.points.iter().cycle().take(2 * n + lanes).copied().collect();
        let xs: Vec<f32> = twice.iter().map(|point| point.x as f32).collect();
        let ys: Vec<f32> = twice.iter().map(|point| point.y as f32).collect();
        // Twice the area swept from the origin, so that a pocket's is a difference.
        let (mut swept, mut sum) = (vec![0.0], 0.0);
        swept.extend(edges(&twice, false).map(|(a, b)| {
            sum += a.cross(b);
            sum as f32
        }));
        let area = self.area() as f32;
        let step = self.lengths().iter().sum::<f64>() / n as f64;
        let (least, most) = match narrow {
            Narrow::Cracks => (f32::MIN, -1e-4 * area),
            // A spur of no width is a limb, whichever way rounding tips its area.
            Narrow::Limbs => (-1e-4 * area, 2.0 * LARGEST_LIMB * area),
        };

        let mut reaches = Vec::with_capacity(n + lanes);
        for i in (0..n).step_by(lanes) {
            let (x, y, before) = (load(simd, &xs, i), load(simd, &ys, i), load(simd, &swept, i));
            let mut reach = S::f32s::splat(simd, 0.0);
            for ahead in 2..n / 2 {
                let (to_x, to_y) = (load(simd, &xs, i + ahead), load(simd, &ys, i + ahead));
                let chord = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y);
                let longest = (ahead as f32 * step as f32 / DETOUR).powi(2);
                let pocket = load(simd, &swept, i + ahead) - before + (to_x * y - to_y * x);
                let bridge = chord.simd_lt(longest.min((width * width) as f32 * area))
                    & pocket.simd_gt(least)
                    & pocket.simd_lt(most);
                reach = bridge.select(S::f32s::splat(simd, ahead as f32), reach);
            }
            reaches.extend(reach.as_slice().iter().map(|&ahead| ahead as usize));
        }
        reaches
    }
}

#[cfg(test)]
mod tests {
    use super::super::Outline;
    use super::super::outline::tests::polygon;
    use super::*;

    #[test]
    fn a_crack_is_filled_and_a_limb_is_cut_off() {
        for (tip, goes, stays) in
            [(3.0, Narrow::Cracks, Narrow::Limbs), (17.0, Narrow::Limbs, Narrow::Cracks)]
        {
            let corners = [
                (0., 0.),
                (10., 0.),
                (10., 10.),
                (5.2, 10.),
                (5.2, tip),
                (4.8, tip),
                (4.8, 10.),
                (0., 10.),
            ];
            let outline = Outline::new(&polygon(&corners), true);
            let samples = Samples::unsmoothed(&outline, 192);
            let length = |narrow| {
                let points = samples.bridged(narrow, 0.1).points;
                edges(&points, true).map(|(a, b)| (b - a).length()).sum::<f64>() * outline.size()
            };
            assert!((length(goes) - 40.0).abs() < 1.0);
            assert!((length(stays) - 54.0).abs() < 1.5);
        }
    }
}
