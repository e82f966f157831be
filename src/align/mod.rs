//! Aligning two sequences of points, given how alike each pair of points is.

pub mod diagonals;
pub mod global;
pub mod rough;
pub mod segments;
pub mod smith_waterman;
pub mod warp;
