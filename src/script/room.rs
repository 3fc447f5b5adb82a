//! Room for the lists that a script fills.
//!
//! Most turns list their options with `local options = {}` and `table.insert`. Luau grows such a
//! table at its first, second, third and fifth items, which can be a quarter of a game's time.

use std::collections::HashSet;

use itertools::Itertools;
use mlua::chunk::Compiler;

/// Between braces, this makes an empty table with room for eight items.
const ROOM: &str = "nil,nil,nil,nil,nil,nil,nil,nil";

/// The same script, line for line, with room in each local list that it adds to. `None` if a line
/// was not what it seemed, such as one within a long string.
pub fn for_lists(script: &str) -> Option<String> {
    let lists: HashSet<&str> = filled_lists(script).collect();
    let roomy = script.split('\n').map(|line| with_room(line, &lists)).join("\n");
    // Unoptimised bytecode keeps every string as it was written.
    let bytecode = Compiler::new().set_optimization_level(0).compile(&roomy).ok()?;
    (!String::from_utf8_lossy(&bytecode).contains(ROOM)).then_some(roomy)
}

/// The names that are written as in `table.insert(name` or `name[#name + 1]`.
fn filled_lists(script: &str) -> impl Iterator<Item = &str> {
    let after = |opening| script.split(opening).skip(1).map(str::trim_start);
    after("table.insert(")
        .chain(after("[#"))
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

fn with_room(line: &str, lists: &HashSet<&str>) -> String {
    let code = line.split("--").next().unwrap_or(line);
    let Some((left, values)) = code.split_once('=') else { return line.to_owned() };
    let Some(names) = left.trim_start().strip_prefix("local ") else { return line.to_owned() };
    // An earlier value may have commas of its own, so they are matched from the last.
    let mut values = values.split(',').map(str::to_owned).collect_vec();
    for (name, value) in names.rsplit(',').zip(values.iter_mut().rev()) {
        if lists.contains(name.trim()) && value.trim() == "{}" {
            *value = value.replace("{}", &format!("{{{ROOM}}}"));
        }
    }
    format!("{left}={}{}", values.join(","), &line[code.len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILL: &str = "table.insert(list, 1) more[#more + 1] = 2";

    fn roomy(line: &str) -> Option<String> {
        let script = for_lists(&format!("{line}\n{FILL}"))?;
        Some(script.strip_suffix(FILL)?.trim_end().replace(ROOM, "room"))
    }

    #[test]
    fn only_a_list_that_is_filled_gets_room() {
        for (line, expected) in [
            ("local list = {} -- or, {}", "local list = {room} -- or, {}"),
            ("\tlocal set, more, n = {}, {}, 0", "\tlocal set, more, n = {}, {room}, 0"),
            ("local n, list = math.min(1, 2), {}", "local n, list = math.min(1, 2), {room}"),
            ("local list = { 1 }", "local list = { 1 }"),
            ("local list = '{}'", "local list = '{}'"),
            ("type list = {}", "type list = {}"),
        ] {
            assert_eq!(roomy(line).as_deref(), Some(expected));
        }
    }

    #[test]
    fn no_text_is_ever_changed() {
        assert_eq!(roomy("local n = #[[\nlocal list = {}\n]]"), None);
        assert_eq!(roomy("local list, n = 1, 'a, {}, b'"), None);
    }
}
