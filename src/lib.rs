//! The core of shapeseek: arrays in, arrays out, no files.
//!
//! Each module uses only those that are declared before it.

pub mod lanes;

pub mod geometry;

pub mod read;

pub mod describe;

pub mod align;

pub mod spectral;

pub mod methods;

pub mod scan;

#[cfg(feature = "python")]
mod python;
