//! Sequences as someone wrote them down: one to a line, in digits, letters or words.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::super::Symbol;
use crate::input::{Problem, Source, list};

const SEPARATORS: &str = ",;、。・·/|→>-–—.\"";
const NAME_THEM: &str =
    "name the symbols with `--alphabet`, as in `--alphabet red,green,blue,gold`";

pub enum Alphabet {
    Size(usize),
    Names(Vec<String>),
}

pub struct Observed {
    /// The size of the alphabet.
    pub symbols: usize,
    /// The symbols that came, by number.
    pub names: Vec<String>,
    /// Each with the number of its line.
    pub sequences: Vec<(usize, Vec<Symbol>)>,
    /// Lines that were left out because the next one repeats and extends them.
    pub extended: usize,
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    tokens: Vec<String>,
}

/// Full-width characters become ordinary ones, and letter case is dropped.
fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

impl Observed {
    pub fn read(source: &Arc<Source>, alphabet: &Alphabet) -> Result<Self, Problem> {
        let line = |(number, text)| {
            let folded = fold(text);
            let tokens = folded
                .split('#')
                .next()
                .unwrap_or_default()
                .split(|c: char| c.is_whitespace() || SEPARATORS.contains(c));
            Line {
                number,
                text,
                tokens: tokens.filter(|token| !token.is_empty()).map(str::to_owned).collect(),
            }
        };
        let mut lines = (1..)
            .zip(source.text().lines())
            .map(line)
            .filter(|line| !line.tokens.is_empty())
            .collect_vec();
        let Some(first) = lines.first().map(|line| source.place_of(line.text)) else {
            return Err(source
                .place(0..0)
                .problem("this file has no sequences")
                .help("write one on each line, such as `1 3 3 2`"));
        };
        if let Some(line) = lines.iter().find(|line| is_labelled(line)) {
            return Err(source
                .place_of(line.text)
                .problem("this line starts with a label, which could be taken for a symbol")
                .help("remove it, or put it at the end after `#`"));
        }
        let symbols = match alphabet {
            Alphabet::Size(size) => split_by_guess(source, &mut lines, *size).map(|()| *size)?,
            Alphabet::Names(names) => split_by_names(source, &mut lines, names)?,
        };
        if lines.len() > 1 && lines.iter().all(|line| line.tokens.len() == 1) {
            return Err(first
                .problem("every line has one symbol, so it is not clear where a sequence ends")
                .help(format!("put each whole sequence on one line, or {NAME_THEM}")));
        }

        let mut names = IndexSet::new();
        let mut number = |token: String| names.insert_full(token).0 as Symbol;
        let all = lines
            .into_iter()
            .map(|line| (line.number, line.tokens.into_iter().map(&mut number).collect_vec()))
            .collect_vec();
        let is_extended = |index: usize| {
            all.get(index + 1).is_some_and(|(_, next)| {
                next.len() > all[index].1.len() && next.starts_with(&all[index].1)
            })
        };
        // One such pair among many can be chance. Half of them mean a game whose sequence grows.
        let grows = 2 * (0..all.len()).filter(|&index| is_extended(index)).count() >= all.len();
        let sequences = (0..all.len())
            .filter(|&index| !(grows && is_extended(index)))
            .map(|index| all[index].clone())
            .collect_vec();
        Ok(Self {
            symbols,
            names: names.into_iter().collect(),
            extended: all.len() - sequences.len(),
            sequences,
        })
    }
}

/// Such as `round 2: …`, `2) …` or `2. …`.
fn is_labelled(line: &Line<'_>) -> bool {
    let text = fold(line.text);
    let is_numbered = text
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix(". ")
        .is_some_and(|rest| !rest.contains(". "));
    is_numbered || line.tokens.iter().any(|token| token.contains([':', ')', '=']))
}

/// Takes each character for a symbol, or else each word, whichever fits an alphabet of this size.
fn split_by_guess(
    source: &Arc<Source>,
    lines: &mut [Line<'_>],
    size: usize,
) -> Result<(), Problem> {
    let letters = |line: &Line<'_>| {
        line.tokens.iter().flat_map(|token| token.chars()).map(String::from).collect_vec()
    };
    let (by_letter, by_word) = (census(lines, letters), census(lines, |line| line.tokens.clone()));
    let has_words = |line: &&Line<'_>| {
        line.tokens.len() > 1 && line.tokens.iter().any(|token| token.chars().count() > 1)
    };
    let wordy = lines.iter().find(has_words);
    match (by_letter.len() <= size, wordy) {
        (true, Some(line)) if by_word.len() <= size => {
            let problem = source
                .place_of(line.text)
                .problem("this line is ambiguous: each group could be one symbol, or several");
            return Err(problem.help(format!("separate every symbol, or {NAME_THEM}")));
        }
        (true, _) => lines.iter_mut().for_each(|line| line.tokens = letters(line)),
        (false, Some(_)) if by_word.len() <= size => {}
        (false, _) => {
            let found = if wordy.is_some() && by_word.len() < 2 * by_letter.len() {
                by_word
            } else {
                by_letter
            };
            let (rarest, &(_, index)) = found
                .iter()
                .rev()
                .min_by_key(|(_, (count, _))| *count)
                .expect("there are more symbols than fit");
            let problem = source.place_of(lines[index].text).problem(format!("the file has {} different symbols, and the alphabet has {size}; the rarest is `{rarest}`", found.len()));
            return Err(problem
                .help(format!("they are {}", list(&found.keys().collect_vec())))
                .help(format!(
                    "mend a slip or a heading, or give the alphabet's size with `--symbols {}`",
                    found.len()
                ))
                .help(format!("for words with no separators, {NAME_THEM}")));
        }
    }
    Ok(())
}

