//! Descriptors: what an outline looks like from each of its sampled points.

pub mod across;
pub mod attitude;
pub mod codes;
pub mod contexts;
pub mod folded;
pub mod heights;
pub mod local;
pub mod signature;
pub mod sketch;
mod spectrum;
pub mod trace;
pub mod turning;
pub mod views;
