//! Where the model puts items, and the distances between them.

use nalgebra::{DMatrix, DVector};

use super::recognise::Recognised;
use super::{Model, ModelError};
use crate::Result;
use crate::data::Items;
use crate::kernel::{Basis, Points, Projection};
use crate::linalg::{column, for_each_chunk, owned, squared_distance, vectorised, view, view_mut};

/// New items are projected this many at a time, which bounds the scratch memory.
const BLOCK: usize = 2048;

/// Items in the space of [`Model::embed`].
pub(super) struct Placement {
    pub recognised: Recognised,
    /// A column for each item: `Lᵀz`, then `√ρ z` if there is a base, then `√c ‖x⊥‖` if it counts.
    pub embedding: DMatrix<f64>,
    /// `‖x⊥‖`, if the embedding needed it.
    novelty: Option<DVector<f64>>,
}

impl Placement {
    /// The squared distance from an ideal point, given by its `k` leading coordinates.
    #[inline(always)]
    pub fn away_from(&self, ideal: &[f64], item: usize) -> f64 {
        let (learned, rest) = column(&self.embedding, item).split_at(ideal.len());
        squared_distance(learned, ideal) + rest.iter().map(|x| x * x).sum::<f64>()
    }

    /// The squared distance, short by [`Hidden`]'s term if both items are new.
    #[inline(always)]
    pub fn between(&self, [x, y]: [usize; 2]) -> f64 {
        squared_distance(column(&self.embedding, x), column(&self.embedding, y))
    }
}

/// What the embedding misses between two new items: `c (‖x⊥ − y⊥‖² − (‖x⊥‖ − ‖y⊥‖)²)`.
pub(super) struct Hidden<'a> {
    model: &'a Model,
    /// Each item's place among the new ones.
    places: Vec<Option<usize>>,
    points: Points,
    /// `k(x, x)`.
    squares: DVector<f64>,
    /// A column `z` for each.
    coordinates: DMatrix<f64>,
    novelty: DVector<f64>,
}

impl Hidden<'_> {
    /// The term between new items `x` and `y`, at which the kernel has `value`.
    fn term(&self, x: usize, y: usize, value: f64) -> f64 {
        let whole = self.squares[x] + self.squares[y] - 2.0 * value;
        let inside = squared_distance(column(&self.coordinates, x), column(&self.coordinates, y));
        let shown = (self.novelty[x] - self.novelty[y]).powi(2);
        self.model.outside_weight() * (whole - inside - shown).max(0.0)
    }

    /// The term for each pair of items.
    pub fn terms(&self, pairs: &[[usize; 2]]) -> Result<Vec<f64>> {
        /// Kernels give matrices, so pairs are read off the diagonals of small ones.
        const PAIRS: usize = 16;
        let both_new = |(index, &[x, y]): (usize, &[usize; 2])| {
            Some((index, self.places[x]?, self.places[y].filter(|_| x != y)?))
        };
        let wanted: Vec<_> = pairs.iter().enumerate().filter_map(both_new).collect();
        let kernel = &self.model.settings().kernel;
        let mut terms = vec![0.0; pairs.len()];
        if self.points.len().pow(2) <= PAIRS * wanted.len() {
            let gram = kernel.gram(&self.points)?;
            wanted.iter().for_each(|&(index, x, y)| terms[index] = self.term(x, y, gram[(x, y)]));
            return Ok(terms);
        }
        for block in wanted.chunks(PAIRS) {
            let (left, right): (Vec<_>, Vec<_>) = block.iter().map(|&(_, x, y)| (x, y)).unzip();
            let values = kernel.matrix(&self.points.select(&left), &self.points.select(&right))?;
            for (within, &(index, x, y)) in block.iter().enumerate() {
                terms[index] = self.term(x, y, values[(within, within)]);
            }
        }
        Ok(terms)
    }
}

impl Recognised {
    /// The items that are not compared ones.
    fn new_items(&self) -> Vec<usize> {
        (0..self.compared.len()).filter(|&item| self.compared[item].is_none()).collect()
    }
}

