//! Orthonormal coordinates for the span of the representers.

use nalgebra::{DMatrix, DVector};

use super::{ClassicalError, Functionals};
use crate::kernel::{Basis, BasisKind, BasisOptions, Gram, Kernel, KernelError, Points};
use crate::linalg::{mirror_lower, solve_lower, solve_lower_transposed, view_mut};

/// The pivoted Cholesky factor `Z Zᵀ = H` of the representers' Gram matrix.
///
/// The function with coordinates `β` has the norm `‖β‖`, and the observations `Zβ`.
pub(super) struct Span {
    pub coordinates: DMatrix<f64>,
    /// A positive size for each functional, against which its rounding is judged.
    pub magnitudes: DVector<f64>,
    pub pivots: Pivots,
}

/// Independent functionals that span the rest, and the Cholesky factor of their Gram matrix.
#[derive(Debug, Clone)]
pub(super) struct Pivots {
    pub rows: Vec<usize>,
    pub factor: DMatrix<f64>,
}

impl Span {
    pub fn new(kernel: &Kernel, functionals: &Functionals) -> Result<Self, ClassicalError> {
        let count = functionals.len();
        KernelError::check_entries("basis", (count, count), Basis::MAX_COORDINATES)?;
        let magnitudes =
            functionals.magnitudes(kernel)?.map(|size| if size > 0.0 { size } else { 1.0 });
        // In units of their magnitudes, values and derivatives meet the same cutoff.
        let mut gram = functionals.lower_gram(kernel)?;
        for (mut column, own) in gram.column_iter_mut().zip(&magnitudes) {
            column.zip_apply(&magnitudes, |entry, other| *entry = *entry / own / other);
        }
        mirror_lower(&mut gram);
        let options =
            BasisOptions { kind: BasisKind::Cholesky, center: false, max_rank: Some(count) };
        let keys = Points::new(DMatrix::zeros(count, 0))?;
        let basis = Basis::new(&Kernel::Precomputed(Gram::unchecked(gram)), &keys, options)?;
        let rows = basis.pivots().unwrap_or_default().to_vec();
        let mut coordinates = basis.into_coordinates();
        coordinates
            .column_iter_mut()
            .for_each(|mut column| column.component_mul_assign(&magnitudes));
        let factor = coordinates.select_rows(&rows);
        Ok(Self { coordinates, magnitudes, pivots: Pivots { rows, factor } })
    }

    /// The coefficient of each representer in the function with these coordinates.
    pub fn coefficients(&self, coordinates: &[f64]) -> DVector<f64> {
        let mut solved = DMatrix::from_column_slice(coordinates.len(), 1, coordinates);
        solve_lower_transposed(&self.pivots.factor, view_mut(&mut solved));
        let mut coefficients = DVector::zeros(self.magnitudes.len());
        self.pivots.rows.iter().zip(&solved).for_each(|(&row, &value)| coefficients[row] = value);
        coefficients
    }
}

impl Pivots {
    /// The coordinates of the smallest function that has the observations in each column.
    pub fn coordinates(&self, observations: &DMatrix<f64>) -> DMatrix<f64> {
        let mut solved = observations.select_rows(&self.rows);
        solve_lower(&self.factor, view_mut(&mut solved));
        solved
    }
}
