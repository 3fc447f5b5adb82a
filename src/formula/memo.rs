//! Remembers the results of slow operators, which mostly meet the same few counts again and again.

use super::operator::Operator;

const BITS: u32 = 10;

#[derive(Clone, Copy)]
struct Entry {
    operator: Option<Operator>,
    operands: [u64; 2],
    result: f64,
}

/// A newer result takes the place of any older one with the same hash.
pub struct Memo(Box<[Entry; 1 << BITS]>);

impl Memo {
    pub fn new() -> Self {
        Self(Box::new([Entry { operator: None, operands: [0; 2], result: 0.0 }; _]))
    }

    pub fn apply(&mut self, operator: Operator, [left, right]: [&[f64]; 2], results: &mut [f64]) {
        for (result, &a, &b) in itertools::izip!(results, left, right) {
            let operands = [a.to_bits(), b.to_bits()];
            // Small whole numbers differ only in their top bits, which a product would lose.
            let mixed = operands[0].rotate_left(32) ^ operands[1].rotate_left(20) ^ operator as u64;
            let hash = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - BITS);
            let entry = &mut self.0[hash as usize];
            if entry.operator != Some(operator) || entry.operands != operands {
                *entry = Entry {
                    operator: Some(operator),
                    operands,
                    result: operator.apply([a, b, 0.0]),
                };
            }
            *result = entry.result;
        }
    }
}
