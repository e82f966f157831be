//! Tracing masks, label images and plain pictures.

use std::fs;
use std::path::{Path, PathBuf};

use ndarray::Dimension;
use numpy::{
    Element, IntoPyArray, PyArray1, PyArray2, PyReadonlyArray, PyReadonlyArray2, PyReadonlyArray3,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::from_points;
use super::running::signals;
use crate::geometry::Point;
use crate::read::{self, Picture, Silhouette, Traced, Wanted};

/// A larger file is no silhouette, and is not read twice to find that out.
const MOST_PNG_BYTES: u64 = 1 << 20;

type Counts<'py> = Bound<'py, PyArray1<usize>>;
type Outlines<'py> = Vec<(usize, Bound<'py, PyArray2<f64>>)>;

#[pyfunction]
pub fn find_backdrop(py: Python<'_>, mask: PyReadonlyArray2<u8>) -> PyResult<Option<u8>> {
    let (pixels, width) = (rows(&mask)?, mask.shape()[1]);
    py.detach(|| read::backdrop(pixels, width, signals))
}

/// The first pixel and the area of each region.
#[pyfunction]
pub fn find_regions<'py>(
    py: Python<'py>,
    labels: PyReadonlyArray2<u32>,
) -> PyResult<(Counts<'py>, Counts<'py>)> {
    let picture = picture(&labels)?;
    let regions = py.detach(|| picture.regions(signals))?;
    let (starts, areas): (Vec<_>, Vec<_>) = regions.iter().map(|r| (r.start, r.area)).unzip();
    Ok((starts.into_pyarray(py), areas.into_pyarray(py)))
}

#[pyfunction]
pub fn trace_regions<'py>(
    py: Python<'py>,
    labels: PyReadonlyArray2<u32>,
    starts: Vec<usize>,
) -> PyResult<Outlines<'py>> {
    let picture = picture(&labels)?;
    wrapped(py, py.detach(|| picture.outlines(starts.into_iter(), signals))?)
}

#[pyfunction]
pub fn trace_mask(py: Python<'_>, mask: PyReadonlyArray2<u8>, wanted: Wanted) -> PyResult<Traced> {
    let picture = picture(&mask)?;
    py.detach(|| picture.trace(picture.regions(signals)?, wanted, signals))
}

#[pyfunction]
pub fn trace_silhouette(
    py: Python<'_>,
    pixels: PyReadonlyArray3<u8>,
    wanted: Wanted,
) -> PyResult<Option<Traced>> {
    let (bytes, width, channels) = (rows(&pixels)?, pixels.shape()[1], pixels.shape()[2]);
    py.detach(|| traced(Silhouette::of_pixels(bytes, width, channels), wanted))
}

/// Takes many files at once, and opens them itself, so that threads seldom wait for the GIL.
#[pyfunction]
pub fn trace_pngs(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    wanted: Wanted,
) -> PyResult<Vec<Option<Traced>>> {
    let silhouette = |path: &Path| {
        let size = path.extension()?.eq_ignore_ascii_case("png").then(|| fs::metadata(path))?;
        let file = (1..=MOST_PNG_BYTES).contains(&size.ok()?.len()).then(|| fs::read(path))?;
        Silhouette::of_png(&file.ok()?)
    };
    py.detach(|| paths.iter().map(|path| traced(silhouette(path), wanted)).collect())
}

fn traced(found: Option<Silhouette>, wanted: Wanted) -> PyResult<Option<Traced>> {
    found.map_or(Ok(None), |silhouette| silhouette.trace(wanted, signals))
}

fn rows<'a, T: Element, D: Dimension>(array: &'a PyReadonlyArray<T, D>) -> PyResult<&'a [T]> {
    let pixels = array.as_slice().ok().filter(|all| array.is_c_contiguous() && !all.is_empty());
    pixels.ok_or_else(|| PyValueError::new_err("pixels must be whole rows, one after another"))
}

fn picture<'a, T>(array: &'a PyReadonlyArray2<T>) -> PyResult<Picture<'a, T>>
where
    T: Element + Copy + Default + Eq,
{
    Ok(Picture::new(rows(array)?, array.shape()[1]).expect("an array has whole rows"))
}

fn wrapped(py: Python<'_>, outlines: Vec<(usize, Vec<Point>)>) -> PyResult<Outlines<'_>> {
    let wrap = |(start, points): (usize, Vec<Point>)| {
        py.check_signals().map(|()| (start, from_points(py, &points)))
    };
    outlines.into_iter().map(wrap).collect()
}

/// From a tuple of (share, pixels, most).
impl FromPyObject<'_, '_> for Wanted {
    type Error = PyErr;

    fn extract(wanted: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (share, pixels, most) = wanted.extract()?;
        Ok(Self { share, pixels, most })
    }
}

impl<'py> IntoPyObject<'py> for Traced {
    type Target = pyo3::types::PyTuple;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (wrapped(py, self.outlines)?, self.left_out).into_pyobject(py)
    }
}
