//! Files of answers about a set of items: rankings, choices, and the odd one out.

use foldhash::{HashMap, HashSet};

use super::batch::{Batch, Judge, Names};
use super::roles::{HeaderFault, Roles};
use super::table::{Row, Spot, Table};
use super::{Fault, Form, cell};
use crate::data::forms::{self, Viewpoint};
use crate::data::text::shortened;
use crate::data::{Comparison, DataError, limits};

/// The headers, before their number, of the items of a set in one row.
const OPTIONS: [&str; 3] = ["option", "item", "other"];

/// The columns of such a file.
pub struct Sets {
    form: Form,
    shape: Shape,
    judge: Judge,
    /// Beside an anchor, the user only tells one set from another.
    asker: Option<usize>,
    weight: Option<usize>,
}

enum Shape {
    Wide(Wide),
    /// A row for each item of a set, with its rank or whether it was picked.
    Long {
        set: Option<usize>,
        item: usize,
        answer: usize,
    },
}

/// A row for each set. Without an `answer`, the items are in rank order.
struct Wide {
    items: Vec<usize>,
    answer: Option<usize>,
    answer_is_listed: bool,
}

/// One ranking or choice. An item that was picked has rank 0, and the others have none.
struct Answer {
    offset: usize,
    viewpoint: Viewpoint,
    weight: f64,
    entries: Vec<Entry>,
}

/// An item, its rank, and its cell.
type Entry = (usize, Option<f64>, Spot);

impl Sets {
    pub fn new(form: Form, roles: &mut Roles) -> Result<Self, HeaderFault> {
        let answer = match form {
            Form::Rankings => "rank",
            Form::Choices => "chosen",
            _ => "odd",
        };
        let wide = roles.has_series(&OPTIONS) || roles.is_assigned("option");
        let shape = if roles.has("item") && roles.has(answer) && !wide {
            let (item, answer) = (roles.required("item")?, roles.required(answer)?);
            Shape::Long { set: roles.optional("set")?, item, answer }
        } else if form == Form::Rankings {
            let items = roles.series("rank", &["rank"])?;
            Shape::Wide(Wide { items, answer: None, answer_is_listed: false })
        } else {
            let answer = Some(roles.required(answer)?);
            let answer_is_listed = !roles.has_series(&["other"]);
            let items = roles.series("option", &OPTIONS)?;
            Shape::Wide(Wide { items, answer, answer_is_listed })
        };
        let judge = match form {
            // The odd one out is the same for everyone, but a long file may number sets by user.
            Form::OddOneOut if matches!(shape, Shape::Wide(_)) => Judge::User(None),
            Form::Rankings | Form::Choices if roles.has("anchor") => {
                Judge::Anchor(roles.required("anchor")?)
            }
            _ => Judge::User(roles.optional("user")?),
        };
        let by_user = matches!(shape, Shape::Long { .. }) && matches!(judge, Judge::Anchor(_));
        let asker = if by_user { roles.optional("user")? } else { None };
        Ok(Self { form, shape, judge, asker, weight: roles.optional("weight")? })
    }

    pub fn read(&self, table: &Table) -> Result<Vec<Batch>, DataError> {
        let mut batch = Batch::default();
        let mut answers = Vec::<Answer>::new();
        let (mut set_names, mut sets) = (Names::default(), HashMap::default());
        table.each_row(|row| {
            let viewpoint = batch.viewpoint(row, self.judge)?;
            let weight = batch.weight(row, self.weight)?;
            let mut answer = Answer { offset: row.offset, viewpoint, weight, entries: Vec::new() };
            let (set, item, column) = match &self.shape {
                &Shape::Long { set, item, answer } => (set, item, answer),
                Shape::Wide(wide) => {
                    answer.entries = wide.entries(&mut batch, row)?;
                    return self.expand(table, &mut batch, answer);
                }
            };
            let [set, asker] = [set, self.asker].map(|c| c.map(|c| set_names.number(row, c)));
            let key = (viewpoint, set.transpose()?, asker.transpose()?);
            let index = *sets.entry(key).or_insert_with(|| {
                answers.push(answer);
                answers.len() - 1
            });
            if let Some(column) = self.weight.filter(|_| answers[index].weight != weight) {
                return Err(row.fault(column, Fault::WeightsDiffer));
            }
            let rank = match self.form {
                Form::Rankings if cell::is_missing(row.cell(column)) => None,
                Form::Rankings => Some(batch.marks.require(row, column)?),
                _ => cell::truth(row, column)?.then_some(0.0),
            };
            answers[index].entries.push((batch.items.number(row, item)?, rank, row.spot(item)));
            Ok(())
        })?;
        answers.into_iter().try_for_each(|answer| self.expand(table, &mut batch, answer))?;
        if self.form == Form::OddOneOut {
            batch.users = Names::default();
        }
        Ok(vec![batch])
    }

