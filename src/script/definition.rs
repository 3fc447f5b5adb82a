//! What an experiment can say of any script: its parameters, players and metrics.

use itertools::{Itertools, chain};

use crate::diagnosis;
use crate::game::{Definition, Field, Method, Metric, ParameterTable, Seats, Settings, TableKind};
use crate::tabletop::method::seat_metric;
use crate::tabletop::metrics::{
    BLIND_MOVES, DRAWS, EXPLOITABILITY, MATCH_POINTS, OPTION_TAKEN, TURNS, UNFINISHED,
    game_metrics, warnings,
};
use crate::tabletop::parameters::{
    BUDGET, ENTRANTS, ERROR, EVERYONE, MASTER_PLAYOUTS, MAX_EXPLOITABILITY, MAX_TURNS, PLAYED,
    PLAYOUTS, PRACTICE, ROLLOUT, TEACHER, TOTAL_PLAYOUTS, USUAL_PLAYOUTS, WATCHED_OPTION,
    seat_table,
};

/// A file that is diagnosed by itself is tried with at most this many numbers of players.
const MAX_TABLE_SIZES: usize = 5;
/// The effort that they share.
const PLAYOUTS_FOR_ALL_SIZES: u64 = USUAL_PLAYOUTS * 3 / 2;

/// Names that a game's own strategies, and their parameters, cannot have.
pub const RESERVED_KINDS: [&str; 4] = ["random", "first_legal", "mcts", "perfect"];
pub const RESERVED_PLAYER_KEYS: [&str; 3] = ["kind", ERROR, PLAYOUTS.name()];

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

/// The numbers of players that a game is for.
#[derive(Clone, Copy)]
pub struct PlayerCounts {
    pub least: usize,
    pub most: usize,
    pub usual: usize,
}

impl PlayerCounts {
    fn field(self) -> Option<Field> {
        let (range, usual) = (self.least as i64..=self.most as i64, Some(self.usual as i64));
        (self.least < self.most).then(|| {
            Field::whole("players", range, usual, "the number of players").counting("player")
        })
    }

    pub fn in_cell(self, settings: &Settings<'_>) -> usize {
        settings.whole("players").map_or(self.usual, |count| count as usize)
    }

    /// The experiment that diagnoses the game at each size of table, within about five minutes on two cores.
    fn diagnosis(self) -> String {
        let sizes = match Vec::from_iter(self.least..=self.most) {
            all if all.len() <= MAX_TABLE_SIZES => all,
            _ => [self.least, self.usual, self.most].into_iter().dedup().collect(),
        };
        let effort = PLAYOUTS_FOR_ALL_SIZES / sizes.len() as u64;
        let grid = format!("params.{} = {effort}\ngrid.players = {sizes:?}", TOTAL_PLAYOUTS.name());
        format!("method = 'diagnose'\n{}", if sizes.len() > 1 { &grid } else { "" })
    }
}

/// Playlab's kinds of player, and then the author's `strategies`, each a name with its parameters.
/// Where a name is both playlab's and the author's, and is not reserved, it is the author's.
fn kinds(strategies: Vec<(&str, Vec<Field>)>, of_seats: &[Field]) -> Vec<TableKind> {
    let names = strategies.iter().map(|&(name, _)| name).collect_vec();
    let keys = strategies.iter().flat_map(|(_, fields)| fields).chain(of_seats);
    let keys = keys.map(Field::name).collect_vec();
    let is_free =
        |name: &str, taken: &[&str]| !taken.iter().any(|own| own.eq_ignore_ascii_case(name));
    let free = |field: Field| is_free(field.name(), &keys).then_some(field);
    let strategy = |key: &str, help: &str| {
        let field = Field { default: None, ..Field::one_of(key, names.iter().copied(), help) };
        free(field).filter(|_| !names.is_empty())
    };
    let rollout = strategy(ROLLOUT, "a strategy that plays its imagined games");
    let teacher = strategy(TEACHER, "a strategy to start its training from");
    let regimen = chain(free(PRACTICE.field()), teacher).collect_vec();
    let trained = |name: &str, own: Option<Field>| {
        is_free(name, &names).then(|| TableKind::new(name, chain(regimen.clone(), own)))
    };
    let reserved = [
        TableKind::new("random", []),
        TableKind::new("first_legal", []),
        TableKind::new("mcts", chain([PLAYOUTS.field()], rollout)),
        TableKind::new("perfect", []),
    ];
    let (learned, master) =
        (trained("learned", None), trained("master", Some(MASTER_PLAYOUTS.field())));
    let own = strategies.into_iter().map(|(name, fields)| TableKind::new(name, fields));
    chain!(reserved, learned, master, own).collect()
}

/// The definition of a game with these parameters, metrics and strategies.
pub fn definition(
    about: &str,
    players: PlayerCounts,
    fields: Vec<Field>,
    metrics: &[Metric],
    strategies: Vec<(&str, Vec<Field>)>,
) -> Definition {
    let of_seats = fields.iter().filter(|field| field.per_seat);
    let of_seats = of_seats.map(|field| Field { default: None, ..field.clone() }).collect_vec();
    let kinds = kinds(strategies, &of_seats);
    let table = |name: &str, help: &str| {
        let error = Field::number(ERROR, 0.0..=1.0, None, "the chance of a random move instead");
        let table = ParameterTable::of_kinds(name, help, kinds.clone()).for_methods(PLAYED);
        chain([error], of_seats.clone()).fold(table, ParameterTable::field)
    };
    let seats = (0..players.most).map(|seat| table(&seat_table(seat), "the player in this seat"));
    let entrants = ENTRANTS.map(|name| table(name, "an entrant, whom [tournament] sets"));
    let rated_seats = if of_seats.is_empty() || players.most == 1 { 0 } else { players.most };
    let seat_points = (0..rated_seats).map(seat_metric);
    let others = [MATCH_POINTS, OPTION_TAKEN, EXPLOITABILITY];
    let metrics = Vec::from_iter(chain!(
        game_metrics(players.most, metrics),
        warnings(),
        others,
        seat_points
    ));
    let methods = [Method::Simulate, Method::Exact, Method::Solve, Method::Diagnose];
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
        .table(
            table(EVERYONE, "the player in every seat that has none of its own")
                .left_to(Method::Diagnose),
        )
        .seats(Seats { has_room: players.most > ENTRANTS.len(), ..Seats::new(ENTRANTS) })
        .judged_by(diagnosis::judge)
        .at_table(format!("params.{EVERYONE} = 'mcts'"))
        .by_itself(players.diagnosis());
    seats.chain(entrants).map(ParameterTable::optional).fold(definition, Definition::table)
}
