//! The one optimisation problem, its objective, and the certificate that bounds its optimum.
//!
//! ```text
//! minimise  Σ wᵢ ℓ(tᵢ) + γ tr A + (η/2) ‖A‖²_F + λ Σₖ ‖uₖ‖²_A    over A ⪰ 0 and u₁ … u_K
//! ```
//!
//! The weights sum to one, and the margin `tᵢ` is the squared distance of comparison `i`'s far
//! pair less that of its near pair. Items and users are both *nodes*: the items come first.

mod certificate;
mod circulation;
mod comparison_set;
mod dual;
mod error;
mod factor;
mod free_score;
mod loss;
mod objective;
mod penalty;

pub use certificate::{Certificate, certify, lower_bound};
pub use comparison_set::{ComparisonSet, Row};
pub(crate) use dual::Dual;
pub use error::ProblemError;
pub use factor::Factor;
pub use free_score::FreeScores;
pub use loss::Loss;
pub use objective::Problem;
pub(crate) use objective::margins_of;
pub use penalty::Penalty;
