//! `score`: accuracy and loss on comparisons.

use std::path::PathBuf;

use representer::Model;

use super::data_args::DataArgs;
use super::exit::{Exit, Outcome};
use super::output::{Output, field};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let dataset = args.data.read_for(&model, output)?;
    let score = model.score(&dataset)?;
    output.note_strangers(&model, &dataset.users);
    output.result(&score, || {
        let accuracy = match score.accuracy {
            ties if ties.is_nan() => "none: every comparison is a tie".into(),
            accuracy => format!("{accuracy:.4}"),
        };
        vec![
            field("accuracy", accuracy),
            field("loss", format!("{:.6} ({})", score.loss, model.settings().loss)),
            field("comparisons", score.comparisons),
        ]
    })?;
    Ok(Exit::Done)
}
