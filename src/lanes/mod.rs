//! SIMD: which instruction set runs, and how targets are laid out across its lanes.
//!
//! A kernel is an `#[inline(always)]` function generic over [`fearless_simd::Simd`], entered
//! through [`vectorized!`](crate::vectorized). Closures inside one need `#[inline(always)]` too:
//! code that is not inlined is compiled for the baseline instruction set.

mod batch;
mod functions;
mod level;
mod records;
mod slices;
mod tiles;

pub use batch::Batch;
pub use functions::{atan2, log2};
pub use level::{available_levels, force_level, level, level_name};
pub use records::{each, gather};
pub use slices::{load, splat, store, sum};
pub use tiles::{Aligned, transposed, zipped};

/// The most `f32` lanes that any instruction set has.
pub const MAX_LANES: usize = 16;

/// The `f32` lanes of the instruction set in use.
pub fn width() -> usize {
    fn of<S: fearless_simd::Simd>(_: S) -> usize {
        <S::f32s as fearless_simd::SimdBase<S>>::LEN
    }
    crate::vectorized!(simd => of(simd))
}

/// Evaluates an expression with a token for the instruction set in use.
#[macro_export]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::lanes::level(), $simd => $body)
    };
}
