//! The algebra again over the rationals, with no tolerance. The exact values then judge the `f64`
//! code. An orthonormal basis is irrational, so the basis `F` here is the independent items.

use num_traits::{ToPrimitive, Zero};
use representer::geometry::{Gram, GramSchmidt};

use crate::support::exact::{self, Exact, congruence, rounded, rounded_column, squared_norm};
use crate::support::scene::{Scene, scenes};
use crate::support::{Outcome, close, condition, ensure, holds_on, square};

fn holds(property: &dyn Fn(&Scene) -> Outcome) {
    holds_on(24, scenes(), property);
}

fn basis(scene: &Scene) -> Exact {
    exact::matrix(&scene.independent.transpose())
}

#[test]
fn theorem_3_and_lemma_12_exactly() {
    holds(&|scene| {
        let (metric, basis) = (exact::matrix(&scene.matrix()), basis(scene));
        let (block, projector) = (congruence(&metric, &basis), exact::projector(&basis));
        ensure(exact::semidefinite_rank(&block) == Some(scene.rank()), "B is definite")?;
        let extension =
            congruence(&metric, &projector) + exact::identity(scene.dimension()) - &projector;
        ensure(congruence(&extension, &basis) == block, "B ⊕ I restricts to B")?;
        let rank = exact::semidefinite_rank(&extension);
        ensure(rank == Some(scene.dimension()), "B ⊕ I is definite")?;

        let (span, scale) = (scene.span(), scene.gram_condition().sqrt());
        close("P", &span.projector(), &rounded(&projector), scale)?;
        let found = scene.metric().restrict(&span)?.extend(&span)?.matrix();
        close("B ⊕ I", &found, &rounded(&extension), scale * (1.0 + scene.matrix().norm()))
    });
}

#[test]
fn proposition_4_and_theorem_5_exactly() {
    holds(&|scene| {
        let (basis, ideal) = (basis(scene), exact::column(&scene.ideal));
        let project = |metric: &Exact| {
            let pull = basis.transpose() * (metric * &ideal);
            &basis * (exact::pseudoinverse(&congruence(metric, &basis)) * pull)
        };
        let (winner, loser) = (exact::column(&scene.item(0)), exact::column(&scene.item(1)));
        let margin = |metric: &Exact, anchor: &Exact| {
            squared_norm(metric, &(&loser - anchor)) - squared_norm(metric, &(&winner - anchor))
        };
        let definite = exact::matrix(&scene.matrix());
        for metric in [&exact::matrix(&square(&scene.thin_factor())), &definite] {
            let moved = project(metric);
            let residual = &ideal - &moved;
            let slope = basis.transpose() * (metric * &residual);
            ensure(slope.iter().all(Zero::is_zero), "u − Qw is A-orthogonal to V")?;
            ensure(margin(metric, &moved) == margin(metric, &ideal), "the margin is kept")?;
            let parts = squared_norm(metric, &moved) + squared_norm(metric, &residual);
            ensure(parts == squared_norm(metric, &ideal), "Pythagoras in the metric")?;
        }

        let (metric, expected) = (scene.metric(), rounded_column(&project(&definite)));
        let conditions =
            scene.gram_condition().sqrt() * condition(&scene.matrix(), scene.dimension());
        let found = metric.project(&scene.span(), &scene.ideal)?;
        close("Qw", &found, &expected, conditions * (scene.ideal.norm() + expected.norm()))?;
        let found = metric.margin(&scene.ideal, &scene.item(0), &scene.item(1))?;
        let scale = scene.matrix().norm() * (scene.ideal.norm() + scene.items.norm()).powi(2);
        close("the margin", &found, &margin(&definite, &ideal).to_f64().unwrap(), scale)
    });
}

