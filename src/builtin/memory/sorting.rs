//! The faulty shuffle: a sort whose comparator tosses a coin.

use super::sequence::Symbol;

/// Every order of a bag is tabulated, and there are `MAX_SORTED`! of them.
pub const MAX_SORTED: usize = 8;
/// No sort here tosses more coins than this.
pub const MAX_TOSSES: usize = MAX_SORTED * (MAX_SORTED - 1) / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Sort {
    /// What Timsort does to a short list, as in V8 11: take the opening run, then insert the rest by bisection.
    Timsort,
    Insertion,
}

impl Sort {
    /// `is_less` says whether the later of two items goes before the earlier.
    pub fn apply(self, items: &mut [Symbol], is_less: &mut impl FnMut() -> bool) {
        let mut sorted = 1;
        if self == Self::Timsort {
            let descends = is_less();
            sorted = 2 + (2..items.len()).take_while(|_| is_less() == descends).count();
            if descends {
                items[..sorted].reverse();
            }
        }
        for next in sorted..items.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let probe = if self == Self::Timsort { (low + high) / 2 } else { high - 1 };
                if is_less() { high = probe } else { low = probe + 1 }
            }
            items[low..=next].rotate_right(1);
        }
    }
}

/// The chance of every order that a sort can leave, as a tree of prefixes.
#[derive(Debug)]
pub struct Orders {
    pub sort: Sort,
    /// The tree's nodes. The first is the empty prefix.
    pub beginnings: Vec<Beginning>,
}

#[derive(Clone, Debug, Default)]
pub struct Beginning {
    pub symbols: Vec<Symbol>,
    /// The chance of this prefix, in units of 2^−[`MAX_TOSSES`].
    pub weight: u64,
    /// The surprisal of the prefix's last symbol, given the others.
    pub bits: f64,
    /// The likeliest next symbol.
    pub guess: Symbol,
    /// For each next symbol, the index of the longer prefix; 0 if there is none.
    pub next: [usize; MAX_SORTED],
}

impl Orders {
    /// Runs the sort once for each way that the coins can fall.
    pub fn new(sort: Sort, symbols: usize) -> Self {
        let mut orders = Self { sort, beginnings: vec![Beginning::default()] };
        let mut coins: Vec<bool> = Vec::new();
        loop {
            let (mut order, mut tossed) = (Vec::from_iter(0..symbols as Symbol), 0);
            sort.apply(&mut order, &mut || {
                tossed += 1;
                coins.resize(coins.len().max(tossed), false);
                coins[tossed - 1]
            });
            orders.add(&order, 1 << (MAX_TOSSES - tossed));
            let Some(last_tails) = coins.iter().rposition(|&heads| !heads) else { break };
            coins.truncate(last_tails);
            coins.push(true);
        }
        (0..orders.beginnings.len()).for_each(|index| orders.foresee(index));
        orders
    }

    fn add(&mut self, order: &[Symbol], weight: u64) {
        let mut index = 0;
        self.beginnings[0].weight += weight;
        for (place, &symbol) in order.iter().enumerate() {
            if self.beginnings[index].next[usize::from(symbol)] == 0 {
                self.beginnings[index].next[usize::from(symbol)] = self.beginnings.len();
                self.beginnings
                    .push(Beginning { symbols: order[..=place].to_vec(), ..Beginning::default() });
            }
            index = self.beginnings[index].next[usize::from(symbol)];
            self.beginnings[index].weight += weight;
        }
    }

    fn foresee(&mut self, index: usize) {
        let (weight, mut best) = (self.beginnings[index].weight, 0);
        for (symbol, next) in (0..).zip(self.beginnings[index].next).filter(|&(_, next)| next != 0)
        {
            self.beginnings[next].bits =
                libm::log2(weight as f64 / self.beginnings[next].weight as f64);
            if self.beginnings[next].weight > best {
                best = self.beginnings[next].weight;
                self.beginnings[index].guess = symbol;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Counted by running `Array.prototype.sort` of Node 20 (V8 11.3) on every series of tosses.
    #[test]
    fn timsort_leaves_the_orders_that_v8_does() {
        let orders = Orders::new(Sort::Timsort, 5);
        let whole = orders
            .beginnings
            .iter()
            .filter(|beginning| beginning.symbols.len() == 5)
            .sorted_by_key(|beginning| &beginning.symbols);
        let in_1024 = whole.map(|beginning| beginning.weight >> (MAX_TOSSES - 10)).collect_vec();
        assert_eq!(
            in_1024[..24],
            [96, 32, 16, 16, 32, 16, 4, 4, 4, 4, 4, 4, 16, 16, 4, 4, 16, 4, 16, 8, 2, 2, 8, 2]
        );
        assert_eq!(
            in_1024[96..],
            [16, 8, 2, 2, 8, 2, 4, 4, 2, 2, 4, 2, 2, 2, 6, 6, 2, 6, 8, 2, 4, 2, 2, 78]
        );
    }
}
