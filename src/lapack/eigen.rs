//! `dsyevr`.

use std::ffi::{c_char, c_int};

use faer::Mat;

use super::arguments::{QUERY, array_mut, as_lower, first_fault, letter, too_short, unknown};
use crate::linalg::{symmetric_eigen, view};

/// Eigenvalues in ascending order, and optionally their vectors: all of them, those in `(vl, vu]`,
/// or the `il`-th to the `iu`-th. Each is found to full accuracy, whatever `abstol` allows.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn dsyevr_(
    jobz: &c_char,
    range: &c_char,
    uplo: &c_char,
    &n: &c_int,
    a: *mut f64,
    lda: &c_int,
    vl: *const f64,
    vu: *const f64,
    il: *const c_int,
    iu: *const c_int,
    _abstol: *const f64,
    m: *mut c_int,
    w: *mut f64,
    z: *mut f64,
    ldz: &c_int,
    isuppz: *mut c_int,
    work: *mut f64,
    &lwork: &c_int,
    iwork: *mut c_int,
    &liwork: &c_int,
    info: &mut c_int,
) {
    let with_vectors = letter(jobz) == b'V';
    let interval = (letter(range) == b'V').then(|| unsafe { (*vl, *vu) });
    let (first, last) = if letter(range) == b'I' { unsafe { (*il, *iu) } } else { (1, n) };
    let query = lwork == QUERY || liwork == QUERY;
    let (reals, integers) = (n.saturating_mul(26).max(1), n.saturating_mul(10).max(1));
    *info = first_fault(&[
        (1, unknown(jobz, b"NV")),
        (2, unknown(range, b"AVI")),
        (3, unknown(uplo, b"UL")),
        (4, n < 0),
        (6, too_short(lda, n)),
        (8, n > 0 && interval.is_some_and(|(low, high)| high <= low)),
        (9, first < 1 || first > n.max(1)),
        (10, last < n.min(first) || last > n),
        (15, too_short(ldz, if with_vectors { n } else { 1 })),
        (18, !query && lwork < reals),
        (20, !query && liwork < integers),
    ]);
    if *info != 0 {
        return;
    }
    unsafe { (*work, *iwork) = (f64::from(reals), integers) };
    if query {
        return;
    }
    unsafe { *m = 0 };
    let size = n as usize;
    let mut lower = Mat::zeros(size, size);
    lower.copy_from_triangular_lower(as_lower(unsafe { array_mut(a, (n, n), lda) }, uplo));
    let Ok(eigen) = symmetric_eigen(lower.as_ref()) else {
        *info = 1;
        return;
    };
    let ascending = (first as usize..=last as usize).map(|place| size - place);
    let inside = |value: f64| interval.is_none_or(|(low, high)| low < value && value <= high);
    let chosen: Vec<_> = ascending.filter(|&index| inside(eigen.values[index])).collect();
    unsafe { *m = chosen.len() as c_int };
    for (place, &index) in chosen.iter().enumerate() {
        unsafe { *w.add(place) = eigen.values[index] };
        if !with_vectors {
            continue;
        }
        let vectors = unsafe { array_mut(z, (n, *m), ldz) };
        vectors.col_mut(place).copy_from(view(&eigen.vectors).col(index));
        // The supports are defined only when the whole spectrum is asked for.
        if interval.is_none() && chosen.len() == size {
            unsafe { isuppz.add(2 * place).cast::<[c_int; 2]>().write([1, n]) };
        }
    }
}
