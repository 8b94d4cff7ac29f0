//! Data that breaks other tools gives a finite, right model, or a message that names the cause.

use std::f64::consts::LN_2;

use approx::assert_abs_diff_eq;
use representer::data::synthetic::Planted;
use representer::data::{Form, Scale};
use representer::nalgebra::DMatrix;
use representer::{Comparison, Dataset, Items, Kernel, Learner, Loss, Model, Status};

use crate::support::*;

fn games(rows: &str) -> Files {
    preferences(format!("winner,loser\n{}", rows.replace(' ', "\n")))
}

/// Fits with every setting left to the learner, and checks that the model survives its file.
#[track_caller]
fn by_default(files: &Files) -> Model {
    let dataset = files.dataset();
    let model = Model::from_json(&optimal(&Learner::new(), &dataset).to_json().unwrap()).unwrap();
    model.verify(&dataset).unwrap();
    assert!(model.embed(&dataset.items).unwrap().iter().all(|x| x.is_finite()));
    model
}

fn order(model: &Model) -> String {
    model.rank(None, None).unwrap().into_iter().map(|row| row.id).collect()
}

fn planted(items: usize, features: usize, comparisons: usize) -> (DMatrix<f64>, Vec<Comparison>) {
    let data = Planted { items, features, rank: 2, comparisons, users: 2, seed: 3 }.generate();
    (data.features, data.dataset.comparisons)
}

#[track_caller]
fn fit(learner: &Learner, features: &DMatrix<f64>, comparisons: &[Comparison]) -> Model {
    optimal(learner, &Dataset::new(Items::from_matrix(features).unwrap(), comparisons.into()))
}

#[test]
fn an_undefeated_item_is_first_at_a_finite_distance() {
    let files = games(&"a,b a,c b,c a,b b,c c,b ".repeat(5));
    assert_eq!(files.dataset().undefeated(), [0]);
    assert_eq!(order(&by_default(&files)), "abc");
}

#[test]
fn groups_that_never_met_are_reported() {
    let files = games("a,b x,y y,z a,b");
    assert_eq!(files.dataset().groups(), [1, 1, 0, 0, 0].map(Some));
    assert_mentions(&by_default(&files).notes().join("\n"), &["2 groups"]);
}

#[test]
fn two_items_and_one_comparison() {
    assert_eq!(order(&by_default(&games("b,a"))), "ba");
    assert_eq!(order(&by_default(&games("b,a").items("id,x\na,1\nb,2\n"))), "ba");
    let triplet = Files::of(Form::Triplets, "anchor,near,far\na,c,b\n");
    assert!(by_default(&triplet).margins(&triplet.dataset()).unwrap()[0] > 0.0);
}

#[test]
fn contradictions_and_cycles_are_even_odds() {
    for rows in ["a,b b,a", "a,b b,c c,a"] {
        assert_abs_diff_eq!(by_default(&games(rows)).certificate().objective, LN_2, epsilon = 1e-6);
    }
    let ties = preferences("winner,loser,tie\na,b,1\nb,c,1\n");
    assert_abs_diff_eq!(by_default(&ties).certificate().objective, LN_2, epsilon = 1e-6);
}

#[test]
fn an_item_compared_with_itself_is_named() {
    let comparisons = vec![Comparison::preference(0, 0, 1), Comparison::preference(0, 1, 1)];
    let refused = Learner::new().fit(&Dataset::new(Items::anonymous(2), comparisons));
    assert_mentions(&refused.unwrap_err().to_string(), &["comparison 1", "with itself"]);
}

#[test]
fn items_that_all_look_alike_are_even_odds() {
    let model = by_default(&games("a,b b,c c,b b,a").items("id,x,y\na,5,\nb,5,\nc,5,\n"));
    assert_abs_diff_eq!(model.certificate().objective, LN_2, epsilon = 1e-6);
}

#[test]
fn nearly_duplicate_items_act_like_duplicates() {
    let (mut features, comparisons) = planted(12, 3, 80);
    let first = features.row(0).into_owned();
    features.set_row(1, &first);
    let mut nearly = features.clone();
    nearly[(1, 0)] += 1e-11;
    for kernel in [Kernel::Linear, Kernel::Gaussian { length_scale: 1.0 }] {
        let model = fit(&learner(kernel.clone()), &features, &comparisons);
        assert_abs_diff_eq!(model.distances(model.items()).unwrap()[(0, 1)], 0.0, epsilon = 1e-6);
        assert_same_optimum(&model, &fit(&learner(kernel), &nearly, &comparisons));
    }
}

#[test]
fn constant_and_dependent_features_add_nothing() {
    let (features, comparisons) = planted(12, 3, 80);
    let constant = features.clone().insert_column(1, 1e9);
    // Two copies of a column, each over √2, leave every inner product as it was.
    let dependent = DMatrix::from_fn(12, 6, |i, j| features[(i, j % 3)] / 2f64.sqrt());
    for kernel in [Kernel::Linear, Kernel::Gaussian { length_scale: 2.0 }] {
        for (scale, other) in
            [(Scale::Standard, &constant), (Scale::None, &constant), (Scale::None, &dependent)]
        {
            let learner = learner(kernel.clone()).scale(scale);
            let plain = fit(&learner, &features, &comparisons);
            assert_same_optimum(&plain, &fit(&learner, other, &comparisons));
        }
    }
}

