//! Small learning problems with every kind of comparison, loss and penalty.

use proptest::collection::vec;
use proptest::prelude::*;
use representer::data::Comparison;
use representer::problem::{ComparisonSet, Loss, Penalty, Problem};

use super::Matrix;
use super::scene::rows;

#[derive(Clone)]
pub struct Instance {
    /// Small integers, one row for each item.
    pub items: Matrix,
    /// Their weights are integers that sum to 32, so each share is exact.
    pub comparisons: Vec<Comparison>,
    pub loss: Loss,
    /// `γ + η > 0` and `λ > 0`.
    pub penalty: Penalty,
    /// Small integers, from which a test makes multipliers, models or ideal points.
    pub spare: Vec<i8>,
}

/// Three to five items in one to three dimensions, with up to two users.
pub fn instances() -> BoxedStrategy<Instance> {
    let answer = (0..4_usize, [0..60_usize, 0..60, 0..60], 1..=3_u8, prop::bool::weighted(0.15));
    let penalties = vec![(0.125, 0.0), (0.02, 0.0), (0.0, 0.1), (0.05, 0.3), (4.0, 0.0)];
    let penalty = (
        prop::sample::select(penalties),
        prop::sample::select(vec![0.25, 0.03]),
        prop::sample::select(vec![0.0, 0.1]),
    );
    let (sizes, loss) = ((3..=5_usize, 1..=3_usize, 0..=2_usize), 0..Loss::ALL.len());
    (sizes, vec(-3..=3_i8, 15), vec(answer, 1..=8), loss, penalty, vec(-4..=4_i8, 16))
        .prop_map(|((count, dimension, users), entries, answers, loss, penalty, spare)| {
            let mut comparisons: Vec<_> = answers
                .into_iter()
                .map(|(kind, picks, weight, tie)| Comparison {
                    weight: f64::from(weight),
                    tie,
                    ..comparison(kind, picks, count, users)
                })
                .collect();
            comparisons[0].weight += 32.0 - comparisons.iter().map(|c| c.weight).sum::<f64>();
            let ((trace, frobenius), ideal, base) = penalty;
            Instance {
                items: Matrix::from_fn(count, dimension, |i, j| f64::from(entries[3 * i + j])),
                comparisons,
                loss: Loss::ALL[loss],
                penalty: Penalty { trace, frobenius, ideal, base: base * f64::from(users == 0) },
                spare,
            }
        })
        .boxed()
}

/// A comparison whose two sides differ.
pub fn comparison(kind: usize, picks: [usize; 3], items: usize, users: usize) -> Comparison {
    let near = picks[0] % items;
    let far = (near + 1 + picks[1] % (items - 1)) % items;
    let (anchor, other) = (picks[2] % items, picks[2] / items % items);
    let quadruplet = Comparison::quadruplet([anchor, near], [other, far]);
    match kind {
        1 if !quadruplet.relation.compares_with_itself() => quadruplet,
        2.. if users > 0 => Comparison::preference(picks[2] % users, near, far),
        _ => Comparison::triplet(anchor, near, far),
    }
}

impl Instance {
    pub fn problem(&self) -> Problem {
        self.problem_in(&self.items)
    }

    /// The same comparisons among items with other coordinates.
    pub fn problem_in(&self, coordinates: &Matrix) -> Problem {
        let comparisons = ComparisonSet::new(coordinates.nrows(), &self.comparisons).unwrap();
        Problem::new(coordinates, comparisons, self.loss, self.penalty).unwrap()
    }

    /// The hinge, with a trace penalty and no Frobenius penalty: its dual is rational.
    pub fn with_rational_dual(&self) -> Self {
        let trace = self.penalty.trace + self.penalty.frobenius;
        let penalty = Penalty { trace, frobenius: 0.0, ..self.penalty };
        Self { loss: Loss::Hinge, penalty, ..self.clone() }
    }

    /// Any matrix of small integers, starting at `first` among the spare ones.
    pub fn any(&self, first: usize, rows: usize, columns: usize) -> Matrix {
        let entries = self.spare.iter().cycle().skip(first).map(|&entry| f64::from(entry));
        Matrix::from_iterator(rows, columns, entries.take(rows * columns))
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { items, comparisons, loss, penalty, spare } = self;
        write!(formatter, "items {}, {comparisons:?}, {loss}, {penalty:?}, {spare:?}", rows(items))
    }
}
