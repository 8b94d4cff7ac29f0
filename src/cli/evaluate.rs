//! `evaluate`: repeated train/test splits, with all tuning inside each.

use std::fs::File;
use std::path::PathBuf;

use representer::data::write_atomically;
use representer::learn::{Estimate, Folds, Split, Withheld, evaluate};

use super::data_args::DataArgs;
use super::destination;
use super::exit::{Exit, Failure, Outcome};
use super::fit_args::{FOLDS, FitArgs, one_of};
use super::output::{Output, counted};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What each split keeps from training
    #[arg(long, default_value = "comparison", value_parser = one_of(FOLDS))]
    hold_out: Folds,

    /// The share that is held out
    #[arg(long, value_name = "SHARE", default_value = "0.3")]
    test_share: f64,

    /// Train on N answers from each user instead, and test on the rest
    #[arg(long, value_name = "N", conflicts_with_all = ["hold_out", "test_share"])]
    answers: Option<usize>,

    /// The number of splits, whose seeds count up from --seed
    #[arg(long, value_name = "N", default_value = "10", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    repeats: u64,

    /// Take the splits from a CSV file with the columns split, row and part
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hold_out", "test_share", "answers", "repeats"])]
    splits: Option<PathBuf>,

    /// Write the splits to such a file
    #[arg(long, value_name = "FILE")]
    write_splits: Option<PathBuf>,

    #[command(flatten)]
    data: DataArgs,

    #[command(flatten)]
    fit: FitArgs,
}

impl Args {
    fn withheld(&self) -> Withheld {
        match (self.answers, self.hold_out) {
            (Some(answers), _) => Withheld::AllButAnswers(answers),
            (None, Folds::Comparison) => Withheld::Comparisons(self.test_share),
            (None, Folds::Item) => Withheld::Items(self.test_share),
            (None, Folds::User) => Withheld::Users(self.test_share),
        }
    }
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    if let Some(path) = &args.write_splits {
        destination::check(path, args.data.paths().chain(args.splits.as_deref()))?;
    }
    let learner = args.fit.learner()?;
    let dataset = args.data.read(output)?;
    let splits = match &args.splits {
        Some(path) => {
            let in_file = |error: &dyn std::fmt::Display| {
                Failure::input(format!("{}: {error}", path.display()))
            };
            Split::read_all(File::open(path).map_err(|error| in_file(&error))?)
                .map_err(|error| in_file(&error))?
        }
        None => (0..args.repeats)
            .map(|repeat| {
                Split::draw(&dataset, args.withheld(), args.fit.seed.wrapping_add(repeat))
            })
            .collect::<Result<_, _>>()?,
    };
    if let Some(path) = &args.write_splits {
        write_atomically(path, |writer| Split::write_all(&splits, writer))?;
    }
    let evaluation = evaluate(&learner, &dataset, &splits)?;
    let unsolved = evaluation.statuses.iter().filter(|status| !status.is_solved()).count();
    if unsolved > 0 && learner.solver.is_exact() {
        output.note(format!("{} stopped short of the tolerance", counted(unsolved, "fit")));
    }
    output.result(&evaluation, || {
        let line = |cells: [&str; 4]| {
            format!("{:<15}{:<18}{:<18}{}", cells[0], cells[1], cells[2], cells[3])
        };
        let mut lines = vec![line(["method", "accuracy", "loss", "behind representer by"])];
        for (index, method) in evaluation.methods.iter().enumerate() {
            let behind = if index == 0 { String::new() } else { shown(method.behind) };
            lines.push(
                line([method.name, &shown(method.accuracy), &shown(method.loss), &behind])
                    .trim_end()
                    .into(),
            );
        }
        lines.push(format!("Means over {}, ± one standard error.", counted(splits.len(), "split")));
        lines
    })?;
    Ok(Exit::Done)
}

fn shown(Estimate { mean, standard_error }: Estimate) -> String {
    standard_error.map_or(format!("{mean:.4}"), |error| format!("{mean:.4} ± {error:.4}"))
}
