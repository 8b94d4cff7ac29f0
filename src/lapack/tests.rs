//! Each routine against its specification.
