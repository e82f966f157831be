//! The largest value before any place: a Fenwick tree whose nodes are vectors.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8};

/// Values are from 2^52 to 2^62, where whole numbers order as the floats with the same bits do. The
/// larger of two floats is one instruction on every processor.
pub struct Maxima {
    /// For each octal digit of a place, from the last. A node covers the places that share the
    /// digits before it, and each slot holds the largest of those whose digit is lower.
    levels: Vec<Vec<[i64; 8]>>,
}

impl Maxima {
    /// Places run up to `last`.
    pub fn new(last: usize, least: i64) -> Self {
        let level = |digit: u32| vec![[least; 8]; last / 8_usize.pow(digit + 1) + 1];
        Self { levels: (0..=last.ilog(8)).map(level).collect() }
    }

    #[inline(always)]
    pub fn before(&self, mut place: usize) -> i64 {
        let mut most = 0;
        for level in &self.levels {
            most = most.max(level[place / 8][place % 8]);
            place /= 8;
        }
        most
    }

    #[inline(always)]
    pub fn raise<S: Simd>(&mut self, simd: S, mut place: usize, value: i64) {
        const STEP: &[i64] = [[0; 8], [-1; 8]].as_flattened();
        for level in &mut self.levels {
            let node = &mut level[place / 8];
            let higher = i64x8::from_slice(simd, &STEP[7 - place % 8..][..8]) & value;
            let held: f64x8<S> = i64x8::load_array_ref(simd, node).bitcast();
            held.max(higher.bitcast::<f64x8<S>>()).bitcast::<i64x8<S>>().store_array(node);
            place /= 8;
        }
    }
}
