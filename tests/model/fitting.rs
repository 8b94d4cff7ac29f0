use approx::assert_relative_eq;
use representer::data::Column;
use representer::model::{ModelError, Posed, Score};
use representer::nalgebra::DMatrix;
use representer::{Comparison, Dataset, Error, Items, Kernel, Learner, Loss, Status};

use crate::{distances_between, learner, named, planted, with_ids};

#[test]
fn predictions_give_back_the_certified_objective() {
    for kernel in ["linear", "0.5*linear", "rbf(1.5)", "linear+0.2*identity", "identity"] {
        for (users, base) in [(0, 0.0), (0, 0.3), (3, 0.0)] {
            let dataset = planted(users, 1).dataset;
            let model = learner(kernel).base(base).fit(&dataset).unwrap();
            let penalty = model.settings().penalty;
            let objective = model.score(&dataset).unwrap().loss
                + penalty.trace * model.metric().unwrap().trace()
                + penalty.ideal * model.ideal_points().norm_squared();
            assert_eq!(model.status(), Status::Optimal);
            assert_relative_eq!(objective, model.certificate().objective, max_relative = 1e-9);
            assert_relative_eq!(
                model.spectrum().sum(),
                model.metric().unwrap().trace(),
                max_relative = 1e-8
            );
            let embedded = distances_between(&model.embed(&dataset.items).unwrap());
            assert_relative_eq!(
                embedded,
                model.distances(&dataset.items).unwrap(),
                epsilon = 1e-10
            );
        }
    }
}

#[test]
fn uncompared_items_and_silent_users_change_nothing() {
    let data = planted(2, 2);
    let plain = learner("rbf(2)").fit(&with_ids(&data)).unwrap();
    let mut padded = with_ids(&data);
    padded.items = named(&data.features.clone().insert_row(20, 1e3), "item");
    padded.users.push("silent".into());
    padded.comparisons.push(Comparison::preference(2, 20, 0).weighted(0.0));
    let model = learner("rbf(2)").fit(&padded).unwrap();
    assert_eq!(model.certificate(), plain.certificate());
    assert_eq!(
        (model.items().len(), model.compared_items().len(), model.users().len()),
        (21, 20, 2)
    );
}

#[test]
fn the_ideal_point_expansion_is_the_inner_product_with_the_ideal_point() {
    let model = learner("rbf(2)").fit(&planted(2, 3).dataset).unwrap();
    let (points, kernel) = (model.points().unwrap(), &model.settings().kernel);
    let values = model.ideal_point_expansion().unwrap().evaluate(kernel, points, points).unwrap();
    let ideal = model.factor().unwrap().ideal_points();
    assert_relative_eq!(
        values,
        model.basis().unwrap().coordinates() * ideal.transpose(),
        epsilon = 1e-6
    );
}

#[test]
fn a_penalty_that_leaves_nothing_is_reported() {
    for (users, kernel) in [(1, "rbf(1)"), (0, "linear")] {
        let dataset = planted(users, 4).dataset;
        let model = learner(kernel).trace(1e3).fit(&dataset).unwrap();
        assert_eq!((model.metric_rank(), model.status()), (0, Status::Optimal));
        assert!(model.notes()[0].starts_with("A = 0"));
        assert_eq!(model.score(&dataset).unwrap().accuracy, 0.5);
        let reloaded = representer::Model::from_json(&model.to_json().unwrap()).unwrap();
        assert_eq!(reloaded.verify(&dataset).unwrap().status, Status::Optimal);
        assert_eq!(reloaded.distances(&planted(0, 5).dataset.items).unwrap().max(), 0.0);
    }
}

#[test]
fn scores_weigh_rows_and_leave_ties_out_of_the_accuracy() {
    let row = Comparison::preference(0, 0, 1);
    let rows = [row.weighted(3.0), row, row.weighted(2.0), row.tied(), row.weighted(0.0)];
    let score = Score::of(&[2.0, -1.0, 0.0, 3.0, -9.0], &rows, Loss::Hinge).unwrap();
    assert_eq!(score, Score { accuracy: 4.0 / 6.0, loss: 6.0 / 7.0, comparisons: 4 });
}

