//! What `summary.md` says. Each section has a file, whose `add` writes it if it has anything to say.

mod answer;
mod band;
mod best;
mod by_key;
mod cards;
mod cautions;
pub mod claims;
mod comparisons;
mod details;
pub mod faults;
mod headline;
mod limits;
mod overview;
mod own_table;
mod results;
mod settings;
mod setups;
mod sprt;
mod tournament;
mod training;
mod tuning;
mod verdict;
mod wording;

use std::path::Path;

pub use self::answer::{answer, headline};
pub use self::cautions::warnings;
pub use self::settings::PIPED_FILE;
pub use self::tuning::winner;
pub use self::wording::fill;
use crate::analysis::Results;
use crate::experiment::{Aim, Figure, FigureKind};
use crate::game::Method;
use crate::report::figure::Picture;
use crate::report::page::{EmbeddedGame, Page};

/// `folder` is where the outputs will be.
pub fn summary(
    results: &Results<'_>,
    answer: &str,
    pictures: &[Picture<'_>],
    games: Vec<EmbeddedGame>,
    folder: &Path,
) -> Page {
    let experiment = results.experiment;
    let is_game = |figure: &Figure| figure.kind == FigureKind::Games;
    let is_difference = |figure: &Figure| figure.of == Aim::Difference;
    let is_curve = |figure: &Figure| figure.kind == FigureKind::Learning;
    let is_by_key = |figure: &Figure| figure.kind == FigureKind::Keys;
    let leads_with_verdict = experiment.cells.iter().any(|cell| {
        (!cell.is_sampled() && cell.method == Method::Solve) || cell.method == Method::Diagnose
    });

    let mut page = Page::default();
    page.heading(1, experiment.title());
    page.lead(answer);
    for warning in cautions::warnings(results) {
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
    add_pictures(&mut page, pictures, |figure| {
        !is_game(figure) && !is_difference(figure) && !is_curve(figure) && !is_by_key(figure)
    });
    by_key::add(&mut page, results);
    add_pictures(&mut page, pictures, is_by_key);
    comparisons::add(&mut page, results);
    add_pictures(&mut page, pictures, is_difference);
    claims::add(&mut page, results);
    details::add(&mut page, results);
    let curves = pictures.iter().filter(|picture| is_curve(picture.figure));
    training::add(&mut page, results, curves.map(Picture::image));
    if pictures.iter().any(|picture| is_game(picture.figure)) {
        page.heading(2, "Games");
        add_pictures(&mut page, pictures, is_game);
    }
    if !leads_with_verdict {
        verdict::add(&mut page, results);
    }
    page.games_to_step_through(Some("Games to step through"), games);
    settings::add(&mut page, results, folder);
    page
}

impl Page {
    /// The main results alone, as a terminal shows them.
    pub fn brief(results: &Results<'_>) -> Self {
        let mut page = Self::default();
        tournament::add(&mut page, results);
        results::add(&mut page, results);
        by_key::add(&mut page, results);
        page
    }
}

fn add_pictures(page: &mut Page, pictures: &[Picture<'_>], belongs: impl Fn(&Figure) -> bool) {
    for picture in pictures.iter().filter(|picture| belongs(picture.figure)) {
        page.image(picture.image());
    }
}
