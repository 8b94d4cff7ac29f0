//! The model file: versioned JSON with a checksum.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::fitted::{Compared, Contents, Users};
use super::{Model, ModelError};
use crate::Result;
use crate::data::write_atomically;

const FORMAT: &str = "representer-model";
const VERSION: u64 = 1;

/// What every version of the file begins with.
#[derive(Deserialize)]
struct Header<'a> {
    format: Cow<'a, str>,
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    format: Cow<'a, str>,
    version: u64,
    checksum: String,
    model: Contents,
}

impl Header<'_> {
    fn check(self) -> Result<(), ModelError> {
        match (self.format.as_ref(), self.version) {
            (FORMAT, VERSION) => Ok(()),
            (FORMAT, found) if found > VERSION => {
                Err(ModelError::NewerVersion { found, supported: VERSION })
            }
            _ => Err(ModelError::NotAModel),
        }
    }
}

/// Compact JSON, and its checksum. A reader serialises again, so layout and key order do not count.
pub(super) fn canonical(contents: &impl Serialize) -> Result<(String, String), ModelError> {
    let text =
        serde_json::to_string(contents).map_err(|source| ModelError::Unsavable { source })?;
    let checksum = format!("{:016x}", xxh3_64(text.as_bytes()));
    Ok((text, checksum))
}

impl Model {
    /// The text of the model's file.
    ///
    /// # Errors
    /// The kernel is a user's own, which no file can hold.
    pub fn to_json(&self) -> Result<String> {
        let (model, checksum) = canonical(&self.contents)?;
        Ok(format!(
            "{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"checksum\":\"{checksum}\",\"model\":{model}}}\n"
        ))
    }

    /// The model in the text of a file.
    ///
    /// # Errors
    /// The text is not a model, or is cut short, edited, or of a newer version.
    pub fn from_json(text: &str) -> Result<Self> {
        Ok(Self::from_bytes(text.as_bytes())?)
    }

    /// Writes the file atomically: a failure leaves any earlier one whole.
    ///
    /// # Errors
    /// As for [`to_json`](Self::to_json), or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_json()?;
        Ok(write_atomically(path, |writer| writer.write_all(text.as_bytes()))?)
    }

    /// Reads a file. The model predicts exactly what the saved one did.
    ///
    /// # Errors
    /// As for [`from_json`](Self::from_json), or the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path)
            .map_err(|source| ModelError::Unreadable { path: path.into(), source })?;
        Self::from_bytes(&bytes).map_err(|source| {
            ModelError::InFile { path: path.into(), source: source.into() }.into()
        })
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let File { format, version, checksum, model } =
            serde_json::from_slice(bytes).map_err(|error| diagnose(bytes, &error))?;
        Header { format, version }.check()?;
        if canonical(&model)?.1 != checksum {
            return Err(ModelError::Checksum);
        }
        let model = Self::new(model, 0.0);
        model.check_shapes().map_err(|reason| ModelError::Damaged { reason })?;
        Ok(model)
    }

    /// Anyone can write a checksum, so all that later code indexes by is checked here.
    fn check_shapes(&self) -> Result<(), String> {
        let require =
            |holds: bool, reason: &str| if holds { Ok(()) } else { Err(reason.to_owned()) };
        let Contents { settings, spectrum, outside, users, added_users, .. } = &self.contents;
        let Compared { items, counts, groups } = &self.contents.compared;
        require(
            items.is_sorted_by(|a, b| a < b)
                && items.last().is_some_and(|&last| last < self.items().len()),
            "the compared items are not increasing indices of items",
        )?;
        require(
            counts.len() == items.len()
                && groups.len() == items.len()
                && groups.iter().all(|&group| group < items.len()),
            "the counts and groups do not match the compared items",
        )?;
        for Users { ids, positions } in [users, added_users] {
            require(
                ids.len() == positions.len()
                    && positions.iter().all(|position| position.len() == spectrum.len()),
                "the users' positions have the wrong shape",
            )?;
        }
        require(
            added_users.ids.is_empty() || !users.ids.is_empty(),
            "users were added to a model that has none",
        )?;
        require(spectrum.iter().all(|&value| value >= 0.0), "the spectrum has a negative value")?;
        settings.penalty.check(users.ids.len()).map_err(|error| error.to_string())?;
        let (base, linear) = (settings.penalty.base, settings.kernel.linear_factor().is_some());
        require(
            if linear {
                outside.weight == base && outside.shift.is_empty()
            } else {
                outside.weight >= base
            },
            "the rule for new items does not go with the kernel and the base",
        )?;
        require(
            outside.shift.is_empty()
                || (outside.shift.len() == spectrum.len() && outside.reach > 0.0),
            "the shift of new items has the wrong shape",
        )?;
        require(
            self.items().has_features() || self.preparation().column_names().is_empty(),
            "the preparation is for features that the items lack",
        )?;
        require(
            self.tuning().is_none_or(|tuning| tuning.chosen < tuning.trials.len()),
            "the chosen trial does not exist",
        )?;
        let probe = || self.evaluate(&self.points()?.select(&[0]));
        probe().map(drop).map_err(|error| error.to_string())
    }
}

/// Why `bytes` did not parse as this version.
fn diagnose(bytes: &[u8], error: &serde_json::Error) -> ModelError {
    let damaged =
        || ModelError::Damaged { reason: crate::data::terminal_safe(&error.to_string()).into() };
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    match serde_json::from_slice::<Header<'_>>(bytes) {
        Ok(header) => header.check().err().unwrap_or_else(damaged),
        Err(header) if header.is_eof() || error.is_eof() => ModelError::Truncated,
        Err(_) if start.contains(FORMAT) => damaged(),
        Err(_) => ModelError::NotAModel,
    }
}
