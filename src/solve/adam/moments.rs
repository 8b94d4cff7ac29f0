//! Adam's update (Kingma and Ba, 2015), with the constants that PyTorch uses.

use super::variables::Parameters;
use crate::linalg::vectorised;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const GUARD: f64 = 1e-8;
/// Averages below this become zero, before they decay into slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-200;

/// Running averages of each variable's gradient and of its square.
pub(super) struct Moments {
    means: [Vec<f64>; 2],
    squares: [Vec<f64>; 2],
    steps: f64,
}

impl Moments {
    pub fn new(variables: &Parameters) -> Self {
        let zeros = [vec![0.0; variables.map.len()], vec![0.0; variables.ideal_points.len()]];
        Self { means: zeros.clone(), squares: zeros, steps: 0.0 }
    }

    /// `x ← x − rate · m̂ / (√v̂ + 10⁻⁸)`, where the hats undo the averages' start at zero.
    pub fn step(&mut self, variables: &mut Parameters, gradient: &Parameters, rate: f64) {
        self.steps += 1.0;
        let root = (1.0 - SQUARE_DECAY.powf(self.steps)).sqrt();
        let (rate, guard) = (rate * root / (1.0 - MEAN_DECAY.powf(self.steps)), GUARD * root);
        let blocks = [
            (variables.map.as_mut_slice(), gradient.map.as_slice()),
            (variables.ideal_points.as_mut_slice(), gradient.ideal_points.as_slice()),
        ];
        let averages = self.means.iter_mut().zip(&mut self.squares);
        for ((values, slopes), (means, squares)) in blocks.into_iter().zip(averages) {
            vectorised(
                #[inline(always)]
                || update(values, slopes, means, squares, rate, guard),
            );
        }
    }
}

#[inline(always)]
fn update(
    values: &mut [f64],
    slopes: &[f64],
    means: &mut [f64],
    squares: &mut [f64],
    rate: f64,
    guard: f64,
) {
    let flushed = |value: f64| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
    for (((value, slope), mean), square) in values.iter_mut().zip(slopes).zip(means).zip(squares) {
        *mean = flushed(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope);
        *square = flushed(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
        *value -= rate * *mean / (square.sqrt() + guard);
    }
}
