//! The baseline that learns no metric: `ρI` on the prepared features, and an ideal point for each user.

use nalgebra::DMatrix;

use crate::linalg::{column, dot, owned, view};
use crate::problem::{ComparisonSet, Loss, Row, margins_of};

const ITERATIONS: usize = 40;

/// Margins `ρ (‖p‖² − ‖q‖²)`, which are linear in `ρ` and in each user's `v = ρu`.
pub(super) struct Euclidean {
    /// The centred features, at unit total variance, one item to a column.
    points: DMatrix<f64>,
    variance: f64,
    /// `ρ`, then each user's `v`.
    parameters: Vec<f64>,
}

impl Euclidean {
    /// Logistic regression under a standard normal prior, by conjugate gradients.
    pub fn fit(features: &DMatrix<f64>, training: &ComparisonSet) -> Self {
        let variance = super::tune::total_variance(features);
        let mut points = owned(view(features).transpose());
        let mean = points.column_mean();
        points
            .column_iter_mut()
            .for_each(|mut point| point.axpy(-1.0 / variance.sqrt(), &mean, 1.0 / variance.sqrt()));
        let mut model =
            Self { parameters: vec![0.0; 1 + training.users() * points.nrows()], points, variance };
        model.descend(training, true);
        if model.parameters[0] < 0.0 {
            // The best ρ ≥ 0 is then zero, with the ideal points infinitely far away.
            model.parameters.fill(0.0);
            model.descend(training, false);
        }
        model
    }

    /// `ρ`, in the features' own units.
    pub fn base(&self) -> f64 {
        self.parameters[0] / self.variance
    }

    pub fn margins(&self, rows: &[Row]) -> Vec<f64> {
        self.linear(rows, &self.distances(rows), &self.parameters)
    }

    /// Each row's margin under `I`, with every user at the items' mean.
    fn distances(&self, rows: &[Row]) -> Vec<f64> {
        let nodes =
            rows.iter().map(|row| row.near[0] as usize + 1).fold(self.points.ncols(), usize::max);
        margins_of(rows, &self.points.clone().resize_horizontally(nodes, 0.0))
    }

    /// The preferences, as their row, where their user's `v` starts, and the winner and loser.
    fn preferences<'a>(
        &'a self,
        rows: &'a [Row],
    ) -> impl Iterator<Item = (usize, usize, &'a [f64], &'a [f64])> {
        rows.iter().enumerate().filter_map(|(index, row)| {
            let user = (row.near[0] as usize).checked_sub(self.points.ncols())?;
            let [winner, loser] =
                [row.near[1], row.far[1]].map(|item| column(&self.points, item as usize));
            Some((index, 1 + user * self.points.nrows(), winner, loser))
        })
    }

    fn linear(&self, rows: &[Row], distances: &[f64], parameters: &[f64]) -> Vec<f64> {
        let mut margins: Vec<f64> =
            distances.iter().map(|distance| parameters[0] * distance).collect();
        for (index, start, winner, loser) in self.preferences(rows) {
            let user = &parameters[start..][..winner.len()];
            margins[index] += 2.0 * (dot(user, winner) - dot(user, loser));
        }
        margins
    }

    fn descend(&mut self, training: &ComparisonSet, with_base: bool) {
        let mut distances = self.distances(training.rows());
        if !with_base {
            distances.fill(0.0);
        }
        let ridge = 1.0 / (training.rows().len() * self.points.nrows().max(1)) as f64;
        let mut margins = vec![0.0; distances.len()];
        let (mut direction, mut previous) = (vec![0.0; self.parameters.len()], f64::INFINITY);
        for _ in 0..ITERATIONS {
            let slopes: Vec<f64> =
                margins.iter().map(|&margin| Loss::Logistic.slope(margin)).collect();
            let forces: Vec<f64> = slopes
                .iter()
                .zip(training.weights())
                .map(|(slope, weight)| slope * weight)
                .collect();
            let mut downhill: Vec<f64> =
                self.parameters.iter().map(|value| -ridge * value).collect();
            downhill[0] += dot(&forces, &distances);
            for (index, start, winner, loser) in self.preferences(training.rows()) {
                for ((entry, winner), loser) in downhill[start..].iter_mut().zip(winner).zip(loser)
                {
                    *entry += 2.0 * forces[index] * (winner - loser);
                }
            }
            let size = dot(&downhill, &downhill);
            if size < 1e-9 {
                break;
            }
            direction
                .iter_mut()
                .zip(&downhill)
                .for_each(|(old, new)| *old = new + (size / previous).min(1.0) * *old);
            previous = size;
            let speeds = self.linear(training.rows(), &distances, &direction);
            let bends = forces
                .iter()
                .zip(&slopes)
                .zip(&speeds)
                .map(|((force, slope), speed)| force * (1.0 - slope) * speed * speed);
            let step = dot(&downhill, &direction)
                / (bends.sum::<f64>() + ridge * dot(&direction, &direction));
            self.parameters
                .iter_mut()
                .zip(&direction)
                .for_each(|(value, change)| *value += step * change);
            margins.iter_mut().zip(&speeds).for_each(|(margin, speed)| *margin += step * speed);
        }
    }
}
