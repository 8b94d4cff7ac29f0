//! `representer._native`: conversions between Python and the crate, and nothing else.
//!
//! `representer/_native.pyi` describes each item. The estimators are written in Python on top.

mod baselines;
mod classical;
mod convert;
mod data;
mod learner;
mod model;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::baselines::{audit, compare};
    #[pymodule_export]
    use crate::classical::{Interpolant, Ridge};
    #[pymodule_export]
    use crate::data::{Dataset, Items, distinct_rows};
    #[pymodule_export]
    use crate::learner::fit;
    #[pymodule_export]
    use crate::model::Model;

    #[pymodule_export]
    const EVERYONE: &str = representer::data::EVERYONE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
