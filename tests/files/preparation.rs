//! Features are prepared with the statistics of the compared items.

use approx::assert_relative_eq;
use representer::Items;
use representer::data::{Preparation, Scale};
use representer::nalgebra::{DMatrix, dmatrix};

use crate::support::*;

const TABLE: &str =
    "id,x,kind,year\na,1,p,2020\nb,3,q,2020\nc,,p,2020\nd,2,,2020\nidle,100,r,1999\n";

fn prepared(scale: Scale) -> (Items, Preparation) {
    let items = items(TABLE).dataset().items;
    let preparation = Preparation::fit(&items, &[0, 1, 2, 3], scale).unwrap();
    (items, preparation)
}

#[test]
fn numbers_are_filled_and_standardised_and_categories_get_dummies() {
    let (items, preparation) = prepared(Scale::Standard);
    // Filled, x is (1, 3, 2, 2): mean 2 and population variance ½.
    let s = 2f64.sqrt();
    let expected = dmatrix![
        -s, 1.0, 0.0, 0.0;
        s, 0.0, 1.0, 0.0;
        0.0, 1.0, 0.0, 0.0;
        0.0, 0.0, 0.0, 0.0;
        98.0 * s, 0.0, 0.0, 0.0
    ];
    assert_relative_eq!(preparation.apply(&items).unwrap(), expected, max_relative = 1e-15);
    assert_eq!(preparation.feature_names(), ["x", "kind=p", "kind=q", "year"]);
    assert_eq!(preparation.filled(&items), [false, false, true, true, false]);
    assert_eq!(
        preparation.summary(),
        [
            "numeric, standardised: x",
            "categorical, a 0/1 feature for each category: kind (2)",
            "constant, so left out: year",
            "missing values filled in with the mean: x (1)",
            "missing values put in no category: kind (1)",
        ]
    );
}

#[test]
fn new_items_are_matched_by_header_and_get_the_training_statistics() {
    let (_, preparation) = prepared(Scale::None);
    let new = items("id,Year,kind,X\nn,2024,q,\nm,2025,z,7\n").dataset().items;
    let expected = dmatrix![2.0, 0.0, 1.0, 2024.0; 7.0, 0.0, 0.0, 2025.0];
    assert_eq!(preparation.apply(&new).unwrap(), expected);

    let refused = |new: &Items| preparation.apply(new).unwrap_err().to_string();
    assert_mentions(&refused(&items("id,x,kind\nn,1,p\n").dataset().items), &["\"year\""]);
    assert_mentions(
        &refused(&items("id,x,kind,year\nn,1,2,3\n").dataset().items),
        &["\"kind\"", "categories"],
    );
    assert_mentions(
        &refused(&Items::from_matrix(&DMatrix::zeros(1, 4)).unwrap()),
        &["4 features", "on 3"],
    );
}

#[test]
fn categories_that_are_spelled_nearly_alike_are_pointed_out() {
    let items = items("id,kind\na,soft\nb,Soft.\nc,soft\n").dataset().items;
    let summary = Preparation::fit(&items, &[0, 1, 2], Scale::Standard).unwrap().summary();
    assert_mentions(&summary[1], &["different categories: Soft. and soft"]);
}

#[test]
fn extreme_units_and_origins_standardise_alike() {
    for (unit, origin) in [(1e-200, 0.0), (1e140, 0.0), (1.0, 1e14)] {
        let items = Items::from_matrix(&dmatrix![origin + unit; origin + 3.0 * unit]).unwrap();
        let matrix = Preparation::fit(&items, &[0, 1], Scale::Standard).unwrap().apply(&items);
        assert_relative_eq!(matrix.unwrap(), dmatrix![-1.0; 1.0], max_relative = 1e-15);
    }
}

#[test]
fn rounding_is_not_blown_up_into_a_feature() {
    let items = Items::from_matrix(&dmatrix![0.1 + 0.2; 0.3]).unwrap();
    let matrix = Preparation::fit(&items, &[0, 1], Scale::Standard).unwrap().apply(&items);
    assert_eq!(matrix.unwrap(), dmatrix![0.0; 0.0]);
}

#[test]
fn items_are_checked_when_they_are_made_and_when_they_are_loaded() {
    let message = Items::from_matrix(&dmatrix![1.0, 2.0; 3.0, f64::NAN]).unwrap_err().to_string();
    assert_mentions(&message, &["\"x1\" of item 1 is NaN"]);
    let message = Items::from_ids(vec!["a".into(), "a".into()]).unwrap_err().to_string();
    assert_mentions(&message, &["\"a\"", "more than one"]);
    let stored = serde_json::to_string(&prepared(Scale::None).0).unwrap();
    let edited = serde_json::from_str::<Items>(&stored.replace("\"count\":5", "\"count\":6"));
    assert_mentions(&edited.unwrap_err().to_string(), &["5 values", "6 items"]);
}
