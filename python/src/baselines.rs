//! The comparison of solvers, and the audit of a model trained elsewhere.

use pyo3::prelude::*;
use representer::learn::{self, Claims, CompareOptions, Foreign, Holdout, KernelChoice, Metric};
use representer::model::Settings;
use representer::solve::Adam;
use representer::{Learner, Penalty};

use crate::convert::{Object, entries, matrix, named, record, value_error};
use crate::data::Dataset;
use crate::learner::{Options, time_limit};
use crate::threads::interruptible;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Contest {
    solvers: Option<Vec<String>>,
    time_limit: f64,
    holdout: f64,
    learning_rate: f64,
    batch_size: usize,
    epochs: usize,
}

#[pyfunction]
pub fn compare<'py>(
    py: Python<'py>,
    dataset: &Dataset,
    options: Options,
    contest: Contest,
) -> PyResult<Object<'py>> {
    let learner = options.learner()?;
    let Contest { learning_rate, batch_size, epochs, .. } = contest;
    let mut choices = CompareOptions {
        time_limit: time_limit(contest.time_limit)?,
        holdout: Holdout::Share(contest.holdout),
        adam: Adam { learning_rate, batch_size, epochs, ..Adam::default() },
        ..CompareOptions::default()
    };
    if let Some(names) = contest.solvers {
        choices.solvers =
            names.iter().map(|name| named("solvers", name)).collect::<PyResult<_>>()?;
    }
    let comparison = interruptible(py, options.n_threads, &learner.control, || {
        let (settings, _) = learner.settings(&dataset.0)?;
        learn::compare(&dataset.0, &settings, &choices, &learner.control)
    })?;
    record(py, &comparison)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Trained<'py> {
    space: String,
    metric: Object<'py>,
    is_factor: bool,
    ideal_points: Object<'py>,
    margins: Option<Object<'py>>,
    mean_loss: Option<f64>,
    objective: Option<f64>,
}

#[pyfunction]
pub fn audit<'py>(
    py: Python<'py>,
    dataset: &Dataset,
    options: Options,
    trained: Trained<'py>,
) -> PyResult<Object<'py>> {
    let Learner { kernel, scale, basis, loss, trace, frobenius, ideal, base, control, .. } =
        options.learner()?;
    let (KernelChoice::Fixed(kernel), Some(trace), Some(ideal), Some(base)) =
        (kernel, trace, ideal, base)
    else {
        return Err(value_error(
            "an audit tunes nothing: give the kernel with its length scale, trace, and with preferences ideal",
        ));
    };
    let penalty = Penalty { trace, frobenius, ideal, base };
    let settings = Settings { kernel, scale, basis, loss, penalty };
    let given = matrix(&trained.metric)?;
    let model = Foreign {
        space: named("space", &trained.space)?,
        metric: if trained.is_factor { Metric::Factor(given) } else { Metric::Matrix(given) },
        ideal_points: matrix(&trained.ideal_points)?,
    };
    let claims = Claims {
        margins: trained.margins.as_ref().map(entries).transpose()?,
        loss: trained.mean_loss,
        objective: trained.objective,
    };
    let audit = interruptible(py, options.n_threads, &control, || {
        learn::audit(&dataset.0, &settings, &model, &claims, &control)
    })?;
    record(py, &audit)
}
