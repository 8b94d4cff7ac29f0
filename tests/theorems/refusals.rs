//! What the geometry does with matrices that break its hypotheses, or only just keep them.

use representer::geometry::{
    GeometryError, Gram, GramSchmidt, InnerProduct, SemiInnerProduct, Subspace,
};
use representer::nalgebra::{dmatrix, dvector};

use crate::support::{Matrix, close, identity};

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, GeometryError>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_matrix_that_is_no_metric_is_refused_with_the_cause() {
    refused(InnerProduct::new(&Matrix::zeros(2, 3)), "expected 2, found 3");
    refused(InnerProduct::new(&dmatrix![1.0, f64::NAN; 0.0, 1.0]), "entry 2 of the metric");
    refused(InnerProduct::new(&dmatrix![2.0, 1.0; 0.0, 2.0]), "entries (1, 0) and (0, 1) differ");
    refused(InnerProduct::new(&dmatrix![1.0, 2.0; 2.0, 1.0]), "not positive definite");
    refused(SemiInnerProduct::new(&dmatrix![1.0, 0.0; 0.0, -0.5]), "eigenvalue -5e-1");
    refused(SemiInnerProduct::from_factor(dmatrix![f64::INFINITY]), "the factor");
    refused(Gram::new(dmatrix![-1.0]), "the Gram matrix is not positive semidefinite");
    refused(Subspace::span(&dmatrix![f64::NAN]), "the items");
    refused(Subspace::from_orthonormal(dmatrix![1.0; 1.0]), "not orthonormal");
}

#[test]
fn shapes_that_disagree_are_refused() {
    let (plane, line) = (InnerProduct::new(&identity(2)).unwrap(), dmatrix![1.0, 0.0, 0.0]);
    let (line, scalar) = (Subspace::span(&line).unwrap(), InnerProduct::new(&identity(1)).unwrap());
    let (short, long) = (dvector![1.0, 2.0], dvector![1.0, 2.0, 3.0]);
    refused(plane.inner(&short, &long), "expected 2, found 3");
    refused(plane.margin(&short, &short, &long), "expected 2, found 3");
    refused(plane.squared_norm(&dvector![0.0, f64::NAN]), "entry 1 of a vector");
    refused(plane.project(&line, &short), "ambient dimension");
    refused(plane.extend(&line), "dimension of the subspace");
    refused(plane.extends(&plane, &line, 0.0), "dimension of the subspace");
    refused(scalar.extend_with(&line, &Matrix::zeros(2, 2), &plane), "rows of the cross block");
    refused(scalar.extend_with(&line, &Matrix::zeros(1, 1), &plane), "columns of the cross block");
    refused(scalar.extend_with(&line, &Matrix::zeros(1, 2), &scalar), "dimension outside");
    refused(line.project(&short), "expected 3, found 2");
    refused(line.point(&short), "expected 1, found 2");
    let gram = Gram::new(identity(2)).unwrap();
    refused(gram.form(&Matrix::zeros(2, 3)), "columns of coefficients");
    refused(gram.coefficients(&identity(3)), "rows of the factor");
    refused(gram.metric_rank(&identity(3)), "rows of coefficients");
    refused(gram.cholesky_coordinates(&long), "expected 2, found 3");
    refused(GramSchmidt::new(&gram).unwrap().basis(&identity(3)), "rows of items");
}

#[test]
fn the_determinant_form_refuses_what_it_cannot_compute() {
    let oracle = |matrix| GramSchmidt::new(&Gram::new(matrix).unwrap());
    assert_eq!(oracle(identity(12)).unwrap().minors(), [1.0; 13]);
    refused(oracle(identity(13)), "at most 12 items, not 13");
    refused(oracle(Matrix::repeat(2, 2, 1.0)), "the Gram matrix is not positive definite");
    refused(oracle(identity(4) * 1e-100), "leading minors");
    refused(oracle(identity(4) * 1e100), "leading minors");
}

