use std::ptr::null_mut;

use super::*;
use crate::lapack::singular::{dgesdd_, dgesvd_};

/// `dgesdd` for one option or `dgesvd` for two, after a workspace query: `a`, `u`, `vt` and the
/// values, or `info`.
fn singular(matrix: &Matrix, jobs: &[char]) -> Result<([Matrix; 3], Vec<f64>), c_int> {
    let (rows, columns) = matrix.shape();
    let mut arrays = [Array::new(matrix), Array::blank(rows, rows), Array::blank(columns, columns)];
    let [lda, ldu, ldvt] = arrays.each_ref().map(Array::leading);
    let [a, u, vt] = arrays.each_mut().map(Array::data);
    let (mut values, mut lwork) = (vec![0.0; rows.min(columns)], -1);
    let (m, n, s, first) = (rows as c_int, columns as c_int, values.as_mut_ptr(), flag(jobs[0]));
    for _ in 0..2 {
        let (mut work, mut info) = (vec![0.0; lwork.max(1) as usize], 99);
        let (w, i) = (work.as_mut_ptr(), &mut info);
        match jobs.get(1).copied().map(flag) {
            None => unsafe {
                dgesdd_(&first, &m, &n, a, &lda, s, u, &ldu, vt, &ldvt, w, &lwork, null_mut(), i);
            },
            Some(second) => unsafe {
                dgesvd_(&first, &second, &m, &n, a, &lda, s, u, &ldu, vt, &ldvt, w, &lwork, i);
            },
        }
        if info != 0 {
            return Err(info);
        }
        lwork = work[0] as c_int;
    }
    Ok((arrays.each_ref().map(Array::matrix), values))
}

/// Checks the vectors that one option asks for, and returns the leading ones as columns.
fn vectors(job: char, own: &Matrix, input: &Matrix, thin: usize) -> Option<Matrix> {
    let written = [('A', own.ncols()), ('S', thin)].into_iter().find(|pair| pair.0 == job);
    let written = written.map_or(0, |pair| pair.1);
    assert!(own.columns_range(written..).iter().all(|entry| entry.is_nan()));
    let found = if job == 'O' { input.columns(0, thin) } else { own.columns(0, written) };
    assert_orthonormal(&found.into_owned());
    (job != 'N').then(|| found.columns(0, thin).into_owned())
}

#[test]
fn dgesdd_and_dgesvd_decompose_under_every_option() {
    for (m, n, rank) in [(1, 1, 1), (6, 6, 6), (7, 3, 3), (3, 7, 2), (5, 4, 0), (60, 35, 20)] {
        let matrix = random(m, rank, 7) * random(rank, n, 8) / (rank as f64 + 1.0);
        let overwriting = if m >= n { ('O', 'A') } else { ('A', 'O') };
        let one = [('a', ('A', 'A')), ('S', ('S', 'S')), ('N', ('N', 'N')), ('O', overwriting)];
        let two = "ASON".chars().flat_map(|left| "ASON".chars().map(move |right| (left, right)));
        let two = two.filter(|&jobs| jobs != ('O', 'O')).map(|jobs| (vec![jobs.0, jobs.1], jobs));
        for (options, jobs) in one.map(|(job, jobs)| (vec![job], jobs)).into_iter().chain(two) {
            let ([a, u, vt], values) = singular(&matrix, &options).unwrap();
            assert!(values.is_sorted_by(|larger, smaller| larger >= smaller && *smaller >= 0.0));
            let values = Matrix::from_diagonal(&values.into());
            assert!((values.norm() - matrix.norm()).abs() < 1e-12);
            let left = vectors(jobs.0, &u, &a, m.min(n));
            let right = vectors(jobs.1, &vt.transpose(), &a.transpose(), m.min(n));
            let root = match (left, right) {
                (Some(left), Some(right)) => {
                    assert_close(&(left * values * right.transpose()), &matrix);
                    continue;
                }
                (Some(left), None) => matrix.transpose() * left,
                (None, Some(right)) => &matrix * right,
                (None, None) => continue,
            };
            assert_close(&(root.transpose() * root), &(&values * &values));
        }
    }
}

#[test]
fn singular_value_routines_name_the_bad_argument() {
    let info = |matrix: &Matrix, jobs: &[char]| singular(matrix, jobs).err();
    let matrix = random(3, 2, 9);
    assert_eq!(info(&matrix, &['X']), Some(-1));
    assert_eq!(info(&matrix, &['X', 'A']), Some(-1));
    assert_eq!(info(&matrix, &['O', 'O']), Some(-2));
    assert_eq!(info(&(&matrix * f64::NAN), &['S']), Some(-4));
    assert_eq!(info(&(&matrix * f64::NAN), &['S', 'S']), Some(1));
    assert_eq!(info(&Matrix::zeros(0, 3), &['A']), None);
    let (all, none, mut info) = (flag('A'), null_mut(), 0);
    for ([lda, ldu, ldvt, lwork], expected) in
        [([2, 3, 2, 9], 5), ([3, 2, 2, 9], 8), ([3, 3, 1, 9], 10), ([3, 3, 2, 0], 12)]
    {
        #[rustfmt::skip]
        unsafe {
            dgesdd_(&all, &3, &2, none, &lda, none, none, &ldu, none, &ldvt, none, &lwork, null_mut(), &mut info);
            assert_eq!(info, -expected);
            dgesvd_(&all, &all, &3, &2, none, &lda, none, none, &ldu, none, &ldvt, none, &lwork, &mut info);
            assert_eq!(info, -expected - 1);
        };
    }
}
