//! Plans a table's columns so that it fits the width of a printed page.
//!
//! Lengths are in ems of Computer Modern, and err on the wide side.

use itertools::Itertools;

use super::table::{Style, TableEntry, TextTable};
use super::tex::is_foreign;

/// The text of LaTeX's `article` at any of its sizes, less a paragraph's indent.
const TEXT_WIDTH: f64 = 31.2;
/// What a web page has of a sheet of A4, allowing for its wider type.
const PAPER_WIDTH: f64 = 40.0;
const MILLIMETRES_PER_EM: f64 = 3.7;
/// Each font size: its command, how many of its ems make one em of the body text, and the gap
/// between columns.
const SIZES: [(&str, f64, f64); 3] =
    [("", 1.0, 1.2), (r"\small", 1.05, 0.8), (r"\footnotesize", 1.15, 0.8)];
/// Text is wrapped to this width before the type is made smaller.
const EASY_WIDTH: f64 = 10.0;
/// A longer word may be broken anywhere.
pub const LONG_WORD: f64 = 7.0;

pub struct ColumnPlan {
    pub size: &'static str,
    pub gap: f64,
    pub widths: Vec<f64>,
}

pub fn width(text: &str) -> f64 {
    let of = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'f' | '.' | ',' | ':' | ';' | '\'' | '!' | '-' | '[' | ']' => 0.34,
        'r' | 's' | 't' | 'I' | '(' | ')' => 0.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '–' | '/' => 0.5,
        'm' | '%' => 0.84,
        'w' | '+' | '−' | '±' | '=' | '<' | '>' | '×' => 0.78,
        'a'..='z' => 0.56,
        'M' | 'W' => 1.03,
        ' '..='~' => 0.8,
        // pdfLaTeX spells out the code point of a character that it lacks.
        _ if is_foreign(c) => 5.2,
        _ => 1.0,
    };
    text.chars().map(of).sum()
}

impl TableEntry {
    pub(super) fn width(&self) -> f64 {
        width(&self.text) * self.boldness()
    }

    fn boldness(&self) -> f64 {
        if self.style == Style::Strong { 1.17 } else { 1.0 }
    }
}

fn longest_word(text: &str) -> f64 {
    text.split(' ').map(width).fold(0.0, f64::max).min(LONG_WORD)
}

/// The widths that a column needs: with nothing wrapped, to read with ease, and at the very least.
struct Demand {
    natural: f64,
    easy: f64,
    least: f64,
}

impl TextTable {
    fn demand(&self, column: usize) -> Demand {
        let (heading, entries) =
            (self.subheading(column), || self.rows.iter().map(|row| &row[column]));
        let widest = entries().map(TableEntry::width).fold(0.0, f64::max);
        let least = entries()
            .map(|entry| longest_word(&entry.text) * entry.boldness())
            .fold(longest_word(heading), f64::max);
        let easy = widest.min(if self.is_numeric(column) { 1.3 * EASY_WIDTH } else { EASY_WIDTH });
        Demand { natural: widest.max(width(heading)), easy: easy.max(least), least }
    }

    /// The plan with the largest font in which the table fits, if there is one.
    fn plan(&self) -> Option<ColumnPlan> {
        self.plan_within(self.width.map_or(TEXT_WIDTH, |width| width / MILLIMETRES_PER_EM))
    }

    fn plan_within(&self, text: f64) -> Option<ColumnPlan> {
        let demands = (0..self.headings.len()).map(|column| self.demand(column)).collect_vec();
        let fit = |(size, ems, gap): (&'static str, f64, f64), need: fn(&Demand) -> f64| {
            let spare = ems * text
                - gap * (demands.len() as f64 - 1.0)
                - demands.iter().map(need).sum::<f64>();
            let wanted: f64 = demands.iter().map(|demand| demand.natural - need(demand)).sum();
            let share = (spare / wanted).min(1.0);
            let widths =
                demands.iter().map(|demand| need(demand) + share * (demand.natural - need(demand)));
            (spare >= 0.0).then(|| ColumnPlan { size, gap, widths: widths.collect() })
        };
        SIZES
            .into_iter()
            .find_map(|size| fit(size, |demand| demand.easy))
            .or_else(|| fit(SIZES[2], |demand| demand.least))
    }

    pub(super) fn fits_on_paper(&self) -> bool {
        self.plan_within(PAPER_WIDTH).is_some()
    }

    /// The table with its plan. A table too wide is split into parts that each repeat the first column.
    pub(super) fn fitted(&self) -> Vec<(Self, ColumnPlan)> {
        let count = self.headings.len();
        let in_parts = |parts: usize| {
            let rest = (1..count).collect_vec();
            let chunks = rest
                .chunks(rest.len().div_ceil(parts))
                .map(|chunk| self.with_columns(&[&[0], chunk].concat()));
            chunks
                .map(|part| Some((part.plan()?, part)).map(|(plan, part)| (part, plan)))
                .collect::<Option<Vec<_>>>()
        };
        let narrowest = || {
            let (size, _, gap) = SIZES[2];
            vec![(
                self.clone(),
                ColumnPlan {
                    size,
                    gap,
                    widths: (0..count).map(|column| self.demand(column).least).collect(),
                },
            )]
        };
        self.plan()
            .map(|plan| vec![(self.clone(), plan)])
            .or_else(|| (2..count).find_map(in_parts))
            .unwrap_or_else(narrowest)
    }
}
