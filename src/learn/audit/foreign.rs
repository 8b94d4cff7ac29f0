//! A model trained elsewhere, and its value in the space where it was trained.
//!
//! Restricting it to the span of the compared items would keep its margins, but hide the penalty
//! that it pays outside that span.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::AuditError;
use crate::Result;
use crate::data::{Dataset, Relation};
use crate::kernel::{Basis, BasisOptions, Kernel, Points};
use crate::linalg::{column, product, squared_distance, view};
use crate::model::{Posed, Settings};
use crate::problem::{ComparisonSet, Factor, Problem};

/// What the rows of a [`Foreign`] model's metric stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Space {
    /// The features, after the settings' scaling and before any centring. For the linear kernel.
    Features,
    /// The coordinates that [`basis_coordinates`](super::basis_coordinates) gives.
    Basis,
    /// All the data set's items `xᵢ`, compared or not: `A = Σ aᵢⱼ φ(xᵢ) φ(xⱼ)ᵀ` and `u = Σ bᵢ φ(xᵢ)`
    /// for the kernel's uncentred feature map `φ`.
    Items,
}

/// A metric, without any base `ρI`.
#[derive(Debug, Clone, PartialEq)]
pub enum Metric {
    /// `A` itself, or its coefficients `a`. Its symmetric part counts.
    Matrix(DMatrix<f64>),
    /// `B` with `A = B Bᵀ`, of any number of columns.
    Factor(DMatrix<f64>),
}

/// A model trained elsewhere.
#[derive(Debug, Clone, PartialEq)]
pub struct Foreign {
    /// The space of the metric and the ideal points.
    pub space: Space,
    /// The metric.
    pub metric: Metric,
    /// One row for each of the data set's users, in their order; no rows if there are none.
    pub ideal_points: DMatrix<f64>,
}

/// What a [`Foreign`] model does on a data set.
pub(super) struct Measured {
    pub objective: f64,
    pub loss: f64,
    /// For each comparison, the squared distances of its near and its far pair.
    pub distances: Vec<[f64; 2]>,
    /// Where the compared items sit (items × rank).
    pub positions: DMatrix<f64>,
}

impl Measured {
    pub fn margins(&self) -> impl Iterator<Item = f64> + Clone {
        self.distances.iter().map(|[near, far]| far - near)
    }
}

impl Foreign {
    pub(super) fn measure(
        &self,
        dataset: &Dataset,
        settings: &Settings,
        posed: &Posed,
    ) -> Result<Measured> {
        let mut coordinates = self.coordinates(dataset, settings, posed)?;
        let (metric, mut ideal_points) = self.in_coordinates(&coordinates, dataset.users.len())?;
        if settings.basis.center {
            let mean = coordinates.select_rows(posed.compared_items()).row_mean();
            for rows in [&mut coordinates, &mut ideal_points] {
                rows.column_iter_mut()
                    .zip(&mean)
                    .for_each(|(mut axis, mean)| axis.add_scalar_mut(-mean));
            }
        }
        let factor = match metric {
            Metric::Matrix(matrix) => Factor::from_metric(&matrix, &ideal_points)?,
            Metric::Factor(map) => Factor::from_map(map, &ideal_points)?,
        };

        let set = ComparisonSet::new(dataset.items.len(), &dataset.comparisons)?;
        // As in the problem that is solved, a user without comparisons costs nothing.
        let mut charged = DMatrix::zeros(set.users(), factor.rank());
        for anchors in set.rows().chunk_by(|left, right| left.near[0] == right.near[0]) {
            if let Some(user) = (anchors[0].near[0] as usize).checked_sub(set.items()) {
                charged.set_row(user, &factor.users().row(user));
            }
        }
        let problem = Problem::new(&coordinates, set, settings.loss, settings.penalty)?;
        let charged = Factor::new(factor.map().clone(), charged)?;
        let positions = product(view(factor.map()).transpose(), view(problem.points()));
        Ok(Measured {
            objective: problem.objective(&charged)?,
            loss: settings.loss.mean(&problem.margins(&charged)?, problem.comparisons().weights()),
            distances: distances(dataset, &problem, &positions, &factor.users().transpose()),
            positions: positions.select_columns(posed.compared_items()).transpose(),
        })
    }

