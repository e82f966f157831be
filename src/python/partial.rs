//! The partial method, its features and its kernels. `points` is always a multiple of 16.

use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::convert::{from_points, to_points};
use super::engine::Engine;
use crate::geometry::Closest;
use crate::methods::partial::{Description, Partial, steps};
use crate::scan::Given;

#[pyfunction]
pub fn partial_engine(points: usize, max_segments: usize) -> Engine {
    Engine::new(Partial { points, max_segments })
}

type Features<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<f32>>, Vec<f32>);

#[pyfunction]
pub fn turning_features(py: Python<'_>, shape: Given, points: usize) -> Features<'_> {
    let outline = shape.outline();
    let description = Description::as_given(&outline, points);
    let (points, features) = description.features();
    let points: Vec<_> = points.into_iter().map(|point| outline.to_caller(point)).collect();
    let features = ndarray::Array2::from(features).into_pyarray(py);
    (from_points(py, &points), features, (0..points.len()).map(|i| description.weight(i)).collect())
}

/// The positions on `whole` that go with the ends of `part`'s trace, and whether it is mirrored.
#[pyfunction]
pub fn best_window(part: Given, whole: Given, points: usize) -> Option<([f64; 2], bool)> {
    let [part, whole] = [part, whole].map(|shape| Description::as_given(&shape.outline(), points));
    let seed = steps::best_seed([&part, &whole])?;
    let window = seed.windows[1];
    let mut ends = [-0.5, 0.5].map(|side| whole.position(window.middle + side * window.length));
    if seed.backward != (part.position(0.0) > part.position(0.5)) {
        ends.reverse();
    }
    Some((ends, seed.flip.x))
}

#[pyfunction]
pub fn overlay_evidence(part: Given, whole: Given, points: usize) -> f32 {
    let [first, second] = [part.outline(), whole.outline()];
    let (scale, shift) =
        (first.size() / second.size(), (first.centre() - second.centre()) / second.size());
    let pair = [&Description::as_given(&first, points), &Description::as_given(&second, points)];
    steps::evidence(pair, scale as f32, [shift.x as f32, shift.y as f32])
}

#[pyfunction]
pub fn closest_points<'py>(
    py: Python<'py>,
    points: PyReadonlyArray2<f64>,
    shape: Given,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (points, outline) = (to_points(&points)?, shape.outline());
    let closest = Closest::new(outline.vertices().to_vec(), outline.is_closed());
    let feet =
        closest.feet(points.iter().map(|&point| (point - outline.centre()) / outline.size()));
    let feet: Vec<_> = feet.iter().map(|foot| outline.to_caller(foot.point)).collect();
    Ok(from_points(py, &feet))
}
