//! Newton's method for `Σ wᵢ log(1 + exp(s_loser − s_winner)) + λ‖β‖²`, with scores `s = Zβ`.

use nalgebra::{DMatrix, DVector};

use super::ClassicalError;
use crate::linalg::{cholesky, column, for_each_chunk, product, solve_cholesky, view};
use crate::problem::Loss;

const MAX_STEPS: usize = 200;

/// A Newton step that moves no margin by more than this leaves an error far smaller still.
const SETTLED: f64 = 1e-8;

/// Without a ridge, a direction whose curvature has fallen to this share of its first is one along
/// which the scores run off to infinity.
const FLATTENED: f64 = 1e-10;

#[derive(Debug, Clone, Copy)]
pub(super) struct Contest {
    pub winner: usize,
    pub loser: usize,
    pub weight: f64,
}

/// Contests whose weights sum to 1.
pub(super) struct Contests {
    pub rows: Vec<Contest>,
    pub items: usize,
    pub ridge: f64,
}

pub(super) struct Optimum {
    pub parameters: DVector<f64>,
    pub scores: DVector<f64>,
    /// The mean loss, without the penalty.
    pub loss: f64,
    /// The second derivative of each contest's weighted loss.
    pub curvatures: Vec<f64>,
}

impl Contests {
    /// With the rows of `coordinates` as `Z`. Without a ridge, `Z` must have no idle direction.
    pub fn minimise_over(&self, coordinates: &DMatrix<f64>) -> Result<Optimum, ClassicalError> {
        let floor = (self.ridge == 0.0).then(|| self.spread(coordinates) * FLATTENED);
        let scores = |parameters: &DVector<f64>| coordinates * parameters;
        self.minimise(coordinates.ncols(), scores, |parameters, pulls, curvatures| {
            let hessian = self.hessian(coordinates, curvatures);
            if floor.as_ref().is_some_and(|floor| cholesky(&hessian - floor).is_none()) {
                return None;
            }
            let descent = coordinates.tr_mul(&pulls) - parameters * (2.0 * self.ridge);
            Some(solve_cholesky(&cholesky(hessian)?, descent))
        })
    }

    /// With `Z = I`, by conjugate gradients. The scores of each connected group sum to zero.
    pub fn minimise_freely(&self, groups: &[usize]) -> Result<Optimum, ClassicalError> {
        self.minimise(self.items, DVector::clone, |scores, pulls, curvatures| {
            let descent = centred(pulls - scores * (2.0 * self.ridge), groups);
            Some(centred(self.conjugate_gradients(curvatures, descent), groups))
        })
    }

    /// `Zᵀ Λ Z + 2λI`, where `Λ` is the Laplacian of the contests with these curvatures.
    pub fn hessian(&self, coordinates: &DMatrix<f64>, curvatures: &[f64]) -> DMatrix<f64> {
        let mut mapped = DMatrix::zeros(self.items, coordinates.ncols());
        for_each_chunk(mapped.as_mut_slice(), self.items, 16 * self.rows.len(), |first, images| {
            for (index, image) in images.chunks_mut(self.items).enumerate() {
                self.add_laplacian(curvatures, column(coordinates, first + index), image);
            }
        });
        let mut hessian = product(view(coordinates).transpose(), view(&mapped));
        hessian.set_diagonal(&hessian.diagonal().add_scalar(2.0 * self.ridge));
        hessian
    }

    /// The Hessian where all scores are equal.
    pub fn spread(&self, coordinates: &DMatrix<f64>) -> DMatrix<f64> {
        let curvatures: Vec<_> = self.rows.iter().map(|contest| contest.weight / 4.0).collect();
        self.hessian(coordinates, &curvatures)
    }

