//! An items file: ids, and the columns that serve as features.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::cell::{self, Marks};
use super::features::{Kind, Tally, is_free_text};
use super::roles::{Roles, is_unnamed};
use super::table::{Spot, Table};
use super::{Fault, Reading, id_column};
use crate::data::text::{HeaderIndex, listed, nearest_name, shortened};
use crate::data::{Column, DataError, Items, Values, limits};

/// What the other files and the model expect of an items file.
pub struct Expected<'a> {
    /// Ids that it may hold, by which its id column is recognised.
    pub ids: &'a HashSet<&'a str>,
    /// A model's items, whose columns it must have.
    pub known: Option<&'a Items>,
    /// The headers of class labels.
    pub labels: Vec<&'a str>,
}

/// A column to read as a feature.
struct Wanted {
    column: usize,
    name: String,
    kind: Kind,
    /// The user or the model asked for it, so it is never left out.
    asked: bool,
}

/// Columns that were left out, each with the reason.
type LeftOut = Vec<(usize, &'static str)>;

pub fn read(
    reading: &mut Reading,
    path: &Path,
    bytes: &[u8],
    expected: &Expected,
) -> Result<Items, DataError> {
    let starts_with_id = |line: &[String]| {
        // "ID" may also be the id of an item, such as Indonesia.
        let named = line.iter().all(|header| cell::number(header).is_none());
        line.len() > 1 && line[0] == "id" && named
    };
    let table = Table::new(path, bytes, reading.encoding, starts_with_id)?;
    check_header(&table)?;
    reading.notes.extend(table.title_note());
    let (id, wanted, mut left_out) = choose_columns(reading, &table, expected)?;
    table.check_size("the items", table.most_rows().saturating_sub(1), limits::ITEMS)?;
    let cells = table.most_rows().saturating_sub(1).saturating_mul(wanted.len());
    table.check_size("the feature values", cells, limits::CELLS)?;

    let Rows { ids, offsets, tallies } = Rows::read(&table, id, &wanted)?;
    let mut marks = Marks::default();
    let mut columns = Vec::new();
    for (wanted, tally) in wanted.iter().zip(tallies) {
        if tally.is_blank() && !wanted.asked {
            left_out.push((wanted.column, "empty"));
        } else if tally.is_numeric(wanted.kind, &table)? {
            marks.merge(tally.marks);
            columns.push((wanted, Values::Numeric(tally.values)));
        } else {
            columns.push((wanted, Values::Categorical(Vec::new())));
        }
    }
    marks.check(&table, &mut reading.notes)?;
    read_categories(&table, &mut columns)?;

    let firsts = first_rows(&table, &ids, &offsets, &columns)?;
    let mut features = Vec::new();
    for (wanted, values) in columns {
        let mut column = Column { name: wanted.name.clone(), values };
        if firsts.len() < ids.len() {
            column = column.select(&firsts);
        }
        match &column.values {
            Values::Categorical(values) if !wanted.asked && is_free_text(values) => {
                left_out.push((wanted.column, "text that differs for most items"));
            }
            _ => features.push(column),
        }
    }
    if id > 0 {
        reading.notes.push(table.note(format!("the ids are in column {}", table.label(id))));
    }
    if !left_out.is_empty() {
        left_out.sort_unstable();
        let each = left_out.iter().map(|&(j, why)| format!("{} ({why})", table.label(j)));
        let list = listed(&each.collect::<Vec<_>>());
        reading.notes.push(table.note(format!("left out {list}; --features picks columns")));
    }
    Items::new(Some(firsts.iter().map(|&row| ids[row].clone()).collect()), features)
}

/// Numbers make a header only if they rise, like dimensions, years or wavelengths.
fn check_header(table: &Table) -> Result<(), DataError> {
    let headers = &table.headers()[1..];
    let numbers: Vec<_> = headers.iter().filter_map(|header| cell::number(header)).collect();
    let whole = numbers.iter().all(|number| number.fract() == 0.0 && *number >= 0.0);
    let rising = numbers.is_sorted_by(|a, b| a < b) && (whole || numbers.len() > 5);
    if rising || id_column::names_items(&table.headers()[0]) {
        return Ok(());
    }
    Err(table.header_fault(None, Fault::NoHeader))
}

fn choose_columns(
    reading: &mut Reading,
    table: &Table,
    expected: &Expected,
) -> Result<(usize, Vec<Wanted>, LeftOut), DataError> {
    let headers = table.headers();
    let names = || headers.iter().map(String::as_str);
    let index = HeaderIndex::new(names());
    let find = |name: &str, wanted_by| {
        index.find(name.trim()).ok_or_else(|| {
            let nearest = nearest_name(name, names()).map(shortened);
            table.header_fault(None, Fault::MissingColumn { name: name.into(), nearest, wanted_by })
        })
    };
    let find_all = |names: &[String], wanted_by| -> Result<HashSet<_>, _> {
        names.iter().map(|name| find(name, wanted_by)).collect()
    };
    let picked = find_all(&reading.sources.features, "--features names it")?;
    let dropped = find_all(&reading.sources.drop, "--drop names it")?;
    let mut roles = Roles::new(headers, &reading.assignments);
    let [given_id, categories] = ["id", "category"]
        .map(|role| roles.all_assigned(role).map_err(|(j, fault)| table.header_fault(j, fault)));
    let (given_id, categories, used) = (given_id?.first().copied(), categories?, roles.used);
    reading.assignments.record(&used);

    let mut wanted = Vec::new();
    for Column { name, values } in expected.known.map_or(&[][..], Items::columns) {
        let numeric = matches!(values, Values::Numeric(_));
        let kind = if numeric { Kind::Numeric } else { Kind::Categorical };
        let column = find(name, "the model uses it")?;
        wanted.push(Wanted { column, name: name.clone(), kind, asked: true });
    }
    let in_model: HashSet<_> = wanted.iter().map(|wanted| wanted.column).collect();
    // The first column may be both the id and, if the user says so, a feature.
    let is_feature = |j| in_model.contains(&j) && !id_column::names_items(&headers[j]);
    let id = given_id.map_or_else(|| id_column::find(table, expected.ids, is_feature), Ok)?;

    let labels: Vec<_> = expected.labels.iter().filter_map(|label| index.find(label)).collect();
    let mut left_out = Vec::new();
    for (column, header) in headers.iter().enumerate().filter(|_| expected.known.is_none()) {
        let is_category = categories.contains(&column);
        let asked = is_category || picked.contains(&column);
        if dropped.contains(&column) || !asked && (column == id || !picked.is_empty()) {
            continue;
        }
        if !asked && labels.contains(&column) {
            left_out.push((column, "the class labels"));
        } else if !asked && id_column::names_items(header) {
            let row_numbers = column == 0 && is_unnamed(header);
            left_out.extend((!row_numbers).then_some((column, "an id or a name")));
        } else {
            let kind = if is_category { Kind::Categorical } else { Kind::Unknown };
            wanted.push(Wanted { column, name: header.clone(), kind, asked });
        }
    }
    let read = wanted.iter().map(|wanted| wanted.column).chain([id]);
    let read: HashSet<_> = read.map(|column| headers[column].as_str()).collect();
    let mut seen = HashSet::default();
    if let Some(column) = names().position(|h| !h.is_empty() && read.contains(h) && !seen.insert(h))
    {
        return Err(table.header_fault(Some(column), Fault::RepeatedHeader));
    }
    Ok((id, wanted, left_out))
}

struct Rows {
    ids: Vec<String>,
    offsets: Vec<usize>,
    tallies: Vec<Tally>,
}

impl Rows {
    fn read(table: &Table, id: usize, wanted: &[Wanted]) -> Result<Self, DataError> {
        let start = |rows| {
            let tallies = wanted.iter().map(|_| Tally::with_capacity(rows)).collect();
            Self { ids: Vec::new(), offsets: Vec::new(), tallies }
        };
        let runs = table.scan(start, |rows, row| {
            rows.ids.push(row.id(id)?.into());
            rows.offsets.push(row.offset);
            for (tally, wanted) in rows.tallies.iter_mut().zip(wanted) {
                tally.add(row, wanted.column);
            }
            Ok(())
        })?;
        let joined = runs.into_iter().reduce(|mut rows, later| {
            rows.ids.extend(later.ids);
            rows.offsets.extend(later.offsets);
            rows.tallies.iter_mut().zip(later.tallies).for_each(|(tally, more)| tally.merge(more));
            rows
        });
        let no_rows = || table.file_fault(Fault::NoRows { what: "items" });
        joined.filter(|rows| !rows.ids.is_empty()).ok_or_else(no_rows)
    }
}

/// A second pass, so that a file of numbers never holds its cells as text.
fn read_categories(table: &Table, columns: &mut [(&Wanted, Values)]) -> Result<(), DataError> {
    let mut texts = Vec::new();
    for (wanted, values) in columns {
        if let Values::Categorical(values) = values {
            texts.push((wanted.column, values));
        }
    }
    if texts.is_empty() {
        return Ok(());
    }
    let cells = table.most_rows().saturating_mul(texts.len());
    table.check_size("the cells of text", cells, limits::TEXT_CELLS)?;
    table.each_row(|row| {
        for (column, values) in &mut texts {
            let text = row.cell(*column);
            values.push((!cell::is_missing_category(text)).then(|| text.into()));
        }
        Ok(())
    })
}

/// The first row of each id. A later row must repeat it exactly.
fn first_rows(
    table: &Table,
    ids: &[String],
    offsets: &[usize],
    columns: &[(&Wanted, Values)],
) -> Result<Vec<usize>, DataError> {
    let mut first_of = HashMap::default();
    let mut firsts = Vec::new();
    for (row, id) in ids.iter().enumerate() {
        let first = *first_of.entry(id).or_insert(row);
        if first == row {
            firsts.push(row);
        } else if let Some((wanted, _)) = columns.iter().find(|(_, v)| !v.agree(first, v, row)) {
            let fault = Fault::Conflict { id: shortened(id), line: table.line(offsets[first]) };
            return Err(table.fault(Spot { offset: offsets[row], column: wanted.column }, fault));
        }
    }
    Ok(firsts)
}
