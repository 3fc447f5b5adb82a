//! The players along both sides of a table, by day or by night.

use super::rules::Winner;
use super::village::Card;
use crate::game::{Board, Piece, Scene, Shape, Tone};

const KEY: &str = "W is a wolf, S the seer, K a knight, Me a medium, Ma a madman, and V or T a villager. † is dead.";

impl Card {
    pub fn name(self) -> &'static str {
        self.looks().0
    }

    /// The card's name, its letters and its colour.
    fn looks(self) -> (&'static str, &'static str, Tone) {
        match self {
            Self::Wolf => ("a wolf", "W", Tone::Alert),
            Self::Madman => ("a madman", "Ma", Tone::Alert),
            Self::Seer => ("the seer", "S", Tone::Marked(0.7)),
            Self::Knight => ("a knight", "K", Tone::Marked(0.7)),
            Self::Medium => ("a medium", "Me", Tone::Marked(0.7)),
            Self::Villager => ("a villager", "V", Tone::Light),
            Self::Trusted => ("a trusted villager", "T", Tone::Light),
        }
    }
}

pub fn ending(winner: Winner) -> &'static str {
    if winner == Winner::Village { "the village wins" } else { "the wolves win" }
}

fn time(is_night: bool) -> &'static str {
    if is_night { "night" } else { "day" }
}

/// `players` are by seat: each one's card, and whether they live.
pub fn seated(players: Vec<(Card, bool)>, is_night: bool, has_numbers: bool) -> Scene {
    let side = players.len().div_ceil(2);
    let piece = |(seat, (card, is_alive)): (usize, (Card, bool))| {
        let (x, y, (_, letters, tone)) =
            ((seat % side) as f64, (2 * (seat / side)) as f64, card.looks());
        let piece = match is_alive {
            true => Piece::tile(x, y, tone).labelled(letters),
            false => Piece::new(x, y, Shape::Disc(0.0), Tone::Light).labelled("†"),
        };
        if has_numbers { piece.detailed((seat + 1).to_string()) } else { piece }
    };
    let (sky, light) = if is_night { ("☾", Tone::Dark) } else { ("☀", Tone::Light) };
    let middle = Piece::tile((side - 1) as f64 / 2.0, 1.0, light).labelled(sky);
    Scene::new([Board::new(
        time(is_night),
        players.into_iter().enumerate().map(piece).chain([middle]),
    )])
    .captioned(KEY)
}

/// A player's claim to be the seer. Each report has a seat, whether it is called a wolf, and whether that
/// is so.
pub fn claim_to_see(
    seat: usize,
    is_seer: bool,
    reports: impl Iterator<Item = (usize, bool, bool)>,
) -> Board {
    let tile = |(x, (seat, is_accused, is_true)): (u32, (usize, bool, bool))| {
        let tile = Piece::tile(x.into(), 0.0, if is_true { Tone::Light } else { Tone::Alert });
        tile.labelled(if is_accused { "wolf" } else { "not" }).detailed((seat + 1).to_string())
    };
    let title =
        format!("{} claims to see, {}", seat + 1, if is_seer { "truly" } else { "and lies" });
    Board::new(title, (0..).zip(reports).map(tile))
}

pub fn with_claims(mut scene: Scene, claims: impl Iterator<Item = Board>) -> Scene {
    scene.boards.extend(claims);
    if scene.boards.len() > 1 {
        scene.caption +=
            " Under a claim are its reports on who is a wolf, with the false ones in orange.";
    }
    scene
}

/// For a village too large to seat: how many have each card.
pub fn counted(living: impl Iterator<Item = (Card, u32)>, is_night: bool) -> Scene {
    let board = |(card, count): (Card, u32)| {
        Board::row(card.looks().1, [(count.to_string(), card.looks().2)])
    };
    Scene::new(living.filter(|&(_, count)| count > 0).map(board))
        .captioned(format!("By {}. {KEY}", time(is_night)))
}
