//! The options for bootstrap intervals on ranks, shared by `rank` and `report`.

use std::sync::Arc;

use representer::learn::{Bootstrap, RankIntervals};
use representer::{Control, Dataset, Items, Model};

use super::exit::Failure;
use super::output::Output;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Intervals")]
pub struct IntervalArgs {
    /// Give each rank a bootstrap interval; needs the fitted comparisons
    #[arg(long, requires = "ComparisonFiles")]
    pub intervals: bool,

    /// The number of refits
    #[arg(long, requires = "intervals", value_name = "N", default_value_t = Bootstrap::default().replicates)]
    replicates: usize,

    /// The share of the refits that an interval covers
    #[arg(long, requires = "intervals", value_name = "P", default_value_t = Bootstrap::default().level)]
    level: f64,

    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
}

impl IntervalArgs {
    /// The intervals, if they were asked for. `control` can interrupt them.
    pub fn compute(
        &self,
        model: &Model,
        dataset: &Dataset,
        items: Option<&Items>,
        user: Option<&str>,
        control: &Control,
        output: &Output,
    ) -> Result<Option<RankIntervals>, Failure> {
        if !self.intervals {
            return Ok(None);
        }
        let mut bootstrap =
            Bootstrap { replicates: self.replicates, level: self.level, ..Bootstrap::default() };
        bootstrap.control.seed = self.seed;
        bootstrap.control.interrupt = Arc::clone(&control.interrupt);
        let intervals = bootstrap.rank_intervals(model, dataset, items, user)?;
        if intervals.replicates < self.replicates {
            output.note(format!(
                "stopped after {} of {} refits",
                intervals.replicates, self.replicates
            ));
        }
        Ok(Some(intervals))
    }
}