#[test]
fn a_ranking_shows_counts_groups_and_filled_features() {
    let ids = ["a", "b", "c", "d", "e", "idle"].map(String::from).to_vec();
    let size = Column::numeric("size", vec![1.0, 2.0, f64::NAN, 4.0, 5.0, 6.0]);
    let answers = [(0, 1), (0, 1), (1, 2), (3, 4)].map(|(w, l)| Comparison::preference(0, w, l));
    let dataset = Dataset::new(Items::new(Some(ids), vec![size]).unwrap(), answers.to_vec());
    let model = learner("linear").fit(&dataset).unwrap();
    let ranking = model.rank(None, None).unwrap();
    let rows: Vec<_> =
        ranking.iter().map(|row| (&*row.id, row.comparisons, row.group, row.filled)).collect();
    let expected = [
        ("a", 2, Some(1), false),
        ("b", 3, Some(1), false),
        ("c", 1, Some(1), true),
        ("d", 1, Some(2), false),
        ("e", 1, Some(2), false),
        ("idle", 0, None, false),
    ];
    assert_eq!(rows, expected);
    assert!(model.notes()[0].contains("2 groups"));
    let by_id = model.rank(Some(&Items::from_ids(vec!["c".into()]).unwrap()), None).unwrap();
    assert_eq!((by_id[0].distance, by_id[0].filled), (ranking[2].distance, true));
}

#[test]
fn the_joint_ranking_goes_by_mean_squared_distance() {
    let model = learner("linear").fit(&planted(3, 5).dataset).unwrap();
    let mut mean = [0.0; 20];
    for user in model.users() {
        for row in model.rank(None, Some(user)).unwrap() {
            mean[row.item] += row.distance.powi(2) / 3.0;
        }
    }
    let joint = model.rank(None, None).unwrap();
    joint
        .iter()
        .for_each(|row| assert_relative_eq!(row.distance.powi(2), mean[row.item], epsilon = 1e-10));
    let stranger = model.rank(None, Some("stranger")).unwrap();
    assert!(joint.iter().zip(&stranger).all(|(left, right)| left.item == right.item));
}

#[test]
fn items_without_features_are_their_own_dimensions() {
    let dataset = Dataset { items: Items::anonymous(20), ..planted(1, 6).dataset };
    let model = learner("linear").fit(&dataset).unwrap();
    let gram = Kernel::precomputed(DMatrix::identity(20, 20)).unwrap();
    let precomputed = learner("linear").kernel(gram).fit(&dataset).unwrap();
    assert_relative_eq!(
        model.certificate().objective,
        precomputed.certificate().objective,
        max_relative = 2e-6
    );
    let reloaded = representer::Model::from_json(&precomputed.to_json().unwrap()).unwrap();
    assert_eq!(reloaded.margins(&dataset).unwrap(), precomputed.margins(&dataset).unwrap());
    let beyond = precomputed.embed(&Items::anonymous(21));
    assert!(matches!(beyond, Err(Error::Model(ModelError::NotInGram { .. }))));
    let blind = learner("rbf(1)").fit(&dataset);
    assert!(matches!(blind, Err(Error::Model(ModelError::NoFeatures { .. }))));
}

#[test]
fn bad_questions_get_typed_errors() {
    let message = |error: Error| error.to_string();
    let (triplets, preferences) = (with_ids(&planted(0, 7)), with_ids(&planted(2, 7)));
    let model = learner("linear").loss(Loss::Hinge).fit(&triplets).unwrap();
    assert!(message(model.rank(None, None).unwrap_err()).contains("no ranking"));
    assert!(message(model.margins(&preferences).unwrap_err()).contains("no ideal point"));
    assert!(message(model.probabilities(&triplets).unwrap_err()).contains("logistic"));
    let unknown = Items::from_ids(vec!["ghost".into()]).unwrap();
    assert!(message(model.embed(&unknown).unwrap_err()).contains("\"ghost\""));
    assert!(matches!(model.embed(&named(&DMatrix::zeros(2, 5), "x")), Err(Error::Data(_))));
    let stray = triplets.with_comparisons(vec![Comparison::triplet(0, 1, 20)]);
    assert!(matches!(model.margins(&stray), Err(Error::Problem(_))));
    assert!(matches!(Learner::new().fit(&stray), Err(Error::Problem(_))));
    let empty = triplets.with_comparisons(Vec::new());
    assert!(message(Posed::new(&empty, model.settings()).unwrap_err()).contains("no comparisons"));
    let twins = Dataset { users: vec!["sam".into(); 2], ..preferences };
    assert!(message(learner("linear").fit(&twins).unwrap_err()).contains("two users"));
}
