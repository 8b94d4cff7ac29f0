//! Which column plays which role.

use super::Fault;
use super::table::Table;
use crate::data::DataError;
use crate::data::text::{HeaderIndex, header_key, listed};

/// Each role, and the other headers that are taken for it, as [`header_key`] spells them.
const ROLES: [(&str, &[&str]); 23] = [
    ("winner", &[]),
    ("loser", &[]),
    ("first", &["modela", "itema", "left"]),
    ("second", &["modelb", "itemb", "right"]),
    ("user", &["userid"]),
    ("weight", &[]),
    ("tie", &[]),
    ("anchor", &[]),
    ("near", &[]),
    ("far", &[]),
    ("near1", &["neara"]),
    ("near2", &["nearb"]),
    ("far1", &["fara"]),
    ("far2", &["farb"]),
    ("set", &["ranking"]),
    ("item", &["id", "itemid"]),
    ("rank", &[]),
    ("chosen", &["choice"]),
    ("option", &[]),
    ("odd", &[]),
    ("label", &["class"]),
    ("id", &[]),
    ("category", &[]),
];

/// The user's `ROLE=HEADER` pairs, and whether each has found a column.
pub struct Assignments<'a> {
    pairs: Vec<(&'static str, &'a str)>,
    used: Vec<bool>,
}

impl<'a> Assignments<'a> {
    pub fn new(columns: &'a [(String, String)]) -> Result<Self, DataError> {
        let names = ROLES.map(|(name, _)| name);
        let pairs = columns.iter().map(|(role, header)| {
            let unknown = || DataError::UnknownRole { role: role.clone(), roles: names.join(", ") };
            let known = names.into_iter().find(|&name| name == header_key(role));
            Ok((known.ok_or_else(unknown)?, header.trim()))
        });
        Ok(Self { pairs: pairs.collect::<Result<_, _>>()?, used: vec![false; columns.len()] })
    }

    pub fn record(&mut self, used: &[usize]) {
        used.iter().for_each(|&pair| self.used[pair] = true);
    }

    /// A misspelt `--column weight=…` must not pass as a file without weights.
    pub fn check_all_used(&self) -> Result<(), DataError> {
        match self.pairs.iter().zip(&self.used).find(|(_, used)| !**used) {
            Some((&(role, header), _)) => {
                Err(DataError::UnusedColumn { role: role.into(), header: header.into() })
            }
            None => Ok(()),
        }
    }
}

/// Hands out the columns of one header line.
pub struct Roles<'a> {
    headers: &'a [String],
    keys: Vec<String>,
    assignments: &'a Assignments<'a>,
    /// The column of each assignment, if this file has it.
    assigned: Vec<Option<usize>>,
    taken: Vec<Option<&'static str>>,
    /// The assignments that were followed.
    pub used: Vec<usize>,
}

/// A fault in the header line, at a column or in the whole.
pub type HeaderFault = (Option<usize>, Fault);

impl<'a> Roles<'a> {
    pub fn new(headers: &'a [String], assignments: &'a Assignments<'a>) -> Self {
        let index = HeaderIndex::new(headers.iter().map(String::as_str));
        Self {
            headers,
            keys: headers.iter().map(|header| header_key(header)).collect(),
            assignments,
            assigned: assignments.pairs.iter().map(|(_, header)| index.find(header)).collect(),
            taken: vec![None; headers.len()],
            used: Vec::new(),
        }
    }

    pub fn has(&self, role: &str) -> bool {
        !self.columns_for(role).is_empty()
    }

    pub fn has_series(&self, stems: &[&str]) -> bool {
        !self.numbered(stems).is_empty()
    }

    pub fn is_assigned(&self, role: &str) -> bool {
        !self.pairs_for(role).is_empty()
    }

    pub fn optional(&mut self, role: &'static str) -> Result<Option<usize>, HeaderFault> {
        let columns = self.columns_for(role);
        let Some(&column) = columns.first() else { return Ok(None) };
        if let Some(twin) = (0..self.keys.len())
            .filter(|&j| j != column)
            .find(|&j| self.headers[j] == self.headers[column] || columns.contains(&j))
        {
            return Err((Some(twin), Fault::RepeatedHeader));
        }
        self.take(role, &[column]).map(|()| Some(column))
    }

