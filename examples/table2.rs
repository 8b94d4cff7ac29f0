//! Table 2 of Morteza (2025): who wins contests among chameleons, and among flat lizards.
//!
//! ```text
//! cargo run --release --example table2 FOLDER [SPLITS]
//! ```
//!
//! `FOLDER` holds `chameleons` and `flatlizards`, each with `items.csv` and `preferences.csv`.
//! `docs/experiments.md` says where the data is published.

mod support;

use std::path::Path;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use representer::data::{Form, Sources};
use representer::nalgebra::DMatrix;
use representer::problem::{Factor, FreeScores, Problem, certify};
use representer::solve::{Adam, adam, clarabel};
use representer::{Control, Dataset, Kernel};
use support::{Split, accuracy, coordinates, pose, summary};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Gives a model, and whether it is confirmed to be optimal.
type Method = fn(&Problem, &Control) -> Result<(Factor, bool)>;

fn by_adam(problem: &Problem, control: &Control) -> Result<(Factor, bool)> {
    let solution = adam(problem, &Adam::default(), control)?;
    Ok((solution.factor, solution.status.is_solved()))
}

fn by_clarabel(problem: &Problem, control: &Control) -> Result<(Factor, bool)> {
    let solution = clarabel(problem, control)?;
    Ok((solution.factor, solution.status.is_solved()))
}

/// A Gaussian kernel makes the animals independent, so free scores solve the problem.
fn by_free_scores(problem: &Problem, control: &Control) -> Result<(Factor, bool)> {
    let free = FreeScores::new(problem).ok_or("the contests must all be one user's preferences")?;
    let factor = free.factor(problem)?;
    let proven = certify(problem, &factor, &[])?.proves(control.tolerance);
    Ok((factor, proven))
}

fn read(folder: &Path) -> Result<Dataset> {
    let files = vec![(Form::Preferences, folder.join("preferences.csv"))];
    Ok(Sources { items: Some(folder.join("items.csv")), files, ..Sources::default() }
        .read()?
        .dataset)
}

/// The cells for the test accuracy, the training objective, the confirmed optima and the time.
fn measure(
    method: Method,
    coordinates: &DMatrix<f64>,
    splits: &[Split],
    ideal: f64,
) -> Result<String> {
    let (mut accuracies, mut objectives, mut seconds) = (Vec::new(), Vec::new(), 0.0);
    let mut confirmed = 0;
    for (split, seed) in splits.iter().zip(0..) {
        let train = pose(coordinates, &split.train, ideal)?;
        let started = std::time::Instant::now();
        let (factor, is_optimal) = method(&train, &Control { seed, ..Control::default() })?;
        seconds += started.elapsed().as_secs_f64();
        confirmed += usize::from(is_optimal);
        accuracies.push(accuracy(&pose(coordinates, &split.test, ideal)?, &factor)?);
        objectives.push(train.objective(&factor)?);
    }
    let [accuracy, objective] =
        [accuracies, objectives].map(|values| summary(values.into_iter(), 3));
    Ok(format!(
        "{accuracy} | {objective} | {confirmed} | {:.0}",
        1e3 * seconds / splits.len() as f64
    ))
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: table2 FOLDER [SPLITS]")?;
    let count: u64 = std::env::args().nth(2).map_or(Ok(100), |count| count.parse())?;
    println!("Mean ± standard error over {count} splits\n");
    println!(
        "| data | method | published | test accuracy | training objective | confirmed optima | ms a fit |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, ideal, with_kernel, without) in
        [("chameleons", 0.002, "0.83", "0.64"), ("flatlizards", 1e-4, "0.78", "0.70")]
    {
        let dataset = read(&Path::new(&folder).join(name))?;
        let split = |seed| Split::new(&dataset, &mut ChaCha8Rng::seed_from_u64(seed));
        let splits: Vec<Split> = (0..count).map(split).collect();
        // exp(−0.01 ‖x − y‖²).
        let gaussian = coordinates(&dataset, &Kernel::Gaussian { length_scale: 50_f64.sqrt() })?;
        let raw = coordinates(&dataset, &Kernel::Linear)?;
        for (label, published, coordinates, method) in [
            ("kernel, Adam", with_kernel, &gaussian, by_adam as Method),
            ("kernel, exact", "", &gaussian, by_free_scores),
            ("no kernel, Adam", without, &raw, by_adam),
            ("no kernel, exact", "", &raw, by_clarabel),
        ] {
            let cells = measure(method, coordinates, &splits, ideal)?;
            println!("| {name} | {label} | {published} | {cells} |");
        }
        let defaults = splits.iter().map(Split::accuracy_of_defaults);
        let defaults = defaults.collect::<representer::Result<Vec<_>>>()?;
        println!("| {name} | our defaults | | {} | | | |", summary(defaults.into_iter(), 3));
    }
    Ok(())
}
