//! What an index needs of the core besides its methods.

use ndarray::{Array2, arr2};
use numpy::{
    Element, IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::running::Running;
use crate::describe::attitude::{WIDTH, attitude};
use crate::describe::sketch::{CELLS, sketch};
use crate::scan::{self, Given};

#[pyfunction]
pub fn attitudes(
    py: Python<'_>,
    shapes: Vec<Given>,
    running: Running,
) -> PyResult<Bound<'_, PyArray2<f32>>> {
    let rows = running.run(py, |runner| runner.map(&shapes, |shape| attitude(&shape.outline())))?;
    let table: Array2<f32> = arr2(&rows);
    Ok(table.into_pyarray(py))
}

#[pyfunction]
pub fn signature_distances(
    py: Python<'_>,
    table: PyReadonlyArray2<i16>,
    query: Vec<i16>,
    mut out: PyReadwriteArray1<f32>,
    running: Running,
) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    let table = rows_of(&table, (out.len(), query.len()))?;
    running.run(py, |runner| scan::signature_distances(table, &query, out, runner))
}

#[pyfunction]
pub fn attitude_distances(
    py: Python<'_>,
    table: PyReadonlyArray2<f32>,
    query_and_weights: ([f32; WIDTH], [f32; WIDTH]),
    mut out: PyReadwriteArray1<f32>,
    running: Running,
) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    let table = rows_of(&table, (out.len(), WIDTH))?;
    running.run(py, |runner| scan::weighted_distances(table, query_and_weights, out, runner))
}

fn rows_of<'a, T: Element>(
    table: &'a PyReadonlyArray2<T>,
    shape: (usize, usize),
) -> PyResult<&'a [T]> {
    if table.as_array().dim() != shape || shape.1 == 0 {
        return Err(PyValueError::new_err("the table must fit the query and out"));
    }
    Ok(table.as_slice()?)
}

#[pyfunction]
pub fn sketches(
    py: Python<'_>,
    shapes: Vec<Given>,
    running: Running,
) -> PyResult<Bound<'_, PyArray2<f32>>> {
    let rows = running.run(py, |runner| runner.map(&shapes, |shape| sketch(&shape.outline())))?;
    let table = Array2::from_shape_fn((rows.len(), 2 * CELLS), |(i, j)| rows[i].as_flattened()[j]);
    Ok(table.into_pyarray(py))
}

#[pyfunction]
pub fn seed_misses(
    py: Python<'_>,
    table: PyReadonlyArray2<f32>,
    curve: Given,
    mut out: PyReadwriteArray1<f32>,
    running: Running,
) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    let sketches = rows_of(&table, (out.len(), 2 * CELLS))?.as_chunks().0.as_chunks().0;
    running.run(py, |runner| scan::seed_misses(&curve.outline(), sketches, out, runner))
}

/// The same number as `zlib.crc32`, at the speed of memory.
#[pyfunction]
pub fn crc32(py: Python<'_>, data: PyReadonlyArray1<u8>, start: u32) -> PyResult<u32> {
    let (data, mut hasher) = (data.as_slice()?, crc32fast::Hasher::new_with_initial(start));
    py.detach(|| hasher.update(data));
    Ok(hasher.finalize())
}
