//! Running a method over many shapes: in parallel, with progress, and stoppable.

mod collection;
mod matrix;
mod pairs;
mod pool;
mod runner;
mod seeds;
mod signatures;

pub use collection::{Collection, Given, frames_differ};
pub use matrix::matrix;
pub use pairs::pairs;
pub use runner::{Cancelled, Runner, Ticker};
pub use seeds::seed_misses;
pub use signatures::{signature_distances, weighted_distances};
