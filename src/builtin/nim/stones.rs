//! Heaps too large to type out: sums of products of powers and factorials.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use crate::input::Problem;

/// About 300,000 digits.
const MAX_BITS: u64 = 1_000_000;
/// A limit on the bits of all intermediate results together, which bounds the time.
const MAX_TOTAL_BITS: u64 = 20 * MAX_BITS;
const MAX_BYTES: usize = 10_000;

pub fn read(text: &str) -> Result<BigUint, Problem> {
    let mut calculator = Calculator { bits: 0 };
    calculator.sum(text).and_then(|sum| sum.to_biguint()).ok_or_else(|| {
        if calculator.bits > MAX_TOTAL_BITS {
            return Problem::new("the parts of `stones` have more than 6 million digits in all")
                .help("gather equal terms, as in \"3 * 100!\"");
        }
        Problem::new("`stones` must be a whole number from 0 up, of at most 300,000 digits")
            .help("write digits, or use + - * ^ and ! with no brackets, as in \"100! + 1\"")
    })
}

struct Calculator {
    /// The bits of all the results so far.
    bits: u64,
}

impl Calculator {
    fn sum(&mut self, text: &str) -> Option<BigInt> {
        let text = text.replace(char::is_whitespace, "").replace('_', "").replace('-', "+-");
        if text.len() > MAX_BYTES {
            return None;
        }
        let signed = |term: &str| match term.strip_prefix('-') {
            Some(rest) => self.product(rest).map(|product| -BigInt::from(product)),
            None => self.product(term).map(BigInt::from),
        };
        text.split('+').map(signed).sum()
    }

    fn product(&mut self, text: &str) -> Option<BigUint> {
        text.split('*').try_fold(BigUint::one(), |product, factor| {
            Some(product * self.power(factor)?).filter(|product| product.bits() <= MAX_BITS)
        })
    }

    fn power(&mut self, text: &str) -> Option<BigUint> {
        let Some((base, exponent)) = text.split_once('^') else { return self.factorial(text) };
        let (base, exponent) = (self.factorial(base)?, self.factorial(exponent)?.to_u32()?);
        let fits = base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS;
        self.counted(fits.then(|| base.pow(exponent))?)
    }

    fn factorial(&mut self, text: &str) -> Option<BigUint> {
        let number = |digits: &str| {
            digits
                .parse::<BigUint>()
                .ok()
                .filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let Some(digits) = text.strip_suffix('!') else { return number(text) };
        // Factors of like size multiply in less than quadratic time.
        let factors = (1..=number(digits)?.to_u16()?.max(1)).map(BigUint::from);
        self.counted(factors.tree_reduce(|a, b| a * b)?)
    }

    fn counted(&mut self, number: BigUint) -> Option<BigUint> {
        self.bits += number.bits();
        (self.bits <= MAX_TOTAL_BITS).then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_products_powers_and_factorials() {
        for (text, expected) in
            [("0", 0u64), ("2_018", 2018), ("5! - 1", 119), ("3 * 2^10 + 0!", 3073), ("2^3!", 64)]
        {
            assert_eq!(read(text).unwrap(), expected.into());
        }
        for text in ["", "-1", "1.5", "3!!", "2^2^2", "9^9999999", "99999999!", "1+", "(1)", "1e3"]
        {
            assert!(read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_long_sum_of_huge_terms_is_refused() {
        let sum = |terms: usize| read(&vec!["65535!"; terms].join("+"));
        assert_eq!(sum(2).unwrap(), read("2 * 65535 * 65534!").unwrap());
        assert!(sum(1000).unwrap_err().to_string().contains("6 million digits"));
    }
}
