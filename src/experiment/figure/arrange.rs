//! Chooses a figure's kind, and a role for every factor that the file leaves open.

use std::cmp::Reverse;
use std::slice::from_ref;

use itertools::Itertools;

use super::{Figure, Kind, Roles, name_figures, shallowest_search};
use crate::experiment::{Aim, Cell, Experiment, Factor};
use crate::game::Scale;

/// The most that look well, which an automatic figure keeps to.
const EASY_SERIES: usize = 6;
const EASY_ROWS: usize = 40;
const MAX_CROSSING: usize = 4;
/// The fewest cells that make a histogram of their own.
const MIN_SPREAD_CELLS: usize = 10;
/// The most that can be drawn at all.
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
    pub fn best_kind(&self, given: &Roles) -> Kind {
        if !given.y.is_empty() {
            return Kind::Heatmap;
        }
        let arranged = |kind: Kind| self.arrange(kind, given.clone());
        let free = self.factors.iter().filter(|&factor| *factor != Factor::Method).count();
        let is_surface = self.numeric(given).len() >= 2;
        let suits_lines = |roles: Roles| {
            (self.count(&roles.x) > 2 || !given.x.is_empty())
                && self.count(&roles.series) <= EASY_SERIES
                && (free < 3 || !is_surface || !given.series.is_empty())
        };
        let suits_points = self.cells.len() <= EASY_ROWS && arranged(Kind::Points).is_ok();
        if arranged(Kind::Lines).is_ok_and(suits_lines) {
            Kind::Lines
        } else if suits_points && !is_surface {
            Kind::Points
        } else if free <= 3 && arranged(Kind::Heatmap).is_ok() {
            Kind::Heatmap
        } else if suits_points {
            Kind::Points
        } else {
            Kind::Spread
        }
    }

    /// Completes `roles` so that no two cells land on one place. An error says what is lacking.
    pub fn arrange(&self, kind: Kind, mut roles: Roles) -> Result<Roles, String> {
        match kind {
            Kind::Points | Kind::Bars => self.arrange_points(&mut roles),
            Kind::Lines => self.arrange_lines(&mut roles)?,
            Kind::Heatmap => self.arrange_heatmap(&mut roles)?,
            // Each game has its own depths, and their lines would cross.
            Kind::Thinking
                if roles.series.is_empty()
                    && (MAX_CROSSING..=MAX_FACETS).contains(&self.cells.len()) =>
            {
                let open = self.open(&roles);
                roles.facet.extend(open);
            }
            Kind::Spread => self.arrange_spread(&mut roles),
            Kind::Histogram | Kind::Breakdown | Kind::Thinking | Kind::Sprt => {
                let open = self.open(&roles);
                roles.series.extend(open);
            }
            Kind::Seats | Kind::Skill | Kind::Chances => {
                let open = self.open(&roles);
                roles.facet.extend(open);
            }
            Kind::Games if self.cells.len() > 1 => {
                let count = self.cells.len();
                return Err(format!("games come from one cell, and this figure has {count}"));
            }
            Kind::Games | Kind::Scatter | Kind::Ratings | Kind::Tuning => {}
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

    fn check_size(&self, kind: Kind, roles: &Roles) -> Result<(), String> {
        let rows = if kind == Kind::Lines { usize::MAX } else { MAX_ROWS };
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

    /// Cells that lack the factor do not count against it.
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

/// More distributions than this hide one another.
const MAX_OVERLAID: usize = 5;

pub fn automatic(experiment: &Experiment) -> Vec<Figure> {
    let cells = &experiment.cells;
    let having = |metric: &str, wanted: fn(&Cell) -> bool| {
        cells.iter().positions(|cell| cell.metric(metric).is_some() && wanted(cell)).collect_vec()
    };
    let draw = |kind: Option<Kind>, metric: &str, numbers: Vec<usize>| {
        let selection = Selection::new(cells, &numbers, &experiment.schema.factors);
        let kind = kind.unwrap_or_else(|| selection.best_kind(&Roles::default()));
        let roles =
            selection.arrange(kind, Roles::default()).ok().filter(|_| !numbers.is_empty())?;
        let mut figure = Figure::new(kind, metric, numbers, roles);
        figure.look.claims = true;
        Some(figure)
    };
    let few = |metric: &str| {
        Some(having(metric, Cell::is_sampled)).filter(|numbers| numbers.len() <= MAX_OVERLAID)
    };

    let shown = experiment.shown();
    let headline = &*shown[0].name;
    let mut figures = Vec::new();
    let all = having(headline, |_| true);
    if let Some(tune) = &experiment.tune {
        figures.extend(draw(Some(Kind::Tuning), &tune.metric, vec![tune.cell]));
    }
    if experiment.sprt.is_some() {
        figures.extend(draw(Some(Kind::Sprt), headline, having(headline, Cell::is_match)));
    }
    let kind = experiment.tournament.as_ref().map(|_| Kind::Ratings);
    let diagnosed = cells.iter().positions(Cell::is_thoroughly_examined).collect_vec();
    let before = figures.len();
    figures.extend(
        Kind::OF_DIAGNOSES
            .into_iter()
            .filter_map(|kind| draw(Some(kind), headline, diagnosed.clone())),
    );
    if all.len() > 1 && (figures.len() == before || diagnosed.len() < all.len()) {
        figures.extend(draw(kind, headline, all));
    }
    if let Some(metric) = shallowest_search(experiment) {
        figures.extend(draw(Some(Kind::Thinking), metric, having(metric, Cell::is_sampled)));
    }
    let compared = draw(None, headline, having(headline, |cell| cell.baseline.is_some()));
    figures.extend(compared.map(|figure| Figure { of: Aim::Difference, ..figure }));
    let whole = shown.iter().find(|metric| {
        metric.scale == Scale::Whole && experiment.schema.sampled.contains(&*metric.name)
    });
    figures.extend(
        whole.and_then(|metric| draw(Some(Kind::Histogram), &metric.name, few(&metric.name)?)),
    );
    for breakdown in experiment
        .breakdowns
        .iter()
        .filter(|breakdown| breakdown.metric == experiment.breakdowns[0].metric)
    {
        let figure = few(&breakdown.metric)
            .and_then(|numbers| draw(Some(Kind::Breakdown), &breakdown.metric, numbers));
        figures
            .extend(figure.map(|figure| Figure { against: Some(breakdown.by.clone()), ..figure }));
    }
    if figures.is_empty() {
        figures.extend(draw(Some(Kind::Points), headline, having(headline, Cell::is_sampled)));
    }
    name_figures(&mut figures);
    figures
}
