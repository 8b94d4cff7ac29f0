use std::sync::atomic::Ordering;

use representer::data::synthetic::Planted;
use representer::learn::Bootstrap;
use representer::{Comparison, Dataset, Items, Loss};

use crate::{learner, planted};

#[test]
fn ninety_percent_intervals_cover_the_true_rank_about_that_often() {
    let (mut covered, mut width, mut total) = (0, 0, 0);
    for seed in 0..12 {
        let data = Planted { items: 40, features: 3, rank: 2, comparisons: 300, users: 1, seed }
            .generate();
        let model = learner("linear").trace(1e-3).fit(&data.dataset).unwrap();
        let bootstrap = Bootstrap { replicates: 60, ..Bootstrap::default() };
        let intervals = bootstrap.rank_intervals(&model, &data.dataset, None, None).unwrap();
        let distance = |item| (data.positions.row(item) - data.ideal_points.row(0)).norm();
        for (item, [best, worst]) in intervals.ranks.into_iter().enumerate() {
            let truth = 1 + (0..40).filter(|&other| distance(other) < distance(item)).count();
            covered += usize::from((best..=worst).contains(&truth));
            width += worst - best;
            total += 1;
        }
    }
    let coverage = covered as f64 / total as f64;
    assert!((0.85..0.98).contains(&coverage) && width < 10 * total, "{coverage}, {width}");
}

#[test]
fn a_model_that_knows_nothing_has_intervals_that_say_so() {
    let dataset = planted(1, 1).dataset;
    let bootstrap = Bootstrap { replicates: 10, ..Bootstrap::default() };
    let model = learner("linear").trace(1e6).fit(&dataset).unwrap();
    assert_eq!(
        bootstrap.rank_intervals(&model, &dataset, None, None).unwrap().ranks,
        [[1, 20]; 20]
    );
}

#[test]
fn intervals_repeat_and_need_the_fitted_data() {
    let dataset = planted(2, 2).dataset;
    let model = learner("rbf(2)").fit(&dataset).unwrap();
    let bootstrap = Bootstrap { replicates: 10, ..Bootstrap::default() };
    let run = |dataset, user| bootstrap.rank_intervals(&model, dataset, None, Some(user));
    assert_eq!(run(&dataset, "0").unwrap(), run(&dataset, "0").unwrap());
    assert_ne!(run(&dataset, "0").unwrap(), run(&dataset, "1").unwrap());
    let other = dataset.with_comparisons(dataset.comparisons[1..].to_vec());
    assert!(run(&other, "0").unwrap_err().to_string().contains("not the data"));
    bootstrap.control.interrupt.store(true, Ordering::Relaxed);
    let stopped = run(&dataset, "0").unwrap();
    assert_eq!((stopped.replicates, stopped.ranks[0]), (0, [1, 20]));
}

#[test]
fn more_of_the_same_answers_narrow_the_intervals() {
    for loss in Loss::ALL {
        let intervals = |weight: f64| {
            let answers = [(0, 1, 2.0), (1, 0, 1.0), (1, 2, 2.0), (2, 1, 1.0)];
            let answers =
                answers.map(|(w, l, n)| Comparison::preference(0, w, l).weighted(n * weight));
            let dataset = Dataset::new(Items::anonymous(3), answers.to_vec());
            let model = learner("identity").loss(loss).fit(&dataset).unwrap();
            let bootstrap = Bootstrap { replicates: 60, ..Bootstrap::default() };
            bootstrap.rank_intervals(&model, &dataset, None, None).unwrap().ranks
        };
        assert!(intervals(1.0).iter().all(|[best, worst]| best < worst), "{loss}");
        assert_eq!(intervals(100.0), [[1, 1], [2, 2], [3, 3]], "{loss}");
    }
}
