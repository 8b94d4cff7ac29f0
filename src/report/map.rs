//! The items and ideal points, on the two axes along which the items spread most.

use nalgebra::DMatrix;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, padded};
use super::figure::{
    BELOW, CHARACTER, COLOURS, Chart, Drawn, FONT, GREY, INK, MARGIN, WIDTH, figure, left_room,
    legend,
};
use super::html::{escaped, paragraph, shortened};
use crate::Result;
use crate::linalg::{gram, leading_eigen, product, view};
use crate::model::{Model, Ranked};

const HEIGHT: u32 = 450;
const MOST_ITEMS: usize = 3000;
const MOST_USERS: usize = 300;
/// Past this many marks, they are drawn smaller and with fewer labels.
const CROWD: usize = 200;
const BEST: RGBColor = RGBColor(8, 48, 107);
const WORST: RGBColor = RGBColor(190, 220, 240);
const IDEAL: RGBColor = COLOURS[1];

/// An item or an ideal point.
struct Mark {
    name: String,
    /// What hovering adds to the name.
    detail: String,
    at: (f64, f64),
    colour: RGBColor,
    is_user: bool,
}

/// At most `most` of `0..count`, evenly spaced.
fn spaced(count: usize, most: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(most).max(1))
}

pub(super) fn draw(model: &Model, ranking: &[Ranked]) -> Result<String> {
    let count = model.items().len();
    let places: Vec<usize> = spaced(count, MOST_ITEMS).collect();
    let shown: Vec<usize> =
        places.iter().map(|&at| ranking.get(at).map_or(at, |row| row.item)).collect();
    let users: Vec<usize> = spaced(model.users().len(), MOST_USERS).collect();
    let mut embedding = model.embed(model.items())?.select_rows(&shown);
    let mut ideal =
        model.ideal_points().resize_horizontally(embedding.ncols(), 0.0).select_rows(&users);
    for (mut items, mut users) in embedding.column_iter_mut().zip(ideal.column_iter_mut()) {
        users.add_scalar_mut(-items.mean());
        items.add_scalar_mut(-items.mean());
    }
    let total = embedding.norm_squared();
    if total == 0.0 {
        return Ok(paragraph("The metric is zero, so all the items are at one point."));
    }
    let axes = principal_axes(&embedding)?;
    let (mut items, mut ideal) =
        (product(view(&embedding), view(&axes)), product(view(&ideal), view(&axes)));
    let shares = [0, 1].map(|axis| 100.0 * items.column(axis).norm_squared() / total);
    let is_line = shares[1] < 0.5;
    if is_line {
        // A line of dots cannot be read, so each is raised by its order along it.
        let mut sorted: Vec<f64> = items.column(0).iter().copied().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        for points in [&mut items, &mut ideal] {
            let order = |x: f64| sorted.partition_point(|&other| other < x) as f64 + 1.0;
            points.set_column(1, &points.column(0).map(order));
        }
    }
    let (x, y) = frame(&items, &ideal, shares, is_line);

    let mut marks = Vec::new();
    for (row, &user) in users.iter().enumerate() {
        let name = if model.users().len() == 1 { "ideal point" } else { &model.users()[user] };
        let at = (ideal[(row, 0)], ideal[(row, 1)]);
        let detail = format!(" at ({:.2}, {:.2})", at.0, if is_line { 0.0 } else { at.1 });
        marks.push(Mark { name: name.into(), detail, at, colour: IDEAL, is_user: true });
    }
    for (row, (&place, &item)) in places.iter().zip(&shown).enumerate() {
        let (detail, colour) = match ranking {
            [] => (String::new(), COLOURS[0]),
            _ => (format!(", rank {}", place + 1), shade(place as f64 / count as f64)),
        };
        let (name, at) = (model.items().id(item).into_owned(), (items[(row, 0)], items[(row, 1)]));
        marks.push(Mark { name, detail, at, colour, is_user: false });
    }
    let outside = |mark: &Mark| !(x.range().contains(&mark.at.0) && y.range().contains(&mark.at.1));
    let beyond: Vec<bool> = marks.iter().map(outside).collect();
    if !is_line {
        // What lies beyond the edge is drawn on it, in its direction from the items' centre.
        let excess = |at: f64, axis: &Axis| (at / axis.range().start).max(at / axis.range().end);
        for Mark { at, .. } in &mut marks {
            let excess = excess(at.0, &x).max(excess(at.1, &y)).max(1.0);
            *at = (at.0 / excess, at.1 / excess);
        }
    }
    let mut tips = String::new();
    let svg = figure(x, y, HEIGHT, |chart| {
        tips = marks.iter().map(|mark| tip(chart, mark)).collect();
        draw_marks(chart, &marks, &beyond)?;
        draw_labels(chart, &marks, &label_order(&marks, users.len(), !ranking.is_empty(), is_line))
    })?;

    let mut text = String::from(if is_line {
        "The items lie on a line. Only the horizontal axis is distance; the height spreads them out."
    } else {
        "Distance on the map is the learned distance, less the part along the axes not shown."
    });
    if beyond.contains(&true) {
        text += " A hollow triangle is an ideal point beyond the edge: further that way is better.";
    }
    if shown.len() < count || users.len() < model.users().len() {
        text += &format!(" An evenly spaced sample is shown: {} of {count} items", shown.len());
        text += &format!(" and {} of {} users.", users.len(), model.users().len());
    }
    let key = [(BEST, "ranked first"), (WORST, "ranked last"), (IDEAL, "ideal point")];
    let key = if ranking.is_empty() {
        String::new()
    } else {
        legend(key.map(|(c, name)| (c, name.into())))
    };
    Ok(svg.replace("</svg>", &(tips + "</svg>")) + &key + &paragraph(&(text + " Hover for names.")))
}

