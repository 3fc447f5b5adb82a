//! What `summary.md` says. Each section has a file, whose `add` writes it if it has anything to say.

mod best;
mod cautions;
pub mod claims;
mod comparisons;
mod details;
pub mod faults;
mod headline;
mod overview;
mod own_table;
mod results;
mod settings;
mod setups;
mod sprt;
mod tournament;
mod tuning;
pub mod verdict;
mod wording;

use itertools::Itertools;

pub use self::cautions::warnings;
pub use self::headline::{answer, headline};
pub use self::tournament::group_of;
pub use self::tuning::winner;
pub use self::wording::fill;

use super::figure::Picture;
use super::page::{Game, Page};
use crate::analysis::Results;
use crate::english::{count, counted, listed};
use crate::experiment::{Aim, Figure, FigureKind};
use crate::game::Method;

/// A longer list of cells is summarised instead.
const MAX_ROWS: usize = 60;
/// Wider tables are split.
const MAX_VALUE_COLUMNS: usize = 4;
/// The percentiles that describe a distribution, and their headings.
const PERCENTILES: [u64; 7] = [0, 5, 25, 50, 75, 95, 100];
const PERCENTILE_HEADINGS: [&str; 7] = ["least", "5%", "25%", "median", "75%", "95%", "greatest"];

pub fn summary(
    results: &Results<'_>,
    answer: &str,
    pictures: &[Picture<'_>],
    games: Vec<Game>,
) -> Page {
    let experiment = results.experiment;
    let is_game = |figure: &Figure| figure.kind == FigureKind::Games;
    let is_difference = |figure: &Figure| figure.of == Aim::Difference;
    let leads_with_verdict = experiment.cells.iter().any(|cell| {
        (!cell.is_sampled() && cell.method == Method::Solve) || cell.method == Method::Diagnose
    });

    let mut page = Page::default();
    page.heading(1, experiment.title());
    page.lead(answer);
    for warning in warnings(results) {
        page.paragraph(format!("Warning: {warning}."));
    }
    let description = experiment.presentation.description.as_deref().unwrap_or_default();
    for part in description.split("\n\n").filter(|part| !part.trim().is_empty()) {
        page.paragraph(part);
    }
    if let Some(texts) = &experiment.presentation.authorship.left_out {
        page.paragraph(format!(
            "Left out, as written for other setups: the file's {texts}. playlab check says how to take the wording up again."
        ));
    }
    own_table::add_all(&mut page, results);
    best::add(&mut page, results);
    if leads_with_verdict {
        verdict::add(&mut page, results);
    }
    tournament::add(&mut page, results);
    tuning::add(&mut page, results);
    sprt::add(&mut page, results);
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
    page.games(Some("Games to step through"), games);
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
        page.image(picture.image());
    }
}

/// The characters that a list of names may take in a sentence.
const MAX_LIST_LENGTH: usize = 120;

/// Such as `50 trials (worth 5 distinct)`, for a `number` of a cell's trials or games.
fn with_distinct(results: &Results<'_>, cell: usize, number: u64, noun: &str) -> String {
    let distinct = results.distinct_trials(cell).zip(results.trials(cell));
    let distinct = distinct.map(|(distinct, all)| {
        let share = (u128::from(number) * u128::from(distinct)).div_ceil(all.into());
        format!(" (worth {} distinct)", count(share))
    });
    counted(number, noun) + &distinct.unwrap_or_default()
}

/// What tells a cell from the others.
pub fn name_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(results.names().describe(&experiment.cells[cell], &experiment.schema.factors), cell)
}

/// The same, among cells of one method.
pub fn setup_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(results.names().describe(&experiment.cells[cell], experiment.setup_factors()), cell)
}

/// The cells' setups by name, or else their count if the names would be long.
pub fn setups_or_count(results: &Results<'_>, cells: &[usize]) -> String {
    let names = cells.iter().take(MAX_LIST_LENGTH).map(|&cell| setup_of(results, cell));
    list_within(&names.collect_vec(), MAX_LIST_LENGTH)
        .unwrap_or_else(|| counted(cells.len() as u64, "setup"))
}

/// Names in a sentence, if they take at most `room` characters or there is only one.
pub fn list_within(names: &[String], room: usize) -> Option<String> {
    let is_plain = |name: &String| !name.contains(", ") && !name.contains(" and ");
    let list = if names.iter().all(is_plain) { listed(names, "and") } else { names.join("; ") };
    (names.len() == 1 || list.chars().count() <= room).then_some(list)
}

fn or_number(name: String, cell: usize) -> String {
    if name.is_empty() { format!("setup {cell}") } else { name }
}
