//! Items in order of their distance from an ideal point.

use serde::{Deserialize, Serialize};

use super::Model;
use crate::Result;
use crate::data::Items;

/// One row of a ranking, with what a reader needs in order to judge it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The item's id.
    pub id: String,
    /// Its index among the items that were ranked.
    #[serde(skip)]
    pub item: usize,
    /// Its distance from the ideal point; over several users, the root of the mean square.
    pub distance: f64,
    /// See [`Model::novelty`].
    pub novelty: f64,
    /// The number of fitted comparisons that name it.
    pub comparisons: usize,
    /// Its connected group, from 1 for the largest; `None` if it was never compared. No chain of
    /// comparisons links two groups.
    pub group: Option<usize>,
    /// Whether a feature of it was missing, and filled in.
    pub filled: bool,
}

impl Model {
    /// The items, best first; the model's own if none are given. Equals keep their order.
    ///
    /// Without a user the order is by mean squared distance over all fitted users. A user whom the
    /// model does not [know](Self::knows_user) gets the mean ideal point, which gives that order too.
    ///
    /// # Errors
    /// The model was fitted without preferences, or an item cannot be placed.
    pub fn rank(&self, items: Option<&Items>, user: Option<&str>) -> Result<Vec<Ranked>> {
        let mean = self.mean_user_position()?;
        // The mean of ‖p − uₖ‖² is ‖p − ū‖² plus the users' variance.
        let (ideal, variance) = match user {
            Some(user) => (self.positions_of_users(&[user])?.column(0).into_owned(), 0.0),
            None => (mean, self.user_positions().row_variance().sum()),
        };
        let items = items.unwrap_or(self.items());
        let placement = self.place(items)?;
        let novelty = self.novelty_of(&placement)?;
        let keys = placement.recognised.points.keys();
        let described = if items.has_features() { items } else { self.items() };
        let filled = self.preparation().filled(described);
        let compared = &self.contents.compared;
        let row = |item: usize| {
            let place = compared.items.binary_search(&keys[item]).ok();
            let source = if items.has_features() { item } else { keys[item] };
            Ranked {
                id: items.id(item).into_owned(),
                item,
                distance: (placement.away_from(ideal.as_slice(), item) + variance).sqrt(),
                novelty: novelty[item],
                comparisons: place.map_or(0, |place| compared.counts[place]),
                group: place.map(|place| compared.groups[place] + 1),
                filled: filled.get(source) == Some(&true),
            }
        };
        let mut ranking: Vec<Ranked> = (0..items.len()).map(row).collect();
        ranking.sort_by(|left, right| left.distance.total_cmp(&right.distance));
        Ok(ranking)
    }
}
