//! Turning angles at several reaches: features that stay as they are when the rest of the shape
//! is hidden, since their only unit is the sampling step.

use fearless_simd::prelude::*;

use crate::geometry::Samples;
use crate::lanes::{MAX_LANES, atan2, load};
use crate::vectorized;

/// An angle is taken between the chords to the points this many steps behind and ahead.
pub const REACHES: [usize; 4] = [1, 2, 4, 8];

/// Points to either side that a feature depends on.
pub const MARGIN: usize = REACHES[REACHES.len() - 1];

/// The channel of a [`Feature`] that holds what a perfect match of the point earns.
pub const REWARD: usize = REACHES.len();
pub const CHANNELS: usize = REWARD + 1;

/// One point: its signed turning angle at each of the [`REACHES`], in radians, and its reward.
pub type Feature = [f32; CHANNELS];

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
    let (count, margin) = (samples.points.len() as isize, MARGIN as isize);
    let (x, y): (Vec<f32>, Vec<f32>) = (-margin..count + margin + MAX_LANES as isize)
        .map(|i| samples.extended(i.clamp(1 - count, 2 * (count - 1))))
        .map(|point| (point.x as f32, point.y as f32))
        .unzip();
    let mut features = vec![[0.0; CHANNELS]; samples.points.len()];
    vectorized!(simd => features_with(simd, [&x, &y], reward, &mut features));
    features
}

#[inline(always)]
fn features_with<S: Simd>(simd: S, [x, y]: [&[f32]; 2], reward: Reward, to: &mut [Feature]) {
    for (first, features) in (0..).step_by(S::f32s::LEN).zip(to.chunks_mut(S::f32s::LEN)) {
        let lanes = feature::<S>(
            #[inline(always)]
            |at| [load(simd, x, first + at), load(simd, y, first + at)],
            reward,
        );
        for (lane, feature) in features.iter_mut().enumerate() {
            *feature = std::array::from_fn(|channel| lanes[channel][lane]);
        }
    }
}

/// In each lane, the feature of point number [`MARGIN`] of those that `point` gives.
#[inline(always)]
pub fn feature<S: Simd>(
    point: impl Fn(usize) -> [S::f32s; 2],
    reward: Reward,
) -> [S::f32s; CHANNELS] {
    let [x, y] = point(MARGIN);
    let mut feature = [x; CHANNELS];
    for (angle, reach) in feature.iter_mut().zip(REACHES) {
        let (behind, ahead) = (point(MARGIN - reach), point(MARGIN + reach));
        let (into, out) = ([x - behind[0], y - behind[1]], [ahead[0] - x, ahead[1] - y]);
        let cross = into[0].mul_sub(out[1], into[1] * out[0]);
        *angle = atan2::<S>(cross, into[0].mul_add(out[0], into[1] * out[1]));
    }
    let bend = (feature[0].abs() + feature[1].abs()) + (feature[2].abs() + feature[3].abs());
    feature[REWARD] =
        bend.mul_add(reward.per_radian / REWARD as f32, reward.plain).min(reward.most);
    feature
}

/// f between two points, in each lane: the smaller reward, less the mean absolute difference of
/// the angles.
#[inline(always)]
pub fn similarity<S: Simd>(a: &[S::f32s; CHANNELS], b: &[S::f32s; CHANNELS]) -> S::f32s {
    let near = (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
    let far = (a[2] - b[2]).abs() + (a[3] - b[3]).abs();
    (near + far).mul_add(-1.0 / REWARD as f32, a[REWARD].min(b[REWARD]))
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
