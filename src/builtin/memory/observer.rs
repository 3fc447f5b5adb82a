//! What someone who knows the generator can foresee of a sequence.

use super::generator::{DrawRule, Generator};
use super::sequence::Symbol;
use super::sorting::Orders;

/// What an observer makes of the next symbol.
pub struct Foresight {
    /// The likeliest symbol, or the lowest of several.
    pub guess: Symbol,
    /// The information in the symbol that came. It is infinite if that could not come.
    pub bits: f64,
}

/// Follows sequences symbol by symbol, knowing their generator.
pub struct Observer<'a> {
    generator: &'a Generator,
    /// For each number of equally likely symbols, its logarithm in bits.
    bits: Vec<f64>,
    /// The symbols that the current bag has given.
    drawn: Vec<bool>,
}

impl<'a> Observer<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        Self {
            generator,
            bits: (0..=generator.symbols).map(|choices| libm::log2(choices as f64)).collect(),
            drawn: vec![false; generator.symbols],
        }
    }

    /// Tells `see` of each symbol in turn. After an impossible one, what it is told means nothing.
    #[inline]
    pub fn follow(&mut self, sequence: &[Symbol], mut see: impl FnMut(Symbol, Foresight)) {
        let symbols = self.generator.symbols;
        match &self.generator.rule {
            &DrawRule::Runs(limit) => {
                let (mut last, mut run) = (0, 0);
                for &symbol in sequence {
                    let is_forced = run == limit;
                    let bits = if is_forced && symbol == last {
                        f64::INFINITY
                    } else {
                        self.bits[symbols - usize::from(is_forced)]
                    };
                    see(symbol, Foresight { guess: Symbol::from(is_forced & (last == 0)), bits });
                    (last, run) = (symbol, 1 + run * usize::from(symbol == last));
                }
            }
            DrawRule::Bag => sequence.chunks(symbols).for_each(|bag| {
                let mut lowest = 0;
                for (index, &symbol) in bag.iter().enumerate() {
                    lowest += self.drawn[lowest..].iter().take_while(|&&drawn| drawn).count();
                    let again = std::mem::replace(&mut self.drawn[usize::from(symbol)], true);
                    let bits = if again { f64::INFINITY } else { self.bits[symbols - index] };
                    see(symbol, Foresight { guess: lowest as Symbol, bits });
                }
                bag.iter().for_each(|&symbol| self.drawn[usize::from(symbol)] = false);
            }),
            DrawRule::Sorted(orders) => {
                sequence.chunks(symbols).for_each(|bag| follow_sorted(orders, bag, &mut see))
            }
        }
    }

    /// The information in a whole sequence.
    pub fn surprisal(&mut self, sequence: &[Symbol]) -> f64 {
        let mut bits = 0.0;
        self.follow(sequence, |_, foresight| bits += foresight.bits);
        bits
    }
}

fn follow_sorted(orders: &Orders, bag: &[Symbol], see: &mut impl FnMut(Symbol, Foresight)) {
    let mut here = &orders.beginnings[0];
    for &symbol in bag {
        let next = here.next[usize::from(symbol)];
        let bits = if next == 0 { f64::INFINITY } else { orders.beginnings[next].bits };
        see(symbol, Foresight { guess: here.guess, bits });
        here = &orders.beginnings[next];
    }
}
