//! The method `whole`, its views and the signature.

use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::convert::from_points;
use super::engine::Engine;
use super::running::Running;
use crate::describe::signature::{ENERGIES, Signer, project};
use crate::describe::views::{Base, CHANNELS, POINTS, View};
use crate::methods::whole::Whole;
use crate::scan::Given;

/// `views` are places in [`View::ALL`].
#[pyfunction]
pub fn whole_engine(views: Vec<usize>, margin: bool) -> Engine {
    Engine::new(Whole { views: views.into_iter().map(|view| View::ALL[view]).collect(), margin })
}

type Viewed<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<f32>>, [f32; 2]);

#[pyfunction]
pub fn whole_view(py: Python<'_>, shape: Given, view: usize) -> Viewed<'_> {
    let outline = shape.outline();
    let base = Base::new(&outline);
    let seen = base.see(View::ALL[view]);
    let points: Vec<_> =
        seen.samples.points.iter().map(|&point| outline.to_caller(point)).collect();
    let channels = Array2::from_shape_fn((POINTS, CHANNELS), |(i, c)| seen.channels[c][i]);
    (from_points(py, &points), channels.into_pyarray(py), base.margin())
}

/// With no `projection`, the band energies that one is fitted to.
#[pyfunction]
pub fn signatures<'py>(
    py: Python<'py>,
    shapes: Vec<Given>,
    projection: Option<PyReadonlyArray2<f32>>,
    running: Running,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let projection = projection.as_ref().map(PyReadonlyArray2::as_slice).transpose()?;
    let signer = Signer::default();
    let sign = |shape: &Given| {
        let energies = signer.energies(&shape.outline());
        projection.map(|projection| project(&energies, projection)).unwrap_or(energies)
    };
    let rows = running.run(py, |runner| runner.map(&shapes, sign))?;
    let width = projection.map_or(ENERGIES, |projection| projection.len() / (ENERGIES + 1));
    Ok(Array2::from_shape_fn((rows.len(), width), |(i, j)| rows[i][j]).into_pyarray(py))
}
