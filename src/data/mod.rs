//! Items, comparisons, and the files that hold them.

mod column;
mod comparison;
mod dataset;
mod error;
pub mod forms;
mod items;
pub mod limits;
mod output;
mod preparation;
mod read;
pub mod synthetic;
mod text;

pub use column::{Column, Values};
pub use comparison::{Comparison, Relation};
pub use dataset::Dataset;
pub use error::DataError;
pub use items::Items;
pub use output::{check_not_an_input, write_atomically};
pub use preparation::{Feature, Preparation, Scale};
pub use read::{EVERYONE, Fault, Form, Loaded, Place, Sources};
pub use text::{nearest_name, spreadsheet_safe, terminal_safe};
