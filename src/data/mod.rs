//! Items, comparisons, and the files that hold them.

mod comparison;

pub use comparison::{Comparison, Relation};
