//! `verify`: a model's claims, recomputed from the data.

use std::path::PathBuf;

use representer::Model;
use serde::Serialize;

use super::data_args::DataArgs;
use super::exit::{Exit, Outcome};
use super::output::{Output, field};
use super::summary::Summary;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    #[command(flatten)]
    data: DataArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    verified: bool,
    #[serde(flatten)]
    summary: &'a Summary,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let found = model.verify(&args.data.read_for(&model, output)?)?;
    let summary = Summary::with_evidence(&model, found.certificate, found.status, found.seconds);
    let verdict = if found.certificate.proves(model.tolerance()) {
        "the data is what was fitted, and the recomputed bound proves the model optimal"
    } else {
        "the data is what was fitted, and the model's figures hold; it is NOT proven optimal"
    };
    output.result(&Report { verified: true, summary: &summary }, || {
        [field("verified", verdict)].into_iter().chain(summary.lines()).collect()
    })?;
    Ok(Exit::Done)
}
