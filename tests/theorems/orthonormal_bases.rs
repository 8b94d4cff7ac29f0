//! Orthonormal coordinates for the span, from inner products alone.

use representer::geometry::{Gram, GramSchmidt, SemiInnerProduct};

use crate::projection::{IDEAL, objective};
use crate::support::scene::{Scene, scenes};
use crate::support::*;

/// The independent items' Gram matrix, its lower Cholesky factor by nalgebra, and its condition.
fn independent(scene: &Scene) -> Outcome<(Gram, Matrix, f64)> {
    let gram = Gram::of_items(&scene.independent)?;
    let lower = gram.matrix().clone().cholesky().expect("the items are independent").unpack();
    let condition = condition(gram.matrix(), scene.rank());
    Ok((gram, lower, condition))
}

/// `loss_weight` multiplies the mean loss of the problem in coordinates.
fn proposition_7(scene: &Scene, loss_weight: f64) -> Outcome {
    let (gram, lower, condition) = independent(scene)?;
    let mut coordinates = Matrix::zeros(scene.count(), scene.rank());
    for index in 0..scene.count() {
        let alpha = gram.cholesky_coordinates(&(&scene.independent * scene.item(index)))?;
        coordinates.set_row(index, &alpha.transpose());
    }
    let size = scene.items.norm_squared();
    close("α(sᵢ)ᵀα(sⱼ) = Gᵢⱼ", &square(&coordinates), &square(&scene.items), condition * size)?;

    let block = SemiInnerProduct::new(&scene.definite(0, scene.rank()))?;
    let w = scene.vector(0, scene.rank());
    let expand = scene.independent.transpose() * inverse(&lower.transpose());
    let metric = SemiInnerProduct::from_factor(&expand * block.factor())?;
    let expected = objective(&scene.items, &metric, &(expand * &w), IDEAL)?;
    let found = loss_weight * objective(&coordinates, &block, &w, IDEAL / loss_weight)?;
    let scale = condition * block.matrix().norm() * (1.0 + size + w.norm_squared());
    close("J(B, w) = J(XaXᵀ, Xb)", &found, &expected, scale)
}

#[test]
fn proposition_7_cholesky_coordinates_reproduce_the_objective() {
    holds(scenes(), &|scene| proposition_7(scene, 1.0));
}

#[test]
fn proposition_7_rejects_a_summed_loss_with_the_same_penalty() {
    rejects(scenes(), &|scene| proposition_7(scene, scene.count() as f64));
}

#[test]
fn proposition_7_eigenvector_coordinates_serve_dependent_items() {
    holds(scenes(), &|scene| {
        let (coordinates, gram) = (scene.gram().coordinates(), square(&scene.items));
        ensure(coordinates.ncols() == scene.rank(), "one coordinate for each dimension of V")?;
        close("α(sᵢ)ᵀα(sⱼ) = Gᵢⱼ", &square(&coordinates), &gram, gram.norm())
    });
}

fn lemma_13(scene: &Scene, coordinates: &dyn Fn(&Gram, &Vector) -> Vector) -> Outcome {
    let (gram, _, condition) = independent(scene)?;
    let (oracle, inner_products) = (GramSchmidt::new(&gram)?, &scene.independent * &scene.ideal);
    let (alpha, scale) = (coordinates(&gram, &inner_products), condition * scene.ideal.norm());
    close("α by determinants", &alpha, &oracle.coordinates(&inner_products)?, scale)?;
    let projected = oracle.basis(&scene.independent)? * alpha;
    close("Eα = Px", &projected, &scene.span().project(&scene.ideal)?, scale)?;
    let residual = &scene.independent * (&scene.ideal - projected);
    close("Xᵀ(x − Eα) = 0", &residual.amax(), &0.0, scale * scene.independent.norm())
}

#[test]
fn lemma_13_the_projection_has_cholesky_coordinates() {
    holds(scenes(), &|scene| lemma_13(scene, &|g, k| g.cholesky_coordinates(k).unwrap()));
}

#[test]
fn lemma_13_rejects_the_coefficients_of_the_items() {
    rejects(scenes(), &|scene| lemma_13(scene, &|g, k| g.pseudoinverse() * k));
}

fn theorem_17(scene: &Scene, basis_of: &dyn Fn(&GramSchmidt) -> Matrix) -> Outcome {
    let (gram, lower, condition) = independent(scene)?;
    let oracle = GramSchmidt::new(&gram)?;
    let (basis, minors) = (basis_of(&oracle), oracle.minors());
    close("EᵀE = I", &basis.tr_mul(&basis), &identity(scene.rank()), condition)?;
    let expected = (inverse(&lower) * &scene.independent).transpose();
    close("E = XC⁻ᵀ", &basis, &expected, condition)?;
    let ratios =
        Vector::from_fn(scene.rank(), |i, _| minors[i + 1] / minors[i] / lower[(i, i)].powi(2));
    close("Cᵢᵢ² = Dᵢ / Dᵢ₋₁", &ratios, &Vector::repeat(scene.rank(), 1.0), condition)
}

#[test]
fn theorem_17_determinants_give_the_gram_schmidt_basis() {
    holds(scenes(), &|scene| theorem_17(scene, &|o| o.basis(&scene.independent).unwrap()));
}

#[test]
fn theorem_17_rejects_dividing_by_one_minor() {
    rejects(scenes(), &|scene| {
        theorem_17(scene, &|oracle| {
            let earlier = Vector::from_fn(scene.rank(), |i, _| oracle.minors()[i].sqrt());
            oracle.basis(&scene.independent).unwrap() * Matrix::from_diagonal(&earlier)
        })
    });
}
