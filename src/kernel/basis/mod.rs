//! Orthonormal coordinates for the span of a set of items.

mod cholesky;
mod eigen;
mod linear;
mod options;

use nalgebra::{DMatrix, DVector};

use options::Method;
pub use options::{BasisKind, BasisOptions};

use super::points::{squared_row_norms, subtract_from_rows};
use super::{Expansion, Kernel, KernelError, Points};
use crate::linalg::{product, solve_lower, solve_lower_transposed, view, view_mut};

/// Eigenvalues and pivots below this share of the largest are rounding error.
const ROUNDING: f64 = 1e-13;

/// Coordinates `z` whose inner products are the kernel's, after centring if that is asked for.
///
/// Duplicate and dependent items lower the rank and need no other care.
#[derive(Debug, Clone)]
pub struct Basis {
    kernel: Kernel,
    /// What is subtracted from all features first; empty if nothing is.
    origin: Vec<f64>,
    /// The training items, measured from the origin.
    points: Points,
    span: Span,
}

/// New items in a [`Basis`].
#[derive(Debug, Clone, PartialEq)]
pub struct Projection {
    /// The part of each item inside the span, one to a row.
    pub coordinates: DMatrix<f64>,
    /// The norm of the part outside it; exactly zero where that is rounding error.
    pub novelty: DVector<f64>,
}

/// What each construction yields: `z(x) = map(x) − shift`.
#[derive(Debug, Clone)]
struct Span {
    coordinates: DMatrix<f64>,
    map: Map,
    shift: Vec<f64>,
    /// A squared novelty up to this is rounding error.
    noise: f64,
    /// The sum of the training items' squared novelties; zero if the span holds them.
    left_out: f64,
}

#[derive(Debug, Clone)]
enum Map {
    /// `scale · Vᵀx`, where `V` has orthonormal columns or is the identity.
    Linear { scale: f64, directions: Option<DMatrix<f64>> },
    /// `Wᵀ k(S, x)` over all items `S`. `mean_norm` is `‖μ‖²`, if they are centred on their mean `μ`.
    Eigen { weights: DMatrix<f64>, mean_norm: Option<f64> },
    /// `C⁻¹ k(P, x)`, where `C Cᵀ` is the Gram matrix of the pivots `P`.
    Cholesky { pivots: Vec<usize>, factor: DMatrix<f64> },
}

impl Basis {
    /// A basis for the span of `points`. The same input always gives the same basis.
    pub fn new(
        kernel: &Kernel,
        points: &Points,
        options: BasisOptions,
    ) -> Result<Self, KernelError> {
        kernel.validate()?;
        let method = options.method(kernel, points)?;
        let moves = options.center && centring_absorbs_translation(kernel);
        let origin = if moves { points.mean() } else { Vec::new() };
        let points = points.relative_to(&origin)?.into_owned();
        let span = match method {
            Method::Features { scale } => linear::features(&points, scale),
            Method::Singular { scale, rank } => {
                linear::singular(&points, scale, options.center, rank)?
            }
            Method::Eigen { rank } => eigen::span(kernel.gram(&points)?, options.center, rank)?,
            Method::Cholesky { rank } => cholesky::span(kernel, &points, options.center, rank)?,
        };
        Ok(Self { kernel: kernel.clone(), origin, points, span })
    }

    /// The training items' coordinates: a row for each, and [`Basis::rank`] columns.
    pub fn coordinates(&self) -> &DMatrix<f64> {
        &self.span.coordinates
    }

    /// [`Basis::coordinates`], without a copy.
    pub fn into_coordinates(self) -> DMatrix<f64> {
        self.span.coordinates
    }

    /// For a Cholesky basis, the items that were orthogonalised, in order. Their rows of the
    /// uncentred coordinates form a lower triangle.
    pub fn pivots(&self) -> Option<&[usize]> {
        match &self.span.map {
            Map::Cholesky { pivots, .. } => Some(pivots),
            _ => None,
        }
    }

    /// The number of coordinates, which may be zero.
    pub fn rank(&self) -> usize {
        self.span.coordinates.ncols()
    }

    /// Whether the span holds every training item, up to rounding.
    pub fn is_exact(&self) -> bool {
        self.span.left_out == 0.0
    }

    /// The share of the training items' squared norms that lies outside the span, from 0 to 1.
    pub fn residual(&self) -> f64 {
        let Span { left_out, coordinates, .. } = &self.span;
        if self.is_exact() { 0.0 } else { left_out / (left_out + coordinates.norm_squared()) }
    }

