//! Comparisons as they are read, before their ids are matched to items.

use foldhash::HashMap;

use super::cell::Marks;
use super::table::{Row, Spot};
use super::{EVERYONE, Fault};
use crate::data::forms::Viewpoint;
use crate::data::text::shortened;
use crate::data::{Comparison, DataError, Relation, limits};

/// Numbers ids in the order in which they first appear.
#[derive(Default)]
pub struct Names {
    numbers: HashMap<Box<str>, u32>,
    /// Where each first appears.
    pub spots: Vec<Spot>,
}

impl Names {
    #[inline(always)]
    pub fn number(&mut self, row: &Row, column: usize) -> Result<usize, DataError> {
        self.number_of(row.id(column)?, row.spot(column))
    }

    #[inline(always)]
    fn number_of(&mut self, id: &str, spot: Spot) -> Result<usize, DataError> {
        match self.numbers.get(id) {
            Some(&number) => Ok(number as usize),
            None => self.add(id, spot),
        }
    }

    fn add(&mut self, id: &str, spot: Spot) -> Result<usize, DataError> {
        let number = self.spots.len();
        limits::check("distinct ids", number + 1, limits::ITEMS)?;
        self.numbers.insert(id.into(), number as u32);
        self.spots.push(spot);
        Ok(number)
    }

    /// The ids, by number.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids = vec![""; self.spots.len()];
        self.numbers.iter().for_each(|(id, &number)| ids[number as usize] = id);
        ids
    }
}

/// How often something happened, and at which row first.
#[derive(Default, Clone, Copy)]
pub struct Occurrences {
    pub count: usize,
    pub first: usize,
}

impl Occurrences {
    pub fn add(&mut self, offset: usize) {
        self.merge(Self { count: 1, first: offset });
    }

    pub fn merge(&mut self, later: Self) {
        let first = if self.count == 0 { later.first } else { self.first };
        *self = Self { count: self.count + later.count, first };
    }
}

/// The column that gives a row's [`Viewpoint`].
#[derive(Clone, Copy)]
pub enum Judge {
    User(Option<usize>),
    Anchor(usize),
}

/// What one thread read from one file.
#[derive(Default)]
pub struct Batch {
    pub items: Names,
    pub users: Names,
    pub marks: Marks,
    pub with_itself: Occurrences,
    pub unanswered: Occurrences,
    /// Whether a winner was given by a word for its side.
    pub by_side: bool,
    /// A winner that was one side's id and a word for the other side.
    pub side_or_id: Option<(Spot, String)>,
    rows: Vec<Packed>,
    /// Empty for as long as every weight is 1.
    weights: Vec<f64>,
}

/// A third of the size of a [`Comparison`].
#[derive(Clone, Copy)]
struct Packed {
    numbers: [u32; 4],
    kind: Kind,
    tie: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Triplet,
    Quadruplet,
    Preference,
}

impl Batch {
    pub fn with_capacity(rows: usize) -> Self {
        Self { rows: Vec::with_capacity(rows), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn viewpoint(&mut self, row: &Row, judge: Judge) -> Result<Viewpoint, DataError> {
        Ok(match judge {
            Judge::Anchor(column) => Viewpoint::Anchor(self.items.number(row, column)?),
            Judge::User(Some(column)) => Viewpoint::User(self.users.number(row, column)?),
            Judge::User(None) => Viewpoint::User(self.users.number_of(EVERYONE, row.spot(0))?),
        })
    }

    #[inline(always)]
    pub fn weight(&mut self, row: &Row, column: Option<usize>) -> Result<f64, DataError> {
        let Some(column) = column else { return Ok(1.0) };
        let weight = self.marks.require(row, column)?;
        if weight < 0.0 {
            let value = shortened(row.cell(column));
            return Err(row.fault(column, Fault::NegativeWeight { value }));
        }
        Ok(weight)
    }

    /// Adds a comparison from the row at `offset`, unless its sides are the same.
    #[inline(always)]
    pub fn push(&mut self, offset: usize, Comparison { relation, weight, tie }: Comparison) {
        if relation.compares_with_itself() {
            return self.with_itself.add(offset);
        }
        let (kind, numbers) = match relation {
            Relation::Triplet { anchor, near, far } => (Kind::Triplet, [anchor, near, far, 0]),
            Relation::Quadruplet { near: [a, b], far: [c, d] } => (Kind::Quadruplet, [a, b, c, d]),
            Relation::Preference { user, winner, loser } => {
                (Kind::Preference, [user, winner, loser, 0])
            }
        };
        if weight != 1.0 {
            self.weights.resize(self.rows.len(), 1.0);
            self.weights.push(weight);
        }
        self.rows.push(Packed { numbers: numbers.map(|number| number as u32), kind, tie });
    }

    /// Comparison `index`, given the index of each of this batch's items and users.
    #[inline(always)]
    pub fn comparison(&self, index: usize, items: &[usize], users: &[usize]) -> Comparison {
        let Packed { numbers, kind, tie } = self.rows[index];
        let [a, b, c, d] = numbers.map(|number| number as usize);
        let plain = match kind {
            Kind::Triplet => Comparison::triplet(items[a], items[b], items[c]),
            Kind::Quadruplet => Comparison::quadruplet([items[a], items[b]], [items[c], items[d]]),
            Kind::Preference => Comparison::preference(users[a], items[b], items[c]),
        };
        Comparison { weight: self.weights.get(index).copied().unwrap_or(1.0), tie, ..plain }
    }
}

/// Whole numbers by value, then other ids as text.
pub fn id_order(id: &str) -> (bool, u64, &str) {
    let number = id.parse().ok();
    (number.is_none(), number.unwrap_or(0), id)
}
