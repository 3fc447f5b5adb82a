//! The ways to make a sequence.

use std::sync::Arc;

use super::sequence::Symbol;
use super::sorting::{MAX_SORTED, Orders, Sort};
use crate::game::{Field, Parameter, Settings};
use crate::input::Problem;
use crate::random::Stream;

pub const MAX_SYMBOLS: i64 = 10_000;

const SYMBOLS: Parameter<usize> =
    Parameter::whole("symbols", 2..=MAX_SYMBOLS, Some(4), "the size of the alphabet")
        .counting("symbol");
const GENERATOR: Parameter<GeneratorKind> =
    Parameter::choice("generator", "how the symbols are drawn");
pub const MAX_RUN: Parameter<usize> =
    Parameter::whole("max_run", 1..=1_000_000, Some(2), "the longest run that limit_run allows")
        .titled("longest run allowed");
const SORT: Parameter<Sort> =
    Parameter::choice("sort", "the algorithm that sorted_bag gives its random comparator to");

pub fn parameters() -> Vec<Field> {
    vec![SYMBOLS.field(), GENERATOR.field(), MAX_RUN.field(), SORT.field()]
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum GeneratorKind {
    Plain,
    NoRepeat,
    LimitRun,
    Bag,
    SortedBag,
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub name: GeneratorKind,
    pub symbols: usize,
    pub rule: DrawRule,
}

#[derive(Clone, Debug)]
pub enum DrawRule {
    /// Any symbol, unless it would make a run longer than this.
    Runs(usize),
    Bag,
    /// A bag that is "shuffled" by sorting it with a coin for a comparator.
    Sorted(Arc<Orders>),
}

impl Generator {
    pub fn read(settings: &Settings<'_>) -> Result<Self, Problem> {
        let (name, symbols) = (settings.get(&GENERATOR), settings.get(&SYMBOLS));
        if name != GeneratorKind::SortedBag {
            return Ok(Self::fair(name, symbols, settings.get(&MAX_RUN)));
        }
        if symbols > MAX_SORTED {
            let problem =
                Problem::new(format!("`sorted_bag` takes at most {MAX_SORTED} `symbols`"))
                    .help("take fewer, or another `generator`");
            return Err(settings.blame(&SYMBOLS, problem));
        }
        let sort = settings.get(&SORT);
        let orders =
            settings.once(&format!("{sort:?} {symbols}"), || Ok(Orders::new(sort, symbols)))?;
        Ok(Self { name, symbols, rule: DrawRule::Sorted(orders) })
    }

    /// A generator that treats all symbols alike. A sorted bag becomes a properly shuffled one.
    pub fn fair(name: GeneratorKind, symbols: usize, max_run: usize) -> Self {
        let rule = match name {
            GeneratorKind::Plain => DrawRule::Runs(usize::MAX),
            GeneratorKind::NoRepeat => DrawRule::Runs(1),
            GeneratorKind::LimitRun => DrawRule::Runs(max_run),
            GeneratorKind::Bag | GeneratorKind::SortedBag => DrawRule::Bag,
        };
        Self { name, symbols, rule }
    }

    /// Replaces `sequence`. A longer one from the same stream begins with the shorter.
    #[inline]
    pub fn generate(&self, length: usize, chance: &mut Stream, sequence: &mut Vec<Symbol>) {
        sequence.clear();
        let (mut last, mut run) = (0, 0);
        while sequence.len() < length {
            let start = sequence.len();
            match &self.rule {
                &DrawRule::Runs(limit) => {
                    let is_forced = run == limit;
                    let drawn = chance.below(self.symbols - usize::from(is_forced)) as Symbol;
                    let symbol = drawn + Symbol::from(is_forced & (drawn >= last));
                    (last, run) = (symbol, 1 + run * usize::from(symbol == last));
                    sequence.push(symbol);
                }
                DrawRule::Bag => {
                    sequence.extend(0..self.symbols as Symbol);
                    chance.shuffle(&mut sequence[start..]);
                }
                DrawRule::Sorted(orders) => {
                    sequence.extend(0..self.symbols as Symbol);
                    orders.sort.apply(&mut sequence[start..], &mut || chance.below(2) == 0);
                }
            }
        }
        sequence.truncate(length);
    }
}
