//! Gobblet Gobblers: tic-tac-toe in which a larger piece covers a smaller, and pieces may move.

mod position;
mod rules;

use std::sync::Arc;

use self::position::Start;
use self::rules::{BothLines, Gobblers, Uncovering};
use crate::duel;
use crate::game::{Definition, Game, Method, Nature, Parameter, Settings, Work};
use crate::input::Problem;

const SIZES: Parameter<usize> =
    Parameter::whole("sizes", 1..=3, Some(3), "sizes of piece; each player has two of each")
        .counting("size");
const MOVING: Parameter<bool> =
    Parameter::flag("moving", true, "a visible piece may move to another square");
const UNCOVERING: Parameter<Uncovering> = Parameter::choice(
    "uncovering",
    "whether lifting a piece off the opponent's line loses at once, or only if the line is left",
);
const BOTH_LINES: Parameter<BothLines> =
    Parameter::choice("both_lines", "who wins when a move leaves a line for each side");
const COVER_OWN: Parameter<bool> =
    Parameter::flag("cover_own", true, "a piece may cover one of its own side");
const POSITION: Parameter<Arc<str>> = Parameter::text(
    "position",
    "-,X1O3,-/-,X2,-/-,-,- O",
    "where play starts: each square's pieces by side and size, then the side to move",
);

pub struct Gobblet;

impl Game for Gobblet {
    fn definition(&self) -> Definition {
        let parameters = [
            SIZES.field(),
            MOVING.field(),
            UNCOVERING.field(),
            BOTH_LINES.field(),
            COVER_OWN.field(),
            POSITION.field(),
        ];
        let about = "Gobblet Gobblers: tic-tac-toe in which a larger piece covers a smaller, \
            and pieces may move.";
        duel::definition("gobblet", about, parameters)
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let sizes = settings.get(&SIZES);
        let start = match settings.optional(&POSITION) {
            Some(text) => position::read(&text, sizes)
                .map_err(|problem| settings.blame(&POSITION, problem))?,
            None => Start::EMPTY,
        };
        let rules = Gobblers {
            sizes,
            moving: settings.get(&MOVING),
            cover_own: settings.get(&COVER_OWN),
            uncovering: settings.get(&UNCOVERING),
            both_lines: settings.get(&BOTH_LINES),
            start,
        };
        duel::prepare(rules, method, settings)
    }

    fn nature(&self, settings: &Settings<'_>) -> Option<Nature> {
        Some(if settings.get(&MOVING) { Nature::DUEL.endless() } else { Nature::DUEL })
    }
}
