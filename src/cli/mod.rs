//! The command line: arguments, tables and progress. The mathematics is all in the library.
//!
//! Each command is a file with an `Args` struct and a `run` function.

mod data_args;
mod destination;
mod exit;
mod fit_args;
mod interval_args;
mod output;
mod progress;
mod summary;
mod table;

mod audit;
mod bradley_terry;
mod compare;
mod demo;
mod embed;
mod evaluate;
mod export;
mod fit;
mod fit_user;
mod predict;
mod rank;
mod report;
mod score;
mod verify;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Outcome;
use output::Output;

/// Metric and preference learning from comparisons, solved to a proven optimum.
#[derive(Debug, Parser)]
#[command(name = "representer", version, after_help = "Start with: representer demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    output: Output,

    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = output::HEADING)]
    threads: Option<NonZeroUsize>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write a synthetic sample, fit it and show the result
    Demo(demo::Args),
    /// Learn a metric, and ideal points, from comparisons
    Fit(fit::Args),
    /// Measure a model's accuracy and loss on comparisons
    Score(score::Args),
    /// Give the margin and probability of each comparison
    Predict(predict::Args),
    /// List the items, best first
    Rank(rank::Args),
    /// Give coordinates whose Euclidean distance is the learned metric
    Embed(embed::Args),
    /// Give new users ideal points from a few answers, with the metric fixed
    FitUser(fit_user::Args),
    /// Give a linear model as a map Wx + b of the raw features
    Export(export::Args),
    /// Write one HTML page that shows what a model learned
    Report(report::Args),
    /// Recompute a model's objective and lower bound from the data; no solver runs
    Verify(verify::Args),
    /// Run every solver on one problem, and measure each against the optimum
    Compare(compare::Args),
    /// Measure a model trained elsewhere against the optimum of its own objective
    Audit(audit::Args),
    /// Fit the Bradley–Terry model: scores, or coefficients with standard errors
    BradleyTerry(bradley_terry::Args),
    /// Measure accuracy on repeated train/test splits, tuning inside each, beside baselines
    Evaluate(evaluate::Args),
}

impl Cli {
    fn run(&self) -> Outcome {
        // This thread joins the pool, so a parallel step starts with no hand-off.
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, NonZeroUsize::get))
            .use_current_thread()
            .build_global()?;
        let output = &self.output;
        match &self.command {
            Command::Demo(args) => demo::run(args, output),
            Command::Fit(args) => fit::run(args, output),
            Command::Score(args) => score::run(args, output),
            Command::Predict(args) => predict::run(args, output),
            Command::Rank(args) => rank::run(args, output),
            Command::Embed(args) => embed::run(args, output),
            Command::FitUser(args) => fit_user::run(args, output),
            Command::Export(args) => export::run(args, output),
            Command::Report(args) => report::run(args, output),
            Command::Verify(args) => verify::run(args, output),
            Command::Compare(args) => compare::run(args, output),
            Command::Audit(args) => audit::run(args, output),
            Command::BradleyTerry(args) => bradley_terry::run(args, output),
            Command::Evaluate(args) => evaluate::run(args, output),
        }
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let exit = Cli::parse().run().unwrap_or_else(|failure| {
        output::to_stderr("error", &failure.message);
        failure.exit
    });
    ExitCode::from(exit as u8)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_options_clash() {
        super::Cli::command().debug_assert();
    }
}
