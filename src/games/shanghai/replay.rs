//! A game of Shanghai in words and scenes.

use itertools::Itertools;

use super::board::{Board, Slot};
use super::deal::Deal;
use super::layout::{Layout, Position};
use super::table::{Pair, Table};
use crate::game::{self, Piece, Replay, Scene, Tone};

const OVERVIEW_KEY: &str =
    "Large numbers are moves, and small ones are kinds. Orange tiles were never taken.";

/// `deal` has each tile's kind as it was taken, or as it is left. `reshuffles` has the number of
/// pairs taken before each.
pub fn replay(board: &Board, deal: &Deal, moves: &[Pair], reshuffles: &[usize]) -> Replay {
    let mut table: Table<'_> = Table::new(board);
    table.lay(|laid| laid.clone_from(deal));
    let kinds = deal.by_slot();
    let kind = |slot: Slot| (kinds[usize::from(slot)] + 1).to_string();
    let standing = |table: &Table<'_>, taken: usize| {
        // Faces are known only from the last reshuffle on.
        let shows_kinds = reshuffles.last().is_none_or(|&last| last < taken || last == moves.len());
        let scene = layers(&board.layout, |slot, tile| {
            let blockers = table.blockers(slot);
            let tone = if blockers.is_free() { Tone::Marked(0.7) } else { Tone::Light };
            let label = if shows_kinds { kind(slot) } else { String::new() };
            (!blockers.is_gone()).then(|| Piece { tone, ..tile.labelled(label) })
        });
        Some(scene.captioned("Numbers are kinds, and the free tiles are marked."))
    };

    let mut replay = Replay::default();
    for taken in 0..=moves.len() {
        for _ in reshuffles.iter().filter(|&&before| before == taken) {
            replay.push("stuck, so the tiles are shuffled", || standing(&table, taken));
        }
        if let Some(&[a, b]) = moves.get(taken) {
            table.take([a, b]);
            let text = format!(
                "{:>3}. kind {:>2}: {} and {}",
                taken + 1,
                kind(a),
                board.position(a),
                board.position(b)
            );
            replay.push(text, || standing(&table, taken + 1));
        }
    }
    let left = board.tiles() - 2 * moves.len();
    let end =
        if left == 0 { "cleared".to_owned() } else { format!("stuck with {left} tiles left") };
    replay.push(end, || standing(&table, moves.len()));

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
