//! What an experiment says of any such game, and the work that each method makes of it.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::Rulebook;
use super::diagnose::{self, Examination};
use super::exact::Exact;
use super::lineup::{AddStrategy, Lineup};
use super::recall::MAX_SOLVED_PLAYERS;
use super::ruleset::Ruleset;
use super::simulate::Simulation;
use super::solve::{Solve, has_rivals};
use crate::game::Method::{self, Diagnose, Simulate};
use crate::game::{
    Better, Definition, Field, Metric, Parameter, ParameterTable, Role, Scale, Seats, Settings,
    TableKind, Work,
};
use crate::input::Problem;

/// A file that is diagnosed by itself is tried with at most this many numbers of players.
const MAX_TABLE_SIZES: usize = 5;

pub const EVERYONE: &str = "everyone";
/// The two entrants of a tournament's match.
pub const ENTRANTS: [&str; 2] = ["match_first", "match_second"];
/// The methods that seat the experiment's own players.
const PLAYED: &[Method] = &[Simulate, Method::Exact];

pub const MAX_TURNS: Parameter<u32> = Parameter::whole(
    "max_turns",
    1..=1_000_000_000,
    Some(10_000),
    "a game that passes this many turns is unfinished",
)
.for_methods(&[Simulate, Diagnose]);
pub const BUDGET: Parameter<usize> = Parameter::whole(
    "budget",
    1..=1_000_000_000,
    Some(10_000_000),
    "the positions that may be held in memory before a game is called unsolved",
);
pub const MAX_EXPLOITABILITY: Parameter<f64> = Parameter::number(
    "max_exploitability",
    1e-12..=1e9,
    1e-4,
    "how near to an equilibrium a game with secrets is solved",
);
const TOTAL_PLAYOUTS: Parameter<u64> = Parameter::whole(
    "total_playouts",
    1000..=1_000_000_000_000,
    Some(diagnose::USUAL_PLAYOUTS as i64),
    "the effort of a diagnosis, in games of 100 steps, real or imagined",
)
.for_methods(&[Diagnose]);
pub const WATCHED_OPTION: Parameter<Arc<str>> =
    Parameter::text("watched_option", "pass", "an option, as replays write it, for `option_taken`")
        .for_methods(&[Simulate]);
pub const PLAYOUTS: Parameter<u32> = Parameter::whole(
    "playouts",
    1..=1_000_000,
    Some(200),
    "the games that it imagines before each move",
)
.counting("playout");
pub const ERROR: &str = "error";

/// Names that a game's own strategies, and their parameters, cannot have.
pub const RESERVED_KINDS: [&str; 4] = ["random", "first_legal", "mcts", "perfect"];
pub const RESERVED_PLAYER_KEYS: [&str; 3] = ["kind", ERROR, PLAYOUTS.name()];

pub const DRAWS: Metric = Metric::new("draws", Scale::Rate, "everyone has the same score")
    .incidental()
    .in_role(Role::Draws);
const TURNS: Metric = Metric::new("turns", Scale::Whole, "the turns that the game took");
pub const UNFINISHED: Metric =
    Metric::new("unfinished", Scale::Rate, "the game did not end").in_role(Role::Warning);
const BLIND_MOVES: Metric = Metric::new(
    "blind_moves",
    Scale::Whole,
    "a thinking player moved at random, since no guess fitted what it had seen or no imagined game ended",
)
.in_role(Role::Warning);
pub const MATCH_POINTS: Metric = Metric::new(
    "match_points",
    Scale::Share,
    "tournament: how often the first entrant outscored the second, a tie being half",
)
.titled("first entrant's points")
.better(Better::Higher)
.of_side(ENTRANTS[0])
.in_role(Role::Points);
pub const OPTION_TAKEN: Metric = Metric::new(
    "option_taken",
    Scale::Share,
    "with `watched_option`: the share of its offers in the game that were taken",
);
pub const EXPLOITABILITY: Metric = Metric::new(
    "exploitability",
    Scale::Real,
    "solve: the mean of what the players could gain by a best response to the solution",
)
.in_role(Role::Exploitability);

fn is_numbered(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|number| number.parse::<u8>().is_ok())
}

