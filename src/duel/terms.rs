//! The terms of a match, and the metrics of its result.

use super::rules::{Rules, Value};
use crate::game::{Better, Field, Method, Metric, Parameter, Role, Scale, Seats, Settings};
use crate::input::Problem;

/// The players' names, which are also their tables in an experiment.
pub const SEATS: [&str; 2] = ["first", "second"];
/// The methods in which the players named in the experiment play.
pub const PLAYED: &[Method] = &[Method::Simulate, Method::Exact];

/// The limit for a game whose positions can repeat.
const USUAL_MAX_PLIES: usize = 200;

/// A higher limit could never be played out, and is taken to promise that the games end.
const MAX_REACHED_PLIES: usize = 1_000_000;
/// Under such a limit, a game that can repeat is refused once it has this many plies.
const ENDLESS_PLIES: usize = 10_000;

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
pub const MAX_PLIES: Parameter<usize> = Parameter::whole(
    "max_plies",
    1..=1_000_000_000,
    None,
    "call a draw after this many moves; 200 if play can be endless",
)
.for_methods(&[Method::Simulate, Method::Exact, Method::Diagnose]);

pub fn parameters() -> Vec<Field> {
    vec![OPENING_PLIES.field(), SWAP.field(), MAX_PLIES.field()]
}

/// In a tournament, each opening is played from both seats. Four plies make 244 openings of Othello.
pub fn seats() -> Seats {
    Seats::new(SEATS).with_flag(SWAP.name(), true).with_whole(OPENING_PLIES.name(), 4)
}

/// The place of `unfinished` in [`METRICS`]. Every result has the metrics before it.
pub const UNFINISHED: usize = 5;

pub const FIRST_WINS: Metric = Metric::new("first_wins", Scale::Rate, "the player named first won")
    .titled("first player's wins")
    .better(Better::Higher)
    .of_side(SEATS[0])
    .in_role(Role::Ending);
pub const DRAWS: Metric =
    Metric::new("draws", Scale::Rate, "nobody won").incidental().in_role(Role::Ending);
pub const SECOND_WINS: Metric =
    Metric::new("second_wins", Scale::Rate, "the player named second won")
        .titled("second player's wins")
        .better(Better::Lower)
        .of_side(SEATS[0])
        .in_role(Role::Ending);
pub const POINTS: Metric = Metric::new(
    "points",
    Scale::Share,
    "1 for a win, a half for a draw and 0 for a loss, for first",
)
.titled("first player's points")
.better(Better::Higher)
.of_side(SEATS[0])
.in_role(Role::Points);
pub const PLIES: Metric =
    Metric::new("plies", Scale::Whole, "moves by both sides").titled("moves by both sides");

pub const METRICS: &[Metric] = &[
    FIRST_WINS,
    DRAWS,
    SECOND_WINS,
    POINTS,
    PLIES,
    Metric::new(
        "unfinished",
        Scale::Rate,
        "with a ply limit: the game reached it, and counts as a draw",
    )
    .incidental(),
];

/// The metrics that every result has, for a game that ended in `value` for the player named first.
#[inline]
pub fn result(value: Value, plies: usize) -> [f64; UNFINISHED] {
    let is = |wanted: Value| f64::from(value == wanted);
    [is(Value::Win), is(Value::Draw), is(Value::Loss), value.points(), plies as f64]
}

#[derive(Clone, Debug)]
pub struct Terms {
    pub opening_plies: usize,
    pub swap: bool,
    pub max_plies: Option<usize>,
    /// What to say of a game that reaches [`ENDLESS_PLIES`], if it may not.
    pub endless: Option<Problem>,
}

impl Terms {
    pub fn read(rules: &impl Rules, settings: &Settings<'_>) -> Self {
        let max_plies = settings.optional(&MAX_PLIES).or(usual_limit(rules));
        let opening_plies = settings.optional(&OPENING_PLIES).unwrap_or(0);
        Self {
            opening_plies: opening_plies.min(max_plies.unwrap_or(usize::MAX)),
            swap: settings.optional(&SWAP).unwrap_or(false),
            max_plies,
            endless: (rules.can_repeat() && max_plies > Some(MAX_REACHED_PLIES)).then(|| {
                let fault = format!("a game has gone on for {ENDLESS_PLIES} plies, and `max_plies` is too large ever to end it");
                let cure = format!("where play can be endless, set it to {MAX_REACHED_PLIES} at most");
                settings.blame(&MAX_PLIES, Problem::new(fault).help(cure))
            }),
        }
    }

    /// The games in a trial. Game `n` is led by the player in seat `n`.
    pub fn games(&self) -> usize {
        if self.swap { 2 } else { 1 }
    }

    pub fn limit(&self) -> usize {
        self.max_plies.unwrap_or(usize::MAX)
    }

    /// A limit that every game is sure to reach soon, if it does not end.
    pub fn sure_limit(&self) -> usize {
        if self.endless.is_some() { ENDLESS_PLIES } else { self.limit() }
    }

    /// Refuses to go on with a game that would fill the memory before it met its limit.
    pub fn check_length(&self, ply: usize) -> Result<(), Problem> {
        self.endless
            .as_ref()
            .filter(|_| ply >= ENDLESS_PLIES)
            .map_or(Ok(()), |problem| Err(problem.clone()))
    }

    /// The [`METRICS`] of a match on these terms.
    pub fn metrics(&self) -> Vec<Metric> {
        let metrics = if self.max_plies.is_some() { METRICS } else { &METRICS[..UNFINISHED] };
        metrics.iter().map(|metric| self.averaged(metric)).collect()
    }

    /// The mean of a pair of games is no longer true or false, nor whole.
    pub fn averaged(&self, metric: &Metric) -> Metric {
        let scale = match metric.scale {
            scale if metric.is_identity() => scale,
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