#[test]
fn lemma_8_and_corollary_9_exactly() {
    holds(&|scene| {
        let (count, items) = (scene.count(), exact::matrix(&scene.items));
        let a = square(&scene.any(0, count, scene.width)) - square(&scene.any(1, count, 1));
        let (exact_a, b) = (exact::matrix(&a), exact::column(&scene.vector(0, count)));
        let gram_form = congruence(&exact_a, &(&items * items.transpose()));
        let metric = congruence(&exact_a, &items);
        let point = items.transpose() * &b;
        ensure(squared_norm(&metric, &point) == squared_norm(&gram_form, &b), "equal norms")?;
        let rank = exact::semidefinite_rank(&metric);
        ensure(rank == exact::semidefinite_rank(&gram_form), "equal verdicts and ranks")?;

        let scale = scene.items.norm().powi(4) * a.norm();
        close("GaG", &scene.gram().form(&a)?, &rounded(&gram_form), scale)?;
        ensure(rank.is_none() || scene.gram().metric_rank(&a)?.is_some(), "no metric is refused")
    });
}

#[test]
fn lemma_10_lemma_14_and_lemma_15_exactly() {
    holds(&|scene| {
        let (count, gram) = (scene.count(), exact::matrix(&square(&scene.items)));
        let inverse = exact::pseudoinverse(&gram);
        let range = &gram * &inverse;
        ensure(range == range.transpose() && &range * &range == range, "Π is a projector")?;
        let items = exact::matrix(&scene.items);
        ensure(&range * &items == items, "range XXᵀ contains range X")?;
        ensure(exact::rank(&gram) == scene.rank(), "and is no larger")?;

        let factor = scene.any(0, count, scene.width);
        let outer = exact::matrix(&square(&factor));
        let a = congruence(&outer, &inverse);
        ensure(congruence(&a, &gram) == congruence(&outer, &range), "GaG = ΠLLᵀΠ")?;
        let indefinite = &outer + &range - exact::identity(count);
        let rebuilt = congruence(&congruence(&indefinite, &gram), &inverse);
        ensure(rebuilt == congruence(&indefinite, &range), "G†(GaG)G† = ΠaΠ")?;

        let (found, condition, inverse) = (scene.gram(), scene.gram_condition(), rounded(&inverse));
        close("Π", &found.range_projector(), &rounded(&range), condition)?;
        close("G†", &found.pseudoinverse(), &inverse, condition * inverse.norm())?;
        let scale = condition * inverse.norm_squared() * factor.norm_squared();
        close("G†LLᵀG†", &found.coefficients(&factor)?, &rounded(&a), scale)
    });
}

#[test]
fn theorem_17_and_lemma_13_exactly() {
    holds(&|scene| {
        let (items, rank) = (basis(scene), scene.rank());
        let gram = items.transpose() * &items;
        let corner = |size| Exact::from(gram.view((0, 0), (size, size)));
        let minors: Vec<_> = (0..=rank).map(|size| exact::determinant(&corner(size))).collect();
        let cofactors = Exact::from_fn(rank, rank, |item, vector| {
            if item > vector { Zero::zero() } else { exact::cofactor(&corner(vector + 1), item) }
        });
        let orthogonal = &items * cofactors;
        let lengths = Exact::from_fn(rank, rank, |i, j| {
            if i == j { &minors[i] * &minors[i + 1] } else { Zero::zero() }
        });
        ensure(orthogonal.transpose() * &orthogonal == lengths, "orthogonal, of length² Dᵢ₋₁Dᵢ")?;
        let projector = congruence(&exact::inverse(&lengths), &orthogonal.transpose());
        ensure(projector == exact::projector(&items), "EEᵀ = P")?;

        let expected = rounded(&orthogonal) * rounded(&exact::inverse(&lengths)).map(f64::sqrt);
        let found = Gram::of_items(&scene.independent)?;
        let condition = condition(found.matrix(), rank);
        close("E", &GramSchmidt::new(&found)?.basis(&scene.independent)?, &expected, condition)?;
        let alpha = found.cholesky_coordinates(&(&scene.independent * &scene.ideal))?;
        close("α", &alpha, &expected.tr_mul(&scene.ideal), condition * scene.ideal.norm())
    });
}
