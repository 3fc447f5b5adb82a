//! Positions as text: a board, a list of moves, or a file of either.

use std::sync::Arc;

use itertools::Itertools;

use super::board::{Board, Move, PASS};
use crate::cpu::{Portable, ones};
use crate::duel::square_name;
use crate::input::{Place, Problem, Source};

const FORMS: &str = "write moves such as `f5d6c3`, or 64 of X, O and - from a1 along the rows, \
    a space, and X or O for the side to move";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    pub board: Board,
    pub black_moves: bool,
    /// The moves from the opening, passes included, if they are known.
    pub history: Option<Vec<Move>>,
}

impl Default for Start {
    fn default() -> Self {
        Self { board: Board::OPENING, black_moves: true, history: Some(Vec::new()) }
    }
}

/// Whatever follows a `;` is a remark, as the scores are in an .obf file.
pub fn read(text: &str) -> Result<Start, Problem> {
    check_format(text)?;
    let text = text.split(';').next().unwrap_or(text).trim();
    let is_list = text.is_empty()
        || text.starts_with(|c: char| matches!(c.to_ascii_lowercase(), 'a'..='h'))
            && text[1..].starts_with(|c: char| c.is_ascii_digit());
    if is_list { read_moves(text) } else { read_board(text) }
}

/// Refuses the game records that other programs save.
fn check_format(text: &str) -> Result<(), Problem> {
    let format = match text.trim_start() {
        record if record.split(';').next().is_some_and(|start| start.ends_with('(')) => {
            "GGF or SGF"
        }
        record if record.starts_with("[Event ") => "PGN",
        _ => return Ok(()),
    };
    Err(Problem::new(format!(
        "this is a game record in {format}, a format that playlab does not read"
    ))
    .help(FORMS))
}

pub fn name(mv: Move) -> String {
    if mv == PASS { "pass".to_owned() } else { square_name(mv.into(), 8) }
}

/// The moves from the opening with no passes, such as `f5d6c3`. Where those that led to the start are
/// unknown, its board comes first, as in an .obf file.
pub fn transcript(start: &Start, moves: &[Move]) -> String {
    let played = start
        .history
        .iter()
        .flatten()
        .chain(moves)
        .filter(|&&mv| mv != PASS)
        .map(|&mv| name(mv))
        .join("");
    if start.history.is_some() {
        return played;
    }
    let [mine, theirs] = if start.black_moves { ['X', 'O'] } else { ['O', 'X'] };
    let disc =
        |square: u32| match (start.board.mine >> square & 1, start.board.theirs >> square & 1) {
            (1, _) => mine,
            (_, 1) => theirs,
            _ => '-',
        };
    format!("{} {mine}; {played}", String::from_iter((0..64).map(disc)))
}

/// Such as `f5`, in either case.
pub fn square(text: &str) -> Option<Move> {
    let &[column @ b'a'..=b'h', row @ b'1'..=b'8'] = text.to_ascii_lowercase().as_bytes() else {
        return None;
    };
    Some(8 * (row - b'1') + column - b'a')
}

fn read_board(text: &str) -> Result<Start, Problem> {
    let refuse = |fault: String| Err(Problem::new(format!("this `position` {fault}")).help(FORMS));
    let (squares, side) = text.rsplit_once(char::is_whitespace).unwrap_or((text, ""));
    let (mut black, mut white, mut count) = (0, 0, 0);
    for c in squares.chars().filter(|&c| !c.is_whitespace() && c != '/') {
        let bit = 1u64.checked_shl(count).unwrap_or(0);
        match c.to_ascii_uppercase() {
            'X' | '*' => black |= bit,
            'O' => white |= bit,
            '-' | '.' => {}
            _ => return refuse(format!("has `{c}` for square {}", count + 1)),
        }
        count += 1;
    }
    let (board, black_moves) = match side {
        "X" | "x" | "*" => (Board { mine: black, theirs: white }, true),
        "O" | "o" => (Board { mine: white, theirs: black }, false),
        _ => return refuse("does not end with a space and the side to move".to_owned()),
    };
    if count != 64 {
        return refuse(format!("has {count} squares, not 64"));
    }
    Ok(Start { board, black_moves, history: None })
}

