//! Results go to standard output, and everything else to standard error.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{fmt, fs, slice};

use anyhow::{Context, anyhow};
use itertools::Itertools;
use strum::VariantArray;

use crate::analysis::Results;
use crate::canvas::Canvas;
use crate::experiment::Format;
use crate::input::Problem;
use crate::report::{self, Page};
use crate::run::Progress;
use crate::store;

pub fn complain(error: &anyhow::Error) {
    match error.downcast_ref::<Problem>() {
        Some(problem) => problem.all().for_each(show),
        None => say(&format!("error: {error:#}")),
    }
}

/// An error as JSON, for other programs: each problem, with its place if it has one.
pub fn errors_as_json(error: &anyhow::Error) -> serde_json::Value {
    let of_one = |error: &anyhow::Error| {
        let other = Problem::new(format!("{error:#}"));
        error.downcast_ref().unwrap_or(&other).all().map(Problem::json).collect_vec()
    };
    let errors =
        error.downcast_ref().map_or(slice::from_ref(error), |Failures { errors, .. }| errors);
    serde_json::json!({ "errors": errors.iter().flat_map(of_one).collect_vec() })
}

/// The errors of several experiments, each of which has been shown.
#[derive(Debug)]
pub struct Failures {
    pub summary: String,
    pub errors: Vec<anyhow::Error>,
}

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

impl std::error::Error for Failures {}

/// Turns a panic into an error, so that a fault in one game does not cost the other experiments
/// their results.
pub fn catch_panic<T>(name: &str, run: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(run))
        .unwrap_or_else(|_| Err(anyhow!("{name} stopped on a fault in the program")))
}

/// Every value, or else every problem.
pub fn all_or_problems<T>(
    found: impl IntoIterator<Item = Result<T, Problem>>,
) -> Result<Vec<T>, Problem> {
    let (values, mut problems): (Vec<T>, Vec<Problem>) = found.into_iter().partition_result();
    let Some(last) = problems.pop() else { return Ok(values) };
    Err(last.after(problems))
}

pub fn show(problem: &Problem) {
    let colour = io::stderr().is_terminal() && allows_colour(std::env::var_os("NO_COLOR"));
    // A problem has replaced the control characters in the text that it quotes, so the only escapes
    // left are its colours.
    let _ = writeln!(io::stderr(), "{}", problem.render(colour));
}

/// As no-color.org has it, only a value that is not empty turns colour off.
fn allows_colour(no_color: Option<OsString>) -> bool {
    no_color.is_none_or(|value| value.is_empty())
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", Printable(message));
}

/// Passes on notes, and shows no bar.
pub struct NotesOnly;

impl Progress for NotesOnly {
    fn note(&self, message: &str) {
        say(message);
    }
}

/// Text that cannot command a terminal. Control characters other than line breaks and tabs are
/// written like `\u001b`, which within a string of JSON or TOML still means the same character.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_command = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
        for piece in self.0.split_inclusive(is_command) {
            f.write_str(piece.trim_end_matches(is_command))?;
            if let Some(command) = piece.chars().next_back().filter(|&c| is_command(c)) {
                write!(f, "\\u{:04x}", u32::from(command))?;
            }
        }
        Ok(())
    }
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
    match writeln!(io::stdout(), "{}", Printable(text)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(anyhow!(PipeClosed)),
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
    // A closed pipe must not stop the experiments that follow.
    let _ = print(&report::answer(results).replace(char::is_control, " "));
    say_where(results, out);
    Ok(())
}

/// Prints the run's warnings, and where its report is.
pub fn say_where(results: &Results<'_>, out: &Path) {
    for warning in report::warnings(results) {
        say(&format!("warning: {}", warning.replace(char::is_control, " ")));
    }
    let report = out.join(results.experiment.name()).join(report::PAGE_FILE);
    let here = std::env::current_dir().unwrap_or_default();
    say(&format!(
        "wrote {}, and summary.md beside it",
        report.strip_prefix(here).unwrap_or(&report).display()
    ));
}

/// Opens a page in the user's browser. A failure is only noted, since the results are whole.
pub fn open_page(page: &Path) {
    if let Err(error) =
        std::path::absolute(page).map_err(opener::OpenError::Io).and_then(opener::open_browser)
    {
        say(&format!(
            "note: no browser opened {}: {:#}; open it yourself, or name one in BROWSER",
            page.display(),
            anyhow!(error)
        ));
    }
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

    pub fn write(&self, canvas: &Canvas) -> anyhow::Result<()> {
        write_file(self.path, &report::export(canvas, self.format)?)
    }
}

/// Writes a file. If a different file has that name already, it is kept under another name.
pub fn write_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || {
        if path.is_file() && !fs::read(path).is_ok_and(|old| old == bytes) {
            store::keep_beside(path, "was there already", &NotesOnly)?;
        }
        fs::write(path, bytes)
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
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
