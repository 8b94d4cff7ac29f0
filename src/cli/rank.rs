//! `rank`: the items, best first.

use std::path::PathBuf;

use representer::{Control, Model};

use super::data_args::{DataArgs, optional_comparisons};
use super::exit::{Exit, Failure, Outcome};
use super::interval_args::IntervalArgs;
use super::output::Output;
use super::progress::Progress;
use super::table::Cell;

#[derive(Debug, clap::Args)]
#[command(mut_group("ComparisonFiles", optional_comparisons))]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    /// Rank for this user [default: by mean squared distance over all users]
    #[arg(long, value_name = "ID")]
    user: Option<String>,

    #[command(flatten)]
    intervals: IntervalArgs,

    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    if args.data.has_comparisons() && !args.intervals.intervals {
        return Err(Failure::usage("`rank` reads comparisons only for --intervals"));
    }
    let model = Model::load(&args.model)?;
    let items = args.data.item_args().read_for(&model, output)?;
    let ranking = model.rank(Some(&items), args.user.as_deref())?;
    output.note_strangers(&model, args.user.as_slice());
    model.notes().iter().for_each(|note| output.note(note));

    let mut header = vec!["id", "distance", "novelty", "comparisons", "group", "filled"];
    let mut intervals = None;
    if args.intervals.intervals {
        let (dataset, user) = (args.data.read_for(&model, output)?, args.user.as_deref());
        let mut control = Control::default();
        let _progress = Progress::watch(&mut control, output)?;
        intervals =
            args.intervals.compute(&model, &dataset, Some(&items), user, &control, output)?;
        header.extend(["best_rank", "worst_rank"]);
    }
    let rows = ranking.iter().map(|row| {
        let mut cells = vec![
            Cell::text(&row.id),
            Cell::Number(row.distance),
            Cell::Number(row.novelty),
            Cell::Count(row.comparisons),
            row.group.map_or(Cell::Empty, Cell::Count),
            Cell::Flag(row.filled),
        ];
        cells.extend(intervals.iter().flat_map(|found| found.ranks[row.item].map(Cell::Count)));
        cells
    });
    output.table(&header, rows)?;
    Ok(Exit::Done)
}
