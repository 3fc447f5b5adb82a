//! The file that `--picture` names.

use std::fs;
use std::path::Path;

use anyhow::Context;
use strum::VariantArray;

use super::progress::Notes;
use crate::canvas::Canvas;
use crate::experiment::Format;
use crate::input::Problem;
use crate::{report, store};

/// A file to draw in, whose extension names its format.
pub struct PictureFile<'a> {
    path: &'a Path,
    format: Format,
}

impl<'a> PictureFile<'a> {
    pub fn new(path: &'a Path) -> Result<Self, Problem> {
        let extension = path.extension().unwrap_or_default();
        let mut formats = Format::VARIANTS.iter().copied();
        match formats.find(|format| extension.eq_ignore_ascii_case(<&str>::from(format))) {
            Some(format) => Ok(Self { path, format }),
            None => Err(Problem::new(format!("`{}` has no picture format", path.display()))
                .help("end its name with .svg, .png or .pdf")),
        }
    }

    /// A different file of that name is kept beside it.
    pub fn write(&self, canvas: &Canvas) -> anyhow::Result<()> {
        let bytes = report::export(canvas, self.format)?;
        let write = || {
            if self.path.is_file() && !fs::read(self.path).is_ok_and(|old| old == bytes) {
                store::keep_beside(self.path, "was there already", &Notes)?;
            }
            fs::write(self.path, &bytes)
        };
        write().with_context(|| format!("cannot write `{}`", self.path.display()))
    }
}