impl Model {
    /// Coordinates whose Euclidean distance is the metric, a row for each item.
    ///
    /// The first [`metric_rank`](Self::metric_rank) columns are `A`'s principal axes. A base `ρ`
    /// adds `√ρ z`. Under a kernel that is not linear, a last column `√c ·` [`novelty`](Self::novelty)
    /// follows if it can matter: it is exact against compared items and ideal points, and gives a lower
    /// bound between two new items, where [`distances`](Self::distances) is exact.
    ///
    /// # Errors
    /// The features do not match the model's, or an unknown item has none.
    pub fn embed(&self, items: &Items) -> Result<DMatrix<f64>> {
        Ok(owned(view(&self.place(items)?.embedding).transpose()))
    }

    /// The ideal point of each of [`users`](Self::users), as rows in the space of
    /// [`embed`](Self::embed).
    pub fn ideal_points(&self) -> DMatrix<f64> {
        // Users and a base never meet.
        let width = self.metric_rank() + usize::from(self.weighs_novelty());
        self.user_positions().resize_horizontally(width, 0.0)
    }

    /// One user's ideal point in the space of [`embed`](Self::embed); the mean one if the model does
    /// not [know](Self::knows_user) them.
    ///
    /// # Errors
    /// The model was fitted without preferences.
    pub fn ideal_point(&self, user: &str) -> Result<DVector<f64>> {
        let width = self.metric_rank() + usize::from(self.weighs_novelty());
        Ok(self.positions_of_users(&[user])?.column(0).into_owned().resize_vertically(width, 0.0))
    }

    /// `‖x⊥‖`: how far each item's feature vector is from the span of the compared items.
    ///
    /// It is zero for those items themselves.
    ///
    /// # Errors
    /// As for [`embed`](Self::embed).
    pub fn novelty(&self, items: &Items) -> Result<DVector<f64>> {
        self.project_new(&self.recognise(items)?, |_, _| ())
    }

    /// The distance between every two of the items (n × n).
    ///
    /// # Errors
    /// As for [`embed`](Self::embed), or the matrix would pass 8 GiB.
    pub fn distances(&self, items: &Items) -> Result<DMatrix<f64>> {
        let count = items.len();
        ModelError::check_room("the matrix of distances", count, count)?;
        let placement = self.place(items)?;
        let mut distances = DMatrix::zeros(count, count);
        if let Some(hidden) = self.hidden(&placement)? {
            let gram = self.settings().kernel.gram(&hidden.points)?;
            let new = placement.recognised.new_items();
            for (x, &first) in new.iter().enumerate() {
                for (y, &second) in new.iter().enumerate().skip(x + 1) {
                    let term = hidden.term(x, y, gram[(y, x)]);
                    (distances[(first, second)], distances[(second, first)]) = (term, term);
                }
            }
        }
        let work = count * (8 + placement.embedding.nrows());
        for_each_chunk(distances.as_mut_slice(), count.max(1), work, |first, columns| {
            vectorised(
                #[inline(always)]
                || {
                    for (offset, column) in columns.chunks_mut(count.max(1)).enumerate() {
                        for (other, entry) in column.iter_mut().enumerate() {
                            *entry = (*entry + placement.between([first + offset, other])).sqrt();
                        }
                    }
                },
            );
        });
        Ok(distances)
    }

    /// Under the linear kernel `c = ρ`, and the features themselves carry both terms.
    fn weighs_novelty(&self) -> bool {
        let outside = &self.contents.outside;
        (outside.weight > 0.0 || !outside.shift.is_empty())
            && self.settings().kernel.linear_factor().is_none()
    }

