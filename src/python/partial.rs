//! The partial method.

use pyo3::prelude::*;

use super::engine::Engine;
use crate::lanes::MAX_LANES;
use crate::methods::partial::Partial;

#[pyfunction]
pub fn partial_engine(points: usize, max_segments: usize) -> Engine {
    Engine::new(Partial { points: points.next_multiple_of(MAX_LANES), max_segments })
}
