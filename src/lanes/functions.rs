//! Elementary functions, a lane at a time.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::prelude::*;

/// To 1e-5, from the exponent's bits and a series in the mantissa.
#[inline(always)]
pub fn log2<S: Simd>(value: S::f32s) -> S::f32s {
    let bits: S::i32s = value.bitcast();
    let exponent: S::i32s = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: S::f32s = (bits - (exponent << 23)).bitcast();
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let series = (t * t).mul_add(0.2, 1.0 / 3.0).mul_add(t * t, 1.0) * t;
    series.mul_add(2.0 * std::f32::consts::LOG2_E, exponent.to_float::<S::f32s>())
}

/// To 1e-5 (Abramowitz and Stegun, 4.4.47).
#[inline(always)]
pub fn atan2<S: Simd>(y: S::f32s, x: S::f32s) -> S::f32s {
    let t = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::MIN_POSITIVE);
    let s = t * t;
    let series = s.mul_add(0.020_835_1, -0.085_133).mul_add(s, 0.180_141).mul_add(s, -0.330_299_5);
    let octant = series.mul_add(s, 0.999_866) * t;
    let quadrant = y.abs().simd_gt(x.abs()).select(-octant + FRAC_PI_2, octant);
    x.simd_lt(0.0).select(-quadrant + PI, quadrant).copysign(y)
}
