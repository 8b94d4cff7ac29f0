//! Rows as CSV, or as a JSON list of objects.

use std::borrow::Cow;
use std::io::{self, Write};

use representer::data::{spreadsheet_safe, terminal_safe};
use serde::{Serialize, Serializer};

/// One cell of a row.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Count(usize),
    Flag(bool),
    Empty,
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }
}

/// Writes CSV with every digit of each number, no live formulas and no control codes.
pub fn write_csv<'a>(
    out: &mut dyn Write,
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    let mut write_row = |mut row: Vec<Cell>| {
        for cell in &mut row {
            if let Cell::Text(text) = cell {
                *text = spreadsheet_safe(&terminal_safe(text)).into_owned().into();
            }
        }
        // The conversion that `csv` offers hides the kind of error, by which a closed pipe is known.
        csv.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    };
    write_row(header.iter().map(|name| Cell::text(name.as_ref())).collect())?;
    rows.into_iter().try_for_each(write_row)?;
    csv.flush()
}

/// A row that serialises as an object.
pub struct Record<'a, Name> {
    pub header: &'a [Name],
    pub cells: Vec<Cell<'a>>,
}

impl<Name: AsRef<str>> Serialize for Record<'_, Name> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.header.iter().map(Name::as_ref).zip(&self.cells))
    }
}
