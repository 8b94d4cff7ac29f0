//! Files that give each item a class.

use super::batch::{Batch, id_order};
use super::roles::{HeaderFault, Roles};
use super::table::Table;
use super::{Fault, cell};
use crate::data::text::shortened;
use crate::data::{DataError, forms};

/// The columns of such a file.
pub struct Labels {
    item: usize,
    pub label: usize,
}

impl Labels {
    pub fn new(roles: &mut Roles) -> Result<Self, HeaderFault> {
        let item =
            if roles.is_assigned("id") && !roles.is_assigned("item") { "id" } else { "item" };
        Ok(Self { item: roles.required(item)?, label: roles.required("label")? })
    }

    pub fn read(&self, table: &Table) -> Result<Vec<Batch>, DataError> {
        let mut batch = Batch::default();
        let mut labels = Vec::<(usize, String)>::new();
        table.each_row(|row| {
            let label = row.cell(self.label);
            if cell::is_missing_category(label) {
                batch.unanswered.add(row.offset);
                return Ok(());
            }
            let item = batch.items.number(row, self.item)?;
            match labels.get(item) {
                None => labels.push((item, label.into())),
                Some((_, earlier)) if earlier == label => {}
                Some(_) => {
                    let id = shortened(row.cell(self.item));
                    let line = table.line(batch.items.spots[item].offset);
                    return Err(row.fault(self.label, Fault::Conflict { id, line }));
                }
            }
            Ok(())
        })?;
        // The sample must not depend on the order of the rows.
        let ids = batch.items.ids();
        labels.sort_by_cached_key(|&(item, _)| id_order(ids[item]));
        let per_item = forms::triplets_per_item(labels.len());
        let triplets = forms::class_labels(&labels, per_item, 0)?;
        if triplets.is_empty() {
            return Err(table.file_fault(Fault::TooFewClasses));
        }
        triplets.into_iter().for_each(|triplet| batch.push(0, triplet));
        Ok(vec![batch])
    }
}
