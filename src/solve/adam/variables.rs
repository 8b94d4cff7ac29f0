//! The variables of each form, and the linear maps from them to `B` and `u`.

use std::borrow::Cow;

use faer::MatRef;
use nalgebra::DMatrix;
use rand::Rng;
use rand_distr::StandardNormal;

use super::AdamForm;
use crate::linalg::{NoConvergence, product, pseudo_inverse, view};
use crate::problem::{Problem, ProblemError};

/// A factor and ideal points, or a gradient with respect to them.
#[derive(Debug, Clone)]
pub(super) struct Parameters {
    /// `B` (r × k), or `L` (items × k).
    pub map: DMatrix<f64>,
    /// One column for each free user: `u` (r), or `b` (items).
    pub ideal_points: DMatrix<f64>,
}

impl Parameters {
    /// The objective of `B` and `u`, without the decomposition that a `Factor` costs.
    pub fn objective(&self, problem: &Problem) -> Result<f64, ProblemError> {
        let placed = problem.points().ncols();
        let mut points =
            problem.points().clone().resize_horizontally(problem.comparisons().nodes(), 0.0);
        points.columns_range_mut(placed..).copy_from(&self.ideal_points);
        problem.objective_at(&self.map, &product(view(&self.map).transpose(), view(&points)))
    }
}

/// How variables become a model.
pub(super) enum Variables<'a> {
    Coordinates,
    /// With the items as the rows of `Z`, so that `G = Z Zᵀ`: `B = Zᵀ G† L = Z† L`, and `u = Zᵀ b`.
    Gram {
        coordinates: MatRef<'a, f64>,
        inverse: DMatrix<f64>,
    },
}

impl<'a> Variables<'a> {
    pub fn new(problem: &'a Problem, form: AdamForm) -> Result<Self, NoConvergence> {
        let coordinates =
            view(problem.points()).subcols(0, problem.comparisons().items()).transpose();
        Ok(match form {
            AdamForm::Coordinates => Self::Coordinates,
            AdamForm::Gram => Self::Gram { coordinates, inverse: pseudo_inverse(coordinates)? },
        })
    }

    pub fn standard_normal(
        &self,
        problem: &Problem,
        rank: usize,
        random: &mut impl Rng,
    ) -> Parameters {
        let height = match self {
            Self::Coordinates => problem.dimension(),
            Self::Gram { coordinates, .. } => coordinates.nrows(),
        };
        let mut draw =
            |width| DMatrix::from_fn(height, width, |_, _| random.sample(StandardNormal));
        Parameters { map: draw(rank), ideal_points: draw(problem.free_users()) }
    }

    /// `B` and `u`.
    pub fn model<'p>(&self, variables: &'p Parameters) -> Cow<'p, Parameters> {
        match self {
            Self::Coordinates => Cow::Borrowed(variables),
            Self::Gram { coordinates, inverse } => Cow::Owned(Parameters {
                map: product(view(inverse), view(&variables.map)),
                ideal_points: product(coordinates.transpose(), view(&variables.ideal_points)),
            }),
        }
    }

    /// The gradient in the variables, from the gradient in `B` and `u`.
    pub fn pull_back<'p>(&self, gradient: &'p Parameters) -> Cow<'p, Parameters> {
        match self {
            Self::Coordinates => Cow::Borrowed(gradient),
            Self::Gram { coordinates, inverse } => Cow::Owned(Parameters {
                map: product(view(inverse).transpose(), view(&gradient.map)),
                ideal_points: product(*coordinates, view(&gradient.ideal_points)),
            }),
        }
    }
}
