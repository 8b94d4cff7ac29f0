//! The gradient baseline: Algorithm 1 of Morteza (2025), minibatch Adam on `A = B Bᵀ` and `u`.

mod gradient;
mod moments;
mod variables;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use self::gradient::Batches;
use self::moments::Moments;
use self::variables::{Parameters, Variables};
use super::{Control, Solution, SolveError, Solver, Status};
use crate::problem::{Factor, Problem, certify};

/// The variables that Adam moves. Both forms describe the same models, along different paths.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdamForm {
    /// `A = B Bᵀ` and `u`, in orthonormal coordinates.
    #[default]
    Coordinates,
    /// The paper's Lemma 10: `A` has the coefficients `G† L Lᵀ G†` over the items, whose Gram matrix
    /// is `G`, and `u` has the coefficients `b`.
    Gram,
}

/// The settings of [`adam`]. The defaults are the paper's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Adam {
    /// The step size; 0.01.
    pub learning_rate: f64,
    /// The comparisons in a minibatch; 32.
    pub batch_size: usize,
    /// The passes over the comparisons; 1,000.
    pub epochs: usize,
    /// The columns of the factor; by default one for each coordinate.
    pub rank: Option<usize>,
    /// The variables.
    pub form: AdamForm,
}

impl Default for Adam {
    fn default() -> Self {
        Self {
            learning_rate: 0.01,
            batch_size: 32,
            epochs: 1000,
            rank: None,
            form: AdamForm::default(),
        }
    }
}

impl Adam {
    /// About how many multiply-adds a whole run on `problem` takes.
    pub fn work(&self, problem: &Problem) -> f64 {
        /// Updating a variable costs about as much as this many multiply-adds in a product.
        const UPDATE: f64 = 32.0;
        let set = problem.comparisons();
        let steps = self.epochs as f64 * set.rows().len().div_ceil(self.batch_size.max(1)) as f64;
        let nodes = self.batch_size.saturating_mul(3).min(set.items()) + set.users();
        let mut passes = nodes as f64;
        if self.form == AdamForm::Gram {
            passes += set.items() as f64;
        }
        if problem.penalty().frobenius > 0.0 {
            passes += self.columns(problem) as f64;
        }
        steps * (2.0 * passes + UPDATE) * problem.dimension() as f64 * self.columns(problem) as f64
    }

    fn columns(&self, problem: &Problem) -> usize {
        self.rank.unwrap_or(problem.dimension())
    }

    fn check(&self, problem: &Problem) -> Result<(), SolveError> {
        /// A handful of matrices of this many entries fit in 4 GB.
        const MOST_ENTRIES: f64 = 5e7;
        let require = |holds: bool, name, value, requirement| {
            if holds { Ok(()) } else { Err(SolveError::BadSetting { name, value, requirement }) }
        };
        let rate = self.learning_rate;
        require(rate.is_finite() && rate > 0.0, "the learning rate", rate, "positive and finite")?;
        require(self.batch_size > 0, "the batch size", 0.0, "at least 1")?;
        require(self.rank != Some(0), "the rank", 0.0, "at least 1")?;
        let (set, dimension) = (problem.comparisons(), problem.dimension());
        let height = match self.form {
            AdamForm::Coordinates => dimension,
            AdamForm::Gram => dimension.max(set.items()),
        };
        let columns = self.columns(problem) as f64;
        let entries = height as f64 * (columns + set.users() as f64)
            + columns * (set.nodes() as f64 / 8.0 + columns);
        require(
            entries <= MOST_ENTRIES,
            "the size of adam's model",
            entries,
            "at most 5e7 numbers; lower the rank",
        )
    }
}

/// Trains from a standard normal start, and returns the last model, as the paper does.
///
/// Every loss, penalty and kind of comparison is allowed. A minibatch draws on the problem's
/// distinct rows, each with its weight. The history samples the epochs evenly in their
/// logarithm. The status is usually [`Status::IterationLimit`]: Adam does not aim at a proof.
///
/// # Errors
/// A setting is out of range, or training diverges until the objective overflows.
pub fn adam(problem: &Problem, settings: &Adam, control: &Control) -> Result<Solution, SolveError> {
    /// Each recorded epoch is this many times later than the last, or the next one.
    const RECORD_SPACING: f64 = 1.05;
    settings.check(problem)?;
    let mut run = control.start()?;
    let mut random = ChaCha8Rng::seed_from_u64(control.seed);
    let variables = Variables::new(problem, settings.form)?;
    let mut current = variables.standard_normal(problem, settings.columns(problem), &mut random);
    let mut moments = Moments::new(&current);
    let mut batches = Batches::new(problem, settings.columns(problem));
    let mut order: Vec<usize> = (0..problem.comparisons().rows().len()).collect();
    let (mut status, mut next_record) = (Status::IterationLimit, 0.0);

    'training: for epoch in 0..settings.epochs {
        if epoch as f64 >= next_record {
            run.record(variables.model(&current).objective(problem)?, None);
            next_record = epoch as f64 * RECORD_SPACING;
        }
        order.shuffle(&mut random);
        for batch in order.chunks(settings.batch_size) {
            if let Some(reason) = control.reason_to_stop() {
                status = reason;
                break 'training;
            }
            let gradient = batches.gradient(&variables.model(&current), batch);
            moments.step(&mut current, &variables.pull_back(gradient), settings.learning_rate);
        }
    }

    let Parameters { map, ideal_points } = variables.model(&current).into_owned();
    let factor = Factor::from_map(map, &ideal_points.transpose())?;
    let slopes: Vec<f64> =
        problem.margins(&factor)?.into_iter().map(|margin| problem.loss().slope(margin)).collect();
    let certificate = certify(problem, &factor, &slopes)?;
    run.record(certificate.objective, certificate.gap());
    Ok(run.finish(Solver::Adam, factor, slopes, certificate, status))
}

#[cfg(test)]
mod tests;
