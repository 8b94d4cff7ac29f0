//! Items and comparisons from arrays.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::PyList;
use representer::data::{Column, Comparison, forms, nearest_name};
use representer::nalgebra::DMatrix;

use crate::convert::{Object, array_of, entries, matrix, shape, value_error};

#[pyclass(frozen, module = "representer._native")]
pub struct Items(pub representer::Items);

#[pymethods]
impl Items {
    /// A column is a list of categories, or an array of numbers.
    #[new]
    fn new(ids: Option<Vec<String>>, columns: Vec<(String, Object)>) -> PyResult<Self> {
        let column = |(name, values): (String, Object)| {
            Ok(if values.is_instance_of::<PyList>() {
                Column::categorical(name, values.extract()?)
            } else {
                Column::numeric(name, entries(&values)?)
            })
        };
        let columns = columns.into_iter().map(column).collect::<PyResult<_>>()?;
        representer::Items::new(ids, columns).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn from_matrix(features: &Object) -> PyResult<Self> {
        representer::Items::from_matrix(&matrix(features)?).map(Self).map_err(value_error)
    }

    #[getter]
    fn has_ids(&self) -> bool {
        self.0.ids().is_some()
    }

    #[getter]
    fn column_names(&self) -> Vec<&str> {
        self.0.columns().iter().map(|column| column.name.as_str()).collect()
    }

    fn indices(&self, ids: Vec<String>) -> PyResult<Vec<usize>> {
        let unknown = |id: &str| {
            let known = self.0.ids().unwrap_or_default().iter().map(String::as_str);
            let hint = nearest_name(id, known).map(|near| format!("; did you mean {near:?}?"));
            value_error(format!("{id:?} is not among the items{}", hint.unwrap_or_default()))
        };
        ids.iter().map(|id| self.0.index_of(id).ok_or_else(|| unknown(id))).collect()
    }
}

/// The distinct rows as items, and the item of each row.
#[pyfunction]
pub fn distinct_rows<'py>(rows: &Object<'py>) -> PyResult<(Items, Object<'py>)> {
    let (_, width) = shape(rows)?;
    if width == 0 {
        return Err(value_error("the points have no features"));
    }
    // Adding zero makes −0 and 0 one key.
    let bits: Vec<_> = entries::<f64>(rows)?.into_iter().map(|x| (x + 0.0).to_bits()).collect();
    let (mut seen, mut distinct) = (HashMap::default(), Vec::new());
    let index_of = |row| {
        *seen.entry(row).or_insert_with(|| {
            distinct.push(row);
            distinct.len() as i64 - 1
        })
    };
    let indices: Vec<_> = bits.chunks(width).map(index_of).collect();
    let features = DMatrix::from_fn(distinct.len(), width, |i, j| f64::from_bits(distinct[i][j]));
    let items = representer::Items::from_matrix(&features).map_err(value_error)?;
    Ok((Items(items), array_of(rows.py(), &indices, "int64")?))
}

#[pyclass(frozen, module = "representer._native")]
pub struct Dataset(pub representer::Dataset);

#[pymethods]
impl Dataset {
    /// With users, a row of `table` is `user, winner, loser`; without, a triplet or a quadruplet.
    #[new]
    fn new(
        items: &Items,
        users: Vec<String>,
        table: &Object,
        weights: Option<&Object>,
        ties: Option<&Object>,
    ) -> PyResult<Self> {
        let (count, width) = shape(table)?;
        let index = |index| {
            usize::try_from(index)
                .map_err(|_| value_error(format!("the index {index} is negative")))
        };
        let comparison = |row: &[i64]| match (row, users.is_empty()) {
            (&[a, b, c], false) => Ok(Comparison::preference(index(a)?, index(b)?, index(c)?)),
            (&[a, b, c], true) => Ok(Comparison::triplet(index(a)?, index(b)?, index(c)?)),
            (&[a, b, c, d], true) => {
                Ok(Comparison::quadruplet([index(a)?, index(b)?], [index(c)?, index(d)?]))
            }
            _ => Err(value_error(format!("a comparison cannot have {width} parts"))),
        };
        let mut comparisons = Vec::with_capacity(count);
        for row in entries(table)?.chunks(width.max(1)) {
            comparisons.push(comparison(row)?);
        }
        let one_each = |what, array: Option<&Object>| match array.map(entries::<f64>).transpose()? {
            Some(values) if values.len() != count => Err(value_error(format!(
                "there are {} {what} for {count} comparisons",
                values.len()
            ))),
            values => Ok(values.unwrap_or_default()),
        };
        for (comparison, weight) in comparisons.iter_mut().zip(one_each("weights", weights)?) {
            comparison.weight = weight;
        }
        for (comparison, tie) in comparisons.iter_mut().zip(one_each("ties", ties)?) {
            comparison.tie = tie != 0.0;
        }
        Ok(Self(representer::Dataset { items: items.0.clone(), users, comparisons }))
    }

    #[staticmethod]
    fn from_labels(
        items: &Items,
        classes: &Object,
        per_item: Option<usize>,
        seed: u64,
    ) -> PyResult<Self> {
        let labels: Vec<(usize, i64)> = entries(classes)?.into_iter().enumerate().collect();
        if labels.len() != items.0.len() {
            let (labels, items) = (labels.len(), items.0.len());
            return Err(value_error(format!("there are {labels} labels for {items} items")));
        }
        let per_item = per_item.unwrap_or(forms::triplets_per_item(labels.len()));
        let triplets = forms::class_labels(&labels, per_item, seed).map_err(value_error)?;
        Ok(Self(representer::Dataset::new(items.0.clone(), triplets)))
    }
}