    /// The coordinates and novelty of any items.
    pub fn project(&self, points: &Points) -> Result<Projection, KernelError> {
        if self.kernel.uses_features() {
            let expected = self.points.dimension();
            KernelError::check_size("the number of features", expected, points.dimension())?;
        }
        let shape = (points.len(), self.rank());
        KernelError::check_entries("table of coordinates", shape, Kernel::MAX_ENTRIES)?;
        let points = points.relative_to(&self.origin)?;
        let norms = self.kernel.diagonal(&points)?;
        let (coordinates, outside, precision) = match &self.span.map {
            Map::Linear { scale, directions } => {
                let (inside, outside) = linear::project(&points, *scale, directions.as_ref());
                (inside, outside, ROUNDING * ROUNDING)
            }
            Map::Eigen { weights, mean_norm } => {
                let (mut inside, mut outside) = (DMatrix::zeros(shape.0, shape.1), norms.clone());
                self.kernel.for_each_block(&points, &self.points, |first, block| {
                    let mapped = product(view(&block), view(weights));
                    inside.rows_mut(first, block.nrows()).copy_from(&mapped);
                    if let Some(mean_norm) = mean_norm {
                        // ‖x − μ‖² = k(x, x) − 2 mean k(x, sᵢ) + ‖μ‖².
                        let mut rows = outside.rows_mut(first, block.nrows());
                        rows += (block.column_sum() * (-2.0 / block.ncols() as f64))
                            .add_scalar(*mean_norm);
                    }
                })?;
                subtract_from_rows(&mut inside, &self.span.shift);
                outside -= DVector::from_vec(squared_row_norms(&inside));
                (inside, outside, ROUNDING)
            }
            Map::Cholesky { pivots, factor } => {
                let mut inside = self.kernel.matrix(&points, &self.points.select(pivots))?;
                solve_rows(factor, &mut inside);
                let outside = &norms - DVector::from_vec(squared_row_norms(&inside));
                subtract_from_rows(&mut inside, &self.span.shift);
                (inside, outside, ROUNDING)
            }
        };
        // Four times the cutoff leaves room for the rounding in the projection itself.
        let novelty = outside.zip_map(&norms, |outside, norm| {
            if outside > 4.0 * (self.span.noise + precision * norm) { outside.sqrt() } else { 0.0 }
        });
        Ok(Projection { coordinates, novelty })
    }

    /// The functions `x ↦ z(x)ᵀ directions`, one for each column, in a form that needs no basis.
    ///
    /// # Panics
    /// If `directions` does not have [`Basis::rank`] rows, as a matrix product does.
    pub fn expand(&self, directions: &DMatrix<f64>) -> Expansion {
        assert_eq!(directions.nrows(), self.rank(), "a direction has one entry per coordinate");
        let (centres, coefficients) = match &self.span.map {
            Map::Linear { scale, directions: None } => (None, directions * *scale),
            Map::Linear { scale, directions: Some(axes) } => {
                (None, product(view(axes), view(directions)) * *scale)
            }
            Map::Eigen { weights, .. } => {
                (Some((0..self.points.len()).collect()), product(view(weights), view(directions)))
            }
            Map::Cholesky { pivots, factor } => {
                let mut solved = directions.clone();
                solve_lower_transposed(factor, view_mut(&mut solved));
                (Some(pivots.clone()), solved)
            }
        };
        let shift = DVector::from_column_slice(&self.span.shift);
        let intercepts = directions.column_iter().map(|column| -column.dot(&shift)).collect();
        Expansion { origin: self.origin.clone(), centres, coefficients, intercepts }
    }

    /// The inverse of [`Basis::expand`]: the coordinates of each function's projection onto the
    /// span, one to a column. The intercepts play no part.
    pub fn coordinates_of(&self, expansion: &Expansion) -> Result<DMatrix<f64>, KernelError> {
        expansion.check(&self.points)?;
        let coefficients = view(&expansion.coefficients);
        match (&self.span.map, &expansion.centres) {
            (Map::Linear { scale, directions: None }, None) => Ok(&expansion.coefficients / *scale),
            (Map::Linear { scale, directions: Some(axes) }, None) => {
                Ok(product(view(axes).transpose(), coefficients) / *scale)
            }
            (_, Some(centres)) => {
                let shape = (centres.len(), self.rank());
                KernelError::check_entries("table of coordinates", shape, Kernel::MAX_ENTRIES)?;
                let centred = self.span.coordinates.select_rows(centres);
                let shift = DVector::from_column_slice(&self.span.shift);
                Ok(product(view(&centred).transpose(), coefficients)
                    + shift * expansion.coefficients.row_sum())
            }
            (_, None) => Err(KernelError::ForeignExpansion),
        }
    }
}

/// Whether there is a linear term, and moving all items together changes nothing once they are
/// centred. Moving them first then keeps a large offset from drowning the rest.
fn centring_absorbs_translation(kernel: &Kernel) -> bool {
    kernel.has_term(|term| matches!(term, Kernel::Linear))
        && !kernel.has_term(|term| {
            matches!(term, Kernel::Polynomial { .. } | Kernel::Circular | Kernel::Custom(_))
        })
}

/// Replaces each row `v` by `factor⁻¹ v`, for a lower triangular factor.
fn solve_rows(factor: &DMatrix<f64>, rows: &mut DMatrix<f64>) {
    solve_lower(factor, view_mut(rows).transpose_mut());
}
