//! Writing a file so that nothing is lost.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::DataError;

/// Writes a temporary file beside `path` and renames it, so that a run that fails or is killed
/// leaves an earlier file whole. A device or a pipe, such as `/dev/stdout`, is written directly.
///
/// # Errors
/// [`DataError::Write`], with the error of `write` or of the file system.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), DataError> {
    let path = path.as_ref();
    replace(path, write).map_err(|cause| DataError::Write { path: path.into(), cause })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &fs::File| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write(&mut writer)?;
        writer.flush()
    };
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(&fs::OpenOptions::new().write(true).open(path)?);
    }
    // A link keeps pointing at the file.
    let target = if earlier.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    let temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(earlier) = earlier {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    fill(temporary.as_file())?;
    temporary.persist(&target)?;
    Ok(())
}

/// Checks that writing `output` would replace none of `inputs`, under whatever name.
///
/// # Errors
/// [`DataError::OutputIsInput`].
pub fn check_not_an_input(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), DataError> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let mut inputs = inputs.into_iter().filter_map(|input| input.as_ref().canonicalize().ok());
    if target.is_file() && inputs.any(|input| input == target) {
        return Err(DataError::OutputIsInput { path: output.into() });
    }
    Ok(())
}
