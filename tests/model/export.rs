use approx::assert_relative_eq;
use representer::data::synthetic::Planted;
use representer::data::{Column, Scale};
use representer::kernel::{BasisKind, BasisOptions};
use representer::nalgebra::{DMatrix, dvector};
use representer::{Dataset, Items};

use crate::{distances_between, learner, named, planted};

#[test]
fn the_exported_map_reproduces_the_embedding_of_old_and_new_items() {
    for (features, kind) in [(3, BasisKind::Auto), (30, BasisKind::Auto), (3, BasisKind::Cholesky)]
    {
        for (users, base, scale) in
            [(2, 0.0, Scale::Standard), (0, 0.2, Scale::Standard), (0, 0.0, Scale::None)]
        {
            let data =
                Planted { items: 12, features, comparisons: 200, users, ..Planted::default() };
            let data = data.generate();
            let raw = DMatrix::from_fn(18, features, |item, j| {
                40.0 + (1.0 + j as f64) * data.features[(item % 12, j)]
                    + ((item / 12 * j) as f64).sin()
            });
            let dataset = Dataset { items: named(&raw, "item"), ..data.dataset };
            let basis = BasisOptions { kind, ..BasisOptions::default() };
            let model =
                learner("0.5*linear").basis(basis).base(base).scale(scale).fit(&dataset).unwrap();
            let map = model.export().unwrap();
            let mut mapped = &raw * map.weights.transpose();
            mapped.row_iter_mut().for_each(|mut row| row += map.offset.transpose());
            let embedded = model.embed(&dataset.items).unwrap();
            assert!(model.metric_rank() > 0);
            assert_relative_eq!(
                distances_between(&mapped),
                distances_between(&embedded),
                epsilon = 1e-9
            );
            assert_eq!(map.ideal_points.len(), users);
            for (user, point) in &map.ideal_points {
                for row in model.rank(None, Some(user)).unwrap() {
                    assert_relative_eq!(
                        (mapped.row(row.item).transpose() - point).norm(),
                        row.distance,
                        epsilon = 1e-9
                    );
                }
            }
        }
    }
}

#[test]
fn categories_constants_and_missing_values_are_folded_in() {
    let data = planted(1, 1);
    let mut size: Vec<f64> = data.features.column(0).iter().copied().collect();
    size[0] = f64::NAN;
    let shade = data
        .features
        .column(1)
        .iter()
        .map(|&x| Some(if x > 0.0 { "dark" } else { "pale" }.into()))
        .collect();
    let columns = vec![
        Column::numeric("size", size),
        Column::numeric("one", vec![1.0; 20]),
        Column::categorical("shade", shade),
    ];
    let dataset = Dataset { items: Items::new(None, columns).unwrap(), ..data.dataset };
    let model = learner("linear").fit(&dataset).unwrap();
    let map = model.export().unwrap();
    let dark = f64::from(data.features[(0, 1)] > 0.0);
    let mapped = &map.weights * dvector![map.features[0].fill, 1.0, dark, 1.0 - dark] + &map.offset;
    assert_relative_eq!(
        mapped,
        model.embed(&dataset.items).unwrap().row(0).transpose(),
        epsilon = 1e-12
    );
}

#[test]
fn another_kernel_says_what_to_do() {
    let error =
        learner("linear+identity").fit(&planted(0, 2).dataset).unwrap().export().unwrap_err();
    assert!(error.to_string().contains("`embed`"), "{error}");
}
