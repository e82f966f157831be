//! Points as complex numbers, whose parts are single numbers or vectors of them.

use std::ops::{Add, Mul, Sub};

pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Real for T {}

#[inline(always)]
pub fn times<T: Real>([a, b]: [T; 2], [c, d]: [T; 2]) -> [T; 2] {
    [a * c - b * d, a * d + b * c]
}

/// The first times the conjugate of the second.
#[inline(always)]
pub fn times_conjugate<T: Real>([a, b]: [T; 2], [c, d]: [T; 2]) -> [T; 2] {
    [a * c + b * d, b * c - a * d]
}

#[inline(always)]
pub fn plus<T: Real>([a, b]: [T; 2], [c, d]: [T; 2]) -> [T; 2] {
    [a + c, b + d]
}

#[inline(always)]
pub fn minus<T: Real>([a, b]: [T; 2], [c, d]: [T; 2]) -> [T; 2] {
    [a - c, b - d]
}

#[inline(always)]
pub fn scaled<T: Real>([a, b]: [T; 2], factor: T) -> [T; 2] {
    [a * factor, b * factor]
}

/// The squared modulus.
#[inline(always)]
pub fn norm<T: Real>([a, b]: [T; 2]) -> T {
    a * a + b * b
}
