//! The results of Morteza (AISTATS 2025), each under its number, with a wrong version that the
//! same check must reject. `docs/mathematics.md` has the index.

mod certificate;
mod corrections;
mod exact_identities;
mod gram_forms;
mod inner_products;
mod optima;
mod orthonormal_bases;
mod projection;
mod refusals;
mod support;
