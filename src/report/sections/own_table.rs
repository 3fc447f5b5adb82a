//! Sets out the tables that the file designs.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

use super::wording::fill;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::count;
use crate::experiment::Aim;
use crate::experiment::table::{Column, Content, IntervalStyle, MarkIn, OwnTable, Values};
use crate::report::page::{Page, TableEntry, TextTable, Tiers};
use crate::stats::Estimate;

/// The cells of one row.
type RowCells = Vec<usize>;
/// A heading in one line, and in two tiers if it has them.
type Heading = (String, Option<Tiers>);

pub fn add_all(page: &mut Page, results: &Results<'_>) {
    for design in &results.experiment.presentation.own_tables {
        let tabulation = Tabulation::new(results, design);
        page.table(&design.name, tabulation.table());
        page.paragraphs(tabulation.key());
    }
}

struct Tabulation<'a> {
    results: &'a Results<'a>,
    design: &'a OwnTable,
    rows: Vec<RowCells>,
    /// Each level of the factor that runs across, with the first cell that has that level.
    levels: Vec<(Option<String>, usize)>,
}

impl<'a> Tabulation<'a> {
    fn new(results: &'a Results<'a>, design: &'a OwnTable) -> Self {
        let cells = &results.experiment.cells;
        let mut rows: IndexMap<_, RowCells> = IndexMap::new();
        for &cell in &design.cells {
            let levels = design
                .columns
                .iter()
                .filter_map(Column::factor)
                .map(|factor| factor.level(&cells[cell]));
            rows.entry(levels.collect_vec()).or_default().push(cell);
        }
        let levels = design.cells.iter().map(|&cell| {
            (design.across.as_ref().and_then(|across| across.level(&cells[cell])), cell)
        });
        Self {
            results,
            design,
            rows: rows.into_values().collect(),
            levels: levels.unique_by(|(level, _)| level.clone()).collect(),
        }
    }

    fn table(&self) -> TextTable {
        let (results, design) = (self.results, self.design);
        let ((headings, tiers), columns): ((Vec<_>, Vec<_>), Vec<Vec<TableEntry>>) =
            design.columns.iter().flat_map(|column| self.columns(column)).unzip();
        let mut table = TextTable::new(headings).with_tiers(tiers);
        (0..self.rows.len())
            .for_each(|row| table.push(columns.iter().map(|column| column[row].clone())));
        table.caption = design.caption.as_ref().map(|caption| fill(results, caption));
        (table.label, table.width) = (design.label.clone(), design.width);
        table.without_blank_columns()
    }

