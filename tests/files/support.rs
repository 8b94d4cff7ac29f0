//! Files held in memory, and fits at fixed settings.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use representer::data::{DataError, Form, Loaded, Sources, Values};
use representer::{Dataset, Items, Kernel, Learner, Model, Status};

#[derive(Default, Clone)]
pub struct Files {
    pub sources: Sources,
    contents: Vec<(PathBuf, Vec<u8>)>,
}

impl Files {
    pub fn of(form: Form, text: impl AsRef<[u8]>) -> Self {
        Self::default().and(form, text)
    }

    pub fn and(mut self, form: Form, text: impl AsRef<[u8]>) -> Self {
        let path = PathBuf::from(format!("{form:?}.csv").to_lowercase());
        self.sources.files.push((form, path.clone()));
        self.contents.push((path, text.as_ref().into()));
        self
    }

    pub fn items(mut self, text: impl AsRef<[u8]>) -> Self {
        self.sources.items = Some("items.csv".into());
        self.contents.push(("items.csv".into(), text.as_ref().into()));
        self
    }

    pub fn column(mut self, role: &str, header: &str) -> Self {
        self.sources.columns.push((role.into(), header.into()));
        self
    }

    pub fn read(&self, known: Option<&Items>) -> Result<Loaded, DataError> {
        self.sources.read_from(known, |path| {
            Ok(self.contents.iter().find(|(name, _)| name == path).unwrap().1.clone())
        })
    }

    #[track_caller]
    pub fn dataset(&self) -> Dataset {
        self.read(None).map_err(|error| error.to_string()).unwrap().dataset
    }

    #[track_caller]
    pub fn notes(&self) -> String {
        self.read(None).unwrap().notes.join("\n")
    }

    #[track_caller]
    pub fn refused(&self, parts: &[&str]) {
        assert_mentions(&self.read(None).unwrap_err().to_string(), parts);
    }
}

pub fn preferences(text: impl AsRef<[u8]>) -> Files {
    Files::of(Form::Preferences, text)
}

pub fn items(text: impl AsRef<[u8]>) -> Files {
    Files::default().items(text)
}

pub fn headers(items: &Items) -> Vec<&str> {
    items.columns().iter().map(|column| column.name.as_str()).collect()
}

pub fn numbers(items: &Items, column: usize) -> &[f64] {
    let Values::Numeric(values) = &items.columns()[column].values else { panic!("not numeric") };
    values
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

pub fn learner(kernel: Kernel) -> Learner {
    Learner::new().kernel(kernel).trace(0.01).ideal(0.01)
}

#[track_caller]
pub fn optimal(learner: &Learner, dataset: &Dataset) -> Model {
    let model = learner.fit(dataset).unwrap();
    assert_eq!(model.status(), Status::Optimal);
    model
}

/// Both are within their gap of their optimum, so equal optima leave no more than that.
#[track_caller]
pub fn assert_same_optimum(one: &Model, other: &Model) {
    let (a, b) = (one.certificate().objective, other.certificate().objective);
    assert!((a - b).abs() <= one.tolerance() * a.max(b).max(1e-3), "{a} against {b}");
}

pub fn seeded(cases: u32) -> Config {
    let config = Config { rng_seed: RngSeed::Fixed(8), ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { Config { cases, ..config } }
}
