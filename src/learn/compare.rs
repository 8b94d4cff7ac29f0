//! Every solver on one problem, measured against the optimum.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Reference;
use crate::Result;
use crate::data::Dataset;
use crate::model::{Model, Posed, Settings};
use crate::problem::Problem;
use crate::solve::{
    Adam, Alternating, Control, Solution, SolveError, Solver, Status, Step, adam, alternating,
};

/// Where the held-out accuracy comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Holdout {
    /// It is not measured.
    None,
    /// Each solver fits a second time, without this share of the comparisons, and is scored on them.
    Share(f64),
    /// The models of the whole data are scored on this.
    Test(Dataset),
}

/// The choices of [`compare`].
#[derive(Debug, Clone, PartialEq)]
pub struct CompareOptions {
    /// The solvers, in order; all four by default.
    pub solvers: Vec<Solver>,
    /// The time for each fit; 30 seconds by default.
    pub time_limit: Duration,
    /// A fifth of the comparisons by default.
    pub holdout: Holdout,
    /// The settings of [`Solver::Adam`].
    pub adam: Adam,
    /// The settings of [`Solver::Alternating`].
    pub alternating: Alternating,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            solvers: vec![Solver::LowRank, Solver::Clarabel, Solver::Alternating, Solver::Adam],
            time_limit: Duration::from_secs(30),
            holdout: Holdout::Share(0.2),
            adam: Adam::default(),
            alternating: Alternating::default(),
        }
    }
}

/// The result of [`compare`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SolverComparison {
    /// The solvers that ran.
    pub runs: Vec<SolverRun>,
    /// The others.
    pub skipped: Vec<Skipped>,
    /// What each excess is measured from. `None` if there is no bound and Clarabel did not run.
    pub reference: Option<Reference>,
}

/// One solver's fit of the whole data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SolverRun {
    /// The solver.
    pub solver: Solver,
    /// What is known of its answer, or why it stopped.
    pub status: Status,
    /// The objective of its model.
    pub objective: f64,
    /// The bound from its own multipliers.
    pub lower_bound: Option<f64>,
    /// The gap to that bound.
    pub gap: Option<f64>,
    /// The objective minus [`SolverComparison::reference`].
    pub excess: Option<f64>,
    /// The rank of its metric.
    pub rank: usize,
    /// The time taken, without the basis or the held-out fit.
    pub seconds: f64,
    /// See [`Holdout`]. A solver that runs out of time is not given a second fit.
    pub held_out_accuracy: Option<f64>,
    /// Its objective over time.
    pub history: Vec<Step>,
}

/// A solver that did not run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// The solver.
    pub solver: Solver,
    /// Why not, for people.
    pub reason: String,
}

/// Runs each solver that fits the problem's size and penalties, one after another.
///
/// `control` gives the tolerance and the seed, and its deadline and interrupt end the whole
/// comparison.
///
/// # Errors
/// The problem cannot be posed, an option is out of range, or the test data does not suit the model.
pub fn compare(
    dataset: &Dataset,
    settings: &Settings,
    options: &CompareOptions,
    control: &Control,
) -> Result<SolverComparison> {
    Ok(compare_models(dataset, settings, options, control)?.0)
}

