//! Heaps too large to type out: sums of products of powers and factorials.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use crate::input::Problem;

/// About 300,000 digits.
const MAX_BITS: u64 = 1_000_000;
const MAX_BYTES: usize = 10_000;

pub fn read(text: &str) -> Result<BigUint, Problem> {
    sum(text).and_then(|sum| sum.to_biguint()).ok_or_else(|| {
        Problem::new("`stones` must be a whole number from 0 up, of at most 300,000 digits")
            .help("write digits, or use + - * ^ and ! with no brackets, as in \"100! + 1\"")
    })
}

fn sum(text: &str) -> Option<BigInt> {
    let text = text.replace(char::is_whitespace, "").replace('_', "").replace('-', "+-");
    if text.len() > MAX_BYTES {
        return None;
    }
    let signed = |term: &str| match term.strip_prefix('-') {
        Some(rest) => product(rest).map(|product| -BigInt::from(product)),
        None => product(term).map(BigInt::from),
    };
    text.split('+').map(signed).sum()
}

fn product(text: &str) -> Option<BigUint> {
    text.split('*').try_fold(BigUint::one(), |product, factor| {
        Some(product * power(factor)?).filter(|product| product.bits() <= MAX_BITS)
    })
}

fn power(text: &str) -> Option<BigUint> {
    let Some((base, exponent)) = text.split_once('^') else { return factorial(text) };
    let (base, exponent) = (factorial(base)?, factorial(exponent)?.to_u32()?);
    (base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_BITS).then(|| base.pow(exponent))
}

fn factorial(text: &str) -> Option<BigUint> {
    let number = |digits: &str| {
        digits.parse::<BigUint>().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
    };
    match text.strip_suffix('!') {
        Some(digits) => {
            number(digits)?.to_u16().map(|last| (1..=last).map(BigUint::from).product())
        }
        None => number(text),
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
}
