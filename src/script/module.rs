//! Resolves the path that `require` is given.

use super::program::Program;
use crate::input::Problem;

pub const EXTENSIONS: [&str; 2] = ["luau", "lua"];

/// The module that `path` names in the file numbered `from`.
pub fn resolve(program: &Program, from: usize, path: &str) -> Result<String, Problem> {
    let refuse = |fault: &str, cure: String| {
        Err(Problem::new(format!("`require` is given {path:?}, which {fault}")).help(cure))
    };
    if !path.starts_with("./") && !path.starts_with("../") || path.contains(['\\', ':', '\0']) {
        let cure =
            "start with `./`, and put `/` after a folder, as in require(\"./rules/scoring\")";
        return refuse("is no path from this file's folder", cure.to_owned());
    }
    if let Some((stem, _)) = path.rsplit_once('.').filter(|(_, end)| EXTENSIONS.contains(end)) {
        return refuse("has an ending", format!("leave it out: require({stem:?})"));
    }
    let mut parts = Vec::from_iter(program.files[from].module.split('/'));
    parts.pop();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_some() => {}
            ".." => return Err(outside(path)),
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

pub fn outside(path: &str) -> Problem {
    Problem::new(format!("`require` cannot reach {path:?}, which is outside the script's folder"))
        .help("put the file itself in or below the script's folder")
}
