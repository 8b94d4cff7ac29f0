//! The estimator that users call, and what is built on repeated fits.

mod audit;
mod bootstrap;
mod compare;
mod diagnostics;
mod estimator;
mod euclidean;
mod evaluate;
mod reference;
mod resample;
mod splits;
mod tune;

pub use audit::{
    Audit, AuditError, Claims, Difference, Disagreement, Foreign, Metric, Space, Uniqueness, audit,
    basis_coordinates, paper_settings, read_ideal_points, read_matrix,
};
pub use bootstrap::{Bootstrap, RankIntervals};
pub use compare::{
    CompareOptions, Holdout, Skipped, SolverComparison, SolverRun, compare, compare_models,
};
pub use diagnostics::{CalibrationBin, Diagnostics, Importance};
pub use estimator::{Folds, KernelChoice, Learner};
pub use evaluate::{Estimate, Evaluation, Method, evaluate};
pub use reference::{Reference, ReferenceKind};
pub use splits::{Split, SplitError, Withheld};
