//! Observations at every point of a box, met by interpolating on nested grids.

use std::rc::Rc;

use super::{ClassicalError, Domain, Functional, Interpolant, Observations, Operator};
use crate::kernel::Kernel;

/// The residual is measured at this many scattered points for each point of the grid.
const CHECKS_PER_NODE: usize = 3;
const FEWEST_CHECKS: usize = 200;

type Observe<'a> = dyn Fn(&[f64]) -> (Operator, f64) + 'a;

/// `(Df)(x) = y(x)` for every `x` in a domain.
#[derive(Clone)]
pub struct Continuum<'a> {
    domains: Vec<Domain>,
    observe: Rc<Observe<'a>>,
}

impl<'a> Continuum<'a> {
    /// `f(x) = target(x)` throughout `domain`.
    pub fn values(domain: &Domain, target: impl Fn(&[f64]) -> f64 + 'a) -> Self {
        Self::operator(domain, |_| Operator::identity(), target)
    }

    /// `(operator(x) f)(x) = target(x)` throughout `domain`.
    pub fn operator(
        domain: &Domain,
        operator: impl Fn(&[f64]) -> Operator + 'a,
        target: impl Fn(&[f64]) -> f64 + 'a,
    ) -> Self {
        Self { domains: vec![domain.clone()], observe: Rc::new(move |x| (operator(x), target(x))) }
    }

    /// `f(x) = target(x)` on every face of `domain`.
    pub fn boundary(domain: &Domain, target: impl Fn(&[f64]) -> f64 + 'a) -> Self {
        Self { domains: domain.faces(), ..Self::values(domain, target) }
    }

    fn grid_size(&self, cells: usize) -> usize {
        self.domains.iter().map(|domain| domain.grid_size(cells + 1)).fold(0, usize::saturating_add)
    }

    fn at(&self, x: Vec<f64>) -> (Functional, f64) {
        let (operator, target) = (self.observe)(&x);
        (Functional::operator(operator, &x), target)
    }

    fn on_grid(&self, cells: usize) -> impl Iterator<Item = (Functional, f64)> {
        self.domains.iter().flat_map(move |domain| domain.grid(cells)).map(|x| self.at(x))
    }

    fn off_grid(&self, cells: usize) -> impl Iterator<Item = (Functional, f64)> {
        let count = move |domain: &Domain| match domain.grid_size(cells + 1) {
            1 => 1,
            nodes => FEWEST_CHECKS.max(CHECKS_PER_NODE * nodes),
        };
        self.domains
            .iter()
            .flat_map(move |domain| domain.scattered(count(domain)))
            .map(|x| self.at(x))
    }
}

impl std::fmt::Debug for Continuum<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Continuum").field("domains", &self.domains).finish_non_exhaustive()
    }
}

/// When to stop halving the grids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Refinement {
    /// The largest residual to accept, in the targets' units.
    pub tolerance: f64,
    /// No grid with more observations is tried.
    pub max_observations: usize,
}

impl Default for Refinement {
    fn default() -> Self {
        Self { tolerance: 1e-4, max_observations: 2500 }
    }
}

/// One grid of a refinement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    /// How many observations it has.
    pub observations: usize,
    /// Its interpolant's norm, which grows toward that of the limit.
    pub norm: f64,
    /// The largest `|Df − y|` on the grid and at scattered points off it.
    pub residual: f64,
}

/// The outcome of a [`Refinement`].
#[derive(Debug, Clone)]
pub struct Refined {
    /// The interpolant on the last grid.
    pub interpolant: Interpolant,
    /// Its residual, as in [`Level::residual`].
    pub residual: f64,
    /// Whether that is within the tolerance; if not, the observations ran out.
    pub converged: bool,
    /// Every grid, coarsest first.
    pub levels: Vec<Level>,
}

impl Refinement {
    /// Approaches the function of least norm that meets `continua` and the `single` observations.
    ///
    /// The function is returned, and not a density `β` with `f = ∫ k(·, s) β(s) ds`, which need not
    /// exist.
    ///
    /// # Errors
    /// [`ClassicalError::Contradiction`] if no function meets a grid to within the tolerance.
    pub fn solve(
        self,
        kernel: &Kernel,
        continua: &[Continuum<'_>],
        single: &[(Functional, f64)],
    ) -> Result<Refined, ClassicalError> {
        ClassicalError::check_positive("the tolerance", self.tolerance)?;
        let size = |cells| {
            let sizes = continua.iter().map(|continuum| continuum.grid_size(cells));
            sizes.fold(single.len(), usize::saturating_add)
        };
        let limit = self.max_observations.min(crate::kernel::Basis::MAX_COORDINATES.isqrt());
        ClassicalError::check_count("observations on the coarsest grid", size(1), limit)?;
        let (mut cells, mut levels) = (1, Vec::new());
        loop {
            let grids = continua.iter().flat_map(|continuum| continuum.on_grid(cells));
            let observations = Observations::new(single.iter().cloned().chain(grids))?;
            let interpolant = Interpolant::within(kernel, &observations, self.tolerance)?;
            let residual = residual(&interpolant, continua, cells)?;
            levels.push(Level { observations: size(cells), norm: interpolant.norm, residual });
            let converged = residual <= self.tolerance;
            if converged || size(2 * cells) > limit || size(2 * cells) == size(cells) {
                return Ok(Refined { interpolant, residual, converged, levels });
            }
            cells *= 2;
        }
    }
}

fn residual(
    interpolant: &Interpolant,
    continua: &[Continuum<'_>],
    cells: usize,
) -> Result<f64, ClassicalError> {
    const BATCH: usize = 4096;
    let mut checks = continua.iter().flat_map(|continuum| continuum.off_grid(cells)).peekable();
    let mut largest = interpolant.residual;
    while checks.peek().is_some() {
        let batch = Observations::new(checks.by_ref().take(BATCH))?;
        largest =
            largest.max((interpolant.function.apply(&batch.functionals)? - batch.targets).amax());
    }
    Ok(largest)
}
