//! A few numbers for each node or coordinate, laid out for vector instructions.

use aligned_vec::{AVec, ConstAlign, avec};
use faer::{Accum, MatMut, MatRef};
use pulp::Simd;

use super::real::Real;
use crate::linalg::{multiply, vectorised};

/// A `rank × records` matrix. Each record is padded with zeros to whole vectors.
#[derive(Debug, Clone)]
pub(super) struct Block<T> {
    values: AVec<T, ConstAlign<64>>,
    rank: usize,
    width: usize,
}

impl<T: Real> Block<T> {
    pub fn zeros(rank: usize, records: usize) -> Self {
        let width = if rank <= 8 { 8 } else { rank.next_multiple_of(16) };
        Self { values: avec![[64]| T::ZERO; width * records], rank, width }
    }

    pub fn zeros_like<U: Real>(other: &Block<U>) -> Self {
        Self::zeros(other.rank, other.records())
    }

    pub fn from_view(matrix: MatRef<'_, T>) -> Self {
        let mut block = Self::zeros(matrix.nrows(), matrix.ncols());
        block.view_mut().copy_from(matrix);
        block
    }

    /// `left · right`.
    pub fn product(left: MatRef<'_, T>, right: MatRef<'_, T>) -> Self {
        let mut block = Self::zeros(left.nrows(), right.ncols());
        multiply(block.view_mut(), Accum::Replace, left, right);
        block
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn records(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn record(&self, index: usize) -> &[T] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn record_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.values[index * self.width..][..self.width]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> &[T::Vector<S>] {
        bytemuck::cast_slice(&self.values)
    }

    #[inline(always)]
    pub fn vectors_mut<S: Simd>(&mut self) -> &mut [T::Vector<S>] {
        bytemuck::cast_slice_mut(&mut self.values)
    }

    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice(&self.values, self.width, self.records())
            .subrows(0, self.rank)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        let records = self.records();
        MatMut::from_column_major_slice_mut(&mut self.values, self.width, records)
            .subrows_mut(0, self.rank)
    }

    /// `scale · self`, in another precision.
    pub fn converted<U: Real>(&self, scale: f64) -> Block<U> {
        let mut result = Block::zeros_like(self);
        result.combine(self, |_, value| U::narrow(scale * value.widen()));
        result
    }

    /// Sets each entry to `rule(entry, other's entry)`.
    #[inline(always)]
    pub fn combine<U: Real>(&mut self, other: &Block<U>, rule: impl Fn(T, U) -> T) {
        vectorised(
            #[inline(always)]
            || {
                for (own, &other) in self.values.iter_mut().zip(other.values.iter()) {
                    *own = rule(*own, other);
                }
            },
        );
    }

    /// `self += scale · other`.
    pub fn add_scaled(&mut self, scale: f64, other: &Self) {
        let scale = T::narrow(scale);
        self.combine(other, |own, other| own + scale * other);
    }

    /// Adds `scale(record) · other` to each record.
    pub fn add_scaled_records(&mut self, scale: impl Fn(usize) -> T, other: &Self) {
        let records = self.values.chunks_mut(self.width).zip(other.values.chunks(other.width));
        vectorised(
            #[inline(always)]
            || {
                for (index, (own, other)) in records.enumerate() {
                    let scale = scale(index);
                    for (own, other) in
                        own.as_chunks_mut::<8>().0.iter_mut().zip(other.as_chunks::<8>().0)
                    {
                        *own = std::array::from_fn(|lane| own[lane] + scale * other[lane]);
                    }
                }
            },
        );
    }

    /// The sum of entrywise products.
    pub fn dot(&self, other: &Self) -> f64 {
        vectorised(
            #[inline(always)]
            || dot(&self.values, &other.values),
        )
    }
}

/// The inner product of two padded records or blocks.
#[inline(always)]
pub(super) fn dot<T: Real>(left: &[T], right: &[T]) -> f64 {
    let mut sums = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane].widen() * right[lane].widen());
    }
    sums.iter().sum()
}
