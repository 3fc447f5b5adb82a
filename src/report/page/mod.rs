//! The pages that people read: each experiment's `summary.md`, and the list of them all.

mod cautions;
mod claims;
mod comparisons;
mod details;
mod digits;
mod first_moves;
mod index;
mod latex;
mod markdown;
mod overview;
mod results;
mod settings;
mod table;
mod tournament;
mod tuning;
mod verdict;

pub use self::claims::{ClaimRow, claim_rows};
pub use self::digits::Digits;
pub use self::digits::counted;
pub use self::index::index;
pub use self::table::Table;
pub use self::tuning::winner;
use super::figure::Picture;
use crate::analysis::Results;
use crate::experiment::{Aim, Factor, FigureKind, describe};
use crate::game::{Method, Metric};

/// A longer list of cells is summarised instead.
const MAX_ROWS: usize = 60;

/// Blocks of plain text. Each format escapes all of it, so a user's words are never markup.
#[derive(Default)]
pub struct Page(Vec<Block>);

enum Block {
    Heading(usize, String),
    Paragraph(String),
    List(Vec<String>),
    /// A table with the name of its file.
    Table(String, Table),
    Command(String),
    /// A path and a caption.
    Image(String, String),
}

impl Page {
    fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.0.push(Block::Heading(level, text.into()));
    }

    fn paragraph(&mut self, text: impl Into<String>) {
        self.0.push(Block::Paragraph(text.into()));
    }

    fn list(&mut self, items: Vec<String>) {
        self.0.extend((!items.is_empty()).then_some(Block::List(items)));
    }

    fn pictures<'a>(&mut self, pictures: impl Iterator<Item = &'a Picture<'a>>) {
        self.0.extend(
            pictures.map(|picture| Block::Image(picture.embedded(), picture.caption.clone())),
        );
    }

    /// A second table of one name becomes `name-2`.
    fn table(&mut self, name: &str, table: Table) {
        let earlier =
            self.tables().filter(|(taken, _)| taken.split('-').next() == Some(name)).count();
        self.0.push(Block::Table(
            if earlier == 0 { name.to_owned() } else { format!("{name}-{}", earlier + 1) },
            table,
        ));
    }

    pub fn tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.0.iter().filter_map(|block| match block {
            Block::Table(name, table) => Some((&**name, table)),
            _ => None,
        })
    }

    /// The main results alone, as a terminal shows them.
    pub fn brief(results: &Results<'_>) -> Self {
        let mut page = Self::default();
        tournament::add(&mut page, results);
        results::add(&mut page, results);
        page
    }
}

pub fn summary(results: &Results<'_>, pictures: &[Picture<'_>]) -> Page {
    let mut page = Page::default();
    page.heading(1, results.experiment.title());
    let description = results.experiment.presentation.description.as_deref().unwrap_or_default();
    description
        .split("\n\n")
        .filter(|part| !part.trim().is_empty())
        .for_each(|part| page.paragraph(part));
    let is_judged = results.experiment.cells.iter().any(|cell| {
        !cell.is_sampled() && cell.method == Method::Solve || cell.method == Method::Diagnose
    });
    if is_judged {
        verdict::add(&mut page, results);
    }
    tournament::add(&mut page, results);
    tuning::add(&mut page, results);
    page.heading(2, "Results");
    results::add(&mut page, results);
    cautions::add(&mut page, results);
    let is_game = |picture: &Picture<'_>| picture.figure.kind == FigureKind::Games;
    let is_difference = |picture: &Picture<'_>| picture.figure.of == Aim::Difference;
    page.pictures(pictures.iter().filter(|picture| !is_game(picture) && !is_difference(picture)));
    comparisons::add(&mut page, results);
    page.pictures(pictures.iter().filter(|picture| is_difference(picture)));
    claims::add(&mut page, results);
    details::add(&mut page, results);
    if pictures.iter().any(is_game) {
        page.heading(2, "Games");
        page.pictures(pictures.iter().filter(|picture| is_game(picture)));
    }
    if !is_judged {
        verdict::add(&mut page, results);
    }
    settings::add(&mut page, results);
    page
}

/// The first metric shown, in a line: its value, or its least and greatest.
pub fn headline(results: &Results<'_>) -> String {
    if let (Some(tournament), [standings]) =
        (&results.experiment.tournament, &results.standings[..])
    {
        let best = standings.order()[0];
        let other = if best == standings.anchor { standings.order()[1] } else { best };
        return format!(
            "{}: Elo {}, with {} at 0",
            tournament.players[other],
            tournament::elo(standings.ratings[other]),
            tournament.players[standings.anchor]
        );
    }
    let metric = results.experiment.shown()[0];
    let ranked = results.ranked(metric);
    let digits = Digits::new(metric, ranked.iter().map(|&(_, estimate)| estimate));
    let (Some(&(highest, high)), Some(&(lowest, low))) = (ranked.first(), ranked.last()) else {
        return format!("{}: no value", metric.name);
    };
    if ranked.len() == 1 {
        return format!("{}: {}", metric.name, digits.estimate(high));
    }
    if high.value == low.value {
        return format!("{}: {} throughout", metric.name, digits.value(high));
    }
    let end =
        |cell: usize, estimate| format!("{} ({})", digits.value(estimate), name_of(results, cell));
    format!("{}: from {} to {}", metric.name, end(lowest, low), end(highest, high))
}

/// What tells a cell from the others.
fn name_of(results: &Results<'_>, cell: usize) -> String {
    let name = describe(&results.experiment.cells[cell], &results.experiment.schema.factors);
    if name.is_empty() { format!("cell {cell}") } else { name }
}

/// The same, among cells of one method.
fn setup_of(results: &Results<'_>, cell: usize) -> String {
    let factors =
        results.experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method);
    let name = describe(&results.experiment.cells[cell], factors);
    if name.is_empty() { format!("cell {cell}") } else { name }
}

/// Digits that suit the metric in all of `cells`.
fn digits_of(
    results: &Results<'_>,
    metric: &Metric,
    cells: impl IntoIterator<Item = usize>,
) -> Digits {
    Digits::new(metric, cells.into_iter().filter_map(|cell| results.estimate(cell, &metric.name)))
}
