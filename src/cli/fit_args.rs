//! The options that define a fit, shared by every command that fits.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use representer::data::Scale;
use representer::kernel::{BasisKind, BasisOptions};
use representer::learn::{Folds, KernelChoice};
use representer::model::Settings;
use representer::{Control, Learner, Loss, Solver};

use super::exit::Failure;

/// The names of `--scale`.
pub const SCALES: [(&str, Scale); 2] = [("standard", Scale::Standard), ("none", Scale::None)];
const BASES: [(&str, BasisKind); 3] =
    [("auto", BasisKind::Auto), ("eigen", BasisKind::Eigen), ("cholesky", BasisKind::Cholesky)];
pub const FOLDS: [(&str, Folds); 3] =
    [("comparison", Folds::Comparison), ("item", Folds::Item), ("user", Folds::User)];

/// The problem to pose, and how to solve it.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Model (cross-validation chooses what has no default)")]
pub struct FitArgs {
    /// linear, rbf, laplacian, matern, polynomial, circular, identity, or a sum such as
    /// "rbf(2)+0.25*identity"
    #[arg(long)]
    pub kernel: Option<String>,

    /// s in the rbf kernel exp(−‖x − y‖² / (2s²)), and likewise in laplacian and matern
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub length_scale: Option<f64>,

    /// Standardise numeric features, or take them as they are
    #[arg(long, default_value = "standard", value_parser = one_of(SCALES))]
    pub scale: Scale,

    /// Measure ideal points from the origin, not from the items' mean
    #[arg(long)]
    pub no_center: bool,

    /// The cost of a margin
    #[arg(long, default_value = "logistic", value_parser = one_of(Loss::ALL.map(|loss| (loss.name(), loss))))]
    pub loss: Loss,

    /// γ in the penalty γ tr A, which favours few dimensions
    #[arg(long, value_name = "γ", allow_negative_numbers = true)]
    pub trace: Option<f64>,

    /// η in the penalty (η/2) ‖A‖²_F
    #[arg(long, value_name = "η", default_value = "0", allow_negative_numbers = true)]
    pub frobenius: f64,

    /// λ in the penalty λ Σ ‖u‖²_A on the ideal points
    #[arg(long, value_name = "λ", allow_negative_numbers = true)]
    pub ideal: Option<f64>,

    /// ρ in the metric ρI + A, for data without preferences; 0 once --trace is given
    #[arg(long, value_name = "ρ", allow_negative_numbers = true)]
    pub base: Option<f64>,

    /// What cross-validation holds out: whatever the model will meet anew
    #[arg(long, default_value = "comparison", value_parser = one_of(FOLDS))]
    pub folds: Folds,

    /// The method of solution
    #[arg(long, help_heading = "Solving", default_value = "auto")]
    #[arg(value_parser = one_of(Solver::ALL.map(|solver| (solver.name(), solver))))]
    pub solver: Solver,

    /// The relative gap to reach
    #[arg(long, help_heading = "Solving", value_name = "G", default_value = "1e-6")]
    #[arg(allow_negative_numbers = true)]
    pub tolerance: f64,

    /// The same seed gives the same model
    #[arg(long, help_heading = "Solving", value_name = "N", default_value = "0")]
    pub seed: u64,

    /// Stop after S seconds, keeping the best model so far
    #[arg(long, help_heading = "Solving", value_name = "S", value_parser = seconds)]
    #[arg(allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,

    /// How items get coordinates
    #[arg(long, help_heading = "Solving", default_value = "auto", value_parser = one_of(BASES))]
    pub basis: BasisKind,

    /// Approximate the kernel with at most R coordinates
    #[arg(long, help_heading = "Solving", value_name = "R")]
    pub max_rank: Option<usize>,
}

impl FitArgs {
    /// The learner that these options describe. The time limit starts now.
    pub fn learner(&self) -> Result<Learner, Failure> {
        let kernel =
            KernelChoice::parse(self.kernel.as_deref().unwrap_or("auto"), self.length_scale)
                .map_err(|error| Failure::usage(error.to_string()))?;
        let mut control =
            Control { tolerance: self.tolerance, seed: self.seed, ..Control::default() };
        if let Some(limit) = self.time_limit {
            control = control.with_time_limit(limit);
        }
        let Self { scale, loss, trace, frobenius, ideal, base, solver, folds, max_rank, .. } =
            *self;
        let basis = BasisOptions { kind: self.basis, center: !self.no_center, max_rank };
        Ok(Learner {
            kernel,
            scale,
            basis,
            loss,
            trace,
            frobenius,
            ideal,
            base,
            solver,
            control,
            folds,
        })
    }
}

/// The options that give exactly `settings`, leaving nothing to choose.
pub fn options_for(settings: &Settings, has_users: bool) -> Vec<String> {
    let Settings { kernel, scale, basis, loss, penalty } = settings;
    let mut words = Vec::new();
    let mut option = |needed: bool, name: &str, value: String| {
        words.extend(needed.then(|| [format!("--{name}"), value]).into_iter().flatten());
    };
    option(true, "kernel", kernel.to_string());
    option(true, "loss", loss.to_string());
    option(true, "trace", format!("{:?}", penalty.trace));
    option(penalty.frobenius > 0.0, "frobenius", format!("{:?}", penalty.frobenius));
    option(has_users, "ideal", format!("{:?}", penalty.ideal));
    option(penalty.base > 0.0, "base", format!("{:?}", penalty.base));
    option(*scale != Scale::default(), "scale", name_of(*scale, SCALES));
    option(basis.kind != BasisKind::default(), "basis", name_of(basis.kind, BASES));
    option(basis.max_rank.is_some(), "max-rank", basis.max_rank.unwrap_or(0).to_string());
    words.extend((!basis.center).then(|| "--no-center".into()));
    words
}

/// A parser of one name from a table, which `--help` lists.
pub fn one_of<T, const N: usize>(table: [(&'static str, T); N]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(table.map(|(name, _)| name)).try_map(move |given| {
        table.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("unknown name")
    })
}

fn name_of<T: PartialEq, const N: usize>(value: T, table: [(&str, T); N]) -> String {
    table.into_iter().filter(|(_, listed)| *listed == value).map(|(name, _)| name).collect()
}

/// The parser of a time limit.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, 0 or more")
}
