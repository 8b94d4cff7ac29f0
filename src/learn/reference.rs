//! The value from which an excess is measured.

use serde::{Deserialize, Serialize};

use crate::problem::Certificate;
use crate::solve::Status;

/// What stands for the optimum.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// An excess is an objective minus this.
    pub value: f64,
    /// What the value is.
    pub kind: ReferenceKind,
}

/// How much is known about a [`Reference`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceKind {
    /// A lower bound that some model meets within the tolerance.
    Proven,
    /// Clarabel's optimum, where no certificate can prove it.
    SolverOptimal,
    /// A lower bound that no model was seen to meet, so the true excess may be smaller.
    LowerBound,
    /// The objective at which an exact solver stopped, so the true excess may be larger.
    Unproven,
}

impl Reference {
    /// From the least objective and the best bound of all `certificates`, and the objective and
    /// status of the exact solver, if it ran.
    pub(super) fn new(
        certificates: impl Iterator<Item = Certificate> + Clone,
        exact: Option<(f64, Status)>,
        tolerance: f64,
    ) -> Option<Self> {
        let objective = certificates.clone().map(|each| each.objective).reduce(f64::min)?;
        let lower_bound = certificates.filter_map(|each| each.lower_bound).reduce(f64::max);
        let proven = Certificate { objective, lower_bound }.proves(tolerance);
        let (value, kind) = match (lower_bound, exact) {
            (Some(bound), _) if proven => (bound, ReferenceKind::Proven),
            (_, Some((value, Status::SolverOptimal))) => (value, ReferenceKind::SolverOptimal),
            (Some(bound), _) => (bound, ReferenceKind::LowerBound),
            (None, Some((value, _))) => (value, ReferenceKind::Unproven),
            (None, None) => return None,
        };
        Some(Self { value, kind })
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let meaning = match self.kind {
            ReferenceKind::Proven => "proven",
            ReferenceKind::SolverOptimal => "Clarabel's optimum; no certificate proves it",
            ReferenceKind::LowerBound => "only a lower bound; the true excess may be smaller",
            ReferenceKind::Unproven => "where the solver stopped; the true excess may be larger",
        };
        write!(formatter, "{:.7} ({meaning})", self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::ReferenceKind::*;
    use super::*;

    #[test]
    fn a_proof_outranks_clarabel_which_outranks_a_weak_bound() {
        for (lower_bound, status, expected) in [
            (Some(0.5), Some(Status::SolverOptimal), Some((0.5, Proven))),
            (Some(0.1), Some(Status::SolverOptimal), Some((0.5, SolverOptimal))),
            (Some(0.1), Some(Status::Stalled), Some((0.1, LowerBound))),
            (None, Some(Status::TimeLimit), Some((0.5, Unproven))),
            (None, None, None),
        ] {
            let certificates = [
                Certificate { objective: 0.9, lower_bound },
                Certificate { objective: 0.5, lower_bound: None },
            ];
            let exact = status.map(|status| (0.5, status));
            let reference = Reference::new(certificates.into_iter(), exact, 1e-6);
            assert_eq!(reference.map(|found| (found.value, found.kind)), expected);
        }
    }
}
