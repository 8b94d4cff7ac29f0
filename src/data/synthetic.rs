//! Synthetic comparisons from a planted model, for demonstrations, tests and benchmarks.

use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::{Comparison, Dataset, Items, Relation};
use crate::linalg;

/// The size of a planted problem.
///
/// Features are standard normal. Items sit at a random linear map of them, and random
/// comparisons are answered with the logistic probability of their true margin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Planted {
    /// The number of items. With too few for one comparison, there are no comparisons.
    pub items: usize,
    /// The number of features.
    pub features: usize,
    /// The rank of the true metric.
    pub rank: usize,
    /// The number of comparisons.
    pub comparisons: usize,
    /// The number of users, who take turns to state preferences. With 0, the data is triplets.
    pub users: usize,
    /// The same seed gives the same data.
    pub seed: u64,
}

/// Synthetic data and the truth behind it.
#[derive(Debug, Clone)]
pub struct PlantedData {
    /// The items, without ids, and their noisy comparisons.
    pub dataset: Dataset,
    /// Items × features.
    pub features: DMatrix<f64>,
    /// Features × rank. The true metric is `map · mapᵀ`.
    pub map: DMatrix<f64>,
    /// Items × rank: `features · map`, where Euclidean distance is the true metric.
    pub positions: DMatrix<f64>,
    /// Users × rank, in the space of `positions`.
    pub ideal_points: DMatrix<f64>,
}

impl Default for Planted {
    fn default() -> Self {
        Self { items: 60, features: 6, rank: 2, comparisons: 2000, users: 0, seed: 0 }
    }
}

impl Planted {
    /// Draws the model and its comparisons.
    pub fn generate(&self) -> PlantedData {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let mut normal = |rows, columns| {
            DMatrix::from_fn(rows, columns, |_, _| random.sample::<f64, _>(StandardNormal))
        };
        // With this variance per axis, margins have a deviation near 7 at any rank.
        let variance = 2.0 / (self.rank.max(1) as f64).sqrt();
        let features = normal(self.items, self.features);
        let map =
            normal(self.features, self.rank) * (variance / self.features.max(1) as f64).sqrt();
        let positions = &features * &map;
        let ideal_points = normal(self.users, self.features) * &map;

        let (items, users) = (positions.transpose(), ideal_points.transpose());
        let needed = if self.users == 0 { 3 } else { 2 };
        let count = if self.items < needed { 0 } else { self.comparisons };
        let comparisons = (0..count).map(|turn| {
            let [a, b, c] = loop {
                let [a, b, c] = [(); 3].map(|()| random.random_range(0..self.items));
                if a != b && (self.users > 0 || c != a && c != b) {
                    break [a, b, c];
                }
            };
            let user = turn.checked_rem(self.users);
            let from = user.map_or(linalg::column(&items, c), |user| linalg::column(&users, user));
            let distance = |item| linalg::squared_distance(from, linalg::column(&items, item));
            let chance = 1.0 / (1.0 + (distance(a) - distance(b)).exp());
            let (near, far) = if random.random::<f64>() < chance { (a, b) } else { (b, a) };
            match user {
                Some(user) => Comparison::preference(user, near, far),
                None => Comparison::triplet(c, near, far),
            }
        });
        let dataset = Dataset::new(Items::from_finite(&features), comparisons.collect());
        PlantedData { dataset, features, map, positions, ideal_points }
    }
}

impl PlantedData {
    /// The true margin of a claim: positive if it holds.
    ///
    /// # Panics
    /// If it names an item or a user that was not planted.
    pub fn margin(&self, relation: Relation) -> f64 {
        let item = |index| self.positions.row(index);
        let between = |a, b| (item(a) - item(b)).norm_squared();
        match relation {
            Relation::Triplet { anchor, near, far } => between(anchor, far) - between(anchor, near),
            Relation::Quadruplet { near: [a, b], far: [c, d] } => between(c, d) - between(a, b),
            Relation::Preference { user, winner, loser } => {
                let distance = |index| (item(index) - self.ideal_points.row(user)).norm_squared();
                distance(loser) - distance(winner)
            }
        }
    }
}
