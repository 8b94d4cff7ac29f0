//! `dpotrf` and `dpotrs`.

use std::ffi::{c_char, c_int};

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Mat, Par};

use super::arguments::{array, array_mut, as_lower, first_fault, letter, too_short, unknown};

/// `A = UᵀU` or `A = LLᵀ`. A positive `info` is the order of the first leading minor that is not
/// positive.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dpotrf_(
    uplo: &c_char,
    &n: &c_int,
    a: *mut f64,
    lda: &c_int,
    info: &mut c_int,
) {
    *info = first_fault(&[(1, unknown(uplo, b"UL")), (2, n < 0), (4, too_short(lda, n))]);
    if *info != 0 || n == 0 {
        return;
    }
    let mut triangle = as_lower(unsafe { array_mut(a, (n, n), lda) }, uplo);
    // The other triangle is the caller's, so faer works on a copy.
    let mut factor = Mat::zeros(n as usize, n as usize);
    factor.copy_from_triangular_lower(&triangle);
    let scratch = cholesky_in_place_scratch::<f64>(n as usize, Par::Seq, Default::default());
    let outcome = cholesky_in_place(
        factor.as_mut(),
        Default::default(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );
    triangle.copy_from_triangular_lower(&factor);
    if let Err(LltError::NonPositivePivot { index }) = outcome {
        *info = index as c_int + 1;
    }
}

/// Solves `AX = B` with the factor from [`dpotrf_`].
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dpotrs_(
    uplo: &c_char,
    &n: &c_int,
    &nrhs: &c_int,
    a: *const f64,
    lda: &c_int,
    b: *mut f64,
    ldb: &c_int,
    info: &mut c_int,
) {
    *info = first_fault(&[
        (1, unknown(uplo, b"UL")),
        (2, n < 0),
        (3, nrhs < 0),
        (5, too_short(lda, n)),
        (7, too_short(ldb, n)),
    ]);
    if *info != 0 {
        return;
    }
    let (stored, mut sides) = unsafe { (array(a, (n, n), lda), array_mut(b, (n, nrhs), ldb)) };
    let lower = if letter(uplo) == b'U' { stored.transpose() } else { stored };
    solve_lower_triangular_in_place(lower, sides.as_mut(), Par::Seq);
    solve_upper_triangular_in_place(lower.transpose(), sides, Par::Seq);
}
