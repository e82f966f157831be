//! Shape contexts, inner distances, and the methods that are built on them.

use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::convert::from_points;
use super::engine::Engine;
use crate::describe::contexts::Bins;
use crate::geometry::{InnerPaths, Outline, Point};
use crate::methods::global::Global;
use crate::methods::pointwise::{Descriptor, Sampling};
use crate::scan::Given;
use crate::spectral::unbend::unbent;

/// The value that a name stands for.
pub fn named<T: Copy>(name: Bound<'_, PyAny>, values: &[(&str, T)]) -> PyResult<T> {
    let name: String = name.extract()?;
    let found = values.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| PyValueError::new_err(format!("unknown option {name}")))
}

/// From a `methods.Global` or a `methods.Spectral`.
impl FromPyObject<'_, '_> for Sampling {
    type Error = PyErr;

    fn extract(method: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let descriptors = [
            ("sc", Descriptor::Context),
            ("idsc", Descriptor::InnerContext),
            ("mds", Descriptor::UnbentContext),
            ("das", Descriptor::Across),
        ];
        Ok(Self {
            descriptor: named(method.getattr("descriptor")?, &descriptors)?,
            points: method.getattr("points")?.extract()?,
            smoothing: method.getattr("smoothing")?.extract()?,
            bins: Bins {
                rings: method.getattr("rings")?.extract()?,
                angles: method.getattr("angles")?.extract()?,
                reach: [Bins::REACH[0], method.getattr("reach")?.extract()?],
            },
        })
    }
}

#[pyfunction]
pub fn global_engine(method: Bound<'_, PyAny>) -> PyResult<Engine> {
    let sampling: Sampling = method.extract()?;
    let starts = sampling.points.min(method.getattr("starts")?.extract()?);
    Ok(Engine::new(Global { sampling, gap: method.getattr("gap")?.extract()?, starts }))
}

type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

fn caller_points<'py>(py: Python<'py>, outline: &Outline, points: &[Point]) -> Matrix<'py, f64> {
    from_points(py, &points.iter().map(|&point| outline.to_caller(point)).collect::<Vec<_>>())
}

#[pyfunction]
pub fn point_descriptors(
    py: Python<'_>,
    sampling: Sampling,
    shape: Given,
) -> (Matrix<'_, f64>, Matrix<'_, f32>) {
    let outline = shape.outline();
    let samples = sampling.samples(&outline);
    let (values, _) = py.detach(|| sampling.descriptors(&samples));
    (caller_points(py, &outline, &samples.points), values.into_pyarray(py))
}

/// The samples, their inner distances and their bending-invariant form, in the caller's units.
#[pyfunction]
pub fn inner_distances(py: Python<'_>, sampling: Sampling, shape: Given) -> [Matrix<'_, f64>; 3] {
    let outline = shape.outline();
    let samples = sampling.samples(&outline);
    let lengths = py.detach(|| InnerPaths::new(&samples.points).lengths);
    let laid = py.detach(|| unbent(lengths.view()));
    [
        caller_points(py, &outline, &samples.points),
        lengths.mapv(|length| f64::from(length) * outline.size()).into_pyarray(py),
        caller_points(py, &outline, &laid),
    ]
}
