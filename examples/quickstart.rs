//! A first fit: which of five coffees suits one taster?

use representer::nalgebra::{self, dmatrix};
use representer::{Comparison, Dataset, Items, Learner};

fn main() -> Result<(), representer::Error> {
    // Synthetic data. A row for each coffee: roast and acidity.
    let coffees = Items::from_matrix(&dmatrix![1., 4.; 2., 2.; 3., 3.; 4., 1.; 5., 3.])?;
    let answers = [(2, 0), (2, 1), (2, 3), (2, 4), (1, 0), (3, 4), (1, 4), (4, 3)];
    let answers = answers.map(|(winner, loser)| Comparison::preference(0, winner, loser));
    let model = Learner::new().fit(&Dataset::new(coffees, answers.to_vec()))?;

    println!("{}, objective {:.4}", model.status(), model.certificate().objective);
    for row in model.rank(None, None)? {
        println!("coffee {} at distance {:.2}", row.id, row.distance);
    }
    Ok(())
}
