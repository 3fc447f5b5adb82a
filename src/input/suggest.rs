//! The nearest valid name.

/// How many names a hint lists before it stops.
const MAX_LISTED: usize = 24;
/// Comparing takes quadratic time, and no name is this long.
const MAX_COMPARED: usize = 200;
/// How alike a name must be, from 0 to 1, to be worth suggesting.
const MIN_LIKENESS: f64 = 0.55;

/// The name that `typed` was most likely meant to be, if any is close.
pub fn nearest<'a>(typed: &str, names: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let typed: String = typed.chars().take(MAX_COMPARED).flat_map(char::to_lowercase).collect();
    // `max_by` gives the last of equals, and the first is wanted.
    names
        .iter()
        .rev()
        .map(|name| (likeness(&typed, &name.as_ref().to_lowercase()), name.as_ref()))
        .filter(|&(likeness, _)| likeness >= MIN_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

fn likeness(typed: &str, name: &str) -> f64 {
    let whole = strsim::normalized_damerau_levenshtein(typed, name);
    let [typed, name] = [typed, name].map(|path| path.rsplit('.').next().unwrap_or(path));
    if typed == name {
        // The right name in the wrong table is always close.
        0.6 + 0.4 * whole
    } else {
        // A long shared prefix such as `policy.` must not make every sibling look close.
        whole.min(strsim::normalized_damerau_levenshtein(typed, name) + 0.1)
    }
}

/// A hint for an unknown name: the nearest valid one, or else all of them.
pub fn choose_from(typed: &str, names: &[impl AsRef<str>]) -> String {
    match nearest(typed, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there is nothing to choose from; remove it".to_owned(),
        None => format!("choose from {}", list(names)),
    }
}

/// The names in backticks, with commas between.
pub fn list(names: &[impl AsRef<str>]) -> String {
    let mut shown: Vec<String> =
        names.iter().take(MAX_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > MAX_LISTED {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_find_their_name_and_strangers_do_not() {
        let names = ["layout", "deal", "deals", "policy.kind", "policy.overlap", "policy.length"];
        assert_eq!(nearest("policy.overlpa", &names), Some("policy.overlap"));
        assert_eq!(nearest("polcy.length", &names), Some("policy.length"));
        assert_eq!(nearest("Overlap", &names), Some("policy.overlap"));
        assert_eq!(nearest("policy.bravery", &names), None);
    }
}