pub fn is_reserved_parameter(name: &str) -> bool {
    let limits =
        [MAX_TURNS.name(), BUDGET.name(), MAX_EXPLOITABILITY.name(), TOTAL_PLAYOUTS.name()];
    let mut names = chain!([EVERYONE, "players", WATCHED_OPTION.name()], limits, ENTRANTS);
    names.any(|ours| ours == name) || is_numbered(name, "seat_")
}

pub fn is_reserved_metric(name: &str) -> bool {
    [DRAWS, TURNS, UNFINISHED, BLIND_MOVES, MATCH_POINTS, OPTION_TAKEN, EXPLOITABILITY]
        .iter()
        .any(|ours| ours.name == name)
        || ["score_", "wins_"].iter().any(|stem| is_numbered(name, stem))
}

pub fn seat_table(seat: usize) -> String {
    format!("seat_{}", seat + 1)
}

/// The numbers of players that a game is for.
#[derive(Clone, Copy)]
pub struct Players {
    pub least: usize,
    pub most: usize,
    pub usual: usize,
}

impl Players {
    fn field(self) -> Option<Field> {
        let (range, usual) = (self.least as i64..=self.most as i64, Some(self.usual as i64));
        (self.least < self.most).then(|| {
            Field::whole("players", range, usual, "the number of players").counting("player")
        })
    }

    pub fn in_cell(self, settings: &Settings<'_>) -> usize {
        settings.whole("players").map_or(self.usual, |count| count as usize)
    }

    /// The experiment that diagnoses the game at each size of table, for the usual effort in all.
    fn diagnosis(self) -> String {
        let sizes = match Vec::from_iter(self.least..=self.most) {
            all if all.len() <= MAX_TABLE_SIZES => all,
            _ => [self.least, self.usual, self.most].into_iter().dedup().collect(),
        };
        let effort = diagnose::USUAL_PLAYOUTS / sizes.len() as u64;
        let grid = format!("params.{} = {effort}\ngrid.players = {sizes:?}", TOTAL_PLAYOUTS.name());
        format!("method = 'diagnose'\n{}", if sizes.len() > 1 { &grid } else { "" })
    }
}

/// The definition of a game with these parameters, metrics and strategies.
pub fn definition(
    about: &str,
    players: Players,
    fields: impl IntoIterator<Item = Field>,
    metrics: &[Metric],
    strategies: impl IntoIterator<Item = TableKind>,
) -> Definition {
    let usual = [
        TableKind::new("random", []),
        TableKind::new("first_legal", []),
        TableKind::new("mcts", [PLAYOUTS.field()]),
        TableKind::new("perfect", []),
    ];
    let kinds = Vec::from_iter(chain(usual, strategies));
    let table = |name: &str, help: &str| {
        let error = Field::number(ERROR, 0.0..=1.0, None, "the chance of a random move instead");
        ParameterTable::of_kinds(name, help, kinds.clone()).field(error).for_methods(PLAYED)
    };
    let seats = (0..players.most).map(|seat| table(&seat_table(seat), "the player in this seat"));
    let entrants = ENTRANTS.map(|name| table(name, "an entrant, whom [tournament] sets"));
    let others = [MATCH_POINTS, OPTION_TAKEN, EXPLOITABILITY];
    let metrics = Vec::from_iter(chain!(game_metrics(players.most, metrics), warnings(), others));
    let methods = [Simulate, Method::Exact, Method::Solve, Diagnose];
    let definition = Definition::new("script", about, methods, metrics)
        .fields(players.field())
        .fields(fields)
        .fields([
            MAX_TURNS.field(),
            BUDGET.field(),
            MAX_EXPLOITABILITY.field(),
            TOTAL_PLAYOUTS.field(),
            WATCHED_OPTION.field(),
        ])
        .table(table(EVERYONE, "the player in every seat that has none of its own"))
        .seats(Seats::new(ENTRANTS))
        .judged_by(diagnose::judge)
        .at_table(format!("params.{EVERYONE} = 'mcts'"))
        .by_itself(players.diagnosis());
    seats.chain(entrants).map(ParameterTable::optional).fold(definition, Definition::table)
}

fn for_each_player(players: usize, stem: &str, scale: Scale, help: &str) -> Vec<Metric> {
    let metric = |player| {
        let metric =
            Metric::named(format!("{stem}_{player}"), scale, format!("player {player}{help}"));
        let title = if players > 1 { format!("player {player}'s {stem}") } else { stem.to_owned() };
        let side = if players > 1 { seat_table(player - 1) } else { String::new() };
        Metric { title: title.into(), side: side.into(), ..metric.better(Better::Higher) }
    };
    (1..=players).map(metric).collect()
}

