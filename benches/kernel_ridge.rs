//! Our side of `kernel_ridge.py`: for each problem on a line of standard input, prints the
//! predictions and the seconds that fitting and predicting took.

use std::error::Error;
use std::io::stdin;
use std::time::Instant;

use representer::classical::kernel_ridge;
use representer::kernel::{Kernel, Points};
use representer::nalgebra::DMatrix;

#[derive(serde::Deserialize)]
struct Problem {
    dimension: usize,
    /// Row by row, as is `new`.
    points: Vec<f64>,
    new: Vec<f64>,
    targets: Vec<f64>,
    length_scale: f64,
    ridge: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    if !std::env::args().any(|argument| argument == "--serve") {
        eprintln!("run benches/kernel_ridge.py, which drives this program");
        return Ok(());
    }
    for line in stdin().lines() {
        let Problem { dimension, points, new, targets, length_scale, ridge } =
            serde_json::from_str(&line?)?;
        let read = |rows: &[f64]| {
            Points::new(DMatrix::from_row_slice(rows.len() / dimension, dimension, rows))
        };
        let started = Instant::now();
        let fit =
            kernel_ridge(&Kernel::Gaussian { length_scale }, &read(&points)?, &targets, ridge)?;
        let predictions = fit.function.at(&read(&new)?)?;
        let seconds = started.elapsed().as_secs_f64();
        println!(
            "{}",
            serde_json::json!({"seconds": seconds, "predictions": predictions.as_slice()})
        );
    }
    Ok(())
}
