//! The spectrum, the cross-validation curve, and the solvers' convergence.

use plotters::prelude::*;

use super::axis::{Axis, padded};
use super::figure::{COLOURS, GREY, HEIGHT, INK, curve, figure, guide, legend};
use super::html::{counted, number, paragraph};
use crate::Result;
use crate::learn::{ReferenceKind, SolverComparison, SolverRun};
use crate::model::{Model, Trial, Tuning};

pub(super) fn spectrum(model: &Model) -> Result<String> {
    const MOST_BARS: usize = 24;
    let values = model.spectrum();
    let base = model.settings().penalty.base;
    let added = format!(" The base ρ = {} adds to every direction.", number(base));
    let added = if base > 0.0 { added.as_str() } else { "" };
    if values.is_empty() {
        return Ok(paragraph(&format!("A = 0, so it has no positive eigenvalue.{added}")));
    }
    let shown = values.len().min(MOST_BARS);
    // Empty places keep a single bar from filling the picture.
    let names =
        (1..=shown.max(6)).map(|axis| if axis <= shown { axis.to_string() } else { String::new() });
    let y = Axis::linear("eigenvalue", [0.0, padded([0.0, values.max()])[1]]);
    let svg = figure(Axis::named("direction", names), y, HEIGHT, |chart| {
        let bars = values.iter().take(shown).zip(0..).map(|(&value, axis)| {
            let axis = f64::from(axis);
            Rectangle::new([(axis - 0.35, 0.0), (axis + 0.35, value)], COLOURS[0].filled())
        });
        chart.draw_series(bars).map(drop)
    })?;
    let main = (1..values.len()).find(|&k| values.rows(0, k).sum() >= 0.9 * values.sum());
    let text = format!(
        "A has rank {}; 90% of its trace lies in {}. Directions with no weight play no part in the learned distance.{added}",
        values.len(),
        counted(main.unwrap_or(values.len()), "direction"),
    );
    Ok(svg + &paragraph(&text))
}

/// What the cross-validation curve runs along.
type Strength = fn(&Trial) -> f64;

pub(super) fn cross_validation(tuning: &Tuning) -> Result<String> {
    let mut trials: Vec<&Trial> =
        tuning.trials.iter().filter(|trial| trial.loss.is_finite()).collect();
    trials.sort_by(|left, right| left.loss.total_cmp(&right.loss));
    let Some(chosen) = tuning.trials.get(tuning.chosen).filter(|trial| trial.loss.is_finite())
    else {
        return Ok(paragraph("The chosen settings have no held-out loss."));
    };
    let varies = |of: Strength| trials.iter().any(|&t| of(t) > 0.0 && of(t) != of(chosen));
    let penalties: [(&str, Strength); 4] = [
        ("strength of the penalties, √(γλ)", |trial| {
            (trial.penalty.trace * trial.penalty.ideal).sqrt()
        }),
        ("trace penalty γ", |trial| trial.penalty.trace),
        ("ideal-point penalty λ", |trial| trial.penalty.ideal),
        ("base ρ", |trial| trial.penalty.base),
    ];
    let (title, along) = penalties.into_iter().find(|&(_, of)| varies(of)).unwrap_or(penalties[1]);

    // The best kernels, each with its best loss at each value of the penalty.
    let mut curves: Vec<(&str, Vec<(f64, f64)>)> = vec![(&chosen.kernel, Vec::new())];
    for &trial in &trials {
        if curves.iter().all(|(kernel, _)| *kernel != trial.kernel) {
            curves.push((&trial.kernel, Vec::new()));
        }
        if let Some((_, points)) = curves.iter_mut().find(|(kernel, _)| *kernel == trial.kernel)
            && points.iter().all(|&(at, _)| (at - along(trial)).abs() > 0.02 * at)
        {
            points.push((along(trial), trial.loss));
        }
    }
    let kernels = curves.len();
    curves.truncate(COLOURS.len());
    let plain = tuning.euclidean.map(|plain| plain.loss).filter(|loss| loss.is_finite());
    // Each curve starts with its best point. The key gives that, so the chart can zoom in.
    let best = curves.iter().map(|(kernel, points)| {
        format!("{kernel}: {:.4}", points.first().map_or(chosen.loss, |point| point.1))
    });
    let baseline = plain.map(|loss| (GREY, format!("plain Euclidean distance: {loss:.4}")));
    let key = legend(COLOURS.into_iter().zip(best).chain(baseline));
    let median = trials.get(trials.len() / 2).map_or(chosen.loss, |trial| trial.loss);
    let ceiling = chosen.loss + 5.0 * (median - chosen.loss).max(0.0);
    for (_, points) in &mut curves {
        points.retain(|point| point.1 <= ceiling);
        points.sort_by(|left, right| left.0.total_cmp(&right.0));
    }
    let points = || curves.iter().flat_map(|(_, points)| points);
    let plain = plain.filter(|&loss| loss <= ceiling);
    let x = Axis::logarithmic(title, points().map(|point| point.0));
    let y = Axis::linear("held-out loss", padded(points().map(|point| point.1).chain(plain)));
    let ends = x.range();
    let svg = figure(x, y, HEIGHT, |chart| {
        if let Some(loss) = plain {
            guide(chart, [(ends.start, loss), (ends.end, loss)])?;
        }
        for ((_, points), colour) in curves.iter().zip(COLOURS).rev() {
            curve(chart, points, colour)?;
        }
        chart
            .draw_series([Circle::new((along(chosen), chosen.loss), 8, INK.stroke_width(2))])
            .map(drop)
    })?;
    let text = format!(
        "{} over {}, on {}; the ring marks the choice. The key gives the best loss of the leading kernels; far worse points are off the chart. Being the best of many, the chosen loss is a little optimistic.",
        counted(tuning.trials.len(), "candidate"),
        counted(kernels, "kernel"),
        if tuning.folds == 1 { "one split".into() } else { counted(tuning.folds, "fold") },
    );
    Ok(svg + &key + &paragraph(&text))
}

