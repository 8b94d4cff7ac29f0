//! Items, comparisons, and the files that hold them.

mod column;
mod comparison;
mod dataset;
mod error;
mod items;
pub mod limits;
mod output;
mod preparation;
pub mod synthetic;
mod text;

pub use column::{Column, Values};
pub use comparison::{Comparison, Relation};
pub use dataset::Dataset;
pub use error::DataError;
pub use items::Items;
pub use output::{check_not_an_input, write_atomically};
pub use preparation::{Feature, Preparation, Scale};
pub use text::{nearest_name, spreadsheet_safe, terminal_safe};
