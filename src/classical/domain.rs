//! Intervals and boxes, and sets of points in them.

use nalgebra::DMatrix;

use super::{ClassicalError, Functionals};
use crate::kernel::KernelError;
use crate::linalg::{symmetric_eigen, view};

/// A closed box. Sides of length zero are allowed, so a face or a single point is one too.
#[derive(Debug, Clone, PartialEq)]
pub struct Domain {
    sides: Vec<(f64, f64)>,
}

impl Domain {
    /// The most quadrature nodes along one axis.
    pub const MAX_NODES: usize = 512;

    /// The box between two corners.
    pub fn new(lower: &[f64], upper: &[f64]) -> Result<Self, ClassicalError> {
        KernelError::check_size("the upper corner's coordinates", lower.len(), upper.len())?;
        let sides: Vec<_> = lower.iter().copied().zip(upper.iter().copied()).collect();
        for (row, &(low, high)) in sides.iter().enumerate() {
            ClassicalError::check_finite("lower bound", row, low)?;
            ClassicalError::check_finite("upper bound", row, high)?;
            if high < low {
                let (what, requirement) = ("upper bound", "at least the lower bound");
                return Err(ClassicalError::BadEntry { what, row, value: high, requirement });
            }
        }
        Ok(Self { sides })
    }

    /// The interval from `low` to `high`.
    pub fn interval(low: f64, high: f64) -> Result<Self, ClassicalError> {
        Self::new(&[low], &[high])
    }

    /// The boundary: the lower and the upper face across each axis along which the box extends.
    pub fn faces(&self) -> Vec<Self> {
        let mut faces = Vec::new();
        for (axis, &(low, high)) in self.sides.iter().enumerate().filter(|(_, s)| s.0 < s.1) {
            for end in [low, high] {
                let mut face = self.clone();
                face.sides[axis] = (end, end);
                faces.push(face);
            }
        }
        faces
    }

    /// The number of points in a grid with `per_axis` of them along each side of positive length.
    pub(super) fn grid_size(&self, per_axis: usize) -> usize {
        let open = self.sides.iter().filter(|(low, high)| low < high);
        open.fold(1, |size, _| per_axis.saturating_mul(size))
    }

    /// The corners of `cells` equal cells along each axis.
    pub(super) fn grid(&self, cells: usize) -> impl Iterator<Item = Vec<f64>> {
        let rule: Vec<_> = (0..=cells).map(|node| (node as f64 / cells as f64, 1.0)).collect();
        self.tensor_rule(&rule).into_iter().map(|(point, _)| point)
    }

    /// Evenly scattered points that no grid contains: steps of `φ⁻ᵃ` along axis `a = 1 … d`, modulo
    /// 1, where `φᵈ⁺¹ = φ + 1`.
    pub(super) fn scattered(&self, count: usize) -> impl Iterator<Item = Vec<f64>> {
        let exponent = 1.0 / (self.sides.len() + 1) as f64;
        let root = (0..64).fold(1.0, |root: f64, _| (1.0 + root).powf(exponent));
        (1..=count).map(move |index| {
            let along = |(&side, axis)| between(side, (index as f64 / root.powi(axis)).fract());
            self.sides.iter().zip(1..).map(along).collect()
        })
    }

    /// Gauss–Legendre nodes and weights, from the eigenpairs of the Legendre recurrence.
    pub(super) fn quadrature(&self, nodes: usize) -> Result<Vec<(Vec<f64>, f64)>, ClassicalError> {
        ClassicalError::check_positive("the number of nodes", nodes as f64)?;
        ClassicalError::check_count("nodes along an axis", nodes, Self::MAX_NODES)?;
        ClassicalError::check_count("nodes", self.grid_size(nodes), Functionals::MAX_POINTS)?;
        let recurrence = DMatrix::from_fn(nodes, nodes, |row, column| {
            let order = row as f64;
            if row == column + 1 { order / (4.0 * order * order - 1.0).sqrt() } else { 0.0 }
        });
        let eigen = symmetric_eigen(view(&recurrence))?;
        let node = |at| ((1.0 - eigen.values[at]) / 2.0, f64::powi(eigen.vectors[(0, at)], 2));
        Ok(self.tensor_rule(&(0..nodes).map(node).collect::<Vec<_>>()))
    }

    /// The product of a rule on `[0, 1]` along every side of positive length.
    fn tensor_rule(&self, rule: &[(f64, f64)]) -> Vec<(Vec<f64>, f64)> {
        let mut product = vec![(Vec::new(), 1.0)];
        for &(low, high) in &self.sides {
            let (rule, length) =
                if low < high { (rule, high - low) } else { (&[(0.0, 1.0)][..], 1.0) };
            let extend = |(point, weight): (Vec<f64>, f64)| {
                rule.iter().map(move |&(share, own)| {
                    ([&point[..], &[between((low, high), share)]].concat(), weight * own * length)
                })
            };
            product = product.into_iter().flat_map(extend).collect();
        }
        product
    }
}

/// The point `share` of the way along a side, exact at both ends.
fn between((low, high): (f64, f64), share: f64) -> f64 {
    if share == 1.0 { high } else { low + share * (high - low) }
}
