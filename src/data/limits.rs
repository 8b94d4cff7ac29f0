//! Sizes past which data is refused, before memory is set aside for it.

use super::DataError;

/// Items in one table, and users in one data set.
pub const ITEMS: usize = 5_000_000;
/// Comparisons in one data set, after rankings and the other forms are written out.
pub const COMPARISONS: usize = 20_000_000;
/// Columns in a file, and features once each category has its own.
pub const FEATURES: usize = 100_000;
/// Items times features.
pub const CELLS: usize = 100_000_000;
/// Items times columns of text, in a file.
pub const TEXT_CELLS: usize = 20_000_000;
/// The size of one file.
pub const FILE_BYTES: usize = 1 << 30;
/// The size of one row of a file.
pub const ROW_BYTES: usize = 1 << 24;
/// The magnitude of a feature or a weight, so that its square is finite.
pub const MAGNITUDE: f64 = 1e150;

pub(super) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), DataError> {
    if count > limit { Err(DataError::TooMany { what, count, limit }) } else { Ok(()) }
}

pub(super) fn check_table(items: usize, features: usize) -> Result<(), DataError> {
    check("items", items, ITEMS)?;
    check("features", features, FEATURES)?;
    check("feature values (items times features)", items.saturating_mul(features), CELLS)
}
