//! Tracing masks and label images.

use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::from_points;
use crate::geometry::Picture;

type Counts<'py> = Bound<'py, PyArray1<usize>>;

#[derive(FromPyObject)]
pub enum Pixels<'py> {
    Mask(PyReadonlyArray2<'py, u8>),
    Labels(PyReadonlyArray2<'py, u32>),
}

#[pyfunction]
pub fn find_regions<'py>(py: Python<'py>, pixels: Pixels) -> PyResult<(Counts<'py>, Counts<'py>)> {
    let regions = match &pixels {
        Pixels::Mask(array) => picture(array).map(|picture| py.detach(|| picture.regions())),
        Pixels::Labels(array) => picture(array).map(|picture| py.detach(|| picture.regions())),
    }?;
    let (starts, areas): (Vec<_>, Vec<_>) = regions.iter().map(|r| (r.start, r.area)).unzip();
    Ok((starts.into_pyarray(py), areas.into_pyarray(py)))
}

#[pyfunction]
pub fn trace_region<'py>(
    py: Python<'py>,
    pixels: Pixels,
    start: usize,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let points = match &pixels {
        Pixels::Mask(array) => picture(array)?.outline(start),
        Pixels::Labels(array) => picture(array)?.outline(start),
    };
    let points = points.ok_or_else(|| PyValueError::new_err("no region starts at this pixel"))?;
    Ok(from_points(py, &points))
}

fn picture<'a, T>(array: &'a PyReadonlyArray2<T>) -> PyResult<Picture<'a, T>>
where
    T: Element + Copy + Default + Eq,
{
    let rows = array.as_slice().ok().filter(|_| array.is_c_contiguous());
    rows.and_then(|pixels| Picture::new(pixels, array.shape()[1]))
        .ok_or_else(|| PyValueError::new_err("pixels must be whole rows, one after another"))
}
