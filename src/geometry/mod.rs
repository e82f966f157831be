//! Outlines and poses, in float64.

mod bridges;
mod check;
mod closest;
mod ears;
mod inner;
mod key_points;
mod outline;
mod overlap;
mod point;
mod pose;
mod rays;
mod refine;
mod samples;
mod smoothing;
mod start;
mod untangle;

pub use bridges::Narrow;
pub use check::{Fault, check, ends_meet};
pub use closest::{Closest, Foot};
pub use inner::{InnerPaths, distances_from};
pub use key_points::key_points;
pub use outline::{Outline, along_edges, edges, signed_area};
pub use overlap::Solid;
pub use point::Point;
pub use pose::{Flip, Freedom, Pose};
pub use rays::nearest_crossings;
pub use refine::Step;
pub use samples::Samples;
pub use smoothing::Gaussian;