pub(super) fn convergence(comparison: &SolverComparison) -> Result<String> {
    const MOST_POINTS: usize = 300;
    /// A logarithmic axis needs a floor, for the excess and for the seconds.
    const FLOOR: (f64, f64) = (1e-5, 1e-10);
    let skipped = comparison
        .skipped
        .iter()
        .map(|s| paragraph(&format!("{} did not run: {}.", s.solver, s.reason)));
    let skipped: String = skipped.collect();
    let Some(reference) = comparison.reference else {
        return Ok(paragraph("There is no optimum or bound to measure against.") + &skipped);
    };
    let path = |run: &SolverRun| -> Vec<(f64, f64)> {
        // An interior-point iterate is not yet a model, and may lie below the bound.
        let steps = run
            .history
            .iter()
            .filter(|step| step.objective > reference.value)
            .step_by(run.history.len().div_ceil(MOST_POINTS).max(1));
        let steps =
            steps.map(|step| (step.seconds, step.objective)).chain([(run.seconds, run.objective)]);
        let finite = steps.filter(|(_, objective)| objective.is_finite());
        finite
            .map(|(at, objective)| (at.max(FLOOR.0), (objective - reference.value).max(FLOOR.1)))
            .collect()
    };
    let paths: Vec<_> = comparison.runs.iter().map(path).collect();
    let against = match reference.kind {
        ReferenceKind::Proven | ReferenceKind::LowerBound => "objective − best lower bound",
        ReferenceKind::SolverOptimal | ReferenceKind::Unproven => "objective − Clarabel's",
    };
    let x = Axis::logarithmic("seconds", paths.iter().flatten().map(|point| point.0));
    let y = Axis::logarithmic(against, paths.iter().flatten().map(|point| point.1));
    let svg = figure(x, y, HEIGHT, |chart| {
        for (path, colour) in paths.iter().zip(COLOURS) {
            chart.draw_series(LineSeries::new(path.iter().copied(), colour.stroke_width(2)))?;
            chart.draw_series(path.last().map(|&end| Circle::new(end, 4, colour.filled())))?;
        }
        Ok(())
    })?;
    let names = comparison.runs.iter().map(|run| format!("{} ({})", run.solver, run.status));
    let text = "Each solver on the same comparisons and settings as the others. A dot marks the model that it returned.";
    Ok(svg + &legend(COLOURS.into_iter().zip(names)) + &paragraph(text) + &skipped)
}
