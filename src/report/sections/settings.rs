//! What was run, said once, and the command that runs it again.

use std::path::Path;

use itertools::{Itertools, chain};

use super::limits::MAX_ROWS;
use super::setups::case_columns;
use crate::analysis::Results;
use crate::english;
use crate::experiment::{Aim, Cell, Experiment, Filtered, STANDARD_INPUT, Tournament};
use crate::report::page::{Page, TextTable};
use crate::report::phrases::{setup_of, setups_or_count};

/// A copy of an experiment that came from standard input.
pub const PIPED_FILE: &str = "experiment.toml";
/// More seeds than this are counted, not listed.
const MAX_SEEDS: usize = 10;
/// The most cells whose notes on their players are read. A note may take a few games to write.
const MAX_NOTES: usize = 16;

pub fn add(page: &mut Page, results: &Results<'_>, folder: &Path) {
    let experiment = results.experiment;
    page.heading(2, "Settings");
    let mut table = TextTable::new(["setting", "value"]);
    // A tournament's players have a table of their own.
    let is_seated = |path: &str| {
        let is_deck =
            experiment.cells[0].listing.parameter(path).is_some_and(|listed| listed.field.per_seat);
        experiment
            .tournament
            .as_ref()
            .is_some_and(|known| known.seats_with(path) || known.has_decks && is_deck)
    };
    let shared = shared_parameters(results).filter(|(path, _)| !is_seated(path));
    for (name, value) in run_settings(results).into_iter().chain(shared) {
        table.push([name, &value]);
    }
    page.table("settings", table);
    for caveat in
        experiment.cells.iter().filter_map(|cell| cell.listing.definition.caveat.as_ref()).unique()
    {
        page.paragraph(caveat);
    }
    page.paragraph(notes_on_players(experiment));
    match &experiment.tournament {
        Some(tournament) => add_players(page, experiment, tournament),
        None => add_cases(page, experiment),
    }
    let mut table = TextTable::new(["metric", "key", "meaning"]);
    for metric in results.shown() {
        table.push([&results.names().metric(metric), &*metric.name, metric.meaning()]);
    }
    page.table("metrics", table);
    page.heading(2, "Reproduce");
    page.code(command(experiment, folder));
    if results.cells() > 1 && results.samples().next().is_some() {
        page.paragraph(
            "A setup's number is what the Parquet tables and playlab replay call its cell.",
        );
    }
}

/// What the games say of how their players choose.
fn notes_on_players(experiment: &Experiment) -> String {
    let notes =
        experiment.cells.iter().filter_map(|cell| cell.sampler()?.extras().note_on_players());
    match &notes.take(MAX_NOTES).unique().collect_vec()[..] {
        notes @ [_, _, ..] => format!("In some setups: {}", notes.join(" In others: ")),
        notes => notes.concat(),
    }
}

fn run_settings<'a>(results: &Results<'a>) -> Vec<(&'a str, String)> {
    let experiment = results.experiment;
    let cells = || experiment.cells.iter();
    let mut rows = vec![
        ("game", cells().map(Cell::game).unique().join(", ")),
        ("method", cells().map(|cell| cell.method.name()).unique().join(", ")),
    ];
    let trials = results.samples().map(|(_, sample)| sample.trials);
    if let Some((least, most)) = trials.minmax().into_option() {
        let seeds = &experiment.seeds;
        let range = [least, most].into_iter().dedup().map(english::count).join(" to ");
        rows.push((
            "trials",
            if seeds.len() > 1 { format!("{range} for each seed") } else { range },
        ));
        rows.push(match seeds.len() {
            1 => ("seed", seeds[0].to_string()),
            ..=MAX_SEEDS => ("seeds", seeds.iter().join(", ")),
            many => ("seeds", format!("{many}, from {} to {}", seeds[0], seeds[many - 1])),
        });
    }
    if let Some(precision) = &experiment.precision {
        let of = if precision.of == Aim::Difference { "the difference in " } else { "" };
        rows.push((
            "precision",
            format!("until {of}{} is known to ±{}", precision.metric, precision.half_width),
        ));
    }
    if let Some(Filtered { text, dropped, .. }) = &experiment.filter {
        rows.push((
            "where",
            format!("{text}, which drops {}", english::counted(*dropped, "setup")),
        ));
    }
    rows
}

/// The parameters that have the same value in every cell that has them.
/// Weights left at 0 are not worth a line.
fn shared_parameters<'a>(results: &Results<'a>) -> impl Iterator<Item = (&'a str, String)> {
    let experiment = results.experiment;
    experiment.schema.parameters.iter().filter(|column| !column.differs).filter_map(|column| {
        let cell = experiment.cells.iter().find(|cell| cell.value(&column.path).is_some())?;
        let value = cell.value(&column.path)?;
        let is_off = value.number() == Some(0.0) || value.flag() == Some(false);
        (!(is_off && cell.has_default(&column.path))).then_some(())?;
        let only = column.varies.then(|| holders(results, &column.path)).flatten();
        let only = only.map(|holders| format!(", only for {holders}")).unwrap_or_default();
        Some((&*column.path, format!("{value}{only}")))
    })
}

