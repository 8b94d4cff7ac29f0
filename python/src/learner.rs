//! An estimator's parameters, as a [`Learner`].

use std::time::Duration;

use pyo3::prelude::*;
use representer::kernel::BasisOptions;
use representer::learn::KernelChoice;
use representer::{Control, Learner};

use crate::convert::{named, value_error};
use crate::data::Dataset;
use crate::model::Model;
use crate::threads::interruptible;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    kernel: String,
    length_scale: Option<f64>,
    scale: String,
    center: bool,
    basis: String,
    max_rank: Option<usize>,
    loss: String,
    trace: Option<f64>,
    frobenius: f64,
    ideal: Option<f64>,
    base: Option<f64>,
    folds: String,
    solver: String,
    tolerance: f64,
    time_limit: Option<f64>,
    seed: u64,
    pub n_threads: Option<usize>,
}

impl Options {
    pub fn learner(&self) -> PyResult<Learner> {
        let Self { center, max_rank, trace, frobenius, ideal, base, tolerance, seed, .. } = *self;
        let mut control = Control { tolerance, seed, ..Control::default() };
        if let Some(seconds) = self.time_limit {
            control = control.with_time_limit(time_limit(seconds)?);
        }
        Ok(Learner {
            kernel: KernelChoice::parse(&self.kernel, self.length_scale).map_err(value_error)?,
            scale: named("scale", &self.scale)?,
            basis: BasisOptions { kind: named("basis", &self.basis)?, center, max_rank },
            loss: named("loss", &self.loss)?,
            trace,
            frobenius,
            ideal,
            base,
            solver: named("solver", &self.solver)?,
            control,
            folds: named("folds", &self.folds)?,
        })
    }
}

pub fn time_limit(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|error| value_error(format!("time_limit: {error}")))
}

#[pyfunction]
pub fn fit(py: Python, dataset: &Dataset, options: Options) -> PyResult<Model> {
    let learner = options.learner()?;
    interruptible(py, options.n_threads, &learner.control, || learner.fit(&dataset.0)).map(Model)
}
