//! The spectral method and its kernels.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::engine::Engine;
use super::pointwise::named;
use crate::methods::spectral::{Solver, Spectral};
use crate::spectral::assignment::{Rule, Weighted};
use crate::spectral::eigen::Lanczos;

const RULES: [(&str, Rule); 3] =
    [("greedy", Rule::Greedy), ("hungarian", Rule::Hungarian), ("ordered", Rule::Ordered)];

#[pyfunction]
pub fn spectral_engine(method: Bound<'_, PyAny>) -> PyResult<Engine> {
    let solvers =
        [("eigenvector", Solver::Eigenvector), ("marginalization", Solver::Marginalization)];
    Ok(Engine::new(Spectral {
        sampling: method.extract()?,
        inner: method.getattr("_inner")?.is_truthy()?,
        neighbours: method.getattr("neighbours")?.extract()?,
        threshold: method.getattr("threshold")?.extract()?,
        sigma: method.getattr("sigma")?.extract()?,
        max_drift: method.getattr("max_drift")?.extract()?,
        solver: named(method.getattr("solver")?, &solvers)?,
        rule: named(method.getattr("assignment")?, &RULES)?,
    }))
}

#[pyfunction]
pub fn leading_eigenvector<'py>(
    py: Python<'py>,
    affinity: PyReadonlyArray2<f64>,
    tolerance: f64,
) -> PyResult<(f64, Bound<'py, PyArray1<f64>>)> {
    let matrix = affinity.as_array();
    if matrix.is_empty() || !matrix.is_square() {
        return Err(PyValueError::new_err("the matrix must be square"));
    }
    let mut search = Lanczos::new(ndarray::Array1::ones(matrix.nrows()), tolerance);
    while !py.detach(|| search.step(|x| matrix.dot(&x))) {
        py.check_signals()?;
    }
    Ok((search.value(), search.vector().into_pyarray(py)))
}

#[pyfunction]
pub fn assignment(
    py: Python<'_>,
    weights: PyReadonlyArray2<f64>,
    rule: Bound<'_, PyAny>,
) -> PyResult<Vec<[usize; 2]>> {
    let (table, rule) = (weights.as_array(), named(rule, &RULES)?);
    Ok(py.detach(|| {
        let positive = table.indexed_iter().filter(|(_, weight)| **weight > 0.0);
        let (pairs, weights): (Vec<_>, Vec<f64>) =
            positive.map(|((i, j), weight)| ([i, j], weight)).unzip();
        let chosen =
            Weighted { pairs: &pairs, weights: &weights, shape: table.dim().into() }.assign(rule);
        chosen.into_iter().map(|candidate| pairs[candidate]).collect()
    }))
}
