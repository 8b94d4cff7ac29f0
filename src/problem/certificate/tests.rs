//! Worked examples of each allowance for rounding. The allowances are worst cases that sampled
//! problems never reach, so `tests/theorems` alone would not notice one that shrank.

use approx::assert_relative_eq;
use nalgebra::{dmatrix, dvector};

use super::*;
use crate::data::Comparison;
use crate::problem::{ComparisonSet, Loss};

const EPSILON: f64 = f64::EPSILON;

fn problem(items: DMatrix<f64>, comparisons: &[Comparison], penalty: Penalty) -> Problem {
    let set = ComparisonSet::new(items.nrows(), comparisons).unwrap();
    Problem::new(&items, set, Loss::Hinge, penalty).unwrap()
}

/// Items 1, 2 and 4 on a line, the first nearer the second: `H = 8μ`, and the offset is `8ρ`.
fn line(trace: f64, frobenius: f64, base: f64) -> Problem {
    let penalty = Penalty { trace, frobenius, base, ideal: 0.0 };
    problem(dmatrix![1.0; 2.0; 4.0], &[Comparison::triplet(0, 1, 2)], penalty)
}

/// One force of ½, with any `H` and any bound on its rounding.
fn dual(matrix: DMatrix<f64>, rounding: DVector<f64>) -> Dual {
    let cross = DMatrix::zeros(matrix.nrows(), 0);
    Dual { forces: vec![0.5], matrix, cross, rounding, offset_rounding: 0.0 }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert_relative_eq!(found, expected, epsilon = 0.0, max_relative = share);
}

#[test]
fn the_gap_is_relative_and_only_a_real_one_proves() {
    let certificate = |objective, bound| Certificate { objective, lower_bound: Some(bound) };
    assert_eq!(certificate(4.0, 3.0).gap(), Some(0.25));
    assert_eq!(certificate(5e-4, 0.0).gap(), Some(0.5));
    assert_eq!(certificate(1.0, 1.0 + EPSILON).gap(), Some(0.0));
    assert!(certificate(4.0, 3.0).proves(0.25) && !certificate(4.0, 3.0).proves(0.24));
    assert!(!certificate(f64::NAN, 0.0).proves(0.5) && !certificate(1.0, f64::NAN).proves(0.5));
    assert!(!Certificate { objective: 0.0, lower_bound: None }.proves(0.5));
}

#[test]
fn a_bound_clearly_above_the_objective_is_an_error() {
    for (objective, allowed) in [(4.0, 4e-8), (0.0, 1e-11)] {
        assert!(Certificate::checked(objective, Some(objective + allowed)).is_ok());
        let refusal = Certificate::checked(objective, Some(objective + 1.1 * allowed));
        assert!(matches!(refusal, Err(ProblemError::BoundAboveObjective { .. })));
    }
}

#[test]
fn forces_are_rounded_down_to_a_grid_with_three_bits_to_spare() {
    let pair = [Comparison::triplet(0, 1, 2), Comparison::triplet(1, 0, 2)];
    let problem = problem(dmatrix![1.0; 2.0; 4.0], &pair, line(1.0, 0.0, 0.0).penalty());
    // The total is just over 2⁻², so the step is 2⁻⁵¹.
    let step = 2f64.powi(-51);
    let forces = Dual::new(&problem, &[0.5, 2.0 * 1001.9 * step]).unwrap().forces;
    assert_eq!(forces, [0.25, 1001.0 * step]);
}

#[test]
fn the_rounding_in_the_item_block_and_the_offsets_follows_the_standard_bound() {
    let dual = Dual::new(&line(1.0, 0.0, 3.0), &[0.5]).unwrap();
    assert_eq!(dual.matrix[0], 4.0);
    // The masses are 1, ½ and ½, so the spread is 1 + 2 + 8. Three nodes make 25 roundings.
    assert_near(dual.rounding[0], 25.0 * EPSILON * 2.0 * 11.0, 1e-12);
    assert_near(dual.offset_rounding, 9.0 * EPSILON * 3.0 * 11.0, 1e-12);
}

