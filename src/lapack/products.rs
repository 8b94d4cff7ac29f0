//! `dgemm`, `dsyrk` and `dsyr2k`.

use std::ffi::{c_char, c_int};

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, MatMut, MatRef, Par};

use super::arguments::{array, array_mut, as_lower, letter, too_short, unknown};

/// `op(X)`, of the given shape, or `None` if an argument is faulty.
unsafe fn operand<'a>(
    trans: &c_char,
    data: *const f64,
    (rows, columns): (c_int, c_int),
    leading: &c_int,
) -> Option<MatRef<'a, f64>> {
    let plain = letter(trans) == b'N';
    let stored = if plain { (rows, columns) } else { (columns, rows) };
    if unknown(trans, b"NTC") || rows < 0 || columns < 0 || too_short(leading, stored.0) {
        return None;
    }
    let matrix = unsafe { array(data, stored, leading) };
    Some(if plain { matrix } else { matrix.transpose() })
}

/// `C ← βC + α Σ left · right` on one part of `C`. A zero factor means that its operand is not read.
fn update(
    mut target: MatMut<'_, f64>,
    part: BlockStructure,
    beta: f64,
    alpha: f64,
    products: &[(MatRef<'_, f64>, MatRef<'_, f64>)],
) {
    let full = BlockStructure::Rectangular;
    for column in 0..target.ncols() {
        for row in (if part.is_dense() { 0 } else { column })..target.nrows() {
            let entry = &mut target[(row, column)];
            *entry = if beta == 0.0 { 0.0 } else { beta * *entry };
        }
    }
    for &(left, right) in products.iter().filter(|_| alpha != 0.0) {
        matmul(target.as_mut(), part, Accum::Add, left, full, right, full, alpha, Par::Seq);
    }
}

/// `C ← α op(A) op(B) + βC`.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dgemm_(
    transa: &c_char,
    transb: &c_char,
    &m: &c_int,
    &n: &c_int,
    &k: &c_int,
    &alpha: &f64,
    a: *const f64,
    lda: &c_int,
    b: *const f64,
    ldb: &c_int,
    &beta: &f64,
    c: *mut f64,
    ldc: &c_int,
) {
    let operands = unsafe { operand(transa, a, (m, k), lda).zip(operand(transb, b, (k, n), ldb)) };
    if let Some(operands) = operands.filter(|_| !too_short(ldc, m)) {
        let target = unsafe { array_mut(c, (m, n), ldc) };
        update(target, BlockStructure::Rectangular, beta, alpha, &[operands]);
    }
}

/// `C ← α op(A) op(A)ᵀ + βC`, on one triangle.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dsyrk_(
    uplo: &c_char,
    trans: &c_char,
    &n: &c_int,
    &k: &c_int,
    &alpha: &f64,
    a: *const f64,
    lda: &c_int,
    &beta: &f64,
    c: *mut f64,
    ldc: &c_int,
) {
    let operand = unsafe { operand(trans, a, (n, k), lda) };
    if let Some(a) = operand.filter(|_| !unknown(uplo, b"UL") && !too_short(ldc, n)) {
        let target = as_lower(unsafe { array_mut(c, (n, n), ldc) }, uplo);
        update(target, BlockStructure::TriangularLower, beta, alpha, &[(a, a.transpose())]);
    }
}

/// `C ← α op(A) op(B)ᵀ + α op(B) op(A)ᵀ + βC`, on one triangle.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dsyr2k_(
    uplo: &c_char,
    trans: &c_char,
    &n: &c_int,
    &k: &c_int,
    &alpha: &f64,
    a: *const f64,
    lda: &c_int,
    b: *const f64,
    ldb: &c_int,
    &beta: &f64,
    c: *mut f64,
    ldc: &c_int,
) {
    let operands = unsafe { operand(trans, a, (n, k), lda).zip(operand(trans, b, (n, k), ldb)) };
    if let Some((a, b)) = operands.filter(|_| !unknown(uplo, b"UL") && !too_short(ldc, n)) {
        let target = as_lower(unsafe { array_mut(c, (n, n), ldc) }, uplo);
        let products = [(a, b.transpose()), (b, a.transpose())];
        update(target, BlockStructure::TriangularLower, beta, alpha, &products);
    }
}
