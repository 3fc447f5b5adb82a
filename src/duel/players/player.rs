//! The two traits that every two-player kind of player implements.

use crate::duel::rules::Rules;
use crate::input::Problem;
use crate::random::Stream;

/// What the methods need to know of a player.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// Every legal move is as likely, and is drawn by one number of the seat's stream.
    pub is_random: bool,
    /// The moves that the player likes best depend on the position alone.
    pub has_known_odds: bool,
    /// Those moves depend only on the canonical position.
    pub is_symmetric: bool,
    /// The player draws random numbers to find those moves.
    pub thinks_at_random: bool,
    /// The player can fail with [`Failure::Undecided`].
    pub may_be_undecided: bool,
    /// The player is another program, which can forfeit and need not repeat itself.
    pub is_outside: bool,
}

/// A way to choose moves, shared by all the threads that play a cell.
pub trait Player<R: Rules>: Send + Sync {
    fn traits(&self) -> Traits;

    fn agent(&self) -> Box<dyn Agent<R> + '_>;

    /// The user's formula that the player judges positions by, if there is one.
    fn formula(&self) -> Option<&str> {
        None
    }
}

/// A player's working memory, which one thread uses for one game after another.
pub trait Agent<R: Rules> {
    /// Forgets whatever could affect the next game. A player that cannot play at all ends the run.
    fn begin(&mut self) -> Result<(), Problem> {
        Ok(())
    }

    /// Appends the moves that the player likes best. The match then picks one of them at random.
    fn best_moves(
        &mut self,
        decision: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure>;

    /// The positions looked at since the game began.
    fn nodes(&self) -> u64 {
        0
    }

    /// How many of those positions the player's formula had no value for.
    fn undefined(&self) -> u64 {
        0
    }
}

/// What an agent is given to choose a move.
pub struct Situation<'a, R: Rules> {
    /// With this game's own start.
    pub rules: &'a R,
    pub position: &'a R::Position,
    /// Every move since the start.
    pub history: &'a [R::Move],
    /// The random numbers of the player's seat.
    pub stream: &'a mut Stream,
}

/// Why an agent has no move to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Undecided,
    Resignation,
    Timeout,
    Crash,
    IllegalMove,
}

impl Failure {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Undecided => "cannot solve the position within its budget",
            Self::Resignation => "resigns",
            Self::Timeout => "forfeits by not answering in time",
            Self::Crash => "forfeits by stopping, or by refusing a command",
            Self::IllegalMove => "forfeits by an illegal move",
        }
    }
}
