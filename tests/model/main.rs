//! The fitted model: its predictions, its file, its proof, and what is shown of it.

mod export;
mod file;
mod fitting;
mod intervals;
mod new_items;
mod new_users;
#[cfg(feature = "report")]
mod report;
mod verify;

use representer::data::synthetic::{Planted, PlantedData};
use representer::nalgebra::DMatrix;
use representer::{Dataset, Items, Kernel, Learner};

/// 20 synthetic items with 3 features. Without users the comparisons are triplets.
fn planted(users: usize, seed: u64) -> PlantedData {
    Planted { items: 20, features: 3, rank: 2, comparisons: 400, users, seed }.generate()
}

fn learner(kernel: &str) -> Learner {
    Learner::new().kernel(kernel.parse::<Kernel>().unwrap()).trace(3e-3).ideal(1e-3)
}

fn named(features: &DMatrix<f64>, prefix: &str) -> Items {
    let ids = (0..features.nrows()).map(|item| format!("{prefix}{item}")).collect();
    Items::from_matrix(features).unwrap().with_ids(ids).unwrap()
}

fn with_ids(data: &PlantedData) -> Dataset {
    Dataset { items: named(&data.features, "item"), ..data.dataset.clone() }
}

/// The Euclidean distance between every two rows.
fn distances_between(rows: &DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(rows.nrows(), rows.nrows(), |x, y| (rows.row(x) - rows.row(y)).norm())
}
