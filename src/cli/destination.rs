//! The check on an output path, made before any work is spent on it.

use std::path::Path;

use representer::data::check_not_an_input;

use super::exit::Failure;

/// Refuses an output that is one of the `inputs` under any name, or that has no place to go.
pub fn check<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    check_not_an_input(out, inputs)?;
    let refuse = |why| Err(Failure::input(format!("cannot write {}: {why}", out.display())));
    if out.is_dir() {
        return refuse("it is a folder");
    }
    if out.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
        return refuse("its folder does not exist");
    }
    Ok(())
}
