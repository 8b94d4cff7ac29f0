use approx::assert_relative_eq;
use representer::data::Scale;
use representer::data::synthetic::Planted;
use representer::kernel::Points;
use representer::nalgebra::DMatrix;
use representer::{Comparison, Dataset, Items};

use crate::{distances_between, learner, named, planted, with_ids};

const DECAYING: [&str; 6] =
    ["rbf(0.7)", "rbf(2)", "10*rbf(6)", "laplacian(2)", "matern(2)", "rbf(1.5)+0.3*identity"];

/// 41 items: the planted ones and then one far from them all.
fn with_a_far_item(users: usize, seed: u64) -> Dataset {
    let data =
        Planted { items: 40, features: 3, rank: 2, comparisons: 500, users, seed }.generate();
    Dataset { items: named(&data.features.insert_row(40, 100.0), "item"), ..data.dataset }
}

#[test]
fn a_far_off_item_lands_mid_table() {
    for kernel in DECAYING {
        for (seed, center) in [(0, true), (1, true), (2, true), (3, false)] {
            let dataset = with_a_far_item(1 + seed as usize % 2, seed);
            let ranking =
                learner(kernel).center(center).fit(&dataset).unwrap().rank(None, None).unwrap();
            let place = ranking.iter().position(|row| row.item == 40).unwrap();
            assert!((20..=27).contains(&place), "{kernel}, seed {seed}: place {place}");
            assert!(ranking.iter().all(|row| (row.novelty > 0.0) == (row.item == 40)));
        }
    }
}

#[test]
fn a_far_off_item_is_nobodys_near_neighbour() {
    for kernel in DECAYING {
        for base in [0.0, 0.5] {
            let dataset = with_a_far_item(0, 4);
            let model = learner(kernel).base(base).fit(&dataset).unwrap();
            let distances = model.distances(&dataset.items).unwrap();
            let nearer = |anchor: usize| {
                (0..40)
                    .filter(|&other| {
                        other != anchor && distances[(anchor, other)] < distances[(anchor, 40)]
                    })
                    .count()
            };
            let mut places: Vec<usize> = (0..40).map(nearer).collect();
            places.sort_unstable();
            // c is never below ρ, so the base alone may put it farther than the middle.
            let farthest = if base > 0.0 && model.outside_weight() == base { 39 } else { 23 };
            assert!(
                places[0] >= 5 && (17..=farthest).contains(&places[20]),
                "{kernel}, base {base}: {places:?}"
            );
        }
    }
}

#[test]
fn an_unseen_id_lands_mid_table_and_ties_with_another() {
    let ids =
        |count| Items::from_ids((0..count).map(|item| format!("item{item}")).collect()).unwrap();
    let dataset = Dataset { items: ids(20), ..planted(1, 5).dataset };
    let model = learner("identity").fit(&dataset).unwrap();
    let place = model.rank(Some(&ids(21)), None).unwrap().iter().position(|row| row.item == 20);
    assert!((10..=14).contains(&place.unwrap()), "{place:?}");
    let strangers = Dataset::new(ids(22), vec![Comparison::preference(0, 20, 21)]);
    assert_eq!(model.probabilities(&strangers).unwrap(), [0.5]);
}

#[test]
fn an_item_is_known_by_id_or_else_by_its_features() {
    let data = planted(1, 6);
    let model = learner("linear+identity").fit(&with_ids(&data)).unwrap();
    let own = model.embed(model.items()).unwrap().select_rows(&[7, 2]);
    let rows = data.features.select_rows(&[7, 2]);
    let by_id = Items::from_ids(vec!["item7".into(), "item2".into()]).unwrap();
    assert_eq!(model.embed(&by_id).unwrap(), own);
    assert_eq!(model.embed(&Items::from_matrix(&rows).unwrap()).unwrap(), own);
    assert!(model.novelty(&named(&rows, "twin")).unwrap().min() > 0.9);
}

#[test]
fn distances_between_new_items_follow_the_formula() {
    let base = 0.05;
    let model =
        learner("rbf(1)").scale(Scale::None).base(base).fit(&with_ids(&planted(0, 7))).unwrap();
    let others = planted(0, 8);
    let items = named(&others.features, "new");
    let points = Points::new(others.features.clone()).unwrap();
    let inside = model.basis().unwrap().project(&points).unwrap().coordinates;
    let squared = |rows: &DMatrix<f64>| distances_between(rows).map(|distance| distance * distance);
    let whole = model.settings().kernel.gram(&points).unwrap().map(|value| 2.0 - 2.0 * value);
    let expected = squared(&(&inside * model.factor().unwrap().map()))
        + base * squared(&inside)
        + model.outside_weight() * (whole - squared(&inside));
    assert!(model.outside_weight() > base);
    let distances = model.distances(&items).unwrap();
    assert_relative_eq!(distances.component_mul(&distances), expected, epsilon = 1e-7);
    assert!((distances_between(&model.embed(&items).unwrap()) - &distances).max() < 1e-12);

    // Few pairs are evaluated one by one, and many from a Gram matrix.
    for count in [5, 400] {
        let test = Dataset::new(items.clone(), others.dataset.comparisons[..count].to_vec());
        for (margin, given) in model.margins(&test).unwrap().iter().zip(&test.comparisons) {
            let [anchor, near, far] = given.relation.items().collect::<Vec<_>>()[..] else {
                panic!()
            };
            assert_relative_eq!(
                *margin,
                expected[(anchor, far)] - expected[(anchor, near)],
                epsilon = 1e-7
            );
        }
    }
}
