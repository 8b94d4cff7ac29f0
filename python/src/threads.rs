//! Running without the interpreter lock.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use representer::Control;

use crate::convert::value_error;

/// How often Python gets to run its signal handlers during a fit.
const SIGNAL_CHECK: Duration = Duration::from_millis(50);

/// Each call has its own pool: a global one would hang in a child of `fork`.
fn pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(value_error)
}

/// Runs `task` while other Python threads go on.
pub fn detached<T: Send, E: ToString + Send>(
    py: Python,
    threads: Option<usize>,
    task: impl FnOnce() -> Result<T, E> + Send,
) -> PyResult<T> {
    let pool = pool(threads)?;
    py.detach(|| pool.install(task)).map_err(value_error)
}

/// Like [`detached`], but Ctrl-C stops the work under `control` and raises `KeyboardInterrupt`.
pub fn interruptible<T: Send>(
    py: Python,
    threads: Option<usize>,
    control: &Control,
    task: impl FnOnce() -> representer::Result<T> + Send,
) -> PyResult<T> {
    let pool = pool(threads)?;
    py.detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(task())));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECK) {
                    Ok(result) => return result.map_err(value_error),
                    // The task panicked, and the scope is about to pass that on.
                    Err(error @ RecvTimeoutError::Disconnected) => return Err(value_error(error)),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| control.interrupt.store(true, Ordering::Relaxed))?,
                }
            }
        })
    })
}
