//! Reads `written_for`, and finds the texts that were written for other setups.
//!
//! A text is assumed to describe the file as it stands, unless `written_for` says otherwise. That
//! key holds a fingerprint of the setups, and then a fingerprint of each text written for them. A
//! rewritten text no longer matches its fingerprint, so it is shown again, while the unchanged
//! texts stay tied to the old setups.

use std::collections::BTreeMap;
use std::iter;

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::wording::has_words;
use crate::english::listed;
use crate::experiment::document::{Fields, Node};
use crate::experiment::grid::Cell;
use crate::experiment::model::Experiment;
use crate::experiment::presentation::Authorship;
use crate::input::Problem;

const KEY: &str = "written_for";
const SETUPS_DIGITS: usize = 8;
const TEXT_DIGITS: usize = 4;

/// A text in which an author can state a result.
struct Passage<'a> {
    noun: &'static str,
    node: &'a Node,
    text: &'a str,
}

impl Authorship {
    /// `as_written` gives the fingerprint of the file's setups without `--set`. If any text is left
    /// out, a warning says how to get it back.
    pub(super) fn read(
        top: &Fields<'_>,
        experiment: &Experiment,
        as_written: impl FnOnce() -> Option<String>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let (passages, is_set) = (passages(top), !experiment.overrides.set.is_empty());
        let tie = top.optional(KEY, Node::text)?;
        let headline = passages.iter().find(|passage| passage.noun == "headline");
        if passages.is_empty() || (tie.is_none() && headline.is_none() && !is_set) {
            return Ok(Self::default());
        }
        let setups = fingerprint(experiment);
        let mut marks = tie.unwrap_or_default().trim().split('-');
        let (tied_to, tied) = (marks.next(), marks.collect_vec());
        let is_tied = |passage: &Passage<'_>| tied.contains(&&*passage.mark());
        let is_changed =
            is_set && !passages.iter().all(is_tied) && as_written().as_ref() != Some(&setups);
        let is_stale = |passage: &&Passage<'_>| {
            if is_tied(passage) { tied_to != Some(&setups) } else { is_changed }
        };
        let stale = passages.iter().filter(is_stale).collect_vec();

        let line = tie_line(&setups, &passages);
        // A stale title is kept, and shown as the experiment that this one is a variation on.
        let lost = stale.iter().filter(|passage| passage.noun != "title").collect_vec();
        let nouns = listed(&lost.iter().map(|passage| passage.noun).unique().collect_vec(), "and");
        if let Some(first) = lost.first() {
            let message = format!(
                "the report leaves out wording that was written for other setups: the {nouns}"
            );
            let cure = format!(
                "rewrite it; or, if it holds for these setups too, put `{line}` at the top of the file"
            );
            warnings.push(first.node.key_place.problem(message).help(cure));
        }
        Ok(Self {
            stale: stale.iter().map(|passage| passage.text.to_owned()).collect(),
            left_out: (!lost.is_empty()).then_some(nouns),
            proposal: headline
                .filter(|headline| stale.is_empty() && !is_set && !is_tied(headline))
                .map(|_| line),
        })
    }
}

impl Passage<'_> {
    /// The text's fingerprint, which ignores line breaks.
    fn mark(&self) -> String {
        digest(self.text.split_whitespace().join(" "))[..TEXT_DIGITS].to_owned()
    }
}

/// The line of TOML that ties these texts to the setups with this fingerprint.
fn tie_line(setups: &str, passages: &[Passage<'_>]) -> String {
    let marks = iter::once(setups.to_owned()).chain(passages.iter().map(Passage::mark)).join("-");
    format!("{KEY} = \"{marks}\"")
}

/// The texts that have words of the author's own. Placeholders alone are always fresh.
fn passages<'a>(top: &Fields<'a>) -> Vec<Passage<'a>> {
    let entries = |node: &'a Node| node.entries().unwrap_or_default();
    let within = |list: &str, key: &'static str| {
        top.list(list).iter().flat_map(entries).filter(move |entry| entry.is_named(key))
    };
    let nodes = chain!(
        ["title", "headline", "description"]
            .into_iter()
            .filter_map(|key| Some((key, top.get(key)?))),
        within("tables", "caption").map(|node| ("captions", node)),
        within("figures", "title").map(|node| ("figures' titles", node)),
        top.get("macros").into_iter().flat_map(entries).map(|node| ("macros", node)),
    );
    let passages =
        nodes.filter_map(|(noun, node)| Some(Passage { noun, node, text: node.text().ok()? }));
    passages.filter(|passage| has_words(passage.text)).collect()
}

