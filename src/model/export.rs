//! A linear model as one affine map of the raw features.

use nalgebra::{DMatrix, DVector};

use super::{Model, ModelError};
use crate::Result;
use crate::data::Feature;
use crate::kernel::Expansion;
use crate::linalg::{product, svd, view};

/// `W` and `b` such that the Euclidean (not cosine) distance between `Wx + b` is the metric.
#[derive(Debug, Clone, PartialEq)]
pub struct LinearMap {
    /// What each entry of `x` is: a raw number, whose `fill` stands in when it is missing, or 1 at
    /// the `category` and 0 elsewhere. `shift` and `scale` are already folded into `W` and `b`.
    pub features: Vec<Feature>,
    /// `W` (outputs × features). There are `k` outputs, or one for each feature with a base.
    pub weights: DMatrix<f64>,
    /// `b`.
    pub offset: DVector<f64>,
    /// Each user's id and ideal point, in the space of `Wx + b`.
    pub ideal_points: Vec<(String, DVector<f64>)>,
}

impl Model {
    /// The metric as a map of the raw features, for a vector index or another language.
    ///
    /// # Errors
    /// The kernel is not linear.
    pub fn export(&self) -> Result<LinearMap> {
        let kernel = &self.settings().kernel;
        let Some(factor) = kernel.linear_factor() else {
            return Err(ModelError::NotLinear { kernel: kernel.to_string() }.into());
        };
        let features = self.preparation().features();
        let expansion = self.expansion();
        let mut weights = self.linear_weights(expansion)?.transpose();
        let mut offset = DVector::from_column_slice(expansion.intercepts());
        for (column, origin) in weights.column_iter().zip(expansion.origin()) {
            offset.axpy(-origin, &column, 1.0);
        }
        let base = factor * self.settings().penalty.base;
        if base > 0.0 {
            ModelError::check_room("the exported map", features.len(), features.len())?;
            weights = root_with_base(&weights, base)?;
            offset = DVector::zeros(features.len());
        }
        for (mut column, feature) in weights.column_iter_mut().zip(&features) {
            column /= feature.scale;
            offset.axpy(-feature.shift, &column, 1.0);
        }
        let own = self.users().iter().filter(|id| !self.added_users().contains(id));
        let ids: Vec<&String> = own.chain(self.added_users()).collect();
        let mut ideal_points = Vec::new();
        if !ids.is_empty() {
            let positions = self.positions_of_users(&ids)?;
            let columns = positions.column_iter().map(|position| position.into_owned());
            ideal_points.extend(ids.into_iter().cloned().zip(columns));
        }
        Ok(LinearMap { features, weights, offset, ideal_points })
    }

    /// The weight of each prepared feature (features × k) in an expansion under a linear kernel.
    pub(super) fn linear_weights(&self, expansion: &Expansion) -> Result<DMatrix<f64>> {
        let Some(centres) = expansion.centres() else {
            return Ok(expansion.coefficients().clone());
        };
        let centres = self.points()?.select(centres);
        let centres = centres.relative_to(expansion.origin())?;
        let factor = self.settings().kernel.linear_factor().unwrap_or(1.0);
        Ok(product(view(centres.features()).transpose(), view(expansion.coefficients())) * factor)
    }
}

/// The symmetric root of `ρI + WᵀW`, which is `√ρ I + V (√(ρ + Σ²) − √ρ) Vᵀ` for `W = UΣVᵀ`.
fn root_with_base(weights: &DMatrix<f64>, base: f64) -> Result<DMatrix<f64>> {
    let parts = svd(view(weights))?;
    let mut stretched = parts.right.clone();
    for (mut axis, value) in stretched.column_iter_mut().zip(&parts.values) {
        axis *= value * value / ((base + value * value).sqrt() + base.sqrt());
    }
    let mut root = product(view(&stretched), view(&parts.right).transpose());
    root.set_diagonal(&root.diagonal().add_scalar(base.sqrt()));
    Ok(root)
}
