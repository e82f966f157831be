//! The inner loops of reading: pixels to outlines, and text to numbers.

mod backdrop;
mod cells;
mod numbers;
mod pieces;
mod silhouette;
mod trace;

pub use backdrop::{CLEAR_BORDER, MOST_BORDER, SLIGHT_PIECE, backdrop};
pub use cells::Cells;
pub use numbers::{Damage, number, numbers};
pub use silhouette::Silhouette;
pub use trace::{Picture, Region, Traced, Wanted};
