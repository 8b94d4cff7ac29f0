//! Kernel matrices, filled in tiles that stay in cache.

use nalgebra::{DMatrix, DVector};

use super::pairs::{Distances, Tile};
use super::points::squared_row_norms;
use super::radial::Radial;
use super::{Kernel, KernelError, Points};
use crate::linalg::{column, map_parts, mirror_lower, parts_for, sum, vectorised};

const TILE_ROWS: usize = 256;
const TILE_COLUMNS: usize = 96;

/// An exponential costs about as much as this many multiply-adds of a matrix product.
const WORK_PER_VALUE: usize = 32;

impl Kernel {
    /// The most entries that [`Kernel::matrix`] and [`Kernel::gram`] allocate: 2 GiB.
    pub const MAX_ENTRIES: usize = 1 << 28;

    /// `k(xᵢ, yⱼ)`, with a row for each item of `left` and a column for each of `right`.
    pub fn matrix(&self, left: &Points, right: &Points) -> Result<DMatrix<f64>, KernelError> {
        Evaluation::new(self, left, right)?.matrix(false)
    }

    /// `k(xᵢ, xⱼ)`, exactly symmetric.
    pub fn gram(&self, points: &Points) -> Result<DMatrix<f64>, KernelError> {
        let mut gram = self.lower_gram(points)?;
        mirror_lower(&mut gram);
        Ok(gram)
    }

    /// A matrix whose lower triangle is that of [`Kernel::gram`].
    pub(crate) fn lower_gram(&self, points: &Points) -> Result<DMatrix<f64>, KernelError> {
        Evaluation::new(self, points, points)?.matrix(true)
    }

    /// `k(xᵢ, xᵢ)`.
    pub fn diagonal(&self, points: &Points) -> Result<DVector<f64>, KernelError> {
        self.check(points)?;
        let norms = squared_row_norms(points.features());
        let mut diagonal = DVector::<f64>::zeros(points.len());
        for (factor, term) in self.terms() {
            for (item, (&norm, &key)) in norms.iter().zip(points.keys()).enumerate() {
                diagonal[item] += factor
                    * match term {
                        Self::Linear => norm,
                        Self::Polynomial { degree, offset } => (norm + offset).powi(*degree as i32),
                        Self::Circular => norm + norm * norm,
                        Self::Precomputed(gram) => gram.matrix()[(key, key)],
                        Self::Custom(function) => {
                            let x = points.features().row(item).transpose();
                            function.evaluate(x.as_slice(), x.as_slice())
                        }
                        _ => 1.0,
                    };
            }
        }
        if diagonal.sum().is_finite() { Ok(diagonal) } else { Err(KernelError::Overflow) }
    }

    /// Hands `task` the matrix against `centres` for one run of `points` after another, with the
    /// index of the run's first item, so that memory does not grow with their number.
    pub(crate) fn for_each_block(
        &self,
        points: &Points,
        centres: &Points,
        mut task: impl FnMut(usize, DMatrix<f64>),
    ) -> Result<(), KernelError> {
        for (first, block) in points.blocks_against(centres.len()) {
            task(first, self.matrix(&block, centres)?);
        }
        Ok(())
    }

    fn check(&self, points: &Points) -> Result<(), KernelError> {
        self.validate()?;
        self.terms().into_iter().try_for_each(|(_, term)| match term {
            Self::Precomputed(gram) => gram.check_keys(points.keys()),
            _ => Ok(()),
        })
    }
}

/// A kernel and two sets of points, with what its terms need of them.
struct Evaluation<'a> {
    terms: Vec<(f64, &'a Kernel)>,
    left: &'a Points,
    right: &'a Points,
    distances: Option<Distances<'a>>,
    /// The squared norms of both sides, if a term takes inner products.
    norms: Option<[Vec<f64>; 2]>,
    /// Both sides with one item to a column, if a term is custom.
    transposed: Option<[DMatrix<f64>; 2]>,
}

impl<'a> Evaluation<'a> {
    fn new(kernel: &'a Kernel, left: &'a Points, right: &'a Points) -> Result<Self, KernelError> {
        kernel.check(left)?;
        kernel.check(right)?;
        if kernel.uses_features() {
            KernelError::check_size("the number of features", right.dimension(), left.dimension())?;
        }
        let shape = (left.len(), right.len());
        KernelError::check_entries("kernel matrix", shape, Kernel::MAX_ENTRIES)?;
        let multiplies = kernel.has_term(|term| {
            matches!(term, Kernel::Linear | Kernel::Polynomial { .. } | Kernel::Circular)
        });
        let is_radial = kernel.has_term(|term| Radial::of(term).is_some());
        let is_custom = kernel.has_term(|term| matches!(term, Kernel::Custom(_)));
        let sides = [left.features(), right.features()];
        Ok(Self {
            terms: kernel.terms(),
            left,
            right,
            distances: is_radial.then(|| Distances::new(left, right)),
            norms: multiplies.then(|| sides.map(squared_row_norms)),
            transposed: is_custom.then(|| sides.map(DMatrix::transpose)),
        })
    }

