//! A rule of thumb: a decision tree small enough to say in a sentence.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::tabletop::event::Fact;

/// Choices among more options than this have no short rule.
const MAX_OPTIONS: usize = 8;
const MAX_DEPTH: usize = 2;
/// To be worth remembering, a test must put right this share of what no test at all gets wrong.
const MIN_GAIN: f64 = 0.1;
const MAX_WORDS: usize = 16;

/// What was known at a choice, and what was taken.
pub struct Example {
    pub facts: Vec<(String, Fact)>,
    pub option: String,
}

pub struct Rule {
    tree: Tree,
    /// The share of the examples that the rule gets right.
    pub agreement: f64,
}

enum Tree {
    Take(String),
    /// What to do if the test holds, and if not.
    Ask(Test, Box<[Tree; 2]>),
}

/// A test of one fact: that a number is at least the given one, or that a word is the given one.
#[derive(Clone)]
struct Test {
    name: String,
    fact: Fact,
}

/// An example's facts, and the number of its option.
type Case<'a> = (&'a [(String, Fact)], usize);
type Counts = [f64; MAX_OPTIONS];

impl Rule {
    pub fn learn(examples: &[Example]) -> Option<Self> {
        let options = examples.iter().map(|example| &*example.option).unique().collect_vec();
        if !(1..=MAX_OPTIONS).contains(&options.len()) {
            return None;
        }
        let number = |option: &str| options.iter().position(|&known| known == option).unwrap_or(0);
        let cases =
            examples.iter().map(|example| (&*example.facts, number(&example.option))).collect_vec();
        let all = cases.len() as f64;
        let (_, usual) = grow(&cases, &options, 0, 0.0);
        let (tree, right) = grow(&cases, &options, MAX_DEPTH, MIN_GAIN * (all - usual));
        // To name only the commonest of several options would mislead.
        (right > usual || options.len() == 1).then_some(Self { tree, agreement: right / all })
    }
}

/// Where the best option changes as one number grows, while all else is as at the first choice.
pub fn first_threshold(examples: &[Example]) -> Option<String> {
    let first = &examples.first()?.facts;
    let along = |place: usize| {
        let is_alike = |example: &&Example| {
            let pairs = example.facts.iter().zip(first).enumerate();
            example.facts.len() == first.len()
                && pairs.into_iter().all(|(at, (a, b))| a.0 == b.0 && (at == place || a == b))
        };
        let numbered =
            examples.iter().filter(is_alike).filter_map(|example| match example.facts[place].1 {
                Fact::Number(number) => Some((number, &*example.option)),
                Fact::Word(_) => None,
            });
        let sorted =
            numbered.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1))).dedup().collect_vec();
        let [below, above] = sorted.chunk_by(|a, b| a.1 == b.1).collect_array()?;
        let ((last, before), (least, after)) = (below[below.len() - 1], above[0]);
        let name = Test::name_of(&first[place].0);
        (last < least).then(|| {
            format!("take '{before}' while {name} is {last} or less, and '{after}' at {least}")
        })
    };
    (0..first.len()).find_map(along)
}

/// A tree, and the number of cases that it gets right.
fn grow(cases: &[Case<'_>], options: &[&str], depth: usize, min_gain: f64) -> (Tree, f64) {
    let counts = count(cases.iter().map(|&(_, option)| option));
    let commonest = counts.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0);
    let leaf = (Tree::Take(options.get(commonest).unwrap_or(&"").to_string()), counts[commonest]);
    let Some(test) = (depth > 0).then(|| best_test(cases, counts)).flatten() else { return leaf };
    let (yes, no): (Vec<Case<'_>>, Vec<Case<'_>>) =
        cases.iter().partition(|(facts, _)| test.holds(facts));
    let [yes, no] = [yes, no].map(|cases| grow(&cases, options, depth - 1, min_gain));
    let right = yes.1 + no.1;
    if right - leaf.1 <= min_gain {
        leaf
    } else {
        (Tree::Ask(test, Box::new([yes.0, no.0])), right)
    }
}

fn count(options: impl Iterator<Item = usize>) -> Counts {
    options.fold(Counts::default(), |mut counts, option| {
        counts[option] += 1.0;
        counts
    })
}