/// In the plane, rounding is 8ε ≈ 1.8·10⁻¹⁵ of the largest entry, whatever that is.
#[test]
fn rounding_is_judged_against_the_size_of_the_matrix() {
    for scale in [1e-20, 1.0, 1e20] {
        let diagonal = |small: f64| dmatrix![1.0, 0.0; 0.0, small] * scale;
        for (small, rank) in [(1.6e-15, 1), (2e-15, 2)] {
            assert_eq!(Gram::new(diagonal(small)).unwrap().rank(), rank);
            assert_eq!(Subspace::span(&diagonal(small)).unwrap().dimension(), rank);
            assert_eq!(Gram::new(diagonal(-small)).is_ok(), rank == 1);
            let skewed = dmatrix![1.0, small; 0.0, 1.0] * scale;
            assert_eq!(InnerProduct::new(&skewed).is_ok(), rank == 1);

            let (plane, gram) =
                (Subspace::span(&identity(2)).unwrap(), Gram::new(identity(2) * 9.0));
            assert_eq!(gram.unwrap().metric_rank(&diagonal(small)), Ok(Some(rank)));
            let metric = SemiInnerProduct::from_factor(diagonal(small.sqrt())).unwrap();
            let moved = metric.project(&plane, &dvector![1.0, 1.0]).unwrap();
            close("what is seen", &moved, &dvector![1.0, (rank - 1) as f64], 1.0).unwrap();
        }
        let metric = SemiInnerProduct::new(&diagonal(1.0)).unwrap();
        let (line, nearly) = (Subspace::span(&dmatrix![1.0, 0.0]).unwrap(), dmatrix![1.1 * scale]);
        let nearly = SemiInnerProduct::new(&nearly).unwrap();
        assert_eq!(metric.extends(&nearly, &line, 0.06), Ok(true));
        assert_eq!(metric.extends(&nearly, &line, 0.04), Ok(false));
    }
}

#[test]
fn a_definite_metric_may_have_any_scales() {
    let metric = InnerProduct::new(&dmatrix![1e30, 0.0; 0.0, 1e-30]).unwrap();
    let (line, point) = (Subspace::span(&dmatrix![0.0, 1.0]).unwrap(), dvector![1.0, 2.0]);
    close("Qw", &metric.project(&line, &point).unwrap(), &dvector![0.0, 2.0], 1.0).unwrap();
    assert_eq!(SemiInnerProduct::from(metric.clone()).matrix(), metric.matrix());
    let nearly_singular = |gap: f64| InnerProduct::new(&dmatrix![1.0, 1.0; 1.0, 1.0 + gap]);
    assert!(nearly_singular(1e-13).is_ok());
    refused(nearly_singular(1e-15), "not positive definite");
}

#[test]
fn the_zero_subspace_and_the_whole_space_are_subspaces() {
    let metric = InnerProduct::new(&dmatrix![2.0, 1.0; 1.0, 2.0]).unwrap();
    let (nothing, point) = (Subspace::span(&Matrix::zeros(3, 2)).unwrap(), dvector![1.0, 2.0]);
    assert_eq!(metric.project(&nothing, &point).unwrap(), dvector![0.0, 0.0]);
    let extension = metric.restrict(&nothing).unwrap().extend(&nothing).unwrap();
    close("nothing ⊕ I", &extension.matrix(), &identity(2), 1.0).unwrap();
    let whole = nothing.complement().unwrap();
    close("Qw", &metric.project(&whole, &point).unwrap(), &point, 3.0).unwrap();
    let extension = metric.restrict(&whole).unwrap().extend(&whole).unwrap();
    close("A ⊕ nothing", &extension.matrix(), &metric.matrix(), 3.0).unwrap();
    let zero = Gram::new(Matrix::zeros(2, 2)).unwrap();
    assert_eq!((zero.rank(), zero.pseudoinverse()), (0, Matrix::zeros(2, 2)));
    assert_eq!(zero.metric_rank(&identity(2)), Ok(Some(0)));
    let blind = SemiInnerProduct::from_factor(Matrix::zeros(2, 2)).unwrap();
    assert_eq!(blind.project(&whole, &point).unwrap(), dvector![0.0, 0.0]);
}
