//! `fit-user`: ideal points for new users, with the metric fixed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use representer::Model;

use super::data_args::DataArgs;
use super::destination;
use super::exit::{Exit, Outcome};
use super::output::{Output, field};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    /// Where to write the model with the new users; it may be MODEL itself
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Take all the answers as this user's [default: the `user` column]
    #[arg(long, value_name = "ID")]
    user: Option<String>,

    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    destination::check(&args.out, args.data.paths())?;
    let model = Model::load(&args.model)?;
    let mut answers = args.data.read_for(&model, output)?;
    if let Some(user) = &args.user {
        answers.users = vec![user.clone()];
        for answer in &mut answers.comparisons {
            answer.relation = answer.relation.renumbered(|item| item, |_| 0);
        }
    }
    model.fit_user(&answers)?.save(&args.out)?;

    let counted = answers.comparisons.iter().filter(|answer| answer.weight > 0.0);
    let users: BTreeSet<&str> =
        counted.filter_map(|answer| Some(&*answers.users[answer.relation.user()?])).collect();
    for user in users.iter().filter(|user| model.knows_user(user)) {
        output.note(format!("the ideal point of {user:?} now comes from these answers alone"));
    }
    let path = args.out.to_string_lossy();
    output.result(&serde_json::json!({ "users": users, "model": path }), || {
        vec![
            field("users", Vec::from_iter(users.iter().copied()).join(", ")),
            field("model", &path),
        ]
    })?;
    Ok(Exit::Done)
}
