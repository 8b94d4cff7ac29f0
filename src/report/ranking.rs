//! The ranking, with what stands behind each row.

use super::Report;
use super::html::{counted, escaped, number, paragraph};
use crate::model::Ranked;

const MOST_ROWS: usize = 2000;

/// A heading, and the markup of the cell for a row.
type Column<'a> = (String, Box<dyn Fn(&Ranked) -> String + 'a>);

pub(super) fn table(report: &Report<'_>, ranking: &[Ranked]) -> String {
    let columns = columns(report, ranking);
    let headings: String =
        columns.iter().map(|(heading, _)| format!("<th>{heading}</th>")).collect();
    let mut table = format!(
        "<div class=\"scroll\"><table>\n<thead><tr><th>#</th><th class=\"text\">item</th>{headings}</tr></thead>\n"
    );
    let mut rank = 0;
    for (place, row) in ranking.iter().enumerate().take(MOST_ROWS) {
        // Items that are level share a rank.
        if place == 0 || row.distance != ranking[place - 1].distance {
            rank = place + 1;
        }
        let cells: String =
            columns.iter().map(|(_, cell)| format!("<td>{}</td>", cell(row))).collect();
        table += &format!(
            "<tr><td>{rank}</td><td class=\"text\">{}</td>{cells}</tr>\n",
            escaped(&row.id)
        );
    }
    table + "</table></div>\n" + &paragraph(&explanation(report, ranking))
}

/// Columns that would say the same in every row are left out.
fn columns<'a>(report: &Report<'a>, ranking: &[Ranked]) -> Vec<Column<'a>> {
    let count = ranking.len() as f64;
    let mut columns: Vec<Column<'a>> = Vec::new();
    if let Some(intervals) = report.intervals {
        let cell = move |row: &Ranked| {
            let Some(&[best, worst]) = intervals.ranks.get(row.item) else { return String::new() };
            let (start, end) = (100.0 * (best as f64 - 1.0) / count, 100.0 * worst as f64 / count);
            format!(
                "{best}–{worst}<span class=\"range\"><i style=\"margin-left:{start:.1}%;width:{:.1}%\"></i></span>",
                end - start
            )
        };
        columns.push((format!("{:.0}% interval", 100.0 * intervals.level), Box::new(cell)));
    }
    columns.push(("distance".into(), Box::new(|row| number(row.distance))));
    columns.push(("compared".into(), Box::new(|row| row.comparisons.to_string())));
    if ranking.iter().any(|row| row.group != Some(1)) {
        columns.push((
            "group".into(),
            Box::new(|row| row.group.map_or("–".into(), |g| g.to_string())),
        ));
    }
    if ranking.iter().any(|row| row.filled) {
        columns.push(("filled".into(), Box::new(|row| if row.filled { "yes" } else { "" }.into())));
    }
    if ranking.iter().any(|row| row.novelty > 0.0) {
        columns.push(("novelty".into(), Box::new(|row| number(row.novelty))));
    }
    columns
}

fn explanation(report: &Report<'_>, ranking: &[Ranked]) -> String {
    let model = report.model;
    let mut text = match (report.user, model.users().len()) {
        (Some(user), _) if model.knows_user(user) => {
            format!("By distance from the ideal point of {user}.")
        }
        (Some(user), _) => {
            format!("The model does not know {user}, so this is for the mean ideal point.")
        }
        (None, 1) => "By distance from the ideal point.".into(),
        (None, users) => {
            format!("By root mean square distance from the {users} users' ideal points.")
        }
    };
    text +=
        " An item with few comparisons owes its place mostly to its features and the penalties.";
    let filled = ranking.iter().filter(|row| row.filled).count();
    if filled > 0 {
        text += &format!(" Missing features were filled in for {}.", counted(filled, "item"));
    }
    match report.intervals {
        Some(intervals) => {
            text += &format!(
                " Intervals are from {}.",
                counted(intervals.replicates, "bootstrap refit")
            )
        }
        None => text += " Neighbouring ranks may differ by chance; --intervals shows how far.",
    }
    if ranking.len() > MOST_ROWS {
        text += &format!(" These are the first {MOST_ROWS} of {}.", ranking.len());
    }
    text
}