pub fn score_metrics(players: usize) -> Vec<Metric> {
    let scores = for_each_player(players, "score", Scale::Real, "'s score");
    scores.into_iter().map(|score| score.in_role(Role::Score)).collect()
}

/// In the order of [`game_row`].
pub fn game_metrics(players: usize, own: &[Metric]) -> Vec<Metric> {
    let wins = for_each_player(players, "wins", Scale::Rate, " wins, alone or with others");
    let endings = chain(wins.into_iter().map(|wins| wins.in_role(Role::Wins)), [DRAWS])
        .filter(|_| players > 1);
    chain!(endings, score_metrics(players), [TURNS], own.iter().cloned()).collect()
}

/// Adds the metrics of one game. An unfinished one has no `scores`, and gets `no_score` for each.
pub fn game_row(
    row: &mut Vec<f64>,
    players: usize,
    scores: &[f64],
    no_score: f64,
    turns: u32,
    counts: &[f64],
) {
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    let is_drawn = !scores.is_empty() && scores.iter().all(|&score| score == top);
    if players > 1 {
        let wins = (0..players).map(|seat| !is_drawn && scores.get(seat) == Some(&top));
        row.extend(wins.chain([is_drawn]).map(f64::from));
    }
    row.extend((0..players).map(|seat| scores.get(seat).copied().unwrap_or(no_score)));
    row.push(turns.into());
    row.extend(counts);
}

pub fn warnings() -> [Metric; 2] {
    [
        UNFINISHED.with_advice("such a game has no scores and no winner, so raise `max_turns` or give the game a sure end"),
        BLIND_MOVES.with_advice("it needs random play to reach an end within `max_turns`, and it guesses best where hidden things come from `draw` and are shown or played as they are"),
    ]
}

/// The part of a cell that is read before its rules are whole, since it picks their strategies.
pub struct Terms(Option<Lineup>);

impl Terms {
    /// `most` is the largest number of players that the game can have.
    pub fn read(
        method: Method,
        settings: &Settings<'_>,
        players: usize,
        most: usize,
        add_strategy: &mut AddStrategy<'_>,
    ) -> Result<Self, Problem> {
        let read = || Lineup::read(settings, players, most, add_strategy);
        PLAYED.contains(&method).then(read).transpose().map(Self)
    }

    /// `metrics` are the rulebook's own.
    pub fn work<R: Rulebook>(
        self,
        method: Method,
        rules: R,
        metrics: Vec<Metric>,
        settings: &Settings<'_>,
    ) -> Result<Work, Problem> {
        let ruleset = Arc::new(Ruleset::read(rules, metrics, method, settings)?);
        if self.0.as_ref().is_some_and(Lineup::has_perfect) {
            check_perfect(&ruleset, settings)?;
        }
        Ok(match (method, self.0) {
            (Method::Exact, Some(lineup)) => {
                Work::Compute(Box::new(Exact::new(ruleset, lineup, settings)?))
            }
            (_, Some(lineup)) => {
                let watched = settings.text(WATCHED_OPTION.name()).map(str::to_owned);
                Work::Sample(Box::new(Simulation::new(ruleset, lineup, watched)))
            }
            (Method::Solve, None) => Work::Compute(Box::new(Solve::new(ruleset, settings)?)),
            (_, None) => {
                Work::Sample(Box::new(Examination::new(ruleset, settings.get(&TOTAL_PLAYOUTS))))
            }
        })
    }
}

fn check_perfect<R: Rulebook>(
    ruleset: &Ruleset<R>,
    settings: &Settings<'_>,
) -> Result<(), Problem> {
    let players = ruleset.rules.players();
    if players <= MAX_SOLVED_PLAYERS || !has_rivals(ruleset)? {
        return Ok(());
    }
    let fault =
        format!("`perfect` needs a solution, and {players} rivals have no one best way to play");
    let names = chain((0..players).map(seat_table), chain(ENTRANTS, [EVERYONE]).map(String::from));
    let names = names.collect_vec();
    let tables = names.iter().map(|name| settings.table(name));
    Err(tables
        .filter(|table| table.text("kind") == Some("perfect"))
        .fold(Problem::new(fault).help("use `mcts`"), |problem, table| table.blame_kind(problem)))
}
