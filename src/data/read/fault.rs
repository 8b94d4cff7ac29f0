//! What can be wrong at one place in a file.

use std::fmt;
use std::path::PathBuf;

use crate::data::error::did_you_mean;
use crate::data::terminal_safe;

/// A file and, where they apply, a line and a column of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from one.
    pub line: Option<usize>,
    /// The column's header, or its number if it has none.
    pub column: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", terminal_safe(&self.path.to_string_lossy()))?;
        self.line.iter().try_for_each(|line| write!(f, ", line {line}"))?;
        self.column.iter().try_for_each(|column| write!(f, ", column {column}"))
    }
}

const BOTH_SIDES: &str = ". If rows list both sides and then the winner, use --column first=HEADER --column second=HEADER";

/// Why a file cannot be read, and the remedy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Fault {
    #[error(
        "this is not {encoding} text; save it as CSV in UTF-8, or name its encoding, as in --encoding windows-1252"
    )]
    Encoding { encoding: &'static str },
    #[error("{what} are past the limit of {limit}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("the file is empty")]
    Empty,
    #[error("there are no {what} below the header")]
    NoRows { what: &'static str },
    #[error("this line holds numbers, not headers; add a line that names the columns")]
    NoHeader,
    #[error(
        "a quotation mark opens a cell and is not closed; close it, or write it twice inside quotes"
    )]
    OpenQuote,
    #[error(
        "the row has {found} cells, but the header has {expected}; give it one for each column, and quote any that contains {delimiter:?}"
    )]
    Ragged { expected: usize, found: usize, delimiter: char },
    #[error(
        "no column is called {name:?}; the headers are {headers}. Name the right one with --column {role}=HEADER{}",
        if matches!(*role, "loser" | "far") { BOTH_SIDES } else { "" }
    )]
    MissingRole { role: &'static str, name: String, headers: String },
    #[error(
        "no columns are called {stem}1, {stem}2 and so on; the headers are {headers}. Name each with --column {stem}=HEADER"
    )]
    MissingSeries { stem: &'static str, headers: String },
    #[error("no column is called {name:?}{}, but {wanted_by}", did_you_mean(nearest))]
    MissingColumn { name: String, nearest: Option<String>, wanted_by: &'static str },
    #[error("more than one column has this header; rename one")]
    RepeatedHeader,
    #[error("this column is given two roles, {first} and {second}; check --column")]
    TwoRoles { first: &'static str, second: &'static str },
    #[error("{count} of the {rows} rows, from this one, compare an item with itself{BOTH_SIDES}")]
    OftenWithItself { count: usize, rows: usize },
    #[error("the cell is empty; fill it in, or remove the row")]
    EmptyCell,
    #[error("{value:?} is not a number; correct it, with no unit and no thousands separator")]
    NotANumber { value: String },
    #[error(
        "{value:?} is not a number, but others in the column are; correct it, leave the column out with --drop, or read it as categories with --column category=HEADER"
    )]
    Mistyped { value: String },
    #[error("{value:?} is out of range; a number is finite and within ±1e150")]
    OutOfRange { value: String },
    #[error(
        "the comma in {value:?} may mark decimals or thousands; write numbers with a decimal point and no thousands separator"
    )]
    AmbiguousComma { value: String },
    #[error(
        "{value:?} and {other:?} on line {line} differ in their decimal mark; use one mark, and no thousands separator"
    )]
    MixedMarks { value: String, other: String, line: usize },
    #[error("the weight {value:?} is negative; to reverse a comparison, swap its sides")]
    NegativeWeight { value: String },
    #[error("{value:?} is neither true nor false; write 1 or 0")]
    NotTrueOrFalse { value: String },
    #[error(
        "{value:?} is neither {first:?} nor {second:?}; write one of them, or first, second or tie"
    )]
    NeitherSide { value: String, first: String, second: String },
    #[error(
        "{value:?} is the id of one side and a word for the other; write ids throughout, or first and second"
    )]
    SideOrId { value: String },
    #[error("the id {id:?} is not among {among}{}", did_you_mean(nearest))]
    UnknownId { id: String, nearest: Option<String>, among: String },
    #[error("the id {id:?} is also on line {line}, with another value here; remove or rename one")]
    Conflict { id: String, line: usize },
    #[error(
        "both this column and the row numbers before it match the compared ids; choose with --column id=HEADER, or remove the row numbers"
    )]
    AmbiguousIds,
    #[error("no column holds ids; add one, or name it with --column id=HEADER")]
    NoIds,
    #[error(
        "{id:?} is listed twice in one ranking or set; remove one, or tell the sets apart with --column set=HEADER"
    )]
    ListedTwice { id: String },
    #[error("{id:?} is not among the options of its row")]
    NotOnOffer { id: String },
    #[error("an odd one out needs at least two other items")]
    SetTooSmall,
    #[error("the rows of one ranking or set differ in weight; give them all the same")]
    WeightsDiffer,
    #[error("labels say nothing unless there are two classes, and one has two items")]
    TooFewClasses,
}
