//! `report`: one HTML page that shows what a model learned.

use std::path::{Path, PathBuf};

use representer::data::write_atomically;
use representer::learn::{
    CompareOptions, Diagnostics, Holdout, Reference, ReferenceKind, SolverComparison, SolverRun,
    compare,
};
use representer::problem::Certificate;
use representer::report::Report;
use representer::{Control, Model};

use super::data_args::{DataArgs, optional_comparisons};
use super::destination;
use super::exit::{Exit, Failure, Outcome};
use super::interval_args::IntervalArgs;
use super::output::{Output, field};
use super::progress::Progress;

#[derive(Debug, clap::Args)]
#[command(mut_group("ComparisonFiles", optional_comparisons))]
#[command(after_help = "Comparisons are optional, and add calibration and the importance of each \
    feature. The fitted ones are verified and held out in turn; any others are taken as a test set.")]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    /// Where to write the page
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,

    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Show this user's ranking [default: that over all users]
    #[arg(long, value_name = "ID")]
    user: Option<String>,

    /// Run every solver on the comparisons, as `compare` does, and draw their convergence
    #[arg(long, requires = "ComparisonFiles")]
    compare: bool,

    /// Draw the convergence of an earlier `compare --json`
    #[arg(long, value_name = "FILE", conflicts_with = "compare")]
    runs: Option<PathBuf>,

    #[command(flatten)]
    intervals: IntervalArgs,

    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    destination::check(
        &args.out,
        args.data.paths().chain([&*args.model]).chain(args.runs.as_deref()),
    )?;
    if !args.data.has_comparisons() && args.data.paths().next().is_some() {
        return Err(Failure::usage(
            "a report shows the model's own items; --items goes with comparisons",
        ));
    }
    let model = Model::load(&args.model)?;
    let user = args.user.as_deref();
    output.note_strangers(&model, args.user.as_slice());
    let mut comparison = args.runs.as_deref().map(read_runs).transpose()?;
    let (mut verification, mut diagnostics, mut intervals) = (None, None, None);
    if args.data.has_comparisons() {
        let dataset = args.data.read_for(&model, output)?;
        let mut control = Control { seed: args.intervals.seed, ..Control::default() };
        let _progress = Progress::watch(&mut control, output)?;
        if model.was_fitted_to(&dataset) {
            verification = Some(model.verify(&dataset)?);
        }
        intervals = args.intervals.compute(&model, &dataset, None, user, &control, output)?;
        diagnostics = Diagnostics::new(&model, &dataset, &control)?;
        if diagnostics.is_none() {
            output
                .note("no held-out figures: the comparisons are too few, or the work was stopped");
        }
        if args.compare {
            let options = CompareOptions { holdout: Holdout::None, ..CompareOptions::default() };
            comparison = Some(compare(&dataset, model.settings(), &options, &control)?);
        }
    } else {
        output.note("give comparisons too, for calibration and the importance of each feature");
    }

    let plain = Report::new(&model);
    let report = Report {
        title: args.title.as_deref().unwrap_or(plain.title),
        user,
        diagnostics: diagnostics.as_ref(),
        intervals: intervals.as_ref(),
        comparison: comparison.as_ref(),
        verification: verification.as_ref(),
        ..plain
    };
    let page = report.html()?;
    write_atomically(&args.out, |out| out.write_all(page.as_bytes()))?;
    let path = args.out.to_string_lossy();
    output.result(&serde_json::json!({ "report": path }), || vec![field("report", &path)])?;
    Ok(Exit::Done)
}

fn read_runs(path: &Path) -> Result<SolverComparison, Failure> {
    let refuse = |why: String| Failure::input(format!("{}: {why}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let runs: Vec<SolverRun> = serde_json::from_slice(&bytes)
        .map_err(|error| refuse(format!("not the output of `compare --json`: {error}")))?;
    let best = Certificate {
        objective: runs.iter().map(|run| run.objective).fold(f64::INFINITY, f64::min),
        lower_bound: runs.iter().filter_map(|run| run.lower_bound).reduce(f64::max),
    };
    let kind = if best.lower_bound.is_some() {
        ReferenceKind::LowerBound
    } else {
        ReferenceKind::Unproven
    };
    let value = runs.iter().find_map(|run| Some(run.objective - run.excess?));
    let reference = value.map(|value| Reference { value, kind, best });
    Ok(SolverComparison { runs, skipped: Vec::new(), reference })
}
