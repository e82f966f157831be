//! Descriptors: what an outline looks like from each of its sampled points.

pub mod across;
pub mod attitude;
pub mod contexts;
pub mod local;
pub mod turning;
