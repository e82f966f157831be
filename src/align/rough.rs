//! A rough local alignment in small integers, to find the targets that are worth an exact one.
//!
//! A target's point is a few codes of four bits, and a query's point is a table for each code.
//! Their similarity is the sum of the entries, so it takes one byte shuffle a code for a whole
//! vector of targets. Every gap costs the same. A closed target is not duplicated: the first
//! column follows the last of the row above.

use fearless_simd::prelude::*;

/// The values that a code can have.
pub const LEVELS: usize = 16;

/// What each value of one code adds to the similarity.
pub type Table = [i8; LEVELS];

/// Up to six codes of a point, two to a byte.
#[derive(Clone, Copy)]
pub struct Packed([u8; 3]);

impl Packed {
    pub fn new(codes: &[u8]) -> Self {
        let code = |at: usize| codes.get(at).unwrap_or(&0);
        Self([0, 2, 4].map(|at| code(at) | code(at + 1) << 4))
    }
}

/// Targets of equal length, one to a byte lane, with the first `C` codes of each point.
pub struct Coded<S: Simd, const C: usize>(Vec<[S::u8s; C]>);

impl<S: Simd, const C: usize> Coded<S, C> {
    #[inline(always)]
    pub fn new(simd: S, targets: &[&[Packed]]) -> Self {
        let mut points = vec![[S::u8s::splat(simd, 0); C]; targets[0].len()];
        for (lane, &target) in (0..S::u8s::LEN).zip(targets) {
            for (point, packed) in points.iter_mut().zip(target) {
                for pair in 0..C.div_ceil(2) {
                    point[2 * pair].as_mut_slice()[lane] = packed.0[pair];
                }
            }
        }
        for point in &mut points {
            for pair in 0..C / 2 {
                (point[2 * pair], point[2 * pair + 1]) =
                    (point[2 * pair] & 15, point[2 * pair] >> 4);
            }
            if C % 2 == 1 {
                point[C - 1] &= 15;
            }
        }
        Self(points)
    }

    /// The best cell of each lane's table. There must be too few `rows` to overflow it.
    #[inline(always)]
    pub fn best_scores<'q, const D: usize>(
        &self,
        simd: S,
        rows: impl Iterator<Item = &'q [Table; D]>,
        gap: u16,
        circular: bool,
    ) -> impl Iterator<Item = i16> {
        // Scores need twice the room of codes, so the even lanes and the odd have a vector each.
        let zeros = [S::i16s::splat(simd, 0); 2];
        let (mut above, mut best) = (vec![zeros; self.0.len()], zeros);
        for row in rows {
            let mut tables = [S::i8s::splat(simd, 0); C];
            for (table, entries) in tables.iter_mut().zip(row) {
                *table = S::i8s::block_splat(fearless_simd::i8x16::from_slice(simd, entries));
            }
            let mut diagonal = if circular { above[above.len() - 1] } else { zeros };
            let mut left = zeros;
            for (codes, slot) in self.0.iter().zip(&mut above) {
                let mut sum = tables[0].swizzle_dyn_within_blocks(codes[0]);
                for code in 1..C {
                    sum = sum.saturating_add(tables[code].swizzle_dyn_within_blocks(codes[code]));
                }
                let both: S::i16s = sum.bitcast();
                let (up, similarities) = (*slot, [(both << 8) >> 8, both >> 8]);
                for half in 0..2 {
                    // Subtracting without sign stops at zero, where an alignment starts anew.
                    let skipped = up[half].max(left[half]).bitcast::<S::u16s>().saturating_sub(gap);
                    left[half] =
                        (diagonal[half] + similarities[half]).max(skipped.bitcast::<S::i16s>());
                    best[half] = best[half].max(left[half]);
                }
                (diagonal, *slot) = (up, left);
            }
        }
        (0..S::u8s::LEN).map(move |lane| best[lane % 2].as_slice()[lane / 2])
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::super::smith_waterman::{Gaps, tables};
    use super::*;
    use crate::lanes::{available_levels, force_level};
    use crate::vectorized;

    #[inline(always)]
    fn lanes_agree_with_tables<S: Simd>(simd: S) {
        let entry =
            |i: usize, code: usize, level: usize| ((i * 7 + level * (code + 3)) % 19) as i8 - 11;
        let table = |i, code| std::array::from_fn(|level| entry(i, code, level));
        let rows: Vec<[Table; 2]> = (0..23).map(|i| [table(i, 0), table(i, 1)]).collect();
        let point = |lane: usize, j: usize| [(j * j + lane) % 16, (j * lane) % 16].map(|c| c as u8);
        let targets: Vec<Vec<_>> =
            (0..S::u8s::LEN).map(|lane| (0..31).map(|j| point(lane, j)).collect()).collect();
        let pack = |target: &Vec<[u8; 2]>| target.iter().map(|point| Packed::new(point)).collect();
        let packed: Vec<Vec<_>> = targets.iter().map(pack).collect();
        let coded = Coded::<S, 2>::new(simd, &packed.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (target, found) in targets.iter().zip(coded.best_scores(simd, rows.iter(), 3, false)) {
            let similarity = |(i, j): (usize, usize)| {
                (0..2).map(|code| f32::from(rows[i][code][usize::from(target[j][code])])).sum()
            };
            let scores = Array2::from_shape_fn((23, 31), similarity);
            let table = tables(scores.view(), Gaps { gap: 3.0, growth: 0.0 }, false).h;
            assert_eq!(f32::from(found), table.fold(0.0, |a, &b| b.max(a)));
        }
    }

    #[test]
    fn each_lane_scores_as_its_own_table_at_every_level() {
        for name in available_levels() {
            assert!(force_level(name));
            vectorized!(simd => lanes_agree_with_tables(simd));
        }
    }

    #[test]
    fn an_alignment_crosses_the_start_of_a_closed_target() {
        let wanting =
            |code: usize| [std::array::from_fn(|level| if level == code { 5 } else { -9 })];
        let (rows, target) =
            ([2, 3, 0, 1].map(wanting), [0, 1, 2, 3].map(|code| Packed::new(&[code])));
        for (circular, expected) in [(false, 10), (true, 20)] {
            let found = vectorized!(simd => {
                Coded::<_, 1>::new(simd, &[&target]).best_scores(simd, rows.iter(), 9, circular).next()
            });
            assert_eq!(found, Some(expected));
        }
    }
}
