//! Othello's own players: the study's four levels, a strong one, and outside engines.

mod engine;
mod finisher;
mod gtp;
mod strong;

use std::sync::Arc;

use strum::VariantArray;

use self::finisher::{Finish, Finisher};
use self::gtp::Gtp;
use self::strong::Strong;
use super::evaluation::{self, Evaluation, SCORE, SQUARES};
use super::rules::Reversi;
use super::solve::MAX_PERFECT_EMPTIES;
use super::weights::{SquareWeights, USUAL_POINTS, Weights};
use crate::duel::players::{self, DEPTH, NODES, PRUNING, Player, Usual};
use crate::duel::solve::SharedGame;
use crate::duel::{OPENING_PLIES, Rules};
use crate::game::{Field, Parameter, Settings, TableKind, Value};
use crate::input::Problem;

const ENDGAME: Parameter<Finish> =
    Parameter::choice("endgame", "how the last moves are read to the end");
const EMPTIES: Parameter<u32> = Parameter::whole(
    "empties",
    1..=MAX_PERFECT_EMPTIES as i64,
    Some(10),
    "the empty squares at which the endgame begins",
);
const WEIGHTS: [Parameter<f64>; 4] = [
    weight("corner", 0, "points for a corner"),
    weight(
        "edge",
        1,
        "points for an edge with its middle four or six squares held and the rest empty",
    ),
    weight("mobility", 2, "points for a legal move"),
    weight("stable", 3, "points for a disc on the rim that can never be turned"),
];

const fn weight(name: &'static str, index: usize, help: &'static str) -> Parameter<f64> {
    Parameter::number(name, -1000.0..=1000.0, USUAL_POINTS[index], help)
}

/// The levels are `search` with other defaults.
#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum PlayerKind {
    Random,
    FirstLegal,
    Search,
    Level0,
    Level1,
    Level2,
    Level3,
    Strong,
    Gtp,
    Mcts,
    Perfect,
    Formula,
}

pub fn kinds() -> Vec<TableKind> {
    let depth = |plies: i64| DEPTH.field().with_default(Value::Whole(plies));
    let endgame =
        |finish: Finish| ENDGAME.field().with_default(Value::Text(<&str>::from(finish).into()));
    let search = |depth: Field, finish: Finish| {
        let weights = WEIGHTS.map(|weight| weight.field());
        [
            &[depth, PRUNING.field(), endgame(finish), EMPTIES.field()][..],
            &weights,
            &[NODES.field(), SQUARES.field()],
        ]
        .concat()
    };
    let declare = |&kind: &PlayerKind| {
        let fields = match kind {
            PlayerKind::Random => return Usual::Random.declare(),
            PlayerKind::FirstLegal => return Usual::FirstLegal.declare(),
            PlayerKind::Mcts => return Usual::Mcts.declare(),
            PlayerKind::Perfect => return Usual::Perfect.declare(),
            PlayerKind::Formula => {
                let fields = [
                    DEPTH.field(),
                    PRUNING.field(),
                    endgame(Finish::None),
                    EMPTIES.field(),
                    NODES.field(),
                    SQUARES.field(),
                    SCORE.field(),
                ];
                return TableKind::new(kind.into(), fields).open(evaluation::constants);
            }
            PlayerKind::Search => search(DEPTH.field(), Finish::None),
            PlayerKind::Level0 => search(depth(1), Finish::None),
            PlayerKind::Level1 => search(depth(2), Finish::None),
            PlayerKind::Level2 => search(depth(3), Finish::None),
            PlayerKind::Level3 => search(depth(3), Finish::WinRatio),
            PlayerKind::Strong => vec![
                depth(6),
                endgame(Finish::Exact),
                EMPTIES.field().with_default(Value::Whole(14)),
            ],
            PlayerKind::Gtp => gtp::parameters().into(),
        };
        TableKind::new(kind.into(), fields)
    };
    PlayerKind::VARIANTS.iter().map(declare).collect()
}

pub fn make(
    game: &Arc<SharedGame<Reversi>>,
    seat: &Settings<'_>,
) -> Result<Box<dyn Player<Reversi>>, Problem> {
    match seat.kind()? {
        PlayerKind::Random | PlayerKind::FirstLegal | PlayerKind::Mcts => {
            players::usual(game, seat)
        }
        PlayerKind::Perfect => {
            check_within_reach(&game.rules, &seat.top())?;
            players::usual(game, seat)
        }
        PlayerKind::Search
        | PlayerKind::Level0
        | PlayerKind::Level1
        | PlayerKind::Level2
        | PlayerKind::Level3 => {
            let weights = Weights::new(WEIGHTS.map(|weight| seat.get(&weight)));
            let search = players::search(Arc::clone(game), seat)?;
            let search = match seat.optional(&SQUARES).map(|points| SquareWeights::new(&points)) {
                Some(squares) => search
                    .judging_by(move |_, &board| weights.estimate(board) + squares.estimate(board)),
                None => search.judging_by(move |_, &board| weights.estimate(board)),
            };
            Ok(with_endgame(Box::new(search), seat))
        }
        PlayerKind::Formula => {
            let evaluation = Evaluation::read(seat)?;
            let mut search = players::search(Arc::clone(game), seat)?
                .judging_by(move |_, &board| evaluation.estimate(board));
            search.formula = seat.optional(&SCORE);
            Ok(with_endgame(Box::new(search), seat))
        }
        PlayerKind::Strong => Ok(with_endgame(Box::new(Strong { depth: seat.get(&DEPTH) }), seat)),
        PlayerKind::Gtp => Ok(Box::new(Gtp::read(game, seat)?)),
    }
}

fn with_endgame(middle: Box<dyn Player<Reversi>>, seat: &Settings<'_>) -> Box<dyn Player<Reversi>> {
    match seat.get(&ENDGAME) {
        Finish::None => middle,
        finish => Box::new(Finisher { middle, finish, empties: seat.get(&EMPTIES) }),
    }
}

/// Whether the opening leaves few enough empty squares for a perfect player.
fn check_within_reach(rules: &Reversi, settings: &Settings<'_>) -> Result<(), Problem> {
    let most = MAX_PERFECT_EMPTIES as usize + settings.get(&OPENING_PLIES);
    let starts = if rules.book.is_empty() { std::slice::from_ref(rules) } else { &rules.book };
    if starts.iter().all(|rules| rules.start().empties() as usize <= most) {
        return Ok(());
    }
    let fault =
        format!("`perfect` cannot play Othello with more than {MAX_PERFECT_EMPTIES} empty squares");
    let cure = "start from a later `position`, raise `opening_plies`, or use `strong`, \
        which ends perfectly";
    Err(Problem::new(fault).help(cure))
}
