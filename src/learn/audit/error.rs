//! Why a model trained elsewhere cannot be audited.

use std::path::PathBuf;

/// The model does not fit the data or the settings, or disagrees with its owner's own figures.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum AuditError {
    #[error("{what}: expected {expected} (one for each {each}), found {found}")]
    Shape { what: &'static str, each: &'static str, expected: usize, found: usize },
    #[error(
        "a model in feature coordinates needs the linear kernel, not {kernel}; give it in the basis, or as an expansion over the items"
    )]
    NotLinear { kernel: String },
    #[error("{items} items are too many for an exact expansion; give the model in the basis")]
    TooManyItems { items: usize },
    #[error("the margin of comparison {number} is {ours} here, but you give {theirs}: {hint}")]
    OtherMargin { number: usize, ours: f64, theirs: f64, hint: &'static str },
    #[error("the {what} is {ours} here, but you give {theirs}: {hint}")]
    OtherValue { what: &'static str, ours: f64, theirs: f64, hint: &'static str },
    #[error("{}: {reason}", path.display())]
    BadFile { path: PathBuf, reason: String },
}
