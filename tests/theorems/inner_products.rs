//! Inner products, and their restriction and extension.

use representer::geometry::{InnerProduct, SemiInnerProduct, Subspace};

use crate::support::scene::{Scene, scenes};
use crate::support::*;

/// Sees `A` only through `inner`.
fn proposition_1(scene: &Scene, inner: &dyn Fn(&Vector, &Vector) -> f64) -> Outcome {
    let (matrix, size) = (scene.matrix(), scene.dimension());
    let [x, y, z] = [0, 1, 2].map(|which| scene.vector(which, size));
    let scale = matrix.norm() * (1.0 + x.norm() + y.norm() + z.norm()).powi(2);
    close("symmetry", &inner(&x, &y), &inner(&y, &x), scale)?;
    let combined = 2.0 * inner(&x, &y) - inner(&z, &y);
    close("linearity", &inner(&(2.0 * &x - &z), &y), &combined, scale)?;
    let bounds = eigenvalues(&matrix) * x.norm_squared();
    let allowed = bounds.min() - rounding(scale)..=bounds.max() + rounding(scale);
    ensure(allowed.contains(&inner(&x, &x)), "λmin ‖x‖² ≤ ⟨x, x⟩ ≤ λmax ‖x‖²")?;
    ensure(inner(&scene.ideal, &scene.ideal) > 0.0, "⟨u, u⟩ > 0")?;
    let unit = |index| row(&identity(size), index);
    let recovered = Matrix::from_fn(size, size, |i, j| inner(&unit(i), &unit(j)));
    close("⟨eᵢ, eⱼ⟩ = Aᵢⱼ", &recovered, &matrix, matrix.norm())
}

#[test]
fn proposition_1_inner_products_are_positive_definite_matrices() {
    holds(scenes(), &|scene| {
        let metric = scene.metric();
        proposition_1(scene, &|x, y| metric.inner(x, y).unwrap())
    });
}

#[test]
fn proposition_1_refuses_every_singular_matrix_as_definite_and_takes_it_as_semidefinite() {
    holds(scenes(), &|scene| {
        let singular = square(&scene.thin_factor());
        ensure(InnerProduct::new(&singular).is_err(), "a singular matrix is no inner product")?;
        let semi = SemiInnerProduct::new(&singular)?;
        ensure(semi.factor().ncols() == scene.thin_factor().ncols(), "the planted rank")?;
        close("LLᵀ = A", &semi.matrix(), &singular, singular.norm())
    });
}

#[test]
fn proposition_1_rejects_applying_the_matrix_to_both_sides() {
    rejects(scenes(), &|scene| {
        let matrix = scene.matrix();
        proposition_1(scene, &|x, y| (&matrix * x).dot(&(&matrix * y)))
    });
}

fn lemma_2(scene: &Scene, in_basis: &dyn Fn(&Subspace) -> Matrix) -> Outcome {
    let size = scene.dimension();
    let basis = Subspace::from_orthonormal(scene.definite(0, size).qr().q())?;
    let (x, y) = (scene.vector(0, size), scene.vector(1, size));
    let found = form(&basis.coordinates(&x)?, &in_basis(&basis), &basis.coordinates(&y)?);
    let scale = scene.matrix().norm() * x.norm() * y.norm();
    close("(Eᵀx)ᵀM(Eᵀy) = xᵀAy", &found, &form(&x, &scene.matrix(), &y), scale)
}

#[test]
fn lemma_2_an_orthonormal_change_of_basis_keeps_inner_products() {
    holds(scenes(), &|scene| {
        lemma_2(scene, &|basis| scene.metric().restrict(basis).unwrap().matrix())
    });
}

#[test]
fn lemma_2_rejects_the_transposed_change_of_basis() {
    rejects(scenes(), &|scene| {
        lemma_2(scene, &|e| e.basis() * scene.matrix() * e.basis().transpose())
    });
}

/// A `B` on the span, and an extension of it with any cross block and Schur complement.
pub fn general_extension(scene: &Scene) -> Outcome<(InnerProduct, InnerProduct)> {
    let (inside, outside) = (scene.rank(), scene.dimension() - scene.rank());
    let block = InnerProduct::new(&scene.definite(0, inside))?;
    let schur = InnerProduct::new(&scene.definite(1, outside))?;
    let extension = block.extend_with(&scene.span(), &scene.any(1, inside, outside), &schur)?;
    Ok((block, extension))
}

fn definition_3(scene: &Scene, extends: &dyn Fn(&InnerProduct, &InnerProduct) -> bool) -> Outcome {
    let (block, extension) = general_extension(scene)?;
    ensure(extends(&extension, &block), "an extension with a cross block is accepted")?;
    let mut perturbed = block.matrix();
    perturbed[0] += 1e-9 * extension.matrix().trace();
    ensure(!extends(&extension, &InnerProduct::new(&perturbed)?), "a perturbed B is refused")
}

#[test]
fn definition_3_an_extension_agrees_on_the_subspace() {
    holds(scenes(), &|scene| {
        definition_3(scene, &|a, b| a.extends(b, &scene.span(), rounding(1.0)).unwrap())
    });
}

