//! Spells any text so that TeX prints it, and runs none of it.

use std::iter::once;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::canvas::letter::GREEK;
use crate::english::{capitalised, one_line};

/// The command around text that pdfLaTeX has no glyphs for. Under pdfLaTeX it prints the code
/// points, where the bare text would be an error.
const FOREIGN: &str = r"\playlabtext";
pub const FOREIGN_PREAMBLE: &str = r"% Has text that needs XeLaTeX or LuaLaTeX, and a font with its characters (for CJK, the package xeCJK or luatexja).
\providecommand{\playlabtext}[2]{\ifdefined\Umathchar#1\else#2\fi}
";

/// Beyond ASCII, what every engine sets with LaTeX's default fonts and no package.
const PLAIN_SIGNS: &str = "ßæÆøØœŒłŁı¡¿–—‘’“”…°§¶·½¼¾¹²³£€¥©®†‡•‰\u{a0}";
/// The accents that every engine sets on a Latin letter.
const PLAIN_ACCENTS: &str = "\u{300}\u{301}\u{302}\u{303}\u{308}\u{30a}\u{30c}\u{327}";

/// For each Greek capital, the Latin letter that it looks like, or a space if TeX has a command for it.
const LATIN_LOOKS: &str = "AB  EZH IK MN O P  T  X  ";

/// Whether pdfLaTeX has no glyph for a character.
pub fn is_foreign(c: char) -> bool {
    spelling(c).is_none()
}

pub fn characters(text: &str) -> Vec<char> {
    one_line(text).nfc().collect()
}

pub fn escape(text: &str) -> String {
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
        // After `\\` or a rule, these signs would be read as that command's options.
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
