//! Which of the given items the model knows.

use foldhash::HashMap;
use nalgebra::DMatrix;

use super::{Model, ModelError};
use crate::Result;
use crate::data::Items;
use crate::kernel::{Kernel, Points};

/// Items as the kernel sees them.
pub(super) struct Recognised {
    /// A known item's key is its index in the model. Any other has a key of its own.
    pub points: Points,
    /// Each item's place among the compared items, if it is one of them with the same features.
    pub compared: Vec<Option<usize>>,
}

impl Model {
    /// Items that were given by id alone, as the model holds them.
    pub(crate) fn with_features(&self, items: &Items) -> Result<Items> {
        if !self.items().has_features() {
            return Ok(items.clone());
        }
        let find = |item| {
            let id = items.id(item);
            self.items()
                .index_of(&id)
                .ok_or_else(|| ModelError::NeedsFeatures { id: id.into_owned() })
        };
        Ok(self.items().select(&(0..items.len()).map(find).collect::<Result<Vec<_>, _>>()?))
    }

    pub(super) fn recognise(&self, items: &Items) -> Result<Recognised> {
        let own = self.items();
        let given = items.has_features().then(|| self.preparation().apply(items)).transpose()?;
        let unnamed = own.ids().is_none() || items.ids().is_none();
        let known = match &given {
            Some(features) if unnamed && own.has_features() => {
                by_features(&self.preparation().apply(own)?, features)
            }
            _ => (0..items.len()).map(|item| own.index_of(&items.id(item))).collect(),
        };
        if let Some(stranger) = known.iter().position(Option::is_none)
            && self.settings().kernel.has_term(|term| matches!(term, Kernel::Precomputed(_)))
        {
            return Err(ModelError::NotInGram { id: items.id(stranger).into_owned() }.into());
        }
        let features = match given {
            Some(features) => features,
            None => self.preparation().apply(&self.with_features(items)?)?,
        };

        let mut compared: Vec<Option<usize>> =
            known.iter().map(|&index| self.compared_items().binary_search(&index?).ok()).collect();
        let fitted = self.points()?.features();
        for (given, fitted) in features.column_iter().zip(fitted.column_iter()) {
            for (place, &value) in compared.iter_mut().zip(&given) {
                *place = place.filter(|&place| fitted[place] == value);
            }
        }
        let mut fresh = own.len()..;
        let keys = known.iter().filter_map(|index| index.or_else(|| fresh.next())).collect();
        Ok(Recognised { points: Points::keyed(features, keys)?, compared })
    }
}

/// For each given row, an identical known row: the one at the same index, or else the first.
fn by_features(known: &DMatrix<f64>, given: &DMatrix<f64>) -> Vec<Option<usize>> {
    if known == given {
        return (0..known.nrows()).map(Some).collect();
    }
    // Adding zero makes −0 and 0 one key.
    let bits = |rows: &DMatrix<f64>, row: usize| -> Vec<u64> {
        rows.row(row).iter().map(|value| (value + 0.0).to_bits()).collect()
    };
    let first: HashMap<_, _> =
        (0..known.nrows()).rev().map(|row| (bits(known, row), row)).collect();
    let find = |row: usize| {
        let in_place = row < known.nrows() && known.row(row) == given.row(row);
        if in_place { Some(row) } else { first.get(&bits(given, row)).copied() }
    };
    (0..given.nrows()).map(find).collect()
}