    /// The table's one column of values, if it runs across and so is headed by the levels alone.
    fn lone_values(&self) -> Option<&'a Values> {
        let columns =
            self.design.columns.iter().filter_map(|column| Some((column, column.values()?)));
        let (column, values) = columns.exactly_one().ok()?;
        (column.heading.is_none() && self.design.across.is_some()).then_some(values)
    }

    /// What such a table's entries are, unless its caption is likely to say so.
    fn key(&self) -> Option<String> {
        let is_unsaid =
            |values: &&Values| self.design.caption.is_none() || values.of == Aim::Difference;
        self.lone_values()
            .filter(is_unsaid)
            .map(|values| format!("Entries: {}.", self.measure(values)))
    }

    /// The heading and the entries of each printed column that a column of the design expands to.
    fn columns(&self, column: &Column) -> Vec<(Heading, Vec<TableEntry>)> {
        let (results, names) = (self.results, self.results.names());
        let plain = |usual: String, text: &dyn Fn(usize) -> Option<String>| {
            let entry =
                |row: &RowCells| row.iter().find_map(|&cell| text(cell)).unwrap_or_default().into();
            vec![(
                (column.heading.clone().unwrap_or(usual), None),
                self.rows.iter().map(entry).collect(),
            )]
        };
        match &column.content {
            Content::Factor(factor) => plain(names.factor(factor), &|cell| {
                names.level(factor, &results.experiment.cells[cell])
            }),
            Content::Trials => plain("trials".to_owned(), &|cell| results.trials(cell).map(count)),
            Content::Values(values) => {
                let headings =
                    self.levels.iter().map(|&(_, cell)| self.heading(column, values, cell));
                headings.zip(self.entries(values)).collect()
            }
        }
    }

    /// What a column of values measures, with its unit.
    fn measure(&self, values: &Values) -> String {
        let metric = self.results.experiment.schema.metric(&values.metric);
        let name = metric.map(|metric| self.results.names().metric(metric)).unwrap_or_default();
        match values.of {
            Aim::Difference if metric.is_some_and(|metric| metric.is_percent()) => {
                format!("difference in {name} (points)")
            }
            Aim::Difference => format!("difference in {name}"),
            Aim::Estimate => name,
        }
    }

    fn heading(&self, column: &Column, values: &Values, cell: usize) -> Heading {
        let span = column.heading.clone().unwrap_or_else(|| self.measure(values));
        let level =
            |across| self.results.names().phrase(across, &self.results.experiment.cells[cell]);
        let Some(own) = self.design.across.as_ref().and_then(level) else { return (span, None) };
        let line =
            if self.lone_values().is_some() { own.clone() } else { format!("{span}, {own}") };
        (line, Some(Tiers { span: Some(span), own }))
    }

    /// The estimate for a row and a level. A computed value is preferred to a sampled one.
    fn estimate(
        &self,
        values: &Values,
        row: &RowCells,
        level: &Option<String>,
    ) -> Option<Estimate> {
        let (results, cells) = (self.results, &self.results.experiment.cells);
        let at_level = row.iter().filter(|&&cell| {
            self.design.across.as_ref().and_then(|across| across.level(&cells[cell])) == *level
        });
        at_level.sorted_by_key(|&&cell| cells[cell].is_sampled()).find_map(|&cell| {
            match values.of {
                Aim::Estimate => results.estimate(cell, &values.metric),
                Aim::Difference => results.difference(cell, &values.metric),
            }
        })
    }

    /// The entries of a column of values, indexed by level and then by row.
    fn entries(&self, values: &Values) -> Vec<Vec<TableEntry>> {
        let of_level = |(level, _): &(Option<String>, usize)| {
            self.rows.iter().map(|row| self.estimate(values, row, level)).collect_vec()
        };
        let estimates = self.levels.iter().map(of_level).collect_vec();
        let percent = self
            .results
            .experiment
            .schema
            .metric(&values.metric)
            .is_some_and(|metric| metric.is_percent());
        let digits = match values.decimals {
            Some(decimals) => Digits::fixed(percent, decimals),
            None => Digits::of(percent, estimates.iter().flatten().flatten().copied()),
        };
        let marked = self.marked(values, &estimates);
        let entry = |level: usize, row: usize| {
            let entry = TableEntry::of(estimates[level][row], |it| written(values, digits, it));
            entry.strong_if(marked.contains(&(level, row)))
        };
        (0..estimates.len())
            .map(|level| (0..self.rows.len()).map(|row| entry(level, row)).collect())
            .collect()
    }

    /// The level and the row of the best entry in each row, or in each column, as the design asks.
    fn marked(
        &self,
        values: &Values,
        estimates: &[Vec<Option<Estimate>>],
    ) -> HashSet<(usize, usize)> {
        let cost = |(level, row): (usize, usize)| {
            Some(((level, row), values.mark?.cost(estimates[level][row]?.value)))
        };
        let costs = iproduct!(0..estimates.len(), 0..self.rows.len()).filter_map(cost);
        let lines =
            costs.into_group_map_by(
                |&((level, row), _)| if self.design.mark_in == MarkIn::Row { row } else { level },
            );
        let least = lines
            .into_values()
            .flat_map(|line| line.into_iter().min_set_by(|a, b| a.1.total_cmp(&b.1)));
        least.map(|(place, _)| place).collect()
    }
}

fn written(values: &Values, digits: Digits, estimate: Estimate) -> String {
    let write = if values.of == Aim::Difference { Digits::difference } else { Digits::range };
    let error = match values.interval {
        IntervalStyle::Range => return write(digits, estimate),
        IntervalStyle::PlusMinus => estimate.half_width(),
        IntervalStyle::Se => estimate.interval.map(|interval| interval.se),
        IntervalStyle::None => None,
    };
    let error =
        error.filter(|&error| error > 0.0).map(|error| format!(" ± {}", digits.bare(error)));
    write(digits, Estimate::certain(estimate.value)) + &error.unwrap_or_default()
}
