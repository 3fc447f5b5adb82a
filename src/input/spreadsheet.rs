//! What a spreadsheet leaves in a file of lines.

const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// The spreadsheet's error that `text` starts with. It is no comment, or data would be dropped in
/// silence.
pub fn error_at(text: &str) -> Option<&'static str> {
    ERRORS.into_iter().find(|error| text.starts_with(error))
}

/// Excel's first line, which names the separator.
pub fn is_separator_hint(line: &str) -> bool {
    line.trim_matches('"').strip_prefix("sep=").is_some_and(|rest| rest.chars().count() <= 1)
}
