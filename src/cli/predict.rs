//! `predict`: a margin, and a probability, for each comparison.

use std::path::PathBuf;

use representer::data::Relation;
use representer::{Dataset, Loss, Model};

use super::data_args::DataArgs;
use super::exit::{Exit, Outcome};
use super::output::Output;
use super::table::Cell;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model file from `fit`
    model: PathBuf,

    #[command(flatten)]
    data: DataArgs,
}

/// The columns that name the parts of each kind of comparison.
const ROLES: [&[&str]; 3] =
    [&["user", "winner", "loser"], &["anchor", "near", "far"], &["near1", "near2", "far1", "far2"]];

fn kind(relation: Relation) -> usize {
    match relation {
        Relation::Preference { .. } => 0,
        Relation::Triplet { .. } => 1,
        Relation::Quadruplet { .. } => 2,
    }
}

/// The ids of a comparison, under the columns of its own kind among `kinds`.
fn ids<'a>(dataset: &'a Dataset, relation: Relation, kinds: &[usize]) -> Vec<Cell<'a>> {
    let mut row = Vec::new();
    for &shown in kinds {
        if shown == kind(relation) {
            row.extend(relation.user().map(|user| Cell::text(&dataset.users[user])));
            row.extend(relation.items().map(|item| Cell::text(dataset.items.id(item))));
        } else {
            row.extend(ROLES[shown].iter().map(|_| Cell::Empty));
        }
    }
    row
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let model = Model::load(&args.model)?;
    let dataset = args.data.read_for(&model, output)?;
    let margins = model.margins(&dataset)?;
    output.note_strangers(&model, &dataset.users);

    let relations = || dataset.comparisons.iter().map(|comparison| comparison.relation);
    let kinds: Vec<_> =
        (0..ROLES.len()).filter(|&shown| relations().any(|row| kind(row) == shown)).collect();
    let logistic = model.settings().loss == Loss::Logistic;
    let probabilities = logistic.then(|| model.probabilities(&dataset)).transpose()?;
    let roles = kinds.iter().flat_map(|&shown| ROLES[shown]).copied();
    let header: Vec<_> = roles.chain(["margin"]).chain(logistic.then_some("probability")).collect();
    let rows = relations().enumerate().map(|(index, relation)| {
        let mut row = ids(&dataset, relation, &kinds);
        row.push(Cell::Number(margins[index]));
        row.extend(probabilities.as_ref().map(|all| Cell::Number(all[index])));
        row
    });
    output.table(&header, rows)?;
    Ok(Exit::Done)
}
