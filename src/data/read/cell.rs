//! The spellings of numbers, truth values and missing values.

use super::Fault;
use super::table::{Row, Spot, Table};
use crate::data::text::{shortened, without_apostrophe};
use crate::data::{DataError, limits};

/// A cell without its padding, and without quotes that the padding hid from the CSV reader.
#[inline(always)]
pub fn clean(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'('..=b'~', .., b'!'..=b'~'] | [b'('..=b'~'] => cell,
        _ => clean_slowly(cell),
    }
}

fn clean_slowly(cell: &str) -> &str {
    let bare = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let unquoted = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    without_apostrophe(unquoted.filter(|_| cell.starts_with(' ')).map_or(bare, str::trim))
}

pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell stands for no number.
pub fn is_missing(cell: &str) -> bool {
    is_missing_category(cell) || is_one_of(cell, &["none", "-", "--", "–", "—"])
}

/// Whether a cell stands for no category. "None" and "-" may well be categories.
pub fn is_missing_category(cell: &str) -> bool {
    const WORDS: [&str; 12] =
        ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing", "\\N", "?", "."];
    is_one_of(cell, &WORDS)
}

/// A word for true or false. Single letters are left out, since they also name categories.
pub fn truth_word(cell: &str) -> Option<bool> {
    let is_true = is_one_of(cell, &["true", "yes"]);
    (is_true || is_one_of(cell, &["false", "no"])).then_some(is_true)
}

/// A cell of a column that can only be true or false. A missing value is false.
pub fn truth(row: &Row, column: usize) -> Result<bool, DataError> {
    match row.cell(column) {
        "0" => Ok(false),
        "1" => Ok(true),
        cell if is_one_of(cell, &["1.0", "1,0", "t", "y", "x", "tie"]) => Ok(true),
        cell if is_one_of(cell, &["0.0", "0,0", "f", "n"]) || is_missing(cell) => Ok(false),
        cell => truth_word(cell)
            .ok_or_else(|| row.fault(column, Fault::NotTrueOrFalse { value: shortened(cell) })),
    }
}

/// A number with a decimal point or comma. It may be infinite, but is not NaN.
#[inline]
pub fn number(cell: &str) -> Option<f64> {
    let respelled = || {
        let foreign = cell.contains([',', '−']);
        foreign.then(|| cell.replace(',', ".").replace('−', "-").parse().ok())?
    };
    cell.parse().ok().or_else(respelled).filter(|value: &f64| !value.is_nan())
}

/// Whether text is an amount with a currency, a percent sign or grouped digits.
pub fn is_dressed_number(cell: &str) -> bool {
    let dress = |c: char| c.is_whitespace() || ".,'’%$€£¥()".contains(c);
    let unsigned = cell.trim_start_matches(|c| dress(c) || "+-−".contains(c));
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| c.is_ascii_digit() || dress(c))
}

/// The decimal marks met among some numbers, with the first cell to show each.
#[derive(Default, Clone)]
pub struct Marks {
    point: Option<(Spot, String)>,
    comma: Option<(Spot, String)>,
    /// Some mark cannot be a thousands separator.
    decimal: bool,
}

impl Marks {
    /// The number in a cell, if it holds one.
    #[inline]
    pub fn read(&mut self, row: &Row, column: usize) -> Option<f64> {
        let cell = row.cell(column);
        if self.decimal
            && self.point.is_some()
            && let Ok(value) = cell.parse::<f64>()
        {
            return (!value.is_nan()).then_some(value);
        }
        let value = number(cell)?;
        if let Some(at) = cell.bytes().position(|byte| byte == b'.' || byte == b',') {
            let first = if cell.as_bytes()[at] == b'.' { &mut self.point } else { &mut self.comma };
            first.get_or_insert_with(|| (row.spot(column), shortened(cell)));
            let (whole, fraction) = (cell[..at].trim_start_matches(['+', '-']), &cell[at + 1..]);
            let grouped = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
            self.decimal |= !grouped || fraction.len() != 3;
        }
        Some(value)
    }

    /// The number in a cell that must hold one.
    pub fn require(&mut self, row: &Row, column: usize) -> Result<f64, DataError> {
        let value = || shortened(row.cell(column));
        let fault = match self.read(row, column) {
            Some(number) if number.abs() <= limits::MAGNITUDE => return Ok(number),
            Some(_) => Fault::OutOfRange { value: value() },
            None if row.cell(column).is_empty() => Fault::EmptyCell,
            None => Fault::NotANumber { value: value() },
        };
        Err(row.fault(column, fault))
    }

    pub fn merge(&mut self, later: Self) {
        self.point = self.point.take().or(later.point);
        self.comma = self.comma.take().or(later.comma);
        self.decimal |= later.decimal;
    }

    /// Refuses numbers in which a mark may separate thousands.
    pub fn check(self, table: &Table, notes: &mut Vec<String>) -> Result<(), DataError> {
        // Spreadsheets write semicolons where the comma is the decimal mark.
        let comma_expected = table.delimiter() == b';';
        match (self.point, self.comma) {
            (Some((point, other)), Some((comma, value))) => {
                let line = table.line(point.offset);
                Err(table.fault(comma, Fault::MixedMarks { value, other, line }))
            }
            (None, Some((comma, value))) if !self.decimal && !comma_expected => {
                Err(table.fault(comma, Fault::AmbiguousComma { value }))
            }
            (Some((point, value)), None) if !self.decimal && comma_expected => {
                let place = table.place(point);
                notes.push(format!("{place}: the point in {value} is read as a decimal point"));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
