//! The two precisions, and vectors of them.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::Pod;
use pulp::{Arch, Simd, WithSimd};

/// `f64`, or `f32` for the linear systems of Newton's method, which need few digits.
pub(super) trait Real:
    faer::traits::RealField
    + Pod
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    type Vector<S: Simd>: Pod;
    const ZERO: Self;

    /// Rounds, flushing to zero what could become subnormal, and so slow, in a product.
    fn narrow(value: f64) -> Self;
    fn widen(self) -> f64;
    fn splat<S: Simd>(self, simd: S) -> Self::Vector<S>;
    fn total<S: Simd>(simd: S, vector: Self::Vector<S>) -> Self;
    fn plus<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn minus<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn times<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// `a · b + c`.
    fn times_plus<S: Simd>(
        simd: S,
        a: Self::Vector<S>,
        b: Self::Vector<S>,
        c: Self::Vector<S>,
    ) -> Self::Vector<S>;
}

macro_rules! real {
    ($real:ty, $vector:ident, $tiny:literal, $splat:ident, $total:ident, $add:ident, $sub:ident, $mul:ident, $fma:ident) => {
        impl Real for $real {
            type Vector<S: Simd> = S::$vector;
            const ZERO: Self = 0.0;

            #[inline(always)]
            fn narrow(value: f64) -> Self {
                if value.abs() < $tiny { 0.0 } else { value as Self }
            }
            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn splat<S: Simd>(self, simd: S) -> S::$vector {
                simd.$splat(self)
            }
            #[inline(always)]
            fn total<S: Simd>(simd: S, vector: S::$vector) -> Self {
                simd.$total(vector)
            }
            #[inline(always)]
            fn plus<S: Simd>(simd: S, a: S::$vector, b: S::$vector) -> S::$vector {
                simd.$add(a, b)
            }
            #[inline(always)]
            fn minus<S: Simd>(simd: S, a: S::$vector, b: S::$vector) -> S::$vector {
                simd.$sub(a, b)
            }
            #[inline(always)]
            fn times<S: Simd>(simd: S, a: S::$vector, b: S::$vector) -> S::$vector {
                simd.$mul(a, b)
            }
            #[inline(always)]
            fn times_plus<S: Simd>(
                simd: S,
                a: S::$vector,
                b: S::$vector,
                c: S::$vector,
            ) -> S::$vector {
                simd.$fma(a, b, c)
            }
        }
    };
}

real!(f32, f32s, 1e-22, splat_f32s, reduce_sum_f32s, add_f32s, sub_f32s, mul_f32s, mul_add_e_f32s);
real!(f64, f64s, 1e-200, splat_f64s, reduce_sum_f64s, add_f64s, sub_f64s, mul_f64s, mul_add_e_f64s);

/// A loop over records that are each a whole number of vectors.
pub(super) trait VectorLoop {
    fn run<S: Simd>(self, simd: S, vectors_per_record: usize);
}

/// Runs `work` with the widest vectors that divide a record of `width` values.
pub(super) fn run_vectorised<T: Real>(width: usize, work: impl VectorLoop) {
    struct Task<W>(usize, W);
    impl<W: VectorLoop> WithSimd for Task<W> {
        type Output = ();
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            // Scalar "vectors" hold one value of either precision.
            let lanes = if S::IS_SCALAR { 1 } else { size_of::<S::f64s>() };
            // The literals let the compiler unroll the common cases.
            match self.0 / lanes {
                1 => self.1.run(simd, 1),
                2 => self.1.run(simd, 2),
                count => self.1.run(simd, count),
            }
        }
    }
    let bytes = width * size_of::<T>();
    match Arch::new() {
        Arch::Scalar => Arch::Scalar.dispatch(Task(width, work)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Arch::V4(wide) if !bytes.is_multiple_of(64) => Arch::V3(*wide).dispatch(Task(bytes, work)),
        arch => arch.dispatch(Task(bytes, work)),
    }
}
