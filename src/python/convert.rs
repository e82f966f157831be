//! Python values as the core's types, and back.

use ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::geometry::{Freedom, Point};
use crate::methods::Explanation;
use crate::scan::Given;

pub fn to_points(array: &PyReadonlyArray2<f64>) -> PyResult<Vec<Point>> {
    let array = array.as_array();
    let rows = array.as_standard_layout();
    let flat = rows.as_slice().filter(|_| array.ncols() == 2);
    let flat = flat.ok_or_else(|| PyValueError::new_err("points must be rows of x, y"))?;
    Ok(flat.chunks_exact(2).map(|xy| Point::new(xy[0], xy[1])).collect())
}

pub fn from_points<'py>(py: Python<'py>, points: &[Point]) -> Bound<'py, PyArray2<f64>> {
    Array2::from_shape_fn((points.len(), 2), |(i, axis)| [points[i].x, points[i].y][axis])
        .into_pyarray(py)
}

/// From a `Shape`.
impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(shape: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = shape.py();
        Ok(Self {
            points: to_points(&shape.getattr(pyo3::intern!(py, "points"))?.extract()?)?,
            closed: shape.getattr(pyo3::intern!(py, "closed"))?.extract()?,
            y_down: shape.getattr(pyo3::intern!(py, "y_down"))?.extract()?,
        })
    }
}

/// From a tuple of (mirror, rotation, scale).
impl FromPyObject<'_, '_> for Freedom {
    type Error = PyErr;

    fn extract(freedom: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (mirror, rotation, scale) = freedom.extract()?;
        Ok(Self { mirror, rotation, scale, opposite_y: false })
    }
}

impl<'py> IntoPyObject<'py> for Explanation {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let segments = self.stretches.iter().map(|stretch| {
            let pairs = Array3::from_shape_fn((stretch.pairs.len(), 2, 2), |(i, side, axis)| {
                let point = stretch.pairs[i][side];
                [point.x, point.y][axis]
            });
            let [first, second] = stretch.spans.map(<(f64, f64)>::from);
            (stretch.score, pairs.into_pyarray(py), first, second)
        });
        let [x, y] = self.pose.matrix();
        let fields = PyDict::new(py);
        fields.set_item("segments", segments.collect::<Vec<_>>())?;
        fields.set_item("matrix", ndarray::arr2(&[x, y, [0.0, 0.0, 1.0]]).into_pyarray(py))?;
        fields.set_item("angle", self.pose.turn.y.atan2(self.pose.turn.x).to_degrees())?;
        fields.set_item("scale", self.pose.turn.x.hypot(self.pose.turn.y))?;
        fields.set_item("mirrored", self.pose.flip.x)?;
        fields.set_item("coverage", <(f64, f64)>::from(self.coverage))?;
        fields.set_item("perfect", self.perfect)?;
        fields.set_item("rms", self.rms)?;
        Ok(fields)
    }
}
