//! Tables and lists of numbers.

use std::collections::HashMap;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

use super::running::signals;
use crate::read::{self, Damage};

type Coded<'py, 'a> = (Bound<'py, PyArray1<u32>>, Vec<&'a str>);

/// Raises a `ValueError` of the line and the word of the [`Damage`].
#[pyfunction]
pub fn numbers<'py>(
    py: Python<'py>,
    text: &str,
    per_line: Option<usize>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let error = |Damage { line, word }| PyValueError::new_err((line, word.map(String::from)));
    Ok(read::numbers(text, per_line).map_err(error)?.into_pyarray(py))
}

#[pyclass(module = "shapeseek._core")]
pub struct Cells(read::Cells);

#[pymethods]
impl Cells {
    #[new]
    fn new(py: Python<'_>, text: &str, delimiter: char) -> PyResult<Self> {
        let delimiter = u8::try_from(delimiter).ok().filter(u8::is_ascii);
        let delimiter = delimiter.ok_or_else(|| PyValueError::new_err("a delimiter is ASCII"))?;
        py.detach(|| read::Cells::split(text, delimiter, signals)).map(Self)
    }

    #[staticmethod]
    fn of_rows(rows: Vec<Vec<String>>) -> Self {
        Self(read::Cells::of_rows(&rows))
    }

    fn __len__(&self) -> usize {
        self.0.height()
    }

    #[getter]
    fn unclosed(&self) -> Option<usize> {
        self.0.unclosed
    }

    fn lines<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, (0..self.0.height()).map(|row| self.0.line(row) as i64))
    }

    /// A row's line and its cells.
    fn row(&self, row: usize) -> PyResult<(usize, Vec<&str>)> {
        if row >= self.0.height() {
            return Err(PyIndexError::new_err("there is no such row"));
        }
        let cells = (0..self.0.width(row)).map(|column| self.0.get(row, column));
        Ok((self.0.line(row), cells.collect()))
    }

    /// The rows that are wider than `width`, or that start with "#".
    fn odd_rows(&self, width: usize) -> PyResult<Vec<usize>> {
        let mut odd = Vec::new();
        self.0.for_each_row(signals, |row| {
            if self.0.width(row) > width || self.0.get(row, 0).starts_with('#') {
                odd.push(row);
            }
        })?;
        Ok(odd)
    }

    fn remove_until(&mut self, line: usize) {
        self.0.remove_until(line);
    }

    fn remove(&mut self, rows: Vec<usize>) {
        self.0.remove(&rows);
    }

    /// The cells of two columns, row by row.
    fn texts(&self, columns: [usize; 2], start: usize, stop: usize) -> Vec<&str> {
        let rows = start..stop.min(self.0.height());
        rows.flat_map(|row| columns.map(|column| self.0.get(row, column))).collect()
    }

    /// Two columns as numbers. NaN is for a cell that is none, so "nan" itself gives infinity.
    fn numbers<'py>(
        &self,
        py: Python<'py>,
        columns: [usize; 2],
        decimal: char,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let number = |cell| read::number(cell, decimal).map_or(f64::NAN, |x| x.min(f64::INFINITY));
        let mut values = Vec::with_capacity(2 * self.0.height());
        let read = |row| values.extend(columns.map(|column| number(self.0.get(row, column))));
        py.detach(|| self.0.for_each_row(signals, read))?;
        values.into_pyarray(py).reshape([self.0.height(), 2])
    }

    /// A column's values, of which the first is "", and the place among them of each row's.
    fn coded<'py>(&self, py: Python<'py>, column: usize) -> PyResult<Coded<'py, '_>> {
        let (mut values, mut places) = (vec![""], HashMap::from([("", 0)]));
        let (mut codes, mut code) = (Vec::with_capacity(self.0.height()), 0);
        let read = |row| {
            let cell = self.0.get(row, column);
            if cell != values[code as usize] {
                code = *places.entry(cell).or_insert_with(|| {
                    values.push(cell);
                    values.len() as u32 - 1
                });
            }
            codes.push(code);
        };
        py.detach(|| self.0.for_each_row(signals, read))?;
        Ok((codes.into_pyarray(py), values))
    }
}
