//! Kernel ridge regression and minimum-norm interpolation.

use pyo3::prelude::*;
use representer::Kernel;
use representer::classical::{self, Function, Misfit, Observations, Regression, Regulariser};
use representer::kernel::Points;

use crate::convert::{Object, entries, from_vector, matrix, value_error};
use crate::threads::detached;

fn observed(kernel: &str, points: &Object, targets: &Object) -> PyResult<(Kernel, Observations)> {
    let points = Points::new(matrix(points)?).map_err(value_error)?;
    let observations = Observations::values(&points, &entries(targets)?).map_err(value_error)?;
    Ok((kernel.parse().map_err(value_error)?, observations))
}

/// Points whose keys follow those of the observations, so that an identity term sees them as new.
fn new_points(function: &Function, points: &Object) -> PyResult<Points> {
    let features = matrix(points)?;
    let keys = (function.coefficients().len()..).take(features.nrows()).collect();
    Points::keyed(features, keys).map_err(value_error)
}

fn values<'py>(function: &Function, points: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, points) = (points.py(), new_points(function, points)?);
    from_vector(py, detached(py, None, || function.at(&points))?.as_slice())
}

#[pyclass(frozen, module = "representer._native")]
pub struct Ridge(classical::Fit);

#[pymethods]
impl Ridge {
    #[new]
    fn new(
        kernel: &str,
        points: &Object,
        targets: &Object,
        weights: Option<&Object>,
        ridge: f64,
    ) -> PyResult<Self> {
        let (kernel, mut observations) = observed(kernel, points, targets)?;
        if let Some(weights) = weights {
            observations = observations.weighted(&entries(weights)?).map_err(value_error)?;
        }
        let regression = Regression::new(kernel, Misfit::Squared, Regulariser::SquaredNorm(ridge));
        detached(points.py(), None, || regression.fit(&observations)).map(Self)
    }

    fn at<'py>(&self, points: &Object<'py>) -> PyResult<Object<'py>> {
        values(&self.0.function, points)
    }

    #[getter]
    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_vector(py, self.0.function.coefficients().as_slice())
    }

    #[getter]
    fn norm(&self) -> f64 {
        self.0.norm
    }

    #[getter]
    fn gap(&self) -> f64 {
        self.0.gap
    }

    #[getter]
    fn is_solved(&self) -> bool {
        self.0.status.is_solved()
    }
}

#[pyclass(frozen, module = "representer._native")]
pub struct Interpolant(classical::Interpolant);

#[pymethods]
impl Interpolant {
    #[new]
    fn new(kernel: &str, points: &Object, targets: &Object) -> PyResult<Self> {
        let (kernel, observations) = observed(kernel, points, targets)?;
        detached(points.py(), None, || classical::interpolate(&kernel, &observations)).map(Self)
    }

    fn at<'py>(&self, points: &Object<'py>) -> PyResult<Object<'py>> {
        values(&self.0.function, points)
    }

    fn power<'py>(&self, points: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, points) = (points.py(), new_points(&self.0.function, points)?);
        from_vector(py, detached(py, None, || self.0.power(&points))?.as_slice())
    }

    #[getter]
    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_vector(py, self.0.function.coefficients().as_slice())
    }

    #[getter]
    fn norm(&self) -> f64 {
        self.0.norm
    }
}
