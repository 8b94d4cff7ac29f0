//! One kernel, posed on every fold.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::folds::Fold;
use super::outcome::Outcome;
use crate::Result;
use crate::kernel::{Basis, BasisOptions, Kernel, Points};
use crate::learn::{Folds, Learner};
use crate::linalg::{map_parts, serially};
use crate::model::outside::{self, Stranger};
use crate::problem::{Factor, Penalty, Problem, margins_of};
use crate::solve::Path;

/// Past this many items, candidates are tried in a basis of [`TRIAL_RANK`] coordinates.
pub(super) const MANY_ITEMS: usize = 1500;
const TRIAL_RANK: usize = 500;

/// Coordinates for all items, from a basis that may have seen only some.
struct Space {
    problem: Problem,
    /// Present where the basis leaves held-out items outside its span.
    outside: Option<Outside>,
}

struct Outside {
    training: DMatrix<f64>,
    novelty: DVector<f64>,
    stranger: Option<Stranger>,
}

/// A kernel's coordinates: one set shared by all folds, or a set for each where items are held out.
pub(super) struct Bench<'a> {
    learner: &'a Learner,
    folds: &'a [Fold],
    spaces: Vec<Space>,
    /// The items' mean squared distance from their mean, in the kernel's space.
    pub variance: f64,
}

/// The solver's state on each fold, as it moves along a path of penalties.
pub(super) struct Walker<'a> {
    bench: &'a Bench<'a>,
    paths: Vec<Path<'a>>,
    problems: Vec<(Problem, Problem)>,
    pub factors: Vec<Factor>,
}

impl<'a> Bench<'a> {
    pub fn new(
        learner: &'a Learner,
        kernel: &Kernel,
        points: &Points,
        folds: &'a [Fold],
    ) -> Result<Self> {
        let bounded =
            points.len() > MANY_ITEMS && !kernel.has_identity() && *kernel != Kernel::Linear;
        let options = BasisOptions {
            max_rank: learner.basis.max_rank.or(bounded.then_some(TRIAL_RANK)),
            ..learner.basis
        };
        let pose = |coordinates: &DMatrix<f64>| {
            Problem::new(coordinates, folds[0].training.clone(), learner.loss, Penalty::default())
        };
        let spaces = if learner.folds == Folds::Item {
            let space = |fold: &Fold| {
                let seen = points
                    .select(&(0..points.len()).filter(|&item| fold.seen[item]).collect::<Vec<_>>());
                let basis = Basis::new(kernel, &seen, options)?;
                let (all, stranger) =
                    (basis.project(points)?, Stranger::new(kernel, &seen, &basis)?);
                let outside = Outside {
                    training: basis.coordinates().clone(),
                    novelty: all.novelty,
                    stranger,
                };
                Ok(Space { problem: pose(&all.coordinates)?, outside: Some(outside) })
            };
            folds.par_iter().map(space).collect::<Result<_>>()?
        } else {
            // The basis sees features alone, and no answer.
            vec![Space {
                problem: pose(Basis::new(kernel, points, options)?.coordinates())?,
                outside: None,
            }]
        };
        let variance = total_variance(&spaces[0].problem.points().transpose());
        Ok(Self { learner, folds, spaces, variance })
    }

    /// The problem on the first fold's training rows.
    pub fn first_problem(&self) -> &Problem {
        &self.spaces[0].problem
    }

    pub fn walker(&self) -> Result<Walker<'_>> {
        let paths =
            self.spaces.iter().map(|space| Path::new(&space.problem, &self.learner.control));
        let problems: Vec<_> = (self.folds.iter().zip(self.spaces.iter().cycle()))
            .map(|(fold, Space { problem, .. })| {
                (
                    problem.with_comparisons(fold.training.clone()),
                    problem.with_comparisons(fold.held_out.clone()),
                )
            })
            .collect();
        let factors = problems
            .iter()
            .map(|(problem, _)| Factor::zero(problem.dimension(), problem.free_users()))
            .collect();
        Ok(Walker { bench: self, paths: paths.collect::<Result<_, _>>()?, problems, factors })
    }
}

impl Walker<'_> {
    /// Fits every fold from where it last stood, and scores it on its held-out rows.
    pub fn visit(&mut self, penalty: Penalty) -> Result<Outcome> {
        let Bench { folds, learner, .. } = *self.bench;
        let fitted = map_parts((0..folds.len()).collect(), |fold| {
            if folds.len() > 1 {
                serially(|| self.fit(fold, penalty))
            } else {
                self.fit(fold, penalty)
            }
        });
        let margins: Vec<_>;
        (self.factors, margins) = fitted.into_iter().collect::<Result<_>>()?;
        Ok(Outcome::new(folds, &margins, learner.loss))
    }

    fn fit(&self, fold: usize, penalty: Penalty) -> Result<(Factor, Vec<f64>)> {
        let (training, held_out) = &self.problems[fold];
        let (space, seen) = (fold % self.paths.len(), &self.bench.folds[fold].seen);
        // The penalty is for all the data. Against the mean loss of a part, the same prior weighs more.
        let share = training.comparisons().total_weight();
        let [trace, frobenius, ideal] =
            [penalty.trace, penalty.frobenius, penalty.ideal].map(|whole| whole / share);
        let penalty = Penalty { trace, frobenius, ideal, ..penalty };
        let factor =
            self.paths[space].solve(&training.with_penalty(penalty)?, &self.factors[fold])?;

        // As in a fitted model, an unknown user has the mean ideal point.
        let mut positions = held_out.positions(&factor)?;
        let users = held_out.comparisons().items()..seen.len();
        let known: Vec<usize> = users.clone().filter(|&user| seen[user]).collect();
        if !known.is_empty() {
            let mean = positions.select_columns(&known).column_mean();
            users.filter(|&user| !seen[user]).for_each(|user| positions.set_column(user, &mean));
        }
        if let Some(Outside { training, novelty, stranger }) = &self.bench.spaces[space].outside {
            let rule = outside::Outside::new(training, &factor, penalty.base, stranger.as_ref());
            for (mut position, &novelty) in positions.column_iter_mut().zip(novelty) {
                rule.shift(position.as_mut_slice(), novelty);
            }
            positions = positions.insert_row(0, 0.0);
            positions
                .view_mut((0, 0), (1, novelty.len()))
                .tr_copy_from(&novelty.scale(rule.weight.sqrt()));
        }
        let mut margins = margins_of(held_out.comparisons().rows(), &positions);
        let offsets = held_out.with_penalty(penalty)?.offsets();
        margins.iter_mut().zip(offsets).for_each(|(margin, offset)| *margin += offset);
        Ok((factor, margins))
    }
}

/// The rows' mean squared distance from their mean, or 1 if they all coincide.
pub(in crate::learn) fn total_variance(rows: &DMatrix<f64>) -> f64 {
    let total: f64 =
        rows.column_iter().map(|column| column.add_scalar(-column.mean()).norm_squared()).sum();
    if total > 0.0 { total / rows.nrows() as f64 } else { 1.0 }
}
