//! `audit`: a model trained elsewhere, against the optimum of its own objective.

use std::path::{Path, PathBuf};
use std::time::Duration;

use representer::data::{Scale, write_atomically};
use representer::kernel::BasisOptions;
use representer::learn::{
    Audit, Claims, Difference, Disagreement, Foreign, KernelChoice, Metric, Space, Uniqueness,
    audit, basis_coordinates, paper_settings, read_ideal_points, read_matrix,
};
use representer::model::Settings;
use representer::nalgebra::DMatrix;
use representer::{Control, Dataset, Loss, Penalty};
use serde::Serialize;

use super::data_args::DataArgs;
use super::destination;
use super::exit::{Exit, Failure, Outcome};
use super::fit_args::{SCALES, one_of, seconds};
use super::output::{Output, field};
use super::progress::Progress;
use super::summary::SettingsUsed;
use super::table::{Cell, write_csv};

const SPACES: [(&str, Space); 3] =
    [("features", Space::Features), ("basis", Space::Basis), ("items", Space::Items)];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write every item's coordinates in our basis, to train on, and audit nothing
    #[arg(long, value_name = "FILE", group = "subject")]
    write_basis: Option<PathBuf>,

    /// The relative gap to which the optimum is found
    #[arg(long, value_name = "G", default_value = "1e-6", allow_negative_numbers = true)]
    tolerance: f64,

    /// Look for the optimum for at most S seconds
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    model: ModelFiles,

    #[command(flatten)]
    objective: Objective,

    #[command(flatten)]
    data: DataArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Your model (CSV files of numbers, with no header)")]
#[command(group(clap::ArgGroup::new("subject").required(true)))]
struct ModelFiles {
    /// The metric A
    #[arg(long, value_name = "FILE", group = "subject")]
    metric: Option<PathBuf>,

    /// A factor B, with A = B Bᵀ
    #[arg(long, value_name = "FILE", group = "subject")]
    factor: Option<PathBuf>,

    /// The ideal point; with several users, a row each that starts with their id
    #[arg(long, value_name = "FILE")]
    ideal_points: Option<PathBuf>,

    /// What the rows of A stand for: features, the coordinates of --write-basis, or the items of a
    /// kernel expansion
    #[arg(long, value_parser = one_of(SPACES), required_unless_present = "write_basis")]
    space: Option<Space>,

    /// Check against your own margins, one for each comparison, positive where you agree with it
    #[arg(long, value_name = "FILE")]
    check_margins: Option<PathBuf>,

    /// Check against your own mean loss, without penalties
    #[arg(long, value_name = "VALUE")]
    check_loss: Option<f64>,

    /// Check against your own mean loss plus penalties
    #[arg(long, value_name = "VALUE")]
    check_objective: Option<f64>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Your objective (nothing is tuned or assumed)")]
struct Objective {
    /// The paper's conventions: --loss hinge --trace 0 --scale none --no-center
    #[arg(long, conflicts_with_all = ["loss", "trace", "frobenius", "base", "scale", "center"])]
    paper: bool,

    /// As for fit, with every length scale given
    #[arg(long)]
    kernel: String,

    /// s in the rbf kernel exp(−‖x − y‖² / (2s²))
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    length_scale: Option<f64>,

    /// Whether you standardised the numeric features
    #[arg(long, value_parser = one_of(SCALES), required_unless_present = "paper")]
    scale: Option<Scale>,

    /// The cost of a margin
    #[arg(long, value_parser = one_of(Loss::ALL.map(|loss| (loss.name(), loss))))]
    #[arg(required_unless_present_any = ["paper", "write_basis"])]
    loss: Option<Loss>,

    /// γ in γ tr A; 0 if you had none
    #[arg(long, value_name = "γ", allow_negative_numbers = true)]
    #[arg(required_unless_present_any = ["paper", "write_basis"])]
    trace: Option<f64>,

    /// η in (η/2) ‖A‖²_F, if you had it
    #[arg(long, value_name = "η", allow_negative_numbers = true)]
    frobenius: Option<f64>,

    /// λ in λ Σ ‖u‖²_A; needed with preferences
    #[arg(long, value_name = "λ", allow_negative_numbers = true)]
    ideal: Option<f64>,

    /// ρ, if your metric is ρI + A
    #[arg(long, value_name = "ρ", allow_negative_numbers = true)]
    base: Option<f64>,

    /// ‖u‖_A is measured from the compared items' mean
    #[arg(long, conflicts_with = "no_center")]
    center: bool,

    /// ‖u‖_A is measured from the origin
    #[arg(long)]
    no_center: bool,
}

/// The keys of `--json`.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    audit: Audit,
    settings: SettingsUsed,
}

impl Objective {
    /// The settings. Whatever is left unsaid here has no effect on the result.
    fn settings(&self, has_users: bool) -> Result<Settings, Failure> {
        let choice = KernelChoice::parse(&self.kernel, self.length_scale);
        let KernelChoice::Fixed(kernel) =
            choice.map_err(|error| Failure::usage(error.to_string()))?
        else {
            return Err(Failure::usage(
                "audit tunes nothing: name the kernel and its --length-scale",
            ));
        };
        let ideal = self.ideal.unwrap_or(0.0);
        if self.paper {
            return Ok(paper_settings(kernel, ideal));
        }
        if has_users && !self.center && !self.no_center {
            return Err(Failure::usage(
                "say where ‖u‖_A is measured from: --no-center for the origin, or --center for the items' mean",
            ));
        }
        let [trace, frobenius, base] =
            [self.trace, self.frobenius, self.base].map(|given| given.unwrap_or(0.0));
        Ok(Settings {
            kernel,
            scale: self.scale.unwrap_or_default(),
            basis: BasisOptions { center: !self.no_center, ..BasisOptions::default() },
            loss: self.loss.unwrap_or_default(),
            penalty: Penalty { trace, frobenius, ideal, base },
        })
    }
}

