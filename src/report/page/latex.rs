//! A table as a LaTeX `tabular`, for the booktabs package.

use itertools::Itertools;

use super::Table;
use super::table::{Entry, Style, one_line};

impl Table {
    pub fn latex(&self) -> String {
        let columns: String = (0..self.headings.len())
            .map(|column| if self.is_numeric(column) { 'r' } else { 'l' })
            .collect();
        let headings = self.headings.iter().map(|heading| escape(heading)).join(" & ");
        let rows: String = self
            .rows
            .iter()
            .map(|row| format!("{} \\\\\n", row.iter().map(entry).join(" & ")))
            .collect();
        format!(
            "% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{headings} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n"
        )
    }
}

fn entry(entry: &Entry) -> String {
    let text = escape(&entry.text);
    if entry.style == Style::Strong { format!("\\textbf{{{text}}}") } else { text }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        // An empty group keeps two signs from joining into a dash or a quotation mark.
        if matches!((escaped.chars().last(), c), (Some('-'), '-') | (Some('\''), '\'')) {
            escaped.push_str("{}");
        }
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // After `\\` or a rule, these would be read as its options.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '"' => escaped.push_str(r"\texttt{\char34}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '−' => escaped.push_str("$-$"),
            '±' => escaped.push_str(r"$\pm$"),
            '×' => escaped.push_str(r"$\times$"),
            '≤' => escaped.push_str(r"$\leq$"),
            '≥' => escaped.push_str(r"$\geq$"),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_text() {
        assert_eq!(escape(r"[\input{x}] 5% --a_b"), r"{[}\textbackslash{}input\{x\}] 5\% -{}-a\_b");
    }
}
