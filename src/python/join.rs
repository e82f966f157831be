//! The method that joins pieces, its kernel and its overlap test.

use std::num::NonZeroU16;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::to_points;
use super::engine::Engine;
use crate::align::diagonals::{Columns, Diagonals, Row};
use crate::geometry::{Freedom, Solid, check};
use crate::methods::Method;
use crate::methods::join::{Join, girth};
use crate::scan::{Given, frames_differ};
use crate::vectorized;

/// From a `Join`.
impl FromPyObject<'_, '_> for Join {
    type Error = PyErr;

    fn extract(method: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            girth: method.getattr("girth")?.extract()?,
            points: method.getattr("points")?.extract()?,
            gap: method.getattr("gap")?.extract()?,
        })
    }
}

#[pyfunction]
pub fn join_engine(method: Join) -> Engine {
    Engine::new(method)
}

#[pyfunction]
pub fn join_girth(piece: Given) -> f64 {
    girth(&piece.outline())
}

#[pyfunction]
pub fn join_clearance(
    method: Join,
    first: Given,
    second: Given,
    freedom: Freedom,
) -> Option<(f64, f64)> {
    let freedom = Freedom { opposite_y: frames_differ(first.y_down, second.y_down), ..freedom };
    let query = method.prepare(&method.describe(&first.outline()), freedom);
    method.clearance(&query, &method.describe(&second.outline()))
}

/// For each diagonal: its best run's score, first row, and the row after its last.
#[pyfunction]
pub fn diagonal_runs(
    rows: Vec<([i16; 3], u16)>,
    columns: Vec<[i16; 3]>,
    stride: NonZeroU16,
) -> PyResult<Vec<(u16, usize, usize)>> {
    let values = rows.iter().flat_map(|(values, _)| values).chain(columns.as_flattened());
    if columns.is_empty() || values.into_iter().any(|value| value.unsigned_abs() > 4096) {
        return Err(PyValueError::new_err("there must be columns, and no value beyond 4096"));
    }
    let rows: Vec<_> = rows.into_iter().map(|(values, reward)| Row { values, reward }).collect();
    let table =
        Diagonals { rows: &rows, stride: stride.get().into(), columns: &Columns::new(&columns) };
    let located = |(diagonal, best)| {
        let rows = table.locate::<3>(diagonal);
        (best, rows.start, rows.end)
    };
    Ok(vectorized!(simd => table.best::<_, 3>(simd)).into_iter().enumerate().map(located).collect())
}

#[pyfunction]
pub fn depths_inside<'py>(
    py: Python<'py>,
    polygon: PyReadonlyArray2<f64>,
    points: PyReadonlyArray2<f64>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let polygon = to_points(&polygon)?;
    check(&polygon, true).map_err(|fault| PyValueError::new_err(fault.to_string()))?;
    Ok(Solid::new(&polygon).depths(to_points(&points)?.into_iter()).into_pyarray(py))
}
