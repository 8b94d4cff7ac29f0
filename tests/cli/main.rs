//! The `representer` program, run as a user runs it, on small synthetic files.

#![cfg(feature = "cli")]

mod support;

mod demo;
mod fit;
mod results;
mod safety;
mod using_a_model;
mod verify;
