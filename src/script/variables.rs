//! Finds the variables that a script may assign to. Luau's API does not say, so the source is
//! scanned.

use rustc_hash::FxHashSet;

const OPERATORS: [char; 7] = ['+', '-', '*', '/', '%', '^', '.'];

/// A superset of the names that are assigned to after their declaration. The prelude checks these
/// variables after each turn, so an extra name costs only time.
#[derive(Clone, Default)]
pub struct Assigned(FxHashSet<Box<[u8]>>);

impl Assigned {
    pub fn add(&mut self, script: &str) {
        let words = script.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let assigned = words.filter(|word| !word.is_empty()).filter(|word| {
            let start = word.as_ptr().addr() - script.as_ptr().addr();
            may_be_target(&script[..start], &script[start + word.len()..])
        });
        self.0.extend(assigned.map(|word| word.as_bytes().into()));
    }

    /// The upvalues of C functions have no names and may change, as the position of `string.gmatch`
    /// does.
    pub fn has(&self, name: &[u8]) -> bool {
        name.is_empty() || self.0.contains(name)
    }
}

/// Whether the word between these two texts could be the target of an assignment.
fn may_be_target(before: &str, after: &str) -> bool {
    let follows = |text: &str, keyword| {
        let rest = text.trim_end_matches([' ', '\t']).strip_suffix(keyword);
        rest.is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
    };
    if follows(before, "local") || before.ends_with('.') {
        return false;
    }
    let after = after.trim_start();
    if let Some(before) = before.trim_end().strip_suffix("function") {
        return !follows(before, "local") && !after.starts_with(['.', ':']);
    }
    let operator = after.trim_start_matches(OPERATORS);
    (operator.starts_with('=') && !operator.starts_with("=="))
        || after.starts_with("--")
        || (after.starts_with(',') && may_reach_equals(after))
}

/// Whether a comma-separated list may end in `=`, and not in the bracket of a call or a table.
fn may_reach_equals(list: &str) -> bool {
    let mut depth = 0;
    for mark in list.chars().take(1000) {
        match mark {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => return false,
            ')' | ']' | '}' => depth -= 1,
            // A string or a comment may hold any bracket.
            '=' | '"' | '\'' | '`' | '-' => return true,
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_assigned(script: &str) -> bool {
        let mut assigned = Assigned::default();
        assigned.add(script);
        assigned.has(b"x")
    }

    #[test]
    fn every_form_of_assignment_is_found() {
        for script in [
            "x = 1",
            "x\n\t..= 'a'",
            "x //= 2",
            "print('--') x += 1",
            "x, t[f(')')] = 1, 2",
            "t.y, x = 1, 2",
            "x --[[ why ]] = 1",
            "-- a local\nx = 1",
            "y = nonlocal x = 1",
            "function x() end",
        ] {
            assert!(is_assigned(script), "{script}");
        }
    }

    #[test]
    fn a_variable_that_is_only_read_is_not_watched() {
        for script in [
            "local x = 1 return x == 2 or x <= 3",
            "local function x() end t.x = f(x, y[1])",
            "function x.turn() end x.y = 1 x[2] = 3",
        ] {
            assert!(!is_assigned(script), "{script}");
        }
    }
}