/// The test that splits the cases with the least Gini impurity, as in CART.
fn best_test(cases: &[Case<'_>], all: Counts) -> Option<Test> {
    let mut by_name = IndexMap::<&str, (Vec<(f64, usize)>, Vec<(&str, usize)>)>::new();
    for &(facts, option) in cases {
        for (name, fact) in facts {
            let (numbers, words) = by_name.entry(name).or_default();
            match fact {
                Fact::Number(number) => numbers.push((*number, option)),
                Fact::Word(word) => words.push((word, option)),
            }
        }
    }
    let mut tests = Vec::new();
    for (name, (mut numbers, mut words)) in by_name {
        numbers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut above = Counts::default();
        for equals in numbers.chunk_by(|a, b| a.0 == b.0) {
            equals.iter().for_each(|&(_, option)| above[option] += 1.0);
            tests.push((name, Fact::Number(equals[0].0), above));
        }
        words.sort_unstable();
        for equals in words.chunk_by(|a, b| a.0 == b.0).take(MAX_WORDS) {
            tests.push((
                name,
                Fact::Word(equals[0].0.to_owned()),
                count(equals.iter().map(|&(_, option)| option)),
            ));
        }
    }
    let purity =
        |side: Counts| side.iter().map(|n| n * n).sum::<f64>() / side.iter().sum::<f64>().max(1.0);
    let merit =
        |yes: Counts| purity(yes) + purity(std::array::from_fn(|option| all[option] - yes[option]));
    let (name, fact, _) = tests.into_iter().max_by(|a, b| merit(a.2).total_cmp(&merit(b.2)))?;
    Some(Test { name: name.to_owned(), fact })
}

impl Test {
    fn holds(&self, facts: &[(String, Fact)]) -> bool {
        facts.iter().filter(|(name, _)| *name == self.name).any(|(_, fact)| {
            match (fact, &self.fact) {
                (Fact::Number(number), Fact::Number(least)) => number >= least,
                (fact, wanted) => fact == wanted,
            }
        })
    }

    fn name_of(fact: &str) -> &str {
        if fact.is_empty() { "what is seen" } else { fact }
    }

    fn phrase(&self, holds: bool) -> String {
        let name = Self::name_of(&self.name);
        match (&self.fact, holds) {
            (Fact::Number(least), true) => format!("{name} is {least} or more"),
            (Fact::Number(least), false) => format!("{name} is under {least}"),
            (Fact::Word(word), true) => format!("{name} is {word}"),
            (Fact::Word(word), false) => format!("{name} is not {word}"),
        }
    }
}

impl Tree {
    /// Each option to take, with the conditions for it.
    fn leaves(&self) -> Vec<(&str, Vec<String>)> {
        match self {
            Self::Take(option) => vec![(option, Vec::new())],
            Self::Ask(test, sides) => {
                let side = |holds: bool| {
                    let mut leaves = sides[usize::from(!holds)].leaves();
                    leaves
                        .iter_mut()
                        .for_each(|(_, conditions)| conditions.insert(0, test.phrase(holds)));
                    leaves
                };
                [side(true), side(false)].concat()
            }
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaves = self.tree.leaves();
        let Some(&(usual, _)) = leaves.last() else { return Ok(()) };
        for (option, conditions) in leaves.iter().filter(|&&(option, _)| option != usual) {
            write!(f, "take '{option}' when {}; ", conditions.join(" and "))?;
        }
        write!(f, "{} take '{usual}'", if leaves.len() > 1 { "otherwise" } else { "always" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_found_among_facts_that_do_not_matter() {
        let example = |number: u32| Example {
            facts: vec![
                ("noise".to_owned(), Fact::Number((number % 7).into())),
                ("pot".to_owned(), Fact::Number((number % 30).into())),
                ("mood".to_owned(), Fact::Word(["calm", "wild"][number as usize / 500].to_owned())),
            ],
            option: if number % 30 >= 21 && number < 500 { "hold" } else { "roll" }.to_owned(),
        };
        let rule = Rule::learn(&Vec::from_iter((0..1000).map(example))).unwrap();
        assert_eq!(rule.agreement, 1.0);
        assert!(
            rule.to_string().starts_with("take 'hold' when pot is 21 or more and mood is "),
            "{rule}"
        );
    }
}
