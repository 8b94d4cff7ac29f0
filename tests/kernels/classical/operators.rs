//! Finitely many observations of derivatives and integrals.

use proptest::prelude::*;
use representer::classical::{
    ClassicalError, Domain, Functional, Functionals, Observations, Operator, interpolate,
};
use representer::kernel::Kernel;
use representer::nalgebra::DMatrix;

use crate::support::{Random, assert_close, config, kernel, line};

const SMOOTH: [&str; 6] =
    ["rbf(0.8)", "matern(1,2.5)", "matern(1,3.5)", "polynomial(3,0.5)", "circular", "2*rbf+linear"];

fn between(kernel: &Kernel, left: &[Functional], right: &[Functional]) -> DMatrix<f64> {
    let [left, right] = [left, right].map(|side| Functionals::new(side.to_vec()).unwrap());
    left.matrix(kernel, &right).unwrap()
}

/// A random operator of second order at a random point of the plane, and its central differences.
fn exact_and_approximate(random: &mut Random) -> (Functional, Functional) {
    const STEP: f64 = 2e-3;
    let x = random.numbers(2);
    let slope = |axis: usize, x: &[f64], inner: &dyn Fn(&[f64]) -> Functional| {
        let moved = |by: f64| inner(&[0, 1].map(|at| x[at] + by * f64::from(at == axis)));
        (moved(STEP) - moved(-STEP)) * (0.5 / STEP)
    };
    let (mut exact, mut approximate) = (Operator::identity(), Functional::value(&x));
    for (first, second) in [(0, 0), (1, 0), (1, 1)] {
        let (drift, diffusion) = (random.number(), random.number());
        exact = exact
            + Operator::partial(first) * drift
            + Operator::second_partial(first, second) * diffusion;
        approximate = approximate
            + slope(first, &x, &Functional::value) * drift
            + slope(first, &x, &|x| slope(second, x, &Functional::value)) * diffusion;
    }
    (Functional::operator(exact, &x), approximate)
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn derivatives_match_finite_differences_and_form_a_gram_matrix(
        text in prop::sample::select(&SMOOTH[..]),
        seed: u64,
    ) {
        let (mut random, kernel) = (Random::new(seed), kernel(text));
        let (exact, approximate): (Vec<_>, Vec<_>) =
            (0..4).map(|_| exact_and_approximate(&mut random)).unzip();
        let gram = between(&kernel, &exact, &exact);
        assert_close(&gram, &gram.transpose(), 1e-13 * gram.amax());
        prop_assert!(gram.symmetric_eigenvalues().min() >= -1e-12 * gram.amax());
        // Where its points meet, the Matérn 5/2 kernel's fourth derivative has a corner.
        let accuracy = if text == "matern(1,2.5)" { 2e-2 } else { 2e-4 };
        assert_close(&between(&kernel, &approximate, &exact), &gram, accuracy * gram.amax());
        let values: Vec<_> = (0..4).map(|_| Functional::value(&random.numbers(2))).collect();
        let expected = between(&kernel, &approximate, &values);
        assert_close(&between(&kernel, &exact, &values), &expected, 2e-4 * gram.amax());
    }

    #[test]
    fn finite_differences_of_the_interpolant_match_the_data(seed: u64) {
        let mut random = Random::new(seed);
        let (exact, approximate): (Vec<_>, Vec<_>) =
            (0..5).map(|_| exact_and_approximate(&mut random)).unzip();
        let targets = random.numbers(5);
        let observations = Observations::new(exact.into_iter().zip(targets.clone())).unwrap();
        let found = interpolate(&kernel("rbf(0.8)"), &observations).unwrap();
        let differences = found.function.apply(&Functionals::new(approximate).unwrap()).unwrap();
        assert_close(&differences, &targets, 2e-4 * found.norm.max(1.0));
    }

    #[test]
    fn slopes_are_differentiated_once_in_each_argument(x in -2.0..2.0f64, y in -2.0..2.0f64) {
        let slope = |x| [Functional::operator(Operator::partial(0), &[x])];
        let (r, t) = (x - y, 3f64.sqrt() * (x - y).abs());
        let expected = (1.0 - r * r) * (-r * r / 2.0).exp();
        assert_close(&between(&kernel("rbf"), &slope(x), &slope(y)), &[expected], 1e-14);
        let twice_in_x = [Functional::operator(Operator::laplacian(1), &[x])];
        assert_close(&between(&kernel("rbf"), &twice_in_x, &[Functional::value(&[y])]), &[-expected], 1e-14);
        let matern = between(&kernel("matern(1,1.5)"), &slope(x), &slope(y));
        assert_close(&matern, &[3.0 * (1.0 - t) * (-t).exp()], 1e-14);
    }
}

