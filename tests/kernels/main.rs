//! Kernels, bases, and the classical representer theorems built on them.

mod bases;
mod classical;
mod matrices;
mod support;
mod text;
