//! Whether a column of an items file holds numbers or categories.

use super::Fault;
use super::cell::{self, Marks};
use super::table::{Row, Spot, Table};
use crate::data::text::shortened;
use crate::data::{DataError, limits};

/// What a column is known to hold before it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unknown,
    Numeric,
    Categorical,
}

/// A column read as numbers, with a count of the cells that were not.
#[derive(Default)]
pub struct Tally {
    pub values: Vec<f64>,
    pub marks: Marks,
    numbers: usize,
    truths: usize,
    texts: usize,
    /// Those texts that look like `$5` or `1,234.5`.
    dressed: usize,
    first_text: Option<(Spot, String)>,
    out_of_range: Option<(Spot, String)>,
}

impl Tally {
    pub fn with_capacity(rows: usize) -> Self {
        Self { values: Vec::with_capacity(rows), ..Self::default() }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &Row, column: usize) {
        let value = match self.marks.read(row, column) {
            Some(number) if number.abs() <= limits::MAGNITUDE => {
                self.numbers += 1;
                number
            }
            number => self.add_other(row, column, number.is_some()),
        };
        self.values.push(value);
    }

    fn add_other(&mut self, row: &Row, column: usize, out_of_range: bool) -> f64 {
        let cell = row.cell(column);
        let example = || (row.spot(column), shortened(cell));
        if out_of_range {
            self.out_of_range.get_or_insert_with(example);
        } else if let Some(truth) = cell::truth_word(cell) {
            self.truths += 1;
            return f64::from(truth);
        } else if !cell::is_missing(cell) {
            self.texts += 1;
            self.dressed += usize::from(cell::is_dressed_number(cell));
            self.first_text.get_or_insert_with(example);
        }
        f64::NAN
    }

    pub fn merge(&mut self, later: Self) {
        self.values.extend(later.values);
        self.marks.merge(later.marks);
        self.numbers += later.numbers;
        self.truths += later.truths;
        self.texts += later.texts;
        self.dressed += later.dressed;
        self.first_text = self.first_text.take().or(later.first_text);
        self.out_of_range = self.out_of_range.take().or(later.out_of_range);
    }

    pub fn is_blank(&self) -> bool {
        self.numbers + self.truths + self.texts == 0 && self.out_of_range.is_none()
    }

    /// Whether the column is numeric. It is, mistakes and all, if half its values look so.
    pub fn is_numeric(&self, kind: Kind, table: &Table) -> Result<bool, DataError> {
        let like_numbers = self.numbers + self.dressed;
        let numeric = match kind {
            Kind::Unknown => {
                self.texts == 0 || like_numbers >= self.texts - self.dressed + self.truths
            }
            known => known == Kind::Numeric,
        };
        match (self.first_text.clone(), self.out_of_range.clone()) {
            _ if !numeric => Ok(false),
            (Some((spot, value)), _)
                if kind == Kind::Numeric || cell::is_dressed_number(&value) =>
            {
                Err(table.fault(spot, Fault::NotANumber { value }))
            }
            (Some((spot, value)), _) => Err(table.fault(spot, Fault::Mistyped { value })),
            (_, Some((spot, value))) => Err(table.fault(spot, Fault::OutOfRange { value })),
            (None, None) => Ok(true),
        }
    }
}

/// Whether text is too varied to be categories: names, addresses, descriptions.
pub fn is_free_text(values: &[Option<String>]) -> bool {
    const FEW_CATEGORIES: usize = 20;
    let present = values.iter().flatten().count();
    let distinct = values.iter().flatten().collect::<foldhash::HashSet<_>>().len();
    distinct == values.len() && distinct > 2 || distinct > FEW_CATEGORIES && 2 * distinct > present
}
