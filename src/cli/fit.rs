//! `fit`: from files of comparisons to a model file.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use representer::model::Posed;
use representer::{Control, Dataset, Learner, Model};

use super::data_args::DataArgs;
use super::destination;
use super::exit::{Exit, Failure, Outcome};
use super::fit_args::FitArgs;
use super::output::{Output, counted, field};
use super::progress::Progress;
use super::summary::Summary;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to write the model
    #[arg(long, short, value_name = "FILE", default_value = "model.json")]
    out: PathBuf,

    #[command(flatten)]
    data: DataArgs,

    #[command(flatten)]
    fit: FitArgs,
}

/// A model that is saved, and what to say about it.
pub struct Fitted {
    pub model: Model,
    pub dataset: Dataset,
    pub summary: Summary,
    pub exit: Exit,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let learner = args.fit.learner()?;
    destination::check(&args.out, args.data.paths())?;
    let fitted = fit_and_save(&args.data, learner, &args.out, output)?;
    output.result(&fitted.summary, || fitted.lines(&args.out))?;
    Ok(fitted.exit)
}

/// Reads, fits and saves, with notes on whatever the user should know.
pub fn fit_and_save(
    data: &DataArgs,
    mut learner: Learner,
    out: &Path,
    output: &Output,
) -> Result<Fitted, Failure> {
    let started = Instant::now();
    let dataset = data.read(output)?;
    let progress = Progress::watch(&mut learner.control, output)?;
    let mut model = learner.fit(&dataset)?;
    let unstarted = learner.control.interrupt.load(Ordering::Relaxed) && model.metric_rank() == 0;
    if unstarted {
        model = fit_briefly(&dataset, &model, &learner)?;
    }
    drop(progress);
    if unstarted {
        output
            .note("interrupted before the final fit; the best settings so far were fitted briefly");
    }
    model.save(out)?;

    model.preparation().summary().iter().chain(&model.notes()).for_each(|note| output.note(note));
    if model.metric_rank() == 0 && model.status().is_solved() && learner.trace.is_some() {
        output.note("try a smaller --trace, or leave it to cross-validation");
    }
    let exit = Exit::after_fit(learner.solver, model.status());
    if exit == Exit::StoppedShort {
        let status = model.status();
        output.note(format!("stopped short of the tolerance ({status}); the best model is saved"));
    }

    let mut summary = Summary::new(&model, started.elapsed().as_secs_f64());
    let (given, usual) = (&learner.control, Control::default());
    for (differs, name, value) in [
        (learner.solver != Default::default(), "solver", learner.solver.to_string()),
        (given.tolerance != usual.tolerance, "tolerance", format!("{:?}", given.tolerance)),
        (given.seed != usual.seed, "seed", given.seed.to_string()),
    ] {
        if differs {
            summary.add_option(name, value);
        }
    }
    Ok(Fitted { model, dataset, summary, exit })
}

/// Ctrl-C during tuning leaves good settings but an empty model, which is not worth saving.
fn fit_briefly(dataset: &Dataset, empty: &Model, learner: &Learner) -> representer::Result<Model> {
    const GRACE: Duration = Duration::from_secs(3);
    let posed = Posed::new(dataset, empty.settings())?;
    let control = Control { interrupt: Default::default(), ..learner.control.clone() };
    let model = posed.solve(learner.solver, &control.with_time_limit(GRACE))?;
    Ok(model.with_tuning(empty.tuning().cloned()))
}

impl Fitted {
    /// The report for people.
    pub fn lines(&self, out: &Path) -> Vec<String> {
        let comparisons = counted(self.dataset.comparisons.len(), "comparison");
        let items = counted(self.model.compared_items().len(), "item");
        let users = match self.model.users().len() {
            0 | 1 => String::new(),
            users => format!(" by {users} users"),
        };
        let mut lines = vec![field("data", format!("{comparisons} of {items}{users}"))];
        lines.extend(self.summary.lines());
        lines.push(field("model", out.display()));
        lines
    }
}