/// Each symbol, with how often it comes and the index of its first line.
fn census(
    lines: &[Line<'_>],
    symbols: impl Fn(&Line<'_>) -> Vec<String>,
) -> IndexMap<String, (usize, usize)> {
    let mut found = IndexMap::new();
    for (index, line) in lines.iter().enumerate() {
        symbols(line)
            .into_iter()
            .for_each(|symbol| found.entry(symbol).or_insert((0, index)).0 += 1);
    }
    found
}

/// Gives the size of the alphabet.
fn split_by_names(
    source: &Arc<Source>,
    lines: &mut [Line<'_>],
    names: &[String],
) -> Result<usize, Problem> {
    let names = names.iter().map(|name| fold(name.trim())).collect_vec();
    if !(2..=super::MAX_SYMBOLS as usize).contains(&names.len())
        || !names.iter().all_unique()
        || names.iter().any(String::is_empty)
    {
        return Err(
            Problem::new("`--alphabet` needs two or more different symbols").help(NAME_THEM)
        );
    }
    for line in lines {
        let refuse = |token: &str, fault: &str| {
            source.place_of(line.text).problem(format!("`{token}` {fault} {}", list(&names)))
        };
        let split = line.tokens.iter().map(|token| match segment(token, &names) {
            (0, _) => {
                Err(refuse(token, "cannot be spelt with").help("mend the line, or `--alphabet`"))
            }
            (1, parts) => Ok(parts),
            _ => Err(refuse(token, "is ambiguous: there are several ways to spell it with")
                .help("put a space between its symbols")),
        });
        line.tokens = split.flatten_ok().try_collect()?;
    }
    Ok(names.len())
}

/// The number of ways to cut a token into names, and one of them. A whole name stands for itself.
fn segment(token: &str, names: &[String]) -> (u8, Vec<String>) {
    if names.iter().any(|name| name == token) {
        return (1, vec![token.to_owned()]);
    }
    // By byte, the ways to cut the rest, and a name that one of them starts with.
    let mut ways: Vec<(u8, &str)> = vec![(0, ""); token.len() + 1];
    ways[token.len()].0 = 1;
    for (start, _) in token.char_indices().rev() {
        for name in names.iter().filter(|name| token[start..].starts_with(*name)) {
            if let (onward @ 1.., _) = ways[start + name.len()] {
                ways[start] = (ways[start].0.saturating_add(onward), name);
            }
        }
    }
    let starts = std::iter::successors(Some(0), |&start| Some(start + ways[start].1.len()));
    (
        ways[0].0,
        starts
            .map(|start| ways[start].1)
            .take_while(|name| !name.is_empty())
            .map(str::to_owned)
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, names: &str) -> Result<Vec<Vec<Symbol>>, String> {
        let alphabet = if names.is_empty() {
            Alphabet::Size(4)
        } else {
            Alphabet::Names(names.split(',').map(String::from).collect())
        };
        let observed = Observed::read(&Source::new("s.txt", text), &alphabet)
            .map_err(|problem| problem.to_string())?;
        Ok(observed.sequences.into_iter().map(|(_, sequence)| sequence).collect())
    }

    #[test]
    fn every_way_of_writing_gives_the_same_sequences() {
        for (text, names) in [
            ("12234\n431", ""),
            ("0 1 1 2 3 # first\n\n3,2,0,", ""),
            ("１２２３４\n４、３、１", ""),
            ("aBbcd\nD-C-A", ""),
            ("Red green green blue gold\ngold -> blue -> red", ""),
            ("ド レ レ ミ ファ\nファ　ミ　ド", ""),
            ("ドレレミファ\nﾌｧﾐﾄﾞ", "ド,レ,ミ,ファ"),
            ("redgreengreenbluegold\ngoldblue red", "gold,red,green,blue"),
            ("10 11 11 12 13\n13 12 10", "10,11,12,13"),
            ("12\n122\n1223\n12234\n43\n431", ""),
        ] {
            assert_eq!(read(text, names), Ok(vec![vec![0, 1, 1, 2, 3], vec![3, 2, 0]]), "{text}");
        }
    }

    #[test]
    fn doubtful_files_are_refused_with_the_cause() {
        for (text, names, expected) in [
            ("1234\n12 34 21", "", "s.txt:2:1: this line is ambiguous"),
            ("1234\n4321\n12l4", "", "s.txt:3:1: the file has 5 different symbols"),
            ("redgreenblue", "", "words with no separators"),
            ("1\n2\n2", "", "where a sequence ends"),
            ("1: 1234\n2: 4321", "", "starts with a label"),
            ("1. 1 2 3\n2. 4 3 2", "", "starts with a label"),
            ("aba", "a,b,ab", "several ways"),
            ("abx", "a,b", "cannot be spelt"),
            ("# none", "", "no sequences"),
        ] {
            let message = read(text, names).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn no_damage_makes_the_reader_panic(text in crate::testing::damaged(["1234\n4321", "a b c\nb a", "赤青赤\n青赤"].map(String::from).into())) {
            for names in ["", "a,b,ab"] {
                assert!(read(&text, names).map_or_else(|message| message.contains("s.txt"), |lines| !lines.is_empty()));
            }
        }
    }
}
