//! Chooses a figure's kind, and a role for every factor that the file leaves open.

use std::cmp::Reverse;
use std::slice::from_ref;

use itertools::Itertools;

use super::figure::{FigureKind, Roles};
use crate::experiment::grid::Cell;
use crate::experiment::schema::Factor;

/// Automatic figures keep to these limits, within which a figure is easy to read.
const EASY_SERIES: usize = 6;
const EASY_ROWS: usize = 40;
const MAX_CROSSING: usize = 4;
/// The fewest cells that make a histogram of their own.
const MIN_SPREAD_CELLS: usize = 10;
/// The limits beyond which a figure is refused.
const MAX_SERIES: usize = 16;
const MAX_FACETS: usize = 16;
const MAX_ROWS: usize = 200;

/// The cells of a figure, and the factors that vary among them.
pub struct Selection<'a> {
    pub cells: Vec<&'a Cell>,
    factors: Vec<Factor>,
}

impl<'a> Selection<'a> {
    pub fn new(all: &'a [Cell], numbers: &[usize], factors: &[Factor]) -> Self {
        let cells = numbers.iter().map(|&number| &all[number]).collect_vec();
        let varied = factors.iter().filter(|factor| factor.varies(cells.iter().copied()));
        let mut selection = Self { factors: varied.cloned().collect(), cells };
        // The method needs no role where the other factors tell the cells apart.
        let others = selection.factors.iter().filter(|&factor| *factor != Factor::Method);
        let others = others.cloned().collect_vec();
        if others.len() < selection.factors.len() && selection.count(&others) == numbers.len() {
            selection.factors = others;
        }
        selection
    }

    /// The kind that shows these cells best, given the roles that are already filled.
    pub fn best_kind(&self, given: &Roles) -> FigureKind {
        if !given.y.is_empty() {
            return FigureKind::Heatmap;
        }
        let arranged = |kind: FigureKind| self.arrange(kind, given.clone());
        let free = self.factors.iter().filter(|&factor| *factor != Factor::Method).count();
        let is_surface = self.numeric(given).len() >= 2;
        let suits_lines = |roles: Roles| {
            (self.count(&roles.x) > 2 || !given.x.is_empty())
                && self.count(&roles.series) <= EASY_SERIES
                && (free < 3 || !is_surface || !given.series.is_empty())
        };
        let suits_points = self.cells.len() <= EASY_ROWS && arranged(FigureKind::Points).is_ok();
        if arranged(FigureKind::Lines).is_ok_and(suits_lines) {
            FigureKind::Lines
        } else if suits_points && !is_surface {
            FigureKind::Points
        } else if free <= 3 && arranged(FigureKind::Heatmap).is_ok() {
            FigureKind::Heatmap
        } else if suits_points {
            FigureKind::Points
        } else {
            FigureKind::Spread
        }
    }

    /// Completes `roles` so that no two cells are drawn at the same position. An error says why
    /// that cannot be done.
    pub fn arrange(&self, kind: FigureKind, mut roles: Roles) -> Result<Roles, String> {
        match kind {
            FigureKind::Points | FigureKind::Bars => self.arrange_points(&mut roles),
            FigureKind::Lines => self.arrange_lines(&mut roles)?,
            FigureKind::Heatmap => self.arrange_heatmap(&mut roles)?,
            // Each game has its own depths, and their lines would cross.
            FigureKind::Thinking
                if roles.series.is_empty()
                    && (MAX_CROSSING..=MAX_FACETS).contains(&self.cells.len()) =>
            {
                let open = self.open(&roles);
                roles.facet.extend(open);
            }
            FigureKind::Spread => self.arrange_spread(&mut roles),
            FigureKind::Histogram
            | FigureKind::Breakdown
            | FigureKind::Thinking
            | FigureKind::Sprt => {
                let open = self.open(&roles);
                roles.series.extend(open);
            }
            FigureKind::Keys if roles.series.is_empty() && self.cells.len() <= MAX_CROSSING => {
                let open = self.open(&roles);
                roles.series.extend(open);
            }
            FigureKind::Cards
            | FigureKind::Costs
            | FigureKind::Seats
            | FigureKind::Skill
            | FigureKind::Chances
            | FigureKind::Keys => {
                let open = self.open(&roles);
                roles.facet.extend(open);
            }
            FigureKind::Games if self.cells.len() > 1 => {
                let count = self.cells.len();
                return Err(format!("games come from one cell, and this figure has {count}"));
            }
            FigureKind::Games
            | FigureKind::Scatter
            | FigureKind::Ratings
            | FigureKind::Matchups
            | FigureKind::Tuning
            | FigureKind::Learning => {}
        }
        self.check_size(kind, &roles)?;
        Ok(roles)
    }

