//! The inner loops of reading: pixels to outlines, and text to numbers.

mod cells;
mod numbers;
mod pieces;
mod silhouette;
mod trace;

pub use cells::Cells;
pub use numbers::{Damage, number, numbers};
pub use pieces::{Piece, pieces};
pub use silhouette::{CLEAR_BORDER, Silhouette, clear_backdrop};
pub use trace::{Picture, Region, Traced, Wanted};
