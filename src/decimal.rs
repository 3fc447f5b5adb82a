//! Floats that stand for something exact: a number as it was typed, where 0.1 + 0.2 is 0.3, or a hash.

use rust_decimal::Decimal;

/// The shortest decimal that reads back as `number`, if it fits in 28 digits.
pub fn as_typed(number: f64) -> Option<Decimal> {
    Decimal::from_str_exact(&number.to_string()).ok()
}

/// The nearest float. Going through text rounds correctly, which `to_f64` does not promise.
pub fn nearest(decimal: Decimal) -> f64 {
    decimal.to_string().parse().unwrap_or(f64::NAN)
}

/// As much of a hash as a float holds exactly.
pub fn of_hash(hash: &blake3::Hash) -> f64 {
    hash.as_bytes()[..6].iter().fold(0.0, |number, &byte| number * 256.0 + f64::from(byte))
}
