//! Exact sums and sums of squares, so that no result depends on threads or batch sizes.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::float::FloatCore;
use num_traits::{ToPrimitive, Zero};

/// This many squares of 53-bit mantissas fit in a `u128`.
const SQUARES_PER_WORD: usize = 1 << 22;

/// The count, sum and sum of squares of some floats, in units of 2^`exponent`.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Moments {
    count: u64,
    exponent: i16,
    sum: BigInt,
    squares: BigInt,
}

/// The [`Moments`] of floats that share an exponent, in machine words.
#[derive(Default)]
struct WordMoments {
    count: u64,
    exponent: i16,
    sum: i128,
    squares: u128,
}

impl Moments {
    /// The moments of the finite ones among `values`.
    pub fn of(values: &[f64]) -> Self {
        // A game's points take three values, which are quicker to count than to add.
        let count = |halves: i64| {
            values.iter().filter(|&&value| 2.0 * value == halves as f64).count() as u64
        };
        let counts = [0, 1, 2].map(|halves| (halves, count(halves)));
        if counts.iter().map(|(_, count)| count).sum::<u64>() == values.len() as u64 {
            return Self { exponent: -1, ..Self::of_counts(counts) };
        }
        let mut total = Self::default();
        for chunk in values.chunks(SQUARES_PER_WORD) {
            // Values with one exponent add up as integers, and a metric has few exponents.
            let mut groups: Vec<WordMoments> = Vec::new();
            for value in chunk.iter().filter(|value| value.is_finite()) {
                let (mantissa, exponent, sign) = value.integer_decode();
                let exponent = if mantissa == 0 { 0 } else { exponent };
                let index = groups
                    .iter()
                    .position(|group| group.exponent == exponent)
                    .unwrap_or_else(|| {
                        groups.push(WordMoments { exponent, ..WordMoments::default() });
                        groups.len() - 1
                    });
                let group = &mut groups[index];
                group.count += 1;
                group.sum += i128::from(sign) * i128::from(mantissa);
                group.squares += u128::from(mantissa).pow(2);
            }
            for WordMoments { count, exponent, sum, squares } in groups {
                total.merge(&Self { count, exponent, sum: sum.into(), squares: squares.into() });
            }
        }
        total
    }

    /// The moments of whole numbers, each given with how often it came.
    pub fn of_counts(counts: impl IntoIterator<Item = (i64, u64)>) -> Self {
        let mut total = Self::default();
        for (value, count) in counts {
            let sum = i128::from(value) * i128::from(count);
            total.count += count;
            total.sum += sum;
            match sum.checked_mul(value.into()) {
                Some(squares) => total.squares += squares,
                None => total.squares += BigInt::from(sum) * value,
            }
        }
        total
    }

    pub fn merge(&mut self, other: &Self) {
        let exponent = self.exponent.min(other.exponent);
        let (ours, theirs) = (self.exponent - exponent, other.exponent - exponent);
        self.sum = (&self.sum << ours) + (&other.sum << theirs);
        self.squares = (&self.squares << (2 * ours)) + (&other.squares << (2 * theirs));
        self.count += other.count;
        self.exponent = exponent;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean, correctly rounded.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| ratio(self.sum.clone(), self.count.into(), self.exponent.into()))
    }

    /// The standard error of the mean, √((n Σx² − (Σx)²) / (n² (n − 1))). It needs at least two
    /// values.
    pub fn standard_error(&self) -> Option<f64> {
        (self.count > 1).then(|| {
            let count = BigInt::from(self.count);
            let spread = &count * &self.squares - &self.sum * &self.sum;
            // Scaling to about 1 before the root keeps a huge or tiny variance within a float.
            let half_bits = (spread.bits() / 2) as i32;
            let scaled = ratio(spread, &count * &count * (self.count - 1), -2 * half_bits);
            libm::scalbn(scaled.sqrt(), half_bits + i32::from(self.exponent))
        })
    }

    /// The standard error where each distinct trial was tallied `copies` times: that of the d
    /// distinct trials among n, which is larger by √((n − 1) / (d − 1)).
    pub fn error_with(&self, copies: f64) -> Option<f64> {
        let (all, distinct) = (self.count as f64, distinct(self.count, copies));
        let growth = (distinct.round() > 1.0).then(|| ((all - 1.0) / (distinct - 1.0)).sqrt())?;
        Some(self.standard_error()? * growth)
    }
}

/// The distinct trials among `count`, where each was played `copies` times.
pub fn distinct(count: u64, copies: f64) -> f64 {
    (count as f64 / copies).max(count.min(1) as f64)
}

/// `numerator` / `denominator` × 2^`exponent`.
fn ratio(numerator: BigInt, denominator: BigInt, exponent: i32) -> f64 {
    if numerator.is_zero() {
        return 0.0;
    }
    let fraction =
        BigRational::new_raw(numerator << exponent.max(0), denominator << (-exponent).max(0));
    fraction.to_f64().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use statrs::statistics::Statistics;

    use super::*;

    #[test]
    fn nothing_is_lost_to_rounding() {
        assert_eq!(Moments::of(&[1e300, 3.0, f64::NAN, -1e300]).mean(), Some(1.0));
        let constant = Moments::of(&[0.1; 1000]);
        assert_eq!((constant.mean(), constant.standard_error()), (Some(0.1), Some(0.0)));
        assert_eq!(Moments::of(&[1e15 + 1.0, 1e15 + 3.0]).standard_error(), Some(1.0));
        assert_eq!(Moments::of_counts([(1 << 53, 1 << 40)]).standard_error(), Some(0.0));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn any_split_gives_the_textbook_values(values in prop::collection::vec(-1e3..1e3, 2..60), cut in 0..60usize) {
            let whole = Moments::of(&values);
            let (front, back) = values.split_at(cut % values.len());
            let mut merged = Moments::of(back);
            merged.merge(&Moments::of(front));
            prop_assert_eq!((merged.mean(), merged.standard_error()), (whole.mean(), whole.standard_error()));
            let error = (&values).std_dev() / (values.len() as f64).sqrt();
            prop_assert!((whole.mean().unwrap() - (&values).mean()).abs() < 1e-9);
            prop_assert!((whole.standard_error().unwrap() - error).abs() < 1e-9);
        }
    }
}