    pub fn required(&mut self, role: &'static str) -> Result<usize, HeaderFault> {
        self.optional(role)?.ok_or_else(|| {
            let given = self.assignments.pairs.iter().find(|(name, _)| *name == role);
            let name = given.map_or(role, |(_, header)| header).into();
            (None, Fault::MissingRole { role, name, headers: listed(self.headers) })
        })
    }

    /// The columns that the user gave this role, in that order.
    pub fn all_assigned(&mut self, role: &'static str) -> Result<Vec<usize>, HeaderFault> {
        let columns: Vec<_> = self.pairs_for(role).iter().map(|&(_, column)| column).collect();
        self.take(role, &columns).map(|()| columns)
    }

    /// The columns given this role, or else those called by one of `stems` and a number.
    pub fn series(
        &mut self,
        role: &'static str,
        stems: &[&str],
    ) -> Result<Vec<usize>, HeaderFault> {
        if self.is_assigned(role) {
            return self.all_assigned(role);
        }
        let mut numbered = self.numbered(stems);
        if numbered.is_empty() {
            return Err((None, Fault::MissingSeries { stem: role, headers: listed(self.headers) }));
        }
        numbered.sort_unstable();
        let columns: Vec<_> = numbered.into_iter().map(|(_, column)| column).collect();
        self.take(role, &columns).map(|()| columns)
    }

    /// A note on the columns without a role, other than row numbers.
    pub fn ignored(&self, table: &Table) -> Option<String> {
        let ignored = self.free().filter(|&j| j > 0 || !is_unnamed(&self.headers[j]));
        let labels: Vec<_> = ignored.map(|column| table.label(column)).collect();
        (!labels.is_empty()).then(|| table.note(format!("ignored columns: {}", listed(&labels))))
    }

    fn numbered(&self, stems: &[&str]) -> Vec<(u32, usize)> {
        let number = |key: &str| stems.iter().find_map(|stem| key.strip_prefix(stem)?.parse().ok());
        self.free().filter_map(|j| Some((number(&self.keys[j])?, j))).collect()
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.keys.len()).filter(|&column| self.taken[column].is_none())
    }

    fn pairs_for(&self, role: &str) -> Vec<(usize, usize)> {
        let pairs = self.assignments.pairs.iter().zip(&self.assigned).enumerate();
        let matching = pairs.filter(|(_, ((name, _), _))| *name == role);
        matching.filter_map(|(pair, (_, &column))| Some((pair, column?))).collect()
    }

    fn columns_for(&self, role: &str) -> Vec<usize> {
        if let Some(&(_, column)) = self.pairs_for(role).first() {
            return vec![column];
        }
        let others = ROLES.iter().filter(|(name, _)| *name == role).flat_map(|(_, others)| *others);
        let called = |name: &&str| -> Vec<_> {
            let unassigned = |&j: &usize| !self.assigned.contains(&Some(j));
            self.free().filter(|&j| self.keys[j] == *name).filter(unassigned).take(2).collect()
        };
        [&role].into_iter().chain(others).map(called).find(|c| !c.is_empty()).unwrap_or_default()
    }

    fn take(&mut self, role: &'static str, columns: &[usize]) -> Result<(), HeaderFault> {
        for &column in columns {
            if let Some(first) = self.taken[column].replace(role) {
                return Err((Some(column), Fault::TwoRoles { first, second: role }));
            }
        }
        let followed = self.pairs_for(role).into_iter().filter(|(_, c)| columns.contains(c));
        self.used.extend(followed.map(|(pair, _)| pair));
        Ok(())
    }
}

/// Whether this is what R or pandas put above their row names.
pub fn is_unnamed(header: &str) -> bool {
    header.is_empty() || header.starts_with("Unnamed: ") || header == "...1"
}
