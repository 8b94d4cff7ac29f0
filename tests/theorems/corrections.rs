//! Where the printed statements are false or incomplete, numbered as in `docs/mathematics.md`.

use approx::assert_abs_diff_eq;
use representer::data::Comparison;
use representer::geometry::{
    GeometryError, Gram, GramSchmidt, InnerProduct, SemiInnerProduct, Subspace,
};
use representer::kernel::{BasisKind, Kernel, Points};
use representer::nalgebra::{dmatrix, dvector};
use representer::problem::{ComparisonSet, Factor, Loss, Penalty, Problem};
use representer::solve::{
    Alternating, Control, Status, alternating, clarabel, ideal_point_step, metric_step,
};

use crate::optima::{basis, solved};
use crate::projection::unsquared_margin;
use crate::support::scene::scenes;
use crate::support::*;

/// The solvers' default gap, and the accuracy of a minimiser that goes with it.
const VALUE: f64 = 1e-6;
const MINIMISER: f64 = 1e-3;

fn hinge(items: &Matrix, comparisons: &[Comparison], trace: f64, ideal: f64) -> Problem {
    let set = ComparisonSet::new(items.nrows(), comparisons).unwrap();
    Problem::new(items, set, Loss::Hinge, Penalty { trace, ideal, ..Penalty::default() }).unwrap()
}

/// The paper's label `y = +1` on two items: the second is preferred.
fn second_wins(items: &Matrix, trace: f64, ideal: f64) -> Problem {
    hinge(items, &[Comparison::preference(0, 1, 0)], trace, ideal)
}

/// The items 1 and 2, for which `J = max(0, 1 − A(2u − 3)) + γA + λAu²`.
fn one_and_two(trace: f64, ideal: f64) -> Problem {
    second_wins(&dmatrix![1.0; 2.0], trace, ideal)
}

fn model(metric: Matrix, ideal: Matrix) -> Factor {
    Factor::from_metric(&metric, &ideal).unwrap()
}

#[track_caller]
fn assert_objective(problem: &Problem, factor: &Factor, expected: f64, tolerance: f64) {
    assert_abs_diff_eq!(problem.objective(factor).unwrap(), expected, epsilon = tolerance);
}

/// Clarabel's model, whose objective must be `expected`.
#[track_caller]
fn optimum(problem: &Problem, expected: f64) -> Factor {
    let factor = clarabel(problem, &Control::default()).unwrap().factor;
    assert_objective(problem, &factor, expected, VALUE);
    factor
}

#[test]
fn correction_01_lemma_10_cannot_return_coefficients_outside_the_range() {
    let gram = Gram::new(dmatrix![1.0, 0.0; 0.0, 0.0]).unwrap();
    assert_eq!(gram.metric_rank(&identity(2)), Ok(Some(1)));
    holds(scenes(), &|scene| {
        let a = gram.coefficients(&scene.any(0, 2, scene.width))?;
        ensure(a[(1, 1)] == 0.0, "no factor gives a = I")
    });
}

#[test]
fn correction_02_proposition_11_is_not_one_to_one() {
    let twins = dmatrix![1.0; 1.0];
    let form = Gram::of_items(&twins).unwrap().form(&dmatrix![2.0, 1.0; 1.0, 3.0]).unwrap();
    assert!(InnerProduct::new(&form).is_err());
    let in_coefficients = second_wins(&identity(2), 0.0, 0.5);
    for shift in [0.0, 5.0] {
        let factor = model(form.clone(), dmatrix![1.0 + shift, -shift]);
        assert_objective(&in_coefficients, &factor, 1.0 + 0.5 * 7.0, rounding(7.0));
    }
    optimum(&second_wins(&twins, 0.0, 0.5), 1.0);
    let freed = model(dmatrix![2.0, 0.0; 0.0, 1.0], dmatrix![0.0, 0.0]);
    assert_objective(&in_coefficients, &freed, 0.0, rounding(1.0));
}

