//! A way along curved valleys, for when Newton's steps have shrunk to a crawl.
//!
//! Under a tiny penalty the loss holds some margins almost fixed. They are quadratic in the factor,
//! so any long straight step disturbs them, and a line search cuts it short. A leap takes the long
//! step regardless, lets ordinary steps restore those margins, and only then compares values.

use super::iterate::Iterate;
use crate::linalg::NoConvergence;

const LEAP_REDUCTION: f64 = 1e-3;
const MOST_CORRECTIONS: usize = 5;

impl Iterate<'_> {
    /// Tries one leap, and keeps it if it lowers the value that Newton's method minimises.
    pub fn leap(&mut self, length: f64) -> Result<bool, NoConvergence> {
        let (before, start, reach) = (self.smoothed_value(), self.unknowns.clone(), self.reach);
        self.reach = length;
        let (direction, _) = self.direction(self.frame.double(), &self.gradient(), LEAP_REDUCTION);
        let mut landing = start.clone();
        landing.add_scaled(1.0, &direction.step);
        if landing.dot(&landing).is_finite() {
            self.move_to(landing);
            self.reach = length / 4.0;
            for correction in 0..MOST_CORRECTIONS {
                self.decorrelate()?;
                self.step(&self.gradient(), 0.03);
                if correction > 0 && self.smoothed_value() < before {
                    self.reach = reach;
                    return Ok(true);
                }
            }
        }
        self.reach = reach;
        self.move_to(start);
        Ok(false)
    }

    fn smoothed_value(&self) -> f64 {
        let discount =
            self.room() / (1.0 - self.room()) * self.priced_dot(&self.unknowns, &self.unknowns);
        self.loss.smoothed_value() + self.penalty() - discount
    }
}
