//! [Local features](super::local) at a few points and in four bits each, for a
//! [rough alignment](crate::align::rough).

use std::array::from_fn;
use std::f32::consts::TAU;

use fearless_simd::prelude::*;

use super::local::{ACROSS, CHANNELS, Feature, Similarity, TANGENT, TURN};
use crate::align::rough::{LEVELS, Table};
use crate::lanes::{load, splat};
use crate::vectorized;

/// The codes of a point: its turning angle, its three distances across and, last, its heading.
pub const CODES: usize = 5;
pub const HEADING: usize = 4;

/// A point is the mean of the features within this many of its steps, weighted by nearness.
const BLUR: f32 = 0.85;

/// Turning angles are spaced evenly in `t / (|t| + TURN_KNEE)`, up to about a radian, and distances
/// across in their fourth roots. Both then lie closest where f is most sensitive.
const TURN_KNEE: f32 = 0.2;
const TURN_STEP: f32 = 0.12;
const STRAIGHT: f32 = 7.0;
const LEAST_ROOT: f32 = 0.7;
const ROOT_STEP: f32 = 0.065;

/// A feature with its turning angle and distances on the scale of their levels.
fn graded(mut feature: Feature) -> Feature {
    feature[TURN] = feature[TURN] / (feature[TURN].abs() + TURN_KNEE) / TURN_STEP + STRAIGHT;
    for ray in ACROSS {
        feature[ray] = (feature[ray].sqrt().sqrt() - LEAST_ROOT) / ROOT_STEP;
    }
    feature
}

/// The inverse of [`graded`].
fn plain(mut feature: Feature) -> Feature {
    let bend = (feature[TURN] - STRAIGHT) * TURN_STEP;
    feature[TURN] = TURN_KNEE * bend / (1.0 - bend.abs());
    for ray in ACROSS {
        feature[ray] = (feature[ray] * ROOT_STEP + LEAST_ROOT).powi(4);
    }
    feature
}

/// Up to `most` graded features, evenly spread among those given.
fn thinned(features: &[Feature], closed: bool, most: usize) -> Vec<Feature> {
    let graded: Vec<Feature> = features.iter().copied().map(graded).collect();
    let (count, n) = (most.min(graded.len()), graded.len() as isize);
    let step = n as f32 / count as f32;
    let reach = (BLUR * step).max(1.0);
    let mean = |centre: f32| {
        let (mut sum, mut total) = ([0.0; CHANNELS], 0.0);
        for i in (centre - reach).ceil() as isize..=(centre + reach) as isize {
            let weight = reach - (i as f32 - centre).abs();
            let at = if closed { i.rem_euclid(n) } else { i.clamp(0, n - 1) };
            sum = from_fn(|channel| sum[channel] + weight * graded[at as usize][channel]);
            total += weight;
        }
        sum.map(|sum| sum / total)
    };
    (0..count).map(|i| mean((i as f32 + 0.5) * step - 0.5)).collect()
}

/// An outline as a target, at `most` this many points.
pub fn codes(features: &[Feature], closed: bool, most: usize) -> Vec<[u8; CODES]> {
    let nearest = |level: f32| ((level + 0.5) as u8).min(LEVELS as u8 - 1);
    let coded = |feature: Feature| {
        let turns = feature[TANGENT[1]].atan2(feature[TANGENT[0]]) / TAU + 1.0;
        let heading = (turns * LEVELS as f32 + 0.5) as u8 % LEVELS as u8;
        let [first, second, third] = ACROSS.map(|ray| nearest(feature[ray]));
        [nearest(feature[TURN]).min(2 * STRAIGHT as u8), first, second, third, heading]
    };
    thinned(features, closed, most).into_iter().map(coded).collect()
}

/// An outline as a query, with f counted in `unit`s.
///
/// A table has what f loses if a point differs from the query's in that code alone. The first also
/// has what an equal point earns.
pub fn tables(
    features: &[Feature],
    closed: bool,
    most: usize,
    similarity: Similarity,
    unit: f32,
) -> Vec<[Table; CODES]> {
    let points = thinned(features, closed, most).into_iter().map(plain);
    vectorized!(simd => tables_with(simd, points, similarity, unit))
}

#[inline(always)]
fn tables_with<S: Simd>(
    simd: S,
    points: impl Iterator<Item = Feature>,
    similarity: Similarity,
    unit: f32,
) -> Vec<[Table; CODES]> {
    let at_level = |level: usize| {
        let mut feature = plain([level as f32; CHANNELS]);
        (feature[TANGENT[1]], feature[TANGENT[0]]) = (TAU * level as f32 / LEVELS as f32).sin_cos();
        feature
    };
    let levels: [Feature; LEVELS] = from_fn(at_level);
    let levels: [[f32; LEVELS]; CHANNELS] = from_fn(|channel| levels.map(|level| level[channel]));
    let channels: [&[usize]; CODES] =
        [&[TURN], &ACROSS[..1], &ACROSS[1..2], &ACROSS[2..], &TANGENT];

    let mut rows = Vec::new();
    for mut feature in points {
        let length = feature[TANGENT[0]].hypot(feature[TANGENT[1]]).max(f32::MIN_POSITIVE);
        TANGENT.into_iter().for_each(|axis| feature[axis] /= length);
        let own = splat(simd, &feature);
        let (earned, mut row) = (similarity.self_score(&[feature]), [[0; LEVELS]; CODES]);
        for first in (0..LEVELS).step_by(S::f32s::LEN) {
            let mut others = [own; CODES];
            for (other, channels) in others.iter_mut().zip(channels) {
                for &channel in channels {
                    other[channel] = load(simd, &levels[channel], first);
                }
            }
            let mut found = [own[0]; CODES];
            similarity.fill(simd, &feature, &similarity.columns(&others), &mut found);
            for (code, f) in found.into_iter().enumerate() {
                let entries = (f - if code == 0 { 0.0 } else { earned }) / unit;
                let entries: S::i32s = entries.round_ties_even().max(-128.0).min(127.0).to_int();
                for (entry, &value) in row[code][first..].iter_mut().zip(entries.as_slice()) {
                    *entry = value as i8;
                }
            }
        }
        rows.push(row);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_earns_most_at_its_own_codes() {
        let similarity =
            Similarity { turning: true, rays: 3, c_ta: 0.5, c_das: 0.25, upright: true };
        let mut feature = plain([9.0, 4.0, 11.0, 0.0, 0.0, 0.0]);
        feature[TANGENT[1]] = -1.0;
        let own = codes(&[feature; 100], true, 40)[0];
        assert_eq!(own, [9, 4, 11, 0, 12]);
        let row = tables(&[feature; 100], true, 40, similarity, 0.01)[0];
        let entries = own.iter().zip(row).map(|(&code, table)| table[usize::from(code)]);
        assert!(entries.clone().zip(row).all(|(entry, table)| table.iter().all(|&e| e <= entry)));
        assert_eq!(entries.sum::<i8>(), (100.0 * similarity.self_score(&[feature])).round() as i8);
    }
}
