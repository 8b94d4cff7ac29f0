//! The best step along a line. Margins are quadratic there, so a trial needs no pass over nodes.

use super::smoothed::{Line, Smoothed};

/// A step is taken once the slope is this share of the slope at the start.
const FLAT: f64 = 0.05;
const MOST_TRIALS: usize = 40;

/// Moves `loss` to a near minimum of loss plus `Σ penalty[i] · sⁱ⁺¹`, and returns the step `s`.
///
/// It follows derivatives alone, which stay accurate when changes in the value are lost to
/// rounding. `initial_slope` is negative.
pub(super) fn minimise(
    loss: &mut Smoothed,
    line: &Line,
    penalty: [f64; 4],
    initial_slope: f64,
) -> f64 {
    let [a, b, c, d] = penalty;
    let (mut low, mut high, mut step) = (0.0, f64::INFINITY, 1.0);
    for trial in 1.. {
        let [slope, bend] = loss.probe(line, step);
        let slope = slope + a + step * (2.0 * b + step * (3.0 * c + step * 4.0 * d));
        let bend = bend + 2.0 * b + step * (6.0 * c + step * 12.0 * d);
        // Far past the minimum a loss can be flat too, but it no longer bends.
        let flat = slope.abs() <= FLAT * initial_slope.abs() && slope <= bend * step / 2.0;
        if flat || trial == MOST_TRIALS {
            break;
        }
        *(if slope < 0.0 { &mut low } else { &mut high }) = step;
        let newton = step - slope / bend;
        step = match high.is_finite() {
            _ if newton > low && newton < high.min(4.0 * step) => newton,
            true if low == 0.0 => high / 4.0,
            true => (low + high) / 2.0,
            false => 3.0 * step,
        };
    }
    loss.advance(line, step);
    step
}
