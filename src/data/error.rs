//! What can be wrong with items, comparisons, or a file of them.

use std::path::PathBuf;

use super::{Fault, Place};

/// Data cannot be read, prepared or written. Indices count from zero, lines from one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum DataError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{place}: {fault}")]
    File { place: Box<Place>, fault: Fault },
    #[error("{label:?} is not an encoding; try windows-1252, utf-16le, shift_jis or gbk")]
    UnknownEncoding { label: String },
    #[error("{role:?} is not a role of a column; the roles are {roles}")]
    UnknownRole { role: String, roles: String },
    #[error(
        "--column {role}={header} fits none of the files: none takes that role and has that header"
    )]
    UnusedColumn { role: String, header: String },
    #[error("there is no items file; name one with --items")]
    NoItemsFile,
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{} is also an input; choose another name for the output", path.display())]
    OutputIsInput { path: PathBuf },
    #[error("{count} {what} are past the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("{what} has {found} values, but there are {expected} items")]
    Length { what: String, expected: usize, found: usize },
    #[error("the id {id:?} is given to more than one item")]
    RepeatedId { id: String },
    #[error("more than one column is called {name:?}")]
    RepeatedColumn { name: String },
    #[error("feature {column:?} of item {item} is {value:e}; it must be a number within ±1e150")]
    NotFinite { column: String, item: usize, value: f64 },
    #[error("there is no item {index}: there are only {count}")]
    NoSuchItem { index: usize, count: usize },
    #[error("the items lack the column {name:?}, which the model uses{}", did_you_mean(nearest))]
    MissingFeature { name: String, nearest: Option<String> },
    #[error("the items have {found} features, but the model was fitted on {expected}")]
    Width { expected: usize, found: usize },
    #[error("the column {name:?} held {expected} when the model was fitted, but does not here")]
    KindChanged { name: String, expected: &'static str },
    #[error("the stored {what} is damaged")]
    Damaged { what: &'static str },
}

pub(super) fn did_you_mean(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!(" (did you mean {name:?}?)"))
}
