//! The pictures that come from held-out comparisons.

use plotters::prelude::*;

use super::axis::{Axis, padded};
use super::figure::{BELOW, COLOURS, GREY, HEIGHT, MARGIN, curve, figure, guide};
use super::html::{counted, paragraph, shortened};
use crate::Result;
use crate::learn::Diagnostics;

pub(super) fn importance(diagnostics: &Diagnostics) -> Result<String> {
    const MOST_BARS: usize = 16;
    const BAR: u32 = 20;
    let all = &diagnostics.importances;
    let shown = || all.iter().take(MOST_BARS).rev();
    let rises = shown().map(|feature| feature.increase).chain([0.0]);
    let x = Axis::linear("rise in held-out loss when shuffled", padded(rises));
    let y = Axis::named("", shown().map(|feature| shortened(&feature.name, 24)));
    let height = (shown().len() as u32 * BAR + BELOW + 2 * MARGIN).max(HEIGHT);
    let svg = figure(x, y, height, |chart| {
        let bars = shown().zip(0..).map(|(feature, row)| {
            let colour = if feature.increase > 0.0 { COLOURS[0] } else { GREY };
            let row = f64::from(row);
            Rectangle::new([(0.0, row - 0.35), (feature.increase, row + 0.35)], colour.filled())
        });
        chart.draw_series(bars).map(drop)
    })?;
    let mut text = String::from(
        "Each feature's values were shuffled among the items in turn. This shows what the model leans on, not what causes a choice; correlated features share the credit.",
    );
    if all.len() > MOST_BARS {
        text += &format!(" These are the first {MOST_BARS} of {}.", all.len());
    }
    Ok(svg + &paragraph(&text))
}

pub(super) fn calibration(diagnostics: &Diagnostics) -> Result<String> {
    let Diagnostics { refits, score, calibration: bins, .. } = diagnostics;
    let held_out = counted(score.comparisons, "comparison");
    let source = match refits {
        None => format!("On the {held_out} given, which are not the fitted set"),
        Some(count) => format!(
            "On {held_out}, held out of {} with the model's settings (any tuning of those saw them)",
            counted(*count, "refit")
        ),
    };
    let accuracy = if score.accuracy.is_nan() {
        String::new()
    } else {
        format!("accuracy {:.3}, ", score.accuracy)
    };
    let summary = paragraph(&format!("{source}: {accuracy}loss {:.4}.", score.loss));
    if bins.is_empty() {
        return Ok(summary + &paragraph("Only the logistic loss gives probabilities to calibrate."));
    }
    // Two standard errors if the prediction is right, for independent answers.
    let noise = |predicted: f64, weight: f64| 2.0 * (predicted * (1.0 - predicted) / weight).sqrt();
    let bars: Vec<_> = bins
        .iter()
        .map(|bin| {
            [-1.0, 1.0].map(|side| {
                (
                    bin.predicted,
                    (bin.observed + side * noise(bin.predicted, bin.weight)).clamp(0.0, 1.0),
                )
            })
        })
        .collect();
    let x = Axis::linear("predicted chance that the favourite wins", padded([0.5, 1.0]));
    let y = Axis::linear(
        "share that it won",
        padded(bars.iter().map(|bar| bar[0].1).chain([0.5, 1.0])),
    );
    let svg = figure(x, y, HEIGHT, |chart| {
        guide(chart, [(0.5, 0.5), (1.0, 1.0)])?;
        chart.draw_series(bars.iter().map(|&bar| PathElement::new(bar, COLOURS[0])))?;
        curve(
            chart,
            &bins.iter().map(|bin| (bin.predicted, bin.observed)).collect::<Vec<_>>(),
            COLOURS[0],
        )
    })?;
    let reading = "Below the dashed line the model is too sure, and above it too cautious. Bars are two standard errors.";
    Ok(svg + &paragraph(reading) + &summary)
}
