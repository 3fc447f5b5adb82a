//! Cuts lines of text into symbols, and refuses to guess where there is more than one way.

use indexmap::IndexMap;
use itertools::Itertools;

use super::line::{InputLine, fold};
use crate::builtin::memory::generator::MAX_SYMBOLS;
use crate::input::{Place, Problem, list};

pub const NAME_THEM: &str =
    "name the symbols with `--alphabet`, as in `--alphabet red,green,blue,gold`";

/// Takes each character for a symbol, or else each word, whichever fits an alphabet of this size.
pub fn by_guess(lines: &mut [InputLine], size: usize) -> Result<(), Problem> {
    let letters = |line: &InputLine| {
        line.tokens.iter().flat_map(|token| token.chars()).map(String::from).collect_vec()
    };
    let by_letter = census(lines, letters);
    let by_word = census(lines, |line| line.tokens.clone());
    let has_words = |line: &&InputLine| {
        line.tokens.len() > 1 && line.tokens.iter().any(|token| token.chars().count() > 1)
    };
    let wordy = lines.iter().find(has_words);
    match (by_letter.len() <= size, wordy) {
        (true, Some(line)) if by_word.len() <= size => {
            let problem = line
                .place
                .problem("this line is ambiguous: each group could be one symbol, or several");
            return Err(problem.help(format!("separate every symbol, or {NAME_THEM}")));
        }
        (true, _) => lines.iter_mut().for_each(|line| line.tokens = letters(line)),
        (false, Some(_)) if by_word.len() <= size => {}
        (false, _) => {
            let likely_words = wordy.is_some() && by_word.len() < 2 * by_letter.len();
            return Err(too_many(if likely_words { &by_word } else { &by_letter }, size));
        }
    }
    Ok(())
}

/// How often a symbol comes, and the line on which it first does.
struct Sightings<'a> {
    count: usize,
    first_line: &'a Place,
}

type SymbolCounts<'a> = IndexMap<String, Sightings<'a>>;

fn census<'a>(
    lines: &'a [InputLine],
    symbols: impl Fn(&InputLine) -> Vec<String>,
) -> SymbolCounts<'a> {
    let mut found = SymbolCounts::new();
    for line in lines {
        for symbol in symbols(line) {
            found.entry(symbol).or_insert(Sightings { count: 0, first_line: &line.place }).count +=
                1;
        }
    }
    found
}

/// Points at the rarest symbol, which is the likeliest slip.
fn too_many(found: &SymbolCounts<'_>, size: usize) -> Problem {
    let count = found.len();
    let (rarest, sightings) = found
        .iter()
        .rev()
        .min_by_key(|(_, sightings)| sightings.count)
        .expect("there are more symbols than fit");
    sightings.first_line
        .problem(format!("the file has {count} different symbols, and the alphabet has {size}; the rarest is `{rarest}`"))
        .help(format!("they are {}", list(&found.keys().collect_vec())))
        .help(format!("mend a slip or a heading, or give the alphabet's size with `--symbols {count}`"))
        .help(format!("for words with no separators, {NAME_THEM}"))
}

/// Cuts each token into the names given, and gives the size of the alphabet.
pub fn by_names(lines: &mut [InputLine], names: &[String]) -> Result<usize, Problem> {
    let names = names.iter().map(|name| fold(name.trim())).collect_vec();
    if !(2..=MAX_SYMBOLS as usize).contains(&names.len())
        || !names.iter().all_unique()
        || names.iter().any(String::is_empty)
    {
        return Err(
            Problem::new("`--alphabet` needs two or more different symbols").help(NAME_THEM)
        );
    }
    for line in lines {
        let refuse = |token: &str, fault: &str| {
            line.place.problem(format!("`{token}` {fault} {}", list(&names)))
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
    let parts = starts.map(|start| ways[start].1).take_while(|name| !name.is_empty());
    (ways[0].0, parts.map(str::to_owned).collect())
}
