//! A game of Shanghai in words and scenes.

use itertools::Itertools;

use super::blunder::{Loss, saving_move};
use super::board::{Board, Slot};
use super::deal::Deal;
use super::layout::{Layout, Position};
use super::solver::Solver;
use super::tableau::{Pair, Tableau};
use crate::game::{self, Moment, Piece, Replay, Scene, Tone};

const OVERVIEW_KEY: &str =
    "Large numbers are moves, and small ones are kinds. Orange tiles were never taken.";
const PLACE_KEY: &str = "a place is (across, down, layer), counted from 0 in half tiles";

/// `deals` has the first deal, and then each tile's kind after each reshuffle. `reshuffles` has the
/// number of pairs taken before each.
pub fn replay(
    board: &Board,
    deals: &[Deal],
    moves: &[Pair],
    reshuffles: &[usize],
    loss: Option<Loss>,
) -> Replay {
    let mut tableau = Tableau::new(board, deals[0].clone());
    let mut replay = Replay::default();
    let hopeless = |deal: usize| match loss {
        Some(Loss::AtTheDeal) if deal == reshuffles.len() => ", and no order of moves clears them",
        _ => "",
    };
    replay.push(format!("the tiles are dealt{}; {PLACE_KEY}", hopeless(0)), || {
        Some(from_above(&tableau, &[]))
    });
    for taken in 0..=moves.len() {
        for deal in
            reshuffles.iter().positions(|&before| before == taken).map(|earlier| earlier + 1)
        {
            tableau = Tableau::new(board, deals[deal].clone());
            moves[..taken].iter().for_each(|&pair| tableau.take(pair));
            let text = format!("stuck, so the tiles are shuffled{}", hopeless(deal));
            replay.push(text, || Some(from_above(&tableau, &[])));
        }
        if let Some(&pair) = moves.get(taken) {
            let mut text = format!("{:>3}. {}", taken + 1, name(&tableau, pair));
            if loss == Some(Loss::AtMove(taken + 1)) {
                let sentence = format!(
                    "The game is lost at move {}. Until then the tiles could be cleared.",
                    taken + 1
                );
                replay.moment = Some(Moment::new(replay.steps.len(), sentence));
                warn(&mut replay, &tableau, &moves[..taken], pair);
                text += "  ?? the losing move";
            }
            tableau.take(pair);
            replay.push(text, || Some(from_above(&tableau, &pair)));
        }
    }
    let lost = match (loss, reshuffles.len()) {
        (Some(Loss::AtMove(number)), _) => format!("; the game was lost at move {number}"),
        (Some(Loss::AtTheDeal), 0) => "; the game was lost at the deal".to_owned(),
        (Some(Loss::AtTheDeal), _) => "; the game was lost at the last shuffle".to_owned(),
        _ => String::new(),
    };
    replay.push(ending(board, moves.len()) + &lost, || Some(from_above(&tableau, &[])));

    let kinds = tableau.deal().by_slot();
    let kind = |slot: Slot| (kinds[usize::from(slot)] + 1).to_string();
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
    replay.push(text, || Some(Scene::new([stack(tableau, tone)]).captioned(key)));
}

pub fn name(tableau: &Tableau<'_>, [a, b]: Pair) -> String {
    let board = tableau.board();
    format!("kind {:>2}: {} and {}", tableau.kind(a) + 1, board.position(a), board.position(b))
}

pub fn ending(board: &Board, pairs: usize) -> String {
    match board.tiles() - 2 * pairs {
        0 => "cleared".to_owned(),
        left => format!("stuck with {left} tiles left"),
    }
}

/// The stack as its player sees it, with outlines where the tiles that were just `taken` lay.
pub fn from_above(tableau: &Tableau<'_>, taken: &[Slot]) -> Scene {
    let tone =
        |slot| if tableau.blockers(slot).is_free() { Tone::Marked(0.7) } else { Tone::Light };
    let outlines = taken.iter().map(|&slot| place(tableau.board(), slot)).collect();
    let key = if taken.is_empty() { "" } else { " The last pair lay in the outlines." };
    Scene::new([game::Board { outlines, ..stack(tableau, tone) }])
        .captioned(format!("Numbers are kinds, and the free tiles are marked.{key}"))
}

/// Where a slot is in a scene, and how high.
fn place(board: &Board, slot: Slot) -> (f64, f64, u8) {
    let (position, lowest) = (board.position(slot), board.position(0).layer);
    let height = u8::try_from(position.layer - lowest).unwrap_or(u8::MAX);
    (f64::from(position.x) / 2.0, f64::from(position.y) / 2.0, height)
}

fn stack(tableau: &Tableau<'_>, tone: impl Fn(Slot) -> Tone) -> game::Board {
    let board = tableau.board();
    let tile = |slot: Slot| {
        let (blockers, (x, y, height)) = (tableau.blockers(slot), place(board, slot));
        let face = blockers.is_visible().then(|| (tableau.kind(slot) + 1).to_string());
        (!blockers.is_gone()).then(|| {
            Piece::tile(x, y, tone(slot)).labelled(face.unwrap_or_default()).raised(height)
        })
    };
    let room = board.slots().map(|slot| place(board, slot)).map(|(x, y, _)| (x, y));
    game::Board::new("", board.slots().filter_map(tile)).with_room(room)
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
