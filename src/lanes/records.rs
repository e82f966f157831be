//! From records, one a lane, to vectors that each hold one field of them all.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

/// One number of each item, with that of the last in any lanes that are left.
#[inline(always)]
pub fn each<S: Simd, T>(simd: S, items: &[T], field: impl Fn(&T) -> f32) -> S::f32s {
    S::f32s::from_fn(
        simd,
        #[inline(always)]
        |lane| field(&items[lane.min(items.len() - 1)]),
    )
}

/// The four fields of each lane's record. Records are read whole and transposed, which is
/// quicker than fetching each field alone.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, record: impl Fn(usize) -> [f32; 4]) -> [S::f32s; 4] {
    let mut fields = [S::f32s::splat(simd, 0.0); 4];
    for first in (0..S::f32s::LEN).step_by(4) {
        let records = [record(first), record(first + 1), record(first + 2), record(first + 3)];
        let blocks = f32x4::load_four_interleaved(simd, records.as_flattened());
        for (field, block) in fields.iter_mut().zip(blocks) {
            block.store_slice(&mut field.as_mut_slice()[first..first + 4]);
        }
    }
    fields
}
