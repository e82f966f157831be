//! A method with its parameters, and shapes that it has described.

use std::sync::Arc;

use numpy::{AllowTypeChange, PyArrayLike1, PyReadwriteArray2};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

use super::running::Running;
use crate::geometry::Freedom;
use crate::methods::{AnyMethod, Explanation, Pass};
use crate::scan::{self, Collection, Given, frames_differ};

#[pyclass(frozen, module = "shapeseek._core")]
pub struct Engine(Arc<dyn AnyMethod>);

impl Engine {
    pub fn new(method: impl AnyMethod + 'static) -> Self {
        Self(Arc::new(method))
    }
}

#[pymethods]
impl Engine {
    fn describe(
        &self,
        py: Python<'_>,
        shapes: Vec<Given>,
        running: Running,
    ) -> PyResult<Described> {
        running
            .run(py, |runner| Collection::describe(self.0.clone(), &shapes, runner))
            .map(Described)
    }

    fn join(&self, parts: Vec<PyRef<'_, Described>>) -> PyResult<Described> {
        let entries = parts.iter().flat_map(|part| part.0.entries()).cloned().collect();
        let joined = Collection::new(self.0.clone(), entries);
        parts.iter().try_for_each(|part| same_method(&joined, &part.0))?;
        Ok(Described(joined))
    }

    fn is_symmetric(&self) -> bool {
        self.0.is_symmetric()
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        self.0.shortlist(k, targets)
    }

    fn margin(&self) -> f32 {
        self.0.margin()
    }

    fn sifts(&self) -> bool {
        self.0.sifts()
    }

    fn explain(
        &self,
        py: Python<'_>,
        first: Given,
        second: Given,
        freedom: Freedom,
        floor: f32,
    ) -> Explanation {
        let freedom = Freedom { opposite_y: frames_differ(first.y_down, second.y_down), ..freedom };
        py.detach(|| {
            Explanation::new(&*self.0, [&first.outline(), &second.outline()], freedom, floor)
        })
    }
}

#[pyclass(frozen, module = "shapeseek._core")]
pub struct Described(Collection);

fn same_method(a: &Collection, b: &Collection) -> PyResult<()> {
    let same =
        Arc::ptr_eq(&a.method, &b.method) || format!("{:?}", a.method) == format!("{:?}", b.method);
    same.then_some(()).ok_or_else(|| PyValueError::new_err("described by different methods"))
}

#[pymethods]
impl Described {
    fn __len__(&self) -> usize {
        self.0.entries().len()
    }

    fn take(&self, rows: PyArrayLike1<'_, isize, AllowTypeChange>) -> PyResult<Self> {
        let entry = |&row: &isize| self.0.entries().get(row as usize).cloned();
        let entries: Option<_> = rows.as_array().iter().map(entry).collect();
        let entries = entries.ok_or_else(|| PyIndexError::new_err("no such row"))?;
        Ok(Self(Collection::new(self.0.method.clone(), entries)))
    }

    fn run(&self, start: usize, stop: usize) -> PyResult<Self> {
        self.0.run(start..stop).map(Self).ok_or_else(|| PyIndexError::new_err("no such rows"))
    }

    /// The score of each pair of rows.
    fn pairs(
        &self,
        py: Python<'_>,
        pairs: Vec<[usize; 2]>,
        freedom: Freedom,
        running: Running,
    ) -> PyResult<Vec<f32>> {
        if pairs.as_flattened().iter().any(|&row| row >= self.__len__()) {
            return Err(PyIndexError::new_err("no such row"));
        }
        running.run(py, |runner| scan::pairs(&self.0, &pairs, freedom, runner))
    }

    /// `screen` counts the method's cheaper passes from 1, and is 0 for the full score.
    fn matrix(
        &self,
        py: Python<'_>,
        targets: Option<&Self>,
        freedom: Freedom,
        mut out: PyReadwriteArray2<f32>,
        running: Running,
        screen: usize,
    ) -> PyResult<()> {
        same_method(&self.0, &targets.unwrap_or(self).0)?;
        let mut out = out.as_array_mut();
        let fits = out.dim() == (self.__len__(), targets.unwrap_or(self).__len__());
        let scores = out.as_slice_mut().filter(|_| fits);
        let scores = scores.ok_or_else(|| PyValueError::new_err("out must have a row a query"))?;
        let how = (freedom, [Pass::Score, Pass::Screen, Pass::Sift][screen.min(2)]);
        running.run(py, |runner| scan::matrix(&self.0, targets.map(|t| &t.0), how, scores, runner))
    }
}
