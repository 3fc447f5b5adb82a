//! Drives the program in a scratch folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use playlab::{Estimate, Experiment, Overrides, Results};
use polars::prelude::*;
use tempfile::TempDir;

pub struct Lab {
    folder: TempDir,
    program: PathBuf,
}

pub struct Call {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Lab {
    /// A folder with `experiment` as `e.toml`.
    pub fn new(experiment: &str) -> Self {
        let lab = Self { folder: TempDir::new().unwrap(), program: program() };
        lab.write("e.toml", experiment);
        lab
    }

    /// The same, after running it.
    pub fn ran(experiment: &str) -> Self {
        let lab = Self::new(experiment);
        lab.ok("run e.toml");
        lab
    }

    /// Drives another program that has playlab's command line.
    pub fn of_program(self, program: &Path) -> Self {
        Self { program: program.into(), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(&self.program);
        command.current_dir(self.folder.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn call(&self, arguments: &str) -> Call {
        self.typed(arguments, "")
    }

    /// The same with `input` on standard input.
    pub fn typed(&self, arguments: &str, input: &str) -> Call {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(input)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Call { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Call {
        let call = self.call(arguments);
        assert_eq!(call.status, 0, "{}", call.stderr);
        call
    }

    /// A column of one of `e.toml`'s tables, as text.
    pub fn column(&self, table: &str, name: &str) -> Vec<String> {
        let file = File::open(self.path(&format!("outputs/e/{table}.parquet"))).unwrap();
        let frame = ParquetReader::new(file).finish().unwrap();
        let column = frame.column(name).unwrap();
        let text = |value: AnyValue| match value {
            AnyValue::Float64(number) => number.to_string(),
            _ => value.str_value().into_owned(),
        };
        (0..column.len()).map(|row| text(column.get(row).unwrap())).collect()
    }

    /// The same as numbers. A truth is 0 or 1, and a null is NaN.
    pub fn numbers(&self, table: &str, name: &str) -> Vec<f64> {
        let number = |text: &String| match text.as_str() {
            "null" => f64::NAN,
            "false" => 0.0,
            "true" => 1.0,
            digits => digits.parse().unwrap(),
        };
        self.column(table, name).iter().map(number).collect()
    }

    /// A cell's estimate in the summary.
    #[track_caller]
    pub fn value(&self, cell: usize, metric: &str) -> f64 {
        let (cells, metrics) = (self.numbers("summary", "cell"), self.column("summary", "metric"));
        let row = (0..cells.len()).find(|&row| cells[row] == cell as f64 && metrics[row] == metric);
        self.numbers("summary", "estimate")[row.unwrap()]
    }

    /// The report on `e.toml`.
    pub fn report(&self) -> String {
        self.read("outputs/e/summary.md")
    }

    /// Whether the terminal, the report and the headline all warn in these words.
    pub fn warns(&self, call: &Call, words: &str) -> bool {
        let manifest: serde_json::Value =
            serde_json::from_str(&self.read("outputs/e/manifest.json")).unwrap();
        let texts = [
            &call.stderr,
            &self.report().replace('\\', ""),
            manifest["headline"].as_str().unwrap(),
        ];
        texts.iter().all(|text| text.contains(words))
    }

    /// The bytes of every file below a folder.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(folder);
        let mut files = BTreeMap::new();
        let mut folders = vec![root.clone()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => {
                        files.insert(path.strip_prefix(&root).unwrap().to_owned(), bytes);
                    }
                    Err(_) => folders.push(path),
                }
            }
        }
        files
    }
}

pub fn parse(text: &str) -> Experiment {
    Experiment::parse(text, Path::new("e.toml"), &playlab::catalog(), &Overrides::default())
        .unwrap_or_else(|problem| panic!("{problem}"))
}

/// A metric in the first cell of an experiment that is run in memory.
#[track_caller]
pub fn estimate(text: &str, metric: &str) -> Estimate {
    Results::compute(&mut parse(text)).unwrap().estimate(0, metric).unwrap()
}

/// An experiment with this `line` gets status 2, its place and a cure, and nothing is written.
#[track_caller]
pub fn assert_refused(game: &str, line: &str, expected: &str) {
    let lab = Lab::new(&format!("game = '{game}'\n\n{line}\n"));
    let call = lab.call("run e.toml");
    let is_helpful = ["e.toml:3:", "help:", expected].iter().all(|part| call.stderr.contains(part));
    assert!(
        call.status == 2 && is_helpful && !lab.path("outputs").exists(),
        "{line}\n{}",
        call.stderr
    );
}

/// A release is tested as it is shipped, and another processor's program through an emulator.
fn program() -> PathBuf {
    std::env::var_os("PLAYLAB_UNDER_TEST")
        .map_or(env!("CARGO_BIN_EXE_playlab").into(), PathBuf::from)
}