impl ModelFiles {
    fn read(&self, users: &[String]) -> Result<(Foreign, Claims), Failure> {
        let (space, metric) = match (self.space, &self.metric, &self.factor) {
            (Some(space), Some(path), _) => (space, Metric::Matrix(read_matrix(path)?)),
            (Some(space), _, Some(path)) => (space, Metric::Factor(read_matrix(path)?)),
            _ => return Err(Failure::usage("give --space, and --metric or --factor")),
        };
        let ideal_points = match &self.ideal_points {
            Some(path) => read_ideal_points(path, users)?,
            None => DMatrix::zeros(0, 0),
        };
        let margins = self.check_margins.as_deref().map(read_matrix).transpose()?;
        let margins = margins.map(|margins| margins.as_slice().to_vec());
        let claims = Claims { margins, loss: self.check_loss, objective: self.check_objective };
        Ok((Foreign { space, metric, ideal_points }, claims))
    }
}

pub fn run(args: &Args, output: &Output) -> Outcome {
    let dataset = args.data.read(output)?;
    let has_users = !dataset.users.is_empty();
    let settings = args.objective.settings(has_users)?;
    if let Some(out) = &args.write_basis {
        destination::check(out, args.data.paths())?;
        return write_basis(&dataset, &settings, out, output);
    }
    if has_users && (args.objective.ideal.is_none() || args.model.ideal_points.is_none()) {
        return Err(Failure::usage(
            "preferences need --ideal-points, and --ideal (0 if you had no such penalty)",
        ));
    }
    let (model, claims) = args.model.read(&dataset.users)?;
    let mut control = Control::default().with_tolerance(args.tolerance);
    if let Some(limit) = args.time_limit {
        control = control.with_time_limit(limit);
    }
    let progress = Progress::watch(&mut control, output)?;
    let audit = audit(&dataset, &settings, &model, &claims, &control)?;
    drop(progress);
    if !audit.checked {
        output.note(
            "to confirm that this is your objective, give --check-margins or --check-objective",
        );
    }
    if !audit.exact_basis {
        output.note("the kernel was approximated, so the optimum is that within the basis");
    }
    let report = Report { audit, settings: SettingsUsed::new(&settings, has_users) };
    output.result(&report, || report.lines())?;
    Ok(Exit::Done)
}

fn write_basis(dataset: &Dataset, settings: &Settings, out: &Path, output: &Output) -> Outcome {
    let coordinates = basis_coordinates(dataset, settings)?;
    let (items, rank) = coordinates.shape();
    let mut header = vec!["id".to_owned()];
    header.extend((1..=rank).map(|axis| format!("z{axis}")));
    let rows = coordinates.row_iter().enumerate().map(|(item, row)| {
        let numbers = row.iter().map(|&value| Cell::Number(value));
        [Cell::text(dataset.items.id(item))].into_iter().chain(numbers).collect()
    });
    write_atomically(out, |writer| write_csv(writer, &header, rows))?;
    output.result(&serde_json::json!({ "items": items, "coordinates": rank }), || {
        vec![field("basis", format!("{} ({items} items × {rank} coordinates)", out.display()))]
    })?;
    Ok(Exit::Done)
}

impl Report {
    fn lines(&self) -> Vec<String> {
        let Audit { objective, loss, checked, optimum, excess, difference, .. } = self.audit;
        let mut lines = vec![field("objective", format!("{objective:.7} (mean loss {loss:.7})"))];
        lines.extend(checked.then(|| field("check", "agrees with your own figures")));
        let unknown =
            "unknown: the problem is too large for Clarabel, and has no bound without penalties";
        lines.push(field("optimum", optimum.map_or(unknown.into(), |known| known.to_string())));
        lines.extend(excess.map(|excess| field("excess", format!("{excess:.7}"))));
        match difference {
            Some(difference) => lines.extend(difference_lines(difference)),
            None => lines.push(field("metric", "no optimal model was found to compare it with")),
        }
        lines.push(self.settings.line());
        lines
    }
}

fn difference_lines(difference: Difference) -> Vec<String> {
    let Difference { training, held_out, metric_distance, optimal_metric_norm, .. } = difference;
    let count = |Disagreement { differing, comparisons }| {
        format!("{differing} of {comparisons} differ from the optimum's")
    };
    let mut lines = vec![field("predictions", count(training))];
    lines.extend((held_out.comparisons > 0).then(|| field("held out", count(held_out))));
    let cosine =
        difference.metric_cosine.map_or(String::new(), |cosine| format!(", cosine {cosine:.4}"));
    let distance =
        format!("‖A − A*‖_F = {metric_distance:.4e}, ‖A*‖_F = {optimal_metric_norm:.4e}{cosine}");
    lines.push(field("metric", distance));
    let uniqueness = match difference.uniqueness {
        Uniqueness::Unique => "yes: A* is the only optimal metric",
        Uniqueness::NotUnique => "no: many metrics are optimal, so only the excess is meaningful",
        Uniqueness::Unknown => "not known: other metrics may be optimal too",
    };
    lines.push(field("unique", uniqueness));
    lines
}
