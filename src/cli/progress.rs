//! The progress bar, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use representer::Control;
use representer::solve::Step;

use super::exit::{Exit, Failure};
use super::output::Output;

const BAR_LENGTH: u64 = 1000;

/// Shows a solver's gap on a terminal until it is dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// Lets Ctrl-C stop the work under `control`, and shows its steps. Call it once in a process.
    ///
    /// The first Ctrl-C keeps the best model so far; the second ends the process at once.
    pub fn watch(control: &mut Control, output: &Output) -> Result<Self, Failure> {
        let interrupt = Arc::clone(&control.interrupt);
        ctrlc::set_handler(move || {
            if interrupt.swap(true, Ordering::Relaxed) {
                std::process::exit(Exit::Aborted as i32);
            }
        })?;
        if output.quiet || !std::io::stderr().is_terminal() {
            return Ok(Self(None));
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} [{bar:24}] {wide_msg}")?;
        let bar = ProgressBar::new(BAR_LENGTH)
            .with_style(style.progress_chars("=> "))
            .with_message("preparing the problem and its settings");
        bar.enable_steady_tick(Duration::from_millis(100));
        let (shown, tolerance) = (bar.clone(), control.tolerance);
        control.observer = Some(Arc::new(move |step| show(&shown, step, tolerance)));
        Ok(Self(Some(bar)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}

fn show(bar: &ProgressBar, step: &Step, tolerance: f64) {
    let objective = format!("objective {:.6}", step.objective);
    let Some(gap) = step.gap else { return bar.set_message(objective) };
    // The bar is the share of the wanted digits that are settled.
    let settled = (gap.ln() / tolerance.ln()).clamp(0.0, 1.0);
    bar.set_position((settled * BAR_LENGTH as f64) as u64);
    bar.set_message(format!("gap {gap:.1e} (to reach {tolerance:e}), {objective}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_shows_the_gap_and_fills_by_digits() {
        let bar = ProgressBar::hidden();
        for (gap, position) in [(5.0, 0), (0.9e-3, 507), (0.0, BAR_LENGTH)] {
            show(&bar, &Step { seconds: 0.0, objective: 0.25, gap: Some(gap) }, 1e-6);
            assert_eq!(bar.position(), position);
            assert!(bar.message().starts_with(&format!("gap {gap:.1e}")));
        }
    }
}
