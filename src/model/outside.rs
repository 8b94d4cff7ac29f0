//! The weight `c` of the part of an item that lies outside the span of the compared items.
//!
//! Under a kernel that decays, an item unlike all others sits near the centre, where it would be
//! everyone's neighbour and often the favourite. `c` adds the distance that makes it middling.

use nalgebra::{DMatrix, DVector};

use crate::Result;
use crate::kernel::{Basis, Kernel, Points};
use crate::linalg::{column, owned, product, squared_distance, view};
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

/// The least `c ≥ ρ` that puts the stranger no nearer than the median compared item: from the mean
/// ideal point if there are users, and otherwise from a typical item.
///
/// `coordinates` has a row for each compared item.
pub(crate) fn outside_weight(
    coordinates: &DMatrix<f64>,
    factor: &Factor,
    base: f64,
    stranger: Option<&Stranger>,
) -> f64 {
    /// Medians over pairs of items use this many, evenly spaced.
    const SAMPLE: usize = 128;
    let Some(stranger) = stranger else { return base };
    let place =
        |rows: &DMatrix<f64>| product(view(factor.map()).transpose(), view(rows).transpose());
    let far = place(&stranger.coordinates);
    let shortfall = if factor.users().nrows() > 0 {
        let ideal: DVector<f64> = factor.users().row_mean_tr();
        let from_ideal = |position: &[f64]| squared_distance(position, ideal.as_slice());
        let positions = place(coordinates);
        median((0..positions.ncols()).map(|item| from_ideal(column(&positions, item))))
            - from_ideal(far.as_slice())
    } else {
        let step = coordinates.nrows().div_ceil(SAMPLE).max(1);
        let sampled: Vec<usize> = (0..coordinates.nrows()).step_by(step).collect();
        let last = sampled.len();
        let mut rows = coordinates.select_rows(&sampled).insert_row(last, 0.0);
        rows.row_mut(last).copy_from(&stranger.coordinates);
        let positions = place(&rows);
        let spanned = if base > 0.0 { rows.ncols() } else { 0 };
        let plain = owned(view(&rows).subcols(0, spanned).transpose());
        let between = |x: usize, y: usize| {
            squared_distance(column(&positions, x), column(&positions, y))
                + base * squared_distance(column(&plain, x), column(&plain, y))
        };
        median((0..last).map(|anchor| {
            let others = (0..last).filter(|&other| other != anchor);
            median(others.map(|other| between(anchor, other))) - between(anchor, last)
        }))
    };
    let weight = shortfall / stranger.novelty.powi(2);
    if weight.is_finite() { weight.max(base) } else { base }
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
