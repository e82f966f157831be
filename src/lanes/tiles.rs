//! Tables in memory: on a cache line, and turned so that columns become vectors.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

/// Starts on a cache line, so that no vector in it straddles two.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Interleaves each half of `a` with that half of `b`, `SIZE` bytes at a time. No byte moves
/// between halves, which is slow. The compiler folds each result into one instruction.
#[inline(always)]
pub fn zipped<S: Simd, const SIZE: usize>(a: u8x32<S>, b: u8x32<S>) -> [u8x32<S>; 2] {
    let (mut from, mut second) = ([0; 32], [0; 32]);
    for at in 0..32 {
        (from[at], second[at]) =
            ((at % 16 / SIZE / 2 * SIZE + at % SIZE) as u8, (at / SIZE % 2) as u8);
    }
    let low = u8x32::load_array(a.simd, from);
    let (high, second) = (low + 8, u8x32::load_array(a.simd, second).simd_eq(1));
    [
        second.select(b.swizzle_dyn_within_blocks(low), a.swizzle_dyn_within_blocks(low)),
        second.select(b.swizzle_dyn_within_blocks(high), a.swizzle_dyn_within_blocks(high)),
    ]
}

/// Two square tiles side by side, each transposed. An entry has `SIZE` bytes.
#[inline(always)]
pub fn transposed<S: Simd, const SIZE: usize, const N: usize>(
    tiles: [u8x32<S>; N],
) -> [u8x32<S>; N] {
    const { assert!(SIZE * N == 16 && SIZE <= 2) };
    let tiles = shuffled::<S, SIZE, N>(shuffled::<S, SIZE, N>(shuffled::<S, SIZE, N>(tiles)));
    if SIZE == 1 { shuffled::<S, SIZE, N>(tiles) } else { tiles }
}

/// A perfect shuffle of the lines of each tile.
#[inline(always)]
fn shuffled<S: Simd, const SIZE: usize, const N: usize>(tiles: [u8x32<S>; N]) -> [u8x32<S>; N] {
    let mut out = tiles;
    for k in 0..N / 2 {
        [out[2 * k], out[2 * k + 1]] = zipped::<S, SIZE>(tiles[k], tiles[k + N / 2]);
    }
    out
}
