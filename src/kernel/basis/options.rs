//! Which basis to build, within which limits.

use serde::{Deserialize, Serialize};

use super::Basis;
use crate::kernel::{Kernel, KernelError, Points};

/// How the span is given coordinates. Exact bases differ by a rotation, and give the same optimum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BasisKind {
    /// The features themselves where the kernel is linear and they are no more than the items;
    /// otherwise `Eigen`, or `Cholesky` for many items or a bounded rank.
    #[default]
    Auto,
    /// The eigenvectors of the Gram matrix, largest eigenvalue first.
    Eigen,
    /// Gram–Schmidt, as a pivoted Cholesky factorisation that never forms the Gram matrix.
    Cholesky,
}

/// The choices that define a [`Basis`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BasisOptions {
    /// The construction.
    pub kind: BasisKind,
    /// Whether the items' mean in the kernel's space becomes the origin.
    pub center: bool,
    /// The most coordinates to keep. `None` keeps all, up to [`Basis::MANY_ITEMS`] items.
    pub max_rank: Option<usize>,
}

impl Default for BasisOptions {
    fn default() -> Self {
        Self { kind: BasisKind::Auto, center: true, max_rank: None }
    }
}

impl Basis {
    /// Past this many items, the rank is bounded by [`Basis::DEFAULT_RANK`].
    pub const MANY_ITEMS: usize = 4096;
    /// The rank for many items, unless another is asked for.
    pub const DEFAULT_RANK: usize = 1000;
    /// The most items for an eigenbasis, and for a kernel with an identity term.
    pub const MAX_FULL_RANK: usize = 6000;
    /// The most entries, items times rank, of a Cholesky basis: 1 GiB.
    pub const MAX_COORDINATES: usize = 1 << 27;
}

/// A construction, with the most coordinates that it may keep.
pub(super) enum Method {
    Features { scale: f64 },
    Singular { scale: f64, rank: usize },
    Eigen { rank: usize },
    Cholesky { rank: usize },
}

impl BasisOptions {
    /// Chooses the construction, and refuses what would not fit.
    pub(super) fn method(self, kernel: &Kernel, points: &Points) -> Result<Method, KernelError> {
        let (count, features) = (points.len(), points.dimension());
        if count == 0 {
            return Err(KernelError::NoItems);
        }
        if self.max_rank == Some(0) {
            let (name, allowed) = ("largest rank", "at least 1");
            return Err(KernelError::BadParameter { name, value: 0.0, allowed });
        }
        let scale = kernel.linear_factor().filter(|&factor| factor > 0.0).map(f64::sqrt);
        let full = if scale.is_some() { count.min(features) } else { count };
        let rank = self.max_rank.map_or(full, |rank| rank.min(full));
        let limit = rank.min(Basis::MAX_FULL_RANK);
        if kernel.has_identity() && count > limit {
            return Err(KernelError::TruncatedIdentity { count, limit });
        }
        let is_large = full > Basis::MANY_ITEMS && !kernel.has_identity();
        let is_auto = self.kind == BasisKind::Auto;
        if self.kind == BasisKind::Cholesky || is_auto && (is_large || rank < full) {
            let rank = match self.max_rank {
                None if is_large => Basis::DEFAULT_RANK.min(Basis::MAX_COORDINATES / count).max(1),
                _ => rank,
            };
            KernelError::check_entries("basis", (count, rank), Basis::MAX_COORDINATES)?;
            return Ok(Method::Cholesky { rank });
        }
        if full > Basis::MAX_FULL_RANK {
            return Err(KernelError::TooManyForEigenbasis { count, limit: Basis::MAX_FULL_RANK });
        }
        Ok(match scale {
            Some(scale) if is_auto && features <= count => Method::Features { scale },
            Some(scale) => Method::Singular { scale, rank },
            None => Method::Eigen { rank },
        })
    }
}
