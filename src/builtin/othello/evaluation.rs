//! An evaluation that the user writes as a formula.

use std::sync::Arc;

use itertools::chain;
use strum::VariantNames;

use super::board::{Board, CORNERS, X_SQUARES, around};
use super::weights::{SquareWeights, shaped_edges};
use crate::builtin::constants::formula_constants;
use crate::cpu::{Isa, with_isa};
use crate::duel::players::UNDEFINED;
use crate::formula::{Formula, Name, Program, Type};
use crate::game::{Field, Parameter, Settings, Written};
use crate::input::{Problem, choose_from};

pub const SCORE: Parameter<Arc<str>> = Parameter::text(
    "score",
    "100*corners + 10*mobility - k*frontier",
    "a position's worth to its mover, as a formula over discs, mobility, frontier, stability, corners, x_squares, edges, parity, stage, squares and constants of your own",
);
pub const SQUARES: Parameter<Arc<[f64]>> = Parameter::numbers(
    "squares",
    64,
    10_000.0,
    "points for a disc on each square, from a1 along the rows",
);

/// Scores are kept to this part of a point, and within what a search can tell from a win.
const UNITS: f64 = 1024.0;
const MAX_UNITS: f64 = (1 << 29) as f64;

/// Something that is counted for each side.
#[derive(Clone, Copy, strum::EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
enum BoardFeature {
    Discs,
    Mobility,
    /// Discs beside an empty square.
    Frontier,
    Stability,
    Corners,
    /// Discs diagonally beside an empty corner.
    XSquares,
    Edges,
}

#[derive(Clone, Copy)]
enum Term {
    Mine(BoardFeature),
    Theirs(BoardFeature),
    Lead(BoardFeature),
    Parity,
    Stage,
    Squares,
}

const OTHER_TERMS: [(&str, Term); 3] =
    [("parity", Term::Parity), ("stage", Term::Stage), ("squares", Term::Squares)];

impl BoardFeature {
    #[inline(always)]
    fn of(self, isa: impl Isa, side: Board) -> f64 {
        f64::from(match self {
            Self::Discs => side.mine.count_ones(),
            Self::Mobility => side.moves(isa).count_ones(),
            Self::Frontier => (side.mine & around(side.empty())).count_ones(),
            Self::Stability => side.passed().their_stable().count_ones(),
            Self::Corners => (side.mine & CORNERS).count_ones(),
            Self::XSquares => (side.mine & X_SQUARES & around(side.empty() & CORNERS)).count_ones(),
            Self::Edges => shaped_edges(side),
        })
    }
}

impl Term {
    fn named(name: &str) -> Option<Self> {
        let sides = [
            ("my_", Self::Mine as fn(BoardFeature) -> Self),
            ("their_", Self::Theirs),
            ("", Self::Lead),
        ];
        let counted = sides
            .into_iter()
            .find_map(|(side, term)| name.strip_prefix(side)?.parse().ok().map(term));
        counted.or_else(|| Some(OTHER_TERMS.into_iter().find(|(known, _)| *known == name)?.1))
    }
}

pub fn constants(written: &Written) -> Vec<Field> {
    formula_constants(written, SCORE.name(), |name| Term::named(name).is_some())
}

pub struct Evaluation {
    program: Program,
    /// The terms that the formula uses, each with its index among the formula's names.
    terms: Vec<(usize, Term)>,
    squares: Option<SquareWeights>,
}

impl Evaluation {
    pub fn read(seat: &Settings<'_>) -> Result<Self, Problem> {
        let lack = || {
            Problem::new("a `formula` player needs a `score`")
                .help("add one, such as `score = \"100*corners + 10*mobility\"`")
        };
        let (text, place) =
            seat.text(SCORE.name()).zip(seat.place(SCORE.name())).ok_or_else(lack)?;
        let (formula, squares) = (
            Formula::parse(text, place)?,
            seat.optional(&SQUARES).map(|points| SquareWeights::new(&points)),
        );
        let (mut terms, mut constants) = (Vec::new(), Vec::new());
        for name in formula.names() {
            let key = name.text.to_ascii_lowercase();
            let term = Term::named(&key);
            if matches!(term, Some(Term::Squares)) && squares.is_none() {
                return Err(name
                    .place
                    .problem("this player has no `squares`")
                    .help("add their 64 numbers beside `score`"));
            }
            terms.extend(term.map(|term| (constants.len(), term)));
            constants.push(
                term.is_none()
                    .then(|| seat.number(&key).ok_or_else(|| unknown(name)))
                    .transpose()?,
            );
        }
        if formula.check(&vec![Type::Real; constants.len()])? == Type::Text {
            return Err(seat.blame(
                &SCORE,
                Problem::new("`score` must be a number").help("remove the inner quotes"),
            ));
        }
        Ok(Self { program: formula.compile(&constants), terms, squares })
    }

    pub fn estimate(&self, board: Board) -> i32 {
        let score = with_isa!(|isa| self.program.run_once(
            #[inline(always)]
            |names| {
                for &(name, term) in &self.terms {
                    names[name] = match term {
                        Term::Mine(count) => count.of(isa, board),
                        Term::Theirs(count) => count.of(isa, board.passed()),
                        Term::Lead(count) => count.of(isa, board) - count.of(isa, board.passed()),
                        Term::Parity => f64::from(board.empties() % 2) * 2.0 - 1.0,
                        Term::Stage => 1.0 - f64::from(board.empties()) / 60.0,
                        Term::Squares => {
                            self.squares.as_ref().map_or(0.0, |squares| squares.points(board))
                        }
                    };
                }
            }
        ));
        if score.is_finite() {
            (UNITS * score).clamp(-MAX_UNITS, MAX_UNITS) as i32
        } else {
            UNDEFINED
        }
    }
}

fn unknown(name: &Name) -> Problem {
    let known = Vec::from_iter(chain(
        BoardFeature::VARIANTS.iter().copied(),
        OTHER_TERMS.map(|(name, _)| name),
    ));
    let problem = name
        .place
        .problem(format!("`{}` is not a term, and no constant of that name is set", name.text));
    problem
        .help(choose_from(&name.text, &known))
        .help(format!("or add `{} = 1` beside `score`", name.text))
}
