//! The players' parameters, and how a seat's table becomes a player.

use std::sync::Arc;

use itertools::iproduct;

use super::mcts::Mcts;
use super::player::Player;
use super::search::{Pruning, Search};
use super::simple::{FirstLegal, Perfect, Random};
use crate::duel::Rules;
use crate::duel::solve::Knowledge;
use crate::duel::terms::{PLAYED, SEATS};
use crate::game::{Declaration, Parameter, Settings};
use crate::input::Problem;

const ERROR: Parameter<f64> =
    Parameter::number("error", 0.0..=1.0, 0.0, "the chance of a random move instead of its own");
pub const DEPTH: Parameter<u32> =
    Parameter::whole("depth", 1..=64, Some(4), "plies of look-ahead").for_kinds(&["search"]);
pub const PRUNING: Parameter<Pruning> =
    Parameter::choice("pruning", "how the tree is searched; the move is the same")
        .for_kinds(&["search"]);
const PLAYOUTS: Parameter<u32> =
    Parameter::whole("playouts", 1..=1_000_000, Some(1000), "random games for each move")
        .for_kinds(&["mcts"]);
const EXPLORATION: Parameter<f64> = Parameter::number(
    "exploration",
    0.0..=100.0,
    1.0,
    "the weight of the UCT bonus, with points from 0 to 1",
)
.for_kinds(&["mcts"]);
const BUDGET: Parameter<usize> = Parameter::whole(
    "budget",
    1..=1_000_000_000,
    Some(10_000_000),
    "the solver's budget for one game",
)
.for_kinds(&["perfect"]);

/// The kinds of player that a game has.
pub struct Roster {
    pub kinds: &'static [&'static str],
    /// The parameters of `search`, and of the game's own kinds.
    pub own: fn() -> Vec<Declaration>,
}

impl Roster {
    pub const USUAL: Self = Self {
        kinds: &["random", "first_legal", "perfect", "search", "mcts"],
        own: || vec![DEPTH.declare(), PRUNING.declare()],
    };

    pub fn parameters(&self) -> Vec<Declaration> {
        let all = [
            vec![kind(self.kinds).declare(), ERROR.declare()],
            (self.own)(),
            vec![PLAYOUTS.declare(), EXPLORATION.declare(), BUDGET.declare()],
        ]
        .concat();
        let within = |(seat, parameter): (_, &Declaration)| Declaration {
            table: Some(seat),
            methods: PLAYED,
            ..*parameter
        };
        iproduct!(SEATS, &all).map(within).collect()
    }
}

const fn kind(kinds: &'static [&'static str]) -> Parameter<Arc<str>> {
    Parameter::one_of("kind", kinds, "how the player chooses a move")
}

/// A cell's settings, as one seat's table sees them.
pub struct SeatSettings<'a> {
    pub cell: &'a Settings<'a>,
    /// One of [`SEATS`].
    pub seat: &'static str,
}

impl SeatSettings<'_> {
    pub fn kind(&self) -> Arc<str> {
        self.get(kind(&[]))
    }

    pub fn error(&self) -> f64 {
        self.get(ERROR)
    }

    pub fn get<T>(&self, parameter: Parameter<T>) -> T {
        self.cell.get(&parameter.within(self.seat))
    }

    pub fn optional<T>(&self, parameter: Parameter<T>) -> Option<T> {
        self.cell.optional(&parameter.within(self.seat))
    }

    pub fn blame<T>(&self, parameter: Parameter<T>, problem: Problem) -> Problem {
        self.cell.blame(&parameter.within(self.seat), problem)
    }

    pub fn blame_kind(&self, problem: Problem) -> Problem {
        self.blame(kind(&[]), problem)
    }
}

/// Makes the player of a seat.
pub type Recruit<R> = fn(&Arc<Knowledge<R>>, &SeatSettings<'_>) -> Recruited<R>;
pub type Recruited<R> = Result<Box<dyn Player<R>>, Problem>;

/// Recruits from [`Roster::USUAL`].
pub fn usual<R: Rules>(game: &Arc<Knowledge<R>>, seat: &SeatSettings<'_>) -> Recruited<R> {
    let game = Arc::clone(game);
    Ok(match &*seat.kind() {
        "first_legal" => Box::new(FirstLegal(game)),
        "perfect" => Box::new(Perfect { game, budget: seat.get(BUDGET) }),
        "search" => Box::new(Search::new(game, seat.get(DEPTH), seat.get(PRUNING))),
        "mcts" => Box::new(Mcts {
            game,
            playouts: seat.get(PLAYOUTS),
            exploration: seat.get(EXPLORATION),
        }),
        _ => Box::new(Random(game)),
    })
}
