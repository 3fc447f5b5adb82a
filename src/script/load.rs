//! Finds a script's files. A path may be computed, so the script is run until it asks for a file that the
//! program lacks, and then again with that file.

use std::path::Path;
use std::sync::Arc;

use super::machine::{Machine, Unloaded};
use super::module::{self, EXTENSIONS};
use super::program::Program;
use crate::game::GameFile;
use crate::input::{Problem, Source, beside};

const MAX_FILES: usize = 200;

/// A machine that has run the whole program, and so holds the table that the script returns.
pub fn load(script: &GameFile<'_>) -> Result<Machine, Problem> {
    let name = Path::new(script.name).file_stem().unwrap_or_default().to_string_lossy();
    let mut program = Arc::new(Program::default().with(&name, &script.source)?);
    loop {
        let Unloaded { problem, missing } = match Machine::declaring(&program) {
            Ok(machine) => return Ok(machine),
            Err(unloaded) => unloaded,
        };
        let Some((module, place)) = missing.zip(problem.place()) else { return Err(problem) };
        if program.files.len() == MAX_FILES {
            let problem = place.problem(format!("a script can be in at most {MAX_FILES} files"));
            return Err(problem.help("join some of them, or move cards to a card list"));
        }
        let source = read(script, &module).map_err(|problem| problem.at(place))?;
        program = Arc::new(Program::clone(&program).with(&module, &source)?);
    }
}

fn read(
    GameFile { name: script, files, .. }: &GameFile<'_>,
    module: &str,
) -> Result<Arc<Source>, Problem> {
    let names = EXTENSIONS.map(|ending| beside(script, &format!("{module}.{ending}")));
    let found = names.iter().find_map(|name| {
        files.watch.add(&files.path(name));
        Some((name, files.path(name).canonicalize().ok()?))
    });
    let Some((name, real_path)) = found else {
        let problem =
            Problem::new(format!("there is no file `{}`", files.path(&names[0]).display()));
        return Err(
            problem.help("a path in `require` starts from the folder of the file that has it")
        );
    };
    // A link may lead anywhere.
    let folder = files.path(&beside(script, ".")).canonicalize();
    if !folder.is_ok_and(|folder| real_path.starts_with(folder)) {
        return Err(module::outside(name));
    }
    files.read(name, Source::read)
}
