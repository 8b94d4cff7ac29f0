//! When a solver stops, and who watches it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{SolveError, Status};

/// A solver's state at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Seconds since the solver started.
    pub seconds: f64,
    /// The objective of its current model.
    pub objective: f64,
    /// Its estimate of the gap, where it has one. Only a certificate proves a gap.
    pub gap: Option<f64>,
}

/// A function that is told of each [`Step`].
pub type Observer = Arc<dyn Fn(&Step) + Send + Sync>;

/// What all solvers are told besides the problem.
#[derive(Clone)]
pub struct Control {
    /// The gap to reach; 10⁻⁶ by default.
    pub tolerance: f64,
    /// Seeds every random choice.
    pub seed: u64,
    /// When to give up and return the best model so far.
    pub deadline: Option<Instant>,
    /// Set this from any thread to stop early with the best model so far.
    pub interrupt: Arc<AtomicBool>,
    /// Told of each step.
    pub observer: Option<Observer>,
}

impl Default for Control {
    fn default() -> Self {
        Self { tolerance: 1e-6, seed: 0, deadline: None, interrupt: Arc::default(), observer: None }
    }
}

impl std::fmt::Debug for Control {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Control")
            .field("tolerance", &self.tolerance)
            .field("seed", &self.seed)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}

impl Control {
    /// The same, with another tolerance.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The same, with a deadline `limit` from now.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Why work must stop now, if it must.
    pub fn reason_to_stop(&self) -> Option<Status> {
        if self.interrupt.load(Ordering::Relaxed) {
            Some(Status::Interrupted)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Status::TimeLimit)
        }
    }

    /// Checks the settings, and starts a solver's clock and history.
    pub(crate) fn start(&self) -> Result<Run<'_>, SolveError> {
        if !(self.tolerance > 0.0 && self.tolerance < 1.0) {
            let requirement = "between 0 and 1";
            return Err(SolveError::BadSetting {
                name: "the tolerance",
                value: self.tolerance,
                requirement,
            });
        }
        Ok(Run { control: self, started: Instant::now(), history: Vec::new() })
    }
}

/// One run of a solver.
pub(crate) struct Run<'a> {
    pub control: &'a Control,
    pub(super) started: Instant,
    pub(super) history: Vec<Step>,
}

impl Run<'_> {
    pub fn record(&mut self, objective: f64, gap: Option<f64>) {
        let step = Step { seconds: self.started.elapsed().as_secs_f64(), objective, gap };
        if let Some(observer) = &self.control.observer {
            observer(&step);
        }
        self.history.push(step);
    }
}
