//! Checking input, and choosing the instruction set.

use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::to_points;
use crate::{geometry, lanes};

/// Gives whether the outline is closed, which the points decide if `closed` does not.
#[pyfunction]
pub fn check_outline(points: PyReadonlyArray2<f64>, closed: Option<bool>) -> PyResult<bool> {
    let points = to_points(&points)?;
    let closed = closed.unwrap_or_else(|| geometry::ends_meet(&points));
    geometry::check(&points, closed).map_err(|fault| PyValueError::new_err(fault.to_string()))?;
    Ok(closed)
}

#[pyfunction]
pub fn simd_level() -> &'static str {
    lanes::level_name()
}

#[pyfunction]
pub fn simd_levels() -> Vec<&'static str> {
    lanes::available_levels()
}

#[pyfunction]
pub fn set_simd_level(name: &str) -> bool {
    lanes::force_level(name)
}