#[test]
fn a_kernel_too_rough_for_the_operator_is_refused() {
    // The difference quotients have no limit: their squared norm is about 2/h.
    let quotient = [Functional::difference(&[1e-4], &[0.0]) * 1e4];
    assert_close(&between(&kernel("laplacian"), &quotient, &quotient), &[2e4], 2.0);
    for (kernel, operator, order) in [
        (kernel("laplacian"), Operator::partial(0), 1),
        (kernel("rbf+matern(1,1.5)"), Operator::laplacian(1), 2),
        (Kernel::custom(|x: &[f64], y: &[f64]| x[0] * y[0]), Operator::partial(0), 1),
    ] {
        let observations = Observations::new([(Functional::operator(operator, &[0.0]), 1.0)]);
        let refusal = interpolate(&kernel, &observations.unwrap());
        assert!(
            matches!(refusal, Err(ClassicalError::TooRough { order: found, .. }) if found == order)
        );
    }
}

#[test]
fn slopes_alone_do_not_identify_the_constant() {
    // f = 1 + x under k = 1 + xy gives back x.
    let slopes = [0.0, 0.5, 1.0].map(|x| (Functional::operator(Operator::partial(0), &[x]), 1.0));
    let found = interpolate(&kernel("polynomial(1,1)"), &Observations::new(slopes).unwrap());
    assert_close(&found.unwrap().function.at(&line(&[0.0, 2.0])).unwrap(), &[0.0, 2.0], 1e-14);
}

#[test]
fn all_four_kinds_of_observation_mix() {
    // f = 1 + 2x − x² + x³.
    let weighted = Functional::integral(&Domain::interval(0.0, 2.0).unwrap(), 3, |x| x[0]).unwrap();
    let observations = Observations::new([
        (Functional::value(&[0.0]), 1.0),
        (Functional::difference(&[1.0], &[-1.0]), 6.0),
        (Functional::operator(Operator::laplacian(1), &[1.0]), 4.0),
        (weighted, 2.0 + 16.0 / 3.0 - 4.0 + 6.4),
    ]);
    let found = interpolate(&kernel("polynomial(3,1)"), &observations.unwrap()).unwrap();
    assert_close(&found.function.at(&line(&[3.0])).unwrap(), &[25.0], 1e-9);
}

#[test]
fn integrals_cover_boxes_and_faces() {
    // Against the linear kernel at (0, 1), the integrand is the second coordinate.
    let integral = |domain: &Domain| {
        let functional = Functional::integral(domain, 2, |x| x[0] * x[0]).unwrap();
        between(&Kernel::Linear, &[functional], &[Functional::value(&[0.0, 1.0])])[0]
    };
    let domain = Domain::new(&[0.0, 1.0], &[3.0, 2.0]).unwrap();
    let over_faces: Vec<_> = domain.faces().iter().map(integral).collect();
    assert_close(&[integral(&domain)], &[13.5], 1e-13);
    assert_close(&over_faces, &[0.0, 13.5, 9.0, 18.0], 1e-13);
}

#[test]
fn malformed_functionals_are_typed_errors() {
    let unknown_axis = Functionals::new([Functional::operator(Operator::partial(1), &[0.0])]);
    assert!(matches!(unknown_axis, Err(ClassicalError::UnknownIndex { index: 1, .. })));
    assert!(Functionals::new([Functional::difference(&[0.0], &[0.0, 1.0])]).is_err());
    assert!(Functionals::new([Functional::value(&[0.0]) * f64::NAN]).is_err());
    assert!(Domain::interval(1.0, 0.0).is_err());
    let huge = Functional::integral(&Domain::new(&[0.0; 40], &[1.0; 40]).unwrap(), 8, |_| 1.0);
    assert!(matches!(huge, Err(ClassicalError::TooMany { .. })));
}
