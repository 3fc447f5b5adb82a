//! `playlab infer`

use std::path::PathBuf;

use itertools::Itertools;

use crate::builtin::memory::{Alphabet, Assessment, MAX_SYMBOLS, Observations, weigh};
use crate::english::counted;
use crate::input::Source;
use crate::report::TextTable;
use crate::terminal::output::print;

/// The posterior at which one generator is named.
const SURE: f64 = 0.95;

/// Weigh which generator made a memory game's sequences
#[derive(clap::Args)]
pub struct Infer {
    /// A file with a sequence on each line, in digits, letters or words
    file: PathBuf,
    /// The size of the alphabet
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u16).range(2..=MAX_SYMBOLS))]
    symbols: u16,
    /// Every symbol by name, with commas between
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "symbols")]
    alphabet: Option<Vec<String>>,
    /// The longest run that limit_run allows
    #[arg(long, value_name = "N", default_value = "2", value_parser = clap::value_parser!(u32).range(1..))]
    max_run: u32,
}

impl Infer {
    pub fn run(&self) -> anyhow::Result<()> {
        let alphabet =
            self.alphabet.clone().map_or(Alphabet::Size(self.symbols.into()), Alphabet::Names);
        let observed = Observations::read(&Source::read(&self.file)?, &alphabet)?;
        let assessments = weigh(&observed, self.max_run as usize);
        print(
            &[as_read(&observed), table(&assessments).plain(), conclusion(&assessments)]
                .join("\n\n"),
        )
    }
}

/// How the file was understood, so that a misreading shows.
fn as_read(observed: &Observations) -> String {
    let count = counted(observed.sequences.len() as u64, "sequence");
    let lengths = observed.sequences.iter().map(|(_, sequence)| sequence.len());
    let (shortest, longest) = lengths.minmax().into_option().unwrap_or_default();
    let lengths = [shortest, longest].iter().dedup().join(" to ");
    let names =
        observed.names.iter().map(|name| name.replace(char::is_control, "?")).sorted().join(" ");
    let mut text = format!(
        "{count} of length {lengths}, from an alphabet of {}. Seen: {names}",
        observed.symbols
    );
    if observed.names.len() < observed.symbols {
        text += "\nSome symbols never come. If the alphabet is smaller, say so with --symbols.";
    }
    if observed.extended > 0 {
        text += &format!(
            "\nThe sequences grow from line to line, so only the last of each series counts; {} left out.",
            counted(observed.extended as u64, "line")
        );
    }
    text
}

fn table(assessments: &[Assessment]) -> TextTable {
    let mut table = TextTable::new(["generator", "likelihood", "posterior", "ruled out by"]);
    for Assessment { generator, log10_likelihood: log, posterior, ruled_out } in assessments {
        table.push(match ruled_out {
            Some((line, why)) => {
                [*generator, "0", "0", &format!("line {line}: {why}")].map(str::to_owned)
            }
            None => [(*generator).to_owned(), scientific(*log), percent(*posterior), String::new()],
        });
    }
    table.without_blank_columns()
}

/// A number given by its logarithm, because it may be too small for a float.
fn scientific(log10: f64) -> String {
    // The margin keeps 9.996 from showing as 10.00.
    let exponent = (log10 + 0.0003).floor();
    format!("{:.2}e{exponent}", libm::exp10(log10 - exponent))
}

fn percent(share: f64) -> String {
    match share {
        ..0.0005 => "< 0.1%".to_owned(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

fn conclusion(assessments: &[Assessment]) -> String {
    let (mut named, mut covered) = (Vec::new(), 0.0);
    for candidate in assessments.iter().sorted_by(|a, b| b.posterior.total_cmp(&a.posterior)) {
        if covered < SURE {
            named.push(candidate.generator);
            covered += candidate.posterior;
        }
    }
    let verdict = match &named[..] {
        [others @ .., last] if !others.is_empty() => format!(
            "The data cannot tell {} and {last} apart. More or longer sequences may.",
            others.join(", ")
        ),
        _ => format!("The data point to {}.", named.concat()),
    };
    verdict + "\nThe posteriors start from equal odds, and assume that it is one of these four."
}