/// A pass may be written `pa` or `ps`, or left out.
fn read_moves(text: &str) -> Result<Start, Problem> {
    let letters: Vec<char> = text
        .to_lowercase()
        .replace("pass", "pa")
        .chars()
        .filter(|&c| !c.is_whitespace() && c != ',')
        .collect();
    let (mut board, mut history) = (Board::OPENING, Vec::new());
    for (number, name) in (1..).zip(letters.chunks(2).map(String::from_iter)) {
        let is_pass = name == "pa" || name == "ps";
        let must_pass = board.moves(Portable) == 0 && !board.is_over(Portable);
        if must_pass {
            board = board.passed();
            history.push(PASS);
        }
        match square(&name) {
            None if is_pass && must_pass => {}
            Some(square) if board.moves(Portable) >> square & 1 == 1 => {
                board = board.after(Portable, square.into());
                history.push(square);
            }
            _ => return Err(illegal_move(board, number, &name)),
        }
    }
    Ok(Start { board, black_moves: history.len() % 2 == 0, history: Some(history) })
}

fn illegal_move(board: Board, number: usize, written: &str) -> Problem {
    let legal = ones(board.moves(Portable)).map(|square| name(square as Move)).join(", ");
    let cure = if legal.is_empty() {
        "the game is over by then; remove it".to_owned()
    } else {
        format!("the legal moves there are {legal}")
    };
    Problem::new(format!("move {number} of this `position`, `{written}`, is illegal")).help(cure)
}

/// Each position's text and place. `%` and `#` start comments.
pub fn read_file(source: &Arc<Source>) -> Result<Vec<(String, Place)>, Problem> {
    let mut positions = Vec::new();
    for line in source.text().lines() {
        let record = line.split(['%', '#']).next().unwrap_or(line);
        check_format(record).map_err(|problem| problem.at(&source.place_of(record)))?;
        let text = record.split(';').next().unwrap_or(record).trim();
        if !text.is_empty() {
            let place = source.place_of(text);
            read(text).map_err(|problem| problem.at(&place))?;
            positions.push((text.to_owned(), place));
        }
    }
    if positions.is_empty() {
        return Err(source.place(0..0).problem("this file has no positions").help(FORMS));
    }
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_list_and_its_board_are_one_position() {
        let board = read(&format!("{}---OX------XXX--{} o; f6:+0", "-".repeat(24), "-".repeat(24)))
            .unwrap();
        assert_eq!(Start { history: None, ..read("F5").unwrap() }, board);
    }

    #[test]
    fn a_pass_may_be_written_or_not() {
        let quiet = read("d3c3b3b2f5a3a1c1e3").unwrap();
        assert_eq!(read("d3 c3 b3 b2 f5 a3 a1 c1 pass e3").unwrap(), quiet);
        assert_eq!(quiet.history.unwrap()[8], PASS);
    }

    #[test]
    fn mistakes_name_their_line() {
        for (line, expected) in [
            ("f5f5", "move 2"),
            ("f5pa", "d6, f6"),
            ("f5d", "`d`, is illegal"),
            ("--XO X", "4 squares"),
            ("--0 X", "`0` for square 3"),
            ("----", "side to move"),
            ("(;GM[Othello]PC[NIOS]B[f5]", "GGF or SGF, a format that playlab does not read"),
        ] {
            let message = read_file(&Source::new("p.obf", format!("% mine\nf5\n{line};")))
                .unwrap_err()
                .to_string();
            assert!(message.contains("p.obf:3:") && message.contains(expected), "{message}");
        }
    }
}
