//! The method that joins pieces, its kernel and its overlap test.

use std::num::NonZeroU16;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::to_points;
use super::engine::Engine;
use super::running::Running;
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
pub fn join_girths(py: Python<'_>, pieces: Vec<Given>, running: Running) -> PyResult<Vec<f64>> {
    running.run(py, |runner| runner.map(&pieces, |piece| girth(&piece.outline())))
}

/// The clearance of each pair of places among `pieces`, and its weight.
#[pyfunction]
pub fn join_clearances(
    py: Python<'_>,
    method: Join,
    pieces: Vec<Given>,
    pairs: Vec<[usize; 2]>,
    freedom: Freedom,
    running: Running,
) -> PyResult<Vec<Option<(f64, f64)>>> {
    running.run(py, |runner| {
        let described = runner.map(&pieces, |piece| method.describe(&piece.outline()))?;
        runner.map(&pairs, |&[first, second]| {
            let opposite_y = frames_differ(pieces.get(first)?.y_down, pieces.get(second)?.y_down);
            let query = method.prepare(&described[first], Freedom { opposite_y, ..freedom });
            method.clearance(&query, &described[second])
        })
    })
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
        let rows = table.locate::<3>(diagonal, best);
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