#[test]
fn correction_03_a_minimum_need_not_exist_without_a_penalty_on_the_metric() {
    let (problem, opposite) = (one_and_two(0.0, 1.0), dmatrix![1.0; -1.0]);
    for size in [1.0, 0.1, 0.001] {
        let start = model(dmatrix![size], dmatrix![0.0]);
        let best = ideal_point_step(&problem, &start, &Control::default()).unwrap();
        assert_objective(&problem, &best, 1.0 + 2.0 * size, VALUE);

        let escaping = model(dmatrix![1.0 / size], dmatrix![-size / 4.0]);
        assert_objective(
            &second_wins(&opposite, 0.0, 1.0),
            &escaping,
            size / 16.0,
            rounding(1.0 / size),
        );
    }
    assert_abs_diff_eq!(optimum(&problem, 1.0).metric()[0], 0.0, epsilon = VALUE);
    // λ/16A + γA is least at A = 5/2.
    let attained = optimum(&second_wins(&opposite, 0.01, 1.0), 0.05);
    assert_abs_diff_eq!(attained.metric()[0], 2.5, epsilon = 2.5 * MINIMISER);
}

#[test]
fn correction_04_a_summed_loss_needs_a_larger_penalty() {
    let twice =
        |ideal| hinge(&dmatrix![1.0; 2.0], &[Comparison::preference(0, 1, 0); 2], 0.0, ideal);
    assert_abs_diff_eq!(optimum(&twice(0.5), 1.0).metric()[0], 0.0, epsilon = MINIMISER);
    // The sum of two losses, with λ = ½, is twice their mean with λ = ¼.
    let summed = optimum(&twice(0.25), 0.75);
    assert_abs_diff_eq!(summed.metric()[0], 1.0 / 3.0, epsilon = MINIMISER);
    assert_abs_diff_eq!(summed.ideal_points()[0], 3.0, epsilon = 3.0 * MINIMISER);
}

#[test]
fn correction_05_distances_must_be_squared() {
    let third = InnerProduct::new(&dmatrix![1.0 / 3.0]).unwrap();
    let [anchor, near, far] = [0.0, 1.0, 2.0].map(|place| dvector![place]);
    let loss = |margin| Loss::Hinge.value(margin);
    assert_abs_diff_eq!(
        loss(third.margin(&anchor, &near, &far).unwrap()),
        0.0,
        epsilon = rounding(1.0)
    );
    assert_abs_diff_eq!(
        loss(unsquared_margin(&third, [&anchor, &near, &far])),
        0.423,
        epsilon = 5e-4
    );

    let metric = InnerProduct::new(&dmatrix![1.0, 1.0; 1.0, 2.0]).unwrap();
    let (first, second, ideal) = (dvector![1.0, 0.0], dvector![-1.0, 0.0], dvector![0.0, 1.0]);
    let moved = metric.project(&Subspace::span(&dmatrix![1.0, 0.0]).unwrap(), &ideal).unwrap();
    for (point, expected) in [(ideal, 1.0 - 5f64.sqrt()), (moved, -2.0)] {
        let found = unsquared_margin(&metric, [&point, &second, &first]);
        assert_abs_diff_eq!(found, expected, epsilon = rounding(1.0));
    }
}

#[test]
fn correction_06_a_positive_label_means_that_the_first_item_loses() {
    // The first item, 2, is the farther from u = 0, by δ = 4 − 1.
    let (items, factor) = (dmatrix![2.0; 1.0], model(dmatrix![1.0], dmatrix![0.0]));
    for (winner, loser, margin) in [(1, 0, 3.0), (0, 1, -3.0)] {
        let problem = hinge(&items, &[Comparison::preference(0, winner, loser)], 0.0, 0.0);
        assert_eq!(problem.margins(&factor).unwrap(), [margin]);
    }
}

/// Five items under a Gaussian kernel, and five answers of which two contradict each other.
fn independent_items(length_scale: f64, trace: f64, ideal: f64) -> Problem {
    let items = dmatrix![0.0, 0.3; 1.1, -0.4; -0.8, 0.9; 0.5, 1.6; -1.2, -0.7];
    let basis =
        basis(&Kernel::Gaussian { length_scale }, &items, BasisKind::Cholesky, false).unwrap();
    let answers = [(0, 1), (1, 0), (1, 2), (2, 3), (3, 4)];
    let answers = answers.map(|(winner, loser)| Comparison::preference(0, winner, loser));
    hinge(basis.coordinates(), &answers, trace, ideal)
}

