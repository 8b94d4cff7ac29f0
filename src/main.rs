//! The `representer` program.

fn main() {}
