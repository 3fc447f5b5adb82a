//! `manifest.json`: what was run, from which inputs, and what it wrote.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

use super::sections::claims::{self, ClaimRow};
use super::sections::headline;
use crate::analysis::Results;
use crate::experiment::{Breakdown, Cell, Claim, Experiment, Overrides, Precision, Tune};
use crate::game::Value;
use crate::stats::Sprt;

pub const MANIFEST: &str = "manifest.json";
/// The version of the output folder's format.
const FORMAT_VERSION: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Begins a manifest's last key, whose value is the hash of all the text before the key.
const CHECKSUM: &str = ",\n  \"checksum\": ";

/// The part of a manifest that playlab reads back.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    /// The version of the program.
    pub playlab: String,
    pub title: String,
    pub headline: String,
    /// The heading under which the index lists the experiment.
    pub study: String,
    /// Each claim as a row of the replication table.
    pub replication: Vec<ClaimRow>,
    pub overrides: Overrides,
    /// The BLAKE3 hash of each text that was read, by the name that the experiment gave it.
    pub inputs: BTreeMap<String, String>,
    /// The BLAKE3 hash of each other file that playlab wrote in the folder.
    pub results: BTreeMap<String, String>,
}

impl Manifest {
    pub(super) fn new(
        results: &Results<'_>,
        answer: &str,
        hashes: BTreeMap<String, String>,
    ) -> Self {
        let experiment = results.experiment;
        let study = experiment.presentation.study.clone().filter(|study| !study.is_empty());
        Self {
            format_version: FORMAT_VERSION,
            playlab: VERSION.to_owned(),
            title: experiment.title(),
            headline: headline(results, answer),
            study: study.unwrap_or_else(|| {
                let games = experiment.cells.iter().map(Cell::game).unique();
                games
                    .map(|game| Path::new(game).file_stem().unwrap_or_default().to_string_lossy())
                    .join(", ")
            }),
            replication: claims::rows(results),
            overrides: experiment.overrides.clone(),
            inputs: experiment.files.hashes(),
            results: hashes,
        }
    }

    /// Whether the checksum in a manifest's `text` is right, or `None` if there is no checksum.
    pub fn checksum_holds(text: &str) -> Option<bool> {
        text.rsplit_once(CHECKSUM).map(|(body, _)| text == with_checksum(body))
    }

    pub(super) fn write(
        &self,
        experiment: &Experiment,
        file: &mut dyn Write,
    ) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            manifest: &'a Manifest,
            experiment: Resolved<'a>,
        }
        let whole = Whole { manifest: self, experiment: Resolved::new(experiment) };
        let text = serde_json::to_string_pretty(&whole)?;
        Ok(file.write_all(with_checksum(text.strip_suffix("\n}").unwrap_or(&text)).as_bytes())?)
    }
}

/// Ends the unfinished JSON object `body` with its checksum.
fn with_checksum(body: &str) -> String {
    format!("{body}{CHECKSUM}\"{}\"\n}}\n", blake3::hash(body.as_bytes()))
}

/// An experiment with every default filled in.
#[derive(Serialize)]
struct Resolved<'a> {
    seeds: &'a [u64],
    keep_trials: bool,
    r#where: Option<&'a str>,
    metrics: IndexMap<&'a str, &'a str>,
    precision: Option<&'a Precision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Sprt>,
    tune: Option<&'a Tune>,
    breakdowns: &'a [Breakdown],
    claims: &'a [Claim],
    cell_count: usize,
    cells: IndexMap<&'a str, PerCell<'a>>,
}

impl<'a> Resolved<'a> {
    fn new(experiment: &'a Experiment) -> Self {
        let cells = &experiment.cells[..];
        let fixed: [(&str, CellField); 5] = [
            ("label", |cell| cell.label.clone().map(Value::Text)),
            ("game", |cell| Some(Value::Text(cell.game().into()))),
            ("method", |cell| Some(Value::Text(cell.method.name().into()))),
            ("trials", |cell| cell.is_sampled().then_some(Value::Whole(cell.trials as i64))),
            ("baseline_cell", |cell| cell.baseline.map(|baseline| Value::Whole(baseline as i64))),
        ];
        let fixed = fixed.map(|(name, value)| (name, PerCell { cells, value: Box::new(value) }));
        let paths = experiment.schema.parameters.iter().map(|parameter| &*parameter.path);
        let parameters = paths.map(|path| {
            (path, PerCell { cells, value: Box::new(move |cell| cell.value(path).cloned()) })
        });
        Self {
            seeds: &experiment.seeds,
            keep_trials: experiment.keep_trials,
            r#where: experiment.filter.as_ref().map(|filter| &*filter.text),
            metrics: experiment
                .formulas
                .iter()
                .map(|(name, formula)| (&**name, &**formula))
                .collect(),
            precision: experiment.precision.as_ref(),
            sprt: experiment.sprt,
            tune: experiment.tune.as_ref(),
            breakdowns: &experiment.breakdowns,
            claims: &experiment.claims,
            cell_count: cells.len(),
            cells: fixed.into_iter().chain(parameters).collect(),
        }
    }
}

type CellField = fn(&Cell) -> Option<Value>;
type Getter<'a> = Box<dyn Fn(&Cell) -> Option<Value> + 'a>;

/// One value where all cells agree, and otherwise a list with a value for each.
struct PerCell<'a> {
    cells: &'a [Cell],
    value: Getter<'a>,
}

impl Serialize for PerCell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = || self.cells.iter().map(&self.value);
        match values().all_equal_value() {
            Ok(value) => value.serialize(serializer),
            Err(_) => serializer.collect_seq(values()),
        }
    }
}

/// A file's BLAKE3 hash, as the manifest spells it.
pub fn hash_file(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

/// Writes files into a folder, and keeps their hashes for the manifest.
pub struct OutputFiles<'a> {
    folder: &'a Path,
    /// By name, the hash of each file written so far.
    pub hashes: BTreeMap<String, String>,
}

impl<'a> OutputFiles<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, hashes: BTreeMap::new() }
    }

    pub fn create(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            let mut file = BufWriter::new(File::create(&path)?);
            fill(&mut file)?;
            file.flush()?;
            anyhow::Ok(hash_file(&path)?)
        };
        let hash = write().with_context(|| format!("cannot write {name}"))?;
        self.hashes.insert(name.to_owned(), hash);
        Ok(())
    }

    pub fn text(&mut self, name: &str, text: &str) -> anyhow::Result<()> {
        self.create(name, |file| Ok(file.write_all(text.as_bytes())?))
    }
}
