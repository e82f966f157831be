//! Long work from Python: without the GIL, with progress, and stopped by Ctrl-C.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::scan::{Cancelled, Runner};

/// How to run: the number of threads, and what to tell how many steps are done.
#[derive(FromPyObject)]
pub struct Running(usize, Option<Py<PyAny>>);

impl Running {
    /// An exception from a signal handler or from the progress callback stops the job and is raised.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut Runner) -> Result<T, Cancelled> + Send,
    ) -> PyResult<T> {
        let Self(threads, progress) = self;
        let report = |py: Python<'_>, done: usize| {
            py.check_signals()?;
            progress.as_ref().map(|progress| progress.call1(py, (done,))).transpose().map(drop)
        };
        py.detach(|| {
            let mut raised = None;
            // An interpreter that is shutting down cannot be attached to, and needs no result.
            let mut poll = |done| match Python::try_attach(|py| report(py, done)) {
                Some(Ok(())) => true,
                outcome => {
                    raised = outcome.and_then(Result::err);
                    false
                }
            };
            let outcome = job(&mut Runner::new(*threads, &mut poll));
            outcome
                .map_err(|Cancelled| raised.unwrap_or_else(|| PyRuntimeError::new_err("cancelled")))
        })
    }
}

/// Raises what a signal handler raises, such as Ctrl-C. For a job that needs no [`Running`].
pub fn signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}
