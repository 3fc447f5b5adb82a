//! A game of Shanghai in words and scenes.

use itertools::Itertools;

use super::blunder::{Loss, saving_move};
use super::board::{Board, Slot};
use super::deal::Deal;
use super::layout::{Layout, Position};
use super::solver::Solver;
use super::tableau::{Pair, Tableau};
use crate::game::{self, Piece, Replay, Scene, Tone};

const OVERVIEW_KEY: &str =
    "Large numbers are moves, and small ones are kinds. Orange tiles were never taken.";

/// `deal` has each tile's kind as it was taken, or as it is left. `reshuffles` has the number of
/// pairs taken before each.
pub fn replay(
    board: &Board,
    deal: &Deal,
    moves: &[Pair],
    reshuffles: &[usize],
    loss: Option<Loss>,
) -> Replay {
    let mut tableau: Tableau<'_> = Tableau::new(board);
    tableau.lay(|laid| laid.clone_from(deal));
    let kinds = deal.by_slot();
    let kind = |slot: Slot| (kinds[usize::from(slot)] + 1).to_string();
    let standing = |tableau: &Tableau<'_>, taken: usize| {
        // Faces are known only from the last reshuffle on.
        let shows_kinds = reshuffles.last().is_none_or(|&last| last < taken || last == moves.len());
        Some(from_above(tableau, shows_kinds))
    };

    let mut replay = Replay::default();
    let dealt = match loss {
        Some(Loss::AtTheDeal) => "the tiles are dealt, and no order of moves clears them",
        _ => "the tiles are dealt",
    };
    replay.push(dealt, || standing(&tableau, 0));
    for taken in 0..=moves.len() {
        for _ in reshuffles.iter().filter(|&&before| before == taken) {
            replay.push("stuck, so the tiles are shuffled", || standing(&tableau, taken));
        }
        if let Some(&[a, b]) = moves.get(taken) {
            let mut text = format!("{:>3}. {}", taken + 1, name(&tableau, [a, b]));
            if loss == Some(Loss::AtMove(taken + 1)) {
                warn(&mut replay, &tableau, &moves[..taken], [a, b]);
                text += "  ?? the losing move";
            }
            tableau.take([a, b]);
            replay.push(text, || standing(&tableau, taken + 1));
        }
    }
    let lost = match loss {
        Some(Loss::AtMove(number)) => format!("; the game was lost at move {number}"),
        _ => String::new(),
    };
    replay.push(ending(board, moves.len()) + &lost, || standing(&tableau, moves.len()));

    let overview = layers(&board.layout, |slot, tile| {
        let tile = tile.detailed(kind(slot));
        Some(match moves.iter().position(|pair| pair.contains(&slot)) {
            Some(index) => {
                let tone = Tone::Marked(index as f64 / (board.tiles() / 2) as f64);
                Piece { tone, ..tile.labelled((index + 1).to_string()) }
            }
            None => Piece { tone: Tone::Alert, ..tile },
        })
    });
    replay.with_overview(overview.captioned(OVERVIEW_KEY))
}

/// Adds a step that shows the move which is about to lose, and one that would not.
fn warn(replay: &mut Replay, tableau: &Tableau<'_>, made: &[Pair], losing: Pair) {
    let Some(saving) = saving_move(&mut Solver::new(tableau.board()), tableau, made) else {
        return;
    };
    let tone = |slot| match (losing.contains(&slot), saving.contains(&slot)) {
        (true, _) => Tone::Alert,
        (_, true) => Tone::Marked(1.0),
        _ => Tone::Light,
    };
    let key = "The orange pair loses, and the marked tiles would not, as the hidden ones lie.";
    let text = format!("     last chance: {} would keep the game alive", name(tableau, saving));
    replay.push(text, || Some(stack(tableau, true, tone).captioned(key)));
}

pub fn name<N>(tableau: &Tableau<'_, N>, [a, b]: Pair) -> String {
    let board = tableau.board();
    format!("kind {:>2}: {} and {}", tableau.kind(a) + 1, board.position(a), board.position(b))
}

pub fn ending(board: &Board, pairs: usize) -> String {
    match board.tiles() - 2 * pairs {
        0 => "cleared".to_owned(),
        left => format!("stuck with {left} tiles left"),
    }
}

/// The stack as its player sees it.
pub fn from_above<N>(tableau: &Tableau<'_, N>, shows_kinds: bool) -> Scene {
    let tone =
        |slot| if tableau.blockers(slot).is_free() { Tone::Marked(0.7) } else { Tone::Light };
    stack(tableau, shows_kinds, tone).captioned("Numbers are kinds, and the free tiles are marked.")
}

fn stack<N>(tableau: &Tableau<'_, N>, shows_kinds: bool, tone: impl Fn(Slot) -> Tone) -> Scene {
    let place = |position: &Position| (f64::from(position.x) / 2.0, f64::from(position.y) / 2.0);
    let positions = tableau.board().layout.positions();
    let lowest = positions.first().map_or(0, |position| position.layer);
    let tile = |(slot, position): (Slot, &Position)| {
        let (blockers, (x, y)) = (tableau.blockers(slot), place(position));

        let face =
            (shows_kinds && blockers.is_visible()).then(|| (tableau.kind(slot) + 1).to_string());
        let height = u8::try_from(position.layer - lowest).unwrap_or(u8::MAX);
        (!blockers.is_gone()).then(|| {
            Piece::tile(x, y, tone(slot)).labelled(face.unwrap_or_default()).raised(height)
        })
    };
    let stack = game::Board::new("", (0..).zip(positions).filter_map(tile))
        .with_room(positions.iter().map(place));
    Scene::new([stack])
}

/// A board for each layer that has tiles, so that every tile shows. `face` is given a blank tile in
/// each slot's place.
pub fn layers(layout: &Layout, face: impl Fn(Slot, Piece) -> Option<Piece>) -> Scene {
    let tile = |(slot, &Position { layer, y, x })| {
        Some((layer, face(slot, Piece::tile(f64::from(x) / 2.0, f64::from(y) / 2.0, Tone::Light))?))
    };
    let by_layer = (0..).zip(layout.positions()).filter_map(tile).chunk_by(|&(layer, _)| layer);
    Scene::new(by_layer.into_iter().map(|(layer, tiles)| {
        game::Board::new(format!("layer {layer}"), tiles.map(|(_, tile)| tile))
    }))
}
