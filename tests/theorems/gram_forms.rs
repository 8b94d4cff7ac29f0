//! Metrics and points written in the coefficients of items that may be dependent.

use representer::geometry::{Gram, SemiInnerProduct};
use representer::nalgebra::dmatrix;

use crate::projection::{IDEAL, objective};
use crate::support::scene::{Scene, scenes};
use crate::support::*;

/// `XaXᵀ`.
fn expanded(scene: &Scene, coefficients: &Matrix) -> Matrix {
    scene.items.transpose() * coefficients * &scene.items
}

fn lemma_8(scene: &Scene, form_of: &dyn Fn(&Matrix) -> Matrix) -> Outcome {
    // Dividing by 7 makes the arithmetic round.
    let (a, b) = (scene.any(0, scene.count(), scene.count()) / 7.0, scene.vector(0, scene.count()));
    let (point, other) = (scene.items.tr_mul(&b), scene.vector(1, scene.count()));
    let (metric, in_coefficients) = (expanded(scene, &a), form_of(&a));
    let scale = a.norm() * (scene.items.norm_squared() * (b.norm() + other.norm())).powi(2);
    let expected = form(&point, &metric, &point);
    close("bᵀGaGb = (Xb)ᵀXaXᵀ(Xb)", &form(&b, &in_coefficients, &b), &expected, scale)?;
    let expected = form(&point, &metric, &scene.items.tr_mul(&other));
    close("and between two points", &form(&b, &in_coefficients, &other), &expected, scale)
}

#[test]
fn lemma_8_the_gram_form_gives_the_metric_s_norms() {
    holds(scenes(), &|scene| lemma_8(scene, &|a| scene.gram().form(a).unwrap()));
}

#[test]
fn lemma_8_rejects_the_coefficients_alone() {
    rejects(scenes(), &|scene| lemma_8(scene, &Matrix::clone));
}

/// A symmetric `a = ±RRᵀ − K`, where `K` is semidefinite and `XK = 0`, with the rank of `XaXᵀ` if
/// that is semidefinite.
///
/// `R` picks some of the independent items, so no positive eigenvalue is near rounding.
fn planted_coefficients(scene: &Scene) -> (Matrix, Option<usize>) {
    let (count, rank) = (scene.count(), scene.rank());
    let exact_gram = exact::matrix(&square(&scene.items));
    let range = exact::rounded(&(exact::pseudoinverse(&exact_gram) * exact_gram));
    let signs =
        scene.vector(0, count).map(|entry| if entry < -2.0 { -1.0 } else { entry.clamp(0.0, 1.0) });
    let picks = Matrix::from_fn(count, rank, |item, basis| {
        let first = (0..count).find(|&index| scene.item(index) == row(&scene.independent, basis));
        f64::from(first == Some(item))
    });
    let signs = signs.rows(0, rank).into_owned();
    let a = &picks * Matrix::from_diagonal(&signs) * picks.transpose()
        - 3.0 * (identity(count) - range);
    (a, (signs.min() >= 0.0).then(|| signs.sum() as usize))
}

fn corollary_9(scene: &Scene, metric_rank: &dyn Fn(&Matrix) -> Option<usize>) -> Outcome {
    let (a, expected) = planted_coefficients(scene);
    let found = metric_rank(&a);
    ensure(found.is_some() == expected.is_some(), "XaXᵀ is semidefinite just when GaG is")?;
    ensure(found == expected, format_args!("the rank is {expected:?}, not {found:?}"))
}

#[test]
fn corollary_9_the_gram_form_decides_definiteness() {
    holds(scenes(), &|scene| corollary_9(scene, &|a| scene.gram().metric_rank(a).unwrap()));
    let ones = Gram::new(Matrix::repeat(2, 2, 1.0)).unwrap();
    assert_eq!(ones.metric_rank(&dmatrix![2.0, 0.0; 0.0, -1.0]), Ok(Some(1)));
    assert_eq!(ones.metric_rank(&dmatrix![1.0, 0.0; 0.0, -1.0]), Ok(Some(0)));
    assert_eq!(ones.metric_rank(&dmatrix![1.0, 0.0; 0.0, -2.0]), Ok(None));
}

#[test]
fn corollary_9_rejects_testing_the_coefficients_and_every_constant_verdict() {
    rejects(scenes(), &|scene| {
        let rank = planted_coefficients(scene).1;
        corollary_9(scene, &|a| rank.filter(|_| eigenvalues(a).min() > -rounding(a.norm())))
    });
    rejects(scenes(), &|scene| corollary_9(scene, &|_| None));
    rejects(scenes(), &|scene| ensure(planted_coefficients(scene).1.is_some(), "semidefinite"));
}

fn lemma_10_forward(scene: &Scene, expected: &dyn Fn(&Gram, &Matrix) -> Matrix) -> Outcome {
    let (gram, factor) = (scene.gram(), scene.any(0, scene.count(), scene.width));
    let a = gram.coefficients(&factor)?;
    let found = gram.form(&a)?;
    // G† errs by ε κ of its size, and the entries of a cancel in GaG.
    let scale =
        scene.gram_condition() * factor.norm_squared() + gram.matrix().norm_squared() * a.norm();
    close("GaG", &found, &expected(&gram, &factor), scale)?;
    ensure(eigenvalues(&found).min() >= -rounding(scale), "GaG is semidefinite")?;
    ensure(gram.metric_rank(&a)?.is_some(), "so is XaXᵀ")
}

