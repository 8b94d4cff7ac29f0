//! `exp` and `ln(1 + x)` without branches or calls, so that loops over them vectorise.

/// `eˣ` for `x ≤ 0`, to a few units in the last place; zero below −708.
#[inline(always)]
pub(crate) fn exp_of_negative(x: f64) -> f64 {
    // Adding 1.5·2⁵² rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut order) = ([1.0; 14], 1);
        while order < 14 {
            terms[order] = terms[order - 1] / order as f64;
            order += 1;
        }
        terms
    };
    let shifted = x * std::f64::consts::LOG2_E + ROUNDER;
    let halvings = shifted - ROUNDER;
    let rest = x - halvings * LN_2_HIGH - halvings * LN_2_LOW;
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x < -708.0 { 0.0 } else { polynomial(&TAYLOR, rest) * power }
}

/// `ln(1 + x)` for `0 ≤ x ≤ 1`, as `2 artanh(x / (2 + x))`.
#[inline(always)]
pub(crate) fn ln_1p_of_fraction(x: f64) -> f64 {
    const ARTANH: [f64; 16] = {
        let (mut terms, mut order) = ([0.0; 16], 0);
        while order < 16 {
            terms[order] = 2.0 / (2 * order + 1) as f64;
            order += 1;
        }
        terms
    };
    let ratio = x / (2.0 + x);
    ratio * polynomial(&ARTANH, ratio * ratio)
}

/// Horner's rule on the even and the odd terms apart, which halves the chain of dependent steps.
#[inline(always)]
fn polynomial<const TERMS: usize>(coefficients: &[f64; TERMS], x: f64) -> f64 {
    let (square, mut even, mut odd) = (x * x, coefficients[TERMS - 2], coefficients[TERMS - 1]);
    let mut order = TERMS - 2;
    while order > 0 {
        order -= 2;
        even = even * square + coefficients[order];
        odd = odd * square + coefficients[order + 1];
    }
    even + x * odd
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn both_match_the_standard_library() {
        for step in 0..=10_000 {
            let fraction = (f64::from(step) / 1e4).powi(3);
            let x = -700.0 * fraction;
            assert_relative_eq!(exp_of_negative(x), x.exp(), epsilon = 0.0, max_relative = 1e-15);
            let expected = fraction.ln_1p();
            assert_relative_eq!(
                ln_1p_of_fraction(fraction),
                expected,
                epsilon = 0.0,
                max_relative = 1e-15
            );
        }
        assert_eq!(exp_of_negative(f64::NEG_INFINITY), 0.0);
    }
}
