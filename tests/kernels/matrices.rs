//! Kernel matrices against their formulas.

use proptest::prelude::*;
use representer::kernel::{Kernel, KernelError, Points};
use representer::nalgebra::{DMatrix, dmatrix};

use crate::support::{KERNELS, Random, assert_close, config, kernel, line, row};

fn formula(kernel: &Kernel, x: &[f64], y: &[f64], same_key: bool) -> f64 {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let distance = x.iter().zip(y).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt();
    let r = distance / kernel.length_scale().unwrap_or(1.0);
    match kernel {
        Kernel::Linear => dot(x, y),
        Kernel::Gaussian { .. } => (-r * r / 2.0).exp(),
        Kernel::Laplacian { .. } => (-r).exp(),
        Kernel::Matern { smoothness, .. } => {
            let t = (2.0 * smoothness).sqrt() * r;
            (-t).exp()
                * match smoothness {
                    1.5 => 1.0 + t,
                    2.5 => 1.0 + t + t * t / 3.0,
                    _ => 1.0 + t + 2.0 * t * t / 5.0 + t.powi(3) / 15.0,
                }
        }
        Kernel::Polynomial { degree, offset } => (dot(x, y) + offset).powi(*degree as i32),
        Kernel::Circular => dot(x, y) + dot(x, x) * dot(y, y),
        Kernel::Identity => f64::from(same_key),
        Kernel::Sum(terms) => terms.iter().map(|term| formula(term, x, y, same_key)).sum(),
        Kernel::Scaled { factor, kernel } => factor * formula(kernel, x, y, same_key),
        Kernel::Precomputed(_) | Kernel::Custom(_) => unreachable!(),
    }
}

fn by_formula(kernel: &Kernel, left: &Points, right: &Points) -> DMatrix<f64> {
    DMatrix::from_fn(left.len(), right.len(), |i, j| {
        formula(kernel, &row(left, i), &row(right, j), left.keys()[i] == right.keys()[j])
    })
}

#[track_caller]
fn assert_matches_formula(kernel: &Kernel, left: &Points, right: &Points) {
    let expected = by_formula(kernel, left, left);
    let (gram, tolerance) = (kernel.gram(left).unwrap(), 1e-14 * expected.amax().max(1.0));
    assert_eq!(gram, gram.transpose());
    assert_close(&gram, &expected, tolerance);
    assert_close(&kernel.diagonal(left).unwrap(), &expected.diagonal(), tolerance);
    let expected = by_formula(kernel, left, right);
    let tolerance = tolerance.max(1e-14 * expected.amax());
    assert_close(&kernel.matrix(left, right).unwrap(), &expected, tolerance);
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn every_kernel_matches_its_formula(
        text in prop::sample::select(&KERNELS[..]),
        (rows, columns, dimension) in (0..20usize, 0..20usize, 0..30usize),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let (left, right) = (random.points(rows, dimension), random.points(columns, dimension));
        assert_matches_formula(&kernel(text), &left, &right);
    }

    #[test]
    fn near_duplicates_far_from_the_origin_keep_their_distances(
        text in prop::sample::select(&KERNELS[2..7]),
        (closeness, offset, dimension) in (0..8, 0..8, 1..40usize),
        seed: u64,
    ) {
        let (mut random, spread) = (Random::new(seed), 0.1f64.powi(closeness));
        let clusters = random.matrix(3, dimension).add_scalar(10f64.powi(offset));
        let features = clusters.select_rows(&[0, 1, 2].repeat(4)) + random.matrix(12, dimension) * spread;
        let points = Points::new(features).unwrap();
        assert_matches_formula(&kernel(text).with_length_scale(2.0 * spread), &points, &points);
    }
}

#[test]
fn tiles_and_threads_join_up() {
    let mut random = Random::new(0);
    let (left, right) = (random.points(300, 16), random.points(201, 16));
    assert_matches_formula(&kernel(KERNELS[10]), &left, &right);
}

#[test]
fn extreme_length_scales_give_the_identity_and_the_constant() {
    let points = Random::new(0).points(5, 20);
    for text in &KERNELS[2..7] {
        let gram = |length| kernel(text).with_length_scale(length).gram(&points).unwrap();
        assert_eq!(gram(1e-300), DMatrix::identity(5, 5));
        assert_eq!(gram(1e300), DMatrix::repeat(5, 5, 1.0));
    }
}

#[test]
fn precomputed_kernels_follow_keys_and_custom_ones_features() {
    let points = Points::keyed(dmatrix![2.0; 3.0], vec![2, 0]).unwrap();
    let table = Kernel::precomputed(dmatrix![4.0, 0.0, 1.0; 0.0, 5.0, 0.0; 1.0, 0.0, 6.0]).unwrap();
    assert_eq!(table.gram(&points).unwrap(), dmatrix![6.0, 1.0; 1.0, 4.0]);
    assert!(matches!(table.gram(&line(&[0.0; 4])), Err(KernelError::UnknownItem { key: 3, .. })));
    let brownian = Kernel::custom(|x: &[f64], y: &[f64]| x[0].min(y[0]));
    assert_eq!(brownian.gram(&points).unwrap(), dmatrix![2.0, 2.0; 2.0, 3.0]);
}

#[test]
fn bad_input_is_a_typed_error() {
    let missing = Points::new(dmatrix![0.0, 1.0; f64::NAN, 2.0]);
    assert!(matches!(missing, Err(KernelError::NotFinite { row: 1, column: 0, .. })));
    let (one, two) = (line(&[1e100]), Random::new(0).points(1, 2));
    assert!(matches!(Kernel::Linear.matrix(&one, &two), Err(KernelError::Mismatch { .. })));
    assert_eq!(Kernel::Circular.gram(&one), Err(KernelError::Overflow));
    let flat = Kernel::Gaussian { length_scale: 0.0 };
    assert!(matches!(flat.gram(&one), Err(KernelError::BadParameter { .. })));
    let many = line(&vec![0.0; 100_000]);
    assert!(matches!(Kernel::Linear.gram(&many), Err(KernelError::TooLarge { .. })));
}
