use representer::data::Relation;
use representer::data::synthetic::Planted;
use representer::{Comparison, Dataset, Model, Status};

use crate::{learner, planted};

#[test]
fn twenty_answers_beat_the_mean_ideal_point() {
    let all = Planted { items: 30, features: 3, rank: 2, comparisons: 4000, users: 25, seed: 1 }
        .generate()
        .dataset;
    let (known, new): (Vec<_>, Vec<Comparison>) =
        all.comparisons.iter().partition(|given| given.relation.user() < Some(20));
    let fitted = all.with_comparisons(known);
    let model = learner("linear").ideal(1e-4).fit(&fitted).unwrap();
    // Users take turns, so the first hundred rows hold twenty of each.
    let (answers, rest) =
        (all.with_comparisons(new[..100].to_vec()), all.with_comparisons(new[100..].to_vec()));
    let extended = Model::from_json(&model.fit_user(&answers).unwrap().to_json().unwrap()).unwrap();
    let (before, after) = (model.score(&rest).unwrap(), extended.score(&rest).unwrap());
    assert!(
        after.accuracy > before.accuracy + 0.05 && after.loss < before.loss,
        "{before:?} {after:?}"
    );
    assert_eq!(extended.added_users(), ["20", "21", "22", "23", "24"]);
    assert_eq!(extended.rank(None, None).unwrap(), model.rank(None, None).unwrap());
    assert_eq!(extended.verify(&fitted).unwrap().status, Status::Optimal);
}

#[test]
fn a_newcomer_moves_from_the_mean_as_far_as_their_answers_weigh() {
    let dataset = planted(1, 2).dataset;
    let model = learner("rbf(2)").fit(&dataset).unwrap();
    let ranking = model.rank(None, None).unwrap();
    let contrary = Comparison::from(Relation::Preference {
        user: 0,
        winner: ranking[19].item,
        loser: ranking[0].item,
    });
    let answers = |weight| Dataset {
        users: vec!["new".into()],
        ..dataset.with_comparisons(vec![contrary.weighted(weight)])
    };
    let margin =
        |weight| model.fit_user(&answers(weight)).unwrap().margins(&answers(1.0)).unwrap()[0];
    let at_mean = model.margins(&answers(1.0)).unwrap()[0];
    assert!((margin(1e-9) - at_mean).abs() < 1e-4);
    assert!(at_mean < margin(1.0) && margin(1.0) < margin(100.0) && margin(100.0) > 0.0);
    assert!(model.fit_user(&planted(0, 2).dataset).unwrap_err().to_string().contains("not one"));
    assert!(model.fit_user(&answers(0.0)).unwrap_err().to_string().contains("no comparisons"));
}