#[test]
fn more_features_than_comparisons() {
    let (features, comparisons) = planted(10, 500, 6);
    let model = fit(&learner(Kernel::Linear), &features, &comparisons);
    let dataset = Dataset::new(model.items().clone(), comparisons);
    assert_eq!(model.score(&dataset).unwrap().accuracy, 1.0);
}

#[test]
fn unscaled_features_of_any_size_need_only_penalties_to_match() {
    let (features, comparisons) = planted(12, 3, 80);
    for loss in [Loss::Logistic, Loss::Hinge] {
        // A → A/s² undoes x → s·x, and turns γ tr A into γs² tr A.
        let at = |unit: f64| {
            let learner = learner(Kernel::Linear).scale(Scale::None).trace(0.01 * unit * unit);
            fit(&learner.loss(loss), &(&features * unit), &comparisons)
        };
        assert_same_optimum(&at(1.0), &at(1e-12));
        assert_same_optimum(&at(1.0), &at(1e12));
    }
}

#[test]
fn extreme_length_scales_reach_their_limits() {
    let (features, comparisons) = planted(12, 3, 80);
    let with = |kernel| fit(&learner(kernel), &features, &comparisons);
    for power in [12, 100] {
        let narrow = with(Kernel::Gaussian { length_scale: 10f64.powi(-power) });
        assert_same_optimum(&narrow, &with(Kernel::Identity));
        let wide = with(Kernel::Gaussian { length_scale: 10f64.powi(power) });
        assert_abs_diff_eq!(wide.certificate().objective, LN_2, epsilon = 1e-6);
    }
}

#[test]
fn weights_count_only_relative_to_each_other() {
    let weighted = |a: f64, b: f64| preferences(format!("winner,loser,weight\na,b,{a}\nb,a,{b}\n"));
    let fit = |a, b| learner(Kernel::Identity).fit(&weighted(a, b).dataset());
    for unit in [1e-140, 1e140] {
        assert_same_optimum(&fit(3.0, 1.0).unwrap(), &fit(3.0 * unit, unit).unwrap());
    }
    assert_mentions(
        &fit(0.0, 0.0).unwrap_err().to_string(),
        &["no comparisons with a positive weight"],
    );
}

#[test]
fn a_user_with_one_answer_gets_an_ideal_point_that_heeds_it() {
    let rows = "ann,a,b\nann,b,c\nann,a,c\n".repeat(4);
    let files = preferences(format!("user,winner,loser\n{rows}once,c,a\n"));
    let model = by_default(&files.items("id,x\na,0\nb,1\nc,2\n"));
    let distance_of_c = |user| {
        let rows = model.rank(None, Some(user)).unwrap();
        rows.into_iter().find(|row| row.id == "c").unwrap().distance
    };
    assert!(distance_of_c("once") < distance_of_c("ann"));
}

#[test]
fn a_hundred_thousand_items_of_which_few_are_compared() {
    let (few, comparisons) = planted(12, 2, 80);
    let many = DMatrix::from_fn(100_000, 2, |i, j| few[(i % 12, j)] + (i / 12) as f64 * 1e-3);
    let learner = learner(Kernel::Gaussian { length_scale: 1.0 });
    let model = fit(&learner, &many, &comparisons);
    assert_same_optimum(&model, &fit(&learner, &few, &comparisons));
    let ranking = model.rank(None, None).unwrap();
    assert_eq!(ranking.iter().filter(|row| row.distance.is_finite()).count(), 100_000);
    assert_eq!(ranking.iter().filter(|row| row.group.is_some()).count(), 12);
}

#[test]
fn a_truncated_basis_says_so_and_never_merges_items() {
    let (features, comparisons) = planted(30, 3, 200);
    let dataset = Dataset::new(Items::from_matrix(&features).unwrap(), comparisons);
    let bounded = |kernel: &str| {
        let mut learner = learner(kernel.parse().unwrap());
        learner.basis.max_rank = Some(8);
        learner.fit(&dataset)
    };
    let model = Model::from_json(&bounded("rbf(1)").unwrap().to_json().unwrap()).unwrap();
    assert_eq!(model.status(), Status::OptimalInBasis);
    model.verify(&dataset).unwrap();
    let residual = model.basis().unwrap().residual();
    assert!(residual > 0.0);
    assert_mentions(&model.notes().join("\n"), &[&format!("residual of {residual:.1e}")]);
    for kernel in ["identity", "rbf(1)+0.1*identity"] {
        assert_mentions(&bounded(kernel).unwrap_err().to_string(), &["identity"]);
    }
}
