//! The numbers of stones that a turn may take.

use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub enum Takes {
    /// In ascending order.
    Listed(Vec<u32>),
    /// Any number with at most this many distinct prime factors. 1 has none.
    FewPrimes(usize),
}

impl Takes {
    /// Those up to `most`, in ascending order.
    pub fn up_to(&self, most: u32) -> Vec<u32> {
        match self {
            Self::Listed(takes) => takes.iter().copied().filter(|&take| take <= most).collect(),
            &Self::FewPrimes(bound) => (0..)
                .zip(distinct_primes(most as usize))
                .skip(1)
                .filter(|&(_, primes)| usize::from(primes) <= bound)
                .map(|(take, _)| take)
                .collect(),
        }
    }
}

/// By number up to `most`, how many distinct primes divide it.
fn distinct_primes(most: usize) -> Vec<u8> {
    let mut counts = vec![0; most + 1];
    for number in 2..=most {
        if counts[number] == 0 {
            counts[number..].iter_mut().step_by(number).for_each(|count| *count += 1);
        }
    }
    counts
}

/// The product of the first `count` primes: the least number that has so many.
pub fn primorial(count: usize) -> BigUint {
    let is_prime =
        |&number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (2..).filter(is_prime).take(count).map(BigUint::from).product()
}
