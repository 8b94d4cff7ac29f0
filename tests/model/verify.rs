use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use representer::data::synthetic::Planted;
use representer::kernel::{BasisKind, BasisOptions};
use representer::model::ModelError;
use representer::{Comparison, Dataset, Error, Loss, Model, Solver, Status};

use crate::{learner, named, planted, with_ids};

/// The same data with its items, users and rows in reverse.
fn reversed(dataset: &Dataset) -> Dataset {
    let (items, users) = (dataset.items.len(), dataset.users.len());
    let comparisons = dataset.comparisons.iter().rev().map(|&given| Comparison {
        relation: given.relation.renumbered(|item| items - 1 - item, |user| users - 1 - user),
        ..given
    });
    Dataset {
        items: dataset.items.select(&(0..items).rev().collect::<Vec<_>>()),
        users: dataset.users.iter().rev().cloned().collect(),
        comparisons: comparisons.collect(),
    }
}

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok());
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(0), None);
    ProptestConfig {
        cases: cases.unwrap_or(100),
        rng_seed,
        failure_persistence,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_saved_model_verifies_in_any_order(
        (items, features, users, seed) in (4..16usize, 1..20usize, 0..4usize, any::<u64>()),
        kernel in prop::sample::select(&["linear", "rbf(1)", "rbf(30)", "circular", "linear+0.1*identity"][..]),
        loss in prop::sample::select(&Loss::ALL[..]),
        kind in prop::sample::select(&[BasisKind::Auto, BasisKind::Eigen, BasisKind::Cholesky][..]),
        (center, based, trace) in (any::<bool>(), any::<bool>(), -4.0..-0.5f64),
    ) {
        let dataset = with_ids(&Planted { items, features, rank: 2, comparisons: 40, users, seed }.generate());
        let model = learner(kernel)
            .loss(loss)
            .basis(BasisOptions { kind, center, max_rank: None })
            .trace(10f64.powf(trace))
            .base(if based && users == 0 { 0.1 } else { 0.0 })
            .fit(&dataset)?;
        let verification = Model::from_json(&model.to_json()?)?.verify(&reversed(&dataset))?;
        prop_assert_eq!(verification.status, model.status());
    }
}

#[test]
fn other_data_is_refused_with_the_reason() {
    let data = planted(2, 1);
    let dataset = with_ids(&data);
    let model = learner("linear").fit(&dataset).unwrap();
    let reason = |edit: &dyn Fn(&mut Dataset)| {
        let mut other = dataset.clone();
        edit(&mut other);
        match model.verify(&other) {
            Err(Error::Model(ModelError::OtherData { reason })) => reason,
            other => panic!("{other:?}"),
        }
    };
    assert!(reason(&|other| other.comparisons.truncate(300)).contains("distinct comparisons"));
    assert!(reason(&|other| other.comparisons[0].weight = 1.5).contains("weights differ"));
    assert!(reason(&|other| other.users[1] = "else".into()).contains("\"else\""));
    assert!(reason(&|other| other.items = named(&data.features, "else")).contains("not compared"));
    let mut moved = data.features.clone();
    moved[(3, 1)] += 1e-9;
    assert!(
        reason(&|other| other.items = named(&moved, "item"))
            .contains("\"item3\" has other features")
    );
}

#[test]
fn a_repeated_row_verifies_as_a_weight() {
    let mut repeated = planted(0, 2).dataset;
    let mut weighted = repeated.clone();
    repeated.comparisons.push(repeated.comparisons[0]);
    weighted.comparisons[0].weight = 2.0;
    let model = learner("linear").fit(&repeated).unwrap();
    assert_eq!(model.verify(&weighted).unwrap().status, Status::Optimal);
}

#[test]
fn an_approximate_basis_is_never_plain_optimal() {
    let dataset = planted(1, 3).dataset;
    for kind in [BasisKind::Eigen, BasisKind::Cholesky] {
        let basis = BasisOptions { kind, center: true, max_rank: Some(6) };
        let model = learner("rbf(1)").basis(basis).fit(&dataset).unwrap();
        assert_eq!(model.status(), Status::OptimalInBasis);
        assert_eq!(model.verify(&dataset).unwrap().status, Status::OptimalInBasis);
    }
}

#[test]
fn a_model_without_a_proof_verifies_as_no_more_than_it_is() {
    let small = Planted { items: 8, features: 2, comparisons: 60, ..Planted::default() };
    let dataset = small.generate().dataset;
    let trained = learner("linear").solver(Solver::Adam).tolerance(1e-12).fit(&dataset).unwrap();
    assert!(!trained.verify(&dataset).unwrap().status.is_solved());
    let unpenalised = learner("linear").loss(Loss::Hinge).trace(0.0).fit(&dataset).unwrap();
    let verification = unpenalised.verify(&dataset).unwrap();
    assert_eq!(
        (verification.status, verification.certificate.gap()),
        (Status::SolverOptimal, None)
    );
}
