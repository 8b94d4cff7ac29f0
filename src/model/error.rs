//! Why a model cannot answer, be read, or be verified.

use std::path::PathBuf;

use crate::problem::Loss;

/// A question that a model cannot answer, a bad model file, or a failed verification.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ModelError {
    #[error(
        "the kernel {kernel} needs features, and the items have none; give features, or use the identity kernel"
    )]
    NoFeatures { kernel: String },
    #[error("the model has not seen the item {id:?}, and needs its features to place it")]
    NeedsFeatures { id: String },
    #[error("the item {id:?} has no row in the model's precomputed Gram matrix")]
    NotInGram { id: String },
    #[error("two users are named {name:?}")]
    RepeatedUser { name: String },
    #[error(
        "the model was fitted without preferences, so it has no ideal point and no ranking; it gives distances and an embedding"
    )]
    NoIdealPoint,
    #[error("only the logistic loss gives probabilities; a model with the {loss} loss has margins")]
    NoProbabilities { loss: Loss },
    #[error("a new user is fitted from preferences, and comparison {comparison} is not one")]
    NotAPreference { comparison: usize },
    #[error("the user {id:?} was added after the fit, so the fitted comparisons give no intervals")]
    AddedUser { id: String },
    #[error("the item {id:?} is so far away that its distances overflow")]
    TooFar { id: String },
    #[error("{what} would hold {rows} × {columns} numbers, past the limit of {limit}")]
    TooLarge { what: &'static str, rows: usize, columns: usize, limit: usize },
    #[error(
        "the kernel {kernel} is not linear in the features, so no matrix W gives its metric; put the coordinates from `embed` in the index, or fit again with the linear kernel"
    )]
    NotLinear { kernel: String },
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{}: {source}", path.display())]
    InFile { path: PathBuf, source: Box<ModelError> },
    #[error("the model cannot be saved: {source}")]
    Unsavable { source: serde_json::Error },
    #[error("this is not a representer model file")]
    NotAModel,
    #[error("the model file is cut short")]
    Truncated,
    #[error(
        "the model file has version {found}, and this release reads version {supported}; upgrade representer"
    )]
    NewerVersion { found: u64, supported: u64 },
    #[error("the model file does not match its checksum: it was edited or damaged")]
    Checksum,
    #[error("the model file is damaged: {reason}")]
    Damaged { reason: String },
    #[error("this is not the data that the model was fitted to: {reason}")]
    OtherData { reason: String },
    #[error("verification failed: {reason}")]
    Refuted { reason: String },
}

impl ModelError {
    /// Refuses a dense result of more than 8 GiB.
    pub(crate) fn check_room(what: &'static str, rows: usize, columns: usize) -> Result<(), Self> {
        const LIMIT: usize = 1 << 30;
        if rows.saturating_mul(columns) > LIMIT {
            return Err(Self::TooLarge { what, rows, columns, limit: LIMIT });
        }
        Ok(())
    }
}
