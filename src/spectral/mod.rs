//! Spectral matching: candidates, their affinities, the leading eigenvector, and an assignment.

pub mod affinity;
pub mod assignment;
pub mod candidates;
pub mod eigen;
pub mod unbend;
