//! A metric's sums over fixed blocks of trials. Cells that share their deals stray together block
//! by block, which shows their covariance with no trial kept.

use std::collections::BTreeMap;

/// Sums are whole numbers of this unit, so that they merge exactly.
const UNIT: f64 = 1.0 / (1u64 << 20) as f64;

/// By block, the sum and the count of some values from 0 to 1.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Blocks(BTreeMap<u8, (u64, u64)>);

impl Blocks {
    pub const COUNT: usize = 1 << u8::BITS;

    /// Deals `values` round the blocks, beginning with the one that `first` falls in.
    pub fn of(values: &[f64], first: u64) -> Self {
        let mut blocks = Self::default();
        for (offset, value) in (0..).zip(values).filter(|(_, value)| !value.is_nan()) {
            blocks.add(first.wrapping_add(offset) as u8, ((value / UNIT).round() as u64, 1));
        }
        blocks
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&block, &totals)| self.add(block, totals));
    }

    /// By block, what it adds to the error of the `mean` of them all.
    pub fn residuals(&self, mean: f64) -> Vec<f64> {
        let all: u64 = self.0.values().map(|&(_, count)| count).sum();
        let mut residuals = vec![0.0; Self::COUNT];
        for (&block, &(sum, count)) in &self.0 {
            residuals[usize::from(block)] = (sum as f64 * UNIT - count as f64 * mean) / all as f64;
        }
        residuals
    }

    fn add(&mut self, block: u8, (sum, count): (u64, u64)) {
        let totals = self.0.entry(block).or_default();
        *totals = (totals.0 + sum, totals.1 + count);
    }
}
