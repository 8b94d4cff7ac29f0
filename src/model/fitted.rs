//! What a model holds, and what it rebuilds on first use.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::outside::Outside;
use super::posed::points_of;
use super::proof::Proof;
use super::{ModelError, Settings, Tuning};
use crate::Result;
use crate::data::{Items, Preparation};
use crate::kernel::{Basis, Expansion, Points};
use crate::problem::{Certificate, Factor};
use crate::solve::{Solver, Status};

/// A learned metric and ideal points, with the evidence for them.
///
/// Methods that take items accept old and new ones alike. An item is recognised by its id, or by
/// identical features where there are no ids. A known id needs no features.
#[derive(Debug, Clone)]
pub struct Model {
    pub(super) contents: Contents,
    seconds: f64,
    rebuilt: Arc<Rebuilt>,
}

/// Exactly what the file holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    pub settings: Settings,
    pub spectrum: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis_residual: Option<f64>,
    pub outside: Outside,
    pub users: Users,
    pub added_users: Users,
    pub tuning: Option<Tuning>,
    pub preparation: Preparation,
    pub items: Items,
    pub compared: Compared,
    pub expansion: Expansion,
    pub proof: Proof,
}

/// Three lists of one length, about the compared items.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Compared {
    /// Indices among all items, increasing.
    pub items: Vec<usize>,
    pub counts: Vec<usize>,
    pub groups: Vec<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Users {
    pub ids: Vec<String>,
    /// `Lᵀu` for each.
    pub positions: Vec<Vec<f64>>,
}

/// A fitted model and a reloaded one both start with this empty, so they predict the same bits.
#[derive(Debug, Default)]
struct Rebuilt {
    points: OnceLock<Points>,
    positions: OnceLock<DMatrix<f64>>,
    basis: OnceLock<Basis>,
}

fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => build().map(|value| cell.get_or_init(|| value)),
    }
}

impl Model {
    pub(super) fn new(contents: Contents, seconds: f64) -> Self {
        Self { contents, seconds, rebuilt: Arc::default() }
    }

    /// The same model, with the record of how its settings were chosen.
    pub fn with_tuning(mut self, tuning: impl Into<Option<Tuning>>) -> Self {
        self.contents.tuning = tuning.into();
        self
    }

    /// Every item that was given to the fit, compared or not.
    pub fn items(&self) -> &Items {
        &self.contents.items
    }

    /// The indices among [`items`](Self::items) of those that were compared, in increasing order.
    pub fn compared_items(&self) -> &[usize] {
        &self.contents.compared.items
    }

    /// The users whose preferences were fitted.
    pub fn users(&self) -> &[String] {
        &self.contents.users.ids
    }

    /// The users from [`fit_user`](Self::fit_user), whom the certificate does not cover.
    pub fn added_users(&self) -> &[String] {
        &self.contents.added_users.ids
    }

    /// Whether this user has an ideal point of their own. Any other gets the mean one.
    pub fn knows_user(&self, user: &str) -> bool {
        self.users().iter().chain(self.added_users()).any(|known| known == user)
    }

    /// The settings that reproduce the fit.
    pub fn settings(&self) -> &Settings {
        &self.contents.settings
    }

    /// How raw features are filled in, scaled and coded.
    pub fn preparation(&self) -> &Preparation {
        &self.contents.preparation
    }

    /// The objective, and the bound on every other model's.
    pub fn certificate(&self) -> Certificate {
        self.contents.proof.certificate
    }

    /// What is proven, or else why the solver stopped.
    pub fn status(&self) -> Status {
        self.contents.proof.status
    }

    /// The gap that [`Status::Optimal`] stands for.
    pub fn tolerance(&self) -> f64 {
        self.contents.proof.tolerance
    }

    /// The solver that found the model.
    pub fn solver(&self) -> Solver {
        self.contents.proof.solver
    }

    /// The solver's time. It is zero after loading: a file depends only on data, settings and seed.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What cross-validation tried, if it ran.
    pub fn tuning(&self) -> Option<&Tuning> {
        self.contents.tuning.as_ref()
    }

    /// `k`, the rank of `A`.
    pub fn metric_rank(&self) -> usize {
        self.contents.spectrum.len()
    }

    /// The positive eigenvalues of `A`, largest first.
    pub fn spectrum(&self) -> DVector<f64> {
        DVector::from_column_slice(&self.contents.spectrum)
    }

    /// `c`, the weight of an item's part outside the span of the compared items.
    pub fn outside_weight(&self) -> f64 {
        self.contents.outside.weight
    }

    /// The share of the compared items' squared norms that the basis leaves out; 0 if it is exact.
    pub fn basis_residual(&self) -> f64 {
        self.contents.basis_residual.unwrap_or(0.0)
    }

