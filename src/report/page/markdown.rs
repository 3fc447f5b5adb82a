//! A page as Markdown, in GitHub's dialect.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::table::{Style, TableEntry};
use super::{Block, Image, Page, TextTable};
use crate::english::one_line;

impl Page {
    pub fn markdown(&self) -> String {
        self.0.iter().map(block).filter(|text| !text.is_empty()).join("\n\n") + "\n"
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading { level, text } => format!("{} {}", "#".repeat(*level), escape(text)),
        Block::Lead(text) | Block::Paragraph(text) => escape_line(text),
        Block::List(items) => {
            items.iter().map(|item| format!("- {}", escape_line(item))).join("\n")
        }
        Block::Table { table, .. } => table.markdown(),
        Block::Appendix { .. } | Block::Games { .. } => String::new(),
        Block::Image(image) => {
            let Image { path, caption, .. } = &**image;
            format!("![{}]({})\n\n{}", escape(caption), url(path), escape_line(caption))
        }
        Block::Code(code) => code.lines().map(|line| format!("    {line}")).join("\n"),
    }
}

impl TextTable {
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let headings = self.headings.iter().map(|heading| escape(heading)).collect();
        let rule = (0..self.headings.len())
            .map(|column| if self.is_numeric(column) { "--:" } else { "---" }.to_owned())
            .collect();
        let rows = self.rows.iter().map(|row| row.iter().map(entry).collect());
        let caption = self.caption.iter().map(|caption| escape_line(caption) + "\n");
        caption.chain([headings, rule].into_iter().chain(rows).map(line)).join("\n")
    }
}

fn entry(entry: &TableEntry) -> String {
    let text = escape(&entry.text);
    match &entry.style {
        Style::Plain => text,
        Style::Strong => format!("**{text}**"),
        Style::Link(path) | Style::Game(path) => format!("[{text}]({})", url(path)),
    }
}

pub fn url(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// Escapes only what could be markup, so that the file also reads well as it is.
fn escape(text: &str) -> String {
    let chars: Vec<char> = one_line(text).trim().chars().collect();
    let mut escaped = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| chars[index]);
        let after = chars.get(index + 1).copied();
        let both = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        match c {
            '<' if after.is_some_and(|next| next != ' ') => escaped.push_str("&lt;"),
            '&' if after.is_some_and(|next| next != ' ') => escaped.push_str("&amp;"),
            '_' if both(char::is_alphanumeric) => escaped.push(c),
            '*' if both(|c| c == ' ') => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Escapes text for the start of a line, where a sign or a number could begin a list or a quotation.
fn escape_line(text: &str) -> String {
    let mut line = escape(text);
    let digits = line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len());
    let rest = &line[digits..];
    let is_markup = match digits {
        0 => rest.starts_with(['-', '+', '>', '=']),
        _ => matches!(rest.split(' ').next(), Some("." | ")")),
    };
    if is_markup {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_disarmed_and_ordinary_text_is_left_alone() {
        assert_eq!(
            escape("a|b <script>&amp; [x](y) *z* _w_ `v`\n# $u$"),
            r"a\|b &lt;script>&amp;amp; \[x\](y) \*z\* \_w\_ \`v\` \# \$u\$"
        );
        assert_eq!(
            escape("2 * opening_pairs < 5 & 5.2% (中央)"),
            "2 * opening_pairs < 5 & 5.2% (中央)"
        );
        assert_eq!(
            ["1. a", "- a", "> a", "1.5 a"].map(escape_line),
            [r"1\. a", r"\- a", r"\> a", "1.5 a"]
        );
        assert_eq!(url("my (new) é/summary.md"), "my%20%28new%29%20%C3%A9/summary.md");
    }
}