#[test]
fn correction_07_independent_items_make_the_kernel_and_the_penalty_irrelevant() {
    for length_scale in [0.3, 1.0, 2.0] {
        for ideal in [0.01, 1.0, 100.0] {
            let factor = optimum(&independent_items(length_scale, 0.0, ideal), 0.4);
            assert!(ideal * factor.users().norm_squared() <= VALUE, "Au is not zero");
        }
    }
    // Two optimal metrics disagree about a new pair.
    for lean in [-1.0, 1.0] {
        let factor = model(dmatrix![2.0, lean; lean, 1.0], dmatrix![0.0, 0.0]);
        assert_objective(&second_wins(&identity(2), 0.0, 1.0), &factor, 0.0, rounding(1.0));
        let margins = second_wins(&dmatrix![0.5, 0.5; 0.5, -0.5], 0.0, 1.0).margins(&factor);
        assert_abs_diff_eq!(margins.unwrap()[0], lean, epsilon = rounding(1.0));
    }
}

#[test]
fn correction_07_independent_items_can_have_any_distances_from_the_origin() {
    holds(scenes(), &|scene| {
        let gram = Gram::of_items(&scene.independent)?;
        let wanted = scene.vector(0, scene.rank()).add_scalar(4.0);
        let a = gram.coefficients(&Matrix::from_diagonal(&wanted.map(f64::sqrt)))?;
        let scale = gram.matrix().norm_squared() * a.norm();
        close("‖xᵢ‖²_A = ρᵢ", &gram.form(&a)?.diagonal(), &wanted, scale)
    });
}

#[test]
fn correction_08_a_penalty_on_the_metric_makes_them_matter_again() {
    let value = |length_scale, ideal| {
        let problem = independent_items(length_scale, 0.01, ideal);
        solved(clarabel, &problem).unwrap().certificate.objective
    };
    assert!(value(1.0, 1.0) > value(1.0, 0.01) + 1e3 * VALUE);
    assert!((value(1.0, 1.0) - value(2.0, 1.0)).abs() > 1e3 * VALUE);
    // The ideal point is then confined only to V + ker A.
    for height in [0.0, 7.0] {
        let factor = model(dmatrix![1.0 / 3.0, 0.0; 0.0, 0.0], dmatrix![3.0, height]);
        let problem = second_wins(&dmatrix![1.0, 0.0; 2.0, 0.0], 0.01, 0.1);
        assert_objective(&problem, &factor, 0.3 + 0.01 / 3.0, rounding(1.0));
    }
}

#[test]
fn correction_08_the_penalties_in_gram_coordinates_need_the_pseudoinverse() {
    holds(scenes(), &|scene| {
        let block = scene.metric().restrict(&scene.span())?.matrix();
        let gram_form = SemiInnerProduct::from_factor(&scene.items * &scene.factor)?.matrix();
        let (mixed, size) = (scene.gram().pseudoinverse() * gram_form, scene.matrix().norm());
        let scale = scene.gram_condition() * size;
        close("tr B = tr G†A_G", &mixed.trace(), &block.trace(), scale)?;
        let scale = scale * (size + mixed.norm());
        close("‖B‖² = tr (G†A_G)²", &(&mixed * &mixed).trace(), &block.norm_squared(), scale)
    });
}

#[test]
fn correction_09_alternating_minimisation_stalls_where_one_program_does_not() {
    let (control, start) = (Control::default(), dmatrix![2.0]);
    for trace in [0.0, 0.01] {
        let problem = one_and_two(trace, 0.1);
        let step = metric_step(&problem, &start, &control).unwrap().factor;
        assert_abs_diff_eq!(step.metric()[0], 1.0, epsilon = MINIMISER);
        let step = ideal_point_step(&problem, &step, &control).unwrap();
        assert_abs_diff_eq!(step.ideal_points()[0], 2.0, epsilon = MINIMISER);

        let settings = Alternating { start: Some(start.clone()), ..Alternating::default() };
        let stalled = alternating(&problem, &settings, &control).unwrap();
        assert_eq!(stalled.status, Status::Stalled);
        assert_objective(&problem, &stalled.factor, 0.4 + trace, VALUE);
        // With the margin held at 1, J = 0.025/A + 0.15 + (0.225 + γ)A.
        let size = (0.025 / (0.225 + trace)).sqrt();
        let joint = optimum(&problem, 0.15 + 0.05 / size);
        assert_abs_diff_eq!(joint.metric()[0], size, epsilon = MINIMISER);
    }
}