/// The two leading principal axes of centred rows, as unit columns; zero where there is none.
fn principal_axes(rows: &DMatrix<f64>) -> Result<DMatrix<f64>> {
    let wide = rows.ncols() > rows.nrows();
    let scatter = gram(if wide { view(rows).transpose() } else { view(rows) });
    let leading = leading_eigen(view(&scatter), view(&DMatrix::zeros(scatter.nrows(), 0)), 8)?;
    let vectors = leading.vectors.resize_horizontally(2, 0.0);
    let mut axes = if wide { product(view(rows).transpose(), view(&vectors)) } else { vectors };
    let noise = 1e-8 * axes.column(0).norm();
    for mut axis in axes.column_iter_mut() {
        axis.try_normalize_mut(noise);
    }
    Ok(axes)
}

/// Axes that hold every item, and the ideal points that are near enough not to squash them.
fn frame(
    items: &DMatrix<f64>,
    ideal: &DMatrix<f64>,
    shares: [f64; 2],
    is_line: bool,
) -> (Axis, Axis) {
    let [across, up] = [0, 1].map(|axis| {
        let [low, high] = padded(items.column(axis).iter().copied());
        let reach = (high - low) / 2.0;
        let near = |at: &f64| (low - reach..high + reach).contains(at);
        padded(
            items
                .column(axis)
                .iter()
                .copied()
                .chain(ideal.column(axis).iter().copied().filter(near)),
        )
    });
    let title = |axis: usize| format!("axis {} ({:.0}% of the spread)", axis + 1, shares[axis]);
    if is_line {
        return (Axis::linear(title(0), across), Axis::linear("order along the axis", up));
    }
    // One unit is equally long on both axes.
    let left = left_room(&Axis::linear(title(1), up));
    let pixels = [WIDTH - 2 * MARGIN - left, HEIGHT - 2 * MARGIN - BELOW].map(f64::from);
    let unit = ((across[1] - across[0]) / pixels[0]).max((up[1] - up[0]) / pixels[1]);
    let widened = |[low, high]: [f64; 2], pixels: f64| {
        [-1.0, 1.0].map(|side| (low + high + side * unit * pixels) / 2.0)
    };
    (
        Axis::linear(title(0), widened(across, pixels[0])),
        Axis::linear(title(1), widened(up, pixels[1])),
    )
}

fn shade(share: f64) -> RGBColor {
    let mix = |best: u8, worst: u8| (f64::from(best) + share * f64::from(worst - best)) as u8;
    RGBColor(mix(BEST.0, WORST.0), mix(BEST.1, WORST.1), mix(BEST.2, WORST.2))
}

