//! Table 1 of Morteza (2025): synthetic preferences on two circles, which no ideal point in the
//! plane explains.
//!
//! ```text
//! cargo run --release --example table1 [RUNS]
//! ```

mod support;

use std::f64::consts::FRAC_PI_2;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use representer::nalgebra::DMatrix;
use representer::solve::{Adam, adam, clarabel};
use representer::{Comparison, Control, Dataset, Items, Kernel, Result};
use support::{Split, accuracy, coordinates, pose, summary};

const PAIRS: usize = 100;
const INNER: f64 = 7.0;
const OUTER: f64 = 10.0;
const NOISE: f64 = 0.4;

/// Opposite points of one circle. The inner circle's right half wins, and the outer one's left.
fn circles(random: &mut impl Rng) -> Result<Dataset> {
    let mut entries = Vec::new();
    for pair in 0..PAIRS {
        let reach = if pair % 2 == 0 { INNER } else { -OUTER };
        let (sine, cosine) = random.random_range(-FRAC_PI_2..FRAC_PI_2).sin_cos();
        for exact in [cosine, sine, -cosine, -sine] {
            entries.push(reach * exact + NOISE * random.sample::<f64, _>(StandardNormal));
        }
    }
    let items = Items::from_matrix(&DMatrix::from_row_slice(2 * PAIRS, 2, &entries))?;
    let preferences = (0..PAIRS).map(|pair| Comparison::preference(0, 2 * pair, 2 * pair + 1));
    Ok(Dataset::new(items, preferences.collect()))
}

/// The accuracy of the rule that made the data, applied to the noisy points.
fn accuracy_of_the_true_rule(dataset: &Dataset) -> Result<f64> {
    let points = coordinates(dataset, &Kernel::Linear)?;
    let right = dataset.comparisons.iter().filter(|comparison| {
        let pair: Vec<usize> = comparison.relation.items().collect();
        let across = points.row(pair[0]) - points.row(pair[1]);
        (across.norm() < INNER + OUTER) == (across[0] > 0.0)
    });
    Ok(right.count() as f64 / dataset.comparisons.len() as f64)
}

fn percent_wrong(accuracies: &[f64]) -> String {
    summary(accuracies.iter().map(|accuracy| 100.0 * (1.0 - accuracy)), 1)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs: u64 = std::env::args().nth(1).map_or(Ok(100), |runs| runs.parse())?;
    let (mut splits, mut floor) = (Vec::new(), Vec::new());
    for seed in 0..runs {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let dataset = circles(&mut random)?;
        floor.push(accuracy_of_the_true_rule(&dataset)?);
        splits.push(Split::new(&dataset, &mut random));
    }

    println!("Test error in percent, mean ± standard error over {runs} runs\n");
    println!(
        "| setting | published | Adam | exact | Adam's objective | optimum | confirmed optima |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, kernel, ideal, published) in [
        ("no kernel", Kernel::Linear, 0.0, "62"),
        ("kernel, λ = 0", Kernel::Circular, 0.0, "17"),
        ("kernel, λ = 10⁻⁴", Kernel::Circular, 1e-4, "0.6"),
    ] {
        let (mut accuracies, mut objectives) = ([vec![], vec![]], [vec![], vec![]]);
        let mut confirmed = 0;
        for (split, seed) in splits.iter().zip(0..) {
            let coordinates = coordinates(&split.train, &kernel)?;
            let train = pose(&coordinates, &split.train, ideal)?;
            let test = pose(&coordinates, &split.test, ideal)?;
            let control = Control { seed, ..Control::default() };
            let solutions =
                [adam(&train, &Adam::default(), &control)?, clarabel(&train, &control)?];
            confirmed += usize::from(solutions[1].status.is_solved());
            for (index, solution) in solutions.iter().enumerate() {
                accuracies[index].push(accuracy(&test, &solution.factor)?);
                objectives[index].push(solution.certificate.objective);
            }
        }
        let errors = accuracies.map(|values| percent_wrong(&values)).join(" | ");
        let objectives = objectives.map(|values| summary(values.into_iter(), 3)).join(" | ");
        println!("| {name} | {published} | {errors} | {objectives} | {confirmed} |");
    }
    println!("| the true rule, on all pairs | | | {} | | | |", percent_wrong(&floor));
    let defaults = splits.iter().map(Split::accuracy_of_defaults).collect::<Result<Vec<_>>>()?;
    println!("| our defaults | | | {} | | | |", percent_wrong(&defaults));
    Ok(())
}