    fn arrange_points(&self, roles: &mut Roles) {
        let suits_series = |factor: &Factor| {
            self.count(from_ref(factor)) <= EASY_SERIES
                && self.is_complete(from_ref(factor))
                && *factor != Factor::Case
        };
        if roles.series.is_empty() && self.factors.len() > 1 {
            let suitable = self.open(roles).into_iter().filter(suits_series);
            roles.series.extend(suitable.max_by_key(|factor| *factor == Factor::Method));
        }
        let open = self.open(roles);
        roles.x.extend(open);
    }

    /// Cells of unlike kinds, such as those of two layouts, are not pooled.
    fn arrange_spread(&self, roles: &mut Roles) {
        for factor in self.open(roles).into_iter().rev().filter(|factor| !self.is_numeric(factor)) {
            let facets = [&roles.facet[..], from_ref(&factor)].concat();
            if self.count(&facets) <= MAX_FACETS.min(self.cells.len() / MIN_SPREAD_CELLS) {
                roles.facet = facets;
            }
        }
    }

    fn arrange_lines(&self, roles: &mut Roles) -> Result<(), String> {
        if roles.x.is_empty() {
            let first = self.numeric(roles).into_iter().next();
            roles.x.extend(first);
        }
        if !matches!(&roles.x[..], [x] if self.is_numeric(x)) {
            return Err("lines need one numeric parameter for `x`".to_owned());
        }
        let mut open = self.open(roles);
        // Sampled and computed values share a series, as points on a line.
        let methods = self.cells.iter().map(|cell| cell.method).unique().count();
        if methods == self.cells.iter().map(|cell| cell.is_sampled()).unique().count() {
            open.retain(|factor| *factor != Factor::Method);
        }
        if roles.facet.is_empty()
            && roles.row.is_empty()
            && open.len() + roles.series.len() > 1
            && self.is_complete(&open)
        {
            roles.facet.extend(open.pop());
        }
        roles.series.extend(open);
        Ok(())
    }

    fn arrange_heatmap(&self, roles: &mut Roles) -> Result<(), String> {
        let (methods, open): (Vec<Factor>, Vec<Factor>) =
            self.open(roles).into_iter().partition(|factor| *factor == Factor::Method);
        let mut open = open.into_iter();
        for axis in [&mut roles.x, &mut roles.y] {
            if axis.is_empty() {
                axis.extend(open.next());
            }
            if axis.is_empty() || !self.is_complete(axis) {
                return Err("a heat map needs two axes that every cell has".to_owned());
            }
        }
        roles.facet.extend(open.chain(methods).chain(roles.series.drain(..)));
        Ok(())
    }

    fn check_size(&self, kind: FigureKind, roles: &Roles) -> Result<(), String> {
        let rows = if kind == FigureKind::Lines { usize::MAX } else { MAX_ROWS };
        for (factors, limit, noun) in [
            (&roles.series, MAX_SERIES, "series"),
            (&[&roles.facet[..], &roles.row].concat(), MAX_FACETS, "panels"),
            (&roles.x, rows, "rows or columns"),
            (&roles.y, rows, "rows"),
        ] {
            let count = self.count(factors);
            if count > limit {
                return Err(format!(
                    "this figure would have {count} {noun}, and {limit} is the most that fit"
                ));
            }
        }
        Ok(())
    }

    /// The factors with no role yet, those with the most levels first.
    fn open(&self, roles: &Roles) -> Vec<Factor> {
        let taken = |factor: &Factor| roles.all().any(|held| held.covers(factor));
        let open = self.factors.iter().filter(|factor| !taken(factor)).cloned();
        open.sorted_by_cached_key(|factor| {
            (*factor != Factor::Case, Reverse(factor.levels(self.cells.iter().copied()).len()))
        })
        .collect()
    }

    fn numeric(&self, roles: &Roles) -> Vec<Factor> {
        self.open(roles).into_iter().filter(|factor| self.is_numeric(factor)).collect()
    }

    /// Whether every level of the factor is a number. Cells that lack the factor are ignored.
    fn is_numeric(&self, factor: &Factor) -> bool {
        let mut holders = self.cells.iter().filter(|cell| factor.level(cell).is_some()).peekable();
        holders.peek().is_some() && holders.all(|cell| factor.number(cell).is_some())
    }

    fn is_complete(&self, factors: &[Factor]) -> bool {
        self.cells.iter().all(|cell| factors.iter().all(|factor| factor.level(cell).is_some()))
    }

    /// The number of different combinations of levels.
    fn count(&self, factors: &[Factor]) -> usize {
        self.cells
            .iter()
            .map(|cell| factors.iter().map(|factor| factor.level(cell)).collect_vec())
            .unique()
            .count()
    }
}
