//! Subscripts, superscripts and Greek in a figure's titles.
//!
//! A raised or lowered letter is kept as one character of Unicode's private plane, so that text can
//! be measured, wrapped and cut anywhere.

/// Only code points below this limit can be raised or lowered.
const BLOCK: u32 = 0x4000;
const LOWERED: u32 = 0xF_0000;
const RAISED: u32 = LOWERED + BLOCK;

/// From α to ω.
pub const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "varsigma", "sigma", "tau", "upsilon",
    "phi", "chi", "psi", "omega",
];

#[derive(Clone, Copy)]
pub struct Letter {
    pub character: char,
    pub level: Level,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Plain,
    Lowered,
    Raised,
}

impl Level {
    pub fn scale(self) -> f64 {
        if self == Self::Plain { 1.0 } else { 0.7 }
    }

    /// The shift of the baseline upwards, in ems of the plain text.
    pub fn rise(self) -> f64 {
        match self {
            Self::Plain => 0.0,
            Self::Lowered => -0.2,
            Self::Raised => 0.35,
        }
    }
}

impl Letter {
    pub fn of(c: char) -> Self {
        let shifted = |(start, level): (u32, Level)| {
            let code = u32::from(c).checked_sub(start).filter(|&code| code < BLOCK)?;
            Some(Self { character: char::from_u32(code).filter(|c| !c.is_control())?, level })
        };
        let levels = [(LOWERED, Level::Lowered), (RAISED, Level::Raised)];
        levels.into_iter().find_map(shifted).unwrap_or(Self { character: c, level: Level::Plain })
    }
}

/// Reads `w_{centre}`, `x^{2}` and `\alpha`. Anything else stays as it is.
pub fn typeset(markup: &str) -> String {
    let spelt = with_greek(markup);
    let (mut text, mut rest) = (String::new(), &*spelt);
    while let Some(first) = rest.chars().next() {
        let shifted = |(opening, start): (&str, u32)| {
            Some((rest.strip_prefix(opening)?.split_once('}')?, start))
        };
        if let Some(((inner, after), start)) =
            [("_{", LOWERED), ("^{", RAISED)].into_iter().find_map(shifted)
        {
            let shift = |c: char| {
                char::from_u32(start + u32::from(c))
                    .filter(|_| u32::from(c) < BLOCK && !c.is_control())
            };
            text.extend(inner.chars().map(|c| shift(c).unwrap_or(c)));
            rest = after;
        } else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    text
}

fn with_greek(markup: &str) -> String {
    let mut parts = markup.split('\\');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (name, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        match ('α'..='ω').zip(GREEK).find(|(_, known)| known.eq_ignore_ascii_case(name)) {
            Some((letter, _)) if name.starts_with(char::is_uppercase) => {
                format!("{text}{}{rest}", letter.to_uppercase())
            }
            Some((letter, _)) => format!("{text}{letter}{rest}"),
            None => format!("{text}\\{part}"),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_markup_is_read() {
        let letters: Vec<Letter> =
            typeset(r"\Delta w_{\alpha1}^{2} a_b \input x^{").chars().map(Letter::of).collect();
        let at = |level| {
            String::from_iter(
                letters
                    .iter()
                    .filter(|letter| letter.level == level)
                    .map(|letter| letter.character),
            )
        };
        assert_eq!(
            [Level::Plain, Level::Lowered, Level::Raised].map(at),
            [r"Δ w a_b \input x^{", "α1", "2"]
        );
    }
}