fn draw_marks(chart: &Chart<'_, '_>, marks: &[Mark], beyond: &[bool]) -> Drawn {
    let radius = if marks.len() > CROWD { 3 } else { 5 };
    let area = chart.plotting_area();
    // The best items and the users come first, and go on top.
    for (mark, &beyond) in marks.iter().zip(beyond).rev() {
        if mark.is_user {
            let style = if beyond { mark.colour.stroke_width(2) } else { mark.colour.filled() };
            let corners = vec![(0, -7), (6, 4), (-6, 4), (0, -7)];
            let anchor = || EmptyElement::at(mark.at);
            area.draw(&(anchor() + PathElement::new(corners.clone(), style)))?;
            if !beyond {
                area.draw(&(anchor() + Polygon::new(corners, style)))?;
            }
        } else {
            area.draw(&Circle::new(mark.at, radius, mark.colour.filled()))?;
            area.draw(&Circle::new(mark.at, radius, GREY.mix(0.6)))?;
        }
    }
    Ok(())
}

/// Who gets a label first: a few users, the best five items, and then the outermost.
fn label_order(marks: &[Mark], users: usize, ranked: bool, is_line: bool) -> Vec<usize> {
    let best = marks.len().min(users + if ranked { 5 } else { 0 });
    let mut rest: Vec<usize> = (best..marks.len()).collect();
    let reach = |mark: usize| marks[mark].at.0.hypot(if is_line { 0.0 } else { marks[mark].at.1 });
    rest.sort_by(|&left, &right| reach(right).total_cmp(&reach(left)));
    (if users <= 12 { 0 } else { users }..best).chain(rest).collect()
}

/// Puts each label on the first side of its mark where it covers nothing, or leaves it out.
fn draw_labels(chart: &Chart<'_, '_>, marks: &[Mark], order: &[usize]) -> Drawn {
    const LINE: i32 = 13;
    let most = if marks.len() > CROWD { 16 } else { 45 };
    let (across, down) = chart.plotting_area().get_pixel_range();
    let pixels: Vec<_> = marks.iter().map(|mark| chart.backend_coord(&mark.at)).collect();
    let mut taken: Vec<[i32; 4]> =
        pixels.iter().map(|&(x, y)| [x - 4, y - 4, x + 4, y + 4]).collect();
    for &index in order {
        let (mark, (x, y)) = (&marks[index], pixels[index]);
        let label = shortened(&mark.name, 22);
        let width = (label.chars().count() as u32 * CHARACTER) as i32;
        let sides = [
            (8, -6),
            (-8 - width, -6),
            (-width / 2, -LINE - 7),
            (-width / 2, 7),
            (4, -LINE - 5),
            (4, 5),
            (-4 - width, -LINE - 5),
            (-4 - width, 5),
        ];
        let boxed = |(dx, dy): (i32, i32)| [x + dx, y + dy, x + dx + width, y + dy + LINE];
        let free = |&side: &(i32, i32)| {
            let [left, top, right, bottom] = boxed(side);
            let inside = across.start <= left
                && right <= across.end
                && down.start <= top
                && bottom <= down.end;
            inside
                && taken
                    .iter()
                    .all(|b| right <= b[0] || b[2] <= left || bottom <= b[1] || b[3] <= top)
        };
        let Some(side) = sides.into_iter().find(free) else { continue };
        let style = FONT.into_font().color(if mark.is_user { &IDEAL } else { &INK });
        // The width is only an estimate, so the text is anchored at the end next to its mark.
        let (anchor, start) = match side.0 {
            0.. => (HPos::Left, side.0),
            left if left + width <= 0 => (HPos::Right, left + width),
            _ => (HPos::Center, 0),
        };
        let text =
            Text::new(label, (start, side.1 + LINE / 2), style.pos(Pos::new(anchor, VPos::Center)));
        chart.plotting_area().draw(&(EmptyElement::at(mark.at) + text))?;
        taken.push(boxed(side));
        if taken.len() == marks.len() + most {
            break;
        }
    }
    Ok(())
}

/// An unseen circle that gives the full name on hovering.
fn tip(chart: &Chart<'_, '_>, mark: &Mark) -> String {
    let ((x, y), name, detail) = (chart.backend_coord(&mark.at), escaped(&mark.name), &mark.detail);
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"5\" opacity=\"0\"><title>{name}{detail}</title></circle>\n"
    )
}
