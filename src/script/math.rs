//! The `math` library and the operator `^`, with results that are bit for bit the same everywhere.

use super::call::refuse;
use super::raw::{Frame, Native, Returned, Value};
use super::text::quoted;
use crate::tabletop::Halt;

/// Above this exponent, rounding errors use up the extra precision that [`power`] works with.
const MAX_WHOLE_EXPONENT: f64 = 1024.0;

/// Replacements for the functions that Luau takes from the C library, or computes with fused
/// multiply-add on some processors only.
pub const MATH: &[(&str, Native)] = &[
    ("exp", |_, frame| apply(frame, |[x]| libm::exp(x))),
    ("log", |_, frame| match frame.len() {
        ..2 => apply(frame, |[x]| libm::log(x)),
        _ => apply(frame, |[x, base]| match base {
            2.0 => libm::log2(x),
            10.0 => libm::log10(x),
            _ => libm::log(x) / libm::log(base),
        }),
    }),
    ("log10", |_, frame| apply(frame, |[x]| libm::log10(x))),
    ("pow", |_, frame| apply(frame, |[base, exponent]| power(base, exponent))),
    ("sin", |_, frame| apply(frame, |[x]| libm::sin(x))),
    ("cos", |_, frame| apply(frame, |[x]| libm::cos(x))),
    ("tan", |_, frame| apply(frame, |[x]| libm::tan(x))),
    ("asin", |_, frame| apply(frame, |[x]| libm::asin(x))),
    ("acos", |_, frame| apply(frame, |[x]| libm::acos(x))),
    ("atan", |_, frame| apply(frame, |[x]| libm::atan(x))),
    ("atan2", |_, frame| apply(frame, |[y, x]| libm::atan2(y, x))),
    ("sinh", |_, frame| apply(frame, |[x]| libm::sinh(x))),
    ("cosh", |_, frame| apply(frame, |[x]| libm::cosh(x))),
    ("tanh", |_, frame| apply(frame, |[x]| libm::tanh(x))),
    ("lerp", |_, frame| apply(frame, |[a, b, t]| if t == 1.0 { b } else { a + (b - a) * t })),
    ("noise", |_, _| {
        let cure = "for luck, use `roll`, `chance` or `draw`";
        refuse("`math.noise` gives other digits on other processors", cure)
    }),
];

fn apply<'a, const N: usize>(
    frame: Frame<'a>,
    function: fn([f64; N]) -> f64,
) -> Result<Returned<'a>, Halt> {
    let mut numbers = [0.0; N];
    for (place, number) in numbers.iter_mut().enumerate() {
        let Value::Number(argument) = frame.argument(place) else {
            let fault =
                format!("a number is needed here, and not {}", quoted(frame.argument(place)));
            return refuse(fault, "check what this is given");
        };
        *number = argument;
    }
    Ok(Returned::Number(function(numbers)))
}

/// `libm::pow` is not always correctly rounded, which would make `10^-5 == 1e-5` false. So a whole
/// power is computed by repeated squaring, in double-double arithmetic.
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.fract() == 0.0 && exponent.abs() <= MAX_WHOLE_EXPONENT {
        let (bits, base) = (exponent.abs() as u32, DoubleDouble(base, 0.0));
        let DoubleDouble(high, low) =
            (0..bit_width(bits)).rev().fold(DoubleDouble(1.0, 0.0), |so_far, bit| {
                let square = so_far.times(so_far);
                if bits >> bit & 1 == 1 { square.times(base) } else { square }
            });
        // Near the ends of `f64`'s range, the low part overflows or underflows.
        if (1e-280..1e280).contains(&high.abs()) {
            let inverse = 1.0 / high;
            let correction = (libm::fma(-high, inverse, 1.0) - low * inverse) * inverse;
            return if exponent < 0.0 { inverse + correction } else { high };
        }
    }
    libm::pow(base, exponent)
}

fn bit_width(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

/// A number as the sum of the nearest `f64` and a remainder (Dekker, 1971).
#[derive(Clone, Copy)]
struct DoubleDouble(f64, f64);

impl DoubleDouble {
    fn times(self, other: Self) -> Self {
        let product = self.0 * other.0;
        let error = libm::fma(self.0, other.0, -product) + (self.0 * other.1 + self.1 * other.0);
        let high = product + error;
        Self(high, error - (high - product))
    }
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;
    use num_traits::ToPrimitive;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_whole_power_is_the_nearest_number(base in -30.0..30.0f64, exponent in -60..60) {
            let exact = BigRational::from_float(base).unwrap().pow(exponent);
            prop_assert_eq!(power(base, exponent.into()), exact.to_f64().unwrap());
        }
    }

    #[test]
    fn the_ends_of_the_range_are_kept() {
        let found = [(0.0, -1.0), (0.0, 0.0), (2.0, 1024.0), (2.0, -1024.0), (10.0, -5.0)];
        let expected = [f64::INFINITY, 1.0, f64::INFINITY, f64::MIN_POSITIVE / 4.0, 1e-5];
        assert_eq!(found.map(|(base, exponent)| power(base, exponent)), expected);
    }
}