    /// What a reader of the results should be told, as sentences.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.metric_rank() == 0 {
            let effect = if self.settings().penalty.base > 0.0 {
                "the metric is the base alone, which is plain distance"
            } else {
                "every comparison is predicted as a tie"
            };
            let cause = if self.status().is_solved() {
                "the penalties outweigh all that the features explain"
            } else {
                "the solver stopped before it learned anything"
            };
            notes.push(format!("A = 0: {cause}, so {effect}"));
        }
        let groups = self.contents.compared.groups.iter().max().map_or(0, |last| last + 1);
        if groups > 1 {
            notes.push(format!(
                "the items fall into {groups} groups that no comparison links; only the features and the penalties place one group against another"
            ));
        }
        if let Some(share) = self.contents.basis_residual {
            notes.push(format!(
                "the basis approximates the kernel, with a residual of {share:.1e} of its trace; the proof holds within the basis"
            ));
        }
        notes
    }

    /// The map `x ↦ Lᵀz(x)`, as `k` kernel expansions over [`points`](Self::points).
    ///
    /// With its coefficients `C`, the metric's own are `C Cᵀ`.
    pub fn expansion(&self) -> &Expansion {
        &self.contents.expansion
    }

    /// Each user's ideal point `u`, as the kernel expansion of `x ↦ u·z(x)`.
    ///
    /// # Errors
    /// The basis cannot be rebuilt.
    pub fn ideal_point_expansion(&self) -> Result<Expansion> {
        Ok(self.basis()?.expand(&self.factor()?.ideal_points().transpose()))
    }

    /// The compared items' prepared features, keyed by their indices among [`items`](Self::items).
    ///
    /// # Errors
    /// The stored items do not fit the stored preparation.
    pub fn points(&self) -> Result<&Points> {
        let build = || points_of(self.items(), self.compared_items(), self.preparation());
        get_or_build(&self.rebuilt.points, build)
    }

    /// The basis in which [`factor`](Self::factor) and [`metric`](Self::metric) are written.
    ///
    /// # Errors
    /// The kernel fails on the stored items.
    pub fn basis(&self) -> Result<&Basis> {
        let Settings { kernel, basis, .. } = self.settings();
        get_or_build(&self.rebuilt.basis, || Ok(Basis::new(kernel, self.points()?, *basis)?))
    }

    /// `L`, and through it the ideal points in the coordinates of [`basis`](Self::basis).
    ///
    /// # Errors
    /// The basis cannot be rebuilt.
    pub fn factor(&self) -> Result<Factor> {
        let map = self.basis()?.coordinates_of(self.expansion())?;
        Ok(Factor::new(map, self.user_positions())?)
    }

    /// `A` (r × r), without the base. Under the linear kernel with no more features than compared
    /// items, its rows and columns are the prepared features.
    ///
    /// # Errors
    /// The basis cannot be rebuilt.
    pub fn metric(&self) -> Result<DMatrix<f64>> {
        Ok(self.factor()?.metric())
    }

    /// `Lᵀz` for any points (n × k).
    pub(super) fn evaluate(&self, at: &Points) -> Result<DMatrix<f64>> {
        let positions = self.expansion().evaluate(&self.settings().kernel, self.points()?, at)?;
        if positions.shape() != (at.len(), self.metric_rank()) {
            let reason = "the expansion and the spectrum differ in rank".into();
            return Err(ModelError::Damaged { reason }.into());
        }
        Ok(positions)
    }

    /// `Lᵀz` for the compared items (m × k).
    pub(super) fn compared_positions(&self) -> Result<&DMatrix<f64>> {
        get_or_build(&self.rebuilt.positions, || self.evaluate(self.points()?))
    }

    /// `Lᵀu` for the fitted users (users × k).
    pub(super) fn user_positions(&self) -> DMatrix<f64> {
        let positions = &self.contents.users.positions;
        DMatrix::from_fn(positions.len(), self.metric_rank(), |user, axis| positions[user][axis])
    }

    pub(super) fn mean_user_position(&self) -> Result<DVector<f64>> {
        if self.users().is_empty() {
            return Err(ModelError::NoIdealPoint.into());
        }
        Ok(self.user_positions().row_mean_tr())
    }

    /// `Lᵀu` for each id, as columns. An added user goes before a fitted one, and then the mean.
    pub(super) fn positions_of_users(&self, ids: &[impl AsRef<str>]) -> Result<DMatrix<f64>> {
        let mean = self.mean_user_position()?;
        let Contents { users, added_users, .. } = &self.contents;
        let known: HashMap<&str, &[f64]> = [users, added_users]
            .into_iter()
            .flat_map(|users| users.ids.iter().zip(&users.positions))
            .map(|(id, position)| (id.as_str(), position.as_slice()))
            .collect();
        let position = |id: &str| known.get(id).copied().unwrap_or(mean.as_slice());
        let entries = ids.iter().flat_map(|id| position(id.as_ref())).copied();
        Ok(DMatrix::from_iterator(mean.len(), ids.len(), entries))
    }
}
