//! The passes against their definitions, and the solver on problems that are hard for it.

use approx::assert_relative_eq;
use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::block::Block;
use super::hessian::LossHessian;
use super::passes::Passes;
use super::{low_rank, low_rank_from};
use crate::data::Comparison;
use crate::data::synthetic::Planted;
use crate::linalg::view;
use crate::problem::{ComparisonSet, Loss, Penalty, Problem, margins_of};
use crate::solve::{Control, Status};

/// Few rows take the sweep, and many the table. The ranks span one, two and more vectors.
#[test]
fn both_layouts_give_the_margins_and_their_derivatives() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for (rows, rank) in [(20, 3), (20, 12), (20, 40), (900, 3), (900, 20)] {
        let comparisons: Vec<Comparison> = (0..rows)
            .map(|row| {
                let items = rand::seq::index::sample(&mut random, 8, 4).into_vec();
                match row % 3 {
                    0 => Comparison::triplet(items[0], items[1], items[2]).tied(),
                    1 => Comparison::quadruplet([items[0], items[1]], [items[2], items[3]]),
                    _ => Comparison::preference(row % 2, items[0], items[1]),
                }
            })
            .collect();
        let set = ComparisonSet::new(8, &comparisons).unwrap();
        let mut draw =
            |rows, columns| DMatrix::from_fn(rows, columns, |_, _| random.random_range(0.0..1.0));
        let [at, along, across] = [(); 3].map(|()| draw(rank, set.nodes()));
        let [forces, curvatures] = [(); 2].map(|()| draw(set.rows().len(), 1));
        // By polarisation, from the plain margins.
        let form = |x: &DMatrix<f64>, y: &DMatrix<f64>| {
            let margins = |positions| {
                DMatrix::from_vec(set.rows().len(), 1, margins_of(set.rows(), &positions))
            };
            (margins(x + y) - margins(x - y)) / 4.0
        };
        let block = |matrix: &DMatrix<f64>| Block::from_view(view(matrix));
        let passes = Passes::new(&set);

        let mut products = forces.clone();
        passes.products(&block(&at), &block(&along), products.as_mut_slice());
        assert_relative_eq!(products, form(&at, &along), epsilon = 1e-12);
        let pull = passes.pull(forces.as_slice(), &block(&at));
        assert_relative_eq!(pull.dot(&block(&along)), forces.dot(&products), epsilon = 1e-10);

        let expected = 2.0 * curvatures.component_mul(&products).dot(&form(&at, &across))
            - forces.dot(&form(&along, &across));
        let double =
            LossHessian::<f64>::new(&passes, forces.as_slice(), curvatures.as_slice(), &block(&at));
        assert_relative_eq!(
            double.apply(&block(&along)).dot(&block(&across)),
            expected,
            epsilon = 1e-9
        );
        let single =
            LossHessian::<f32>::new(&passes, forces.as_slice(), curvatures.as_slice(), &block(&at));
        let product = single.apply(&block(&along).converted(1.0)).converted::<f64>(1.0);
        assert_relative_eq!(product.dot(&block(&across)), expected, epsilon = 1e-2);
    }
}

fn problem(
    features: usize,
    comparisons: usize,
    users: usize,
    scale: f64,
    loss: Loss,
    price: f64,
) -> Problem {
    let data = Planted { items: 60, features, rank: 3, comparisons, users, seed: 1 }.generate();
    let set = ComparisonSet::new(60, &data.dataset.comparisons).unwrap();
    let penalty = Penalty { trace: price, ideal: price, ..Penalty::default() };
    Problem::new(&(data.features * scale), set, loss, penalty).unwrap()
}

#[test]
fn separable_data_and_unscaled_features_are_certified() {
    for loss in Loss::ALL {
        for hard in [
            problem(40, 50, 1, 1.0, loss, 1e-7),
            problem(6, 600, 0, 1e3, loss, 1e-2),
            problem(6, 600, 3, 1e-9, loss, 1e-2),
        ] {
            let solution = low_rank(&hard, &Control::default()).unwrap();
            assert_eq!(solution.status, Status::Optimal, "{loss} {:?}", solution.certificate);
        }
    }
}

#[test]
fn a_warm_start_reaches_the_same_optimum_in_fewer_rounds() {
    let (problem, control) = (problem(20, 2000, 0, 1.0, Loss::Logistic, 1e-3), Control::default());
    let cold = low_rank(&problem, &control).unwrap();
    let warm = low_rank_from(&problem, &cold.factor, &control).unwrap();
    assert_relative_eq!(
        warm.certificate.objective,
        cold.certificate.objective,
        max_relative = 1e-6
    );
    assert!(warm.history.len() < cold.history.len());
}
