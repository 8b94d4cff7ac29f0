use representer::data::Column;
use representer::data::synthetic::Planted;
use representer::learn::Diagnostics;
use representer::report::Report;
use representer::{Comparison, Control, Dataset, Items, Learner, Loss, Model};

use crate::{learner, planted};

fn page(model: &Model, dataset: &Dataset) -> String {
    let diagnostics = Diagnostics::new(model, dataset, &Control::default()).unwrap();
    Report { diagnostics: diagnostics.as_ref(), ..Report::new(model) }.html().unwrap()
}

#[test]
fn shuffling_finds_the_features_that_matter_and_probabilities_are_calibrated() {
    let data =
        Planted { items: 40, features: 2, comparisons: 3000, ..Planted::default() }.generate();
    let noise =
        Planted { items: 40, features: 1, seed: 5, ..Planted::default() }.generate().features;
    let mut features = data.features.insert_column(2, 0.0);
    features.set_column(2, &noise.column(0));
    let all = Dataset { items: Items::from_matrix(&features).unwrap(), ..data.dataset };
    let [train, test] =
        [0..1500, 1500..3000].map(|rows| all.with_comparisons(all.comparisons[rows].to_vec()));
    let model = learner("linear").trace(1e-4).fit(&train).unwrap();
    for (dataset, refits) in [(&train, Some(5)), (&test, None)] {
        let found = Diagnostics::new(&model, dataset, &Control::default()).unwrap().unwrap();
        assert_eq!((found.refits, found.score.comparisons), (refits, 1500));
        assert_eq!(found.importances[2].name, "x2");
        assert!(found.importances[2].increase.abs() < 0.01 && found.importances[1].increase > 0.1);
        for bin in found.calibration {
            let error = (bin.predicted * (1.0 - bin.predicted) / bin.weight).sqrt();
            assert!(
                (bin.observed - bin.predicted).abs() < 3.0 * error + 1.0 / bin.weight,
                "{bin:?}"
            );
        }
    }
}

#[test]
fn fitted_comparisons_are_never_scored_by_a_model_that_saw_them() {
    let coins = (0..200).map(|turn| Comparison::preference(0, 2 * turn, 2 * turn + 1));
    let dataset = Dataset::new(Items::anonymous(400), coins.collect());
    let model = learner("identity").trace(1e-4).ideal(1e-4).fit(&dataset).unwrap();
    let found = Diagnostics::new(&model, &dataset, &Control::default()).unwrap().unwrap();
    assert_eq!((model.score(&dataset).unwrap().accuracy, found.score.accuracy), (1.0, 0.5));
}

#[test]
fn users_text_stays_text() {
    let data = planted(2, 1);
    let hostile = |index: usize| format!("<script>\"{index}&");
    let columns =
        (0..3).map(|j| Column::numeric(hostile(j), data.features.column(j).as_slice().to_vec()));
    let items = Items::new(Some((0..20).map(hostile).collect()), columns.collect()).unwrap();
    let dataset = Dataset { items, users: (0..2).map(hostile).collect(), ..data.dataset };
    let model = learner("linear").fit(&dataset).unwrap();
    let titled = Report { title: &hostile(0), user: Some(&hostile(1)), ..Report::new(&model) };
    for html in [page(&model, &dataset), titled.html().unwrap()] {
        assert!(
            !html.contains("<script")
                && html.contains("&lt;script&gt;")
                && !html.contains("&amp;lt;")
        );
    }
}

#[test]
fn every_kind_of_model_gets_a_whole_page() {
    let (preferences, triplets) = (planted(1, 2).dataset, planted(0, 2).dataset);
    let two = Dataset::new(Items::anonymous(2), vec![Comparison::preference(0, 0, 1)]);
    let cases = [
        (Learner::new(), &preferences, 5),
        (learner("rbf(1)").base(0.5).loss(Loss::Hinge), &triplets, 3),
        (learner("linear").trace(1e3), &preferences, 2),
        (learner("identity"), &two, 2),
    ];
    for (learner, dataset, pictures) in cases {
        let html = page(&learner.fit(dataset).unwrap(), dataset);
        assert_eq!(html.matches("<svg").count(), pictures);
        assert!(html.contains("not statistical confidence") && !html.contains("NaN"));
        assert!(!html.contains("href=") && !html.contains("src="));
    }
}
