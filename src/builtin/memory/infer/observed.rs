//! Sequences as someone wrote them down: one to a line, in digits, letters or words.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::line::InputLine;
use super::split::{self, NAME_THEM};
use crate::builtin::memory::sequence::Symbol;
use crate::input::{Problem, Source, table};

pub enum Alphabet {
    Size(usize),
    Names(Vec<String>),
}

pub struct Observations {
    /// The size of the alphabet.
    pub symbols: usize,
    /// The symbols that came, by number.
    pub names: Vec<String>,
    /// Each with the number of its line.
    pub sequences: Vec<(usize, Vec<Symbol>)>,
    /// Lines that were left out because the next one repeats and extends them.
    pub extended: usize,
}

impl Observations {
    pub fn read(source: &Arc<Source>, alphabet: &Alphabet) -> Result<Self, Problem> {
        let mut lines = read_lines(source)?;
        let symbols = match alphabet {
            Alphabet::Size(size) => split::by_guess(&mut lines, *size).map(|()| *size)?,
            Alphabet::Names(names) => split::by_names(&mut lines, names)?,
        };
        if lines.len() > 1 && lines.iter().all(|line| line.tokens.len() == 1) {
            return Err(lines[0]
                .place
                .problem("every line has one symbol, so it is not clear where a sequence ends")
                .help(format!("put each whole sequence on one line, or {NAME_THEM}")));
        }

        let mut names = IndexSet::new();
        let mut number = |token: String| names.insert_full(token).0 as Symbol;
        let mut sequences = lines
            .into_iter()
            .map(|line| (line.number, line.tokens.into_iter().map(&mut number).collect_vec()))
            .collect_vec();
        let extended = drop_extended(&mut sequences);
        Ok(Self { symbols, names: names.into_iter().collect(), sequences, extended })
    }
}

/// The lines that have something on them.
fn read_lines(source: &Arc<Source>) -> Result<Vec<InputLine>, Problem> {
    let lines: Vec<InputLine> = table::rows(source)
        .map(|row| InputLine::read(row?))
        .filter_ok(|line| !line.tokens.is_empty())
        .try_collect()?;
    if lines.is_empty() {
        return Err(source
            .place(0..0)
            .problem("this file has no sequences")
            .help("write one on each line, such as `1 3 3 2`"));
    }
    Ok(lines)
}

/// Where a game's sequence grows from line to line, keeps only the last of each series. Gives the
/// number dropped.
fn drop_extended(sequences: &mut Vec<(usize, Vec<Symbol>)>) -> usize {
    let is_extended = sequences
        .iter()
        .tuple_windows()
        .map(|((_, this), (_, next))| next.len() > this.len() && next.starts_with(this))
        .collect_vec();
    let count = is_extended.iter().filter(|&&extended| extended).count();
    // One such pair among many can be chance. Half of them cannot.
    if 2 * count < sequences.len() {
        return 0;
    }
    let mut is_extended = is_extended.into_iter();
    sequences.retain(|_| is_extended.next() != Some(true));
    count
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
        let observed = Observations::read(&Source::new("s.txt", text), &alphabet)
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
            ("1.0,2.0,2.0,3.0,4.0\n4.0 3.0 1.0", ""),
            ("sep=;\n1,0;2,0;2,0;3,0;4,0\n4;3;1;;", ""),
            ("1.2.2.3.4#first\n\t4\t3\t1", ""),
            ("C C# C# D E # a tune\nE D C", "C,C#,D,E"),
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
            ("1,2,#N/A,3", "", "a spreadsheet's error"),
            ("123\n#DIV/0!,2,3", "", "s.txt:2:1: `#DIV/0!`"),
            ("1,,2,3", "", "an empty cell"),
            (";2;2;3", "", "an empty cell"),
            ("1.5,2.5", "", "`1.5` is ambiguous"),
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
