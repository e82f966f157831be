//! The Smith-Waterman method, its features and its kernel.

use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::convert::from_points;
use super::engine::Engine;
use crate::align::segments::segments;
use crate::align::smith_waterman::{Gaps, tables};
use crate::describe::local::{Similarity, features};
use crate::geometry::Freedom;
use crate::methods::Method;
use crate::methods::smith_waterman::SmithWaterman;
use crate::scan::{Given, frames_differ};

/// From a `methods.SmithWaterman`.
impl FromPyObject<'_, '_> for SmithWaterman {
    type Error = PyErr;

    fn extract(method: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            points: method.getattr("points")?.extract()?,
            smoothing: method.getattr("smoothing")?.extract()?,
            key_points: method.getattr("key_points")?.is_truthy()?,
            similarity: Similarity {
                turning: method.getattr("turning")?.is_truthy()?,
                rays: method.getattr("rays")?.extract()?,
                c_ta: method.getattr("c_ta")?.extract()?,
                c_das: method.getattr("c_das")?.extract()?,
                upright: false,
            },
            gaps: Gaps {
                gap: method.getattr("gap")?.extract()?,
                growth: method.getattr("growth")?.extract()?,
            },
            max_segments: method.getattr("max_segments")?.extract()?,
        })
    }
}

#[pyfunction]
pub fn smith_waterman_engine(method: SmithWaterman) -> Engine {
    Engine::new(method)
}

type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

#[pyfunction]
pub fn local_features(
    py: Python<'_>,
    method: SmithWaterman,
    shape: Given,
) -> (Matrix<'_, f64>, Matrix<'_, f32>) {
    let outline = shape.outline();
    let samples = method.sample(&outline);
    let points: Vec<_> = samples.points.iter().map(|&point| outline.to_caller(point)).collect();
    let features = ndarray::Array2::from(features(&samples, method.similarity.rays));
    (from_points(py, &points), features.into_pyarray(py))
}

#[pyfunction]
pub fn local_similarities(
    py: Python<'_>,
    method: SmithWaterman,
    first: Given,
    second: Given,
    freedom: Freedom,
) -> Matrix<'_, f32> {
    let freedom = Freedom { opposite_y: frames_differ(first.y_down, second.y_down), ..freedom };
    let table = py.detach(|| {
        let query = method.prepare(&method.describe(&first.outline()), freedom);
        method.similarities(&query, &method.describe(&second.outline()))
    });
    table.into_pyarray(py)
}

type Aligned<'py> =
    (Matrix<'py, f32>, Matrix<'py, u8>, Matrix<'py, u32>, Vec<(f32, Vec<[usize; 2]>)>);

#[pyfunction]
pub fn smith_waterman_tables<'py>(
    py: Python<'py>,
    scores: PyReadonlyArray2<f32>,
    gap: f32,
    growth: f32,
    circular: bool,
    max_segments: usize,
) -> Aligned<'py> {
    let (scores, gaps) = (scores.as_array(), Gaps { gap, growth });
    let (tables, found) = py.detach(|| {
        (tables(scores, gaps, circular), segments(scores, gaps, [circular; 2], max_segments))
    });
    let found = found.into_iter().map(|segment| (segment.score, segment.pairs)).collect();
    (tables.h.into_pyarray(py), tables.p.into_pyarray(py), tables.s.into_pyarray(py), found)
}
