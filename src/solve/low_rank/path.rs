//! Rough, warm-started solves along a path of penalties, for cross-validation.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::descent::descend;
use super::frame::Frame;
use super::iterate::Iterate;
use crate::linalg::view;
use crate::problem::{Factor, Problem};
use crate::solve::{Control, SolveError};

/// The residual, and the violation of the dual, that held-out predictions do not notice.
const ROUGH: f64 = 0.1;
/// New columns that lower the objective by less than this share end the search for more.
const SMALL_GAIN: f64 = 2e-3;
const MOST_ROUNDS: usize = 8;
const MOST_STEPS_PER_ROUND: usize = 12;

/// Solves many problems that share their coordinates. It proves nothing.
pub(crate) struct Path<'a> {
    frame: Frame<'a>,
    control: Control,
}

impl<'a> Path<'a> {
    pub fn new(problem: &'a Problem, control: &Control) -> Result<Self, SolveError> {
        let frame = Frame::new(problem, &mut ChaCha8Rng::seed_from_u64(control.seed))?;
        Ok(Self { frame, control: control.clone().with_tolerance(ROUGH * ROUGH) })
    }

    /// Nearly the optimum of a certifiable `problem`.
    pub fn solve(&self, problem: &Problem, start: &Factor) -> Result<Factor, SolveError> {
        let unknowns = self.frame.unknowns(view(start.map()), view(start.users()));
        let mut iterate = Iterate::new(problem, &self.frame, unknowns);
        let mut previous = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            descend(&mut iterate, ROUGH, MOST_STEPS_PER_ROUND, &self.control)?;
            let objective = iterate.loss.value() + iterate.penalty();
            if objective > (1.0 - SMALL_GAIN) * previous
                || self.control.reason_to_stop().is_some()
                || iterate.add_columns(&iterate.survey()?, ROUGH) == 0
            {
                break;
            }
            previous = objective;
        }
        Ok(iterate.factor()?)
    }
}
