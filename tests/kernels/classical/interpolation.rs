//! Minimum-norm interpolation and its error bound.

use proptest::prelude::*;
use representer::classical::{ClassicalError, Observations, interpolate, kernel_ridge};

use super::Planted;
use crate::support::{KERNELS, Random, assert_close, config, kernel, line};

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn the_interpolant_is_the_projection_and_the_power_function_bounds_its_error(
        text in prop::sample::select(&KERNELS[..9]),
        (count, dimension) in (1..12usize, 2..5usize),
        seed: u64,
    ) {
        let (mut random, kernel) = (Random::new(seed), kernel(text));
        let truth = Planted::new(&kernel, dimension, &mut random);
        let rows: Vec<_> = (0..count).chain([0]).collect();
        let points = random.points(count, dimension).select(&rows);
        let (targets, size) = (truth.at(&points), truth.squared_norm());
        let observations = Observations::values(&points, targets.as_slice()).unwrap();
        let found = interpolate(&kernel, &observations).unwrap();
        assert_close(&found.function.at(&points).unwrap(), &targets, 1e-9 * size.sqrt());
        prop_assert!(found.rank() <= count && found.residual <= 1e-9 * size.sqrt());

        // ⟨f, f̂⟩ = ‖f̂‖² is the same as ‖f‖² = ‖f̂‖² + ‖f − f̂‖².
        let overlap = found.function.at(&truth.centres).unwrap().dot(&truth.coefficients);
        let own = targets.dot(found.function.coefficients());
        assert_close(&[overlap, own], &[found.norm.powi(2); 2], 1e-7 * size);
        let missing = size - overlap;
        prop_assert!(missing >= -1e-7 * size);

        let new = random.points(10, dimension);
        let errors = (found.function.at(&new).unwrap() - truth.at(&new)).abs();
        let bounds = found.power(&new).unwrap() * missing.max(0.0).sqrt();
        prop_assert!((errors - bounds).max() <= 1e-6 * size.sqrt());

        let ridged = kernel_ridge(&kernel, &points, targets.as_slice(), 1e-5).unwrap();
        prop_assert!((ridged.function.at(&points).unwrap() - &targets).amax() > 10.0 * found.residual);
    }

    #[test]
    fn contradictory_duplicates_are_refused(
        text in prop::sample::select(&KERNELS[..]),
        seed: u64,
    ) {
        let points = Random::new(seed).points(3, 5).select(&[0, 1, 2, 1]);
        let observations = Observations::values(&points, &[1.0, 2.0, 3.0, 2.001]).unwrap();
        let refusal = interpolate(&kernel(text), &observations);
        let names_a_duplicate = matches!(refusal, Err(ClassicalError::Contradiction { row: 1 | 3, .. }));
        prop_assert!(names_a_duplicate);
    }
}

#[test]
fn the_power_function_of_one_point_is_known() {
    let observations = Observations::values(&line(&[0.0]), &[3.0]).unwrap();
    let power = interpolate(&kernel("rbf"), &observations).unwrap().power(&line(&[0.0, 1.0]));
    assert_close(&power.unwrap(), &[0.0, (1.0 - (-1f64).exp()).sqrt()], 1e-15);
}

#[test]
fn data_outside_a_finite_space_is_refused() {
    let bent = Observations::values(&line(&[0.0, 1.0, 2.0]), &[0.0, 1.0, 4.0]).unwrap();
    assert!(interpolate(&kernel("polynomial(2,1)"), &bent).is_ok());
    let refusal = interpolate(&kernel("polynomial(1,1)"), &bent);
    assert!(matches!(refusal, Err(ClassicalError::Contradiction { .. })));
    let off_origin = Observations::values(&line(&[0.0]), &[1.0]).unwrap();
    let refusal = interpolate(&kernel("linear"), &off_origin);
    assert!(matches!(refusal, Err(ClassicalError::Contradiction { row: 0, .. })));
}
