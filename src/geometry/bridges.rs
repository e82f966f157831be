//! Closing cracks and cutting off thin limbs, on the outline itself and with no raster.

use fearless_simd::prelude::*;

use super::Samples;
use crate::lanes::{MAX_LANES, load, sum};
use crate::vectorized;

/// A bridge must save this much length: more than cutting a right angle does.
const DETOUR: f32 = 1.5;

/// What is cut off in one piece holds less than this share of the area, or it is no limb.
const LARGEST_LIMB: f32 = 0.3;

/// If less than this share of the area would be left, the shape is all limbs, and stays whole.
const LEAST_LEFT: f64 = 0.3;

/// Landing places are tried in runs of this many, and most runs are ruled out by their middle.
const RUN: usize = 7;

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
        let (n, area) = (self.points.len(), self.area());
        let reaches = vectorized!(simd => self.reaches(simd, narrow, width, area as f32));
        let landings = || reaches[..n].iter().enumerate().map(|(i, &reach)| i + reach as usize);
        let mut covered = landings().max().unwrap_or(0).saturating_sub(n);
        let mut kept = Vec::with_capacity(n + 1);
        for (i, landing) in landings().enumerate() {
            if i >= covered {
                kept.push(i);
            }
            covered = covered.max(landing);
        }
        if kept.len() < 3 {
            return self.clone();
        }
        kept.push(kept[0] + n);
        let mut bridged = self.clone();
        for ends in kept.windows(2) {
            for i in ends[0] + 1..ends[1] {
                let share = (i - ends[0]) as f64 / (ends[1] - ends[0]) as f64;
                bridged.points[i % n] = self.points[ends[0]].lerp(self.points[ends[1] % n], share);
            }
        }
        if bridged.area() < LEAST_LEFT * area { self.clone() } else { bridged.resampled(n) }
    }

    /// For each point, how many steps ahead its longest bridge lands; 0 if it has none.
    #[inline(always)]
    fn reaches<S: Simd>(&self, simd: S, narrow: Narrow, width: f64, area: f32) -> Vec<i32> {
        let (n, lanes) = (self.points.len(), S::f32s::LEN);
        let [mut xs, mut ys, mut swept] = [(); 3].map(|()| vec![0.0; n + n / 2 + MAX_LANES + RUN]);
        let (mut total, mut last) = (0.0, self.points[0]);
        for (((x, y), swept), &point) in
            xs.iter_mut().zip(&mut ys).zip(&mut swept).zip(self.points.iter().cycle())
        {
            // Twice the area swept from the origin, so that a pocket's is a difference.
            (total, last) = (total + last.cross(point), point);
            (*x, *y, *swept) = (point.x as f32, point.y as f32, total as f32);
        }
        let (least, most) = match narrow {
            Narrow::Cracks => (f32::MIN, -1e-4 * area),
            // A spur of no width is a limb, whichever way rounding tips its area.
            Narrow::Limbs => (-1e-4 * area, 2.0 * LARGEST_LIMB * area),
        };
        let lengths = self.lengths();
        let step = (sum(&lengths) / n as f64) as f32;
        let longest_step = lengths.iter().fold(0.0, |a, &b| if b > a { b } else { a }) as f32;
        // Chords are compared by their squares.
        let widest = (width * width) as f32 * area;
        let in_range = (widest.sqrt() + (RUN / 2) as f32 * longest_step).powi(2);
        let limits: Vec<f32> =
            (0..n / 2).map(|ahead| (ahead as f32 * step / DETOUR).powi(2).min(widest)).collect();

        let mut reaches = Vec::with_capacity(n + lanes);
        for i in (0..n).step_by(lanes) {
            let (x, y, before) = (load(simd, &xs, i), load(simd, &ys, i), load(simd, &swept, i));
            let mut reach = S::i32s::splat(simd, 0);
            for (first, limits) in (2..).step_by(RUN).zip(limits[2..].chunks(RUN)) {
                let run = i + first..i + first + RUN + lanes;
                let (xs, ys, swept) = (&xs[run.clone()], &ys[run.clone()], &swept[run]);
                let (dx, dy) = (load(simd, xs, RUN / 2) - x, load(simd, ys, RUN / 2) - y);
                if (dx * dx + dy * dy).simd_gt(in_range).all_true() {
                    continue;
                }
                for (at, &limit) in (0..RUN).zip(limits) {
                    let (to_x, to_y) = (load(simd, xs, at), load(simd, ys, at));
                    let chord = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y);
                    let pocket = load(simd, swept, at) - before + (to_x * y - to_y * x);
                    let bridge =
                        chord.simd_lt(limit) & pocket.simd_gt(least) & pocket.simd_lt(most);
                    reach = bridge.select(S::i32s::splat(simd, (first + at) as i32), reach);
                }
            }
            reaches.extend_from_slice(reach.as_slice());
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
            let length = |narrow| sum(&samples.bridged(narrow, 0.1).lengths()) * outline.size();
            assert!((length(goes) - 40.0).abs() < 1.0);
            assert!((length(stays) - 54.0).abs() < 1.5);
        }
    }
}
