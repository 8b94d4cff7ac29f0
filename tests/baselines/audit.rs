use approx::assert_relative_eq;
use proptest::prelude::*;
use representer::data::{Relation, Scale};
use representer::kernel::Points;
use representer::learn::{
    Audit, Claims, Foreign, Metric, ReferenceKind, Space, Uniqueness, audit, basis_coordinates,
    paper_settings, read_ideal_points, read_matrix,
};
use representer::model::{Posed, Settings};
use representer::nalgebra::{DMatrix, dmatrix};
use representer::solve::{clarabel, low_rank};
use representer::{Comparison, Control, Dataset, Items, Kernel, Loss, Penalty};

use crate::support::{config, dataset, normal, seeded};

const PENALTY: Penalty = Penalty { trace: 0.02, frobenius: 0.03, ideal: 0.05, base: 0.0 };

fn raw(kernel: Kernel, center: bool) -> Settings {
    let mut settings = Settings { scale: Scale::None, ..Settings::new(kernel, PENALTY) };
    settings.basis.center = center;
    settings
}

fn audited(dataset: &Dataset, settings: &Settings, model: &Foreign, claims: &Claims) -> Audit {
    audit(dataset, settings, model, claims, &Control::default()).unwrap()
}

/// The margins and the mean loss of `A` and `u` on the rows of `points`, from their definitions.
fn by_definition(
    dataset: &Dataset,
    points: &DMatrix<f64>,
    metric: &DMatrix<f64>,
    ideal_points: &DMatrix<f64>,
    loss: Loss,
) -> (Vec<f64>, f64) {
    let margin = |comparison: &Comparison| {
        let (anchor, near, far) = match comparison.relation {
            Relation::Preference { user, winner, loser } => (ideal_points.row(user), winner, loser),
            Relation::Triplet { anchor, near, far } => (points.row(anchor), near, far),
            Relation::Quadruplet { .. } => unreachable!(),
        };
        let distance =
            |item| ((points.row(item) - anchor) * metric).dot(&(points.row(item) - anchor));
        distance(far) - distance(near)
    };
    let margins: Vec<f64> = dataset.comparisons.iter().map(margin).collect();
    let mean = representer::model::Score::of(&margins, &dataset.comparisons, loss).unwrap().loss;
    (margins, mean)
}

proptest! {
    #![proptest_config(config(16))]

    /// With more features than items, part of the penalty lies outside their span.
    #[test]
    fn a_feature_model_is_measured_by_its_own_objective(seed: u64, features in 2_usize..10, users in 0_usize..3, center: bool) {
        let ((dataset, points), mut random) = (dataset(6, features, users, seed), seeded(!seed));
        let (map, ideal_points) = (normal(features, 2, &mut random), normal(users, features, &mut random));
        let mut settings = raw(Kernel::Linear, center);
        settings.penalty.base = if users == 0 { 0.3 } else { 0.0 };
        let metric = &map * map.transpose();
        let with_base = &metric + DMatrix::identity(features, features) * settings.penalty.base;
        let (margins, loss) = by_definition(&dataset, &points, &with_base, &ideal_points, settings.loss);
        let origin = points.rows(0, 5).row_mean() * f64::from(center);
        let pull: f64 = ideal_points.row_iter().map(|u| ((u - &origin) * &map).norm_squared()).sum();
        let objective = loss + 0.02 * metric.trace() + 0.015 * metric.norm_squared() + 0.05 * pull;
        let claims = Claims { margins: Some(margins), loss: Some(loss), objective: Some(objective) };

        for metric in [Metric::Factor(map), Metric::Matrix(metric)] {
            let model = Foreign { space: Space::Features, metric, ideal_points: ideal_points.clone() };
            let report = audited(&dataset, &settings, &model, &claims);
            assert_relative_eq!(report.objective, objective, max_relative = 1e-10);
            prop_assert!(report.checked && report.excess.unwrap() > 0.0);
            prop_assert_eq!(report.optimum.unwrap().kind, ReferenceKind::Proven);
        }
    }

    /// Lemma 8: `‖X b‖²` under `X a Xᵀ` is `bᵀ G a G b`. The last item is not compared.
    #[test]
    fn an_expansion_is_measured_in_gram_form(seed: u64, center: bool) {
        let ((dataset, points), mut random) = (dataset(6, 2, 2, seed), seeded(!seed));
        let settings = raw(Kernel::Gaussian { length_scale: 0.7 }, center);
        let gram = settings.kernel.gram(&Points::new(points).unwrap()).unwrap();
        let (factor, ideal_points) = (normal(6, 3, &mut random), normal(2, 6, &mut random));
        let (coefficients, units) = (&factor * factor.transpose(), DMatrix::identity(6, 6));
        let (margins, loss) = by_definition(&dataset, &units, &(&gram * &coefficients * &gram), &ideal_points, settings.loss);
        let origin = units.rows(0, 5).row_mean() * f64::from(center);
        let pull: f64 = ideal_points.row_iter().map(|b| ((b - &origin) * &gram * &factor).norm_squared()).sum();
        let mixed = &coefficients * &gram;
        let objective = loss + 0.02 * mixed.trace() + 0.015 * (&mixed * &mixed).trace() + 0.05 * pull;
        let claims = Claims { margins: Some(margins), ..Claims::default() };

        for metric in [Metric::Factor(factor), Metric::Matrix(coefficients)] {
            let model = Foreign { space: Space::Items, metric, ideal_points: ideal_points.clone() };
            let report = audited(&dataset, &settings, &model, &claims);
            assert_relative_eq!(report.objective, objective, max_relative = 1e-8);
        }
    }
}

