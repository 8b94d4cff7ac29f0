//! `rank`: the items, best first.

use std::path::PathBuf;

use representer::Model;

use super::data_args::ItemArgs;
use super::exit::{Exit, Outcome};
use super::output::Output;
use super::table::Cell;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    /// Rank for this user [default: by mean squared distance over all users]
    #[arg(long, value_name = "ID")]
    user: Option<String>,

    #[command(flatten)]
    items: ItemArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let items = args.items.read_for(&model, output)?;
    let ranking = model.rank(Some(&items), args.user.as_deref())?;
    output.note_strangers(&model, args.user.as_slice());
    model.notes().iter().for_each(|note| output.note(note));

    let header = ["id", "distance", "novelty", "comparisons", "group", "filled"];
    let rows = ranking.iter().map(|row| {
        vec![
            Cell::text(&row.id),
            Cell::Number(row.distance),
            Cell::Number(row.novelty),
            Cell::Count(row.comparisons),
            row.group.map_or(Cell::Empty, Cell::Count),
            Cell::Flag(row.filled),
        ]
    });
    output.table(&header, rows)?;
    Ok(Exit::Done)
}
