//! Matrices as CSV, as `numpy.savetxt(path, matrix, delimiter=",")` writes them.

use std::path::Path;

use csv::StringRecord;
use nalgebra::DMatrix;

use super::AuditError;

/// Reads rows of numbers, with no header. Lines that start with `#` are skipped.
///
/// # Errors
/// The file cannot be read, is empty or ragged, or holds something other than finite numbers.
pub fn read_matrix(path: &Path) -> Result<DMatrix<f64>, AuditError> {
    let (_, matrix) = read(path, false).map_err(|reason| bad_file(path, reason))?;
    Ok(matrix)
}

/// Reads the ideal points of `users`, and returns them as rows in that order.
///
/// With several users, each row is a user's id and then their point, in any order. With one, the
/// file is the point alone, as a row or a column.
///
/// # Errors
/// As for [`read_matrix`], or a user is missing, repeated or unknown.
pub fn read_ideal_points(path: &Path, users: &[String]) -> Result<DMatrix<f64>, AuditError> {
    let fail = |reason: String| bad_file(path, reason);
    if users.is_empty() {
        return Err(fail("the data has no preferences, so it takes no ideal points".into()));
    }
    let (ids, matrix) = read(path, users.len() > 1).map_err(fail)?;
    if users.len() == 1 {
        let (rows, columns) = matrix.shape();
        if rows.min(columns) > 1 {
            return Err(fail(format!(
                "one user takes one ideal point, not {rows} × {columns} numbers"
            )));
        }
        return Ok(DMatrix::from_row_slice(1, matrix.len(), matrix.as_slice()));
    }
    let rows: foldhash::HashMap<&String, usize> = ids.iter().zip(0..).collect();
    let row_of = |user| {
        let missing = || {
            fail(format!("no row starts with the user {user:?}; each row is an id, then a point"))
        };
        rows.get(user).copied().ok_or_else(missing)
    };
    let order = users.iter().map(row_of).collect::<Result<Vec<_>, _>>()?;
    if ids.len() != users.len() {
        return Err(fail(format!(
            "it has {} rows, but the data has {} users",
            ids.len(),
            users.len()
        )));
    }
    Ok(matrix.select_rows(&order))
}

fn bad_file(path: &Path, reason: String) -> AuditError {
    AuditError::BadFile { path: path.to_owned(), reason }
}

/// The first field of each row, if `named`, and the numbers after it.
fn read(path: &Path, named: bool) -> Result<(Vec<String>, DMatrix<f64>), String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .comment((!named).then_some(b'#'))
        .trim(csv::Trim::All)
        .from_path(path)
        .map_err(|error| error.to_string())?;
    let (mut names, mut numbers, mut rows, mut record) =
        (Vec::new(), Vec::new(), 0, StringRecord::new());
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        rows += 1;
        let mut fields = record.iter().zip(1..);
        if named {
            names.extend(fields.next().map(|(name, _)| name.to_owned()));
        }
        for (field, column) in fields {
            let number = field.parse::<f64>().ok().filter(|number| number.is_finite());
            numbers.push(number.ok_or_else(|| {
                let field: String = field.chars().take(40).collect();
 format!("row {rows}, column {column}: {field:?} is not a finite number; the file is numbers and commas, with no header")
            })?);
        }
    }
    if numbers.is_empty() {
        return Err("it holds no numbers".into());
    }
    Ok((names, DMatrix::from_row_slice(rows, numbers.len() / rows, &numbers)))
}
