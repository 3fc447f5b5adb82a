//! A table as a LaTeX `tabular`, for the booktabs package.

use itertools::Itertools;

use super::TextTable;
use super::fit::{ColumnPlan, LONG_WORD, width};
use super::table::{NUMBER, Style, TableEntry};
use super::tex::{FOREIGN_PREAMBLE, characters, escape, is_foreign};
use crate::english::one_line;

/// A `\newcommand` for each name and text.
pub fn macros(macros: &[(&str, String)]) -> String {
    let is_foreign = macros.iter().flat_map(|(_, text)| characters(text)).any(is_foreign);
    let commands =
        macros.iter().map(|(name, text)| format!("\\newcommand{{\\{name}}}{{{}}}\n", escape(text)));
    is_foreign.then(|| FOREIGN_PREAMBLE.to_owned()).into_iter().chain(commands).collect()
}

impl TextTable {
    pub fn latex(&self) -> String {
        let columns = self.headings.iter().positions(|heading| heading != NUMBER).collect_vec();
        let parts = self.with_columns(&columns).fitted();
        let body = parts.iter().map(|(part, plan)| part.tabular(plan)).join("\\par\\medskip\n");
        let preamble = if self.foreign_characters().is_empty() { "" } else { FOREIGN_PREAMBLE };
        let body = match (&self.caption, &self.label) {
            (None, None) => body,
            (caption, label) => {
                let caption = escape(caption.as_deref().unwrap_or_default());
                let label =
                    label.as_ref().map_or(String::new(), |label| format!("\\label{{{label}}}\n"));
                format!(
                    "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{caption}}}\n{label}\\smallskip\n{body}\\end{{table}}\n"
                )
            }
        };
        format!("% Needs \\usepackage{{booktabs}}.\n{preamble}{body}")
    }

    fn tabular(&self, ColumnPlan { size, gap, widths }: &ColumnPlan) -> String {
        let is_wrapped =
            |column: usize| self.rows.iter().any(|row| row[column].width() > widths[column] + 1e-6);
        let is_wrapped = (0..widths.len()).map(is_wrapped).collect_vec();
        let is_numeric = (0..widths.len()).map(|column| self.is_numeric(column)).collect_vec();
        let ragged =
            |column: usize| if is_numeric[column] { r"\raggedleft" } else { r"\raggedright" };
        let kind = |column: usize| match (is_wrapped[column], is_numeric[column]) {
            (true, _) => format!("p{{{:.2}em}}", widths[column]),
            (false, true) => "r".to_owned(),
            (false, false) => "l".to_owned(),
        };
        let heading = |(column, text): (usize, &str)| match is_wrapped[column]
            || width(text) > widths[column] + 1e-6
        {
            true => format!(
                "\\parbox[b]{{{:.2}em}}{{{} {}\\strut}}",
                widths[column],
                ragged(column),
                breakable(text)
            ),
            false => escape(text),
        };
        let entry = |(column, entry): (usize, &TableEntry)| {
            let text =
                if is_wrapped[column] { breakable(&entry.text) } else { escape(&entry.text) };
            let text =
                if entry.style == Style::Strong { format!("\\textbf{{{text}}}") } else { text };
            if is_wrapped[column] { format!("{} {text}", ragged(column)) } else { text }
        };
        // In a ragged column, `\\` would end only the line.
        let end = if is_wrapped.last() == Some(&true) { r"\tabularnewline" } else { r"\\" };
        let rows = self
            .rows
            .iter()
            .map(|row| format!("{} {end}\n", row.iter().enumerate().map(entry).join(" & ")))
            .join("");
        let (kinds, headings) = (
            (0..widths.len()).map(kind).join(""),
            (0..widths.len()).map(|column| heading((column, self.subheading(column)))).join(" & "),
        );
        let tabular = format!(
            "\\begin{{tabular}}{{@{{}}{kinds}@{{}}}}\n\\toprule\n{}{headings} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}",
            self.upper_tier(widths, *gap)
        );
        match *size {
            "" => tabular + "\n",
            _ => format!("{{{size}\\setlength{{\\tabcolsep}}{{{}em}}%\n{tabular}}}\n", gap / 2.0),
        }
    }

    /// The row of spanning headings with their rules, if there are any. Each wraps within its columns.
    fn upper_tier(&self, widths: &[f64], gap: f64) -> String {
        let Some(spans) = self.spans() else { return String::new() };
        let (mut entries, mut rules, mut first) = (Vec::new(), String::new(), 0);
        for (span, columns) in spans {
            let room =
                widths[first..first + columns].iter().sum::<f64>() + gap * (columns - 1) as f64;
            let text = match span.unwrap_or_default() {
                text if width(text) <= room => escape(text),
                text => {
                    format!("\\parbox[b]{{{room:.2}em}}{{\\centering {}\\strut}}", breakable(text))
                }
            };
            let end = if first + columns == widths.len() { "@{}" } else { "" };
            entries.push(format!("\\multicolumn{{{columns}}}{{c{end}}}{{{text}}}"));
            rules.extend(
                span.map(|_| format!("\\cmidrule(l){{{}-{}}}", first + 1, first + columns)),
            );
            first += columns;
        }
        format!("{} \\\\\n{rules}\n", entries.join(" & "))
    }

    /// What to tell the user if pdfLaTeX cannot set the whole table.
    pub fn latex_warning(&self) -> Option<String> {
        let foreign = Some(self.foreign_characters()).filter(|foreign| !foreign.is_empty())?;
        Some(format!(
            "pdfLaTeX cannot set `{foreign}` in the .tex tables, and shows code points instead; use XeLaTeX or LuaLaTeX with a font that has them (for CJK, the package xeCJK or luatexja)"
        ))
    }

    /// The first few characters that pdfLaTeX cannot set.
    fn foreign_characters(&self) -> String {
        let texts = self
            .headings
            .iter()
            .chain(&self.caption)
            .chain(self.rows.iter().flatten().map(|entry| &entry.text));
        let spans = self.spans().into_iter().flatten().filter_map(|(span, _)| span);
        let characters = texts.map(String::as_str).chain(spans).flat_map(characters);
        characters.filter(|&c| is_foreign(c)).unique().take(8).collect()
    }
}

/// Escapes text for a narrow column, and lets a long word break anywhere.
fn breakable(text: &str) -> String {
    let word = |word: &str| match width(word) {
        ..=LONG_WORD => escape(word),
        _ => characters(word).iter().map(|c| escape(&c.to_string())).join(r"\allowbreak{}"),
    };
    one_line(text).split(' ').map(word).join(" ")
}
