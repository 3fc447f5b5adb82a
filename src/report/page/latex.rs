//! A table as a LaTeX `tabular`, for the booktabs package.

use std::iter::once;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::Table;
use super::table::{Entry, Style, one_line};

/// Begins text that pdfLaTeX has no glyphs for. It shows the code points there, and does not stop.
const FOREIGN: &str = r"\playlabtext";
const FOREIGN_PREAMBLE: &str = r"% Has text that needs XeLaTeX or LuaLaTeX, and a font with its characters (for CJK, the package xeCJK or luatexja).
\providecommand{\playlabtext}[2]{\ifdefined\Umathchar#1\else#2\fi}
";

/// Beyond ASCII, what every engine sets with LaTeX's default fonts and no package.
const PLAIN_SIGNS: &str = "ßæÆøØœŒłŁı¡¿–—‘’“”…°§¶·½¼¾¹²³£€¥©®†‡•‰\u{a0}";
/// The same for accents on a Latin letter.
const PLAIN_ACCENTS: &str = "\u{300}\u{301}\u{302}\u{303}\u{308}\u{30a}\u{30c}\u{327}";

/// α to ω, with the final sigma, and Α to Ω. Capitals that look Latin have no command.
const SMALL_GREEK: [&str; 25] = [
    r"\alpha",
    r"\beta",
    r"\gamma",
    r"\delta",
    r"\varepsilon",
    r"\zeta",
    r"\eta",
    r"\theta",
    r"\iota",
    r"\kappa",
    r"\lambda",
    r"\mu",
    r"\nu",
    r"\xi",
    "o",
    r"\pi",
    r"\rho",
    r"\varsigma",
    r"\sigma",
    r"\tau",
    r"\upsilon",
    r"\varphi",
    r"\chi",
    r"\psi",
    r"\omega",
];
const CAPITAL_GREEK: [&str; 25] = [
    "A",
    "B",
    r"\Gamma",
    r"\Delta",
    "E",
    "Z",
    "H",
    r"\Theta",
    "I",
    "K",
    r"\Lambda",
    "M",
    "N",
    r"\Xi",
    "O",
    r"\Pi",
    "P",
    r"\Sigma",
    r"\Sigma",
    "T",
    r"\Upsilon",
    r"\Phi",
    "X",
    r"\Psi",
    r"\Omega",
];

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
        let preamble = if self.foreign_characters().is_empty() { "" } else { FOREIGN_PREAMBLE };
        format!(
            "% Needs \\usepackage{{booktabs}}.\n{preamble}\\begin{{tabular}}{{{columns}}}\n\\toprule\n{headings} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n"
        )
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
        let texts = self.headings.iter().chain(self.rows.iter().flatten().map(|entry| &entry.text));
        let characters = texts.flat_map(|text| characters(text));
        characters.filter(|&c| spelling(c).is_none()).unique().take(8).collect()
    }
}

fn entry(entry: &Entry) -> String {
    let text = escape(&entry.text);
    if entry.style == Style::Strong { format!("\\textbf{{{text}}}") } else { text }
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
        'α'..='ω' => SMALL_GREEK[offset('α')],
        'Α'..='Ω' => return Some(format!(r"\mathrm{{{}}}", CAPITAL_GREEK[offset('Α')])),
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
