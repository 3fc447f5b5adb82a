//! Othello, on bitboards.

mod board;
mod endgame;
mod evaluation;
mod midgame;
mod notation;
mod players;
mod rules;
mod solve;
mod weights;

use std::sync::Arc;

use self::notation::Start;
use self::rules::Reversi;
use self::solve::Solve;
use crate::duel;
use crate::duel::solve::SharedGame;
use crate::game::{Definition, Game, Method, Nature, Parameter, Settings, Variant, Work};
use crate::input::Problem;

const POSITION: Parameter<Arc<str>> = Parameter::text(
    "position",
    "f5d6c3",
    "where play starts: a list of moves, or 64 of X, O and - from a1 along the rows, \
     a space and the side to move",
);
const POSITIONS_FILE: Parameter<Arc<str>> = Parameter::file(
    "positions_file",
    &[],
    "positions to make a cell of each, one to a line, as in an .obf file",
);
const PROBLEM: Parameter<usize> = Parameter::whole(
    "problem",
    1..=i64::MAX,
    None,
    "which position of positions_file, counted from 1; all of them if absent",
)
.nominal();

const OPENINGS: Parameter<Arc<str>> = Parameter::file(
    "openings",
    &[],
    "a book of positions, one to a line, which the trials take by turns",
)
.for_methods(&[Method::Simulate]);

pub struct Othello;

impl Game for Othello {
    fn definition(&self) -> Definition {
        let parameters = vec![
            POSITION.field(),
            POSITIONS_FILE.field(),
            PROBLEM.field(),
            solve::ALL_MOVES_UP_TO.field(),
        ];
        duel::definition_with(
            "othello",
            "Othello, or Reversi, on the 8 by 8 board.",
            parameters,
            players::kinds(),
            &[solve::SCORE],
        )
        .fields([OPENINGS.field()])
        .seats(duel::seats().with_alternative(OPENINGS.name(), duel::OPENING_PLIES.name()))
    }

    fn variants(&self, settings: &Settings<'_>) -> Result<Option<Vec<Variant>>, Problem> {
        let chosen = settings.optional(&PROBLEM);
        let Some(name) = settings.optional(&POSITIONS_FILE) else {
            if chosen.is_none() {
                return Ok(None);
            }
            let problem = Problem::new("`problem` needs a `positions_file`");
            return Err(settings.blame(&PROBLEM, problem.help("add one, or remove it")));
        };
        if settings.is_written(&POSITION) {
            let problem = Problem::new("`position` and `positions_file` cannot both be set");
            return Err(settings.blame(&POSITION, problem.help("keep one of the two")));
        }
        let lines = settings
            .once(&name, || notation::read_file(&settings.read(&name)?))
            .map_err(|problem| settings.blame(&POSITIONS_FILE, problem))?;
        let numbers = chosen.map_or(1..=lines.len(), |number| number..=number);
        let variant = |number: usize| {
            let problem = || {
                Problem::new(format!("`{name}` has no `problem` {number}"))
                    .help(format!("its positions are 1 to {}", lines.len()))
            };
            let (text, place) =
                lines.get(number - 1).ok_or_else(|| settings.blame(&PROBLEM, problem()))?;
            Ok(Variant::new(&PROBLEM, number as i64, place).with_text(&POSITION, text))
        };
        numbers.map(variant).collect::<Result<_, _>>().map(Some)
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let start = match settings.optional(&POSITION) {
            Some(text) => {
                notation::read(&text).map_err(|problem| settings.blame(&POSITION, problem))?
            }
            None => Start::default(),
        };
        let rules = Reversi { start, book: read_book(settings)? };
        if method == Method::Solve {
            return Ok(Work::Compute(Box::new(Solve::read(rules, settings))));
        }
        // A diagnosis needs distances to the end, which only the general solver gives.
        let theory = (method != Method::Diagnose).then_some(solve::theory as _);
        duel::prepare_with(SharedGame::new(rules, theory), method, settings, players::make)
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature::DUEL)
    }
}

fn read_book(settings: &Settings<'_>) -> Result<Arc<[Reversi]>, Problem> {
    let Some(name) = settings.optional(&OPENINGS) else { return Ok(Arc::default()) };
    if settings.optional(&POSITION).is_some() {
        let problem = Problem::new("`openings` cannot go with a `position` or a `positions_file`");
        return Err(settings.blame(&OPENINGS, problem.help("keep one of them")));
    }
    let read = || {
        let lines = notation::read_file(&settings.read(&name)?)?;
        lines
            .iter()
            .map(|(text, _)| notation::read(text).map(Reversi::new))
            .collect::<Result<Arc<[_]>, _>>()
    };
    let book = settings.once(&name, read).map_err(|problem| settings.blame(&OPENINGS, problem))?;
    Ok(Arc::clone(&book))
}
