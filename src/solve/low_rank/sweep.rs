//! Passes that visit each comparison's four nodes, with vectors along the rank.
//!
//! For node values `X`, write `p(X)` and `q(X)` for the differences across a row's far and near
//! pair. The margin is `‖p(E)‖² − ‖q(E)‖²`, and half its gradient is `J(E)`: `±p(E)` at the far
//! pair and `∓q(E)` at the near pair.

use pulp::Simd;

use super::block::Block;
use super::real::{Real, VectorLoop, run_vectorised};
use crate::problem::Row;

/// `⟨p(E), p(V)⟩ − ⟨q(E), q(V)⟩` for each row.
pub(super) fn products<T: Real>(rows: &[Row], at: &Block<T>, along: &Block<T>, out: &mut [T]) {
    run_vectorised::<T>(at.width(), Products { rows, at, along, out });
}

/// Adds `Σ pullᵢ Jᵢ(V)`.
pub(super) fn pull<T: Real>(rows: &[Row], pulls: &[T], along: &Block<T>, out: &mut Block<T>) {
    run_vectorised::<T>(
        along.width(),
        Spread::<T, false> { rows, bends: pulls, pulls, at: along, along, out },
    );
}

/// Adds `Σ bendᵢ ⟨Jᵢ(E), V⟩ Jᵢ(E) + pullᵢ Jᵢ(V)`, in one pass.
pub(super) fn bend_and_pull<T: Real>(
    rows: &[Row],
    bends: &[T],
    pulls: &[T],
    at: &Block<T>,
    along: &Block<T>,
    out: &mut Block<T>,
) {
    run_vectorised::<T>(at.width(), Spread::<T, true> { rows, bends, pulls, at, along, out });
}

/// Adds `Σ bendᵢ Jᵢ(E)²`, entry by entry.
pub(super) fn squares<T: Real>(rows: &[Row], bends: &[T], at: &Block<T>, out: &mut Block<T>) {
    run_vectorised::<T>(at.width(), Squares { rows, bends, at, out });
}

/// The first vector of each of a row's nodes.
#[derive(Clone, Copy)]
struct Places {
    near: [usize; 2],
    far: [usize; 2],
}

impl Places {
    #[inline(always)]
    fn new(row: &Row, count: usize) -> Self {
        let place = |node: u32| node as usize * count;
        Self {
            near: [place(row.near[0]), place(row.near[1])],
            far: [place(row.far[0]), place(row.far[1])],
        }
    }

    /// `p(X)` and `−q(X)`, in the given vector of the record.
    #[inline(always)]
    fn differences<T: Real, S: Simd>(
        self,
        simd: S,
        values: &[T::Vector<S>],
        index: usize,
    ) -> [T::Vector<S>; 2] {
        [
            T::minus(simd, values[self.far[0] + index], values[self.far[1] + index]),
            T::minus(simd, values[self.near[1] + index], values[self.near[0] + index]),
        ]
    }

    #[inline(always)]
    fn product<T: Real, S: Simd>(
        self,
        simd: S,
        at: &[T::Vector<S>],
        along: &[T::Vector<S>],
        count: usize,
    ) -> T {
        let (mut far, mut near) = (T::ZERO.splat(simd), T::ZERO.splat(simd));
        for index in 0..count {
            let [p, q] = self.differences::<T, S>(simd, at, index);
            let [dp, dq] = self.differences::<T, S>(simd, along, index);
            (far, near) = (T::times_plus(simd, p, dp, far), T::times_plus(simd, q, dq, near));
        }
        T::total(simd, T::minus(simd, far, near))
    }
}

struct Products<'a, T> {
    rows: &'a [Row],
    at: &'a Block<T>,
    along: &'a Block<T>,
    out: &'a mut [T],
}

impl<T: Real> VectorLoop for Products<'_, T> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, count: usize) {
        let at = self.at.vectors::<S>();
        let along = &self.along.vectors::<S>()[..at.len()];
        for (out, row) in self.out.iter_mut().zip(self.rows) {
            *out = Places::new(row, count).product::<T, S>(simd, at, along, count);
        }
    }
}

struct Spread<'a, T, const BEND: bool> {
    rows: &'a [Row],
    bends: &'a [T],
    pulls: &'a [T],
    at: &'a Block<T>,
    along: &'a Block<T>,
    out: &'a mut Block<T>,
}

impl<T: Real, const BEND: bool> VectorLoop for Spread<'_, T, BEND> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, count: usize) {
        // Products go first for a batch of rows, so that no store waits on a long reduction.
        const BATCH: usize = 32;
        let at = self.at.vectors::<S>();
        let along = &self.along.vectors::<S>()[..at.len()];
        let out = &mut self.out.vectors_mut::<S>()[..at.len()];
        let mut scales = [T::ZERO; BATCH];
        let coefficients = self.bends.chunks(BATCH).zip(self.pulls.chunks(BATCH));
        for (rows, (bends, pulls)) in self.rows.chunks(BATCH).zip(coefficients) {
            if BEND {
                for ((scale, row), &bend) in scales.iter_mut().zip(rows).zip(bends) {
                    *scale = bend * Places::new(row, count).product::<T, S>(simd, at, along, count);
                }
            }
            for ((row, pull), scale) in rows.iter().zip(pulls).zip(&scales) {
                let (places, pull, scale) =
                    (Places::new(row, count), pull.splat(simd), scale.splat(simd));
                for index in 0..count {
                    let [dp, dq] = places.differences::<T, S>(simd, along, index);
                    let (mut far, mut near) = (T::times(simd, pull, dp), T::times(simd, pull, dq));
                    if BEND {
                        let [p, q] = places.differences::<T, S>(simd, at, index);
                        (far, near) = (
                            T::times_plus(simd, scale, p, far),
                            T::times_plus(simd, scale, q, near),
                        );
                    }
                    let [[a, n], [c, f]] =
                        [places.near, places.far].map(|pair| [pair[0] + index, pair[1] + index]);
                    out[f] = T::minus(simd, out[f], far);
                    out[n] = T::minus(simd, out[n], near);
                    if a == c {
                        out[a] = T::plus(simd, out[a], T::plus(simd, far, near));
                    } else {
                        out[a] = T::plus(simd, out[a], near);
                        out[c] = T::plus(simd, out[c], far);
                    }
                }
            }
        }
    }
}

struct Squares<'a, T> {
    rows: &'a [Row],
    bends: &'a [T],
    at: &'a Block<T>,
    out: &'a mut Block<T>,
}

impl<T: Real> VectorLoop for Squares<'_, T> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, count: usize) {
        let at = self.at.vectors::<S>();
        let out = &mut self.out.vectors_mut::<S>()[..at.len()];
        for (row, bend) in self.rows.iter().zip(self.bends) {
            let (places, bend) = (Places::new(row, count), bend.splat(simd));
            let Places { near: [a, n], far: [c, f] } = places;
            for index in 0..count {
                let [p, q] = places.differences::<T, S>(simd, at, index);
                macro_rules! add_square {
                    ($node:expr, $value:expr) => {{
                        let (place, value) = ($node + index, $value);
                        out[place] =
                            T::times_plus(simd, T::times(simd, bend, value), value, out[place]);
                    }};
                }
                add_square!(f, p);
                add_square!(n, q);
                if a == c {
                    add_square!(a, T::plus(simd, p, q));
                } else {
                    add_square!(a, q);
                    add_square!(c, p);
                }
            }
        }
    }
}
