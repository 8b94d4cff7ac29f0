//! The fitted model: what it predicts, its file, and the check of its proof.
//!
//! Write `z` for an item's coordinates in the span of the compared items, `x⊥` for the rest of its
//! feature vector, and `A = L Lᵀ`. Then
//!
//! ```text
//! d²(x, y) = ‖Lᵀ(z_x − z_y)‖² + ρ ‖z_x − z_y‖² + c ‖x⊥ − y⊥‖²
//! ```
//!
//! The data decide `L`. They say nothing about `c`, which is set so that an item unlike all others
//! is middling. Where that item would be too far off even with `c = ρ`, its position is shifted too.

mod compacted;
mod error;
mod export;
mod file;
mod fitted;
mod new_user;
pub(crate) mod outside;
mod placement;
mod posed;
mod predict;
mod proof;
mod ranking;
mod recognise;
mod settings;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use compacted::{Compacted, check_dataset};
pub use error::ModelError;
pub use export::LinearMap;
pub use fitted::Model;
pub use posed::Posed;
pub(crate) use posed::points_of;
pub use predict::Score;
pub(crate) use predict::credit;
pub use ranking::Ranked;
pub use settings::{HeldOut, Settings, Trial, Tuning};
pub use verify::Verification;
