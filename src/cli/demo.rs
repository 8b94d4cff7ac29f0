//! `demo`: a synthetic sample on disk, fitted as `fit` would fit it.

use std::fs;
use std::path::{Path, PathBuf};

use representer::data::synthetic::{Planted, PlantedData};
use representer::data::write_atomically;
use representer::model::Score;
use representer::{Comparison, Learner, Loss, Model};
use serde::Serialize;

use super::data_args::DataArgs;
use super::exit::{Failure, Outcome};
use super::fit::fit_and_save;
use super::output::{Output, field, shell_word};
use super::summary::{Summary, performance};
use super::table::{Cell, write_csv};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to write the sample and its model
    #[arg(default_value = "representer-demo")]
    dir: PathBuf,
}

const FEATURES: [&str; 6] = ["acidity", "body", "sweetness", "roast", "fruit", "bitterness"];
const PLANTED: Planted =
    Planted { items: 40, features: FEATURES.len(), rank: 2, comparisons: 2000, users: 4, seed: 7 };
/// The comparisons that are fitted; the rest are the test.
const FITTED: usize = 1500;

const ITEMS: &str = "items.csv";
const PREFERENCES: &str = "preferences.csv";
const TEST: &str = "test.csv";
const MODEL: &str = "model.json";

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    test: Score,
    /// The score of the planted model, which the noise keeps below 1.
    truth: Score,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let planted = PLANTED.generate();
    let (training, testing) = planted.dataset.comparisons.split_at(FITTED);
    let files = [
        (ITEMS, items_csv(&planted)?),
        (PREFERENCES, preferences_csv(training)?),
        (TEST, preferences_csv(testing)?),
    ];
    write_sample(&args.dir, &files)?;

    let data = |name| DataArgs::of_preferences(args.dir.join(ITEMS), args.dir.join(name));
    let out = args.dir.join(MODEL);
    let fitted = fit_and_save(&data(PREFERENCES), Learner::new(), &out, output)?;
    let test = fitted.model.score(&data(TEST).read_for(&fitted.model, output)?)?;
    let margins: Vec<_> = testing.iter().map(|asked| planted.margin(asked.relation)).collect();
    let truth = Score::of(&margins, testing, Loss::Logistic)?;
    let favourites = favourites(&fitted.model)?;

    output.result(&Report { summary: &fitted.summary, test, truth }, || {
        let Planted { users, items, features, rank, .. } = PLANTED;
        let mut lines = vec![
            format!("A synthetic sample: {users} tasters choose between pairs of {items} coffees."),
            format!(
                "The planted metric has rank {rank} in {features} features; answers are noisy."
            ),
            String::new(),
        ];
        lines.extend(fitted.lines(&out));
        lines
            .extend([String::new(), format!("On {} answers that it never saw:", test.comparisons)]);
        lines.push(field("this model", performance(test.accuracy, test.loss)));
        lines.push(field("the truth", performance(truth.accuracy, truth.loss)));
        lines.extend([String::new(), "Favourites:".into()]);
        lines.extend(favourites);
        lines.extend([String::new(), "Try next:".into()]);
        lines.extend(next_commands(&args.dir));
        lines
    })?;
    Ok(fitted.exit)
}

fn coffee(item: usize) -> Cell<'static> {
    Cell::text(format!("coffee-{:02}", item + 1))
}

fn items_csv(planted: &PlantedData) -> std::io::Result<Vec<u8>> {
    let header: Vec<_> = ["id"].into_iter().chain(FEATURES).collect();
    let rows = planted.features.row_iter().enumerate().map(|(item, features)| {
        let rounded = features.iter().map(|value| Cell::Number((value * 1e3).round() / 1e3));
        [coffee(item)].into_iter().chain(rounded).collect()
    });
    let mut text = Vec::new();
    write_csv(&mut text, &header, rows).map(|()| text)
}

fn preferences_csv(comparisons: &[Comparison]) -> std::io::Result<Vec<u8>> {
    let rows = comparisons.iter().map(|Comparison { relation, .. }| {
        let taster = relation.user().map(|user| Cell::text(format!("taster-{}", user + 1)));
        taster.into_iter().chain(relation.items().map(coffee)).collect()
    });
    let mut text = Vec::new();
    write_csv(&mut text, &["user", "winner", "loser"], rows).map(|()| text)
}

/// Writes the files, unless that or the model would replace something that is not the demo's own.
fn write_sample(dir: &Path, files: &[(&str, Vec<u8>)]) -> Result<(), Failure> {
    let is_ours =
        |(name, text): &(&str, Vec<u8>)| fs::read(dir.join(name)).is_ok_and(|old| old == *text);
    let foreign = files.iter().filter(|file| !is_ours(file)).map(|&(name, _)| name);
    let model = (!files.iter().all(is_ours)).then_some(MODEL);
    if let Some(path) = foreign.chain(model).map(|name| dir.join(name)).find(|path| path.exists()) {
        let path = path.display();
        return Err(Failure::input(format!("{path} is not the demo's own; name another folder")));
    }
    fs::create_dir_all(dir)
        .map_err(|error| Failure::input(format!("cannot create {}: {error}", dir.display())))?;
    for (name, text) in files {
        write_atomically(dir.join(name), |out| out.write_all(text))?;
    }
    Ok(())
}

fn favourites(model: &Model) -> Result<Vec<String>, Failure> {
    let line = |user: &String| {
        let best: Vec<_> =
            model.rank(None, Some(user))?.into_iter().take(3).map(|row| row.id).collect();
        Ok(field(user, best.join(", ")))
    };
    model.users().iter().map(line).collect()
}

fn next_commands(dir: &Path) -> [String; 3] {
    let [items, preferences, test, model] =
        [ITEMS, PREFERENCES, TEST, MODEL].map(|name| shell_word(&dir.join(name).to_string_lossy()));
    [
        format!("  representer rank {model} --user taster-1"),
        format!("  representer score {model} --preferences {test}"),
        format!("  representer verify {model} --items {items} --preferences {preferences}"),
    ]
}
