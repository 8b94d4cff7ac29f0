//! How much a ranking would change with other answers to the same kind of questions.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::resample::Resampler;
use crate::Result;
use crate::data::{Dataset, Items};
use crate::kernel::Projection;
use crate::linalg::{product, serially, squared_distance, view};
use crate::model::{Model, ModelError, Posed};
use crate::problem::Factor;
use crate::solve::{Control, SolveError, Status, clarabel, low_rank_from};

/// Intervals on ranks, from refits to resampled answers. The settings and the users stay fixed.
///
/// Under the logistic loss each answer is drawn again with the model's probability. The hinges have
/// none, so their answers get random weights, which gives too narrow intervals on few comparisons.
#[derive(Debug, Clone)]
pub struct Bootstrap {
    /// The number of refits; 200 by default.
    pub replicates: usize,
    /// The share of them that an interval covers; 0.9 by default.
    pub level: f64,
    /// The seed and the limits. Refits stop at a gap of 10⁻⁴ by default.
    pub control: Control,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { replicates: 200, level: 0.9, control: Control::default().with_tolerance(1e-4) }
    }
}

/// The result of [`Bootstrap::rank_intervals`].
#[derive(Debug, Clone, PartialEq)]
pub struct RankIntervals {
    /// The best and the worst rank of each item, from 1. Index it by [`Ranked::item`].
    ///
    /// [`Ranked::item`]: crate::model::Ranked::item
    pub ranks: Vec<[usize; 2]>,
    /// The share of refits that an interval covers.
    pub level: f64,
    /// The refits that finished before any deadline or interrupt. With none, every interval is the
    /// whole table.
    pub replicates: usize,
}

impl Bootstrap {
    /// An interval for each row of [`Model::rank`] with the same `items` and `user`.
    ///
    /// # Errors
    /// `dataset` is not what the model was fitted to, the model has no ranking, the user was added
    /// after the fit, or a setting is out of range.
    pub fn rank_intervals(
        &self,
        model: &Model,
        dataset: &Dataset,
        items: Option<&Items>,
        user: Option<&str>,
    ) -> Result<RankIntervals> {
        let items = items.unwrap_or(model.items());
        self.check(items.len())?;
        if model.users().is_empty() {
            return Err(ModelError::NoIdealPoint.into());
        }
        if let Some(id) = model.added_users().iter().find(|&id| Some(id.as_str()) == user) {
            return Err(ModelError::AddedUser { id: id.clone() }.into());
        }
        let posed = model.pose(dataset)?;
        let projection = model.project(posed.basis(), items)?;
        let user = model.users().iter().position(|id| Some(id.as_str()) == user);
        let start = model.factor()?;
        let resampler = Resampler::new(posed.problem(), &start)?;
        let replicate = |index| {
            let refit = serially(|| self.refit(&resampler, &start, index))?;
            refit.map(|factor| ranks(&posed, &factor, &projection, user)).transpose()
        };
        let samples: Result<Vec<_>> = (0..self.replicates).into_par_iter().map(replicate).collect();
        let samples: Vec<_> = samples?.into_iter().flatten().collect();

        let outside = ((1.0 - self.level) / 2.0 * samples.len() as f64).round() as usize;
        let outside = outside.min(samples.len().saturating_sub(1) / 2);
        let interval = |item: usize| {
            let (mut best, mut worst): (Vec<u32>, Vec<u32>) =
                samples.iter().map(|ranks| (ranks[item][0], ranks[item][1])).unzip();
            best.sort_unstable();
            worst.sort_unstable();
            [
                best.get(outside).map_or(1, |&rank| rank as usize),
                worst.iter().nth_back(outside).map_or(items.len(), |&rank| rank as usize),
            ]
        };
        let ranks = (0..items.len()).map(interval).collect();
        Ok(RankIntervals { ranks, level: self.level, replicates: samples.len() })
    }

    fn check(&self, items: usize) -> Result<()> {
        let refuse = |name, value, requirement| SolveError::BadSetting { name, value, requirement };
        if !(self.level > 0.0 && self.level < 1.0) {
            return Err(refuse("the intervals' level", self.level, "between 0 and 1").into());
        }
        if !(2..=1_000_000).contains(&self.replicates) {
            let count = self.replicates as f64;
            return Err(refuse("the number of replicates", count, "from 2 to a million").into());
        }
        Ok(ModelError::check_room("the table of resampled ranks", self.replicates, items)?)
    }

    /// The optimum for replicate `index`, unless work had to stop.
    fn refit(&self, resampler: &Resampler, start: &Factor, index: usize) -> Result<Option<Factor>> {
        if self.control.reason_to_stop().is_some() {
            return Ok(None);
        }
        let mut random = ChaCha8Rng::seed_from_u64(self.control.seed);
        random.set_stream(index as u64);
        let problem = resampler.draw(&mut random)?;
        let control = Control { observer: None, ..self.control.clone() };
        let solution = if problem.is_certifiable() {
            low_rank_from(&problem, start, &control)?
        } else {
            clarabel(&problem, &control)?
        };
        let cut_short = matches!(solution.status, Status::TimeLimit | Status::Interrupted);
        Ok((!cut_short).then_some(solution.factor))
    }
}

/// Each item's best and worst rank under `factor`, which differ where items are level.
fn ranks(
    posed: &Posed,
    factor: &Factor,
    items: &Projection,
    user: Option<usize>,
) -> Result<Vec<[u32; 2]>> {
    let users = factor.users();
    let ideal = user.map_or_else(|| users.row_mean_tr(), |user| users.row(user).transpose());
    let mut positions =
        product(view(factor.map()).transpose(), view(&items.coordinates).transpose());
    let outside = posed.outside(factor)?;
    let mut distances = Vec::with_capacity(items.novelty.len());
    for (mut position, &novelty) in positions.column_iter_mut().zip(&items.novelty) {
        outside.shift(position.as_mut_slice(), novelty);
        let inside = squared_distance(position.as_slice(), ideal.as_slice());
        distances.push(inside + outside.weight * novelty * novelty);
    }
    let mut sorted = distances.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let range = |own: &f64| {
        let nearer = sorted.partition_point(|other| other < own);
        [nearer as u32 + 1, sorted.partition_point(|other| other <= own) as u32]
    };
    Ok(distances.iter().map(range).collect())
}
