//! What `fit` and `verify` say about a model.

use representer::data::Scale;
use representer::kernel::BasisKind;
use representer::model::{HeldOut, Settings, Tuning};
use representer::problem::{Certificate, Penalty};
use representer::{Loss, Model, Solver, Status};
use serde::Serialize;

use super::fit_args::options_for;
use super::output::{counted, field, shell_word};

/// The outcome of a fit, and the settings used. Its fields are the keys of `--json`.
#[derive(Debug, Serialize)]
pub struct Summary {
    objective: f64,
    lower_bound: Option<f64>,
    gap: Option<f64>,
    status: Status,
    solver: Solver,
    rank: usize,
    seconds: f64,
    #[serde(flatten)]
    settings: SettingsUsed,
    tolerance: f64,
    held_out: Option<Validation>,
}

/// [`Settings`] under the names of their options.
#[derive(Debug, Serialize)]
pub struct SettingsUsed {
    kernel: String,
    length_scale: Option<f64>,
    scale: Scale,
    center: bool,
    basis: BasisKind,
    max_rank: Option<usize>,
    loss: Loss,
    #[serde(flatten)]
    penalty: Penalty,
    /// The words that, after `fit DATA`, give the same model.
    options: Vec<String>,
}

/// How the chosen settings did in cross-validation.
#[derive(Debug, Serialize)]
struct Validation {
    accuracy: f64,
    loss: f64,
    folds: usize,
    candidates: usize,
    euclidean: Option<HeldOut>,
    /// Accuracy less that of Euclidean distance.
    gain: Option<f64>,
}

impl SettingsUsed {
    pub fn new(settings: &Settings, has_users: bool) -> Self {
        Self {
            kernel: settings.kernel.to_string(),
            length_scale: settings.kernel.length_scale(),
            scale: settings.scale,
            center: settings.basis.center,
            basis: settings.basis.kind,
            max_rank: settings.basis.max_rank,
            loss: settings.loss,
            penalty: settings.penalty,
            options: options_for(settings, has_users),
        }
    }

    /// The options, ready to paste into a shell.
    pub fn line(&self) -> String {
        let words: Vec<_> = self.options.iter().map(|word| shell_word(word)).collect();
        field("settings", words.join(" "))
    }
}

impl Validation {
    fn of(tuning: &Tuning) -> Option<Self> {
        let chosen = tuning.trials.get(tuning.chosen)?;
        Some(Self {
            accuracy: chosen.accuracy,
            loss: chosen.loss,
            folds: tuning.folds,
            candidates: tuning.trials.len(),
            euclidean: tuning.euclidean,
            gain: tuning.euclidean.map(|plain| chosen.accuracy - plain.accuracy),
        })
    }

    fn lines(&self) -> Vec<String> {
        let split = if self.folds == 1 { "one split".into() } else { counted(self.folds, "fold") };
        let how = format!("the best of {}, on {split}", counted(self.candidates, "candidate"));
        let mut lines =
            vec![field("held out", format!("{} ({how})", performance(self.accuracy, self.loss)))];
        if let (Some(plain), Some(gain)) = (self.euclidean, self.gain) {
            lines.push(field("Euclidean", performance(plain.accuracy, plain.loss)));
            if gain.is_finite() {
                lines.push(field("gain", format!("{:+.1} points of accuracy", 100.0 * gain)));
            }
        }
        lines
    }
}

impl Summary {
    /// What `model` claims, after `seconds` of work.
    pub fn new(model: &Model, seconds: f64) -> Self {
        let held_out = model.tuning().and_then(Validation::of);
        Self {
            held_out,
            ..Self::with_evidence(model, model.certificate(), model.status(), seconds)
        }
    }

    /// A recomputed certificate and status, without the held-out figures, which it cannot check.
    pub fn with_evidence(
        model: &Model,
        certificate: Certificate,
        status: Status,
        seconds: f64,
    ) -> Self {
        Self {
            objective: certificate.objective,
            lower_bound: certificate.lower_bound,
            gap: certificate.gap(),
            status,
            solver: model.solver(),
            rank: model.metric_rank(),
            seconds,
            settings: SettingsUsed::new(model.settings(), !model.users().is_empty()),
            tolerance: model.tolerance(),
            held_out: None,
        }
    }

    /// Adds an option that is no part of the model's settings, but is needed to reproduce it.
    pub fn add_option(&mut self, name: &str, value: String) {
        self.settings.options.extend([format!("--{name}"), value]);
    }

    /// The summary for people.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![
            field("status", self.status),
            field("objective", format!("{:.9}", self.objective)),
        ];
        if let (Some(bound), Some(gap)) = (self.lower_bound, self.gap) {
            lines.push(field("lower bound", format!("{bound:.9}")));
            lines.push(field("gap", format!("{gap:.1e} (tolerance {:e})", self.tolerance)));
        } else {
            lines.push(field("lower bound", "none: these penalties admit no certificate"));
        }
        lines.push(field("rank", self.rank));
        lines.push(field("solver", self.solver));
        lines.push(field("seconds", format!("{:.3}", self.seconds)));
        lines.extend(self.held_out.iter().flat_map(Validation::lines));
        lines.push(self.settings.line());
        lines
    }
}

/// "accuracy 0.812, loss 0.4021".
pub fn performance(accuracy: f64, loss: f64) -> String {
    if accuracy.is_nan() {
        return format!("no accuracy (all are ties), loss {loss:.4}");
    }
    format!("accuracy {accuracy:.3}, loss {loss:.4}")
}
