//! Drives the program in a scratch folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use playlab::{Experiment, Overrides};
use polars::prelude::*;
use tempfile::TempDir;

pub struct Lab(TempDir);

pub struct Call {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Lab {
    /// A folder with `experiment` as `e.toml`.
    pub fn new(experiment: &str) -> Self {
        let lab = Self(TempDir::new().unwrap());
        lab.write("e.toml", experiment);
        lab
    }

    /// The same, after running it.
    pub fn ran(experiment: &str) -> Self {
        let lab = Self::new(experiment);
        lab.ok("run e.toml");
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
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
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_playlab"));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn call(&self, arguments: &str) -> Call {
        let output = assert_cmd::Command::from_std(self.command(arguments)).output().unwrap();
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
        let frame = ParquetReader::new(
            File::open(self.path(&format!("outputs/e/{table}.parquet"))).unwrap(),
        )
        .finish()
        .unwrap();
        let column = frame.column(name).unwrap();
        let text = |value: AnyValue| match value {
            AnyValue::Float64(number) => number.to_string(),
            _ => value.str_value().into_owned(),
        };
        (0..column.len()).map(|row| text(column.get(row).unwrap())).collect()
    }

    pub fn numbers(&self, table: &str, name: &str) -> Vec<f64> {
        let number = |text: &String| {
            text.parse().unwrap_or(if text == "null" {
                f64::NAN
            } else {
                f64::from(text == "true")
            })
        };
        self.column(table, name).iter().map(number).collect()
    }

    /// The bytes of every file below a folder.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (root, mut files) = (self.path(folder), BTreeMap::new());
        let mut folders = vec![root.clone()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => {
                        drop(files.insert(path.strip_prefix(&root).unwrap().to_owned(), bytes))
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
