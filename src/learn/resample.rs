//! Other answers that the same questions might have had.

use std::sync::Arc;

use rand::Rng;
use rand_distr::{Binomial, Gamma};

use crate::Result;
use crate::data::Comparison;
use crate::problem::{ComparisonSet, Factor, Loss, Problem, ProblemError, Row};

/// Draws problems like a given one. A weight of `n` is `n` answers, and a lesser one is one answer.
pub(super) enum Resampler {
    /// Each answer is drawn again with the model's probability, so an undefeated item can lose.
    Redraw {
        /// Each question in both orders, next to each other, at half its weight.
        problem: Problem,
        /// The chance of each question's first order.
        chances: Vec<f64>,
    },
    /// Without probabilities, each answer gets an exponential weight: the Bayesian bootstrap.
    Reweigh(Problem),
}

impl Resampler {
    pub fn new(problem: &Problem, fitted: &Factor) -> Result<Self> {
        if problem.loss() != Loss::Logistic {
            return Ok(Self::Reweigh(problem.clone()));
        }
        let set = problem.comparisons();
        let both_orders = |(&Row { near, far }, share): (&Row, &f64)| {
            let [near, far] = [near, far].map(|pair| pair.map(|node| node as usize));
            let question = match near[0].checked_sub(set.items()) {
                Some(user) => Comparison::preference(user, near[1], far[1]),
                None => Comparison::quadruplet(near, far),
            };
            question.weighted(share * set.total_weight()).tied()
        };
        let questions = set.rows().iter().zip(set.weights()).map(both_orders);
        let questions = ComparisonSet::from_checked(set.items(), set.users(), questions)?;
        let problem = problem.with_comparisons(Arc::new(questions));
        let margins = problem.margins(fitted)?.into_iter().step_by(2);
        Ok(Self::Redraw { problem, chances: margins.map(|t| Loss::Logistic.slope(-t)).collect() })
    }

    pub fn draw(&self, random: &mut impl Rng) -> Result<Problem> {
        /// More answers than this have no visible noise.
        const MOST_ANSWERS: f64 = 1e9;
        let (Self::Redraw { problem, .. } | Self::Reweigh(problem)) = self;
        let set = problem.comparisons();
        let given = set.weights().iter().map(|share| share * set.total_weight());
        let mut weights = Vec::with_capacity(set.rows().len());
        if let Self::Redraw { chances, .. } = self {
            for (half, &chance) in given.step_by(2).zip(chances) {
                let answers = (2.0 * half).round().clamp(1.0, MOST_ANSWERS);
                let wins =
                    Binomial::new(answers as u64, chance).map_err(|_| ProblemError::Overflow)?;
                let share = random.sample(wins) as f64 / answers;
                weights.extend([2.0 * half * share, 2.0 * half * (1.0 - share)]);
            }
        } else {
            for weight in given {
                let sum = Gamma::new(weight.max(1.0), 1.0).map_err(|_| ProblemError::Overflow)?;
                weights.push(weight.min(1.0) * random.sample(sum));
            }
        }
        Ok(problem.with_comparisons(Arc::new(set.reweighted(weights.into_iter())?)))
    }
}
