//! The players that every two-player game has, and how a seat's table becomes one.

mod mcts;
mod search;
mod simple;

use std::sync::Arc;

use self::mcts::Mcts;
pub use self::search::{Pruning, Search, SearchMind};
use self::simple::{FirstLegal, Perfect, Random};
use super::play::Terms;
use super::solve::Knowledge;
use super::{PLAYED, Rules};
use crate::game::{Declaration, Parameter, Settings};
use crate::input::Problem;
use crate::random::Stream;

pub const SEATS: [&str; 2] = ["first", "second"];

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
        SEATS
            .iter()
            .flat_map(|&seat| {
                all.iter().map(move |&parameter| Declaration {
                    table: Some(seat),
                    methods: PLAYED,
                    ..parameter
                })
            })
            .collect()
    }
}

const fn kind(kinds: &'static [&'static str]) -> Parameter<Arc<str>> {
    Parameter::one_of("kind", kinds, "how the player chooses a move")
}

pub fn kind_of(seat: usize) -> Parameter<Arc<str>> {
    kind(&[]).within(SEATS[seat])
}

/// What the methods need to know of a player.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub is_random: bool,
    /// Its favourites depend on the position alone.
    pub has_known_odds: bool,
    /// And on no more than the canonical position.
    pub is_symmetric: bool,
    pub may_be_undecided: bool,
    pub is_outside: bool,
}

pub trait Player<R: Rules>: Send + Sync {
    fn traits(&self) -> Traits;

    fn mind(&self) -> Box<dyn Mind<R> + '_>;
}

/// A player's working memory, which one thread uses for one game after another.
pub trait Mind<R: Rules> {
    /// Forgets whatever could affect the next game.
    fn begin(&mut self) {}

    /// Appends the moves that it likes best. One of them is then drawn from its stream.
    fn favourites(
        &mut self,
        turn: Turn<'_, R>,
        stream: &mut Stream,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure>;

    /// The positions looked at since the game began.
    fn nodes(&self) -> u64 {
        0
    }
}

pub struct Turn<'a, R: Rules> {
    pub position: &'a R::Position,
    /// Every move since the start.
    pub history: &'a [R::Move],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Undecided,
    Timeout,
    Crash,
    IllegalMove,
}

impl Failure {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Undecided => "cannot solve the position within its budget",
            Self::Timeout => "forfeits by not answering in time",
            Self::Crash => "forfeits by stopping, or by refusing a command",
            Self::IllegalMove => "forfeits by an illegal move",
        }
    }
}

pub type Recruited<R> = Result<Box<dyn Player<R>>, Problem>;
/// Makes the player of a seat, given its kind.
pub type Recruit<R> = dyn Fn(&Arc<Knowledge<R>>, &str, usize, &Settings<'_>) -> Recruited<R>;

pub fn usual<R: Rules>(
    game: &Arc<Knowledge<R>>,
    kind: &str,
    seat: usize,
    settings: &Settings<'_>,
) -> Recruited<R> {
    let (game, seat) = (Arc::clone(game), SEATS[seat]);
    Ok(match kind {
        "first_legal" => Box::new(FirstLegal(game)),
        "perfect" => Box::new(Perfect { game, budget: settings.get(&BUDGET.within(seat)) }),
        "search" => Box::new(Search::new(
            game,
            settings.get(&DEPTH.within(seat)),
            settings.get(&PRUNING.within(seat)),
        )),
        "mcts" => Box::new(Mcts {
            game,
            playouts: settings.get(&PLAYOUTS.within(seat)),
            exploration: settings.get(&EXPLORATION.within(seat)),
        }),
        _ => Box::new(Random(game)),
    })
}

pub struct Seat<R: Rules> {
    pub player: Box<dyn Player<R>>,
    pub error: f64,
}

/// A game, its two players and the terms of their match.
pub struct Lineup<R: Rules> {
    pub game: Arc<Knowledge<R>>,
    pub seats: [Seat<R>; 2],
    pub terms: Terms,
}

impl<R: Rules> Lineup<R> {
    pub fn read(
        game: Arc<Knowledge<R>>,
        settings: &Settings<'_>,
        recruit: &Recruit<R>,
    ) -> Result<Self, Problem> {
        let seat = |seat: usize| {
            let player = recruit(&game, &settings.get(&kind_of(seat)), seat, settings)
                .map_err(|problem| settings.blame(&kind_of(seat), problem))?;
            Ok::<_, Problem>(Seat { player, error: settings.get(&ERROR.within(SEATS[seat])) })
        };
        Ok(Self { seats: [seat(0)?, seat(1)?], terms: Terms::read(&game.rules, settings), game })
    }

    /// Whether either player has a trait. One that errs draws more numbers than a random one.
    pub fn any(&self, test: impl Fn(Traits) -> bool) -> bool {
        self.seats.iter().any(|seat| {
            test(Traits {
                is_random: seat.player.traits().is_random && seat.error == 0.0,
                ..seat.player.traits()
            })
        })
    }
}
