//! The kinds of player that every two-player game has, and how a seat's table becomes one.

use std::sync::Arc;

use strum::VariantArray;

use super::mcts::Mcts;
use super::player::Player;
use super::search::{Pruning, Search};
use super::simple::{FirstLegal, Perfect, Random};
use crate::duel::budget::budget;
use crate::duel::rules::Rules;
use crate::duel::solve::SharedGame;
use crate::duel::terms::PLAYED;
use crate::game::{Parameter, ParameterTable, Settings, TableKind};
use crate::input::Problem;

pub const ERROR: Parameter<f64> =
    Parameter::number("error", 0.0..=1.0, 0.0, "the chance of a random move instead of its own");
pub const DEPTH: Parameter<u32> = Parameter::whole("depth", 1..=64, Some(4), "plies of look-ahead");
pub const PRUNING: Parameter<Pruning> =
    Parameter::choice("pruning", "how the tree is searched; the move is the same");
pub const NODES: Parameter<u64> = Parameter::whole(
    "nodes",
    1..=1_000_000_000_000,
    None,
    "instead of a depth: the positions that it may look at for each move",
)
.counting("node");
const PLAYOUTS: Parameter<u32> =
    Parameter::whole("playouts", 1..=1_000_000, Some(1000), "random games for each move")
        .counting("playout");
const EXPLORATION: Parameter<f64> = Parameter::number(
    "exploration",
    0.0..=100.0,
    1.0,
    "the weight of the UCT bonus, with points from 0 to 1",
);
const BUDGET_PER_GAME: Parameter<usize> = budget("the solver's budget for one game");

#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Usual {
    Random,
    FirstLegal,
    Search,
    Mcts,
    Perfect,
}

impl Usual {
    pub fn declare(self) -> TableKind {
        let fields = match self {
            Self::Random | Self::FirstLegal => Vec::new(),
            Self::Search => vec![DEPTH.field(), PRUNING.field(), NODES.field()],
            Self::Mcts => vec![PLAYOUTS.field(), EXPLORATION.field()],
            Self::Perfect => vec![BUDGET_PER_GAME.field()],
        };
        TableKind::new(self.into(), fields)
    }
}

pub fn usual_kinds() -> Vec<TableKind> {
    Usual::VARIANTS.iter().map(|kind| kind.declare()).collect()
}

/// The parameters of one seat.
pub fn table(seat: &str, kinds: Vec<TableKind>) -> ParameterTable {
    ParameterTable::of_kinds(seat, "how the player chooses a move", kinds)
        .field(ERROR.field())
        .for_methods(PLAYED)
}

/// Makes a player from the settings within a seat's table.
pub type MakePlayer<R> =
    fn(&Arc<SharedGame<R>>, &Settings<'_>) -> Result<Box<dyn Player<R>>, Problem>;

/// Makes one of the [`Usual`] players, and refuses any other kind.
pub fn usual<R: Rules>(
    game: &Arc<SharedGame<R>>,
    seat: &Settings<'_>,
) -> Result<Box<dyn Player<R>>, Problem> {
    let game = Arc::clone(game);
    Ok(match seat.kind()? {
        Usual::Random => Box::new(Random(game)),
        Usual::FirstLegal => Box::new(FirstLegal(game)),
        Usual::Search => Box::new(search(game, seat)?),
        Usual::Mcts => Box::new(Mcts {
            game,
            playouts: seat.get(&PLAYOUTS),
            exploration: seat.get(&EXPLORATION),
        }),
        Usual::Perfect => Box::new(Perfect { game, budget: seat.get(&BUDGET_PER_GAME) }),
    })
}

pub fn search<R: Rules>(
    game: Arc<SharedGame<R>>,
    seat: &Settings<'_>,
) -> Result<Search<R>, Problem> {
    if seat.is_written(&NODES) && seat.is_written(&DEPTH) {
        let problem = Problem::new("a search with `nodes` finds its own `depth`");
        return Err(seat.blame(&DEPTH, problem.help("keep one of the two")));
    }
    let mut search = Search::new(game, seat.get(&DEPTH), seat.get(&PRUNING));
    search.nodes = seat.optional(&NODES);
    Ok(search)
}

/// Who gives a person a hint: perfect play where that is quick to find, and otherwise a search.
pub fn advisers<R: Rules>(game: &Arc<SharedGame<R>>) -> [Box<dyn Player<R>>; 2] {
    [
        Box::new(Perfect { game: Arc::clone(game), budget: 500_000 }),
        Box::new(Mcts { game: Arc::clone(game), playouts: 20_000, exploration: 1.0 }),
    ]
}
