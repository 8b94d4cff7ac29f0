//! A continuum of observations, of a function or of an operator applied to it.

use std::f64::consts::PI;

use proptest::prelude::*;
use representer::classical::{
    ClassicalError, Continuum, Domain, Functional, Functionals, Observations, Operator, Refinement,
    interpolate,
};
use representer::kernel::{Kernel, Points};
use representer::nalgebra::{DMatrix, DVector};

use super::Planted;
use crate::support::{Random, assert_close, config, kernel, line};

fn unit_interval() -> Domain {
    Domain::interval(0.0, 1.0).unwrap()
}

fn brownian() -> Kernel {
    Kernel::custom(|x: &[f64], y: &[f64]| x[0].min(y[0]))
}

/// Refines until there are `cells` cells on an interval.
fn up_to(cells: usize) -> Refinement {
    Refinement { tolerance: 1e-14, max_observations: cells + 1 }
}

fn nodes(cells: usize) -> Vec<f64> {
    (0..=cells).map(|node| node as f64 / cells as f64).collect()
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn norms_grow_toward_the_functions_own(seed: u64) {
        let kernel = kernel("matern(0.5,1.5)");
        let truth = Planted::new(&kernel, 1, &mut Random::new(seed));
        let everywhere = Continuum::values(&Domain::interval(-1.0, 1.0).unwrap(), |x| truth.at(&line(x))[0]);
        let refined = up_to(128).solve(&kernel, &[everywhere], &[]).unwrap();
        let norms: Vec<_> = refined.levels.iter().map(|level| level.norm / truth.squared_norm().sqrt()).collect();
        prop_assert!(norms.windows(2).all(|pair| pair[0] <= pair[1] + 1e-10));
        prop_assert!((0.95..=1.0 + 1e-10).contains(&norms[7]));
        prop_assert!(!refined.converged && refined.residual < 1e-3 * refined.levels[0].residual);
    }

    #[test]
    fn operator_refinements_are_nested_projections(seed: u64) {
        let kernel = kernel("matern(0.5,2.5)");
        let truth = Planted::new(&kernel, 1, &mut Random::new(seed));
        let operator = |x: &[f64]| Operator::partial(0) * (1.0 + x[0]) + Operator::identity();
        let on = |points: &[f64]| {
            Functionals::new(points.iter().map(|&x| Functional::operator(operator(&[x]), &[x]))).unwrap()
        };
        let centres = Functionals::values(truth.centres.clone());
        let data = |points: &[f64]| on(points).matrix(&kernel, &centres).unwrap() * &truth.coefficients;
        let continuum = [Continuum::operator(&unit_interval(), operator, |x| data(x)[0])];
        let [coarse, fine] = [4, 64].map(|cells| up_to(cells).solve(&kernel, &continuum, &[]).unwrap());
        let size = truth.squared_norm();
        let missing = size - fine.interpolant.norm.powi(2);
        prop_assert!(missing >= 0.0);

        // Df̂ → Df: between two nodes, the error is at most ‖f − f̂‖ times the distance from that
        // functional to the mean of its neighbours, which vanishes with the spacing.
        let (x, at) = (41.0 / 128.0, |x| Functional::operator(operator(&[x]), &[x]));
        let bend = Functionals::new([at(x) - (at(40.0 / 128.0) + at(42.0 / 128.0)) * 0.5]).unwrap();
        let distance = bend.matrix(&kernel, &bend).unwrap()[0].sqrt();
        prop_assert!(distance < 0.05);
        let found = fine.interpolant.function.apply(&on(&[x])).unwrap();
        assert_close(&found, &data(&[x]), distance * missing.sqrt());

        // ⟨fine, coarse⟩ = ‖coarse‖² is the same as ‖fine − coarse‖² = ‖fine‖² − ‖coarse‖².
        let coefficients = coarse.interpolant.function.coefficients();
        let overlap = fine.interpolant.function.apply(&on(&nodes(4))).unwrap().dot(coefficients);
        assert_close(&[overlap], &[coarse.interpolant.norm.powi(2)], 1e-8 * size);

        // Plain k(·, sᵢ) can meet the same data, but only at a larger norm.
        let grid = line(&nodes(4));
        let system = on(&nodes(4)).matrix(&kernel, &Functionals::values(grid.clone())).unwrap();
        let plain = system.lu().solve(&data(&nodes(4))).unwrap();
        prop_assert!(plain.dot(&(kernel.gram(&grid).unwrap() * &plain)) > overlap * (1.0 + 1e-6));
    }
}