#[test]
fn lemma_10_any_factor_gives_a_semidefinite_metric() {
    holds(scenes(), &|scene| lemma_10_forward(scene, &|g, l| square(&(g.range_projector() * l))));
}

#[test]
fn lemma_10_rejects_leaving_out_the_projector() {
    rejects(scenes(), &|scene| lemma_10_forward(scene, &|_, l| square(l)));
}

/// Factors `GaG` for an indefinite `a`, less `dropped` columns, and rebuilds the coefficients.
fn lemma_10_converse(scene: &Scene, dropped: usize, projected: bool) -> Outcome {
    let (gram, count) = (scene.gram(), scene.count());
    let (range, root) = (gram.range_projector(), scene.any(0, count, 1 + scene.width));
    let a = square(&root) - 3.0 * (identity(count) - &range);
    // G annihilates the second term, and without it the product is exact.
    let gram_form = square(&(gram.matrix() * &root));
    close("GaG", &gram.form(&a)?, &gram_form, gram.matrix().norm_squared() * (3.0 + a.norm()))?;
    let factor = SemiInnerProduct::new(&gram_form)?.factor().clone();
    let rebuilt =
        gram.coefficients(&factor.columns(0, factor.ncols().saturating_sub(dropped)).into())?;
    let (condition, size) = (scene.gram_condition(), 3.0 + a.norm());
    let scale = gram.matrix().norm_squared() * (size * condition + rebuilt.norm());
    close("GaG comes back", &gram.form(&rebuilt)?, &gram_form, scale)?;
    let expected = if projected { &range * &a * &range } else { a };
    close("G†LLᵀG†", &rebuilt, &expected, condition * condition * size)
}

#[test]
fn lemma_10_every_semidefinite_metric_comes_from_a_factor_up_to_the_projector() {
    holds(scenes(), &|scene| lemma_10_converse(scene, 0, true));
}

#[test]
fn lemma_10_rejects_a_narrow_factor_and_the_converse_as_printed() {
    rejects(scenes(), &|scene| lemma_10_converse(scene, 1, true));
    rejects(scenes(), &|scene| lemma_10_converse(scene, 0, false));
}

/// With unit vectors for items, `A_G` and `b` have the objective of the model that they stand for.
fn proposition_11(scene: &Scene, gram_form: &SemiInnerProduct) -> Outcome {
    let (gram, count) = (scene.gram(), scene.count());
    let inverse = exact::rounded(&exact::pseudoinverse(&exact::matrix(gram.matrix())));
    let factor = scene.items.transpose() * &inverse * gram_form.factor();
    let (metric, b) = (SemiInnerProduct::from_factor(factor)?, scene.vector(0, count));
    let expected = objective(&scene.items, &metric, &scene.items.tr_mul(&b), IDEAL)?;
    let unseen = (identity(count) - gram.range_projector()) * scene.vector(1, count);
    let size = 1.0 + gram_form.matrix().norm() * (1.0 + b.norm() + unseen.norm()).powi(2);
    for b in [b.clone(), b + unseen] {
        let found = objective(&identity(count), gram_form, &b, IDEAL)?;
        close("J(A_G, b) = J(A, Xb)", &found, &expected, size * scene.gram_condition())?;
    }
    Ok(())
}

#[test]
fn proposition_11_gram_coordinates_reproduce_the_objective() {
    holds(scenes(), &|scene| {
        let gram_form = SemiInnerProduct::from_factor(&scene.items * &scene.factor)?;
        let b = scene.vector(0, scene.count());
        let expected = objective(&scene.items, &scene.metric(), &scene.items.tr_mul(&b), IDEAL)?;
        let found = objective(&identity(scene.count()), &gram_form, &b, IDEAL)?;
        let scale = 1.0 + scene.matrix().norm() * (scene.items.norm() * (1.0 + b.norm())).powi(2);
        close("J(XᵀAX, b) = J(A, Xb)", &found, &expected, scale)?;
        proposition_11(scene, &gram_form)
    });
}

#[test]
fn proposition_11_rejects_a_form_outside_the_range_of_the_gram_matrix() {
    rejects(scenes(), &|scene| {
        proposition_11(scene, &SemiInnerProduct::new(&scene.definite(0, scene.count()))?)
    });
}

fn lemma_15(scene: &Scene, pseudoinverse: &Matrix) -> Outcome {
    let (gram, scale) = (scene.gram(), scene.gram_condition());
    let (matrix, projector) = (gram.matrix(), gram.matrix() * pseudoinverse);
    close("GG† = G†G", &projector, &(pseudoinverse * matrix), scale)?;
    close("Π = Πᵀ", &projector, &projector.transpose(), scale)?;
    close("Π² = Π", &(&projector * &projector), &projector, scale)?;
    close("ΠG = G", &(&projector * matrix), matrix, scale * matrix.norm())?;
    close("tr Π = rank", &projector.trace(), &(scene.rank() as f64), scale)?;
    ensure(gram.rank() == scene.rank(), "the planted rank")?;
    close("Π = UUᵀ", &projector, &gram.range_projector(), scale)
}

#[test]
fn lemma_15_the_pseudoinverse_gives_the_projector_onto_the_range() {
    holds(scenes(), &|scene| lemma_15(scene, &scene.gram().pseudoinverse()));
}

#[test]
fn lemma_15_rejects_inverting_eigenvalues_that_are_rounding() {
    rejects(scenes(), &|scene| {
        let mut eigen = square(&scene.items).symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = if *value == 0.0 { 0.0 } else { value.recip() });
        lemma_15(scene, &eigen.recompose())
    });
}