#[test]
fn the_optimum_has_no_excess_and_a_doubled_metric_is_one_norm_away() {
    let (mut dataset, _) = dataset(8, 2, 1, 1);
    dataset.comparisons.push(Comparison::preference(0, 1, 2).weighted(0.0));
    let settings = raw(Kernel::Gaussian { length_scale: 1.0 }, true);
    let posed = Posed::new(&dataset, &settings).unwrap();
    let exported = basis_coordinates(&dataset, &settings).unwrap();
    assert_relative_eq!(
        exported.rows(0, 7).into_owned(),
        posed.basis().coordinates(),
        epsilon = 1e-9
    );
    let best = low_rank(posed.problem(), &Control::default()).unwrap().factor;
    let scaled = |scale: f64| {
        let metric = Metric::Matrix(best.metric() * scale);
        let model = Foreign { space: Space::Basis, metric, ideal_points: best.ideal_points() };
        audited(&dataset, &settings, &model, &Claims::default())
    };
    let (same, doubled, zero) = (scaled(1.0), scaled(2.0), scaled(0.0));
    assert!((0.0..1e-6).contains(&same.excess.unwrap()) && !same.checked);
    assert!(same.difference.unwrap().metric_distance < 1e-8);

    let difference = doubled.difference.unwrap();
    assert_relative_eq!(difference.metric_distance, best.metric().norm(), max_relative = 1e-8);
    assert_relative_eq!(difference.metric_cosine.unwrap(), 1.0, max_relative = 1e-8);
    assert_eq!((difference.training.differing, difference.uniqueness), (0, Uniqueness::Unique));
    let difference = zero.difference.unwrap();
    assert_eq!((difference.training.differing, difference.held_out.differing), (40, 1));
    assert_eq!(difference.metric_cosine, None);
}

fn untrained(space: Space, size: usize) -> Foreign {
    let metric = Metric::Factor(DMatrix::identity(size, 1));
    Foreign { space, metric, ideal_points: DMatrix::zeros(1, size) }
}

#[test]
fn the_papers_objective_is_proven_by_free_scores_even_past_clarabels_size() {
    let settings = paper_settings(Kernel::Gaussian { length_scale: 1.0 }, 0.002);
    for items in [8, 300] {
        let dataset = dataset(items, 6, 1, 2).0;
        let report =
            audited(&dataset, &settings, &untrained(Space::Items, items), &Claims::default());
        assert_eq!(report.optimum.unwrap().kind, ReferenceKind::Proven);
        assert_eq!(report.difference.unwrap().uniqueness, Uniqueness::NotUnique);
        match clarabel(Posed::new(&dataset, &settings).unwrap().problem(), &Control::default()) {
            Ok(sdp) => assert_relative_eq!(
                sdp.certificate.objective,
                report.optimum.unwrap().value,
                epsilon = 1e-6
            ),
            Err(_) => assert_eq!(items, 300),
        }
    }
}

