//! One feature of every item, as it was given.

use serde::{Deserialize, Serialize};

use super::{DataError, limits};

/// A named feature, before any filling or scaling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The header, by which new items are matched to a model.
    pub name: String,
    /// A value for each item.
    pub values: Values,
}

/// The values of a [`Column`].
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Values {
    /// Numbers, with NaN where one is missing.
    Numeric(#[serde(with = "packed")] Vec<f64>),
    /// Names of categories, with `None` where one is missing.
    Categorical(Vec<Option<String>>),
}

impl Column {
    /// Numbers, with NaN where one is missing.
    pub fn numeric(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values: Values::Numeric(values) }
    }

    /// Names of categories, with `None` where one is missing.
    pub fn categorical(name: impl Into<String>, values: Vec<Option<String>>) -> Self {
        Self { name: name.into(), values: Values::Categorical(values) }
    }

    pub(super) fn check(&self, items: usize) -> Result<(), DataError> {
        if self.values.len() != items {
            let what = format!("the column {:?}", self.name);
            return Err(DataError::Length { what, expected: items, found: self.values.len() });
        }
        if let Values::Numeric(values) = &self.values
            && let Some(item) = values.iter().position(|value| value.abs() > limits::MAGNITUDE)
        {
            let column = self.name.clone();
            return Err(DataError::NotFinite { column, item, value: values[item] });
        }
        Ok(())
    }

    pub(crate) fn select(&self, items: &[usize]) -> Self {
        let name = &self.name;
        match &self.values {
            Values::Numeric(all) => Self::numeric(name, items.iter().map(|&i| all[i]).collect()),
            Values::Categorical(all) => {
                Self::categorical(name, items.iter().map(|&i| all[i].clone()).collect())
            }
        }
    }
}

impl Values {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numeric(values) => values.len(),
            Self::Categorical(values) => values.len(),
        }
    }

    /// Whether `item` has no value.
    pub fn is_missing(&self, item: usize) -> bool {
        match self {
            Self::Numeric(values) => values.get(item).is_none_or(|value| value.is_nan()),
            Self::Categorical(values) => values.get(item).is_none_or(Option::is_none),
        }
    }

    /// Whether `item` here and `other_item` of `other` have the same value, or both have none.
    pub(super) fn agree(&self, item: usize, other: &Self, other_item: usize) -> bool {
        let equal = match (self, other) {
            (Self::Numeric(a), Self::Numeric(b)) => a[item] == b[other_item],
            (Self::Categorical(a), Self::Categorical(b)) => a[item] == b[other_item],
            _ => false,
        };
        equal || self.is_missing(item) && other.is_missing(other_item)
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && (0..self.len()).all(|item| self.agree(item, other, item))
    }
}

/// Numbers as base64 of their little-endian bytes: exact, quick, and able to hold NaN.
mod packed {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<[u8; 8]> = values.iter().map(|value| value.to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes.as_flattened()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
        let text = String::deserialize(deserializer)?;
        match BASE64_STANDARD.decode(text).map_err(D::Error::custom)?.as_chunks() {
            (values, []) => Ok(values.iter().copied().map(f64::from_le_bytes).collect()),
            _ => Err(D::Error::custom("a column of numbers is cut short")),
        }
    }
}
