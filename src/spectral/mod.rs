//! Spectral matching: candidates, their affinities, the leading eigenvector, and an assignment.

pub mod affinity;
pub mod agreement;
pub mod assignment;
pub mod candidates;
pub mod distances;
pub mod eigen;
mod maxima;
pub mod unbend;
