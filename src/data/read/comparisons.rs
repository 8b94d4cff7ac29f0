//! One file of comparisons, in any form.

use std::path::Path;

use super::batch::{Batch, Occurrences};
use super::cell::Marks;
use super::labels::Labels;
use super::pairs::Pairs;
use super::roles::{HeaderFault, Roles};
use super::sets::Sets;
use super::table::Table;
use super::{Fault, Form, Reading};
use crate::data::DataError;
use crate::data::text::shortened;

/// A file whose ids are not yet matched to items.
pub struct ComparisonFile<'a> {
    pub table: Table<'a>,
    pub batches: Vec<Batch>,
    /// The header of its class labels, which must not also be a feature.
    pub label: Option<String>,
}

enum Columns {
    Pairs(Pairs),
    Sets(Sets),
    Labels(Labels),
}

impl Columns {
    fn new(form: Form, roles: &mut Roles) -> Result<Self, HeaderFault> {
        Ok(match form {
            Form::Preferences => Self::Pairs(Pairs::preferences(roles)?),
            Form::Triplets => Self::Pairs(Pairs::triplets(roles)?),
            Form::Quadruplets => Self::Pairs(Pairs::quadruplets(roles)?),
            Form::Rankings | Form::Choices | Form::OddOneOut => Self::Sets(Sets::new(form, roles)?),
            Form::Labels => Self::Labels(Labels::new(roles)?),
        })
    }
}

impl<'a> ComparisonFile<'a> {
    pub fn read(
        reading: &mut Reading,
        form: Form,
        path: &'a Path,
        bytes: &'a [u8],
    ) -> Result<Self, DataError> {
        let Reading { assignments, notes, encoding, .. } = reading;
        let fits = |line: &[String]| Columns::new(form, &mut Roles::new(line, assignments)).is_ok();
        let table = Table::new(path, bytes, encoding, fits)?;
        let mut roles = Roles::new(table.headers(), assignments);
        let columns = Columns::new(form, &mut roles)
            .map_err(|(column, fault)| table.header_fault(column, fault))?;
        notes.extend(table.title_note());
        notes.extend(roles.ignored(&table));
        let used = roles.used;
        assignments.record(&used);

        let (batches, label) = match columns {
            Columns::Pairs(pairs) => (pairs.read(&table)?, None),
            Columns::Sets(sets) => (sets.read(&table)?, None),
            Columns::Labels(labels) => {
                (labels.read(&table)?, Some(table.headers()[labels.label].clone()))
            }
        };
        let file = Self { table, batches, label };
        file.review(notes)?;
        Ok(file)
    }

    pub fn len(&self) -> usize {
        self.batches.iter().map(Batch::len).sum()
    }

    /// Checks what only the whole file shows, and notes the rows that were skipped.
    fn review(&self, notes: &mut Vec<String>) -> Result<(), DataError> {
        let table = &self.table;
        let mut marks = Marks::default();
        let [mut with_itself, mut unanswered] = [Occurrences::default(); 2];
        for batch in &self.batches {
            marks.merge(batch.marks.clone());
            with_itself.merge(batch.with_itself);
            unanswered.merge(batch.unanswered);
        }
        marks.check(table, notes)?;
        if self.len() == 0 {
            let what = match (with_itself.count, unanswered.count) {
                (0, 0) => "comparisons",
                (0, _) => "answered comparisons",
                _ => "comparisons, other than of an item with itself,",
            };
            return Err(table.file_fault(Fault::NoRows { what }));
        }
        for (Occurrences { count, first }, why) in
            [(with_itself, "an item is compared with itself"), (unanswered, "there is no answer")]
        {
            match (count, table.line(first)) {
                (0, _) => {}
                (1, line) => notes.push(table.note(format!("skipped line {line}, where {why}"))),
                (_, line) => notes.push(
                    table.note(format!("skipped {count} rows where {why}, from line {line}")),
                ),
            }
        }
        if let Some(label) = &self.label {
            let (label, count) = (shortened(label), self.len());
            notes.push(table.note(format!("the classes in \"{label}\" gave {count} triplets")));
        }
        Ok(())
    }
}