#[test]
fn a_parabola_has_the_known_norm_on_each_grid() {
    let parabola = [Continuum::values(&unit_interval(), |x| x[0] * x[0])];
    let refinement = Refinement { tolerance: 1e-4, ..Refinement::default() };
    let refined = refinement.solve(&brownian(), &parabola, &[]).unwrap();
    for level in &refined.levels {
        let square = ((level.observations - 1) as f64).powi(2);
        assert_close(&[level.norm.powi(2)], &[4.0 / 3.0 - 1.0 / (3.0 * square)], 1e-12);
        // A chord misses the parabola by up to h²/4.
        assert_close(&[level.residual * square], &[0.25], 1e-3);
    }
    assert!(refined.converged && refined.levels.last().unwrap().observations == 65);

    // The coefficients already hold the quadrature weights; applying those again loses the data.
    let (gram, function) =
        (brownian().gram(&line(&nodes(64))).unwrap(), refined.interpolant.function);
    let data = DVector::from(nodes(64)).map(|x| x * x);
    assert_close(&(&gram * function.coefficients()), &data, 1e-12);
    assert!((&gram * (function.coefficients() / 64.0) - &data).amax() > 0.9);
}

#[test]
fn the_function_converges_where_no_density_exists() {
    for cells in [4, 16, 64] {
        let observations = Observations::values(&line(&nodes(cells)), &nodes(cells)).unwrap();
        let function = interpolate(&brownian(), &observations).unwrap().function;
        assert_close(&function.at(&line(&[0.3, 2.0])).unwrap(), &[0.3, 1.0], 1e-12);
        // All the mass is on the last node, so a density there would be the number of cells.
        let mass = DVector::from_fn(cells + 1, |node, _| f64::from(node == cells));
        assert_close(function.coefficients(), &mass, 1e-12);
    }
}

#[test]
fn a_target_that_vanishes_on_the_coarse_grids_is_not_missed() {
    let wave = [Continuum::values(&unit_interval(), |x| (8.0 * PI * x[0]).sin())];
    let refined = Refinement::default().solve(&kernel("rbf(0.1)"), &wave, &[]).unwrap();
    assert!(refined.converged);
    assert_close(&refined.interpolant.function.at(&line(&[1.0 / 16.0])).unwrap(), &[1.0], 1e-4);
}

#[test]
fn a_single_observation_settles_the_constant_or_contradicts() {
    let slope = [Continuum::operator(&unit_interval(), |_| Operator::partial(0), |x| x[0].cos())];
    let solve = |single: &[_]| Refinement::default().solve(&kernel("rbf"), &slope, single);
    let start = (Functional::value(&[0.0]), 2.0);
    let function = solve(&[start]).unwrap().interpolant.function;
    assert_close(&function.at(&line(&[0.7])).unwrap(), &[2.0 + 0.7f64.sin()], 1e-4);
    let flat = (Functional::operator(Operator::partial(0), &[0.5]), 0.0);
    assert!(matches!(solve(&[flat]), Err(ClassicalError::Contradiction { .. })));
}

#[test]
fn poissons_equation_on_the_square_needs_under_500_observations() {
    let square = Domain::new(&[0.0, 0.0], &[1.0, 1.0]).unwrap();
    let solution = |x: &[f64]| (PI * x[0]).sin() * (PI * x[1]).sin();
    let equations = [
        Continuum::operator(&square, |_| -Operator::laplacian(2), |x| 2.0 * PI * PI * solution(x)),
        Continuum::boundary(&square, |_| 0.0),
    ];
    let refinement = Refinement { tolerance: 1e-4, max_observations: 500 };
    let refined = refinement.solve(&kernel("rbf(0.4)"), &equations, &[]).unwrap();
    let grid = DMatrix::from_fn(61 * 61, 2, |row, axis| [row / 61, row % 61][axis] as f64 / 60.0);
    let expected: Vec<_> = grid.row_iter().map(|x| solution(&[x[0], x[1]])).collect();
    assert!(refined.converged);
    assert_close(
        &refined.interpolant.function.at(&Points::new(grid).unwrap()).unwrap(),
        &expected,
        1e-5,
    );
}
