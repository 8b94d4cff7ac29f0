use std::time::Duration;

use representer::learn::{
    CompareOptions, Holdout, ReferenceKind, SolverComparison, compare, paper_settings,
};
use representer::model::{Posed, Settings};
use representer::solve::Adam;
use representer::{Control, Dataset, Kernel, Penalty, Solver, Status};

use crate::support::dataset;

fn penalised(kernel: Kernel) -> Settings {
    Settings::new(kernel, Penalty { trace: 0.01, ideal: 0.01, ..Penalty::default() })
}

fn compared(dataset: &Dataset, settings: &Settings, options: &CompareOptions) -> SolverComparison {
    compare(dataset, settings, options, &Control::default()).unwrap()
}

#[test]
fn all_four_solvers_are_measured_on_the_whole_data() {
    let (dataset, settings) = (dataset(9, 3, 2, 1).0, penalised(Kernel::Linear));
    let result = compared(&dataset, &settings, &CompareOptions::default());
    let fitted =
        Posed::new(&dataset, &settings).unwrap().solve(Solver::Auto, &Control::default()).unwrap();
    let reference = result.reference.unwrap();
    assert_eq!((result.runs.len(), reference.kind), (4, ReferenceKind::Proven));
    assert!((reference.value - fitted.certificate().objective).abs() < 2e-6);
    for run in &result.runs {
        assert_eq!(run.excess, Some(run.objective - reference.value));
        assert!(run.objective >= reference.value && !run.history.is_empty(), "{run:?}");
        assert!(!run.solver.is_exact() || run.status == Status::Optimal, "{run:?}");
        assert!((0.0..=1.0).contains(&run.held_out_accuracy.unwrap()));
    }
    let text = serde_json::to_string(&result).unwrap();
    assert_eq!(serde_json::from_str::<SolverComparison>(&text).unwrap(), result);
}

#[test]
fn a_test_set_scores_the_model_of_the_whole_data() {
    let (dataset, settings) = (dataset(9, 3, 1, 2).0, penalised(Kernel::Linear));
    let test = dataset.with_comparisons(dataset.comparisons[..11].to_vec());
    let holdout = Holdout::Test(test.clone());
    let options =
        CompareOptions { solvers: vec![Solver::LowRank], holdout, ..CompareOptions::default() };
    let fitted = Posed::new(&dataset, &settings)
        .unwrap()
        .solve(Solver::LowRank, &Control::default())
        .unwrap();
    let accuracy = fitted.score(&test).unwrap().accuracy;
    assert_eq!(compared(&dataset, &settings, &options).runs[0].held_out_accuracy, Some(accuracy));
}

#[test]
fn a_weak_free_score_bound_gives_way_to_clarabels_optimum() {
    let options = CompareOptions { holdout: Holdout::None, ..CompareOptions::default() };
    let result = compared(&dataset(12, 2, 1, 3).0, &paper_settings(Kernel::Linear, 0.01), &options);
    assert_eq!(
        result.skipped.iter().map(|skip| skip.solver).collect::<Vec<_>>(),
        [Solver::LowRank]
    );
    assert_eq!(result.reference.unwrap().kind, ReferenceKind::SolverOptimal);
    assert_eq!((result.runs[0].solver, result.runs[0].excess), (Solver::Clarabel, Some(0.0)));
    assert!(result.runs[0].lower_bound.unwrap() < result.runs[0].objective - 0.01);
}

#[test]
fn solvers_that_do_not_fit_are_skipped_with_their_reasons() {
    let options = CompareOptions {
        holdout: Holdout::None,
        time_limit: Duration::from_secs(60),
        adam: Adam { epochs: 1_000_000, ..Adam::default() },
        ..CompareOptions::default()
    };
    let result = compared(&dataset(200, 1, 1, 4).0, &penalised(Kernel::Identity), &options);
    assert_eq!((result.runs.len(), result.runs[0].status), (1, Status::Optimal));
    assert_eq!(result.skipped.len(), 3);
    for (skip, cause) in result.skipped.iter().zip(["GB", "GB", "time limit"]) {
        assert!(skip.reason.contains(cause), "{skip:?}");
    }
}

#[test]
fn a_bad_option_is_an_error_and_not_a_skip() {
    let (dataset, settings) = (dataset(6, 2, 1, 5).0, penalised(Kernel::Linear));
    let adam = Adam { learning_rate: -1.0, ..Adam::default() };
    for options in [
        CompareOptions { holdout: Holdout::Share(1.0), ..CompareOptions::default() },
        CompareOptions { solvers: vec![Solver::Adam], adam, ..CompareOptions::default() },
    ] {
        assert!(compare(&dataset, &settings, &options, &Control::default()).is_err());
    }
}
