//! `embed`: coordinates whose Euclidean distance is the learned metric.

use std::borrow::Cow;
use std::path::PathBuf;

use representer::Model;
use serde::Serialize;

use super::data_args::ItemArgs;
use super::exit::{Exit, Outcome};
use super::output::{Output, print_json};
use super::table::Cell;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    #[command(flatten)]
    items: ItemArgs,
}

#[derive(Serialize)]
struct Embedded<'a> {
    id: Cow<'a, str>,
    coordinates: &'a [f64],
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let items = args.items.read_for(&model, output)?;
    let columns = model.embed(&items)?.transpose();
    model.notes().iter().for_each(|note| output.note(note));

    let axes = columns.nrows();
    let rows = (0..items.len()).map(|item| Embedded {
        id: items.id(item),
        coordinates: &columns.as_slice()[item * axes..][..axes],
    });
    if output.json {
        print_json(&rows.collect::<Vec<_>>())?;
    } else {
        let names = (1..=axes).map(|axis| format!("x{axis}"));
        let header: Vec<_> = ["id".into()].into_iter().chain(names).collect();
        let cells = rows.map(|Embedded { id, coordinates }| {
            [Cell::Text(id)]
                .into_iter()
                .chain(coordinates.iter().copied().map(Cell::Number))
                .collect()
        });
        output.table(&header, cells)?;
    }
    Ok(Exit::Done)
}
