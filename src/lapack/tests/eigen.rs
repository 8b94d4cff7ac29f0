use nalgebra::DVector;

use super::*;
use crate::lapack::eigen::dsyevr_;

/// `dsyevr` after a workspace query: the values and the whole of `z`, or `info`.
fn eigen(
    matrix: &Matrix,
    [jobz, range, uplo]: [char; 3],
    (vl, vu): (f64, f64),
    (il, iu): (c_int, c_int),
    shortfall: c_int,
) -> Result<(Vec<f64>, Matrix), c_int> {
    let size = matrix.nrows();
    let (mut a, mut z) = (Array::new(&triangle(matrix, uplo, UNTOUCHED)), Array::blank(size, size));
    let (mut w, mut supports, mut found) = (vec![0.0; size], vec![0; 2 * size], -1);
    let (mut work, mut iwork) = (vec![0.0; 26 * size + 1], vec![0; 10 * size + 1]);
    let (n, leading, mut sizes) = (size as c_int, a.leading(), (-1, -1));
    for _ in 0..2 {
        let mut info = 99;
        #[rustfmt::skip]
        unsafe {
            dsyevr_(
                &flag(jobz), &flag(range), &flag(uplo), &n, a.data(), &leading, &vl, &vu, &il, &iu,
                &0.0, &mut found, w.as_mut_ptr(), z.data(), &leading, supports.as_mut_ptr(),
                work.as_mut_ptr(), &sizes.0, iwork.as_mut_ptr(), &sizes.1, &mut info,
            );
        };
        if info != 0 {
            return Err(info);
        }
        sizes = (work[0] as c_int - shortfall, iwork[0]);
    }
    if (jobz, range) == ('V', 'A') {
        assert!(supports.chunks(2).all(|support| support == [1, n]));
    }
    Ok((w[..found as usize].to_vec(), z.matrix()))
}

#[test]
fn dsyevr_finds_the_eigenpairs_that_are_asked_for() {
    for size in SIZES.into_iter().skip(1) {
        // Each eigenvalue is double, but for the last.
        let spectrum: Vec<_> = (0..size).map(|index| (index / 2) as f64 - 1.0).collect();
        let axes = random(size, size, 6).qr().q();
        let matrix = &axes * Matrix::from_diagonal(&spectrum.clone().into()) * axes.transpose();
        let choices = [('A', 0..size), ('i', size / 2..size), ('V', 2.min(size)..6.min(size))];
        for (range, chosen) in choices {
            for (jobz, uplo) in [('V', 'U'), ('v', 'l'), ('N', 'L')] {
                let places = (size as c_int / 2 + 1, size as c_int);
                let (values, z) =
                    eigen(&matrix, [jobz, range, uplo], (-0.5, 1.5), places, 0).unwrap();
                let diagonal =
                    |values: &[f64]| Matrix::from_diagonal(&DVector::from_row_slice(values));
                assert_close(&diagonal(&values), &diagonal(&spectrum[chosen.clone()]));
                let written = if jobz == 'N' { 0 } else { values.len() };
                assert!(z.columns_range(written..).iter().all(|entry| entry.is_nan()));
                let vectors = z.columns(0, written).into_owned();
                assert_orthonormal(&vectors);
                assert_close(&(&matrix * &vectors), &(&vectors * diagonal(&values[..written])));
            }
        }
    }
}

#[test]
fn dsyevr_takes_a_half_open_interval_and_names_the_bad_argument() {
    let matrix = Matrix::from_diagonal(&vec![1.0, 2.0, 4.0].into());
    let call = |options, interval, places, shortfall| {
        eigen(&matrix, options, interval, places, shortfall).map(|found| found.0)
    };
    assert_eq!(call(['N', 'V', 'U'], (1.0, 2.0), (0, 0), 0), Ok(vec![2.0]));
    assert_eq!(call(['X', 'A', 'U'], (0.0, 0.0), (0, 0), 0), Err(-1));
    assert_eq!(call(['N', 'X', 'U'], (0.0, 0.0), (0, 0), 0), Err(-2));
    assert_eq!(call(['N', 'A', 'X'], (0.0, 0.0), (0, 0), 0), Err(-3));
    assert_eq!(call(['N', 'V', 'U'], (1.0, 1.0), (0, 0), 0), Err(-8));
    assert_eq!(call(['N', 'I', 'U'], (0.0, 0.0), (0, 2), 0), Err(-9));
    assert_eq!(call(['N', 'I', 'U'], (0.0, 0.0), (1, 4), 0), Err(-10));
    assert_eq!(call(['N', 'A', 'U'], (0.0, 0.0), (0, 0), 1), Err(-18));
    let none = eigen(&Matrix::zeros(0, 0), ['V', 'A', 'U'], (0.0, 0.0), (0, 0), 0);
    assert!(none.unwrap().0.is_empty());
    assert_eq!(eigen(&(matrix * f64::NAN), ['N', 'A', 'U'], (0.0, 0.0), (0, 0), 0), Err(1));
}
