//! The certificate, and what it does and does not mean.

use super::html::{escaped, number, paragraph};
use crate::model::{Model, Verification};
use crate::problem::Penalty;
use crate::solve::Status;

pub(super) fn certificate(model: &Model, verification: Option<&Verification>) -> String {
    let (certificate, status) = verification
        .map_or((model.certificate(), model.status()), |found| (found.certificate, found.status));
    let settings = model.settings();
    let Penalty { trace, frobenius, ideal, base } = settings.penalty;
    let ideal = if model.users().is_empty() { 0.0 } else { ideal };
    let penalties = [("γ", trace), ("η", frobenius), ("λ", ideal), ("ρ", base)].into_iter();
    let penalties = penalties.filter(|&(name, value)| value > 0.0 || name == "γ");
    let penalties: Vec<_> =
        penalties.map(|(name, value)| format!("{name} = {}", number(value))).collect();
    let gap = |gap| format!("{gap:.1e} (tolerance {:e})", model.tolerance());
    let source = if verification.is_some() {
        "recomputed from the data"
    } else {
        "as stored; not checked here"
    };
    let rows = [
        ("status", status.to_string()),
        ("objective", format!("{:.9}", certificate.objective)),
        (
            "lower bound",
            certificate.lower_bound.map_or("none".into(), |bound| format!("{bound:.9}")),
        ),
        ("gap", certificate.gap().map_or("unknown".into(), gap)),
        ("these figures are", source.into()),
        ("solver", model.solver().to_string()),
        ("kernel", settings.kernel.to_string()),
        ("loss", settings.loss.to_string()),
        ("penalties", penalties.join(", ")),
    ];
    let rows =
        rows.map(|(name, value)| format!("<tr><th>{name}</th><td>{}</td></tr>\n", escaped(&value)));
    let meaning = match status {
        Status::Optimal => {
            "No model with this kernel, loss and penalties has an objective below the lower bound on these comparisons."
        }
        Status::OptimalInBasis => {
            "The basis only approximates the kernel. No model in that basis has an objective below the lower bound."
        }
        Status::SolverOptimal => {
            "These penalties admit no certificate. The solver reports success, and the recomputed objective agrees."
        }
        _ => "The solver stopped without a proof, so a model with a smaller objective may exist.",
    };
    let caution = "“Optimal” is about the optimisation, and is not statistical confidence. It does not say that the model is right, that the ranking is certain, or that other comparisons would give the same result.";
    format!(
        "<table class=\"facts\">\n{}</table>\n{}<p class=\"warning\">{caution}</p>\n",
        rows.concat(),
        paragraph(meaning)
    )
}
