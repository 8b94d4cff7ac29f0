use approx::assert_relative_eq;
use nalgebra::{DMatrix, dmatrix};
use rand::Rng;

use super::*;
use crate::data::Comparison;
use crate::problem::{ComparisonSet, Loss, Penalty};

/// Free users, fixed users, and a base without users; six items in three dimensions.
fn problems(loss: Loss, random: &mut impl Rng) -> [Problem; 3] {
    let mut uniform = |rows| DMatrix::from_fn(rows, 3, |_, _| random.random_range(-0.5..0.5));
    let (coordinates, ideal_points) = (uniform(6), uniform(2));
    let comparisons = [
        Comparison::triplet(0, 1, 2),
        Comparison::triplet(3, 5, 0).tied(),
        Comparison::quadruplet([1, 4], [2, 5]).weighted(3.0),
        Comparison::preference(0, 2, 3),
        Comparison::preference(1, 4, 0).weighted(0.5),
    ];
    let pose = |comparisons: &[Comparison], base| {
        let penalty = Penalty { trace: 0.1, frobenius: 0.2, ideal: 0.3, base };
        Problem::new(&coordinates, ComparisonSet::new(6, comparisons).unwrap(), loss, penalty)
            .unwrap()
    };
    let fixed = pose(&comparisons, 0.0).at_ideal_points(&ideal_points).unwrap();
    [pose(&comparisons, 0.0), fixed, pose(&comparisons[..3], 0.7)]
}

fn entries(parameters: &mut Parameters) -> impl Iterator<Item = &mut f64> {
    parameters.map.iter_mut().chain(parameters.ideal_points.iter_mut())
}

#[test]
fn minibatch_gradients_average_to_the_objectives_finite_differences() {
    const STEP: f64 = 1e-6;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (loss, form) in Loss::ALL
        .into_iter()
        .flat_map(|loss| [(loss, AdamForm::Coordinates), (loss, AdamForm::Gram)])
    {
        for problem in problems(loss, &mut random) {
            let variables = Variables::new(&problem, form).unwrap();
            let mut start = variables.standard_normal(&problem, 2, &mut random);
            let mut batches = Batches::new(&problem, 2);
            let rows: Vec<usize> = (0..problem.comparisons().rows().len()).collect();
            let mut mean = vec![0.0; entries(&mut start).count()];
            for batch in rows.chunks(2) {
                let gradient = batches.gradient(&variables.model(&start), batch);
                let mut gradient = variables.pull_back(gradient).into_owned();
                for (mean, slope) in mean.iter_mut().zip(entries(&mut gradient)) {
                    *mean += *slope * 2.0 / rows.len() as f64;
                }
            }
            for (index, slope) in mean.into_iter().enumerate() {
                let objective = |shift: f64| {
                    let mut moved = start.clone();
                    *entries(&mut moved).nth(index).unwrap() += shift;
                    let Parameters { map, ideal_points } = variables.model(&moved).into_owned();
                    problem
                        .objective(&Factor::from_map(map, &ideal_points.transpose()).unwrap())
                        .unwrap()
                };
                let difference = (objective(STEP) - objective(-STEP)) / (2.0 * STEP);
                assert_relative_eq!(slope, difference, epsilon = 1e-6, max_relative = 1e-6);
            }
        }
    }
}

#[test]
fn the_gram_form_places_items_at_the_projection_of_its_factor() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let [problem, ..] = problems(Loss::Hinge, &mut random);
    let variables = Variables::new(&problem, AdamForm::Gram).unwrap();
    let start = variables.standard_normal(&problem, 3, &mut random);
    let positions = problem.points().transpose() * &variables.model(&start).map;
    // Π L is the point of range G that has G (Π L − L) = 0.
    let gram = problem.points().transpose() * problem.points();
    assert!((gram * (positions - start.map)).amax() < 1e-12);
}

#[test]
fn steps_follow_the_published_update() {
    let scalar = |value| Parameters { map: dmatrix![value], ideal_points: dmatrix![-value] };
    let (mut current, mut expected) = (scalar(1.0), 1.0);
    let (mut moments, mut mean, mut square) = (Moments::new(&current), 0.0, 0.0);
    for (slope, step) in [2.0, -0.5, 0.0, 1e-7, 30.0].into_iter().zip(1..) {
        moments.step(&mut current, &scalar(slope), 0.01);
        mean = 0.9 * mean + 0.1 * slope;
        square = 0.999 * square + 0.001 * slope * slope;
        let (mean, square) =
            (mean / (1.0 - 0.9_f64.powi(step)), square / (1.0 - 0.999_f64.powi(step)));
        expected -= 0.01 * mean / (square.sqrt() + 1e-8);
        assert_relative_eq!(current.map[0], expected, max_relative = 1e-13);
        assert_relative_eq!(current.ideal_points[0], -expected, max_relative = 1e-13);
    }
}
