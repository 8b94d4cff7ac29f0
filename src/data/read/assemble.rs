//! Joins the files into one data set, by their ids.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::batch::{Batch, Names, id_order};
use super::comparisons::ComparisonFile;
use super::{Fault, cell};
use crate::data::text::{listed, near_twins, nearest_name, shortened};
use crate::data::{Column, Comparison, DataError, Dataset, Items, Values, limits};
use crate::linalg;

/// The distinct ids of the files' items, or of their users.
pub fn distinct<'a>(
    files: &'a [ComparisonFile],
    names: impl Fn(&Batch) -> &Names,
) -> HashSet<&'a str> {
    files.iter().flat_map(|file| &file.batches).flat_map(|batch| names(batch).ids()).collect()
}

pub fn sorted<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut ids: Vec<_> = ids.into_iter().map(id_order).collect();
    ids.sort_unstable();
    ids.into_iter().map(|(_, _, id)| id.into()).collect()
}

/// `known` in their order, then the rest of `new`, whose features replace any known ones.
/// Both have the same columns.
pub fn merged(known: &Items, new: &Items) -> Result<Items, DataError> {
    let mut ids: Vec<_> = (0..known.len()).map(|item| known.id(item).into_owned()).collect();
    let mut rows: Vec<_> = (0..known.len()).collect();
    for item in 0..new.len() {
        match known.index_of(&new.id(item)) {
            Some(place) => rows[place] = known.len() + item,
            None => {
                ids.push(new.id(item).into_owned());
                rows.push(known.len() + item);
            }
        }
    }
    let columns = known.columns().iter().zip(new.columns()).map(|(known, new)| {
        let values = match (&known.values, &new.values) {
            (Values::Numeric(a), Values::Numeric(b)) => Values::Numeric([&a[..], b].concat()),
            (Values::Categorical(a), Values::Categorical(b)) => {
                Values::Categorical([&a[..], b].concat())
            }
            _ => unreachable!("the file was read with the kinds of the known columns"),
        };
        Column { name: known.name.clone(), values }.select(&rows)
    });
    Items::new(Some(ids), columns.collect())
}

/// Where no items file vouches for the ids, notes those that look like mistakes.
pub fn doubtful_ids(ids: &[String], what: &str) -> Vec<String> {
    let mut notes = Vec::new();
    let missing: Vec<_> = ids.iter().filter(|id| cell::is_missing_category(id)).collect();
    if !missing.is_empty() {
        notes.push(format!("read as {what}, not as missing values: {}", listed(&missing)));
    }
    let twins = near_twins(ids.iter().map(String::as_str));
    if !twins.is_empty() {
        notes.push(format!("ids are text, so these are different {what}: {}", listed(&twins)));
    }
    notes
}

/// A note on ids that a model without features has not seen.
pub fn unseen_note(unseen: &[String], known: &Items) -> Option<String> {
    let nearest = nearest_id(unseen.first()?, known);
    let hint = crate::data::error::did_you_mean(&nearest);
    let first = shortened(&unseen[0]);
    Some(format!("items that the model has not seen: {}, such as \"{first}\"{hint}", unseen.len()))
}

fn nearest_id(id: &str, items: &Items) -> Option<String> {
    nearest_name(id, items.ids()?.iter().map(String::as_str)).map(shortened)
}

/// `among` says where `items` came from.
pub fn dataset(files: &[ComparisonFile], items: Items, among: &str) -> Result<Dataset, DataError> {
    let users = sorted(distinct(files, |batch| &batch.users));
    limits::check("users", users.len(), limits::ITEMS)?;
    let user_index: HashMap<_, _> = users.iter().map(String::as_str).zip(0..).collect();
    let mut comparisons = Vec::with_capacity(files.iter().map(ComparisonFile::len).sum());
    for ComparisonFile { table, batches, .. } in files {
        for batch in batches {
            let find = |(id, &spot): (&str, _)| {
                items.index_of(id).ok_or_else(|| {
                    let (nearest, among) = (nearest_id(id, &items), among.into());
                    table.fault(spot, Fault::UnknownId { id: shortened(id), nearest, among })
                })
            };
            let ids = batch.items.ids().into_iter().zip(&batch.items.spots);
            let item_of = ids.map(find).collect::<Result<Vec<_>, _>>()?;
            let user_of: Vec<_> = batch.users.ids().iter().map(|id| user_index[id]).collect();
            let comparison = |index| batch.comparison(index, &item_of, &user_of);
            // Most of the cost is the first touch of the memory.
            if linalg::parts_for(batch.len() * size_of::<Comparison>()) > 1 {
                comparisons.par_extend((0..batch.len()).into_par_iter().map(comparison));
            } else {
                comparisons.extend((0..batch.len()).map(comparison));
            }
        }
    }
    Ok(Dataset { items, users, comparisons })
}
