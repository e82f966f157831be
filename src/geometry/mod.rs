//! Outlines and poses, in float64.

mod check;
mod ears;
mod inner;
mod key_points;
mod outline;
mod point;
mod pose;
mod rays;
mod samples;
mod start;

pub use check::{Fault, check};
pub use inner::InnerPaths;
pub use key_points::key_points;
pub use outline::{Outline, edges, signed_area};
pub use point::Point;
pub use pose::{Flip, Freedom, Pose};
pub use rays::nearest_crossings;
pub use samples::Samples;
