//! One self-contained HTML page that shows what a model learned. It has no scripts and loads nothing.

mod axis;
mod curves;
mod figure;
mod held_out;
mod html;
mod map;
mod proof;
mod ranking;

use crate::Result;
use crate::learn::{Diagnostics, RankIntervals, SolverComparison};
use crate::model::{Model, Verification};
use html::{counted, escaped, paragraph, section};

/// A picture could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the report: {0}")]
pub struct ReportError(String);

/// What the page shows. Only the model is needed; each other part adds to it.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// The model.
    pub model: &'a Model,
    /// The heading.
    pub title: &'a str,
    /// Whose ranking to show; by default that over all users.
    pub user: Option<&'a str>,
    /// Adds calibration and the importance of each feature.
    pub diagnostics: Option<&'a Diagnostics>,
    /// Adds an interval to each rank. They must be for the model's own items and for `user`.
    pub intervals: Option<&'a RankIntervals>,
    /// Adds the solvers' convergence.
    pub comparison: Option<&'a SolverComparison>,
    /// Shows a recomputed certificate in place of the stored one.
    pub verification: Option<&'a Verification>,
}

impl<'a> Report<'a> {
    /// The page for a model alone.
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            title: "What the model learned",
            user: None,
            diagnostics: None,
            intervals: None,
            comparison: None,
            verification: None,
        }
    }

    /// The page.
    ///
    /// # Errors
    /// The model cannot place its own items, or a picture cannot be drawn.
    pub fn html(&self) -> Result<String> {
        let model = self.model;
        let ranking =
            if model.users().is_empty() { Vec::new() } else { model.rank(None, self.user)? };
        let mut sections = vec![section("Map", &map::draw(model, &ranking)?)];
        if !ranking.is_empty() {
            sections.push(section("Ranking", &ranking::table(self, &ranking)));
        }
        if let Some(diagnostics) = self.diagnostics {
            if !diagnostics.importances.is_empty() {
                sections
                    .push(section("Which features matter", &held_out::importance(diagnostics)?));
            }
            sections.push(section("Calibration", &held_out::calibration(diagnostics)?));
        }
        sections.push(section("Spectrum of the metric", &curves::spectrum(model)?));
        if let Some(tuning) = model.tuning() {
            sections.push(section("Cross-validation", &curves::cross_validation(tuning)?));
        }
        sections.push(section("Certificate", &proof::certificate(model, self.verification)));
        if let Some(comparison) = self.comparison {
            sections.push(section("Solvers", &curves::convergence(comparison)?));
        }
        Ok(html::page(self.title, &self.introduction(), &sections.concat()))
    }

    fn introduction(&self) -> String {
        let model = self.model;
        let (given, compared) = (model.items().len(), model.compared_items().len());
        let mut facts = vec![counted(given, "item")];
        facts.extend((compared < given).then(|| format!("{compared} of them compared")));
        facts.extend((model.users().len() > 1).then(|| counted(model.users().len(), "user")));
        facts.push(format!("a metric of rank {}", model.metric_rank()));
        facts.push(self.verification.map_or(model.status(), |found| found.status).to_string());
        let accuracy = self.diagnostics.map(|found| found.score.accuracy).filter(|x| !x.is_nan());
        facts.extend(
            accuracy.map(|share| format!("{:.1}% right on held-out comparisons", 100.0 * share)),
        );
        let notes = model
            .notes()
            .into_iter()
            .map(|note| format!("<p class=\"warning\">Note: {}.</p>", escaped(&note)));
        paragraph(&facts.join(" · ")) + &notes.collect::<String>()
    }
}
