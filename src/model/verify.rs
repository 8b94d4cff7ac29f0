//! Checking a model's claims against the data, with no solver.

use std::time::Instant;

use foldhash::HashMap;
use nalgebra::DMatrix;

use super::check_dataset;
use super::outside::Outside;
use super::proof::fingerprint;
use super::{Model, ModelError, Posed};
use crate::Result;
use crate::data::{Comparison, Dataset};
use crate::linalg::{product, view};
use crate::problem::{Certificate, Factor, certify};
use crate::solve::Status;

/// The relative difference up to which a stored number agrees with the recomputed one.
const AGREEMENT: f64 = 1e-7;

/// What [`Model::verify`] established.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verification {
    /// The objective and the bound, both recomputed.
    pub certificate: Certificate,
    /// What the recomputed certificate proves; if nothing, why the solver stopped.
    pub status: Status,
    /// The time taken.
    pub seconds: f64,
}

fn other_data(reason: String) -> crate::Error {
    ModelError::OtherData { reason }.into()
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(ModelError::Refuted { reason: reason() }.into()) }
}

impl Model {
    /// Checks that `dataset` is what was fitted, in any order of rows, and recomputes the
    /// preparation, the basis, the objective and the bound.
    ///
    /// Success means that the model's claims hold. One that claims no optimum can succeed too, so
    /// look at the status.
    ///
    /// # Errors
    /// [`ModelError::OtherData`] or [`ModelError::Refuted`], with the reason.
    pub fn verify(&self, dataset: &Dataset) -> Result<Verification> {
        let started = Instant::now();
        let proof = &self.contents.proof;
        let posed = self.pose(dataset)?;
        let problem = posed.problem();
        require(posed.preparation() == self.preparation(), || {
            "the stored preparation is not that of the compared items".into()
        })?;
        require(posed.groups() == self.contents.compared.groups, || {
            "the stored groups are not those of the comparisons".into()
        })?;

        let map = posed.basis().coordinates_of(self.expansion())?;
        self.check_predictions(&posed, &map)?;
        let factor = Factor::new(map, self.user_positions())?;
        self.check_derived(&posed, &factor)?;
        let certificate = certify(problem, &factor, &proof.multipliers(problem, &factor)?)?;
        self.check_certificate(certificate)?;
        let proven = certificate.proves(proof.tolerance);
        let status = if proven { posed.qualified(Status::Optimal) } else { proof.status };
        require(proven || !matches!(status, Status::Optimal | Status::OptimalInBasis), || {
            let gap = certificate.gap().map_or("unknown".into(), |gap| format!("{gap:.2e}"));
            format!("the model claims a gap within {:e}, but it is {gap}", proof.tolerance)
        })?;
        require(status != Status::SolverOptimal || !problem.is_certifiable(), || {
            "the model rests on the solver's word, though the problem admits a proof".into()
        })?;
        Ok(Verification { certificate, status, seconds: started.elapsed().as_secs_f64() })
    }

    /// Whether `dataset` is what was fitted, in any order of rows.
    pub fn was_fitted_to(&self, dataset: &Dataset) -> bool {
        self.pose(dataset).is_ok()
    }

    /// The model's own problem, posed again from data that is checked to be what was fitted.
    pub(crate) fn pose(&self, dataset: &Dataset) -> Result<Posed> {
        let proof = &self.contents.proof;
        let posed = Posed::new(&self.in_own_numbering(dataset)?, self.settings())?;
        let problem = posed.problem();
        let rows = problem.comparisons().rows().len();
        if rows != proof.rows {
            let fitted = proof.rows;
            return Err(other_data(format!("it has {rows} distinct comparisons, not {fitted}")));
        }
        if posed.compared_items() != self.compared_items()
            || posed.users() != self.users()
            || fingerprint(problem.comparisons()) != proof.fingerprint
        {
            return Err(other_data("the comparisons or their weights differ".into()));
        }
        Ok(posed)
    }

