//! Moving the ideal point into the span, and what that does to margins and to the objective.

use representer::data::Comparison;
use representer::geometry::{InnerProduct, SemiInnerProduct, Subspace};
use representer::nalgebra::{dmatrix, dvector};
use representer::problem::{ComparisonSet, Factor, Loss, Penalty, Problem};

use crate::inner_products::general_extension;
use crate::support::scene::{Scene, scenes};
use crate::support::*;

/// A bound on every squared distance among the items, `u` and its projection.
fn extent(scene: &Scene, metric: &SemiInnerProduct, moved: &Vector) -> f64 {
    metric.matrix().norm() * (scene.items.norm() + scene.ideal.norm() + moved.norm()).powi(2)
}

/// `(B, w)` gives every pair of items the margin that `(A, u)` does.
fn proposition_4(scene: &Scene, metric: &SemiInnerProduct, moved: &Vector) -> Outcome {
    let (span, scale) = (scene.span(), extent(scene, metric, moved));
    let (block, w) = (metric.restrict(&span)?, span.coordinates(moved)?);
    close("the projection is in V", &span.project(moved)?, moved, moved.norm())?;
    for first in 0..scene.count() {
        for second in 0..first {
            let (winner, loser) = (scene.item(first), scene.item(second));
            let inside =
                block.margin(&w, &span.coordinates(&winner)?, &span.coordinates(&loser)?)?;
            close("the margin", &inside, &metric.margin(&scene.ideal, &winner, &loser)?, scale)?;
        }
    }
    let residual = span.coordinates(&(metric.matrix() * (&scene.ideal - moved)))?;
    let scale = metric.matrix().norm() * (scene.ideal.norm() + moved.norm());
    close("QᵀA(u − Qw) = 0", &residual.amax(), &0.0, scale)
}

#[test]
fn proposition_4_projection_in_the_metric_keeps_every_margin() {
    holds(scenes(), &|scene| {
        let metric = scene.metric();
        proposition_4(scene, &metric, &metric.project(&scene.span(), &scene.ideal)?)
    });
}

#[test]
fn proposition_4_holds_for_a_singular_metric() {
    holds(scenes(), &|scene| {
        let metric = scene.singular_metric();
        proposition_4(scene, &metric, &metric.project(&scene.span(), &scene.ideal)?)
    });
}

#[test]
fn proposition_4_a_metric_that_is_blind_to_the_span_projects_to_the_origin() {
    holds(scenes(), &|scene| {
        let span = scene.span();
        let blind = SemiInnerProduct::from_factor(span.complement()?.basis() * 1e6)?;
        ensure(blind.project(&span, &scene.ideal)?.amax() == 0.0, "rounding is not inverted")
    });
}

#[test]
fn proposition_4_rejects_the_euclidean_projection() {
    rejects(scenes(), &|scene| {
        proposition_4(scene, &scene.metric(), &scene.span().project(&scene.ideal)?)
    });
}

#[test]
fn proposition_4_a_model_of_the_span_keeps_its_margins_in_any_extension() {
    holds(scenes(), &|scene| {
        let (span, (block, extension)) = (scene.span(), general_extension(scene)?);
        let (w, winner, loser) = (scene.vector(0, scene.rank()), scene.item(0), scene.item(1));
        let inside = block.margin(&w, &span.coordinates(&winner)?, &span.coordinates(&loser)?)?;
        let outside = extension.margin(&span.point(&w)?, &winner, &loser)?;
        close("the margin", &outside, &inside, extent(scene, &extension, &w))
    });
}

/// λ in the objectives below.
pub const IDEAL: f64 = 0.25;

/// One user's hinge problem in which each item beats the next. A copy of the first item is added
/// last, so that even a single item has a rival.
pub fn chain(coordinates: &Matrix, ideal: f64) -> Outcome<Problem> {
    let count = coordinates.nrows();
    let closed =
        Matrix::from_fn(count + 1, coordinates.ncols(), |i, j| coordinates[(i % count, j)]);
    let wins: Vec<_> = (0..count).map(|item| Comparison::preference(0, item, item + 1)).collect();
    let penalty = Penalty { ideal, ..Penalty::default() };
    Ok(Problem::new(&closed, ComparisonSet::new(count + 1, &wins)?, Loss::Hinge, penalty)?)
}

/// `J(A, u)` on a [`chain`], by the objective that the solvers minimise.
pub fn objective(
    items: &Matrix,
    metric: &SemiInnerProduct,
    u: &Vector,
    ideal: f64,
) -> Outcome<f64> {
    let ideal_points = Matrix::from_row_slice(1, u.len(), u.as_slice());
    Ok(chain(items, ideal)?
        .objective(&Factor::from_map(metric.factor().clone(), &ideal_points)?)?)
}

