//! Dictionary encoding. Most metrics take few values, and such a column is stored as its distinct
//! values and a byte for each row.

/// The slots of the table that finds a value's code.
const SLOTS: usize = 512;

/// The distinct values and each row's index among them, if the column has from 1 to 255 distinct
/// values.
pub fn dictionary(column: &[f64]) -> Option<(Vec<f64>, Vec<u8>)> {
    let first = *column.first()?;
    let (mut values, mut codes) = (vec![first], vec![0; column.len()]);
    // An open-addressing table. Empty slots hold the first value, whose code is 0.
    let (mut keys, mut known) = ([first.to_bits(); SLOTS], [0; SLOTS]);
    for (code, &value) in codes.iter_mut().zip(column) {
        let key = value.to_bits();
        let mut slot = first_slot(key);
        while keys[slot] != key {
            std::hint::cold_path();
            if known[slot] == 0 {
                values.push(value);
                (keys[slot], known[slot]) = (key, u8::try_from(values.len()).ok()? - 1);
            } else {
                slot = (slot + 1) % SLOTS;
            }
        }
        *code = known[slot];
    }
    Some((values, codes))
}

/// Fibonacci hashing, after bringing down the high bits, where small whole numbers differ.
#[inline]
fn first_slot(key: u64) -> usize {
    (key.rotate_left(20).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOTS.ilog2()))
        as usize
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn codes_give_the_column_back(pool in prop::collection::vec(any::<u64>(), 250..260), picks: Vec<prop::sample::Index>) {
            let column = pool.iter().chain(picks.iter().map(|pick| pick.get(&pool))).copied().collect_vec();
            let coded = dictionary(&column.iter().copied().map(f64::from_bits).collect_vec());
            let decoded = coded.map(|(values, codes)| codes.into_iter().map(|code| values[usize::from(code)].to_bits()).collect_vec());
            assert_eq!(decoded, (pool.len() <= 255).then_some(column));
        }
    }
}
