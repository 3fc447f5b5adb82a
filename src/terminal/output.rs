//! Results go to standard output, and everything else to standard error.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::{fmt, fs};

use anyhow::Context;
use itertools::Itertools;
use strum::VariantArray;

use super::progress::Notes;
use crate::analysis::Results;
use crate::canvas::Canvas;
use crate::experiment::Format;
use crate::input::Problem;
use crate::report::{self, Page};
use crate::store;

pub fn complain(error: &anyhow::Error) {
    match error.downcast_ref::<Problem>() {
        Some(problem) => show(problem),
        None => say(&format!("error: {error:#}")),
    }
}

/// Every value, or else the last problem, after the others have been shown.
pub fn all_or_problems<T>(
    found: impl IntoIterator<Item = Result<T, Problem>>,
) -> Result<Vec<T>, Problem> {
    let (values, mut problems): (Vec<T>, Vec<Problem>) = found.into_iter().partition_result();
    let Some(last) = problems.pop() else { return Ok(values) };
    problems.iter().for_each(show);
    Err(last)
}

pub fn show(problem: &Problem) {
    say(&problem.render(io::stderr().is_terminal() && allows_colour(std::env::var_os("NO_COLOR"))));
}

/// As no-color.org has it, only a value that is not empty turns colour off.
fn allows_colour(no_color: Option<OsString>) -> bool {
    no_color.is_none_or(|value| value.is_empty())
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Nobody reads standard output any more, as when `head` has seen enough. That ends the command,
/// and is no failure.
#[derive(Debug)]
pub struct PipeClosed;

impl fmt::Display for PipeClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

/// Writes a line to standard output.
pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(anyhow::anyhow!(PipeClosed)),
        written => Ok(written?),
    }
}

/// Gives the answer and says where the report is, after its main table if a person is watching.
pub fn announce(results: &Results<'_>, out: &Path) -> anyhow::Result<()> {
    if io::stdout().is_terminal() {
        Page::brief(results)
            .tables()
            .try_for_each(|(_, table)| print(&format!("{}\n", table.plain())))?;
    }
    // A reader who has left must not stop the experiments that follow.
    let _ = print(&report::answer(results).replace(char::is_control, " "));
    for warning in report::warnings(results) {
        say(&format!("warning: {}", warning.replace(char::is_control, " ")));
    }
    let report = out.join(results.experiment.name()).join("summary.md");
    let here = std::env::current_dir().unwrap_or_default();
    say(&format!("wrote {}", report.strip_prefix(here).unwrap_or(&report).display()));
    Ok(())
}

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

#[cfg(test)]
mod tests {

    #[test]
    fn an_empty_no_color_leaves_colour_on() {
        assert_eq!(
            [None, Some("".into()), Some("1".into())].map(super::allows_colour),
            [true, true, false]
        );
    }
}
