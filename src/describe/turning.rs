//! Turning angles at several reaches: features that stay as they are when the rest of the shape
//! is hidden, since their only unit is the sampling step.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::prelude::*;

use crate::geometry::Samples;
use crate::vectorized;

/// An angle is taken between the chords to the points this many steps behind and ahead.
pub const REACHES: [usize; 4] = [1, 2, 4, 8];

/// The channel of a [`Feature`] that holds what a perfect match of the point earns.
pub const REWARD: usize = REACHES.len();
pub const CHANNELS: usize = REWARD + 1;

/// One point: its signed turning angle at each of the [`REACHES`], in radians, and its reward.
pub type Feature = [f32; CHANNELS];

/// A point that no alignment can use: for the tails of short sequences in a batch.
pub const PADDING: Feature = [0.0, 0.0, 0.0, 0.0, -1e30];

/// What a point earns. Straight runs match everywhere, so they must count for little.
#[derive(Clone, Copy, Debug)]
pub struct Reward {
    /// On a straight run.
    pub plain: f32,
    /// Added for each radian of the mean absolute turning angle.
    pub per_radian: f32,
    pub most: f32,
}

/// The features of evenly spaced samples. An open curve runs on by reflection through its ends.
pub fn features(samples: &Samples, reward: Reward) -> Vec<Feature> {
    let count = samples.points.len();
    let margin = REACHES[REACHES.len() - 1].min(count - 1);
    let (x, y): (Vec<f32>, Vec<f32>) = (0..count + 2 * margin)
        .map(|i| samples.extended(i as isize - margin as isize))
        .map(|point| (point.x as f32, point.y as f32))
        .unzip();
    let mut features = vec![[0.0; CHANNELS]; count];
    let mut angles = vec![0.0; count];
    for (channel, reach) in REACHES.into_iter().enumerate() {
        let starts = [margin - reach.min(margin), margin, margin + reach.min(margin)];
        let [x, y] = [&x, &y].map(|axis| starts.map(|start| &axis[start..start + count]));
        vectorized!(_ => {
            for (i, angle) in angles.iter_mut().enumerate().take(count) {
                let into = [x[1][i] - x[0][i], y[1][i] - y[0][i]];
                let out = [x[2][i] - x[1][i], y[2][i] - y[1][i]];
                let cross = into[0] * out[1] - into[1] * out[0];
                *angle = atan2(cross, into[0] * out[0] + into[1] * out[1]);
            }
        });
        features.iter_mut().zip(&angles).for_each(|(feature, &angle)| feature[channel] = angle);
    }
    for feature in &mut features {
        let bend = feature[..REWARD].iter().map(|angle| angle.abs()).sum::<f32>() / REWARD as f32;
        feature[REWARD] = (reward.plain + reward.per_radian * bend).min(reward.most);
    }
    features
}

/// A point's features once its outline is mirrored, or else walked the other way.
pub fn negated(feature: Feature) -> Feature {
    std::array::from_fn(|c| if c == REWARD { feature[c] } else { -feature[c] })
}

/// f between one point and each point of a batch: the smaller reward, less the mean absolute
/// difference of the angles.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, a: &Feature, batch: &[[S::f32s; CHANNELS]], row: &mut [S::f32s]) {
    let mut lanes = [S::f32s::splat(simd, 0.0); CHANNELS];
    for (lanes, &value) in lanes.iter_mut().zip(a) {
        *lanes = S::f32s::splat(simd, value);
    }
    for (f, b) in row.iter_mut().zip(batch) {
        *f = similarity::<S>(&lanes, b);
    }
}

/// f between two points, in each lane.
#[inline(always)]
pub fn similarity<S: Simd>(a: &[S::f32s; CHANNELS], b: &[S::f32s; CHANNELS]) -> S::f32s {
    let near = (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
    let far = (a[2] - b[2]).abs() + (a[3] - b[3]).abs();
    (near + far).mul_add(-1.0 / REWARD as f32, a[REWARD].min(b[REWARD]))
}

/// The arctangent to 1e-5 radians (Abramowitz and Stegun 4.4.47), in a form that vectorises.
#[inline(always)]
fn atan2(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let (low, high) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let t = low / (high + f32::MIN_POSITIVE);
    let s = t * t;
    let angle =
        t * (0.999_866 + s * (-0.330_299_5 + s * (0.180_141 + s * (-0.085_133 + s * 0.020_835_1))));
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Outline, Point};

    #[test]
    fn a_circle_turns_by_its_reach() {
        let step = std::f64::consts::TAU / 20.0;
        let circle: Vec<_> = (0..20).map(|i| Point::from_angle(f64::from(i) * step)).collect();
        let samples = Samples::unsmoothed(&Outline::new(&circle, true), 20);
        for feature in features(&samples, Reward { plain: 0.1, per_radian: 1.0, most: 0.5 }) {
            for (angle, reach) in feature.into_iter().zip(REACHES) {
                assert!((f64::from(angle) - reach as f64 * step).abs() < 1e-4);
            }
            assert_eq!(feature[REWARD], 0.5);
        }
    }
}
