//! What an index needs of the core besides its methods.

use ndarray::{Array2, arr2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::running::Running;
use crate::describe::attitude::attitude;
use crate::describe::sketch::{CELLS, sketch};
use crate::scan::{self, Given, Weighted};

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
    table: PyReadonlyArray2<f32>,
    query: (usize, Vec<f32>, Vec<f32>),
    mut out: PyReadwriteArray1<f32>,
    running: Running,
) -> PyResult<()> {
    let (rows, width) = table.as_array().dim();
    let (first, values, weights) = query;
    let (table, out) = (table.as_slice()?, out.as_slice_mut()?);
    let within = first < width && values.len() <= width - first;
    if !within || weights.len() != values.len() || out.len() != rows {
        return Err(PyValueError::new_err("the query and out must fit the table"));
    }
    let query = Weighted { first, values: &values, weights: &weights };
    running.run(py, |runner| scan::distances(table, width, &query, out, runner))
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
    if table.as_array().dim() != (out.len(), 2 * CELLS) {
        return Err(PyValueError::new_err("the table must have a sketch for each place in out"));
    }
    let sketches = table.as_slice()?.as_chunks().0.as_chunks().0;
    running.run(py, |runner| scan::seed_misses(&curve.outline(), sketches, out, runner))
}

/// The same number as `zlib.crc32`, at the speed of memory.
#[pyfunction]
pub fn crc32(py: Python<'_>, data: PyReadonlyArray1<u8>, start: u32) -> PyResult<u32> {
    let (data, mut hasher) = (data.as_slice()?, crc32fast::Hasher::new_with_initial(start));
    py.detach(|| hasher.update(data));
    Ok(hasher.finalize())
}
