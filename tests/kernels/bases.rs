//! Coordinates, projections and expansions.

use proptest::prelude::*;
use representer::kernel::{Basis, BasisKind, BasisOptions, Expansion, Kernel, KernelError, Points};
use representer::nalgebra::{DMatrix, DVector, dmatrix};

use crate::support::{KERNELS, Random, assert_close, config, kernel, line};

const KINDS: [BasisKind; 3] = [BasisKind::Auto, BasisKind::Eigen, BasisKind::Cholesky];

fn options(kind: BasisKind, center: bool) -> BasisOptions {
    BasisOptions { kind, center, max_rank: None }
}

fn first(points: &Points, count: usize) -> Points {
    points.select(&Vec::from_iter(0..count))
}

/// The Gram matrix of `points`, measured from the mean of the first `count` if they are centred.
fn inner_products(kernel: &Kernel, points: &Points, count: usize, center: bool) -> DMatrix<f64> {
    let centring = DMatrix::from_fn(points.len(), points.len(), |row, column| {
        f64::from(row == column) - f64::from(center && column < count) / count as f64
    });
    &centring * kernel.gram(points).unwrap() * centring.transpose()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_basis_reproduces_the_kernel_for_old_and_new_items(
        text in prop::sample::select(&KERNELS[..]),
        (kind, center) in (prop::sample::select(&KINDS[..]), any::<bool>()),
        (count, dimension, duplicates) in (1..25usize, 1..12usize, 0..4usize),
        seed: u64,
    ) {
        let (mut random, kernel) = (Random::new(seed), kernel(text));
        let mut features = random.matrix(count + 3, dimension);
        for _ in 0..duplicates {
            let copy = features.row(random.below(count)).into_owned();
            features.set_row(random.below(count), &copy);
        }
        let everyone = Points::new(features).unwrap();
        let training = first(&everyone, count);
        let basis = Basis::new(&kernel, &training, options(kind, center)).unwrap();
        let expected = inner_products(&kernel, &everyone, count, center);
        let size = kernel.diagonal(&everyone).unwrap().max();
        let (old, all) = (basis.coordinates(), basis.project(&everyone).unwrap());
        prop_assert!(basis.is_exact() && basis.residual() == 0.0);
        assert_close(&(old * old.transpose()), expected.view((0, 0), (count, count)), 1e-11 * size);

        // A direction that is dropped at 10⁻¹³ holds up to the square root of that of a new item.
        assert_close(all.coordinates.rows(0, count), old, 1e-7 * size.sqrt());
        assert_close(&(&all.coordinates * old.transpose()), expected.columns(0, count), 1e-6 * size);
        prop_assert!(all.novelty.rows(0, count).iter().all(|&novelty| novelty == 0.0));
        let norm = |item, _| all.coordinates.row(item).norm_squared() + f64::powi(all.novelty[item], 2);
        assert_close(&DVector::from_fn(count + 3, norm), &expected.diagonal(), 1e-4 * size);

        let directions = random.matrix(basis.rank(), 2);
        let json = serde_json::to_string(&basis.expand(&directions)).unwrap();
        let expansion: Expansion = serde_json::from_str(&json).unwrap();
        let values = expansion.evaluate(&kernel, &training, &everyone).unwrap();
        assert_close(&values, &(&all.coordinates * &directions), 1e-7 * size.sqrt());
        assert_close(&basis.coordinates_of(&expansion).unwrap(), &directions, 1e-7);
    }
}

#[test]
fn dependent_items_lower_the_rank() {
    let plane = Random::new(0).points(30, 2);
    for kind in KINDS {
        let rank = |text| Basis::new(&kernel(text), &plane, options(kind, false)).unwrap().rank();
        assert_eq!([rank("circular"), rank("polynomial(2,1)"), rank("identity")], [3, 6, 30]);
    }
}

#[test]
fn items_that_the_kernel_cannot_tell_apart_have_no_coordinates() {
    for (text, points) in [("rbf(1)", line(&[0.1; 7])), ("rbf(1e12)", line(&[0.0, 1.0, 2.0]))] {
        let basis = Basis::new(&kernel(text), &points, BasisOptions::default()).unwrap();
        assert_eq!(basis.rank(), 0);
        assert_eq!(basis.project(&points).unwrap().novelty.amax(), 0.0);
    }
}

#[test]
fn a_far_item_is_all_novelty() {
    for kind in KINDS {
        let basis = Basis::new(&kernel("rbf(1)"), &line(&[0.0]), options(kind, false)).unwrap();
        let projection = basis.project(&line(&[1.0, 50.0])).unwrap();
        assert_close(&projection.novelty, &[(1.0 - (-1f64).exp()).sqrt(), 1.0], 1e-15);
    }
}

#[test]
fn linear_coordinates_are_the_centred_features() {
    let points = Points::new(dmatrix![1.0, 0.1; 2.0, 0.1; 6.0, 0.1]).unwrap();
    let basis = Basis::new(&Kernel::Linear, &points, BasisOptions::default()).unwrap();
    assert_eq!(basis.coordinates(), &dmatrix![-2.0, 0.0; -1.0, 0.0; 3.0, 0.0]);
}

