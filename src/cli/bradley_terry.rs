//! `bradley-terry`: a score for each item, or a coefficient for each feature.

use representer::classical::{BradleyTerry, Coefficient};
use representer::data::Scale;
use representer::{Dataset, Kernel};

use super::data_args::DataArgs;
use super::exit::{Exit, Failure, Outcome};
use super::fit_args::{SCALES, one_of};
use super::output::{Output, counted};
use super::table::Cell;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// identity for a free score each, linear for covariates, or any other, such as "rbf(2)"
    /// [default: linear if the items have features, else identity]
    #[arg(long)]
    kernel: Option<Kernel>,

    /// λ in the mean logistic loss + λ‖f‖²; 0 is maximum likelihood, for linear and identity
    #[arg(long, value_name = "λ", default_value = "0", allow_negative_numbers = true)]
    ridge: f64,

    /// Standardise numeric features, or take them as they are; coefficients are in the file's units
    #[arg(long, default_value = "standard", value_parser = one_of(SCALES))]
    scale: Scale,

    /// List the items' scores, best first, even if there are coefficients
    #[arg(long)]
    scores: bool,

    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let dataset = args.data.read(output)?;
    let default = if dataset.items.has_features() { Kernel::Linear } else { Kernel::Identity };
    let kernel = args.kernel.as_ref().unwrap_or(&default);
    let contests = dataset.comparisons.iter().filter(|row| row.relation.user().is_some());
    let contests = dataset.with_comparisons(contests.copied().collect());
    let left_out = dataset.comparisons.len() - contests.comparisons.len();
    if left_out > 0 {
        output
            .note(format!("only preferences count; left out {}", counted(left_out, "comparison")));
    }
    let model = BradleyTerry::with_kernel(&contests, kernel, args.scale, args.ridge)?;

    model.preparation().iter().flat_map(|read| read.summary()).for_each(|line| output.note(line));
    output.note(format!(
        "kernel {kernel}, ridge {}, {} contests, deviance {:.4}",
        args.ridge,
        model.contests(),
        model.deviance()
    ));
    if model.basis_residual() > 0.0 {
        let share = model.basis_residual();
        output.note(format!(
            "the kernel is approximated; its basis leaves out the share {share:.2e}"
        ));
    }
    if args.scores || model.coefficients().is_empty() {
        print_scores(&model, &contests, output)?;
    } else {
        print_coefficients(model.coefficients(), output)?;
    }
    Ok(Exit::Done)
}

fn print_scores(model: &BradleyTerry, contests: &Dataset, output: &Output) -> Result<(), Failure> {
    let (scores, counts, groups) = (model.scores(), contests.counts(), contests.groups());
    if model.preparation().is_none() && groups.contains(&Some(1)) {
        output.note("some groups of items never met, so scores compare only within a group");
    }
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&first, &second| scores[second].total_cmp(&scores[first]));
    let rows = order.into_iter().map(|item| {
        vec![
            Cell::text(contests.items.id(item)),
            Cell::Number(scores[item]),
            Cell::Count(counts[item]),
            groups[item].map_or(Cell::Empty, Cell::Count),
        ]
    });
    output.table(&["id", "score", "comparisons", "group"], rows)
}

fn print_coefficients(coefficients: &[Coefficient], output: &Output) -> Result<(), Failure> {
    if coefficients.iter().any(|coefficient| coefficient.estimate.is_none()) {
        output.note(
            "a feature without an estimate is a reference category, or adds nothing to the others",
        );
    }
    let rows = coefficients.iter().map(|Coefficient { name, estimate }| {
        let numbers = estimate.map_or([const { Cell::Empty }; 4], |estimate| {
            [estimate.value, estimate.standard_error, estimate.z, estimate.p].map(Cell::Number)
        });
        std::iter::once(Cell::text(name)).chain(numbers).collect()
    });
    output.table(&["feature", "estimate", "standard_error", "z", "p"], rows)
}
