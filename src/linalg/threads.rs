//! How many threads a piece of work gets.

use std::cell::Cell;
use std::ops::Range;

use rayon::prelude::*;

thread_local! {
    static SERIAL: Cell<bool> = const { Cell::new(false) };
}

/// Waking a thread costs about as much as this many multiply-adds.
const WORK_PER_THREAD: usize = 1_000_000;

/// The number of parts, one per thread, into which to cut `work` multiply-adds.
pub(crate) fn parts_for(work: usize) -> usize {
    if SERIAL.get() || work < 2 * WORK_PER_THREAD {
        return 1;
    }
    (work / WORK_PER_THREAD).min(rayon::current_num_threads())
}

/// `0..count`, cut evenly.
pub(crate) fn ranges(count: usize, parts: usize) -> Vec<Range<usize>> {
    (0..parts).map(|part| count * part / parts..count * (part + 1) / parts).collect()
}

/// Maps long runs of `0..count` on threads. The runs, and so the rounding of a sum over them, are
/// the same for any number of threads.
pub(crate) fn map_runs<T: Send>(count: usize, task: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    const RUN: usize = 1 << 14;
    let runs = ranges(count, count.div_ceil(RUN));
    if SERIAL.get() { runs.into_iter().map(task).collect() } else { map_parts(runs, task) }
}

/// Maps `parts` in order, each on its own thread if there are several.
pub(crate) fn map_parts<P: Send, T: Send>(parts: Vec<P>, task: impl Fn(P) -> T + Sync) -> Vec<T> {
    if parts.len() < 2 {
        return parts.into_iter().map(task).collect();
    }
    parts.into_par_iter().map(&task).collect()
}

/// Shares `values` among threads in whole records of `record` values, each costing `work`
/// multiply-adds. `task` gets the index of its first record.
pub(crate) fn for_each_chunk<T: Send>(
    values: &mut [T],
    record: usize,
    work: usize,
    task: impl Fn(usize, &mut [T]) + Sync,
) {
    if values.is_empty() {
        return;
    }
    let records = values.len() / record;
    let each = records.div_ceil(parts_for(records * work));
    let chunks = values.chunks_mut(each * record).enumerate().collect();
    map_parts(chunks, |(index, chunk)| task(index * each, chunk));
}

/// Runs `task` without splitting its work, for callers that already run tasks side by side.
pub(crate) fn serially<T>(task: impl FnOnce() -> T) -> T {
    let outer = SERIAL.replace(true);
    let result = task();
    SERIAL.set(outer);
    result
}

/// faer's setting for a decomposition, whose many short steps need more work to repay a thread.
pub(crate) fn decomposition_threads(work: usize) -> faer::Par {
    match parts_for(work / 32) {
        1 => faer::Par::Seq,
        parts => faer::Par::rayon(parts),
    }
}
