//! A scratch folder in which to run the program.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use representer::data::Relation;
use representer::data::synthetic::Planted;
use serde_json::Value;

/// The options that name the files of [`Folder::planted`].
pub const PREFERENCES: &str = "--items items.csv --preferences comparisons.csv";
pub const TRIPLETS: &str = "--items items.csv --triplets comparisons.csv";
/// Settings that leave nothing to tune.
pub const FIXED: &str = "--kernel linear --trace 0.01 --ideal 0.01";

pub struct Folder(tempfile::TempDir);

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// 20 items, and 400 preferences by `users`, or triplets if there are none.
    pub fn planted(users: usize) -> Self {
        Self::with(Planted { items: 20, features: 4, rank: 2, comparisons: 400, users, seed: 1 })
    }

    pub fn with(planted: Planted) -> Self {
        let data = planted.generate();
        let mut items = String::from("id");
        (0..planted.features).for_each(|j| write!(items, ",f{j}").unwrap());
        for (item, features) in data.features.row_iter().enumerate() {
            write!(items, "\ni{item}").unwrap();
            features.iter().for_each(|value| write!(items, ",{value}").unwrap());
        }
        let mut rows =
            String::from(if planted.users == 0 { "anchor,near,far" } else { "user,winner,loser" });
        for comparison in &data.dataset.comparisons {
            match comparison.relation {
                Relation::Triplet { anchor, near, far } => {
                    write!(rows, "\ni{anchor},i{near},i{far}")
                }
                Relation::Preference { user, winner, loser } => {
                    write!(rows, "\nu{user},i{winner},i{loser}")
                }
                Relation::Quadruplet { .. } => unreachable!("none are planted"),
            }
            .unwrap();
        }
        let folder = Self::new();
        folder.write("items.csv", &(items + "\n"));
        folder.write("comparisons.csv", &(rows + "\n"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_representer"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the program, which must end with `code`.
    #[track_caller]
    pub fn ends(&self, code: i32, arguments: &str) -> Finished {
        let finished = Finished::from(self.command(arguments).output().unwrap());
        let Finished { stdout, stderr, .. } = &finished;
        assert_eq!(finished.code, Some(code), "{arguments}\n{stdout}\n{stderr}");
        finished
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Finished {
        self.ends(0, arguments)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).json()
    }
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The cells under `header` in the CSV that was printed.
    pub fn column(&self, header: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.stdout.as_bytes());
        let index = reader.headers().unwrap().iter().position(|name| name == header).unwrap();
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }

    pub fn numbers(&self, header: &str) -> Vec<f64> {
        self.column(header).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "{words:?} is not in:\n{}", self.stderr);
        self
    }

    /// Asserts that standard output holds `words`.
    #[track_caller]
    pub fn prints(&self, words: &str) -> &Self {
        assert!(self.stdout.contains(words), "{words:?} is not in:\n{}", self.stdout);
        self
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
