//! `compare`: every solver on one problem, against the optimum.

use representer::learn::{CompareOptions, Holdout, SolverComparison, SolverRun, compare_models};
use representer::solve::{Adam, AdamForm, Alternating, Step};
use representer::{Control, Solver};
use serde::Serialize;

use super::data_args::DataArgs;
use super::exit::{Exit, Failure, Outcome};
use super::fit_args::{FitArgs, one_of};
use super::output::{Output, field};
use super::progress::Progress;
use super::summary::{SettingsUsed, Summary};

const FORMS: [(&str, AdamForm); 2] =
    [("coordinates", AdamForm::Coordinates), ("gram", AdamForm::Gram)];

#[derive(Debug, clap::Args)]
#[command(mut_arg("solver", |solver| solver.hide(true)))]
#[command(mut_arg("time_limit", |limit| limit.help("The seconds that each fit may take [default: 30]")))]
pub struct Args {
    /// Run only these [default: all four]
    #[arg(long, value_name = "SOLVER,…", value_delimiter = ',', conflicts_with = "solver")]
    #[arg(value_parser = one_of(Solver::ALL.map(|solver| (solver.name(), solver))))]
    solvers: Vec<Solver>,

    /// Measure accuracy by a second fit without this share of the comparisons; 0 for none
    #[arg(long, value_name = "SHARE", default_value = "0.2", allow_negative_numbers = true)]
    holdout: f64,

    #[command(flatten)]
    data: DataArgs,

    #[command(flatten)]
    fit: FitArgs,

    #[command(flatten)]
    baselines: Baselines,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Baselines")]
struct Baselines {
    /// Adam's passes over the comparisons
    #[arg(long, value_name = "N", default_value_t = Adam::default().epochs)]
    epochs: usize,

    /// Adam's step size
    #[arg(long, value_name = "RATE", default_value_t = Adam::default().learning_rate)]
    #[arg(allow_negative_numbers = true)]
    learning_rate: f64,

    /// The comparisons in each of Adam's minibatches
    #[arg(long, value_name = "N", default_value_t = Adam::default().batch_size)]
    batch_size: usize,

    /// The columns of Adam's factor [default: one for each coordinate]
    #[arg(long, value_name = "K")]
    adam_rank: Option<usize>,

    /// Adam's variables: B and u, or their coefficients over the items
    #[arg(long, value_name = "FORM", default_value = "coordinates", value_parser = one_of(FORMS))]
    adam_form: AdamForm,

    /// Further descents of alternating, each from random ideal points
    #[arg(long, value_name = "N", default_value_t = Alternating::default().restarts)]
    restarts: usize,
}

/// One entry of `--json`.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    summary: Summary,
    excess: Option<f64>,
    held_out_accuracy: Option<f64>,
    history: &'a [Step],
}

impl Args {
    fn options(&self) -> CompareOptions {
        let usual = CompareOptions::default();
        let Baselines { epochs, learning_rate, batch_size, adam_rank, adam_form, restarts } =
            self.baselines;
        let solvers = match (self.fit.solver, &self.solvers[..]) {
            (Solver::Auto, []) => usual.solvers,
            (Solver::Auto, listed) => listed.to_vec(),
            (alone, _) => vec![alone],
        };
        CompareOptions {
            solvers,
            time_limit: self.fit.time_limit.unwrap_or(usual.time_limit),
            holdout: Holdout::Share(self.holdout),
            adam: Adam { learning_rate, batch_size, epochs, rank: adam_rank, form: adam_form },
            alternating: Alternating { restarts, ..usual.alternating },
        }
    }
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let mut learner = args.fit.learner()?;
    let dataset = args.data.read(output)?;
    let progress = Progress::watch(&mut learner.control, output)?;
    let (settings, _) = learner.settings(&dataset)?;
    let control = Control { deadline: None, ..learner.control };
    let (result, models) = compare_models(&dataset, &settings, &args.options(), &control)?;
    drop(progress);

    let skips = result.skipped.iter().map(|skip| format!("{}: {}", skip.solver, skip.reason));
    if result.runs.is_empty() {
        return Err(Failure::input(format!(
            "no solver ran. {}",
            skips.collect::<Vec<_>>().join(". ")
        )));
    }
    if output.json {
        skips.clone().for_each(|skip| output.note(format!("skipped {skip}")));
    }
    let entries = result.runs.iter().zip(&models).map(|(run, model)| Entry {
        summary: Summary::new(model, run.seconds),
        excess: run.excess,
        held_out_accuracy: run.held_out_accuracy,
        history: &run.history,
    });
    output.result(&entries.collect::<Vec<_>>(), || {
        let mut lines = table(&result);
        lines.extend(skips.map(|skip| field("skipped", skip)));
        lines.push(SettingsUsed::new(&settings, !dataset.users.is_empty()).line());
        lines
    })?;
    Ok(Exit::Done)
}

fn table(result: &SolverComparison) -> Vec<String> {
    let line = |[solver, objective, excess, rank, seconds, accuracy, status]: [String; 7]| {
        format!(
            "{solver:<12}{objective:>13} {excess:>9} {rank:>5} {seconds:>9} {accuracy:>9}  {status}"
        )
    };
    let cells = |run: &SolverRun| {
        [
            run.solver.to_string(),
            format!("{:.7}", run.objective),
            run.excess.map_or("-".into(), |excess| format!("{excess:.1e}")),
            run.rank.to_string(),
            format!("{:.3}", run.seconds),
            run.held_out_accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.3}")),
            run.status.to_string(),
        ]
    };
    let header = ["solver", "objective", "excess", "rank", "seconds", "held out", "status"];
    let mut lines = vec![line(header.map(String::from))];
    lines.extend(result.runs.iter().map(cells).map(line));
    lines.push(String::new());
    lines.push(field(
        "optimum",
        result.reference.map_or("unknown".into(), |known| known.to_string()),
    ));
    lines
}
