//! What the model does with the part of an item that lies outside the span of the compared items.
//!
//! Under a kernel that decays, every item unlike all others has the same coordinates. They may be
//! near the centre, where it would be everyone's neighbour and often the favourite; or, in a centred
//! basis of a wide kernel, far out. Either is an accident, so it is moved until it is middling.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::kernel::{Basis, Kernel, Points};
use crate::linalg::{column, product, squared_distance, view};
use crate::problem::Factor;

/// An item about which the comparisons say nothing.
#[derive(Debug, Clone)]
pub(crate) struct Stranger {
    /// Its coordinates (1 × r). In a centred basis they are not zero.
    pub coordinates: DMatrix<f64>,
    /// `‖x⊥‖`.
    pub novelty: f64,
}

impl Stranger {
    /// An unseen id: far from every item if the whole kernel decays, and otherwise at the mean
    /// features. `None` for a kernel that extrapolates instead, as the linear one does.
    pub fn new(kernel: &Kernel, points: &Points, basis: &Basis) -> Result<Option<Self>> {
        /// Beyond any length scale, with a square that does not overflow.
        const FAR: f64 = 1e60;
        if kernel.has_term(|term| matches!(term, Kernel::Precomputed(_))) {
            return Ok(None);
        }
        let width = points.features().ncols();
        let features = if kernel.decays() {
            DMatrix::from_element(1, width, FAR)
        } else if kernel.has_identity() {
            DMatrix::from_fn(1, width, |_, feature| points.features().column(feature).mean())
        } else {
            return Ok(None);
        };
        let unseen = points.keys().iter().max().map_or(0, |key| key + 1);
        let projection = basis.project(&Points::keyed(features, vec![unseen])?)?;
        let novelty = projection.novelty[0];
        Ok((novelty > 0.0).then_some(Self { coordinates: projection.coordinates, novelty }))
    }
}

/// The rule for new items.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outside {
    /// `c`.
    pub weight: f64,
    /// What is added to the [`Stranger`]'s position; empty if nothing is.
    pub shift: Vec<f64>,
    /// The stranger's novelty.
    pub reach: f64,
}

impl Outside {
    /// The least `c ≥ ρ` that puts the stranger no nearer than the median compared item: from the
    /// mean ideal point if there are users, and otherwise from a typical item. A stranger who is
    /// farther than that already is first shifted to the items' mean.
    ///
    /// `coordinates` has a row for each compared item.
    pub fn new(
        coordinates: &DMatrix<f64>,
        factor: &Factor,
        base: f64,
        stranger: Option<&Stranger>,
    ) -> Self {
        let unchanged = Self { weight: base, shift: Vec::new(), reach: 0.0 };
        let Some(stranger) = stranger else { return unchanged };
        let place =
            |rows: &DMatrix<f64>| product(view(factor.map()).transpose(), view(rows).transpose());
        let (positions, far) = (place(coordinates), place(&stranger.coordinates));
        let centre: DVector<f64> = positions.column_mean();
        let candidates = [far.as_slice(), centre.as_slice()];
        let [at_far, at_centre] = if factor.users().nrows() > 0 {
            shortfalls_from_user(&positions, factor.users().row_mean_tr().as_slice(), candidates)
        } else {
            shortfalls_from_items(coordinates, &positions, base, stranger, candidates)
        };
        let (shortfall, shift) = if at_far < at_centre.min(0.0) {
            (at_centre, (centre - far).as_slice().to_vec())
        } else {
            (at_far, Vec::new())
        };
        let weight = shortfall / stranger.novelty.powi(2);
        if !weight.is_finite() {
            return unchanged;
        }
        Self { weight: weight.max(base), shift, reach: stranger.novelty }
    }

    /// Adds to a position its share of the shift, `min(1, novelty / reach)⁸`. The high power leaves
    /// an item that resembles any compared one where the kernel puts it.
    pub fn shift(&self, position: &mut [f64], novelty: f64) {
        let share = (novelty / self.reach).min(1.0).powi(8);
        position.iter_mut().zip(&self.shift).for_each(|(entry, shift)| *entry += share * shift);
    }
}

/// How much nearer `ideal` than the median item each candidate is, in squared distance.
fn shortfalls_from_user(
    positions: &DMatrix<f64>,
    ideal: &[f64],
    candidates: [&[f64]; 2],
) -> [f64; 2] {
    let items = (0..positions.ncols()).map(|item| column(positions, item));
    let middle = median(items.map(|position| squared_distance(position, ideal)));
    candidates.map(|position| middle - squared_distance(position, ideal))
}

/// The same with each item in place of the ideal point, as a median over those items.
fn shortfalls_from_items(
    coordinates: &DMatrix<f64>,
    positions: &DMatrix<f64>,
    base: f64,
    stranger: &Stranger,
    candidates: [&[f64]; 2],
) -> [f64; 2] {
    /// Medians use this many items, evenly spaced.
    const SAMPLE: usize = 128;
    let step = coordinates.nrows().div_ceil(SAMPLE).max(1);
    let sampled: Vec<usize> = (0..coordinates.nrows()).step_by(step).collect();
    let spanned = if base > 0.0 { coordinates.ncols() } else { 0 };
    let plain = coordinates.columns(0, spanned).select_rows(&sampled).transpose();
    let positions = positions.select_columns(&sampled);
    let away = |anchor: usize, position: &[f64], z: &[f64]| {
        squared_distance(column(&positions, anchor), position)
            + base * squared_distance(column(&plain, anchor), z)
    };
    let middle = |anchor: usize| {
        let others = (0..sampled.len()).filter(|&other| other != anchor);
        median(others.map(|other| away(anchor, column(&positions, other), column(&plain, other))))
    };
    let middles: Vec<f64> = (0..sampled.len()).map(middle).collect();
    let z = &stranger.coordinates.as_slice()[..spanned];
    candidates.map(|position| {
        median(
            middles.iter().enumerate().map(|(anchor, middle)| middle - away(anchor, position, z)),
        )
    })
}

/// Zero if there are no values.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    match values.len() {
        0 => 0.0,
        count => (values[(count - 1) / 2] + values[count / 2]) / 2.0,
    }
}
