//! The options that name files of items and comparisons, shared by every command that reads them.

use std::path::{Path, PathBuf};

use representer::data::{Form, Loaded, Sources};
use representer::{Dataset, Items, Model};

use super::exit::Failure;
use super::output::Output;

/// The items file, and how to read any file.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Data")]
pub struct ItemArgs {
    /// An id, then features. Without it each item is its own dimension; a model needs it only for
    /// items that it has not seen
    #[arg(long, value_name = "FILE")]
    items: Option<PathBuf>,

    /// Name a column that is called otherwise, as in winner=ID; may be repeated
    #[arg(long = "column", value_name = "ROLE=HEADER", value_parser = role_and_header)]
    columns: Vec<(String, String)>,

    /// The files' encoding, such as latin1 [default: UTF-8, or that of a byte-order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

/// Files of comparisons, of which any kinds may be given together and each more than once.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Comparisons (one file or more)")]
#[group(required = true, multiple = true)]
struct ComparisonFiles {
    /// winner,loser; optional user, weight, tie
    #[arg(long, value_name = "FILE")]
    preferences: Vec<PathBuf>,

    /// anchor,near,far; optional weight, tie
    #[arg(long, value_name = "FILE")]
    triplets: Vec<PathBuf>,

    /// near1,near2,far1,far2; optional weight, tie
    #[arg(long, value_name = "FILE")]
    quadruplets: Vec<PathBuf>,

    /// rank1,rank2,… or set,item,rank; optional user or anchor
    #[arg(long, value_name = "FILE")]
    rankings: Vec<PathBuf>,

    /// chosen,option1,option2,… or set,item,chosen; optional user or anchor
    #[arg(long, value_name = "FILE")]
    choices: Vec<PathBuf>,

    /// odd,option1,option2,option3,… or set,item,odd
    #[arg(long, value_name = "FILE")]
    odd_one_out: Vec<PathBuf>,

    /// id,label: items are nearer those of their own class
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,
}

/// A whole data set.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct DataArgs {
    #[command(flatten)]
    comparisons: ComparisonFiles,

    #[command(flatten)]
    items: ItemArgs,

    /// Use only these columns of the items file as features
    #[arg(long, help_heading = "Data", value_name = "HEADER,…", value_delimiter = ',')]
    features: Vec<String>,

    /// Leave these columns of the items file out
    #[arg(long, help_heading = "Data", value_name = "HEADER,…", value_delimiter = ',')]
    drop: Vec<String>,
}

impl ItemArgs {
    fn sources(&self) -> Sources {
        let Self { items, columns, encoding } = self.clone();
        Sources { items, columns, encoding, ..Sources::default() }
    }

    /// The items of the file, with the model's columns; without a file, the model's own.
    pub fn read_for(&self, model: &Model, output: &Output) -> Result<Items, Failure> {
        if self.items.is_none() {
            return Ok(model.items().clone());
        }
        Ok(noted(self.sources().read_items(model.items())?, output).items)
    }
}

impl ComparisonFiles {
    fn each(&self) -> impl Iterator<Item = (Form, &Path)> {
        [
            (Form::Preferences, &self.preferences),
            (Form::Triplets, &self.triplets),
            (Form::Quadruplets, &self.quadruplets),
            (Form::Rankings, &self.rankings),
            (Form::Choices, &self.choices),
            (Form::OddOneOut, &self.odd_one_out),
            (Form::Labels, &self.labels),
        ]
        .into_iter()
        .flat_map(|(form, paths)| paths.iter().map(move |path| (form, path.as_path())))
    }
}

impl DataArgs {
    /// What `--items` and `--preferences` would give.
    pub fn of_preferences(items: PathBuf, preferences: PathBuf) -> Self {
        Self {
            items: ItemArgs { items: Some(items), ..ItemArgs::default() },
            comparisons: ComparisonFiles { preferences: vec![preferences], ..Default::default() },
            ..Self::default()
        }
    }

    /// Whether a file of comparisons was named, which [`optional_comparisons`] leaves open.
    pub fn has_comparisons(&self) -> bool {
        self.comparisons.each().next().is_some()
    }

    /// The options for the items file alone.
    pub fn item_args(&self) -> &ItemArgs {
        &self.items
    }

    /// The library's description of these files.
    pub fn sources(&self) -> Sources {
        Sources {
            files: self.comparisons.each().map(|(form, path)| (form, path.into())).collect(),
            features: self.features.clone(),
            drop: self.drop.clone(),
            ..self.items.sources()
        }
    }

    /// Every file that is read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.items.items.as_deref().into_iter().chain(self.comparisons.each().map(|(_, path)| path))
    }

    /// Reads data to fit, and prints the notes on it.
    pub fn read(&self, output: &Output) -> Result<Dataset, Failure> {
        Ok(noted(self.sources().read()?, output))
    }

    /// Reads data for `model`, whose own items need no file, and prints the notes on it.
    pub fn read_for(&self, model: &Model, output: &Output) -> Result<Dataset, Failure> {
        Ok(noted(self.sources().read_with(model.items())?, output))
    }
}

/// For `#[command(mut_group("ComparisonFiles", optional_comparisons))]`.
pub fn optional_comparisons(group: clap::ArgGroup) -> clap::ArgGroup {
    group.required(false)
}

fn noted(Loaded { dataset, notes }: Loaded, output: &Output) -> Dataset {
    notes.iter().for_each(|note| output.note(note));
    dataset
}

fn role_and_header(text: &str) -> Result<(String, String), &'static str> {
    let (role, header) = text.split_once('=').ok_or("expected ROLE=HEADER, as in winner=ID")?;
    Ok((role.into(), header.into()))
}
