//! Fortran's arguments as Rust values.

use std::ffi::{c_char, c_int};
use std::ptr::NonNull;

use faer::{MatMut, MatRef};

/// The `lwork` that asks only for the size of the workspace.
pub(super) const QUERY: c_int = -1;

/// An option letter, in upper case.
pub(super) fn letter(flag: &c_char) -> u8 {
    flag.to_ne_bytes()[0].to_ascii_uppercase()
}

/// Whether an option is none of the `allowed` letters.
pub(super) fn unknown(flag: &c_char, allowed: &[u8]) -> bool {
    !allowed.contains(&letter(flag))
}

/// Whether a leading dimension cannot hold `rows` rows.
pub(super) fn too_short(leading: &c_int, rows: c_int) -> bool {
    *leading < rows.max(1)
}

/// `info` after the checks: minus the position of the first faulty argument, or zero.
pub(super) fn first_fault(checks: &[(c_int, bool)]) -> c_int {
    checks.iter().find(|(_, faulty)| *faulty).map_or(0, |(position, _)| -position)
}

/// A column-major array.
///
/// # Safety
/// The dimensions have been checked, and `data` has that extent unless the array is empty.
pub(super) unsafe fn array<'a>(
    data: *const f64,
    (rows, columns): (c_int, c_int),
    leading: &c_int,
) -> MatRef<'a, f64> {
    let (data, stride) = layout(data.cast_mut(), rows, columns, *leading);
    unsafe { MatRef::from_raw_parts(data, rows as usize, columns as usize, 1, stride) }
}

/// A column-major array to write to.
///
/// # Safety
/// As for [`array()`], and nothing else refers to its entries.
pub(super) unsafe fn array_mut<'a>(
    data: *mut f64,
    (rows, columns): (c_int, c_int),
    leading: &c_int,
) -> MatMut<'a, f64> {
    let (data, stride) = layout(data, rows, columns, *leading);
    unsafe { MatMut::from_raw_parts_mut(data, rows as usize, columns as usize, 1, stride) }
}

/// Callers may pass a null pointer for an empty array, which faer does not take.
fn layout(data: *mut f64, rows: c_int, columns: c_int, leading: c_int) -> (*mut f64, isize) {
    if rows == 0 || columns == 0 {
        (NonNull::dangling().as_ptr(), 0)
    } else {
        (data, leading as isize)
    }
}

/// The view in which the triangle named by `uplo` is the lower one.
pub(super) fn as_lower<'a>(matrix: MatMut<'a, f64>, uplo: &c_char) -> MatMut<'a, f64> {
    if letter(uplo) == b'U' { matrix.transpose_mut() } else { matrix }
}