#[test]
fn definition_3_rejects_demanding_an_invariant_subspace() {
    rejects(scenes(), &|scene| {
        let q = scene.span().basis().clone();
        definition_3(scene, &|a, b| {
            close("AQ = QB", &(a.matrix() * &q), &(&q * b.matrix()), a.matrix().trace()).is_ok()
        })
    });
}

fn theorem_3(scene: &Scene, restricted: &Matrix) -> Outcome {
    let (span, matrix) = (scene.span(), scene.matrix());
    let (p, q) = (scene.vector(0, scene.rank()), scene.vector(1, scene.rank()));
    let outer = form(&span.point(&p)?, &matrix, &span.point(&q)?);
    let scale = matrix.norm() * p.norm() * q.norm();
    close("pᵀBq = (Qp)ᵀA(Qq)", &form(&p, restricted, &q), &outer, scale)?;
    let least = eigenvalues(restricted).min() + rounding(matrix.norm());
    ensure(least >= eigenvalues(&matrix).min(), "B is at least as definite as A")
}

#[test]
fn theorem_3_the_restriction_is_definite_and_is_extended_by_the_metric() {
    holds(scenes(), &|scene| theorem_3(scene, &scene.metric().restrict(&scene.span())?.matrix()));
}

#[test]
fn theorem_3_rejects_the_schur_complement() {
    rejects(scenes(), &|scene| {
        let q = scene.span().basis().clone();
        theorem_3(scene, &inverse(&(q.transpose() * inverse(&scene.matrix()) * q)))
    });
}

#[test]
fn theorem_3_extending_and_then_restricting_returns_the_metric() {
    holds(scenes(), &|scene| {
        let (span, (block, general)) = (scene.span(), general_extension(scene)?);
        for extension in [block.extend(&span)?, general] {
            let (back, scale) = (extension.restrict(&span)?.matrix(), extension.matrix().norm());
            close("Qᵀ extend(B) Q = B", &back, &block.matrix(), scale)?;
            ensure(eigenvalues(&extension.matrix()).min() > rounding(scale), "it is definite")?;
        }
        Ok(())
    });
}

#[test]
fn theorem_3_every_extension_has_a_cross_block_and_a_schur_complement() {
    holds(scenes(), &|scene| {
        let (span, matrix, metric) = (scene.span(), scene.matrix(), scene.metric());
        let outside = span.complement()?;
        let cross = span.basis().transpose() * &matrix * outside.basis();
        let schur = inverse(&(outside.basis().transpose() * inverse(&matrix) * outside.basis()));
        let schur = InnerProduct::new(&((&schur + schur.transpose()) / 2.0))?;
        let rebuilt = metric.restrict(&span)?.extend_with(&span, &cross, &schur)?;
        let scale = matrix.norm() * condition(&matrix, scene.dimension());
        close("A from its blocks", &rebuilt.matrix(), &matrix, scale)
    });
}

fn lemma_12(scene: &Scene, extend: &dyn Fn(&InnerProduct, &Subspace) -> Matrix) -> Outcome {
    let block = scene.metric().restrict(&scene.span())?;
    let mut expected = eigenvalues(&block.matrix()).resize_vertically(scene.dimension(), 1.0);
    expected.as_mut_slice().sort_by(|left, right| right.total_cmp(left));
    let found = eigenvalues(&extend(&block, &scene.span()));
    close("B's eigenvalues, and ones", &found, &expected, expected[0])
}

#[test]
fn lemma_12_the_direct_sum_with_the_identity_is_definite() {
    holds(scenes(), &|scene| lemma_12(scene, &|b, span| b.extend(span).unwrap().matrix()));
}

#[test]
fn lemma_12_rejects_adding_nothing_or_the_whole_identity() {
    for multiple in [0.0, 1.0] {
        rejects(scenes(), &|scene| {
            lemma_12(scene, &|b, span| {
                square(&(span.basis() * b.factor())) + multiple * identity(scene.dimension())
            })
        });
    }
}

/// `L` is the items' matrix, whose rank is planted and is less than its number of columns.
fn lemma_14(scene: &Scene, range: &Subspace) -> Outcome {
    ensure(range.dimension() == scene.rank(), "rank LLᵀ = rank L")?;
    let (projector, factor) = (range.projector(), &scene.items);
    close("range L ⊆ range LLᵀ", &(&projector * factor), factor, factor.norm())?;
    close("equal ranges", &projector, &scene.gram().range_projector(), scene.gram_condition())?;
    let on_kernel = factor.tr_mul(range.complement()?.basis());
    close("ker LLᵀ ⊆ ker Lᵀ", &on_kernel.amax(), &0.0, factor.norm())
}

#[test]
fn lemma_14_a_factor_has_the_range_and_kernel_of_its_square() {
    holds(scenes(), &|scene| {
        lemma_14(scene, &SemiInnerProduct::from_factor(scene.items.clone())?.range()?)
    });
}

#[test]
fn lemma_14_rejects_counting_the_columns() {
    rejects(scenes(), &|scene| {
        lemma_14(scene, &Subspace::from_orthonormal(scene.items.clone().qr().q())?)
    });
}