#[test]
fn correction_09_without_a_penalty_on_the_ideal_point_it_escapes() {
    let problem = one_and_two(1.0, 0.0);
    for size in [0.1, 1e-3, 1e-5] {
        let factor = model(dmatrix![size], dmatrix![(1.0 / size + 3.0) / 2.0]);
        assert_objective(&problem, &factor, size, rounding(1.0 / size));
    }
    // In the limit v = Au is ½ and A is 0, which no u realises.
    assert_objective(&problem, &Factor::new(dmatrix![0.0], dmatrix![1.0]).unwrap(), 1.0, 0.0);
    let solution = clarabel(&problem, &Control::default()).unwrap();
    let (size, ideal) = (solution.factor.metric()[0], solution.factor.ideal_points()[0]);
    let by_hand = Loss::Hinge.value(size * (2.0 * ideal - 3.0)) + size;
    let tolerance = rounding(1.0 + size * ideal * ideal);
    assert_abs_diff_eq!(solution.certificate.objective, by_hand, epsilon = tolerance);
}

#[test]
fn correction_10_a_new_item_s_distance_depends_on_the_extension() {
    let kernel = Kernel::Gaussian { length_scale: 1.0 };
    let basis = basis(&kernel, &dmatrix![0.0], BasisKind::Cholesky, false).unwrap();
    let new = basis.project(&Points::new(dmatrix![5.0]).unwrap()).unwrap();
    let block = InnerProduct::new(&identity(1)).unwrap();
    let inside = block.squared_norm(&dvector![new.coordinates[0]]).unwrap();
    assert_abs_diff_eq!(inside, 1.4e-11, epsilon = 5e-13);
    let extension = block.extend(&Subspace::span(&dmatrix![1.0, 0.0]).unwrap()).unwrap();
    let whole = extension.squared_norm(&dvector![new.coordinates[0], new.novelty[0]]).unwrap();
    assert_abs_diff_eq!(whole, 1.0, epsilon = rounding(1.0));
}

#[test]
fn correction_11_items_are_dependent_in_practice() {
    let gram = |kernel: &Kernel, items: &Matrix| {
        Gram::new(kernel.gram(&Points::new(items.clone()).unwrap()).unwrap()).unwrap()
    };
    let plane = Matrix::from_fn(8, 2, |item, axis| ((3 * item + axis * item * item) % 7) as f64);
    let line = Matrix::from_fn(20, 1, |item, _| item as f64 / 19.0);
    for (kernel, items, rank) in
        [(Kernel::Circular, plane, 3), (Kernel::Gaussian { length_scale: 1.0 }, line, 9)]
    {
        let gram = gram(&kernel, &items);
        let values = eigenvalues(gram.matrix());
        let noise = values.len() as f64 * f64::EPSILON * values[0];
        assert_eq!(values.iter().filter(|&&value| value > noise).count(), rank);
        assert!(gram.cholesky_coordinates(&Vector::zeros(gram.items())).is_err());
        let pivoted = basis(&kernel, &items, BasisKind::Cholesky, false).unwrap();
        let scale = gram.matrix().norm();
        close("ZZᵀ = G", &square(pivoted.coordinates()), gram.matrix(), scale).unwrap();
    }

    let minor = |size| (identity(size) * 0.01).determinant();
    assert!(minor(80) * minor(81) > 0.0 && minor(81) * minor(82) == 0.0);
    let (kernel, items) = ("0.01*identity".parse().unwrap(), Matrix::zeros(82, 1));
    let refusal = GramSchmidt::new(&gram(&kernel, &items));
    assert!(matches!(refusal, Err(GeometryError::TooManyItems { count: 82, .. })));
    assert_eq!(basis(&kernel, &items, BasisKind::Cholesky, false).unwrap().rank(), 82);
}
