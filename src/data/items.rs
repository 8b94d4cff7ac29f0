//! The things that are compared.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::text::{HeaderIndex, nearest_name};
use super::{Column, DataError, limits};
use crate::linalg;

/// Items with optional ids and raw features. Cloning is cheap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Items {
    count: usize,
    ids: Option<Arc<Vec<String>>>,
    columns: Arc<Vec<Column>>,
    /// The columns came without headers, so they are matched by position.
    positional: bool,
    #[serde(skip)]
    index: Arc<HashMap<String, usize>>,
}

#[derive(Deserialize)]
struct Stored {
    count: usize,
    ids: Option<Vec<String>>,
    columns: Vec<Column>,
    positional: bool,
}

impl TryFrom<Stored> for Items {
    type Error = DataError;

    fn try_from(Stored { count, ids, columns, positional }: Stored) -> Result<Self, DataError> {
        limits::check_table(count, columns.len())?;
        let mut names = HashSet::default();
        for column in &columns {
            column.check(count)?;
            if !names.insert(&column.name) {
                return Err(DataError::RepeatedColumn { name: column.name.clone() });
            }
        }
        let items = Self { columns: columns.into(), positional, ..Self::anonymous(count) };
        match ids {
            Some(ids) => items.with_ids(ids),
            None => Ok(items),
        }
    }
}

impl Items {
    /// Items from named columns.
    ///
    /// # Errors
    /// If lengths differ, an id or a header is repeated, a number is infinite, or a
    /// [limit](limits) is passed.
    pub fn new(ids: Option<Vec<String>>, columns: Vec<Column>) -> Result<Self, DataError> {
        let first_length = columns.first().map_or(0, |column| column.values.len());
        let count = ids.as_ref().map_or(first_length, Vec::len);
        Stored { count, ids, columns, positional: false }.try_into()
    }

    /// An item for each row. The features are called `x0`, `x1`, …, and matched by position.
    ///
    /// # Errors
    /// If an entry is not finite. For missing values, use [`Column::numeric`].
    pub fn from_matrix(features: &DMatrix<f64>) -> Result<Self, DataError> {
        limits::check_table(features.nrows(), features.ncols())?;
        let refused = |value: &f64| value.is_nan() || value.abs() > limits::MAGNITUDE;
        if let Some(index) = features.as_slice().iter().position(refused) {
            let (item, j) = features.vector_to_matrix_index(index);
            let column = format!("x{j}");
            return Err(DataError::NotFinite { column, item, value: features[index] });
        }
        Ok(Self::from_finite(features))
    }

    pub(super) fn from_finite(features: &DMatrix<f64>) -> Self {
        let columns = (0..features.ncols())
            .map(|j| Column::numeric(format!("x{j}"), linalg::column(features, j).to_vec()));
        let columns = Arc::new(columns.collect());
        Self { columns, positional: true, ..Self::anonymous(features.nrows()) }
    }

    /// Items without features.
    ///
    /// # Errors
    /// If an id is repeated.
    pub fn from_ids(ids: Vec<String>) -> Result<Self, DataError> {
        Self::new(Some(ids), Vec::new())
    }

    /// `count` items with neither ids nor features.
    pub fn anonymous(count: usize) -> Self {
        Self { count, ids: None, columns: Arc::default(), positional: false, index: Arc::default() }
    }

    /// The same items under these ids.
    ///
    /// # Errors
    /// Unless there is one distinct id for each item.
    pub fn with_ids(self, ids: Vec<String>) -> Result<Self, DataError> {
        if ids.len() != self.count {
            let what = "the list of ids".into();
            return Err(DataError::Length { what, expected: self.count, found: ids.len() });
        }
        let index = index_of_each(&ids);
        if index.len() < ids.len()
            && let Some((_, id)) = ids.iter().enumerate().find(|&(i, id)| index[id] != i)
        {
            return Err(DataError::RepeatedId { id: id.clone() });
        }
        Ok(Self { ids: Some(ids.into()), index: index.into(), ..self })
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The ids, if the items have any.
    pub fn ids(&self) -> Option<&[String]> {
        self.ids.as_deref().map(Vec::as_slice)
    }

    /// The id of an item, or its index if it has none.
    pub fn id(&self, item: usize) -> Cow<'_, str> {
        self.ids().and_then(|ids| ids.get(item)).map_or_else(|| item.to_string().into(), Cow::from)
    }

    /// The item whose [`id`](Self::id) this is.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        match self.ids {
            Some(_) => self.index.get(id).copied(),
            None => id.parse().ok().filter(|&item| item < self.count),
        }
    }

    /// Whether there is at least one column.
    pub fn has_features(&self) -> bool {
        !self.columns.is_empty()
    }

    /// The raw features.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The given items, in that order.
    ///
    /// # Panics
    /// Like a slice, if an index is out of range.
    pub fn select(&self, items: &[usize]) -> Self {
        if items.iter().copied().eq(0..self.count) {
            return self.clone();
        }
        let ids: Option<Vec<_>> =
            self.ids().map(|ids| items.iter().map(|&item| ids[item].clone()).collect());
        Self {
            count: items.len(),
            index: ids.as_deref().map(index_of_each).unwrap_or_default().into(),
            ids: ids.map(Arc::new),
            columns: Arc::new(self.columns.iter().map(|column| column.select(items)).collect()),
            positional: self.positional,
        }
    }

    /// The columns that answer to a model's `names`, in that order.
    pub(super) fn matching(&self, names: &[&str]) -> Result<Vec<&Column>, DataError> {
        let headers = || self.columns.iter().map(|column| column.name.as_str());
        if self.positional && self.columns.len() != names.len() {
            return Err(DataError::Width { expected: names.len(), found: self.columns.len() });
        }
        if self.positional || headers().eq(names.iter().copied()) {
            return Ok(self.columns.iter().collect());
        }
        let index = HeaderIndex::new(headers());
        let find = |&name: &&str| {
            index.find(name).map(|j| &self.columns[j]).ok_or_else(|| DataError::MissingFeature {
                name: name.into(),
                nearest: nearest_name(name, headers().filter(|header| !names.contains(header)))
                    .map(String::from),
            })
        };
        names.iter().map(find).collect()
    }
}

fn index_of_each(ids: &[String]) -> HashMap<String, usize> {
    let mut index = HashMap::with_capacity(ids.len());
    index.extend(ids.iter().cloned().zip(0..));
    index
}
