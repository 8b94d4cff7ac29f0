//! From a data set and settings to a problem, and from its solution to a model.

use super::fitted::{Compared, Contents, Users};
use super::outside::{Outside, Stranger};
use super::proof::Proof;
use super::{Compacted, Model, ModelError, Settings};
use crate::Result;
use crate::data::{Dataset, Items, Preparation};
use crate::kernel::{Basis, Points};
use crate::problem::{Factor, Problem, ProblemError};
use crate::solve::{Control, Solution, Solver, Status};

/// A [`Problem`] over the compared items and users, and all that turns its solution into a model.
///
/// An item or a user counts as compared if a comparison of positive weight names it. The others
/// have no effect on the fit.
#[derive(Debug)]
pub struct Posed {
    settings: Settings,
    items: Items,
    compared: Compared,
    users: Vec<String>,
    preparation: Preparation,
    points: Points,
    basis: Basis,
    problem: Problem,
}

impl Posed {
    /// Prepares the features, builds the basis and poses the problem.
    ///
    /// # Errors
    /// A comparison, a feature, the kernel or a penalty is unusable.
    pub fn new(dataset: &Dataset, settings: &Settings) -> Result<Self> {
        let Dataset { items, users, .. } = dataset;
        let Compacted { items: kept_items, users: kept_users, comparisons: set } =
            Compacted::new(dataset)?;
        let counts = dataset.counts();
        settings.penalty.check(kept_users.len())?;

        if !items.has_features() && settings.kernel.uses_features() {
            return Err(ModelError::NoFeatures { kernel: settings.kernel.to_string() }.into());
        }
        let preparation = Preparation::fit(items, &kept_items, settings.scale)?;
        let points = points_of(items, &kept_items, &preparation)?;
        let basis = Basis::new(&settings.kernel, &points, settings.basis)?;
        let problem = Problem::new(basis.coordinates(), set, settings.loss, settings.penalty)?;
        let compared = Compared {
            counts: kept_items.iter().map(|&item| counts[item]).collect(),
            groups: dataset.groups().into_iter().flatten().collect(),
            items: kept_items,
        };
        Ok(Self {
            settings: settings.clone(),
            items: items.clone(),
            compared,
            users: kept_users.iter().map(|&user| users[user].clone()).collect(),
            preparation,
            points,
            basis,
            problem,
        })
    }

    /// The problem, whose items are [`compared_items`](Self::compared_items) in that order.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The basis that gives the problem's coordinates.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How raw features become [`points`](Self::points).
    pub fn preparation(&self) -> &Preparation {
        &self.preparation
    }

    /// The compared items' prepared features, keyed by their indices in the data set.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The data set's index of each of the problem's items, in increasing order.
    pub fn compared_items(&self) -> &[usize] {
        &self.compared.items
    }

    /// The id of each of the problem's users.
    pub fn users(&self) -> &[String] {
        &self.users
    }

    /// Solves the problem, and returns the model.
    ///
    /// # Errors
    /// The solver refuses the problem or breaks down.
    pub fn solve(&self, solver: Solver, control: &Control) -> Result<Model> {
        self.model_within(&solver.solve(&self.problem, control)?, control.tolerance)
    }

    /// The model of a solution that was found separately.
    ///
    /// # Errors
    /// The solution has the shape of another problem.
    pub fn model(&self, solution: &Solution) -> Result<Model> {
        // A solution does not record its tolerance, but one that is optimal was within it.
        let met = solution.certificate.gap().filter(|_| solution.status == Status::Optimal);
        self.model_within(solution, Control::default().tolerance.max(2.0 * met.unwrap_or(0.0)))
    }

    /// [`model`](Self::model), by value.
    ///
    /// # Errors
    /// The solution has the shape of another problem.
    pub fn into_model(self, solution: Solution) -> Result<Model> {
        self.model(&solution)
    }

    fn model_within(&self, solution: &Solution, tolerance: f64) -> Result<Model> {
        let (factor, problem) = (&solution.factor, &self.problem);
        ProblemError::check_size("rows of the factor", problem.dimension(), factor.map().nrows())?;
        ProblemError::check_size("users in the factor", self.users.len(), factor.users().nrows())?;
        let mut proof = Proof::new(problem, solution, tolerance)?;
        proof.status = self.qualified(proof.status);
        let contents = Contents {
            settings: self.settings.clone(),
            proof,
            spectrum: factor.spectrum().as_slice().to_vec(),
            basis_residual: (!self.basis.is_exact()).then(|| self.basis.residual()),
            outside: self.outside(factor)?,
            users: Users { ids: self.users.clone(), positions: rows_of(factor) },
            added_users: Users::default(),
            expansion: self.basis.expand(factor.map()),
            preparation: self.preparation.clone(),
            compared: self.compared.clone(),
            items: self.items.clone(),
            tuning: None,
        };
        Ok(Model::new(contents, solution.seconds))
    }

    /// `status`, but never plain `optimal` for a basis that only approximates the kernel.
    pub fn qualified(&self, status: Status) -> Status {
        if status == Status::Optimal && !self.basis.is_exact() {
            Status::OptimalInBasis
        } else {
            status
        }
    }

    pub(crate) fn outside(&self, factor: &Factor) -> Result<Outside> {
        let stranger = Stranger::new(&self.settings.kernel, &self.points, &self.basis)?;
        let base = self.settings.penalty.base;
        Ok(Outside::new(self.basis.coordinates(), factor, base, stranger.as_ref()))
    }

    pub(super) fn groups(&self) -> &[usize] {
        &self.compared.groups
    }
}

/// The chosen items as a kernel sees them, keyed by their indices.
pub(crate) fn points_of(
    items: &Items,
    chosen: &[usize],
    preparation: &Preparation,
) -> Result<Points> {
    Ok(Points::keyed(preparation.apply(&items.select(chosen))?, chosen.to_vec())?)
}

fn rows_of(factor: &Factor) -> Vec<Vec<f64>> {
    factor.users().row_iter().map(|row| row.iter().copied().collect()).collect()
}
