//! The distance from one row to each of very many. Memory bandwidth sets the speed.

use super::{Cancelled, Runner};
use crate::vectorized;

/// Rows in one task: about half a millisecond of work.
const ROWS_A_TASK: usize = 1 << 15;

/// Writes `distance` of each row of `table`, which has `width` columns.
#[inline(always)]
fn scan<T: Sync>(
    (table, width): (&[T], usize),
    distance: impl Fn(&[T]) -> f32 + Sync,
    out: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    let tasks = table.chunks(ROWS_A_TASK * width).zip(out.chunks_mut(ROWS_A_TASK));
    runner.each(tasks, |(rows, out), ticker| {
        vectorized!(_ => for (row, out) in rows.chunks_exact(width).zip(out.iter_mut()) {
            *out = distance(row);
        });
        ticker.tick(out.len())
    })
}

/// Squared distances between signatures. They are exact for vectors no longer than 2^14.
pub fn signature_distances(
    table: &[i16],
    query: &[i16],
    out: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    scan(
        (table, query.len()),
        #[inline(always)]
        |row| {
            let mut sum = 0_i32;
            for (x, value) in row.iter().zip(query) {
                let apart = i32::from(x.wrapping_sub(*value));
                sum = sum.wrapping_add(apart * apart);
            }
            sum as f32
        },
        out,
        runner,
    )
}

/// Squared distances with a weight for each column.
pub fn weighted_distances<const N: usize>(
    table: &[f32],
    (query, weights): ([f32; N], [f32; N]),
    out: &mut [f32],
    runner: &mut Runner,
) -> Result<(), Cancelled> {
    scan(
        (table, N),
        #[inline(always)]
        |row| {
            let mut sums = [0.0; 4];
            for column in 0..N {
                sums[column % 4] += (row[column] - query[column]).powi(2) * weights[column];
            }
            sums.iter().sum()
        },
        out,
        runner,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_signatures_do_not_overflow() {
        let table: Vec<i16> = [3000, -3000].into_iter().flat_map(|value| [value; 25]).collect();
        let mut out = [f32::NAN; 2];
        let runner = &mut |_| true;
        signature_distances(&table, &[3000; 25], &mut out, &mut Runner::new(1, runner)).unwrap();
        assert_eq!(out, [0.0, 9e8]);
    }
}