type Objective<'a> = &'a dyn Fn(&Matrix, &SemiInnerProduct, &Vector) -> Outcome<f64>;

fn theorem_5(scene: &Scene, objective: Objective<'_>) -> Outcome {
    let (span, metric) = (scene.span(), scene.metric());
    let moved = metric.project(&span, &scene.ideal)?;
    let (block, w) = (metric.restrict(&span)?, span.coordinates(&moved)?);
    let (lost, scale) =
        (metric.squared_distance(&scene.ideal, &moved)?, extent(scene, &metric, &moved));
    let parts = block.squared_norm(&w)? + lost;
    close("Pythagoras in the metric", &parts, &metric.squared_norm(&scene.ideal)?, scale)?;
    ensure(lost > 0.0, "leaving the span costs something")?;
    let whole = objective(&scene.items, &metric, &scene.ideal)?;
    let inside = objective(&(&scene.items * span.basis()), &block, &w)?;
    close("J(A, u) − J(B, w) = λ‖u − Qw‖²_A", &(whole - inside), &(IDEAL * lost), 1.0 + scale)
}

#[test]
fn theorem_5_leaving_the_span_costs_the_squared_distance_from_it() {
    holds(scenes(), &|scene| theorem_5(scene, &|items, a, u| objective(items, a, u, IDEAL)));
}

#[test]
fn theorem_5_rejects_a_euclidean_penalty() {
    rejects(scenes(), &|scene| {
        theorem_5(scene, &|items, a, u| Ok(objective(items, a, u, 0.0)? + IDEAL * u.norm_squared()))
    });
}

type Projection<'a> = &'a dyn Fn(&InnerProduct, &Subspace, &Vector) -> Vector;

fn figure_1(height: f64, project: Projection<'_>) -> Outcome {
    let metric = InnerProduct::new(&dmatrix![1.0, 1.0; 1.0, 2.0])?;
    let (first, second) = (dvector![1.0, 0.0], dvector![-1.0, 0.0]);
    let ideal = dvector![0.0, height];
    let moved = project(&metric, &Subspace::span(&dmatrix![1.0, 0.0; -1.0, 0.0])?, &ideal);
    let scale = 1.0 + height * height;
    for (point, squared_norm) in [(&ideal, 2.0 * height * height), (&moved, height * height)] {
        // The paper's δ is positive when the first item is the farther.
        close("δ", &metric.margin(point, &second, &first)?, &(-4.0 * height), scale)?;
        close("uᵀAu", &metric.squared_norm(point)?, &squared_norm, scale)?;
    }
    close("the projection", &moved, &dvector![height, 0.0], scale)
}

fn heights() -> proptest::strategy::BoxedStrategy<f64> {
    proptest::strategy::Strategy::boxed(-100.0..100.0)
}

#[test]
fn figure_1_the_ideal_point_slides_along_a_line_of_equal_margin() {
    holds(heights(), &|&height| figure_1(height, &|a, span, u| a.project(span, u).unwrap()));
}

#[test]
fn figure_1_rejects_the_euclidean_projection() {
    rejects(heights(), &|&height| figure_1(height, &|_, span, u| span.project(u).unwrap()));
}

fn theorem_6(scene: &Scene, margin: &dyn Fn(&InnerProduct, [&Vector; 3]) -> f64) -> Outcome {
    let (span, (block, general)) = (scene.span(), general_extension(scene)?);
    let [anchor, near, far] = [0, 1, 2].map(|index| scene.item(index));
    let (p, q) = (span.coordinates(&(&anchor - &far))?, span.coordinates(&(&anchor - &near))?);
    let expected = form(&p, &block.matrix(), &p) - form(&q, &block.matrix(), &q);
    for extension in [block.extend(&span)?, general] {
        let scale = extension.matrix().norm() * scene.items.norm_squared();
        close("the margin in B", &margin(&extension, [&anchor, &near, &far]), &expected, scale)?;
    }
    Ok(())
}

#[test]
fn theorem_6_triplet_margins_depend_only_on_the_restriction() {
    holds(scenes(), &|scene| theorem_6(scene, &|a, [x, y, z]| a.margin(x, y, z).unwrap()));
}

/// `‖anchor − far‖_A − ‖anchor − near‖_A`.
pub fn unsquared_margin(metric: &InnerProduct, [anchor, near, far]: [&Vector; 3]) -> f64 {
    let distance = |other| metric.squared_distance(anchor, other).unwrap().sqrt();
    distance(far) - distance(near)
}

#[test]
fn theorem_6_rejects_unsquared_distances() {
    rejects(scenes(), &|scene| theorem_6(scene, &unsquared_margin));
}
