//! Tic-tac-toe on any number of boards of any size, with gravity or as misère.

mod bits;
mod board;
mod geometry;
mod pairing;
mod position;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::board::Boards;
use self::geometry::Geometry;
use crate::duel;
use crate::duel::players;
use crate::duel::solve::{self, SharedGame};
use crate::game::{Definition, Game, Method, Nature, Parameter, Settings, TableKind, Work};
use crate::input::Problem;

/// The words in a set of squares, when one word is too few.
const WIDE: usize = 6;
const MAX_SQUARES: usize = 64 * WIDE;

const WIDTH: Parameter<usize> = Parameter::whole("width", 1..=64, Some(3), "columns of a board");
const HEIGHT: Parameter<usize> = Parameter::whole("height", 1..=64, Some(3), "rows of a board");
const LINE: Parameter<usize> =
    Parameter::whole("line", 1..=64, Some(3), "marks in a row that win a board")
        .titled("in a row")
        .counting("in a row");
const GRAVITY: Parameter<bool> =
    Parameter::flag("gravity", false, "marks fall to the bottom of their column");
const MISERE: Parameter<bool> =
    Parameter::flag("misere", false, "making a line gives the board to the opponent")
        .titled("misère")
        .also_spelt("misère");
const BOARDS: Parameter<usize> = Parameter::whole(
    "boards",
    1..=64,
    Some(1),
    "boards side by side; a move is a mark on any open one",
)
.counting("board");
const TO_WIN: Parameter<u8> =
    Parameter::whole("to_win", 1..=64, None, "boards that win the game; a majority if absent");
const POSITION: Parameter<Arc<str>> = Parameter::text(
    "position",
    "X-O/-X-/--- O",
    "where play starts: X, O or - for each square from a1 along the rows, \
     and perhaps the side to move",
);

const PAIRING: &str = "pairing";

pub struct TicTacToe;

impl Game for TicTacToe {
    fn definition(&self) -> Definition {
        let sizes = [WIDTH, HEIGHT, LINE, BOARDS].map(|parameter| parameter.field());
        let parameters =
            [&sizes[..], &[TO_WIN.field(), GRAVITY.field(), MISERE.field(), POSITION.field()]]
                .concat();
        duel::definition_with(
            "tictactoe",
            "Tic-tac-toe on any number of boards of any size, with gravity or as misère.",
            parameters,
            [players::usual_kinds(), vec![TableKind::new(PAIRING, [])]].concat(),
            solve::METRICS,
        )
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let geometry = read_shape(settings)?;
        if geometry.squares() <= 64 {
            prepare::<1>(geometry, method, settings)
        } else {
            prepare::<WIDE>(geometry, method, settings)
        }
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature::DUEL)
    }
}

fn read_shape(settings: &Settings<'_>) -> Result<Geometry, Problem> {
    let [width, height, line, boards] =
        [WIDTH, HEIGHT, LINE, BOARDS].map(|parameter| settings.get(&parameter));
    let to_win = settings.optional(&TO_WIN).unwrap_or(boards as u8 / 2 + 1);
    let (gravity, misere) = (settings.get(&GRAVITY), settings.get(&MISERE));
    let geometry = Geometry { width, height, line, boards, to_win, gravity, misere };
    let blame = |suspects: &[Parameter<usize>], fault: String, cure: &str| {
        let written = suspects.iter().find(|&suspect| settings.is_written(suspect));
        settings.blame(written.unwrap_or(&LINE), Problem::new(fault).help(cure))
    };
    if line > width.max(height) {
        let fault = format!("a `line` of {line} does not fit on a board of {width} by {height}");
        let cure = "shorten it or enlarge the board; \
            in a grid, add `where = \"line <= max(width, height)\"`";
        return Err(blame(&[LINE, WIDTH, HEIGHT], fault, cure));
    }
    let squares = geometry.squares();
    if squares > MAX_SQUARES {
        let fault =
            format!("the boards have {squares} squares in all, and the limit is {MAX_SQUARES}");
        return Err(blame(&[BOARDS, WIDTH, HEIGHT], fault, "take fewer or smaller boards"));
    }
    if usize::from(to_win) > boards {
        let problem = Problem::new(format!("`to_win` is {to_win}, and `boards` only {boards}"));
        return Err(settings.blame(&TO_WIN, problem.help("lower it, or add boards")));
    }
    Ok(geometry)
}

fn prepare<const N: usize>(
    geometry: Geometry,
    method: Method,
    settings: &Settings<'_>,
) -> Result<Work, Problem> {
    let mut rules = Boards::<N>::new(geometry);
    if let Some(text) = settings.optional(&POSITION) {
        position::set_up(&mut rules, &text)
            .map_err(|problem| settings.blame(&POSITION, problem))?;
    }
    let theory =
        (geometry.boards > 1 && pairing::suits(&geometry)).then_some(pairing::theory::<N> as _);
    duel::prepare_with(SharedGame::new(rules, theory), method, settings, |game, seat| {
        if seat.kind::<String>()? == PAIRING {
            pairing::player(game)
        } else {
            players::usual(game, seat)
        }
    })
}
