//! Agreement with scikit-learn and choix, on the values that `record.py` took from them.

use std::collections::BTreeMap;

use representer::classical::{
    BradleyTerry, Misfit, Observations, Regression, Regulariser, kernel_ridge,
};
use representer::data::Scale;
use representer::kernel::{Kernel, Points};
use representer::nalgebra::DMatrix;
use representer::{Comparison, Dataset, Items, Status};

use crate::support::{assert_close, kernel};

#[derive(serde::Deserialize)]
struct Recorded {
    ridge: f64,
    points: Vec<[f64; 3]>,
    new: Vec<[f64; 3]>,
    targets: Vec<f64>,
    weights: Vec<f64>,
    predictions: BTreeMap<String, Vec<f64>>,
    weighted_predictions: BTreeMap<String, Vec<f64>>,
    contests: Vec<(usize, usize)>,
    penalised_scores: Vec<f64>,
    likeliest_scores: Vec<f64>,
    coefficients: Vec<f64>,
    standard_errors: Vec<f64>,
}

impl Recorded {
    fn read() -> Self {
        serde_json::from_str(include_str!("../recorded.json")).unwrap()
    }

    fn tournament(&self) -> Dataset {
        let contests = self.contests.iter().map(|&(a, b)| Comparison::preference(0, a, b));
        Dataset::new(Items::from_matrix(&matrix(&self.points[..8])).unwrap(), contests.collect())
    }
}

fn matrix(rows: &[[f64; 3]]) -> DMatrix<f64> {
    DMatrix::from_row_slice(rows.len(), 3, rows.as_flattened())
}

#[test]
fn kernel_ridge_matches_scikit_learn() {
    let data = Recorded::read();
    let [points, new] = [&data.points, &data.new].map(|rows| Points::new(matrix(rows)).unwrap());
    let weighted =
        Observations::values(&points, &data.targets).unwrap().weighted(&data.weights).unwrap();
    assert_eq!(data.predictions.len(), 7);
    for (text, expected) in &data.predictions {
        let fit = kernel_ridge(&kernel(text), &points, &data.targets, data.ridge).unwrap();
        assert_eq!(fit.status, Status::Optimal);
        assert_close(&fit.function.at(&new).unwrap(), expected, 1e-10);

        let penalty = Regulariser::SquaredNorm(data.ridge);
        let fit = Regression::new(kernel(text), Misfit::Squared, penalty).fit(&weighted).unwrap();
        assert_eq!(fit.status, Status::Optimal);
        assert_close(&fit.function.at(&new).unwrap(), &data.weighted_predictions[text], 1e-10);
    }
}

#[test]
fn bradley_terry_matches_choix() {
    let data = Recorded::read();
    for (ridge, expected) in [(data.ridge, &data.penalised_scores), (0.0, &data.likeliest_scores)] {
        assert_close(
            BradleyTerry::fit(&data.tournament(), ridge).unwrap().scores(),
            expected,
            1e-8,
        );
    }
}

#[test]
fn covariates_match_a_logistic_regression_at_either_scaling() {
    let data = Recorded::read();
    for scale in [Scale::Standard, Scale::None] {
        let model =
            BradleyTerry::with_kernel(&data.tournament(), &Kernel::Linear, scale, 0.0).unwrap();
        let estimates = model.coefficients().iter().map(|row| row.estimate.unwrap());
        let (values, errors): (Vec<_>, Vec<_>) =
            estimates.map(|estimate| (estimate.value, estimate.standard_error)).unzip();
        assert_close(&values, &data.coefficients, 1e-9);
        assert_close(&errors, &data.standard_errors, 1e-9);
    }
}
