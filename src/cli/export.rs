//! `export`: a linear model as `Wx + b`, for use elsewhere.

use std::path::PathBuf;

use representer::Model;
use representer::data::Feature;
use serde_json::{Map, json};

use super::exit::{Exit, Outcome};
use super::output::{Output, print_json};
use super::table::Cell;

#[derive(Debug, clap::Args)]
#[command(after_help = "The CSV has a row for each output: its offset b, then its row of W. \
    --json adds the value to use for each missing feature, and the ideal points.")]
pub struct Args {
    /// A model file from `fit`, with the linear kernel
    model: PathBuf,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let map = model.export()?;
    model.notes().iter().for_each(|note| output.note(note));
    output.note("search Wx + b by Euclidean distance, not by cosine or inner product");

    let rows = map.weights.row_iter().map(|row| row.iter().copied().collect::<Vec<_>>());
    if output.json {
        let columns = model.preparation().column_names();
        let feature = |Feature { name, column, category, fill, .. }: &Feature| json!({ "name": name, "column": columns[*column], "category": category, "fill": fill });
        let ideal_points =
            map.ideal_points.iter().map(|(id, point)| (id.clone(), json!(point.as_slice())));
        print_json(&json!({
            "distance": "euclidean",
            "features": map.features.iter().map(feature).collect::<Vec<_>>(),
            "weights": rows.collect::<Vec<_>>(),
            "offset": map.offset.as_slice(),
            "ideal_points": ideal_points.collect::<Map<_, _>>(),
        }))?;
    } else {
        let names = map.features.iter().map(|feature| feature.name.clone());
        let header: Vec<String> = ["offset".into()].into_iter().chain(names).collect();
        let cells = rows
            .zip(&map.offset)
            .map(|(row, &offset)| [offset].into_iter().chain(row).map(Cell::Number).collect());
        output.table(&header, cells)?;
    }
    Ok(Exit::Done)
}