#[test]
fn the_rounding_with_users_follows_the_standard_bound() {
    let penalty = Penalty { trace: 1.0, ideal: 4.0, ..Penalty::default() };
    let prefers = |items| problem(items, &[Comparison::preference(0, 0, 1)], penalty);
    let rounding = |problem: &Problem| Dual::new(problem, &[0.75]).unwrap().rounding[0];
    // The items' masses are ¾, and the user's is 3/2.
    let (relative, spread) = (25.0 * EPSILON, 0.75 * (1.0 + 9.0));
    let fixed = prefers(dmatrix![1.0; 3.0]).at_ideal_points(&dmatrix![5.0]).unwrap();
    assert_near(rounding(&fixed), relative * (2.0 * (spread + 1.5 * 25.0) + 4.0 * 25.0), 1e-12);

    // B = −3/2 errs by δ, and the best τ turns the allowance for B² into 2|B|δ.
    let slip = relative * (1.5 * spread).sqrt();
    let expected = relative * 2.0 * spread + (relative * 2.25 + 2.0 * 1.5 * slip) / 4.0;
    assert_near(rounding(&prefers(dmatrix![1.0; 3.0])), expected, 1e-12);

    // A tie makes B zero, so τ = 1 and the allowance is 2δ².
    let (tie, ideal) = (Comparison::preference(0, 0, 1).tied(), 1e-20);
    let tied = problem(dmatrix![1.0; 3.0], &[tie], Penalty { ideal, ..penalty });
    let expected = relative * 2.0 * spread + 2.0 * slip * slip / ideal;
    assert_near(Dual::new(&tied, &[0.75; 2]).unwrap().rounding[0], expected, 1e-12);

    // At the origin only underflow is left.
    let origin = prefers(dmatrix![0.0; 0.0]);
    assert_eq!(rounding(&origin), f64::MIN_POSITIVE * (4.0 + 0.25));
}

#[test]
fn a_slack_matrix_is_accepted_only_past_its_padding() {
    // With θ = ½ and γ = 3 the sizes are 6 and 4. Each diagonal entry loses that size times
    // θ Σ eₗ/sizeₗ, and times r(r + 5)ε = 14ε.
    for (rounding, share) in [([0.0, 0.0], 14.0 * EPSILON), ([6e-6, 12e-6], 2e-6)] {
        let accepts = |room: f64| {
            let matrix = dmatrix![2.0 * (3.0 - room), 0.0; 0.0, -2.0];
            dual(matrix, DVector::from_row_slice(&rounding)).accepts(0.5, 3.0, None)
        };
        assert!(accepts(1.1 * share * 6.0) && !accepts(0.9 * share * 6.0), "{rounding:?}");
    }
    // A witness of 2 brings the size to 2 + 3 + (1 + 2).
    let accepts = |room: f64| {
        dual(dmatrix![3.0 - room], dvector![0.0]).accepts(1.0, 1.0, Some(dmatrix![2.0]))
    };
    assert!(accepts(52.0 * EPSILON) && !accepts(44.0 * EPSILON));
}

#[test]
fn the_value_is_lowered_by_the_rounding_in_its_sums() {
    let penalty = line(1.0, 0.0, 0.5).penalty();
    let problem = problem(dmatrix![1.0; 2.0; 4.0], &[Comparison::triplet(0, 1, 2).tied()], penalty);
    let zero = dual(DMatrix::zeros(3, 3), DVector::zeros(3));
    let dual = Dual { forces: vec![0.5, 0.0], offset_rounding: 1e-3, ..zero };
    // θμ = ¼ gains ¼, the offset 4 takes 1, and the cost takes 2: 2 + 9 + 64 roundings of each.
    let allowance = 75.0 * EPSILON * (0.25 + 0.25 * (1.0 + 4.0) + 2.0);
    assert_near((0.25 - 1.0 - 2.0 - 0.5e-3) - dual.value(&problem, 0.5, 2.0), allowance, 0.01);
}

