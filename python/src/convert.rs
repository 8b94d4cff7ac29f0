//! Arrays, names, records and errors, across the boundary.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use representer::nalgebra::DMatrix;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

/// Any Python object.
pub type Object<'py> = Bound<'py, PyAny>;

/// A `ValueError` with the error's own message.
pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The entries of an array, row by row.
pub fn entries<T: Element>(array: &Object) -> PyResult<Vec<T>> {
    PyBuffer::get(array)?.to_vec(array.py())
}

/// The rows and columns of a two-dimensional array.
pub fn shape(array: &Object) -> PyResult<(usize, usize)> {
    match array.getattr("shape")?.extract::<Vec<usize>>()?[..] {
        [rows, columns] => Ok((rows, columns)),
        ref shape => Err(value_error(format!("expected a 2-D array, not the shape {shape:?}"))),
    }
}

/// A two-dimensional `float64` array of any layout.
pub fn matrix(array: &Object) -> PyResult<DMatrix<f64>> {
    let (rows, columns) = shape(array)?;
    Ok(DMatrix::from_vec(rows, columns, PyBuffer::get(array)?.to_fortran_vec(array.py())?))
}

/// A one-dimensional array of NumPy's type `dtype`, which must be `T`.
pub fn array_of<'py, T: Element>(
    py: Python<'py>,
    values: &[T],
    dtype: &str,
) -> PyResult<Object<'py>> {
    let array = py.import("numpy")?.call_method1("empty", (values.len(), dtype))?;
    PyBuffer::get(&array)?.copy_from_slice(py, values)?;
    Ok(array)
}

pub fn from_vector<'py>(py: Python<'py>, values: &[f64]) -> PyResult<Object<'py>> {
    array_of(py, values, "float64")
}

pub fn from_matrix<'py>(py: Python<'py>, matrix: &DMatrix<f64>) -> PyResult<Object<'py>> {
    from_vector(py, matrix.transpose().as_slice())?.call_method1("reshape", matrix.shape())
}

/// Dictionaries and lists with the fields of `value`.
pub fn record<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Object<'py>> {
    let text = serde_json::to_string(value).map_err(value_error)?;
    py.import("json")?.call_method1("loads", (text,))
}

/// The variant that files and the command line call `name`.
pub fn named<T: DeserializeOwned>(parameter: &str, name: &str) -> PyResult<T> {
    T::deserialize(StrDeserializer::<Error>::new(name))
        .map_err(|error| value_error(format!("{parameter}: {error}")))
}
