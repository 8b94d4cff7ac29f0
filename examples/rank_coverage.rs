//! How often the 90% rank intervals hold the true rank, on synthetic data with the default settings.
//!
//! `cargo run --release --example rank_coverage`

use representer::data::synthetic::Planted;
use representer::learn::Bootstrap;
use representer::{Dataset, Items, Learner, Loss};

const ITEMS: usize = 40;
const SEEDS: u64 = 30;

fn main() -> Result<(), representer::Error> {
    println!("loss, features given, users, comparisons, coverage, standard error, mean width");
    let cases = [
        (Loss::Logistic, true, 1, 100),
        (Loss::Logistic, true, 1, 1000),
        (Loss::Logistic, true, 5, 300),
        (Loss::Logistic, false, 1, 100),
        (Loss::Logistic, false, 1, 1000),
        (Loss::SquaredHinge, true, 1, 100),
        (Loss::SquaredHinge, true, 1, 1000),
    ];
    for (loss, with_features, users, comparisons) in cases {
        let (mut shares, mut width) = (Vec::new(), 0);
        for seed in 0..SEEDS {
            let data =
                Planted { items: ITEMS, features: 6, rank: 2, comparisons, users, seed }.generate();
            let items =
                if with_features { data.dataset.items.clone() } else { Items::anonymous(ITEMS) };
            let dataset = Dataset { items, ..data.dataset };
            let model = Learner::new().loss(loss).fit(&dataset)?;
            let intervals =
                Bootstrap::default().rank_intervals(&model, &dataset, None, Some("0"))?;

            let distance = |item| (data.positions.row(item) - data.ideal_points.row(0)).norm();
            let mut covered = 0;
            for (item, [best, worst]) in intervals.ranks.into_iter().enumerate() {
                let truth =
                    1 + (0..ITEMS).filter(|&other| distance(other) < distance(item)).count();
                covered += usize::from((best..=worst).contains(&truth));
                width += worst - best + 1;
            }
            shares.push(covered as f64 / ITEMS as f64);
        }
        let count = SEEDS as f64;
        let mean = shares.iter().sum::<f64>() / count;
        let variance =
            shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let (error, width) = ((variance / count).sqrt(), width as f64 / count / ITEMS as f64);
        println!(
            "{loss}, {with_features}, {users}, {comparisons}, {mean:.3}, {error:.3}, {width:.1}"
        );
    }
    Ok(())
}
