//! Results go to standard output, and everything else to standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use itertools::Itertools;

use crate::analysis::Results;
use crate::input::Problem;
use crate::report::Page;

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
    say(&problem.render(io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()));
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a line to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Says where the report is, after its main table if a person is watching.
pub fn announce(results: &Results<'_>, out: &Path) -> anyhow::Result<()> {
    if io::stdout().is_terminal() {
        Page::brief(results)
            .tables()
            .try_for_each(|(_, table)| print(&format!("{}\n", table.plain())))?;
    }
    say(&format!("wrote {}", out.join(results.experiment.name()).join("summary.md").display()));
    Ok(())
}
