//! The value from which an excess is measured.

use serde::{Deserialize, Serialize};

use crate::problem::{Certificate, Problem};
use crate::solve::Status;

/// What stands for the optimum.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// An excess is an objective minus this.
    pub value: f64,
    /// What the value is.
    pub kind: ReferenceKind,
    /// The least objective and the greatest bound that were seen. The optimum lies between them.
    pub best: Certificate,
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
    /// The least objective seen, where Clarabel stopped short, so the true excess may be larger.
    Unproven,
}

impl Reference {
    /// From the `certificates` of all models of `problem`, and Clarabel's objective and status, if
    /// it ran.
    pub(super) fn new(
        problem: &Problem,
        certificates: impl Iterator<Item = Certificate> + Clone,
        clarabel: Option<(f64, Status)>,
        tolerance: f64,
    ) -> Option<Self> {
        let objective = certificates.clone().map(|each| each.objective).reduce(f64::min)?;
        let lower_bound = certificates.filter_map(|each| each.lower_bound).reduce(f64::max);
        let best = Certificate { objective, lower_bound };
        let (value, kind) = match (lower_bound, clarabel) {
            (Some(bound), _) if best.proves(tolerance) => (bound, ReferenceKind::Proven),
            (_, Some((value, Status::SolverOptimal))) => (value, ReferenceKind::SolverOptimal),
            // The free-score bound can be far too low, where a stalled Clarabel is seldom far off.
            (_, Some((_, Status::Stalled))) if !problem.is_certifiable() => {
                (objective, ReferenceKind::Unproven)
            }
            (Some(bound), _) => (bound, ReferenceKind::LowerBound),
            (None, Some(_)) => (objective, ReferenceKind::Unproven),
            (None, None) => return None,
        };
        Some(Self { value, kind, best })
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (value, Certificate { objective, lower_bound }) = (self.value, self.best);
        let floor = lower_bound.unwrap_or(0.0);
        let meaning = match self.kind {
            ReferenceKind::Proven => "proven".into(),
            ReferenceKind::SolverOptimal => "Clarabel's optimum; no certificate proves it".into(),
            ReferenceKind::LowerBound => {
                format!("only a lower bound; it may be up to {objective:.7}")
            }
            ReferenceKind::Unproven => {
                format!("the best found, unproven; it may be down to {floor:.7}")
            }
        };
        write!(formatter, "{value:.7} ({meaning})")
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::dmatrix;

    use super::ReferenceKind::*;
    use super::*;
    use crate::data::Comparison;
    use crate::problem::{ComparisonSet, Loss, Penalty};

    #[test]
    fn a_proof_outranks_clarabel_which_outranks_a_weak_bound() {
        for (trace, lower_bound, status, expected) in [
            (0.0, Some(0.5), Some(Status::SolverOptimal), Some((0.5, Proven))),
            (0.0, Some(0.1), Some(Status::SolverOptimal), Some((0.5, SolverOptimal))),
            (0.0, Some(0.1), Some(Status::Stalled), Some((0.5, Unproven))),
            (0.0, Some(0.1), Some(Status::TimeLimit), Some((0.1, LowerBound))),
            (1.0, Some(0.1), Some(Status::Stalled), Some((0.1, LowerBound))),
            (0.0, None, Some(Status::TimeLimit), Some((0.5, Unproven))),
            (0.0, None, None, None),
        ] {
            let set = ComparisonSet::new(2, &[Comparison::preference(0, 0, 1)]).unwrap();
            let penalty = Penalty { trace, ideal: 1.0, ..Penalty::default() };
            let problem = Problem::new(&dmatrix![0.0; 1.0], set, Loss::Hinge, penalty).unwrap();
            let certificates = [
                Certificate { objective: 0.9, lower_bound },
                Certificate { objective: 0.5, lower_bound: None },
            ];
            let clarabel = status.map(|status| (0.5, status));
            let reference = Reference::new(&problem, certificates.into_iter(), clarabel, 1e-6);
            assert_eq!(reference.map(|found| (found.value, found.kind)), expected);
        }
    }
}
