//! A table as a LaTeX `tabular`, for the booktabs package.

use std::iter::once;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::Table;
use super::fit::{LONG_WORD, Plan, width};
use super::table::{Entry, NUMBER, Style, one_line};
use crate::canvas::letter::GREEK;
use crate::english::capitalised;

/// Begins text that pdfLaTeX has no glyphs for. It shows the code points there, and does not stop.
const FOREIGN: &str = r"\playlabtext";
const FOREIGN_PREAMBLE: &str = r"% Has text that needs XeLaTeX or LuaLaTeX, and a font with its characters (for CJK, the package xeCJK or luatexja).
\providecommand{\playlabtext}[2]{\ifdefined\Umathchar#1\else#2\fi}
";

/// Beyond ASCII, what every engine sets with LaTeX's default fonts and no package.
const PLAIN_SIGNS: &str = "ßæÆøØœŒłŁı¡¿–—‘’“”…°§¶·½¼¾¹²³£€¥©®†‡•‰\u{a0}";
/// The same for accents on a Latin letter.
const PLAIN_ACCENTS: &str = "\u{300}\u{301}\u{302}\u{303}\u{308}\u{30a}\u{30c}\u{327}";

/// From Α to Ω, the capitals that look Latin and so have no command.
const LATIN_LOOKS: &str = "AB  EZH IK MN O P  T  X  ";

/// A `\newcommand` for each name and text.
pub fn macros(macros: &[(&str, String)]) -> String {
    let is_foreign = macros.iter().flat_map(|(_, text)| characters(text)).any(is_foreign);
    let commands =
        macros.iter().map(|(name, text)| format!("\\newcommand{{\\{name}}}{{{}}}\n", escape(text)));
    is_foreign.then(|| FOREIGN_PREAMBLE.to_owned()).into_iter().chain(commands).collect()
}

impl Table {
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

    fn tabular(&self, Plan { size, gap, widths }: &Plan) -> String {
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
        let heading = |(column, text): (usize, &String)| match is_wrapped[column]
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
        let entry = |(column, entry): (usize, &Entry)| {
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
            self.headings.iter().enumerate().map(heading).join(" & "),
        );
        let tabular = format!(
            "\\begin{{tabular}}{{@{{}}{kinds}@{{}}}}\n\\toprule\n{headings} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}"
        );
        match *size {
            "" => tabular + "\n",
            _ => format!("{{{size}\\setlength{{\\tabcolsep}}{{{}em}}%\n{tabular}}}\n", gap / 2.0),
        }
    }

    /// What to tell the user if pdfLaTeX cannot set all of it.
    pub fn latex_warning(&self) -> Option<String> {
        let foreign = Some(self.foreign_characters()).filter(|foreign| !foreign.is_empty())?;
        Some(format!(
            "pdfLaTeX cannot set `{foreign}` in the .tex tables, and shows code points instead; use XeLaTeX or LuaLaTeX with a font that has them (for CJK, the package xeCJK or luatexja)"
        ))
    }

    /// The first few.
    fn foreign_characters(&self) -> String {
        let texts = self
            .headings
            .iter()
            .chain(&self.caption)
            .chain(self.rows.iter().flatten().map(|entry| &entry.text));
        let characters = texts.flat_map(|text| characters(text));
        characters.filter(|&c| is_foreign(c)).unique().take(8).collect()
    }
}

pub(super) fn is_foreign(c: char) -> bool {
    spelling(c).is_none()
}

/// For a narrow column, where a long word may be broken anywhere.
fn breakable(text: &str) -> String {
    let word = |word: &str| match width(word) {
        ..=LONG_WORD => escape(word),
        _ => characters(word).iter().map(|c| escape(&c.to_string())).join(r"\allowbreak{}"),
    };
    one_line(text).split(' ').map(word).join(" ")
}

fn characters(text: &str) -> Vec<char> {
    one_line(text).nfc().collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for run in characters(text).chunk_by(|&a, &b| spelling(a).is_none() && spelling(b).is_none()) {
        // An empty group keeps two signs from joining into a dash or a quotation mark.
        if matches!((escaped.chars().last(), run[0]), (Some('-'), '-') | (Some('\''), '\'')) {
            escaped.push_str("{}");
        }
        escaped += &spelling(run[0]).unwrap_or_else(|| {
            let codes = run.iter().map(|&c| format!("U+{:04X}", u32::from(c))).join(" ");
            format!("{FOREIGN}{{{}}}{{[{codes}]}}", String::from_iter(run))
        });
    }
    escaped
}

/// `None` for a character that pdfLaTeX cannot set.
fn spelling(c: char) -> Option<String> {
    let command = match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return Some(format!("\\{c}")),
        // After `\\` or a rule, these would be read as its options.
        '[' | '*' => return Some(format!("{{{c}}}")),
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '`' => r"\textasciigrave{}",
        '"' => r"\texttt{\char34}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        _ if c.is_ascii() || PLAIN_SIGNS.contains(c) || is_accented_latin(c) => {
            return Some(c.into());
        }
        _ => return mathematics(c).map(|symbol| format!("${symbol}$")),
    };
    Some(command.to_owned())
}

fn is_accented_latin(c: char) -> bool {
    // Past these blocks, LaTeX defines few of the composed letters.
    let parts = once(c).filter(|&c| c < '\u{180}').nfd().collect_tuple();
    parts.is_some_and(|(letter, accent)| letter.is_ascii() && PLAIN_ACCENTS.contains(accent))
}

fn mathematics(c: char) -> Option<String> {
    let offset = |first: char| c as usize - first as usize;
    let symbol = match c {
        'ε' => r"\varepsilon",
        'φ' => r"\varphi",
        'ο' => "o",
        'α'..='ω' => return Some(format!(r"\{}", GREEK[offset('α')])),
        '\u{3a2}' => return None,
        'Α'..='Ω' => {
            return Some(match LATIN_LOOKS.as_bytes()[offset('Α')] {
                b' ' => format!(r"\mathrm{{\{}}}", capitalised(GREEK[offset('Α')])),
                latin => format!(r"\mathrm{{{}}}", char::from(latin)),
            });
        }
        'Ά'..='ώ' => {
            let (letter, accent) = once(c).nfd().collect_tuple()?;
            let accent = if accent == '\u{308}' { "ddot" } else { "acute" };
            return Some(format!(r"\{accent}{{{}}}", mathematics(letter)?));
        }
        '₀'..='₉' => return Some(format!("{{}}_{}", offset('₀'))),
        'µ' => r"\mu",
        '−' => "-",
        '±' => r"\pm",
        '×' => r"\times",
        '÷' => r"\div",
        '≤' => r"\leq",
        '≥' => r"\geq",
        '≠' => r"\neq",
        '≈' => r"\approx",
        '∞' => r"\infty",
        '√' => r"\surd",
        '←' => r"\leftarrow",
        '→' => r"\rightarrow",
        _ => return None,
    };
    Some(symbol.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_text() {
        assert_eq!(escape(r"[\input{x}] 5% --a_b"), r"{[}\textbackslash{}input\{x\}] 5\% -{}-a\_b");
    }

    #[test]
    fn greek_becomes_mathematics_and_other_scripts_are_marked() {
        assert_eq!(
            escape("β₁ ≥ Ω έ"),
            r"$\beta$${}_1$ $\geq$ $\mathrm{\Omega}$ $\acute{\varepsilon}$"
        );
        assert_eq!(escape("Migdał, cafe\u{301}"), "Migdał, café");
        assert_eq!(escape("a中央b"), r"a\playlabtext{中央}{[U+4E2D U+592E]}b");
    }
}