#[test]
fn a_large_offset_does_not_drown_a_linear_term() {
    let near = Random::new(0).matrix(8, 20).map(|x| (x * 64.0).round());
    let far = Points::new(near.add_scalar(1e12)).unwrap();
    for text in ["linear", "linear+identity"] {
        let expected = inner_products(&kernel(text), &Points::new(near.clone()).unwrap(), 8, true);
        for kind in KINDS {
            let found = Basis::new(&kernel(text), &far, options(kind, true)).unwrap();
            let found = found.coordinates();
            assert_close(&(found * found.transpose()), &expected, 1e-9);
        }
    }
}

#[test]
fn features_of_very_different_size_all_survive() {
    let mut features = Random::new(0).matrix(4, 9);
    features.column_mut(0).scale_mut(1e8);
    let points = Points::new(features).unwrap();
    assert_eq!(Basis::new(&Kernel::Linear, &points, BasisOptions::default()).unwrap().rank(), 3);
}

#[test]
fn a_bounded_rank_reports_what_it_leaves_out() {
    let points = Random::new(0).points(40, 12);
    for (text, kind) in
        ["rbf(2)", "linear"].into_iter().flat_map(|text| KINDS.map(|kind| (text, kind)))
    {
        let bounded = BasisOptions { max_rank: Some(5), ..options(kind, true) };
        let basis = Basis::new(&kernel(text), &points, bounded).unwrap();
        assert!(basis.rank() == 5 && !basis.is_exact());
        let outside = basis.project(&points).unwrap().novelty.norm_squared();
        let share = outside / (outside + basis.coordinates().norm_squared());
        assert_close(&[basis.residual()], &[share], 1e-12);
    }
}

#[test]
fn many_items_get_a_cholesky_basis_that_is_exact_where_the_rank_is_low() {
    let (points, kernel) = (Random::new(0).points(Basis::MANY_ITEMS + 1, 2), kernel("rbf(0.5)"));
    let basis = Basis::new(&kernel, &points, options(BasisKind::Auto, false)).unwrap();
    assert!(basis.is_exact() && basis.pivots().is_some_and(|pivots| pivots.len() > 200));
    let sample = basis.coordinates().rows(0, 100);
    assert_close(
        &(sample * sample.transpose()),
        &kernel.gram(&first(&points, 100)).unwrap(),
        1e-12,
    );
    assert_eq!(basis.project(&points).unwrap().novelty.amax(), 0.0);
}

#[test]
fn limits_refuse_and_never_merge_items() {
    let (few, many) = (line(&[0.0, 1.0, 2.0]), line(&vec![0.0; 100_000]));
    let refusal = |text, points, kind, max_rank| {
        Basis::new(&kernel(text), points, BasisOptions { kind, center: true, max_rank })
            .unwrap_err()
    };
    for kind in KINDS {
        let limit = Basis::MAX_FULL_RANK;
        let expected = KernelError::TruncatedIdentity { count: 100_000, limit };
        assert_eq!(refusal("rbf+0.1*identity", &many, kind, None), expected);
        let expected = KernelError::TruncatedIdentity { count: 3, limit: 2 };
        assert_eq!(refusal("identity", &few, kind, Some(2)), expected);
    }
    let [auto, eigen, _] = KINDS;
    assert!(matches!(refusal("rbf", &many, eigen, None), KernelError::TooManyForEigenbasis { .. }));
    assert!(matches!(refusal("rbf", &many, auto, Some(9000)), KernelError::TooLarge { .. }));
    assert_eq!(refusal("rbf", &line(&[]), auto, None), KernelError::NoItems);
}

#[test]
fn an_indefinite_kernel_is_refused() {
    let parabola = Kernel::custom(|x: &[f64], y: &[f64]| 1.0 + (x[0] - y[0]).powi(2));
    for (kind, center) in KINDS.into_iter().flat_map(|kind| [(kind, true), (kind, false)]) {
        let basis = Basis::new(&parabola, &line(&[0.0, 1.0, 3.0]), options(kind, center));
        assert!(matches!(basis, Err(KernelError::Indefinite { eigenvalue }) if eigenvalue < -1.0));
    }
}

#[test]
fn an_edited_expansion_is_an_error() {
    let (points, kernel) = (line(&[0.0, 1.0, 3.0]), kernel("rbf"));
    let basis = Basis::new(&kernel, &points, BasisOptions::default()).unwrap();
    let json = serde_json::to_string(&basis.expand(&dmatrix![1.0; 2.0])).unwrap();
    for centres in ["[0,1,7]", "[0,1]"] {
        let edited: Expansion = serde_json::from_str(&json.replace("[0,1,2]", centres)).unwrap();
        assert!(edited.evaluate(&kernel, &points, &points).is_err());
        assert!(basis.coordinates_of(&edited).is_err());
    }
}
