//! A chart with axes, as inline SVG.

use plotters::prelude::*;

use super::ReportError;
use super::axis::Axis;
use super::html::escaped;
use crate::Result;

pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const WIDTH: u32 = 560;
pub(super) const HEIGHT: u32 = 300;
/// Around the plot, and below it for the ticks and the title.
pub(super) const MARGIN: u32 = 10;
pub(super) const BELOW: u32 = 42;
/// The library's unit is 0.8 pixels.
pub(super) const FONT: (&str, u32) = ("sans-serif", 15);
/// A generous width for one character of [`FONT`].
pub(super) const CHARACTER: u32 = 7;

pub(super) const INK: RGBColor = RGBColor(29, 37, 48);
pub(super) const GREY: RGBColor = RGBColor(140, 149, 160);
/// After Okabe and Ito, so that colour-blind readers can tell them apart.
pub(super) const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// The room to the left of the plot for the ticks and the title of `y`.
pub(super) fn left_room(y: &Axis) -> u32 {
    CHARACTER * y.label_length() as u32 + if y.title.is_empty() { 14 } else { 34 }
}

/// Draws the axes, and then whatever `draw` adds.
pub(super) fn figure(
    x: Axis,
    y: Axis,
    height: u32,
    draw: impl FnOnce(&mut Chart<'_, '_>) -> Drawn,
) -> Result<String> {
    let mut svg = String::new();
    let render = |svg: &mut String| {
        let area = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
        let titles = (x.title.clone(), y.title.clone());
        let mut chart = ChartBuilder::on(&area)
            .margin(MARGIN)
            .x_label_area_size(BELOW)
            .y_label_area_size(left_room(&y))
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(234, 237, 241))
            .axis_style(GREY)
            .label_style(FONT.into_font().color(&INK))
            .x_desc(titles.0)
            .y_desc(titles.1)
            .draw()?;
        draw(&mut chart)?;
        area.present()
    };
    render(&mut svg).map_err(|error| ReportError(error.to_string()))?;
    Ok(svg)
}

/// A line with a dot at each point.
pub(super) fn curve(chart: &mut Chart<'_, '_>, points: &[(f64, f64)], colour: RGBColor) -> Drawn {
    chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
    chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, colour.filled())))?;
    Ok(())
}

/// A line to compare against.
pub(super) fn guide(chart: &mut Chart<'_, '_>, ends: [(f64, f64); 2]) -> Drawn {
    chart.draw_series(DashedLineSeries::new(ends, 5, 4, GREY.stroke_width(1))).map(drop)
}

pub(super) fn legend(entries: impl IntoIterator<Item = (RGBColor, String)>) -> String {
    let entry = |(RGBColor(red, green, blue), name): (RGBColor, String)| {
        format!(
            "<span><i style=\"background:rgb({red},{green},{blue})\"></i>{}</span>",
            escaped(&name)
        )
    };
    format!("<p class=\"legend\">{}</p>\n", entries.into_iter().map(entry).collect::<String>())
}