/// A fingerprint of what an experiment plays and measures. It ignores the trials, the seeds, the
/// order of the cells and the names of files. It also ignores parameters at their defaults, so that
/// a game can gain a parameter without making every text stale.
pub fn fingerprint(experiment: &Experiment) -> String {
    let mut files = experiment.files.hashes();
    files.remove(&*experiment.path.file_name().unwrap_or_default().to_string_lossy());
    let cells: Vec<String> = experiment.cells.par_iter().map(|cell| setup(cell, &files)).collect();
    let compared = experiment.cells.iter().zip(&cells).map(|(cell, setup)| {
        format!("{setup} {}", cell.baseline.map_or("", |baseline| &cells[baseline]))
    });
    let formulas = experiment.formulas.iter();
    let formulas = formulas.map(|(name, formula)| format!("{name}={}", formula.replace(' ', "")));
    let tuning = experiment.tune.iter().flat_map(|tune| {
        let aim = format!("{} {} {:?}", tune.metric, tune.maximise, tune.target);
        tune.ranges
            .iter()
            .map(move |range| format!("{aim} {} {} {}", range.path, range.from, range.to))
    });
    let band = experiment.presentation.band.iter();
    let band = band.map(|band| format!("{} {} {}", band.metric, band.from, band.to));
    let test = experiment.sprt.map(|sprt| format!("{} {}", sprt.elo0, sprt.elo1));
    let parts = chain!(compared, files.values().cloned(), formulas, tuning, band, test);
    digest(parts.sorted().dedup().join("\n"))[..SETUPS_DIGITS].to_owned()
}

/// One cell's fingerprint. A file counts by its contents: `files` maps each name to a hash.
fn setup(cell: &Cell, files: &BTreeMap<String, String>) -> String {
    let by_contents = |text: &str| files.get(text).map_or(text, String::as_str).to_owned();
    let changes =
        cell.listing.parameters.iter().zip(&cell.values).filter_map(|(parameter, value)| {
            let value = value.as_ref().filter(|_| cell.field(parameter).default != *value)?;
            Some(format!("{}={}", parameter.path, by_contents(&value.to_string())))
        });
    let label = cell.label.as_deref().unwrap_or_default();
    let names = [by_contents(cell.game()), cell.method.name().to_owned(), label.to_owned()];
    digest(chain(names, changes.sorted()).join("\n"))
}

fn digest(text: String) -> String {
    blake3::hash(text.as_bytes()).to_string()
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::{env, fs};

    use super::*;
    use crate::experiment::Overrides;
    use crate::experiment::document::TOP_KEYS;
    use crate::input::Source;

    /// With `RETIE=1` this test rewrites `written_for` in the files. First check that their words
    /// are still true.
    #[test]
    fn every_shipped_file_ties_its_wording_to_its_setups() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let files = ["experiments", "experiments/long"]
            .into_iter()
            .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension() == Some("toml".as_ref()))
            .collect_vec();
        let mut overrides = Overrides::default();
        overrides.programs.are_skipped = true;
        let mut untied = Vec::new();
        for path in &files {
            let experiment = Experiment::load(path, &crate::catalog(), &overrides).unwrap();
            let source = Source::read(path).unwrap();
            let document = Node::parse(&source).unwrap();
            let passages = passages(&document.fields(&TOP_KEYS).unwrap());
            let line = tie_line(&fingerprint(&experiment), &passages);
            if passages.is_empty() || source.text().lines().contains(&&*line) {
                continue;
            }
            if env::var_os("RETIE").is_none() {
                untied.push(format!("{}: {line}", path.display()));
                continue;
            }
            let mut lines = source.text().lines().filter(|old| !old.starts_with(KEY)).collect_vec();
            let title = lines.iter().position(|line| line.starts_with("title")).unwrap();
            lines.insert(title + 1, &line);
            fs::write(path, lines.join("\n") + "\n").unwrap();
        }
        assert!(!files.is_empty() && untied.is_empty(), "{}", untied.join("\n"));
    }
}