/// [`compare`], and the model of each run.
///
/// # Errors
/// As for [`compare`].
pub fn compare_models(
    dataset: &Dataset,
    settings: &Settings,
    options: &CompareOptions,
    control: &Control,
) -> Result<(SolverComparison, Vec<Model>)> {
    let posed = Posed::new(dataset, settings)?;
    let split = match options.holdout {
        Holdout::Share(share) => split(dataset, share, control.seed)?,
        _ => None,
    };
    let second = split.map(|(train, test)| Posed::new(&train, settings).map(|posed| (posed, test)));
    let second = second.transpose()?;

    let (mut runs, mut skipped, mut models) = (Vec::new(), Vec::new(), Vec::new());
    for &solver in &options.solvers {
        let solution = match options.attempt(solver, posed.problem(), control)? {
            Ok(solution) => solution,
            Err(reason) => {
                skipped.push(Skipped { solver, reason });
                continue;
            }
        };
        let model = posed.model(&solution)?;
        let held_out = match (&options.holdout, &second) {
            (Holdout::Test(test), _) => Some(model.score(test)?),
            (_, Some((posed, test))) if !was_cut_short(&solution) => {
                let refit = options.attempt(solver, posed.problem(), control)?.ok();
                let refit = refit.filter(|refit| !was_cut_short(refit));
                refit.map(|refit| posed.model(&refit)?.score(test)).transpose()?
            }
            _ => None,
        };
        runs.push(SolverRun {
            solver: solution.solver,
            status: model.status(),
            objective: solution.certificate.objective,
            lower_bound: solution.certificate.lower_bound,
            gap: solution.certificate.gap(),
            excess: None,
            rank: solution.factor.rank(),
            seconds: solution.seconds,
            held_out_accuracy: held_out.map(|score| score.accuracy).filter(|value| !value.is_nan()),
            history: solution.history,
        });
        models.push(model);
    }

    let clarabel = runs.iter().find(|run| run.solver == Solver::Clarabel);
    let exact = clarabel.map(|run| (run.objective, run.status));
    let reference = Reference::new(
        posed.problem(),
        models.iter().map(Model::certificate),
        exact,
        control.tolerance,
    );
    for run in &mut runs {
        run.excess = reference.map(|reference| run.objective - reference.value);
    }
    Ok((SolverComparison { runs, skipped, reference }, models))
}

impl CompareOptions {
    /// The solution, or why `solver` cannot give one. Only a bad setting is an error.
    fn attempt(
        &self,
        solver: Solver,
        problem: &Problem,
        control: &Control,
    ) -> Result<Result<Solution, String>> {
        /// Multiply-adds a second in Adam's small products. A constant keeps the choice repeatable.
        const SPEED: f64 = 2e10;
        if let Some(status) = control.reason_to_stop() {
            return Ok(Err(format!("the comparison had stopped ({status})")));
        }
        let (needed, allowed) = (self.adam.work(problem) / SPEED, self.time_limit.as_secs_f64());
        if solver == Solver::Adam && needed > allowed {
            return Ok(Err(format!(
                "{} epochs would take about {needed:.0} s, past the time limit of {allowed} s; raise the limit, or lower the epochs or the rank",
                self.adam.epochs
            )));
        }
        let mut limited = control.clone().with_time_limit(self.time_limit);
        limited.deadline = limited.deadline.into_iter().chain(control.deadline).min();
        let solution = match solver {
            Solver::Adam => adam(problem, &self.adam, &limited),
            Solver::Alternating => alternating(problem, &self.alternating, &limited),
            exact => exact.solve(problem, &limited),
        };
        match solution {
            Err(error @ SolveError::BadSetting { .. }) => Err(error.into()),
            other => Ok(other.map_err(|error| error.to_string())),
        }
    }
}

fn was_cut_short(solution: &Solution) -> bool {
    matches!(solution.status, Status::TimeLimit | Status::Interrupted)
}

/// Training and test data, or `None` if either would be empty.
fn split(dataset: &Dataset, share: f64, seed: u64) -> Result<Option<(Dataset, Dataset)>> {
    if !(0.0..1.0).contains(&share) {
        let (name, requirement) = ("the held-out share", "at least 0 and below 1");
        return Err(SolveError::BadSetting { name, value: share, requirement }.into());
    }
    let mut train = dataset.comparisons.clone();
    train.retain(|comparison| comparison.weight > 0.0);
    train.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let test = train.split_off(train.len() - (share * train.len() as f64) as usize);
    Ok((!train.is_empty() && !test.is_empty())
        .then(|| (dataset.with_comparisons(train), dataset.with_comparisons(test))))
}
