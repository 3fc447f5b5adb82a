//! One game between two minds, and the terms that it is played on.

use super::players::{Failure, Mind, Turn};
use super::{PLAYED, Rules, Value};
use crate::game::{Better, Declaration, Method, Metric, Parameter, Scale, Settings};
use crate::random::Stream;

/// The limit for a game whose positions can repeat.
const USUAL_MAX_PLIES: usize = 200;

pub const OPENING_PLIES: Parameter<usize> = Parameter::whole(
    "opening_plies",
    0..=1_000_000,
    Some(0),
    "moves played at random before the players take over",
)
.for_methods(PLAYED);
const SWAP: Parameter<bool> =
    Parameter::flag("swap", false, "play each opening from both seats, and average the two games")
        .for_methods(PLAYED);
const MAX_PLIES: Parameter<usize> = Parameter::whole(
    "max_plies",
    1..=1_000_000_000,
    None,
    "call a draw after this many moves; 200 if play can be endless",
)
.for_methods(&[Method::Simulate, Method::Exact, Method::Diagnose]);

pub fn parameters() -> Vec<Declaration> {
    vec![OPENING_PLIES.declare(), SWAP.declare(), MAX_PLIES.declare()]
}

pub const METRICS: [Metric; 6] = [
    Metric::new("first_wins", Scale::Rate, "the player named first won").better(Better::Higher),
    Metric::new("draws", Scale::Rate, "nobody won"),
    Metric::new("second_wins", Scale::Rate, "the player named second won").better(Better::Lower),
    Metric::new(
        "points",
        Scale::Share,
        "1 for a win, a half for a draw and 0 for a loss, for first",
    )
    .better(Better::Higher),
    Metric::new("plies", Scale::Whole, "moves by both sides"),
    Metric::new(
        "unfinished",
        Scale::Rate,
        "with a ply limit: the game reached it, and counts as a draw",
    ),
];

#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub opening_plies: usize,
    pub swap: bool,
    pub max_plies: Option<usize>,
}

impl Terms {
    pub fn read(rules: &impl Rules, settings: &Settings<'_>) -> Self {
        Self {
            opening_plies: settings.optional(&OPENING_PLIES).unwrap_or(0),
            swap: settings.optional(&SWAP).unwrap_or(false),
            max_plies: settings.optional(&MAX_PLIES).or(usual_limit(rules)),
        }
    }

    pub fn limit(&self) -> usize {
        self.max_plies.unwrap_or(usize::MAX)
    }

    /// Those of [`METRICS`] that these terms have.
    pub fn metrics(&self) -> Vec<Metric> {
        METRICS[..5 + usize::from(self.max_plies.is_some())]
            .iter()
            .map(|metric| self.averaged(metric))
            .collect()
    }

    /// The mean of a pair of games is no longer true or false, nor whole.
    pub fn averaged(&self, metric: &Metric) -> Metric {
        let scale = match metric.scale {
            Scale::Rate if self.swap => Scale::Share,
            Scale::Whole if self.swap => Scale::Real,
            scale => scale,
        };
        Metric { scale, ..metric.clone() }
    }
}

pub fn usual_limit(rules: &impl Rules) -> Option<usize> {
    rules.can_repeat().then_some(USUAL_MAX_PLIES)
}

/// How a game ended, for the side that moved first in it.
#[derive(Clone, Copy, Debug)]
pub enum End {
    Played(Value),
    Unfinished,
    /// The side that moved at this parity could not go on.
    Failed(usize, Failure),
}

impl End {
    #[inline]
    pub fn of<R: Rules>(rules: &R, last: &R::Position, plies: usize) -> Self {
        rules.outcome(last).map_or(Self::Unfinished, |value| Self::Played(value.after(plies)))
    }

    /// `None` for a game that says nothing of the players.
    #[inline]
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Played(value) => Some(value),
            Self::Unfinished => Some(Value::Draw),
            Self::Failed(_, Failure::Undecided) => None,
            Self::Failed(side, _) => Some(Value::Loss.after(side)),
        }
    }
}

/// A mind in its seat.
pub struct Side<'a, 'b, R: Rules> {
    pub mind: &'a mut (dyn Mind<R> + 'b),
    /// The chance of a move at random instead of its own.
    pub error: f64,
    pub stream: &'a mut Stream,
}

/// A game's moves, and room to work in.
pub struct Record<R: Rules> {
    pub moves: Vec<R::Move>,
    /// The position before each move, and then the last.
    pub positions: Vec<R::Position>,
    pub choices: Vec<R::Move>,
}

impl<R: Rules> Record<R> {
    pub fn new() -> Self {
        Self { moves: Vec::new(), positions: Vec::new(), choices: Vec::new() }
    }

    /// Starts again with up to `plies` moves at random.
    pub fn open(&mut self, rules: &R, plies: usize, chance: &mut Stream) {
        self.moves.clear();
        self.positions.clear();
        self.positions.push(rules.start());
        while self.moves.len() < plies && rules.outcome(self.last()).is_none() {
            self.choices.clear();
            rules.moves(&self.positions[self.moves.len()], &mut self.choices);
            self.choose(rules, chance);
        }
    }

    /// Plays on to the end. The first of `sides` has the even plies.
    pub fn finish(&mut self, rules: &R, limit: usize, mut sides: [Side<'_, '_, R>; 2]) -> End {
        sides.iter_mut().for_each(|side| side.mind.begin());
        while self.moves.len() < limit && rules.outcome(self.last()).is_none() {
            let ply = self.moves.len();
            let (Side { mind, error, stream }, position) =
                (&mut sides[ply % 2], &self.positions[ply]);
            self.choices.clear();
            if *error > 0.0 && stream.unit() < *error {
                rules.moves(position, &mut self.choices);
            } else if let Err(failure) =
                mind.favourites(Turn { position, history: &self.moves }, stream, &mut self.choices)
            {
                return End::Failed(ply % 2, failure);
            }
            self.choose(rules, stream);
        }
        End::of(rules, self.last(), self.moves.len())
    }

    fn choose(&mut self, rules: &R, stream: &mut Stream) {
        let turn = self.choices[stream.below(self.choices.len())];
        self.positions.push(rules.play(self.last(), turn));
        self.moves.push(turn);
    }

    pub fn last(&self) -> &R::Position {
        &self.positions[self.moves.len()]
    }
}
