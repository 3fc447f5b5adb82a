//! Outside programs. Only the command line can say what runs; an experiment file gives just a name.

use std::path::Path;

use crate::input::Problem;

/// The engines that experiments may name.
#[derive(Clone, Debug, Default)]
pub struct Engines {
    /// Each written `NAME=COMMAND`.
    commands: Vec<String>,
    /// Whether players go without their engines, for a run that skips their games.
    absent: bool,
}

impl Engines {
    /// Each is written `NAME=COMMAND`.
    pub fn new(commands: Vec<String>) -> Self {
        Self { commands, absent: false }
    }

    pub fn add(&mut self, name: &str, command: &str) {
        self.commands.push(format!("{name}={command}"));
    }

    pub fn absent() -> Self {
        Self { commands: Vec::new(), absent: true }
    }

    /// The names, without the commands, which are one machine's business.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter_map(|entry| Some(entry.split_once('=')?.0))
    }

    /// The words of the last command given for `name`, unless engines are left out.
    pub fn command(&self, name: &str) -> Result<Option<Vec<String>>, Problem> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            let problem = Problem::new(
                "`engine` must be a plain name: an experiment file never starts a program",
            );
            return Err(
                problem.help("write `engine = \"mine\"`, and run with `--engine 'mine=COMMAND'`")
            );
        }
        if self.absent {
            return Ok(None);
        }
        let command = self
            .commands
            .iter()
            .rev()
            .filter_map(|entry| entry.split_once('='))
            .find(|(known, _)| known.trim().eq_ignore_ascii_case(name));
        let (_, command) = command.ok_or_else(|| {
            Problem::new(format!("nothing says what the `engine` `{name}` runs"))
                .help(format!("add `--engine '{name}=COMMAND'` to the command line"))
        })?;
        let words = shlex::split(command)
            .filter(|words| words.first().is_some_and(|program| exists(program)));
        words.map(Some).ok_or_else(|| {
            Problem::new(format!("`--engine {name}` names no program that is here: `{command}`"))
                .help("give the program's full path, and close any quotes")
        })
    }
}

fn exists(program: &str) -> bool {
    let is_there = |path: &Path| {
        path.is_file() || path.with_extension(std::env::consts::EXE_EXTENSION).is_file()
    };
    if program.contains(std::path::is_separator) {
        return is_there(Path::new(program));
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| is_there(&folder.join(program)))
}