#[test]
fn the_least_accepted_slack_is_found_to_a_fifth() {
    assert_eq!(least_accepted(|_| true), Some(1e-8));
    assert_eq!(least_accepted(|_| false), None);
    for least in [1.1e-8, 3e-5, 0.7, 1e20] {
        let found = least_accepted(|slack| slack >= least).unwrap();
        assert!((least..1.2 * least).contains(&found), "{found} for {least}");
    }
}

#[test]
fn estimates_steer_the_bound_and_cannot_make_it_false() {
    // H = 4 and Σμ = ½: scaling gives γ/8, and a witness gives ½ − (4 − γ)²/2η.
    for (trace, frobenius, exact) in [
        (2.0, 0.0, 0.25),
        (5.0, 0.0, 0.5),
        (0.0, 64.0, 0.375),
        (1.0, 36.0, 0.375),
        (2.0, 1.0, 0.25),
    ] {
        let problem = line(trace, frobenius, 0.0);
        let dual = Dual::new(&problem, &[0.5]).unwrap();
        assert_near(dual.estimated_bound(&problem, &[4.0, -1.0]), exact, 1e-12);
        assert_near(dual.proven_bound(&problem, &[4.0]).unwrap(), exact, 1e-7);
        for estimates in [&[][..], &[-1.0], &[3.0], &[f64::NAN]] {
            let bound = dual.proven_bound(&problem, estimates).unwrap();
            assert!((0.8 * exact..exact).contains(&bound), "{bound} from {estimates:?}");
        }
    }
}

#[test]
fn the_witness_is_padded_in_proportion_to_its_size() {
    // W = 3, padded by 10⁻⁸ (γ + 3), costs 2·3·4·10⁻⁸/2η more.
    let problem = line(1.0, 36.0, 0.0);
    let bound = Dual::new(&problem, &[0.5]).unwrap().bound_with_witness(&problem).unwrap();
    assert_near(0.375 - bound, 24e-8 / 72.0, 1e-4);
}

#[test]
fn a_constant_feature_does_not_weaken_the_witness() {
    let items = dmatrix![1.0, 30.0; 2.0, 30.0; 4.0, 30.0];
    let problem = problem(items, &[Comparison::triplet(0, 1, 2)], line(0.0, 64.0, 0.0).penalty());
    assert_near(lower_bound(&problem, &[0.5]).unwrap().unwrap(), 0.375, 1e-8);
}

/// The bound on the rounding counts one term for each point, however often a pair is compared.
#[test]
fn repeated_pairs_are_merged_before_they_are_summed() {
    let items = DMatrix::from_fn(60, 1, |item, _| 1.7_f64.powi(item as i32));
    let cycle: Vec<_> =
        (1..=40).map(|near| Comparison::triplet(0, near, (near + 16) % 40 + 1)).collect();
    let problem = problem(items, &cycle, line(1.0, 0.0, 0.0).penalty());
    assert_eq!(Dual::new(&problem, &[0.7; 40]).unwrap().matrix[0], 0.0);
}

#[test]
fn threads_do_not_change_the_matrix() {
    let items = DMatrix::from_fn(400, 64, |item, axis| ((item * (axis + 3)) % 17) as f64);
    let triplets = (0..4400).map(|n| Comparison::triplet(n % 400, n / 400, 20 + n % 371));
    let problem = problem(items, &triplets.collect::<Vec<_>>(), line(1.0, 0.0, 0.0).penalty());
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Dual::new(&problem, &[0.5; 4400]).unwrap().matrix)
    };
    let (alone, shared) = (on(1), on(2));
    assert!((&alone - shared).amax() <= 1e-12 * alone.amax());
}
