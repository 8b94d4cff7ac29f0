//! A matrix in a file: its shape, and its values row by row. For `#[serde(with)]`.

use nalgebra::DMatrix;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    rows: u32,
    columns: u32,
    values: Vec<f64>,
}

pub(super) fn serialize<S: Serializer>(matrix: &DMatrix<f64>, to: S) -> Result<S::Ok, S::Error> {
    let side = |length| u32::try_from(length).map_err(serde::ser::Error::custom);
    let values = matrix.transpose().data.into();
    Stored { rows: side(matrix.nrows())?, columns: side(matrix.ncols())?, values }.serialize(to)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<DMatrix<f64>, D::Error> {
    let Stored { rows, columns, values } = Stored::deserialize(from)?;
    let (rows, columns, count) = (rows as usize, columns as usize, values.len());
    if rows.checked_mul(columns) != Some(count) {
        return Err(D::Error::custom(format!("a {rows} × {columns} matrix has {count} values")));
    }
    if count == 0 {
        return Ok(DMatrix::from_vec(rows, columns, values));
    }
    Ok(DMatrix::from_row_slice(rows, columns, &values))
}
