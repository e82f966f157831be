//! The distance from one signature to each of very many. Memory bandwidth sets its speed.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Cancelled, Runner};
use crate::vectorized;

/// Rows in one task: about a millisecond of work.
const ROWS_A_TASK: usize = 1 << 15;

/// A query for the columns of a table from `first` on, with a weight for each.
pub struct Weighted<'a> {
    pub first: usize,
    pub values: &'a [f32],
    pub weights: &'a [f32],
}

/// Writes the weighted squared distance to each row of `table`, which has `width` columns.
///
/// Every row is summed in the same order, so a distance does not depend on where its row lies.
pub fn distances(
    table: &[f32],
    width: usize,
    query: &Weighted,
    out: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    let tasks = table.chunks(ROWS_A_TASK * width).zip(out.chunks_mut(ROWS_A_TASK));
    runner.each(tasks, |(rows, out), ticker| {
        vectorized!(simd => for (row, out) in rows.chunks_exact(width).zip(out.iter_mut()) {
            *out = distance(simd, &row[query.first..][..query.values.len()], query);
        });
        ticker.tick(out.len())
    })
}

#[inline(always)]
fn distance<S: Simd>(simd: S, row: &[f32], query: &Weighted) -> f32 {
    let (row, row_rest) = row.as_chunks::<16>();
    let (values, values_rest) = query.values.as_chunks::<16>();
    let (weights, weights_rest) = query.weights.as_chunks::<16>();
    let mut sums = f32x16::splat(simd, 0.0);
    for ((x, value), weight) in row.iter().zip(values).zip(weights) {
        let apart = f32x16::from_slice(simd, x) - f32x16::from_slice(simd, value);
        sums += apart * apart * f32x16::from_slice(simd, weight);
    }
    let mut sum = sums.reduce_sum();
    for ((x, value), weight) in row_rest.iter().zip(values_rest).zip(weights_rest) {
        sum += (x - value) * (x - value) * weight;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_vectors_and_the_columns_left_over_all_count() {
        let table: Vec<f32> = [1.0, 3.0].into_iter().flat_map(|value| [value; 20]).collect();
        let query = Weighted { first: 1, values: &[1.0; 18], weights: &[0.5; 18] };
        let mut out = [f32::NAN; 2];
        distances(&table, 20, &query, &mut out, &mut Runner::new(1, &mut |_| true)).unwrap();
        assert_eq!(out, [0.0, 36.0]);
    }
}