/// Items 1 and 2 on a line, with `A = 1/4` and `u = 2`: margins ¼, ¼ and −¼, and `λ ‖u‖²_A = 0.1`.
#[test]
fn a_mismatch_names_its_likely_cause() {
    let comparisons =
        [(1, 0), (1, 0), (0, 1)].map(|(winner, loser)| Comparison::preference(0, winner, loser));
    let dataset =
        Dataset::new(Items::from_matrix(&dmatrix![1.0; 2.0]).unwrap(), comparisons.to_vec());
    let model = Foreign {
        space: Space::Features,
        metric: Metric::Factor(dmatrix![0.5]),
        ideal_points: dmatrix![2.0],
    };
    let settings = paper_settings(Kernel::Linear, 0.1);
    let margins = |margins: &[f64]| Claims { margins: Some(margins.to_vec()), ..Claims::default() };
    let objective = |value| Claims { objective: Some(value), ..Claims::default() };
    assert!(audited(&dataset, &settings, &model, &objective(2.75 / 3.0 + 0.1)).checked);
    for (claims, cause) in [
        (margins(&[-0.25, -0.25, 0.25]), "every sign is reversed"),
        (margins(&[0.25, 0.25, 0.25]), "multiply each of yours by its label"),
        (margins(&[0.25, 0.26, -0.25]), "comparison 2"),
        (margins(&[0.25, 0.25, f64::NAN]), "comparison 3"),
        (margins(&[0.25]), "expected 3"),
        (objective(2.75 / 3.0), "without the penalties"),
        (objective(2.85), "sums the loss"),
        (objective(3.05), "is a sum"),
        (objective(3.25 / 3.0 + 0.1), "label reversed"),
        (objective(2.75 / 3.0 + 0.4), "weight decay"),
    ] {
        let error = audit(&dataset, &settings, &model, &claims, &Control::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_model_that_does_not_fit_is_refused() {
    let dataset = dataset(6, 2, 1, 3).0;
    let plain = untrained(Space::Features, 2);
    for (kernel, model, cause) in [
        (Kernel::Circular, plain.clone(), "needs the linear kernel"),
        (Kernel::Linear, untrained(Space::Items, 5), "expected 6 (one for each item)"),
        (
            Kernel::Linear,
            Foreign { ideal_points: DMatrix::zeros(0, 2), ..plain.clone() },
            "each user",
        ),
        (
            Kernel::Linear,
            Foreign { metric: Metric::Matrix(dmatrix![1.0, 0.0; 0.0, -1.0]), ..plain.clone() },
            "semidefinite",
        ),
        (Kernel::Linear, Foreign { ideal_points: dmatrix![f64::NAN, 0.0], ..plain }, "not finite"),
    ] {
        let refused =
            audit(&dataset, &raw(kernel, true), &model, &Claims::default(), &Control::default());
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn files_are_matched_to_users_by_id_and_faults_are_placed() {
    let folder = tempfile::tempdir().unwrap();
    let file = |text: &str| {
        let path = folder.path().join("matrix.csv");
        std::fs::write(&path, text).unwrap();
        path
    };
    let users = ["10".to_owned(), "2".to_owned()];
    assert_eq!(read_matrix(&file("# B\n1, 2e0\n3,4\n")).unwrap(), dmatrix![1.0, 2.0; 3.0, 4.0]);
    assert_eq!(read_ideal_points(&file("1\n2\n"), &users[..1]).unwrap(), dmatrix![1.0, 2.0]);
    assert_eq!(
        read_ideal_points(&file("2,1,2\n10,3,4\n"), &users).unwrap(),
        dmatrix![3.0, 4.0; 1.0, 2.0]
    );
    for (text, cause) in [
        ("2,1\n", "the user \"10\""),
        ("2,1\n10,1\n2,5\n", "3 rows"),
        ("2,1\n10,nan\n", "row 2, column 2"),
        ("2,1\n10,1,1\n", "line: 2"),
        ("", "no numbers"),
    ] {
        let error = read_ideal_points(&file(text), &users).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("matrix.csv"), "{error}");
    }
}
