//! Alternating minimisation: the metric and the ideal points in turn, each by Clarabel.

use nalgebra::DMatrix;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

use super::conic::best_ideal_points;
use super::control::Run;
use super::incumbent::Incumbent;
use super::{Control, Solution, SolveError, Solver, Status, clarabel};
use crate::problem::{Certificate, Factor, Problem};

/// The settings of [`alternating`].
#[derive(Debug, Clone, PartialEq)]
pub struct Alternating {
    /// The first ideal points, as rows (users × r). By default they are drawn from the seed.
    pub start: Option<DMatrix<f64>>,
    /// How many more descents follow the first, each from random ideal points; none by default.
    pub restarts: usize,
    /// The most rounds in one descent, each a step of both kinds; 100 by default.
    pub rounds: usize,
}

impl Default for Alternating {
    fn default() -> Self {
        Self { start: None, restarts: 0, rounds: 100 }
    }
}

/// The best metric for fixed ideal points, given as rows (users × r).
///
/// The solution and its certificate are those of [`Problem::at_ideal_points`], so its factor has no
/// users. [`Factor::from_map`] joins the two.
///
/// # Errors
/// The ideal points have the wrong shape, or the problem is too large for [`clarabel`].
pub fn metric_step(
    problem: &Problem,
    ideal_points: &DMatrix<f64>,
    control: &Control,
) -> Result<Solution, SolveError> {
    clarabel(&problem.at_ideal_points(ideal_points)?, control)
}

/// The metric of `factor` with the best ideal points for it. Any users in `factor` are ignored.
///
/// # Errors
/// The factor has the wrong number of coordinates, or there are too many comparisons for Clarabel.
pub fn ideal_point_step(
    problem: &Problem,
    factor: &Factor,
    control: &Control,
) -> Result<Factor, SolveError> {
    control.start()?;
    Ok(best_ideal_points(problem, factor, control)?.0)
}

/// Alternates [`metric_step`] and [`ideal_point_step`] until a round gains less than a tenth of the
/// tolerance.
///
/// Each step is optimal, yet the pair can stop above the optimum: the status is then
/// [`Status::Stalled`]. The history has the best objective so far after each step.
///
/// # Errors
/// There are no rounds, the start has the wrong shape, or the problem is too large for [`clarabel`].
pub fn alternating(
    problem: &Problem,
    settings: &Alternating,
    control: &Control,
) -> Result<Solution, SolveError> {
    if settings.rounds == 0 {
        let (name, requirement) = ("the number of rounds", "at least 1");
        return Err(SolveError::BadSetting { name, value: 0.0, requirement });
    }
    let run = control.start()?;
    let mut random = ChaCha8Rng::seed_from_u64(control.seed);
    let mut start =
        settings.start.clone().unwrap_or_else(|| random_ideal_points(problem, &mut random));
    super::clarabel_fits(&at_fixed(problem, &start)?)?;
    let steps = Control { observer: None, ..control.clone() };
    let mut search = Search { problem, run, steps, best: Incumbent::new(problem)? };
    let mut status = Status::Stalled;
    for _ in 0..=settings.restarts {
        status = search.descend(start, settings.rounds)?;
        if problem.free_users() == 0 || !matches!(status, Status::Stalled | Status::IterationLimit)
        {
            break;
        }
        start = random_ideal_points(problem, &mut random);
    }
    search.best.finish(search.run, Solver::Alternating, status)
}

/// The problem in the metric alone, which one without free users is already.
fn at_fixed(problem: &Problem, ideal_points: &DMatrix<f64>) -> Result<Problem, SolveError> {
    if problem.free_users() == 0 && ideal_points.nrows() == 0 {
        return Ok(problem.clone());
    }
    Ok(problem.at_ideal_points(ideal_points)?)
}

/// Normal draws with the items' mean and spread in each coordinate.
fn random_ideal_points(problem: &Problem, random: &mut ChaCha8Rng) -> DMatrix<f64> {
    let (means, variances) = (problem.points().column_mean(), problem.points().column_variance());
    DMatrix::from_fn(problem.free_users(), problem.dimension(), |_, coordinate| {
        let draw: f64 = StandardNormal.sample(random);
        means[coordinate] + variances[coordinate].max(0.0).sqrt() * draw
    })
}

struct Search<'a> {
    problem: &'a Problem,
    run: Run<'a>,
    /// The control for single steps, whose iterations are no part of the history.
    steps: Control,
    best: Incumbent<'a>,
}

impl Search<'_> {
    /// One descent, and why it ended.
    fn descend(
        &mut self,
        mut ideal_points: DMatrix<f64>,
        rounds: usize,
    ) -> Result<Status, SolveError> {
        const LEAST_GAIN: f64 = 0.1;
        let mut previous = f64::INFINITY;
        for _ in 0..rounds {
            let metric = clarabel(&at_fixed(self.problem, &ideal_points)?, &self.steps)?;
            let model = Factor::from_map(metric.factor.map().clone(), &ideal_points)?;
            if let Some(status) = self.offer(&model, metric.multipliers)? {
                return Ok(status);
            }
            if self.problem.free_users() == 0 {
                return Ok(if metric.status == Status::Optimal {
                    Status::Stalled
                } else {
                    metric.status
                });
            }
            let (model, multipliers) = best_ideal_points(self.problem, &model, &self.steps)?;
            if let Some(status) = self.offer(&model, multipliers)? {
                return Ok(status);
            }
            let objective = self.problem.objective(&model)?;
            let scale = objective.max(Certificate::SMALLEST_SCALE);
            if previous - objective <= LEAST_GAIN * self.steps.tolerance * scale {
                return Ok(Status::Stalled);
            }
            (previous, ideal_points) = (objective, model.ideal_points());
        }
        Ok(Status::IterationLimit)
    }

    /// Records one step's result, and gives the reason to stop, if there is one.
    fn offer(
        &mut self,
        model: &Factor,
        multipliers: Vec<f64>,
    ) -> Result<Option<Status>, SolveError> {
        self.best.offer_model(model.clone())?;
        self.best.offer_multipliers(multipliers)?;
        let certificate = self.best.certificate()?;
        self.run.record(certificate.objective, certificate.gap());
        Ok(self.steps.verdict(&certificate))
    }
}
