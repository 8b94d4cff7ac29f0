use std::ptr::null_mut;

use super::*;
use crate::lapack::cholesky::{dpotrf_, dpotrs_};

fn positive_definite(size: usize) -> Matrix {
    random(size, size, 4) * random(size, size, 4).transpose() + Matrix::identity(size, size)
}

fn factorise(matrix: &Matrix, uplo: char) -> (Array, c_int) {
    let (mut a, mut info) = (Array::new(&triangle(matrix, uplo, UNTOUCHED)), 99);
    unsafe { dpotrf_(&flag(uplo), &(matrix.nrows() as c_int), a.data(), &a.leading(), &mut info) };
    (a, info)
}

#[test]
fn dpotrf_factorises_and_dpotrs_solves() {
    for (size, uplo) in SIZES.into_iter().flat_map(|size| [(size, 'U'), (size, 'l')]) {
        let matrix = positive_definite(size);
        let (mut a, mut info) = factorise(&matrix, uplo);
        assert_eq!(info, 0);
        let lower = matrix.clone().cholesky().unwrap().unpack();
        let factor = if uplo == 'U' { lower.transpose() } else { lower };
        assert_close(&a.matrix(), &triangle(&factor, uplo, UNTOUCHED));

        let mut b = Array::new(&(&matrix * random(size, 3, 5)));
        let (n, lda, ldb) = (size as c_int, a.leading(), b.leading());
        unsafe { dpotrs_(&flag(uplo), &n, &3, a.data(), &lda, b.data(), &ldb, &mut info) };
        assert_eq!(info, 0);
        assert_close(&b.matrix(), &random(size, 3, 5));
    }
}

#[test]
fn dpotrf_names_the_first_minor_that_is_not_positive() {
    for (size, place) in [(1, 0), (7, 3), (150, 0), (150, 69), (150, 149)] {
        for (uplo, pivot) in [('U', -1.0), ('L', 0.0), ('L', f64::NAN)] {
            let mut matrix = positive_definite(size);
            matrix[(place, place)] = pivot;
            assert_eq!(factorise(&matrix, uplo).1, place as c_int + 1);
        }
    }
}

#[test]
fn cholesky_routines_name_the_bad_argument() {
    let (none, mut info) = (null_mut(), 0);
    for (uplo, n, lda, expected) in
        [('X', 2, 2, -1), ('U', -1, 2, -2), ('U', 2, 1, -4), ('U', 0, 1, 0)]
    {
        unsafe { dpotrf_(&flag(uplo), &n, none, &lda, &mut info) };
        assert_eq!(info, expected);
    }
    for (nrhs, lda, ldb, expected) in [(-1, 2, 2, -3), (1, 1, 2, -5), (1, 2, 1, -7)] {
        unsafe { dpotrs_(&flag('L'), &2, &nrhs, none, &lda, none, &ldb, &mut info) };
        assert_eq!(info, expected);
    }
}