    pub(super) fn place(&self, items: &Items) -> Result<Placement> {
        /// Sums of squares of coordinates below this stay finite.
        const LARGEST: f64 = 1e150;
        let (count, rank) = (items.len(), self.metric_rank());
        let (base, linear) = (self.settings().penalty.base, self.settings().kernel.linear_factor());
        let plain = match linear {
            _ if base == 0.0 => 0,
            Some(_) => self.preparation().width(),
            None => self.basis()?.coordinates().ncols(),
        };
        let width = rank + plain + usize::from(self.weighs_novelty());
        ModelError::check_room("the embedding", count, width.max(1))?;
        let recognised = self.recognise(items)?;
        let mut embedding = DMatrix::zeros(width, count);

        let compared = recognised.compared.iter().enumerate();
        for (item, place) in compared.filter_map(|(item, place)| Some((item, (*place)?))) {
            let mut own = embedding.column_mut(item);
            own.rows_mut(0, rank).tr_copy_from(&self.compared_positions()?.row(place));
            if plain > 0 && linear.is_none() {
                own.rows_mut(rank, plain).tr_copy_from(&self.basis()?.coordinates().row(place));
            }
        }
        for block in recognised.new_items().chunks(BLOCK) {
            let positions = self.evaluate(&recognised.points.select(block))?;
            for (&item, position) in block.iter().zip(positions.row_iter()) {
                embedding.column_mut(item).rows_mut(0, rank).tr_copy_from(&position);
            }
        }
        let mut novelty = None;
        if linear.is_some() {
            let features = view(recognised.points.features()).subcols(0, plain);
            view_mut(&mut embedding).subrows_mut(rank, plain).copy_from(features.transpose());
        } else if self.weighs_novelty() {
            let lengths = self.project_new(&recognised, |item, coordinates| {
                embedding.column_mut(item).as_mut_slice()[rank..][..plain]
                    .copy_from_slice(&coordinates[..plain]);
            })?;
            embedding.row_mut(width - 1).tr_copy_from(&(self.outside_weight().sqrt() * &lengths));
            for (mut own, &length) in embedding.column_iter_mut().zip(&lengths) {
                self.contents.outside.shift(&mut own.as_mut_slice()[..rank], length);
            }
            novelty = Some(lengths);
        }
        embedding.rows_mut(rank, plain).scale_mut((base * linear.unwrap_or(1.0)).sqrt());

        if let Some(index) =
            embedding.as_slice().iter().position(|x| x.is_nan() || x.abs() > LARGEST)
        {
            return Err(ModelError::TooFar { id: items.id(index / width).into_owned() }.into());
        }
        Ok(Placement { recognised, embedding, novelty })
    }

    /// Each item's coordinates in `basis`, which is the model's, and its [novelty](Self::novelty).
    pub(crate) fn project(&self, basis: &Basis, items: &Items) -> Result<Projection> {
        let recognised = self.recognise(items)?;
        let mut projection = basis.project(&recognised.points)?;
        for (novelty, place) in projection.novelty.iter_mut().zip(&recognised.compared) {
            if place.is_some() {
                *novelty = 0.0;
            }
        }
        Ok(projection)
    }

    pub(super) fn novelty_of(&self, placement: &Placement) -> Result<DVector<f64>> {
        match &placement.novelty {
            Some(novelty) => Ok(novelty.clone()),
            None => self.project_new(&placement.recognised, |_, _| ()),
        }
    }

    /// Every item's novelty. `take` is handed each new item and its coordinates.
    fn project_new(
        &self,
        recognised: &Recognised,
        mut take: impl FnMut(usize, &[f64]),
    ) -> Result<DVector<f64>> {
        let mut novelty = DVector::zeros(recognised.compared.len());
        for block in recognised.new_items().chunks(BLOCK) {
            let projection = self.basis()?.project(&recognised.points.select(block))?;
            let coordinates = owned(view(&projection.coordinates).transpose());
            for (within, &item) in block.iter().enumerate() {
                novelty[item] = projection.novelty[within];
                take(item, column(&coordinates, within));
            }
        }
        Ok(novelty)
    }

    /// `None` where the embedding misses nothing.
    pub(super) fn hidden(&self, placement: &Placement) -> Result<Option<Hidden<'_>>> {
        let new = placement.recognised.new_items();
        if new.len() < 2 || !self.weighs_novelty() {
            return Ok(None);
        }
        let dimension = self.basis()?.coordinates().ncols();
        ModelError::check_room("the new items' coordinates", new.len(), dimension)?;
        let mut places = vec![None; placement.embedding.ncols()];
        new.iter().enumerate().for_each(|(place, &item)| places[item] = Some(place));
        let mut entries = Vec::with_capacity(new.len() * dimension);
        let novelty =
            self.project_new(&placement.recognised, |_, z| entries.extend_from_slice(z))?;
        let points = placement.recognised.points.select(&new);
        Ok(Some(Hidden {
            model: self,
            places,
            squares: self.settings().kernel.diagonal(&points)?,
            points,
            coordinates: DMatrix::from_vec(dimension, new.len(), entries),
            novelty: novelty.select_rows(&new),
        }))
    }
}