    /// `newton_step` gets the parameters, minus the loss's gradient in the scores, and the
    /// curvatures.
    fn minimise(
        &self,
        size: usize,
        scores_of: impl Fn(&DVector<f64>) -> DVector<f64>,
        newton_step: impl Fn(&DVector<f64>, DVector<f64>, &[f64]) -> Option<DVector<f64>>,
    ) -> Result<Optimum, ClassicalError> {
        let weights: Vec<_> = self.rows.iter().map(|contest| contest.weight).collect();
        let loss = |margins: &DVector<f64>| Loss::Logistic.mean(margins.as_slice(), &weights);
        let (mut parameters, mut margins) = (DVector::zeros(size), DVector::zeros(weights.len()));
        let mut is_settled = size == 0;
        for _ in 0..MAX_STEPS {
            let (pulls, curvatures) = self.derivatives(margins.as_slice());
            if is_settled {
                let scores = scores_of(&parameters);
                return Ok(Optimum { parameters, scores, loss: loss(&margins), curvatures });
            }
            let Some(step) = newton_step(&parameters, pulls, &curvatures) else { break };
            let change = self.margins(&scores_of(&step));
            let objective = |length: f64| {
                loss(&(&margins + &change * length))
                    + self.ridge * (&parameters + &step * length).norm_squared()
            };
            // While no margin moves by more than 1, curvature grows at most e-fold and the
            // objective is sure to fall, however little of that rounding lets one see.
            let (reach, mut length) = (change.amax(), 1.0);
            if !reach.is_finite() {
                break;
            }
            while length * reach > 1.0 && objective(length) > objective(length / 2.0) {
                length /= 2.0;
            }
            parameters += step * length;
            margins = self.margins(&scores_of(&parameters));
            is_settled = reach <= SETTLED;
        }
        Err(match self.ridge {
            0.0 => ClassicalError::Separated,
            penalty => ClassicalError::Singular { penalty },
        })
    }

    fn margins(&self, scores: &DVector<f64>) -> DVector<f64> {
        let scores = scores.as_slice();
        let margin = |contest: &Contest| scores[contest.winner] - scores[contest.loser];
        self.rows.iter().map(margin).collect::<Vec<_>>().into()
    }

    fn derivatives(&self, margins: &[f64]) -> (DVector<f64>, Vec<f64>) {
        let mut pulls = vec![0.0; self.items];
        let curvature = |(contest, &margin): (&Contest, &f64)| {
            let upset = Loss::Logistic.slope(margin.abs());
            let pull = contest.weight * if margin > 0.0 { upset } else { 1.0 - upset };
            pulls[contest.winner] += pull;
            pulls[contest.loser] -= pull;
            contest.weight * upset * (1.0 - upset)
        };
        let curvatures = self.rows.iter().zip(margins).map(curvature).collect();
        (pulls.into(), curvatures)
    }

    fn add_laplacian(&self, curvatures: &[f64], values: &[f64], image: &mut [f64]) {
        for (contest, curvature) in self.rows.iter().zip(curvatures) {
            let flow = curvature * (values[contest.winner] - values[contest.loser]);
            image[contest.winner] += flow;
            image[contest.loser] -= flow;
        }
    }

    /// Solves `(Λ + 2λI) x = residual` roughly, with the diagonal as the preconditioner.
    fn conjugate_gradients(&self, curvatures: &[f64], mut residual: DVector<f64>) -> DVector<f64> {
        /// The squared, preconditioned residual is cut by this factor.
        const REDUCTION: f64 = 1e-8;
        let mut diagonal = DVector::repeat(self.items, 2.0 * self.ridge + f64::MIN_POSITIVE);
        for (contest, curvature) in self.rows.iter().zip(curvatures) {
            diagonal[contest.winner] += curvature;
            diagonal[contest.loser] += curvature;
        }
        let (mut solution, mut direction) =
            (DVector::zeros(self.items), residual.component_div(&diagonal));
        let mut size = residual.dot(&direction);
        let goal = REDUCTION * size;
        for _ in 0..10 * self.items {
            let mut image = &direction * (2.0 * self.ridge);
            self.add_laplacian(curvatures, direction.as_slice(), image.as_mut_slice());
            let curvature = direction.dot(&image);
            if size <= goal || curvature <= 0.0 {
                break;
            }
            solution.axpy(size / curvature, &direction, 1.0);
            residual.axpy(-size / curvature, &image, 1.0);
            let preconditioned = residual.component_div(&diagonal);
            let previous = std::mem::replace(&mut size, residual.dot(&preconditioned));
            direction.axpy(1.0, &preconditioned, size / previous);
        }
        solution
    }
}

/// `values`, less the mean of each one's group.
fn centred(mut values: DVector<f64>, groups: &[usize]) -> DVector<f64> {
    let mut totals = vec![(0.0, 0.0); groups.len()];
    for (value, &group) in values.iter().zip(groups) {
        totals[group] = (totals[group].0 + value, totals[group].1 + 1.0);
    }
    for (value, &group) in values.iter_mut().zip(groups) {
        *value -= totals[group].0 / totals[group].1;
    }
    values
}
