//! `dgesdd` and `dgesvd`.
//!
//! Neither uses the caller's workspace, so any positive `lwork` is enough, and a query answers 1.

use std::ffi::{c_char, c_int};

use faer::{MatMut, MatRef};

use super::arguments::{QUERY, array_mut, first_fault, letter, too_short, unknown};
use crate::linalg::{svd, view};

/// Where one set of singular vectors goes.
struct Destination<'a> {
    /// `A` for all of them, `S` for the leading ones, `O` for those over the input, `N` for none.
    job: u8,
    data: *mut f64,
    leading: &'a c_int,
}

impl Destination<'_> {
    /// How many vectors of the given length go to `data`.
    fn count(&self, length: c_int, thin: c_int) -> c_int {
        match self.job {
            b'A' => length,
            b'S' => thin,
            _ => 0,
        }
    }
}

/// Fills the columns of `target` with `vectors`, then with a basis of their complement.
fn store(target: MatMut<'_, f64>, vectors: MatRef<'_, f64>) {
    let given = vectors.ncols().min(target.ncols());
    let (mut leading, mut rest) = target.split_at_col_mut(given);
    leading.copy_from(vectors.subcols(0, given));
    if rest.ncols() > 0 {
        rest.copy_from(vectors.qr().compute_Q().subcols(given, rest.ncols()));
    }
}

/// Decomposes `a`, whose arguments have been checked, and returns whether that converged.
unsafe fn decompose(
    a: MatMut<'_, f64>,
    values: *mut f64,
    left: &Destination<'_>,
    right: &Destination<'_>,
) -> bool {
    let (m, n) = (a.nrows() as c_int, a.ncols() as c_int);
    let thin = m.min(n);
    if thin == 0 {
        return true;
    }
    let Ok(parts) = svd(a.as_ref()) else { return false };
    unsafe {
        values.copy_from_nonoverlapping(parts.values.as_ptr(), thin as usize);
        store(array_mut(left.data, (m, left.count(m, thin)), left.leading), view(&parts.left));
        let rows = array_mut(right.data, (right.count(n, thin), n), right.leading);
        store(rows.transpose_mut(), view(&parts.right));
    }
    if left.job == b'O' {
        store(a.subcols_mut(0, thin as usize), view(&parts.left));
    } else if right.job == b'O' {
        store(a.subrows_mut(0, thin as usize).transpose_mut(), view(&parts.right));
    }
    true
}

/// `A = U Σ Vᵀ`, with one option for both sets of vectors. A NaN in `A` gives `info = −4`.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dgesdd_(
    jobz: &c_char,
    &m: &c_int,
    &n: &c_int,
    a: *mut f64,
    lda: &c_int,
    s: *mut f64,
    u: *mut f64,
    ldu: &c_int,
    vt: *mut f64,
    ldvt: &c_int,
    work: *mut f64,
    &lwork: &c_int,
    _iwork: *mut c_int,
    info: &mut c_int,
) {
    let jobs = match letter(jobz) {
        b'O' if m >= n => (b'O', b'A'),
        b'O' => (b'A', b'O'),
        job => (job, job),
    };
    let left = Destination { job: jobs.0, data: u, leading: ldu };
    let right = Destination { job: jobs.1, data: vt, leading: ldvt };
    *info = first_fault(&[
        (1, unknown(jobz, b"ASON")),
        (2, m < 0),
        (3, n < 0),
        (5, too_short(lda, m)),
        (8, too_short(ldu, left.count(m, m))),
        (10, too_short(ldvt, right.count(n, m.min(n)))),
        (12, lwork < 1 && lwork != QUERY),
    ]);
    if *info != 0 {
        return;
    }
    unsafe { *work = 1.0 };
    if lwork != QUERY {
        let a = unsafe { array_mut(a, (m, n), lda) };
        *info =
            if a.has_nan() { -4 } else { c_int::from(!unsafe { decompose(a, s, &left, &right) }) };
    }
}

/// `A = U Σ Vᵀ`, with an option for each set of vectors.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dgesvd_(
    jobu: &c_char,
    jobvt: &c_char,
    &m: &c_int,
    &n: &c_int,
    a: *mut f64,
    lda: &c_int,
    s: *mut f64,
    u: *mut f64,
    ldu: &c_int,
    vt: *mut f64,
    ldvt: &c_int,
    work: *mut f64,
    &lwork: &c_int,
    info: &mut c_int,
) {
    let left = Destination { job: letter(jobu), data: u, leading: ldu };
    let right = Destination { job: letter(jobvt), data: vt, leading: ldvt };
    *info = first_fault(&[
        (1, unknown(jobu, b"ASON")),
        (2, unknown(jobvt, b"ASON") || (left.job, right.job) == (b'O', b'O')),
        (3, m < 0),
        (4, n < 0),
        (6, too_short(lda, m)),
        (9, too_short(ldu, left.count(m, m))),
        (11, too_short(ldvt, right.count(n, m.min(n)))),
        (13, lwork < 1 && lwork != QUERY),
    ]);
    if *info != 0 {
        return;
    }
    unsafe { *work = 1.0 };
    if lwork != QUERY {
        *info = c_int::from(!unsafe { decompose(array_mut(a, (m, n), lda), s, &left, &right) });
    }
}
