//! The nearest valid name.

/// How many names a hint lists before it stops.
const MAX_LISTED: usize = 24;

/// The name that `typed` was most likely meant to be, if any is close.
pub fn nearest<'a>(typed: &str, names: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let typed: String = typed.chars().take(200).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let last = |path: &str| path.rsplit('.').next().unwrap_or(path).to_owned();
        let whole = strsim::normalized_damerau_levenshtein(&typed, &name);
        // A long shared prefix such as `policy.` must not make every sibling look close.
        let ending = strsim::normalized_damerau_levenshtein(&last(&typed), &last(&name));
        if last(&typed) == last(&name) { 0.6 + 0.4 * whole } else { whole.min(ending + 0.1) }
    };
    names
        .iter()
        .rev()
        .map(|name| (likeness(name.as_ref()), name.as_ref()))
        .filter(|&(likeness, _)| likeness >= 0.55)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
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
