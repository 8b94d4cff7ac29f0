//! Which column of an items file holds the ids.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::Fault;
use super::roles::is_unnamed;
use super::table::Table;
use crate::data::DataError;
use crate::data::text::header_key;

/// Whether a header says that its column identifies items, and does not describe them.
pub fn names_items(header: &str) -> bool {
    const WORDS: [&str; 14] = [
        "id", "uid", "uuid", "item", "itemid", "name", "itemname", "title", "index", "idx", "#",
        "no.", "rowname", "rownames",
    ];
    let lower = header.to_lowercase();
    is_unnamed(header)
        || WORDS.contains(&header_key(header).as_str())
        || ["_id", " id", ".id", "-id"].iter().any(|end| lower.ends_with(end))
        || header.ends_with("Id")
}

/// Of the columns that may hold ids, the one with most of the `wanted` ids.
///
/// Among equals, text row names come first, then a column called `id`, then from the left;
/// row numbers come after any other column that names items. `is_feature` rules columns out.
pub fn find(
    table: &Table,
    wanted: &HashSet<&str>,
    is_feature: impl Fn(usize) -> bool,
) -> Result<usize, DataError> {
    /// A file may have any number of columns that refer to other tables.
    const MOST_CANDIDATES: usize = 8;
    let headers = table.headers();
    let indexed = is_unnamed(&headers[0]) || header_key(&headers[0]) == "index";
    let may_be_id = |&j: &usize| j == 0 || j == 1 && indexed || names_items(&headers[j]);
    let candidates = (0..headers.len()).filter(may_be_id).filter(|&j| !is_feature(j));
    let candidates: Vec<_> = candidates.take(MOST_CANDIDATES).collect();
    if candidates.len() < 2 {
        return candidates.first().copied().ok_or_else(|| table.header_fault(None, Fault::NoIds));
    }

    let mut found = vec![HashSet::<&str>::default(); candidates.len()];
    let mut numeric = vec![true; candidates.len()];
    let mut first_two_differ = false;
    table.each_row(|row| {
        for (k, &column) in candidates.iter().enumerate() {
            found[k].extend(wanted.get(row.cell(column)));
            numeric[k] &= super::cell::number(row.cell(column)).is_some();
        }
        first_two_differ |= row.cell(0) != row.cell(1);
        Ok(())
    })?;
    let precedence = |k: usize| match (candidates[k], &headers[candidates[k]]) {
        (0, _) if indexed && !numeric[k] => 0,
        (_, header) if header_key(header) == "id" => 1,
        (0, _) if indexed => 3,
        (column, header) if column == 0 || names_items(header) || !numeric[k] => 2,
        _ => 4,
    };
    let best = (0..candidates.len()).min_by_key(|&k| (Reverse(found[k].len()), precedence(k)));
    let best = best.unwrap_or(0);
    let rivalled = candidates[1] == 1 && !wanted.is_empty() && found[1].len() == wanted.len();
    if precedence(best) == 3 && rivalled && first_two_differ && headers[1].parse::<u32>().is_err() {
        return Err(table.header_fault(Some(1), Fault::AmbiguousIds));
    }
    Ok(candidates[best])
}
