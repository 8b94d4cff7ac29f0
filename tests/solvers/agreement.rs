//! The exact solvers share no code but the certificate, and must find the same optimum.

use rayon::prelude::*;
use representer::problem::{Problem, certify};
use representer::solve::{Control, Solution, Solver, Status};

use crate::cases::{Case, ROUNDING, at_most, config};

fn solve(solver: Solver, problem: &Problem, seed: u64) -> Solution {
    let solution = solver.solve(problem, &Control::default());
    let solution = solution.unwrap_or_else(|error| panic!("seed {seed}, {solver}: {error}"));
    let recomputed = certify(problem, &solution.factor, &solution.multipliers).unwrap();
    assert_eq!(recomputed.objective, solution.certificate.objective, "seed {seed}, {solver}");
    assert_eq!(
        recomputed.proves(1e-6),
        solution.status == Status::Optimal,
        "seed {seed}, {solver}"
    );
    solution
}

/// Run with `--nocapture` to see how many problems each solver proves.
#[test]
fn auto_is_always_optimal_and_both_exact_solvers_agree() {
    let count = u64::from(config(1000).cases);
    let unproven = |seed: u64| {
        let problem = Case::new(seed).problem();
        let [auto, clarabel] =
            [Solver::Auto, Solver::Clarabel].map(|solver| solve(solver, &problem, seed));
        assert_eq!(auto.status, Status::Optimal, "seed {seed}: {:?}", auto.certificate);
        let (ours, theirs) = (auto.certificate, clarabel.certificate);
        assert!(at_most(ours.lower_bound.unwrap(), theirs.objective, ROUNDING), "seed {seed}");
        assert!(at_most(theirs.lower_bound.unwrap(), ours.objective, ROUNDING), "seed {seed}");
        // Even where Clarabel's multipliers fall short of a proof, its model is close.
        assert!(at_most(theirs.objective, ours.objective, 1e-4), "seed {seed}: {theirs:?}");
        (seed, auto.solver != Solver::LowRank, clarabel.status != Status::Optimal)
    };
    let outcomes: Vec<_> = (0..count).into_par_iter().map(unproven).collect();
    let rescued: Vec<_> = outcomes.iter().filter(|one| one.1).map(|one| one.0).collect();
    let short: Vec<_> = outcomes.iter().filter(|one| one.2).map(|one| one.0).collect();
    println!(
        "of {count}: auto took Clarabel's model on {rescued:?}; Clarabel proved all but {short:?}"
    );
    assert!(short.len() as u64 <= count.div_ceil(100), "Clarabel fell short on {short:?}");
}