    /// The comparisons over the model's own items and users, once the features are seen to agree.
    fn in_own_numbering(&self, dataset: &Dataset) -> Result<Dataset> {
        check_dataset(dataset)?;
        let counts = dataset.counts();
        let recognised = self.recognise(&dataset.items)?;
        let keys = recognised.points.keys();
        let stray = (0..counts.len()).find(|&i| counts[i] > 0 && recognised.compared[i].is_none());
        if let Some(item) = stray {
            let fitted = self.compared_items().binary_search(&keys[item]).is_ok();
            let how = if fitted { "has other features" } else { "was not compared in the fit" };
            return Err(other_data(format!("the item {:?} {how}", dataset.items.id(item))));
        }
        let numbers: HashMap<&String, usize> = self.users().iter().zip(0..).collect();
        let users: Vec<_> = dataset.users.iter().map(|id| numbers.get(id).copied()).collect();
        let mut comparisons = Vec::with_capacity(dataset.comparisons.len());
        for &comparison in dataset.comparisons.iter().filter(|comparison| comparison.weight > 0.0) {
            let relation = comparison.relation;
            if let Some(user) = relation.user().filter(|&user| users[user].is_none()) {
                let id = &dataset.users[user];
                return Err(other_data(format!("the user {id:?} was not in the fit")));
            }
            let relation = relation.renumbered(|item| keys[item], |user| users[user].unwrap_or(0));
            comparisons.push(Comparison { relation, ..comparison });
        }
        Ok(Dataset { items: self.items().clone(), users: self.users().to_vec(), comparisons })
    }

    /// The proof is about `map`, and predictions come from the expansion: they must be one model.
    fn check_predictions(&self, posed: &Posed, map: &DMatrix<f64>) -> Result<()> {
        /// An expansion rounds more than coordinates do, where the Gram matrix is nearly singular.
        const EXPANDED: f64 = 1e-5;
        let close = |stored: &DMatrix<f64>, rebuilt: &DMatrix<f64>| {
            stored.shape() == rebuilt.shape()
                && (stored - rebuilt).norm() <= EXPANDED * rebuilt.norm().max(EXPANDED)
        };
        let positions = product(view(posed.basis().coordinates()), view(map));
        require(close(self.compared_positions()?, &positions), || {
            "the stored expansion does not put the items where its metric does".into()
        })?;
        if self.settings().kernel.linear_factor().is_some() {
            let spanned = self.linear_weights(&posed.basis().expand(map))?;
            require(close(&self.linear_weights(self.expansion())?, &spanned), || {
                "the stored weights reach outside the span of the compared items".into()
            })?;
        }
        Ok(())
    }

    /// The numbers that follow from the factor.
    fn check_derived(&self, posed: &Posed, factor: &Factor) -> Result<()> {
        /// Squares of expanded values, and a difference of two medians of them.
        const DERIVED: f64 = 1e-4;
        let stored = self.spectrum();
        let spectrum = factor.spectrum().resize_vertically(stored.len(), 0.0);
        require((&stored - &spectrum).norm() <= DERIVED * spectrum.norm().max(DERIVED), || {
            "the stored spectrum is not that of the metric".into()
        })?;
        let users = self.user_positions().norm_squared();
        require(users - factor.users().norm_squared() <= AGREEMENT * users.max(AGREEMENT), || {
            "a user's position is not that of any ideal point".into()
        })?;
        require((self.basis_residual() - posed.basis().residual()).abs() <= DERIVED, || {
            "the stored residual is not that of the basis".into()
        })?;
        let (stored, rebuilt) = (&self.contents.outside, posed.outside(factor)?);
        // The factor may be rotated, so the shifts are compared by length.
        let effects =
            |rule: &Outside| [rule.weight, rule.reach, rule.shift.iter().map(|x| x * x).sum()];
        let floor = (DERIVED * spectrum.sum()).max(AGREEMENT);
        let agree = |(stored, rebuilt): (f64, f64)| {
            (stored - rebuilt).abs() <= DERIVED * rebuilt.max(floor)
        };
        require(effects(stored).into_iter().zip(effects(&rebuilt)).all(agree), || {
            "the stored rule for new items is not the one that the metric gives".into()
        })
    }

    fn check_certificate(&self, recomputed: Certificate) -> Result<()> {
        let (claimed, objective) = (self.certificate(), recomputed.objective);
        let scale = objective.max(Certificate::SMALLEST_SCALE);
        require((claimed.objective - objective).abs() <= AGREEMENT * scale, || {
            format!("the model claims the objective {}, but it is {objective}", claimed.objective)
        })?;
        // The bound is found by a search, so it repeats only to a share of its distance.
        let bound = recomputed.lower_bound.unwrap_or(0.0);
        let slack = AGREEMENT * scale + (objective - bound) / 2.0;
        match claimed.lower_bound {
            Some(claimed) => require(claimed <= bound + slack, || {
                format!("the model claims the lower bound {claimed}, but only {bound} is proven")
            }),
            None => Ok(()),
        }
    }
}
