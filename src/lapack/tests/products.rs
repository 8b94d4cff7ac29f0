use super::*;
use crate::lapack::products::{dgemm_, dsyr2k_, dsyrk_};

/// What to pass for an operand whose factor may be zero, in which case it must not be read.
fn unless_zero(factor: f64, operand: &Matrix) -> Matrix {
    operand.map(|entry| if factor == 0.0 { UNTOUCHED } else { entry })
}

const FACTORS: [(f64, f64); 4] = [(1.0, 0.0), (-0.5, 1.0), (0.0, 2.0), (0.0, 0.0)];

#[test]
fn dgemm_multiplies_with_every_transposition_and_factor() {
    for (m, n, k) in [(0, 2, 2), (2, 0, 2), (3, 2, 0), (1, 1, 1), (5, 3, 4), (40, 33, 70)] {
        for (ta, tb) in [('N', 'N'), ('n', 'T'), ('t', 'N'), ('C', 'c')] {
            for (alpha, beta) in FACTORS {
                let (left, right, old) = (random(m, k, 1), random(k, n, 2), random(m, n, 3));
                let (mut a, mut b) = (stored(&unless_zero(alpha, &left), ta), stored(&right, tb));
                let mut c = Array::new(&unless_zero(beta, &old));
                let [m, n, k] = [m, n, k].map(|size| size as c_int);
                let (ta, tb, lda, ldb, ldc) =
                    (flag(ta), flag(tb), a.leading(), b.leading(), c.leading());
                let (a, b) = (a.data(), b.data());
                unsafe {
                    dgemm_(&ta, &tb, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c.data(), &ldc)
                };
                assert_close(&c.matrix(), &(alpha * left * right + beta * old));
            }
        }
    }
}

#[test]
fn dsyrk_and_dsyr2k_update_one_triangle() {
    for (n, k) in [(0, 2), (3, 0), (1, 1), (5, 3), (70, 33)] {
        for (uplo, trans) in [('U', 'N'), ('u', 't'), ('L', 'n'), ('l', 'C')] {
            for (alpha, beta) in FACTORS {
                let (x, y, old) = (random(n, k, 1), random(n, k, 2), random(n, n, 3));
                let (mut a, mut b) = (stored(&unless_zero(alpha, &x), trans), stored(&y, trans));
                let target = || Array::new(&triangle(&unless_zero(beta, &old), uplo, UNTOUCHED));
                let (mut single, mut double) = (target(), target());
                let (n, k, u, t) = (n as c_int, k as c_int, flag(uplo), flag(trans));
                let (lda, ldc, a, b) = (a.leading(), single.leading(), a.data(), b.data());
                unsafe {
                    dsyrk_(&u, &t, &n, &k, &alpha, a, &lda, &beta, single.data(), &ldc);
                    dsyr2k_(&u, &t, &n, &k, &alpha, a, &lda, b, &lda, &beta, double.data(), &ldc);
                }
                let expected =
                    |sum: Matrix| triangle(&(alpha * sum + beta * &old), uplo, UNTOUCHED);
                assert_close(&single.matrix(), &expected(&x * x.transpose()));
                assert_close(&double.matrix(), &expected(&x * y.transpose() + &y * x.transpose()));
            }
        }
    }
}

#[test]
fn products_leave_their_output_alone_on_a_bad_argument() {
    let (a, mut c) = ([1.0; 4], [7.0; 4]);
    for (trans, uplo, lda, ldc) in [('X', 'U', 2, 2), ('N', 'U', 1, 2), ('N', 'L', 2, 1)] {
        let (t, u, a, c) = (flag(trans), flag(uplo), a.as_ptr(), c.as_mut_ptr());
        unsafe {
            dgemm_(&t, &t, &2, &2, &2, &1.0, a, &lda, a, &lda, &0.0, c, &ldc);
            dsyrk_(&u, &t, &2, &2, &1.0, a, &lda, &0.0, c, &ldc);
            dsyr2k_(&u, &t, &2, &2, &1.0, a, &lda, a, &lda, &0.0, c, &ldc);
        }
    }
    assert_eq!(c, [7.0; 4]);
}
