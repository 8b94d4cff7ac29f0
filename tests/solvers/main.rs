//! The solvers against each other, against known optima and against the certificate.

mod agreement;
mod alternating;
mod bounds;
mod cases;
mod clarabel;
mod tampering;