    fn matrix(&self, lower_only: bool) -> Result<DMatrix<f64>, KernelError> {
        let (rows, columns) = (self.left.len(), self.right.len());
        // Zeroed by the allocator, so that each thread touches its own pages first.
        let mut entries = vec![0.0; rows * columns];
        if !entries.is_empty() {
            let parts = parts_for(entries.len() * (WORK_PER_VALUE + self.left.dimension()));
            let width = columns.div_ceil(parts).min(TILE_COLUMNS);
            // Dealing the panels out in turn shares a triangle evenly too.
            let mut shares: Vec<Vec<_>> = (0..parts).map(|_| Vec::new()).collect();
            for (index, panel) in entries.chunks_mut(rows * width).enumerate() {
                shares[index % parts].push((index * width, panel));
            }
            let finite = map_parts(shares, |panels| {
                vectorised(
                    #[inline(always)]
                    || self.fill(panels, width, lower_only),
                )
            });
            if finite.contains(&false) {
                return Err(KernelError::Overflow);
            }
        }
        Ok(DMatrix::from_vec(rows, columns, entries))
    }

    /// Fills panels of whole columns, each given with its first. Returns whether all is finite.
    #[inline(always)]
    fn fill(&self, panels: Vec<(usize, &mut [f64])>, width: usize, lower_only: bool) -> bool {
        let rows = self.left.len();
        let mut distances = vec![0.0; rows.min(TILE_ROWS) * width];
        let (mut products, mut finite) = (distances.clone(), true);
        for (first, panel) in panels {
            let columns = first..first + panel.len() / rows;
            for top in (if lower_only { first } else { 0 }..rows).step_by(TILE_ROWS) {
                let tile = Tile { rows: top..rows.min(top + TILE_ROWS), columns: columns.clone() };
                if let Some(source) = &self.distances {
                    source.fill(&tile, &mut distances);
                }
                if self.norms.is_some() {
                    tile.products(self.left.features(), self.right.features(), &mut products);
                }
                let height = tile.rows.len();
                for (index, values) in panel.chunks_mut(rows).enumerate() {
                    let values = &mut values[tile.rows.clone()];
                    let (distances, products) =
                        (&distances[index * height..], &products[index * height..]);
                    values.fill(0.0);
                    self.add_terms(top, first + index, distances, products, values);
                    finite &= sum(values).is_finite();
                }
            }
        }
        finite
    }

    /// Adds the kernel between the left items from `top` on and the right item `other`.
    #[inline(always)]
    fn add_terms(
        &self,
        top: usize,
        other: usize,
        distances: &[f64],
        products: &[f64],
        values: &mut [f64],
    ) {
        let (keys, other_key) = (&self.left.keys()[top..], self.right.keys()[other]);
        for &(factor, term) in &self.terms {
            match (term, &self.norms, &self.transposed) {
                (Kernel::Linear, ..) => add(values, factor, products.iter().copied()),
                (&Kernel::Polynomial { degree, offset }, ..) => {
                    add(values, factor, products.iter().map(|p| (p + offset).powi(degree as i32)));
                }
                (Kernel::Circular, Some([left, right]), _) => {
                    let pairs = products.iter().zip(&left[top..]);
                    add(values, factor, pairs.map(|(product, norm)| product + norm * right[other]));
                }
                (Kernel::Identity, ..) => {
                    add(values, factor, keys.iter().map(|&key| f64::from(key == other_key)));
                }
                (Kernel::Precomputed(gram), ..) => {
                    let known = column(gram.matrix(), other_key);
                    add(values, factor, keys.iter().map(|&key| known[key]));
                }
                (Kernel::Custom(function), _, Some([left, right])) => {
                    let value = |item| function.evaluate(column(left, item), column(right, other));
                    add(values, factor, (top..left.ncols()).map(value));
                }
                _ => {
                    if let Some(radial) = Radial::of(term) {
                        radial.add(factor, distances, values);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add(values: &mut [f64], factor: f64, terms: impl Iterator<Item = f64>) {
    for (value, term) in values.iter_mut().zip(terms) {
        *value += factor * term;
    }
}