    fn expand(&self, table: &Table, batch: &mut Batch, answer: Answer) -> Result<(), DataError> {
        let Answer { offset, viewpoint, weight, entries } = answer;
        let mut seen = HashSet::default();
        if let Some(&(item, _, spot)) = entries.iter().find(|entry| !seen.insert(entry.0)) {
            let id = shortened(batch.items.ids()[item]);
            return Err(table.fault(spot, Fault::ListedTwice { id }));
        }
        let ranks: Vec<_> = entries.iter().filter_map(|&(i, rank, _)| Some((i, rank?))).collect();
        let rest: Vec<_> = entries.iter().filter(|e| e.1.is_none()).map(|e| e.0).collect();
        let each_pick = match self.form {
            Form::OddOneOut => forms::pairs_in_ranking(rest.len(), 0).saturating_mul(2),
            _ => rest.len(),
        };
        let among_ranked = if self.form == Form::Rankings { ranks.len() } else { 0 };
        let count = forms::pairs_in_ranking(among_ranked, 0)
            .saturating_add(each_pick.saturating_mul(ranks.len()));
        let total = count.saturating_add(batch.len());
        table.check_size("the comparisons that it stands for", total, limits::COMPARISONS)?;
        if self.form == Form::OddOneOut && !ranks.is_empty() && rest.len() < 2 {
            return Err(table.row_fault(offset, Fault::SetTooSmall));
        }
        if count == 0 {
            batch.unanswered.add(offset);
        }
        let mut add = |comparisons: Vec<Comparison>| {
            comparisons.into_iter().for_each(|each| batch.push(offset, each.weighted(weight)));
        };
        match self.form {
            Form::Rankings => add(forms::ranking_with_ties(viewpoint, &ranks, &rest)?),
            Form::Choices => {
                ranks.iter().for_each(|pick| add(forms::choice(viewpoint, pick.0, &rest)))
            }
            _ => {
                ranks.iter().try_for_each(|pick| forms::odd_one_out(pick.0, &rest).map(&mut add))?
            }
        }
        Ok(())
    }
}

impl Wide {
    fn entries(&self, batch: &mut Batch, row: &Row) -> Result<Vec<Entry>, DataError> {
        let Self { items, answer, answer_is_listed } = self;
        let mut entries = Vec::new();
        let is_blank = |column| matches!(row.cell(column), "" | "NA");
        for (position, &column) in items.iter().enumerate().filter(|(_, c)| !is_blank(**c)) {
            let rank = answer.is_none().then_some(position as f64);
            entries.push((batch.items.number(row, column)?, rank, row.spot(column)));
        }
        if let Some(column) = answer.filter(|&column| !is_blank(column)) {
            let picked = batch.items.number(row, column)?;
            match entries.iter_mut().find(|entry| entry.0 == picked) {
                Some(entry) => entry.1 = Some(0.0),
                None if *answer_is_listed => {
                    let id = shortened(row.cell(column));
                    return Err(row.fault(column, Fault::NotOnOffer { id }));
                }
                None => entries.push((picked, Some(0.0), row.spot(column))),
            }
        }
        Ok(entries)
    }
}
