//! The eight BLAS and LAPACK routines that Clarabel's semidefinite cone calls, on faer.
//!
//! The symbols are global, so other code in the same program may reach them too. Each therefore
//! follows its reference specification: every flag in either case, leading dimensions, workspace
//! queries and `info`. Where the reference would print and stop on a bad argument, these return
//! with the outputs untouched.
//!
//! # Safety
//! Every routine has the reference's contract: scalars point to live values, each array has the
//! extent that its dimensions give it, and no output overlaps another argument.

#![allow(unsafe_code, reason = "the routines take raw pointers from foreign callers")]
#![allow(clippy::too_many_arguments, reason = "the signatures are LAPACK's")]

mod arguments;
mod cholesky;
mod eigen;
mod products;
mod singular;
#[cfg(test)]
mod tests;