    /// Every item in orthonormal coordinates of the model's space.
    fn coordinates(
        &self,
        dataset: &Dataset,
        settings: &Settings,
        posed: &Posed,
    ) -> Result<DMatrix<f64>> {
        let points = all_points(dataset, posed)?;
        match (self.space, &settings.kernel) {
            (Space::Features, Kernel::Linear) => Ok(points.features().clone()),
            (Space::Features, kernel) => {
                Err(AuditError::NotLinear { kernel: kernel.to_string() }.into())
            }
            (Space::Basis, _) => Ok(posed.basis().project(&points)?.coordinates),
            (Space::Items, kernel) => {
                let options = BasisOptions { center: false, ..BasisOptions::default() };
                let basis = Basis::new(kernel, &points, options)?;
                if !basis.is_exact() {
                    return Err(AuditError::TooManyItems { items: points.len() }.into());
                }
                Ok(basis.coordinates().clone())
            }
        }
    }

    /// Checks the shapes, and turns coefficients over the items `Z` into `Zᵀ a Z` and `Zᵀ b`.
    fn in_coordinates(
        &self,
        coordinates: &DMatrix<f64>,
        users: usize,
    ) -> Result<(Metric, DMatrix<f64>), AuditError> {
        let (each, size) = match self.space {
            Space::Features => ("feature", coordinates.ncols()),
            Space::Basis => ("coordinate of the basis", coordinates.ncols()),
            Space::Items => ("item", coordinates.nrows()),
        };
        let check = |what, each, expected, found| {
            if expected == found {
                Ok(())
            } else {
                Err(AuditError::Shape { what, each, expected, found })
            }
        };
        match &self.metric {
            Metric::Matrix(matrix) => {
                check("rows of the metric", each, size, matrix.nrows())?;
                check("columns of the metric", each, size, matrix.ncols())?;
            }
            Metric::Factor(map) => check("rows of the factor", each, size, map.nrows())?,
        }
        check("ideal points", "user", users, self.ideal_points.nrows())?;
        let ideal_points =
            if users == 0 { DMatrix::zeros(0, size) } else { self.ideal_points.clone() };
        check("entries of an ideal point", each, size, ideal_points.ncols())?;
        if self.space != Space::Items {
            return Ok((self.metric.clone(), ideal_points));
        }
        let items = view(coordinates);
        let metric = match &self.metric {
            Metric::Matrix(matrix) => {
                Metric::Matrix(product(items.transpose(), view(&product(view(matrix), items))))
            }
            Metric::Factor(map) => Metric::Factor(product(items.transpose(), view(map))),
        };
        Ok((metric, product(view(&ideal_points), items)))
    }
}

/// Every item's prepared features, compared or not.
pub(super) fn all_points(dataset: &Dataset, posed: &Posed) -> Result<Points> {
    Ok(Points::new(posed.preparation().apply(&dataset.items)?)?)
}

/// The squared distances in each comparison, with the items' and the users' positions as columns.
fn distances(
    dataset: &Dataset,
    problem: &Problem,
    items: &DMatrix<f64>,
    users: &DMatrix<f64>,
) -> Vec<[f64; 2]> {
    let (base, plain) = (problem.penalty().base, problem.points());
    let between = |[x, y]: [usize; 2]| {
        let learned = squared_distance(column(items, x), column(items, y));
        if base > 0.0 {
            learned + base * squared_distance(column(plain, x), column(plain, y))
        } else {
            learned
        }
    };
    let of = |relation| match relation {
        Relation::Triplet { anchor, near, far } => [[anchor, near], [anchor, far]].map(between),
        Relation::Quadruplet { near, far } => [near, far].map(between),
        Relation::Preference { user, winner, loser } => {
            [winner, loser].map(|item| squared_distance(column(users, user), column(items, item)))
        }
    };
    dataset.comparisons.iter().map(|comparison| of(comparison.relation)).collect()
}
