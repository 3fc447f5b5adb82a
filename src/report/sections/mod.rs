//! What `summary.md` says. Each section has a file, whose `add` writes it if it has anything to say.

mod cautions;
pub mod claims;
mod comparisons;
mod details;
pub mod faults;
mod headline;
mod overview;
mod results;
mod settings;
mod setups;
mod tournament;
mod tuning;
mod verdict;

use itertools::Itertools;

pub use self::cautions::warnings;
pub use self::headline::headline;
pub use self::tuning::winner;
pub use self::verdict::opening;
use super::figure::Picture;
use super::page::Page;
use crate::analysis::Results;
use crate::experiment::{Aim, Experiment, Factor, Figure, FigureKind, describe};
use crate::game::Method;
use crate::game::digits::counted;

/// A longer list of cells is summarised instead.
const MAX_ROWS: usize = 60;
/// Wider tables are split.
const MAX_VALUE_COLUMNS: usize = 4;
/// The percentiles that describe a distribution, and their headings.
const PERCENTILES: [u64; 7] = [0, 5, 25, 50, 75, 95, 100];
const PERCENTILE_HEADINGS: [&str; 7] = ["least", "5%", "25%", "median", "75%", "95%", "greatest"];

pub fn summary(results: &Results<'_>, pictures: &[Picture<'_>]) -> Page {
    let experiment = results.experiment;
    let is_game = |figure: &Figure| figure.kind == FigureKind::Games;
    let is_difference = |figure: &Figure| figure.of == Aim::Difference;
    let leads_with_verdict = experiment.cells.iter().any(|cell| {
        (!cell.is_sampled() && cell.method == Method::Solve) || cell.method == Method::Diagnose
    });

    let mut page = Page::default();
    page.heading(1, experiment.title());
    page.paragraphs(verdict::opening(results));
    for warning in warnings(results) {
        page.paragraph(format!("Warning: {warning}."));
    }
    let description = experiment.presentation.description.as_deref().unwrap_or_default();
    for part in description.split("\n\n").filter(|part| !part.trim().is_empty()) {
        page.paragraph(part);
    }
    if leads_with_verdict {
        verdict::add(&mut page, results);
    }
    tournament::add(&mut page, results);
    tuning::add(&mut page, results);
    page.heading(2, "Results");
    results::add(&mut page, results);
    cautions::add(&mut page, results);
    add_pictures(&mut page, pictures, |figure| !is_game(figure) && !is_difference(figure));
    comparisons::add(&mut page, results);
    add_pictures(&mut page, pictures, is_difference);
    claims::add(&mut page, results);
    details::add(&mut page, results);
    if pictures.iter().any(|picture| is_game(picture.figure)) {
        page.heading(2, "Games");
        add_pictures(&mut page, pictures, is_game);
    }
    if !leads_with_verdict {
        verdict::add(&mut page, results);
    }
    settings::add(&mut page, results);
    page
}

impl Page {
    /// The main results alone, as a terminal shows them.
    pub fn brief(results: &Results<'_>) -> Self {
        let mut page = Self::default();
        tournament::add(&mut page, results);
        results::add(&mut page, results);
        page
    }
}

fn add_pictures(page: &mut Page, pictures: &[Picture<'_>], belongs: impl Fn(&Figure) -> bool) {
    for picture in pictures.iter().filter(|picture| belongs(picture.figure)) {
        page.image(picture.embedded(), picture.caption.clone());
    }
}

/// The characters that a list of names may take in a sentence.
const MAX_LIST_LENGTH: usize = 120;

/// What tells a cell from the others.
pub fn name_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(describe(&experiment.cells[cell], &experiment.schema.factors), cell)
}

/// The same, among cells of one method.
pub fn setup_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(describe(&experiment.cells[cell], setup_factors(experiment)), cell)
}

/// The cells' setups by name, or else their count if the names would be long.
pub fn setups_or_count(results: &Results<'_>, cells: &[usize]) -> String {
    let names = cells.iter().take(MAX_LIST_LENGTH).map(|&cell| setup_of(results, cell)).join("; ");
    if cells.len() == 1 || names.chars().count() <= MAX_LIST_LENGTH {
        names
    } else {
        counted(cells.len() as u64, "cell")
    }
}

/// The factors other than the method. Cells that agree on them all are one setup.
pub fn setup_factors(experiment: &Experiment) -> impl Iterator<Item = &Factor> {
    experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method)
}

fn or_number(name: String, cell: usize) -> String {
    if name.is_empty() { format!("cell {cell}") } else { name }
}