/// The setups that have a parameter, unless they all do.
fn holders(results: &Results<'_>, path: &str) -> Option<String> {
    let cells = &results.experiment.cells;
    let setup = |cell: &usize| setup_of(results, *cell);
    let holders = cells.iter().positions(|cell| cell.value(path).is_some()).unique_by(setup);
    let holders = holders.collect_vec();
    let all = (0..cells.len()).unique_by(setup).count();
    (holders.len() < all).then(|| setups_or_count(results, &holders))
}

/// What each case sets, if the table of results has no room for that.
fn add_cases(page: &mut Page, experiment: &Experiment) {
    let cases = experiment.cells.chunk_by(|a, b| a.case == b.case).collect_vec();
    let in_results = case_columns(experiment).is_some() && experiment.cells.len() <= MAX_ROWS / 2;
    if in_results || !(2..=MAX_ROWS).contains(&cases.len()) {
        return;
    }
    let several_games = !experiment.cells.iter().map(Cell::game).all_equal();
    let mut table = TextTable::new(["case", "game", "settings that are not the default"]);
    for cells in cases {
        let differing = experiment.schema.parameters.iter().filter(|column| column.differs);
        let settings = differing.filter_map(|column| setting(cells, &column.path)).join(", ");
        let game = if several_games { cells[0].game() } else { "" };
        table.push([cells[0].label.as_deref().unwrap_or_default(), game, &settings]);
    }
    page.table("cases", table.without_blank_columns());
}

/// What each player sets, as seen in its first match.
fn add_players(page: &mut Page, experiment: &Experiment, tournament: &Tournament) {
    let mut table = TextTable::new(["player", "kind", "settings that are not the default"]);
    for (player, name) in tournament.players.iter().enumerate() {
        let seated = experiment.cells.chunk_by(|a, b| a.case == b.case).find_map(|cells| {
            let seat = tournament.pairs[cells[0].case].iter().position(|&other| other == player)?;
            Some((cells, format!("{}.", tournament.seats[seat])))
        });
        let Some((cells, seat)) = seated else { continue };
        let kind = format!("{seat}kind");
        let paths = cells[0].listing.paths().filter(|path| ***path != *kind);
        let settings = paths
            .filter_map(|path| Some(setting(cells, path)?.strip_prefix(&seat)?.to_owned()))
            .join(", ");
        let kind = cells[0].value(&kind).map(ToString::to_string).unwrap_or_default();
        table.push([name, &kind, &settings]);
    }
    page.table("players", table.without_blank_columns());
}

/// `path = value`, if the cells that have the parameter agree on it and it is not the default.
fn setting(cells: &[Cell], path: &str) -> Option<String> {
    let value = cells.iter().filter_map(|cell| cell.value(path)).all_equal_value().ok()?;
    let is_set = |cell: &Cell| cell.value(path).is_some() && !cell.has_default(path);
    cells.iter().any(is_set).then(|| format!("{path} = {value}"))
}

/// It works in the folder where the run was made.
fn command(experiment: &Experiment, folder: &Path) -> String {
    let is_named = |name: &&str| {
        let mut values = experiment.cells.iter().flat_map(|cell| cell.values.iter().flatten());
        values.any(|value| value.text().is_some_and(|text| text.eq_ignore_ascii_case(name)))
    };
    let engines = experiment.overrides.programs.names().filter(is_named).sorted().dedup();
    let words = chain!(
        [if experiment.piped.is_some() {
            STANDARD_INPUT.to_owned()
        } else {
            as_from_here(&experiment.path)
        }],
        experiment.overrides.arguments(),
        engines.flat_map(|name| ["--engine".to_owned(), format!("{name}=COMMAND")])
    );
    let quote = |word: String| shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from);
    let input = experiment
        .piped
        .as_ref()
        .map(|_| format!(" < {}", quote(as_from_here(&folder.join(PIPED_FILE)))))
        .unwrap_or_default();
    format!("playlab run {}{input}", words.map(quote).join(" "))
}

/// A path from the current folder, with `/` on every system. It has no user's home in it, which a page
/// that is sent should not give away.
pub fn as_from_here(path: &Path) -> String {
    let (path, here) =
        (std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), std::env::current_dir());
    let path = here.ok().and_then(|here| pathdiff::diff_paths(&path, here)).unwrap_or(path);
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name.starts_with('-') { format!("./{name}") } else { name }
}
