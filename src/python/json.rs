//! JSON as Python's objects, but with its coordinates as arrays: an object for each number would
//! cost ten times as much.

use jiter::{Jiter, JiterError, Peek};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString};

/// Deeper nesting is refused before it can use up the stack.
const DEEPEST: usize = 200;

enum Fault {
    Json(JiterError),
    TooDeep,
    Python(PyErr),
}

impl From<JiterError> for Fault {
    fn from(error: JiterError) -> Self {
        Self::Json(error)
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

/// `arrays` is a tree of keys, whose leaves are `True`: there, lists of numbers become arrays, and
/// so do lists of equally long lists of them. Raises a `ValueError` of the line and the cause.
#[pyfunction]
pub fn parse_json<'py>(text: &str, arrays: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let mut json = Jiter::new(text.as_bytes()).with_allow_inf_nan();
    let mut whole = || {
        let peek = json.peek()?;
        let found = value(arrays.py(), &mut json, peek, Some(&arrays), 0)?;
        Ok(json.finish().map(|()| found)?)
    };
    whole().map_err(|fault| {
        let (index, cause) = match fault {
            Fault::Json(error) => (error.index, error.error_type.to_string()),
            Fault::TooDeep => (json.current_index(), format!("nested over {DEEPEST} deep")),
            Fault::Python(error) => return error,
        };
        PyValueError::new_err((json.error_position(index).line, cause))
    })
}

fn value<'py>(
    py: Python<'py>,
    json: &mut Jiter,
    peek: Peek,
    arrays: Option<&Bound<'py, PyAny>>,
    depth: usize,
) -> Result<Bound<'py, PyAny>, Fault> {
    if depth > DEEPEST {
        return Err(Fault::TooDeep);
    }
    py.check_signals()?;
    let branches = arrays.map(|tree| tree.cast::<PyDict>().ok());
    Ok(match peek {
        Peek::Null => json.known_null().map(|()| py.None().into_bound(py))?,
        Peek::True | Peek::False => json.known_bool(peek)?.into_bound_py_any(py)?,
        Peek::String => PyString::new(py, json.known_str()?).into_any(),
        Peek::Object => {
            let object = PyDict::new(py);
            let mut next = json.known_object()?;
            while let Some(key) = next {
                let key = PyString::new(py, key);
                let below = branches.flatten().map(|tree| tree.get_item(&key)).transpose()?;
                let peek = json.peek()?;
                object
                    .set_item(key, value(py, json, peek, below.flatten().as_ref(), depth + 1)?)?;
                next = json.next_key()?;
            }
            object.into_any()
        }
        Peek::Array => {
            let is_leaf = matches!(branches, Some(None));
            if let Some((values, shape)) = is_leaf.then(|| matrix(json)).flatten() {
                return Ok(values.into_pyarray(py).reshape(shape)?.into_any());
            }
            let list = PyList::empty(py);
            let mut next = json.known_array()?;
            while let Some(peek) = next {
                list.append(value(py, json, peek, arrays, depth + 1)?)?;
                next = json.array_step()?;
            }
            list.into_any()
        }
        _ => {
            let text = String::from_utf8_lossy(json.known_number_bytes(peek)?);
            let is_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            match (is_whole, text.parse::<i64>()) {
                (_, Ok(small)) => small.into_bound_py_any(py)?,
                (true, _) if text.len() < 300 => py.get_type::<PyInt>().call1((text,))?,
                _ => text.parse().unwrap_or(f64::NAN).into_bound_py_any(py)?,
            }
        }
    })
}

/// The numbers of the list that is next, and their shape. `json` moves on only if it is such a list.
fn matrix(json: &mut Jiter) -> Option<(Vec<f64>, Vec<usize>)> {
    let (mut ahead, mut values) = (json.clone(), Vec::new());
    let first = ahead.known_array().ok()??;
    let shape = if first == Peek::Array {
        let (mut next, mut width) = (Some(first), None);
        while let Some(peek) = next {
            let first = (peek == Peek::Array).then(|| ahead.known_array().ok())???;
            let count = row(&mut ahead, first, &mut values)?;
            (*width.get_or_insert(count) == count).then_some(())?;
            next = ahead.array_step().ok()?;
        }
        vec![values.len() / width?, width?]
    } else {
        vec![row(&mut ahead, first, &mut values)?]
    };
    *json = ahead;
    Some((values, shape))
}

/// Adds the rest of a list of numbers to `values`, and gives how many they were.
fn row(json: &mut Jiter, first: Peek, values: &mut Vec<f64>) -> Option<usize> {
    let (before, mut next) = (values.len(), Some(first));
    while let Some(peek) = next {
        values.push(peek.is_num().then(|| json.known_float(peek).ok())??);
        next = json.array_step().ok()?;
    }
    Some(values.len() - before)
}
