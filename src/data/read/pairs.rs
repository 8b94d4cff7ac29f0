//! Files with one comparison in each row: preferences, triplets and quadruplets.

use std::cmp::Ordering;

use super::batch::{Batch, Judge, Occurrences};
use super::roles::{HeaderFault, Roles};
use super::table::{Row, Table};
use super::{Fault, cell};
use crate::data::text::{header_key, shortened};
use crate::data::{Comparison, DataError};

/// The columns of such a file.
pub struct Pairs {
    claim: Claim,
    weight: Option<usize>,
    tie: Option<usize>,
}

enum Claim {
    Order(Judge, Sides),
    Quadruplet([usize; 4]),
}

/// The better side and the worse or, with a `verdict`, both in any order.
struct Sides {
    columns: [usize; 2],
    verdict: Option<usize>,
}

impl Pairs {
    pub fn preferences(roles: &mut Roles) -> Result<Self, HeaderFault> {
        let sides = Sides::new(roles, "winner", "loser")?;
        Self::new(Claim::Order(Judge::User(roles.optional("user")?), sides), roles)
    }

    pub fn triplets(roles: &mut Roles) -> Result<Self, HeaderFault> {
        let anchor = roles.required("anchor")?;
        Self::new(Claim::Order(Judge::Anchor(anchor), Sides::new(roles, "near", "far")?), roles)
    }

    pub fn quadruplets(roles: &mut Roles) -> Result<Self, HeaderFault> {
        let [a, b, c, d] = ["near1", "near2", "far1", "far2"].map(|role| roles.required(role));
        Self::new(Claim::Quadruplet([a?, b?, c?, d?]), roles)
    }

    fn new(claim: Claim, roles: &mut Roles) -> Result<Self, HeaderFault> {
        Ok(Self { claim, weight: roles.optional("weight")?, tie: roles.optional("tie")? })
    }

    pub fn read(&self, table: &Table) -> Result<Vec<Batch>, DataError> {
        let batches = table.scan(Batch::with_capacity, |batch, row| self.add(table, batch, row))?;
        if batches.iter().any(|batch| batch.by_side)
            && let Some((spot, value)) = batches.iter().find_map(|batch| batch.side_or_id.clone())
        {
            return Err(table.fault(spot, Fault::SideOrId { value }));
        }
        if let Claim::Order(_, Sides { verdict: None, .. }) = self.claim {
            check_sides_differ(table, &batches)?;
        }
        Ok(batches)
    }

    #[inline(always)]
    fn add(&self, table: &Table, batch: &mut Batch, row: &Row) -> Result<(), DataError> {
        let mut tie = self.tie.map_or(Ok(false), |column| cell::truth(row, column))?;
        let plain = match &self.claim {
            Claim::Quadruplet(columns) => {
                let [a, b, c, d] = columns.map(|column| batch.items.number(row, column));
                Comparison::quadruplet([a?, b?], [c?, d?])
            }
            Claim::Order(judge, sides) => {
                let [mut better, mut worse] = sides.columns;
                if let Some(verdict) = sides.verdict {
                    match sides.outcome(verdict, table, batch, row)? {
                        Some(Ordering::Less) => {}
                        Some(Ordering::Greater) => (better, worse) = (worse, better),
                        Some(Ordering::Equal) => tie = true,
                        None if tie => {}
                        None => {
                            batch.unanswered.add(row.offset);
                            return Ok(());
                        }
                    }
                }
                let viewpoint = batch.viewpoint(row, *judge)?;
                viewpoint.orders(batch.items.number(row, better)?, batch.items.number(row, worse)?)
            }
        };
        let weight = batch.weight(row, self.weight)?;
        batch.push(row.offset, Comparison { weight, tie, ..plain });
        Ok(())
    }
}

impl Sides {
    fn new(
        roles: &mut Roles,
        better: &'static str,
        worse: &'static str,
    ) -> Result<Self, HeaderFault> {
        let asked = roles.is_assigned("first") || roles.is_assigned("second");
        if asked || !roles.has(worse) && roles.has("first") {
            let columns = [roles.required("first")?, roles.required("second")?];
            let verdict = if !roles.has(better) && roles.has("winner") { "winner" } else { better };
            return Ok(Self { columns, verdict: Some(roles.required(verdict)?) });
        }
        Ok(Self { columns: [roles.required(better)?, roles.required(worse)?], verdict: None })
    }

    /// `Less` if the first side won, and `None` if the row has no answer.
    fn outcome(
        &self,
        verdict: usize,
        table: &Table,
        batch: &mut Batch,
        row: &Row,
    ) -> Result<Option<Ordering>, DataError> {
        const WORDS: [[&str; 4]; 2] =
            [["first", "model_a", "a", "left"], ["second", "model_b", "b", "right"]];
        const OUTCOMES: [Ordering; 2] = [Ordering::Less, Ordering::Greater];
        let (value, ids) =
            (row.cell(verdict), [row.id(self.columns[0])?, row.id(self.columns[1])?]);
        let by_word = (0..2)
            .find(|&side| value.eq_ignore_ascii_case(&table.headers()[self.columns[side]]))
            .or_else(|| (0..2).find(|&side| cell::is_one_of(value, &WORDS[side])));
        if let Some(side) = ids.iter().position(|&id| id == value) {
            if by_word.is_some_and(|other| other != side) {
                batch.side_or_id.get_or_insert_with(|| (row.spot(verdict), shortened(value)));
            }
            return Ok(Some(OUTCOMES[side]));
        }
        if cell::is_missing(value) {
            return Ok(None);
        }
        if let Some(side) = by_word {
            batch.by_side = true;
            return Ok(Some(OUTCOMES[side]));
        }
        if cell::is_one_of(&header_key(value), &["tie", "draw", "tie(bothbad)", "bothbad"]) {
            return Ok(Some(Ordering::Equal));
        }
        let [value, first, second] = [value, ids[0], ids[1]].map(shortened);
        Err(row.fault(verdict, Fault::NeitherSide { value, first, second }))
    }
}

/// Where one of two listed sides is taken for the loser, it is the winner in about half the rows.
/// Skipping those would quietly fit half the data.
fn check_sides_differ(table: &Table, batches: &[Batch]) -> Result<(), DataError> {
    const A_FEW: usize = 4;
    let mut with_itself = Occurrences::default();
    batches.iter().for_each(|batch| with_itself.merge(batch.with_itself));
    let Occurrences { count, first } = with_itself;
    let rows = count + batches.iter().map(Batch::len).sum::<usize>();
    if count > A_FEW.max(rows / 4) {
        return Err(table.row_fault(first, Fault::OftenWithItself { count, rows }));
    }
    Ok(())
}
