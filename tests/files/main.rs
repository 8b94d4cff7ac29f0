//! Files as people have them, and data that is awkward to fit.

mod awkward;
mod forms;
mod invariance;
mod items;
mod messages;
mod preparation;
mod published;
mod safety;
mod spellings;
mod support;
